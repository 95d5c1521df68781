//! A find that missed: heal it, refuse, or let the miss stand as the answer that the test wants.

use std::sync::Arc;
use std::time::{Duration, Instant};

use locum_strategies::model::baseline::Baseline;
use locum_strategies::model::settings::Mode;
use serde_json::Value;

use super::decide::{Verdict, blocking};
use super::engine::printable;
use super::find::Find;
use super::memory::{Memory, Refusal};
use crate::capture::Resolution;
use crate::journal::{Event, Finding};
use crate::wire::{Answer, Fault};

/// A canvas or a style sheet can change what is on screen with no change to the tree.
const REFUSAL_LASTS: Duration = Duration::from_secs(1);

impl Find<'_> {
    /// Borrows the key of a hash route, as a page may stop writing its state into the address.
    pub async fn on_recorded_route(mut self, memory: &mut Memory) -> Result<Self, Fault> {
        let history = memory.history(&self.key);
        if history.matched || self.mode == Mode::Record {
            return Ok(self);
        }
        if history.routed.is_none() {
            let (store, key) = (self.engine.store.clone(), self.key.clone());
            history.routed = Some(blocking(move || store.under_route(&key)).await?);
        }
        if let Some(key) = history.routed.clone().flatten() {
            (self.key, self.borrowed) = (key, true);
        }
        Ok(self)
    }

    pub async fn miss(&self, memory: &mut Memory, missed: &Answer) -> Result<Option<Answer>, Fault> {
        let history = memory.history(&self.key);
        // It has worked here, so its element has gone, as elements do.
        if history.matched {
            return Ok(None);
        }
        if self.mode == Mode::Record {
            history.missed_recording = true;
            return self.leave(memory, Event::Absent);
        }
        if let Some(finding) = history.heal().filter(|_| !self.glance.healed.is_empty()) {
            if self.mode != Mode::Strict {
                self.note(Event::Decided(Box::new(finding.clone())))?;
            }
            return Ok(self.healed(finding, &self.glance.healed, missed));
        }
        if let Some(refusal) = memory.refusal.as_ref().filter(|refusal| self.repeats(refusal)) {
            return Ok(self.failed(missed, &refusal.reason));
        }
        let (engine, key) = (Arc::clone(self.engine), self.key.clone());
        let load = move || {
            engine.recorder.flush();
            engine.store.load(&key)
        };
        let baseline = blocking(load).await??.unwrap_or_default();
        if baseline.optional && !self.test.is_some_and(|test| baseline.matched_in.contains(test)) {
            return self.leave(memory, Event::Absent);
        }
        if baseline.variants.is_empty() {
            memory.history(&self.key).lacked_baseline = true;
            return self.leave(memory, Event::NoBaseline);
        }
        self.heal(memory, baseline, missed).await
    }

    fn repeats(&self, refusal: &Refusal) -> bool {
        refusal.key == self.key
            && self.glance.revision.as_ref() == Some(&refusal.revision)
            && refusal.at.elapsed() < REFUSAL_LASTS
    }

    fn leave(&self, memory: &mut Memory, event: Event) -> Result<Option<Answer>, Fault> {
        if !std::mem::replace(&mut memory.history(&self.key).miss_noted, true) {
            self.note(event)?;
        }
        Ok(None)
    }

    async fn heal(
        &self,
        memory: &mut Memory,
        baseline: Baseline,
        missed: &Answer,
    ) -> Result<Option<Answer>, Fault> {
        // An element that changes while it is being chosen is chosen again. One that never rests still heals.
        for wary in [true, false] {
            let Some(verdict) = self.decide(baseline.clone(), &[]).await? else { break };
            if verdict.decision().outcome.is_refusal() {
                // A refusal saves its screenshot, which must not be of the next page.
                let is_pictured = verdict.saved.screenshots.screen.is_some();
                if is_pictured && !self.surface.shows(self.wire, &verdict.capture.document).await? {
                    break;
                }
                return self.refuse(memory, verdict, missed).await;
            }
            match self.resolve(&verdict, wary).await? {
                Resolution::Found { elements, suggestion } => {
                    let is_first = memory.history(&self.key).heal().is_none();
                    let finding = self.signal(memory, verdict, suggestion).await?;
                    if is_first && self.mode == Mode::Strict {
                        self.explain_empty_list(&self.advice(&finding));
                    }
                    return Ok(self.healed(&finding, &elements, missed));
                }
                Resolution::Changed => {}
                Resolution::Arrived => break,
            }
        }
        Ok(None)
    }

    async fn refuse(
        &self,
        memory: &mut Memory,
        verdict: Verdict,
        missed: &Answer,
    ) -> Result<Option<Answer>, Fault> {
        let decision = verdict.decision();
        let reason =
            format!("{} was not healed ({}): {}", self.key.locator, decision.outcome, decision.reason);
        let (rule, revision) = (decision.rule, verdict.capture.revision.clone());
        let refusals = &mut memory.history(&self.key).refusals;
        let may_be_absent = self.borrowed || verdict.saved.case.baseline.optional;
        if !may_be_absent && !refusals.contains(&rule) {
            if refusals.is_empty() {
                self.explain_empty_list(&reason);
            }
            refusals.push(rule);
            self.signal(memory, verdict, None).await?;
        }
        let answer = self.failed(missed, &reason);
        memory.refusal = Some(Refusal { key: self.key.clone(), revision, reason, at: Instant::now() });
        Ok(answer)
    }

    fn healed(&self, finding: &Finding, elements: &[Value], missed: &Answer) -> Option<Answer> {
        match (self.mode, self.search.plural) {
            (Mode::Strict, _) => self.failed(missed, &self.advice(finding)),
            (_, true) => Some(Answer::success(elements.into())),
            (_, false) => elements.first().cloned().map(Answer::success),
        }
    }

    /// What `strict` mode says in place of a heal.
    fn advice(&self, finding: &Finding) -> String {
        let remedy =
            finding.suggestion.as_ref().map_or(finding.reason.clone(), |better| format!("use {better}"));
        format!("{} is broken, and strict mode does not heal; {remedy}", self.key.locator)
    }

    /// The driver's error, with locum's reason after its first line. An empty list has no room for one.
    fn failed(&self, missed: &Answer, reason: &str) -> Option<Answer> {
        let mut body: Value = serde_json::from_slice(&missed.body).ok()?;
        let message = body.pointer_mut("/value/message")?;
        let (first, rest) =
            message.as_str().map(|text| text.split_at(text.find('\n').unwrap_or(text.len())))?;
        *message = format!("{first}\nlocum: {}{rest}", printable(reason)).into();
        Some(Answer { status: missed.status, body: body.to_string().into() })
    }

    fn explain_empty_list(&self, reason: &str) {
        if self.search.plural {
            // A test runner shows this with the test's failure.
            eprintln!("locum: {}", printable(reason));
        }
    }
}
