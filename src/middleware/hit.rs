//! A find that worked: record what it meant, or check that it still means the same.

use std::sync::Arc;

use locum_strategies::model::baseline::{Baseline, Variant};
use locum_strategies::model::decision::Outcome;
use locum_strategies::model::scene::Secrets;
use locum_strategies::model::settings::Mode;
use locum_strategies::record;
use serde_json::Value;

use super::find::Find;
use super::state::SessionState;
use crate::capture::{Capture, IfChanged, Resolution, SceneScreenshot};
use crate::journal::Event;
use crate::wire::Fault;

/// A locator that keeps matching new things is reading data, and is not captured each time.
const MOST_EXAMINED: usize = 6;

impl Find<'_> {
    pub async fn hit(&self, state: &mut SessionState, matches: &[Value]) -> Result<(), Fault> {
        self.expect_operation(state, matches);
        let history = state.history(&self.key);
        history.misses_since_match = 0;
        let is_withdrawn =
            history.finding.take_if(|finding| finding.is_provisional() && !self.check.hidden).is_some();
        if is_withdrawn {
            history.refusals.clear();
        }
        if !std::mem::replace(&mut history.matched, true) || is_withdrawn {
            self.note(Event::Matched)?;
        }
        if self.check.suspect {
            let healed = history.routed.as_ref().and_then(Option::as_ref).unwrap_or(&self.key);
            self.participant.note(healed, self.test, self.caller, Event::Suspect)?;
        }
        // One key serves all of an app's screens, and only the element tells one from the next.
        let by_element = self.mode == Mode::Record && self.surface.is_slow();
        let place = matches.first().filter(|_| by_element).unwrap_or(&self.request.root);
        let seen = (place.clone(), self.check.name_digest.clone(), matches.len() > 1, self.check.hidden);
        if history.examined.contains(&seen) || history.examined.len() >= MOST_EXAMINED {
            return Ok(());
        }
        history.examined.push(seen);
        let baseline = self.engine.store.peek(&self.key)?.unwrap_or_default();
        let is_new = baseline.variants.is_empty();
        // A wrong guess may have led the test here.
        if self.is_repair && is_new {
            return Ok(());
        }
        let is_learning =
            if self.surface.is_slow() { is_new } else { self.engine.is_learning(&self.key, !is_new) };
        if self.mode == Mode::Record || is_learning {
            state.history(&self.key).needed_baseline |= is_new;
            self.expect_operation(state, matches);
            let recorded = self.record(state, matches).await;
            match &recorded {
                // The page moved on, so the next match is tried.
                Err(fault) if fault.is_passing() => drop(state.history(&self.key).examined.pop()),
                // This fault gets its own warning.
                Err(_) => state.history(&self.key).needed_baseline = false,
                Ok(()) => {}
            }
            return recorded;
        }
        let name_digest = self.check.name_digest.as_str();
        // Format 1 kept the digest of the name, and not that of the title after it.
        let name_alone = name_digest.split('-').next().unwrap_or_default();
        let is_it = |variant: &Variant| {
            [name_digest, name_alone].contains(&variant.name_digest.as_str())
                && !(self.check.hidden && variant.was_always_shown())
        };
        let is_known = name_digest.is_empty() || baseline.variants.iter().any(is_it);
        if is_known || baseline.list || matches.len() > 1 {
            return Ok(());
        }
        self.check_drift(state, baseline, matches).await
    }

    async fn record(&self, state: &mut SessionState, matches: &[Value]) -> Result<(), Fault> {
        let current =
            state.capture.as_ref().filter(|capture| self.check.revision.as_ref() == Some(&capture.revision));
        let current = current.filter(|capture| self.masks.are_like(&capture.masks));
        let capture = match (current, self.check.node) {
            (Some(capture), Some(node)) if matches.len() == 1 => {
                Capture { nodes: vec![node], ..capture.clone() }
            }
            _ => state.capture.insert(self.capture(matches).await?).clone(),
        };
        let screenshot = self.screenshot(state, &capture).await?;
        let Capture { scene, nodes, .. } = capture;
        let (participant, key, settings) =
            (Arc::clone(self.participant), self.key.clone(), Arc::clone(&self.settings));
        let (name_digest, test) = (self.check.name_digest.clone(), self.test.map(str::to_owned));
        // What this test typed may be the page's own words to another, so it is no cause to rewrite a file.
        let (secrets, masks) = (Secrets::new(settings.redact.patterns.clone()), key.masks(&settings));
        let write = move || {
            let screen = screenshot.and_then(|screenshot| screenshot.screen());
            let Some(mut variant) = record::variant(&scene, &nodes, screen.as_deref(), &settings) else {
                return;
            };
            variant.name_digest = name_digest;
            let learn = |baseline: &mut Baseline| {
                baseline.clean(&secrets, &masks);
                baseline.learn(variant, nodes.len() > 1, &settings.attributes);
                baseline.matched_in.extend(test.filter(|_| baseline.optional));
            };
            if let Err(error) = participant.engine.store.update(&key, learn) {
                participant.warn_of(&error);
            }
        };
        self.engine.recorder.run(write).await;
        Ok(())
    }

    /// A screenshot that shows a capture's matches as they are now, if they can be pictured.
    async fn screenshot(
        &self,
        state: &mut SessionState,
        capture: &Capture,
    ) -> Result<Option<Arc<SceneScreenshot>>, Fault> {
        let Capture { document, scene, nodes, .. } = capture;
        let Some(region) = record::region(scene, nodes, &self.settings) else { return Ok(None) };
        let serves = |(of, screenshot): &(String, Arc<SceneScreenshot>)| {
            of == document && screenshot.still_shows(scene, region)
        };
        if !state.screenshot.as_ref().is_some_and(serves) {
            let screenshot = SceneScreenshot::take(self.wire, capture).await?;
            // A picture of the next page would be wrong, and its fields would not be blanked.
            state.screenshot = self
                .surface
                .shows(self.wire, document)
                .await?
                .then(|| (document.clone(), Arc::new(screenshot)));
        }
        Ok(state.screenshot.as_ref().map(|(_, screenshot)| Arc::clone(screenshot)))
    }

    async fn check_drift(
        &self,
        state: &mut SessionState,
        baseline: Baseline,
        matches: &[Value],
    ) -> Result<(), Fault> {
        let Some(decided) = self.decide(baseline, matches).await? else { return Ok(()) };
        if decided.decision().outcome != Outcome::Drifted {
            return Ok(());
        }
        if let Resolution::Found { suggestion, .. } = self.resolve(&decided, IfChanged::Proceed).await? {
            self.signal(state, decided, suggestion).await?;
        }
        Ok(())
    }
}
