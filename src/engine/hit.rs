//! A find that worked: record what it meant, or check that it still means the same.

use std::sync::Arc;

use locum_strategies::PreparedScene;
use locum_strategies::baseline::{Baseline, Use, Variant};
use locum_strategies::decision::Outcome;
use locum_strategies::page::scene::Typed;
use locum_strategies::record::{self, Found};
use locum_strategies::settings::Mode;

use super::event::{Element, Verdict};
use super::fault::Fault;
use super::find::Find;
use super::journal::Event;
use super::page::{Capture, Extent, IfChanged, Resolution};
use super::screenshot::SceneScreenshot;
use super::state::SessionState;
use super::store::Shelf;

/// A locator that keeps matching new things is reading data, and is not captured each time.
const MOST_EXAMINED: usize = 6;
/// A test that finds more elements than this and uses none has moved on from the first.
const MOST_ELEMENTS: usize = 10_000;

impl Find<'_> {
    pub async fn hit(&self, state: &mut SessionState, matches: &[Element]) -> Result<Verdict, Fault> {
        self.expect_use(state, matches);
        if state.history(&self.key).note_match(self.check.hidden) {
            self.note(Event::Matched)?;
        }
        if self.has_replaced_a_heal(state, matches).await {
            let history = state.history(&self.key);
            let healed = history.routed.as_ref().and_then(Option::as_ref).unwrap_or(&self.key);
            self.participant.note(healed, self.test, self.caller, Event::Suspect)?;
        }
        // One key serves all of an app's screens, and only the element tells one from the next.
        let by_element = self.mode == Mode::Record && self.page.is_slow();
        let history = state.history(&self.key);
        let place = matches.first().filter(|_| by_element).or(self.request.root.as_ref());
        let name_digests = self.check.name.digests(&self.secrets);
        let seen = (place.cloned(), name_digests[0].clone(), matches.len() > 1, self.check.hidden);
        if history.examined.contains(&seen) || history.examined.len() >= MOST_EXAMINED {
            return Ok(Verdict::Stands);
        }
        history.examined.push(seen);
        let store = &self.shared.store;
        // What the other modes have learnt is nothing to `record`.
        let is_stored = self.mode != Mode::Record || store.shelf(&self.key) == Some(Shelf::Committed);
        let baseline = store.peek(&self.key)?.filter(|_| is_stored).unwrap_or_default();
        if baseline.replacement.is_some() && self.mode != Mode::Record {
            state.history(&self.key).examined.clear();
            let named = self.named(state, &baseline).await?;
            return Ok(named.map_or(Verdict::Stands, |(finding, elements)| self.healed(&finding, &elements)));
        }
        let is_new = baseline.variants.is_empty();
        // A wrong guess may have led the test here.
        if self.is_repair && is_new {
            return Ok(Verdict::Stands);
        }
        let is_first_run = is_new || self.shared.new_keys.has(&self.key);
        if self.mode == Mode::Record || is_new || (is_first_run && !self.page.is_slow()) {
            if is_first_run {
                self.shared.new_keys.add(&self.key, self.test)?;
            }
            let history = state.history(&self.key);
            (history.needed_baseline, history.is_new) = (history.needed_baseline || is_new, is_first_run);
            self.expect_use(state, matches);
            let recorded = self.record(state, matches).await;
            match &recorded {
                // The page moved on, so the next match is tried.
                Err(fault) if fault.is_transient() => drop(state.history(&self.key).examined.pop()),
                // This fault gets its own warning.
                Err(_) => state.history(&self.key).needed_baseline = false,
                Ok(()) => {}
            }
            return recorded.map(|()| Verdict::Stands);
        }
        let is_it = |variant: &Variant| {
            name_digests.contains(&variant.name_digest) && !(self.check.hidden && variant.was_always_shown())
        };
        let is_known = self.check.name.is_unknown() || baseline.variants.iter().any(is_it);
        if is_known || baseline.list || matches.len() > 1 {
            return Ok(Verdict::Stands);
        }
        self.check_drift(state, baseline, matches).await.map(|()| Verdict::Stands)
    }

    /// Whether this find was healed to another element of the same document.
    async fn has_replaced_a_heal(&self, state: &mut SessionState, matches: &[Element]) -> bool {
        match state.heals.end(self.request, &self.check).zip(matches.first()) {
            Some((healed, matched)) => self.page.is_another(matched, &healed).await,
            None => false,
        }
    }

    /// Remembers which key found an element that is being recorded.
    fn expect_use(&self, state: &mut SessionState, matches: &[Element]) {
        let [only] = matches else { return };
        if self.mode == Mode::Record || state.history(&self.key).is_new {
            if state.learning.len() >= MOST_ELEMENTS {
                state.learning.clear();
            }
            state.learning.insert(only.clone(), (self.key.clone(), Use::Waited));
        }
    }

    async fn record(&self, state: &mut SessionState, matches: &[Element]) -> Result<(), Fault> {
        let current =
            state.capture.as_ref().filter(|capture| self.check.revision.as_ref() == Some(&capture.revision));
        let current = current.filter(|capture| self.secrets == capture.masked_by).cloned();
        let (capture, earlier) = match (current, self.check.node.zip(self.check.root)) {
            (Some(mut capture), Some((node, root))) if matches.len() == 1 => {
                if capture.scene.root != root {
                    Arc::make_mut(&mut capture.scene).root = root;
                }
                (Capture { nodes: vec![node], ..capture }, None)
            }
            _ => {
                let capture = self.capture(self.request, matches).await?;
                state.is_capture_recent = true;
                let earlier = state
                    .capture
                    .replace(capture.clone())
                    .filter(|earlier| earlier.document == capture.document);
                (capture, earlier.map(|earlier| earlier.scene))
            }
        };
        let screenshot = self.screenshot(state, &capture).await?;
        let Capture { scene, nodes, .. } = capture;
        let (participant, key, settings) =
            (Arc::clone(self.participant), self.key.clone(), Arc::clone(&self.settings));
        let ([with_text, without_text, ..], test) =
            (self.check.name.digests(&self.secrets), self.test.map(str::to_owned));
        let (is_first_run, is_named) = (state.history(&self.key).is_new, !self.check.name.is_unknown());
        let is_committed =
            self.mode == Mode::Record || self.shared.store.shelf(&key) == Some(Shelf::Committed);
        let shelf = if self.mode == Mode::Record { Shelf::Committed } else { Shelf::Learnt };
        if is_committed && shelf == Shelf::Learnt {
            return Ok(());
        }
        // What this test typed may be the page's own words to another, so it is no cause to rewrite a file.
        let secrets = key.secrets(self.shared.secrets(&settings), &Typed::default());
        let write = move || {
            let screen = screenshot.and_then(|screenshot| screenshot.screen());
            let found = Found {
                locator: &key.locator,
                nodes: &nodes,
                screen: screen.as_deref(),
                earlier: earlier.as_deref(),
            };
            let Some(mut recorded) = record::variant(&PreparedScene::new(&scene, &settings), found) else {
                return;
            };
            // A digest of a text that is not stored would let someone test a guess of it.
            let digest = if recorded.variant.element.label.is_empty() { without_text } else { with_text };
            recorded.variant.name_digest = if is_named { digest } else { String::new() };
            let element = recorded.variant.element.clone();
            let learn = |baseline: &mut Baseline| {
                baseline.learn(recorded, is_first_run, &settings.attributes);
                baseline.redact(&secrets);
                baseline.drop_older_data();
                baseline.replacement = None;
                baseline.matched_in.extend(test.filter(|_| baseline.optional));
            };
            let store = &participant.shared.store;
            let keep_surroundings = |()| match shelf {
                Shelf::Committed => {
                    store.keep_surroundings(&key, &element, (&scene, screen.as_deref(), &nodes))
                }
                Shelf::Learnt => Ok(()),
            };
            if let Err(error) = store.update_on(shelf, &key, learn).and_then(keep_surroundings) {
                participant.warn_of(&error);
            }
        };
        self.shared.recorder.run(write).await;
        Ok(())
    }

    /// A screenshot that shows a capture's matches as they are now, if they can be pictured.
    async fn screenshot(
        &self,
        state: &mut SessionState,
        capture: &Capture,
    ) -> Result<Option<Arc<SceneScreenshot>>, Fault> {
        let Capture { document, scene, nodes, .. } = capture;
        let region = record::region(scene, nodes, &self.settings).or_else(|| self.part_to_show(capture));
        let Some(region) = region else { return Ok(None) };
        let serves = |(of, screenshot): &(String, Arc<SceneScreenshot>)| {
            of == document && screenshot.still_shows(scene, region)
        };
        if !state.screenshot.as_ref().is_some_and(serves) {
            let screenshot = SceneScreenshot::take(self.page, Extent::Viewport, capture).await?;
            // A picture of the next page would be wrong, and its fields would not be blanked.
            state.screenshot =
                self.page.shows(document).await?.then(|| (document.clone(), Arc::new(screenshot)));
        }
        Ok(state.screenshot.as_ref().map(|(_, screenshot)| Arc::clone(screenshot)))
    }

    async fn check_drift(
        &self,
        state: &mut SessionState,
        baseline: Baseline,
        matches: &[Element],
    ) -> Result<(), Fault> {
        let Some(mut decided) = self.decide(baseline, matches).await? else { return Ok(()) };
        if decided.decision().outcome != Outcome::Drifted {
            return Ok(());
        }
        self.illustrate(&mut decided).await;
        if let Resolution::Found { suggestion, .. } = self.resolve(&decided, IfChanged::Proceed, None).await?
        {
            self.signal(state, decided, suggestion).await?;
        }
        Ok(())
    }
}
