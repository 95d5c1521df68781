//! A find that missed: heal it, refuse, or let the miss stand as the answer that the test wants.

use std::sync::Arc;
use std::time::{Duration, Instant};

use locum_strategies::baseline::Baseline;
use locum_strategies::decision::{Decision, Rule};
use locum_strategies::settings::Mode;

use super::decide::DecidedCase;
use super::event::{Element, Verdict};
use super::fault::Fault;
use super::find::Find;
use super::heals::Heal;
use super::journal::{Event, Finding, ProposedLocator};
use super::page::{IfChanged, Resolution};
use super::participant::printable;
use super::state::{RecentRefusal, SessionState};
use super::worker::blocking;

/// A canvas or a style sheet can change what is on screen with no change to the tree.
const REFUSAL_LASTS: Duration = Duration::from_secs(1);
/// A device cannot tell cheaply whether its screen has changed, so a wait there is given fewer and fewer looks.
const SLOW_REFUSAL_LASTS: Duration = Duration::from_secs(4);
/// A test that waits for an element to go may ask again and again, and must not be slowed each time.
const LOOKS_AFTER_A_MATCH: usize = 2;
/// How many different refusals of one key a browser writes to the journal.
const MOST_REFUSALS: usize = 8;
const HAS_WORKED: &str = "it has matched on this page before, so its element is taken to have gone";

impl Find<'_> {
    /// Borrows the key of a hash route, as a page may stop writing its state into the address.
    pub async fn on_recorded_route(mut self, state: &mut SessionState) -> Result<Self, Fault> {
        let history = state.history(&self.key);
        if history.matched || self.mode == Mode::Record {
            return Ok(self);
        }
        if history.routed.is_none() {
            let (store, key) = (self.shared.store.clone(), self.key.clone());
            history.routed = Some(blocking(move || store.under_route(&key)).await?);
        }
        if let Some(key) = history.routed.clone().flatten() {
            (self.key, self.borrowed) = (key, true);
        }
        Ok(self)
    }

    pub async fn miss(&self, state: &mut SessionState) -> Result<Verdict, Fault> {
        let history = state.history(&self.key);
        // It has worked here, so its element has most likely gone, as elements do. Only a key can have been regenerated.
        if self.worked_here {
            history.misses_since_match += 1;
            let is_worth_a_look = self.request.keyed && !self.page.is_slow() && self.mode != Mode::Record;
            if !is_worth_a_look || history.misses_since_match > LOOKS_AFTER_A_MATCH {
                let told = history.finding.as_ref().filter(|finding| finding.rule == Rule::Worked);
                return Ok(match told {
                    Some(it) => self.failed(&self.refusal(&it.reason, it.proposal.as_ref())),
                    None => self.left_alone(HAS_WORKED),
                });
            }
        }
        if self.mode == Mode::Record {
            history.missed_recording = true;
            return self.leave(state, Event::Absent).map(|()| Verdict::Stands);
        }
        let earlier = history.heal().cloned();
        if let Some((finding, elements)) = earlier.zip(state.heals.reusable(self.request, &self.check)) {
            if self.mode != Mode::Strict {
                self.note(Event::Decided(Box::new(finding.clone())))?;
            }
            return Ok(self.healed(&finding, elements));
        }
        if let Some(refusal) = state.refusal.as_ref().filter(|refusal| self.repeats(refusal)) {
            return Ok(self.failed(&refusal.reason));
        }
        let (shared, key) = (Arc::clone(self.shared), self.key.clone());
        let load = move || {
            shared.recorder.flush();
            shared.store.load(&key)
        };
        let baseline = blocking(load).await??.unwrap_or_default();
        if self.worked_here && (baseline.optional || baseline.list || baseline.variants.is_empty()) {
            return Ok(self.left_alone(HAS_WORKED));
        }
        let own_name = self.test.filter(|test| !super::test_name::is_shared(test));
        if baseline.optional && !own_name.is_some_and(|test| baseline.matched_in.contains(test)) {
            self.leave(state, Event::Absent)?;
            return Ok(self
                .left_alone("it also missed while it was recorded, so a miss may be what the test expects"));
        }
        if let Some((finding, elements)) = self.named(state, &baseline).await? {
            return Ok(self.healed(&finding, &elements));
        }
        if baseline.variants.is_empty() {
            state.history(&self.key).lacked_baseline = true;
            self.leave(state, Event::NoBaseline)?;
            return Ok(self.left_alone(
                "it has no baseline on this page; run it with LOCUM_MODE=record where it works",
            ));
        }
        self.heal(state, baseline).await
    }

    fn repeats(&self, refusal: &RecentRefusal) -> bool {
        refusal.key == self.key
            && (self.page.is_slow() || self.check.revision.as_ref() == Some(&refusal.revision))
            && refusal.at.elapsed() < refusal.lasts
    }

    fn leave(&self, state: &mut SessionState, event: Event) -> Result<(), Fault> {
        if !std::mem::replace(&mut state.history(&self.key).miss_noted, true) {
            self.note(event)?;
        }
        Ok(())
    }

    /// The miss, with why no heal was tried.
    fn left_alone(&self, why: &str) -> Verdict {
        let says_why = self.mode != Mode::Record && !self.request.plural;
        if says_why {
            self.failed(&format!("{} was not healed: {why}", self.key.locator))
        } else {
            Verdict::Stands
        }
    }

    async fn heal(&self, state: &mut SessionState, baseline: Baseline) -> Result<Verdict, Fault> {
        // An element that changes while it is being chosen is chosen again. One that never rests still heals.
        for if_changed in [IfChanged::GiveUp, IfChanged::Proceed] {
            let Some(mut decided) = self.decide(baseline.clone(), &[]).await? else { break };
            if decided.decision().outcome.is_refusal() {
                // A refusal saves its screenshot, which must not be of the next page.
                let is_pictured = decided.saved.screenshots.screen.is_some();
                if is_pictured && !self.page.shows(&decided.capture.document).await? {
                    break;
                }
                return self.refuse(state, decided).await;
            }
            self.illustrate(&mut decided).await;
            let pin = state.heals.next_pin(self.request);
            match self.resolve(&decided, if_changed, Some(pin)).await? {
                Resolution::Found { elements, suggestion, pinned } => {
                    let (document, is_plural) = (decided.capture.document.clone(), self.request.plural);
                    let changes = decided.capture.changes.filter(|_| is_plural);
                    let is_first = state.history(&self.key).heal().is_none();
                    let finding = self.signal(state, decided, suggestion).await?;
                    let heal =
                        Heal { elements: elements.clone(), pin, document, fingerprint: pinned, changes };
                    state.heals.remember(self.request, heal);
                    if is_first && self.mode == Mode::Strict {
                        self.explain_empty_list(&self.advice(&finding));
                    }
                    return Ok(self.healed(&finding, &elements));
                }
                Resolution::Changed => {}
                Resolution::Arrived => break,
            }
        }
        Ok(Verdict::Stands)
    }

    async fn refuse(&self, state: &mut SessionState, mut decided: DecidedCase) -> Result<Verdict, Fault> {
        let decision = decided.decision();
        // Unless all else says that it is still here, an element that has worked has gone.
        if self.worked_here && decision.rule != Rule::Worked {
            return Ok(self.left_alone(HAS_WORKED));
        }
        let Decision { rule, reason, proposal, .. } = decision.clone();
        let (revision, kind) =
            (decided.capture.revision.clone(), (rule, proposal.map(|proposal| proposal.summary)));
        let may_be_guessed = self.is_repair && kind.1.is_some();
        let may_be_absent = (self.borrowed || decided.saved.case.baseline.optional) && !may_be_guessed;
        let refusals = &state.history(&self.key).refusals;
        let (is_first, has_room) = (refusals.is_empty(), refusals.len() < MOST_REFUSALS);
        let told = match refusals.iter().find(|(known, _)| *known == kind) {
            Some((_, told)) => Some(told.clone()),
            None if may_be_absent || !has_room => None,
            None => {
                self.illustrate(&mut decided).await;
                let told = self.signal(state, decided, None).await?;
                // The page may have been redrawn before the proposal's locator was tried on it.
                if told.proposal.is_some() || !may_be_guessed {
                    state.history(&self.key).refusals.push((kind, told.clone()));
                }
                Some(told)
            }
        };
        // A wait fails with the message of its last poll, which may have had less to go on than an earlier one.
        let earlier = state.history(&self.key).refusals.iter().map(|(_, earlier)| earlier);
        let better = earlier
            .filter(|earlier| told.as_ref().is_some_and(|told| earlier.proposes_better_than(told)))
            .max_by(|one, other| one.likeness.total_cmp(&other.likeness));
        let reason = match better {
            Some(better) => self.refusal(&better.reason, better.proposal.as_ref()),
            None => self.refusal(&reason, told.as_ref().and_then(|told| told.proposal.as_ref())),
        };
        if is_first && !may_be_absent {
            self.explain_empty_list(&reason);
        }
        let verdict = self.failed(&reason);
        let earlier = state.refusal.as_ref().filter(|earlier| self.page.is_slow() && earlier.key == self.key);
        let lasts = earlier.map_or(REFUSAL_LASTS, |earlier| (2 * earlier.lasts).min(SLOW_REFUSAL_LASTS));
        state.refusal =
            Some(RecentRefusal { key: self.key.clone(), revision, reason, at: Instant::now(), lasts });
        Ok(verdict)
    }

    /// What the find's error says of a refusal.
    fn refusal(&self, reason: &str, proposed: Option<&ProposedLocator>) -> String {
        let proposal = proposed.map(|proposed| format!("; if it is that one, use {}", proposed.locator));
        format!("{} was not healed: {reason}{}", self.key.locator, proposal.unwrap_or_default())
    }

    pub fn healed(&self, finding: &Finding, elements: &[Element]) -> Verdict {
        match self.mode {
            Mode::Strict => self.failed(&self.advice(finding)),
            _ => Verdict::Give(elements.to_vec()),
        }
    }

    /// What `strict` mode says in place of a heal.
    fn advice(&self, finding: &Finding) -> String {
        let remedy =
            finding.suggestion.as_ref().map_or(finding.reason.clone(), |better| format!("use {better}"));
        format!("{} is broken, and strict mode does not heal; {remedy}", self.key.locator)
    }

    /// Fails the find, and keeps the reason for the test's runner.
    fn failed(&self, reason: &str) -> Verdict {
        if let Some(caller) = self.caller {
            self.participant.reasons.note(&caller.test, &self.key, printable(reason));
        }
        Verdict::Refuse(reason.to_owned())
    }

    fn explain_empty_list(&self, reason: &str) {
        if self.request.plural && !self.is_repair {
            // A test runner shows this with the test's failure.
            eprintln!("locum: {}", printable(reason));
        }
    }
}
