//! A find during `locum repair`: where locum would refuse, it waits for the page to settle, and tries a proposal.

use std::sync::Arc;
use std::time::{Duration, Instant};

use locum_strategies::baseline::{Baseline, Use};
use locum_strategies::locator::Locator;
use locum_strategies::trace::{Bearing, Trace};

use super::asker::Asker;
use super::consequences::Consequences;
use super::event::{Element, FindRequest, Verdict};
use super::fault::Fault;
use super::journal::guess::{Guess, RepairOrders};
use super::journal::{Event, Finding};
use super::lookup::look_up;
use super::ordering::preferred;
use super::page::Page;
use super::state::SessionState;
use super::trial::{LookedUp, OpenGuess, Trial};
use locum_strategies::key::Key;

/// The page has settled once it has its answers, and has not changed for this long.
const QUIET: Duration = Duration::from_millis(600);
/// A page with a clock on it never settles. The time that locum takes to look does not count.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// How often the driver is asked whether the locator's own element has come.
const POLL: Duration = Duration::from_millis(200);

/// A wait is ended on these words, and not at its timeout.
pub(crate) const WITHHELD: &str = "gets no guess in this round";

/// One find in a repair.
pub(super) struct RepairFind<'a> {
    pub consequences: &'a Consequences<'a>,
    pub orders: &'a RepairOrders,
    pub request: &'a FindRequest,
    pub page: &'a dyn Page,
}

impl RepairFind<'_> {
    /// The verdict on a find for which the driver has `matches`. It is the driver's answer or a heal wherever it can be.
    pub async fn answer(&self, state: &mut SessionState, matches: &[Element]) -> Result<Verdict, Fault> {
        let Consequences { asker, traffic, .. } = *self.consequences;
        let (mut waited, mut latest, mut earlier) = (Duration::ZERO, matches.to_vec(), None);
        loop {
            state.trial.looked_up = None;
            let verdict = match look_up(asker, state, self.request, &latest, Some(self.page)).await? {
                Verdict::Stands if latest != matches => Verdict::Give(latest.clone()),
                verdict => verdict,
            };
            let found = verdict.elements(&latest);
            let Some(LookedUp { key, is_page_unchanged, finding }) = state.trial.looked_up.take() else {
                return Ok(verdict);
            };
            if let Some(locator) = state.trial.standing_guess(&key, found).cloned() {
                let guessed = self.find_by(state, &key, &locator).await?;
                return Ok(if guessed.is_empty() { verdict } else { Verdict::Give(guessed) });
            }
            // An element that this test has had, and that has gone, is not to be replaced.
            let has_gone = found.is_empty() && state.trial.answered.contains(&key);
            let test = asker.caller.map(|caller| caller.test.as_str()).or(asker.test);
            let is_withheld = self.orders.withholds(test, &key);
            if let Some(caller) = asker.caller.filter(|_| is_withheld && found.is_empty()) {
                asker.participant.reasons.note(&caller.test, &key, format!("{} {WITHHELD}", key.locator));
            }
            let offered = match finding.filter(|_| !has_gone && !is_withheld) {
                Some(finding) => self.next_guess(state, &key, finding).await?,
                None => None,
            };
            let Some((guess, trace)) = offered else {
                state.trial.answered.extend((!found.is_empty()).then_some(key));
                return Ok(verdict);
            };
            let (shared, locator) = (&asker.participant.shared, guess.locator.clone());
            let is_late = waited >= LONGEST_WAIT;
            let has_settled = earlier.as_ref() == Some(&locator) && is_page_unchanged && !traffic.is_busy();
            if has_settled || is_late || (shared.has_guessed(&key, &locator) && !traffic.is_busy()) {
                let guessed = self.find_by(state, &key, &locator).await?;
                if !guessed.is_empty() {
                    shared.note_guess(&key, &locator);
                    state.trial.give(OpenGuess::new(key, guess, trace, Arc::clone(&self.orders.shared)));
                    self.consequences.guard(state);
                    return Ok(Verdict::Give(guessed));
                }
            }
            state.look_again(&key);
            if is_late {
                return Ok(verdict);
            }
            (latest, earlier, waited) = (self.wait(&latest, QUIET).await?, Some(locator), waited + QUIET);
        }
    }

    /// The first of the guesses that are left and are safe, or the one that a model prefers.
    async fn next_guess(
        &self,
        state: &mut SessionState,
        key: &Key,
        mut finding: Finding,
    ) -> Result<Option<(Guess, Trace)>, Fault> {
        let asker = self.consequences.asker;
        let mut untried = self.orders.untried(key, &finding);
        let baseline = asker.participant.shared.store.peek(key)?.unwrap_or_default();
        if !untried.is_empty() && !self.is_guarded(&baseline).await {
            untried.retain(|guess| finding.keeps_name(guess));
            if untried.is_empty() {
                asker.note(key, Event::Unguarded)?;
            }
        }
        // A model is asked once for each test.
        if !state.trial.preferences.contains_key(key) {
            let preference = preferred(asker.participant, &key.locator, &finding, &untried).await;
            state.trial.preferences.insert(key.clone(), preference);
        }
        let preferred = state.trial.preferences[key].clone().filter(|one| untried.contains(&&one.locator));
        let locator = preferred.as_ref().map(|one| &one.locator).or(untried.first().copied()).cloned();
        finding.ordered_by = preferred.map(|one| one.usage);
        Ok(locator.map(|locator| (Guess { locator, finding, bearing: Bearing::Nothing }, baseline.trace)))
    }

    /// Whether a wrong guess could write nothing new: the test only looks at it, or locum can hold back what it sends.
    async fn is_guarded(&self, baseline: &Baseline) -> bool {
        let is_only_looked_at = baseline.trace.steps().is_empty()
            && baseline.variants.iter().all(|variant| baseline.use_of(variant) != Use::Operated)
            && !(baseline.trace.is_empty() && baseline.list);
        is_only_looked_at
            || (baseline.trace.knows_its_writes(&self.orders.shared)
                && self.consequences.watch().await
                && !self.consequences.traffic.has_socket())
    }

    /// What the driver finds after `time`, or as soon as that is something else.
    async fn wait(&self, before: &[Element], time: Duration) -> Result<Vec<Element>, Fault> {
        let started = Instant::now();
        loop {
            tokio::time::sleep(POLL).await;
            let now = self.page.find(self.request).await?;
            if started.elapsed() >= time || now != before {
                return Ok(now);
            }
        }
    }

    /// What the test would find with this locator in its source.
    async fn find_by(
        &self,
        state: &mut SessionState,
        key: &Key,
        locator: &Locator,
    ) -> Result<Vec<Element>, Fault> {
        let request = FindRequest { locator: locator.clone(), ..self.request.clone() };
        let found = match self.page.find(&request).await {
            Err(Fault::Driver { .. }) => Vec::new(),
            found => found?,
        };
        if found.is_empty() {
            return Ok(found);
        }
        let passwords = self.page.check(&request, &found, None).await?.passwords;
        state.scopes.found(&found, [&key.scope[..], std::slice::from_ref(&key.locator)].concat(), &passwords);
        state.steps.found(key, self.request.root.as_ref(), &found);
        let asker = self.consequences.asker;
        if let Some(caller) = asker.caller {
            asker.participant.reasons.withdraw(&caller.test, key);
        }
        Ok(found)
    }
}

/// Writes down each guess of which more is now known. A test gets no guess that is not on disk.
pub(super) fn note_guesses(asker: Asker<'_>, trial: &mut Trial) -> Result<(), Fault> {
    for (key, guess) in trial.take_changed() {
        asker.note(&key, Event::Guessed(Box::new(guess)))?;
    }
    Ok(())
}
