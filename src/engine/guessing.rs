//! A find during `locum repair`: where locum would refuse, it waits for the page to settle, and tries a proposal.

use std::time::{Duration, Instant};

use locum_strategies::locator::Locator;

use super::asker::Asker;
use super::event::{Element, FindRequest, Verdict};
use super::fault::Fault;
use super::journal::guess::RepairOrders;
use super::journal::{Event, Finding};
use super::lookup::look_up;
use super::ordering::preferred;
use super::page::Page;
use super::state::SessionState;
use super::trial::{Observation, Trial};
use locum_strategies::key::Key;

/// A page can be still while it waits for a server or a timer, so the locator gets this long in any case.
const LEAST_WAIT: Duration = Duration::from_secs(3);
/// After that, the page has settled once it has not changed for this long.
const QUIET: Duration = Duration::from_secs(1);
/// A page with a clock on it never settles.
const LONGEST_WAIT: Duration = Duration::from_secs(6);
/// How often the driver is asked whether the locator's own element has come.
const POLL: Duration = Duration::from_millis(250);

/// One find in a repair.
pub(super) struct RepairFind<'a> {
    pub asker: Asker<'a>,
    pub orders: &'a RepairOrders,
    pub request: &'a FindRequest,
    pub page: &'a dyn Page,
}

impl RepairFind<'_> {
    /// The verdict on a find for which the driver has `matches`. It is the driver's answer or a heal wherever it can be.
    pub async fn answer(&self, state: &mut SessionState, matches: &[Element]) -> Result<Verdict, Fault> {
        let (started, mut latest, mut earlier) = (Instant::now(), matches.to_vec(), None);
        loop {
            state.trial.observation = None;
            let verdict = match look_up(self.asker, state, self.request, &latest, Some(self.page)).await? {
                Verdict::Stands if latest != matches => Verdict::Give(latest.clone()),
                verdict => verdict,
            };
            let found = verdict.elements(&latest);
            let Some(Observation { key, is_page_unchanged, finding }) = state.trial.observation.take() else {
                return Ok(verdict);
            };
            if let Some(locator) = state.trial.standing_guess(&key, found).cloned() {
                let guessed = self.find_by(state, &key, &locator).await?;
                state.trial.given_again(&key, &guessed);
                return Ok(if guessed.is_empty() { verdict } else { Verdict::Give(guessed) });
            }
            // An element that this test has had, and that has gone, is not to be replaced.
            let has_gone = found.is_empty() && state.trial.was_answered(&key);
            let offered = match finding.filter(|_| !has_gone) {
                Some(finding) => self.next_guess(state, &key, finding).await,
                None => None,
            };
            let Some((locator, finding)) = offered else {
                let has_matched = state.history(&key).matched;
                state.trial.answered(&key, self.request.root.as_slice(), found, has_matched);
                return Ok(verdict);
            };
            let (shared, is_late) = (&self.asker.participant.shared, started.elapsed() >= LONGEST_WAIT);
            let has_settled = earlier.as_ref() == Some(&locator) && (is_page_unchanged || is_late);
            if has_settled || shared.has_guessed(&key, &locator) {
                let guessed = self.find_by(state, &key, &locator).await?;
                if !guessed.is_empty() {
                    shared.note_guess(&key, &locator);
                    state.trial.give(key, locator, finding, &guessed);
                    return Ok(Verdict::Give(guessed));
                }
            }
            state.look_again(&key);
            if is_late {
                return Ok(verdict);
            }
            latest = self.wait(&latest, if earlier.is_none() { LEAST_WAIT } else { QUIET }).await?;
            earlier = Some(locator);
        }
    }

    /// The first of the guesses that are left, or the one that a model prefers. A model is asked once for each test.
    async fn next_guess(
        &self,
        state: &mut SessionState,
        key: &Key,
        mut finding: Finding,
    ) -> Option<(Locator, Finding)> {
        let untried = self.orders.untried(key, &finding);
        if !state.trial.preferences.contains_key(key) {
            state.trial.preferences.insert(
                key.clone(),
                preferred(self.asker.participant, &key.locator, &finding, &untried).await,
            );
        }
        let preferred =
            state.trial.preferences.get(key)?.clone().filter(|one| untried.contains(&&one.locator));
        let locator = preferred.as_ref().map(|one| &one.locator).or(untried.first().copied())?.clone();
        finding.ordered_by = preferred.map(|one| one.usage);
        Some((locator, finding))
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
        if let Some(caller) = self.asker.caller {
            self.asker.participant.reasons.withdraw(&caller.test, key);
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
