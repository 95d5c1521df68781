//! A find during `locum repair`: where locum would refuse, it waits for the page to settle, and tries a proposal.

use std::time::{Duration, Instant};

use http::Method;
use locum_strategies::locator::Locator;
use serde_json::Value;

use super::Session;
use super::find::matches;
use super::state::SessionState;
use super::trial::{Observation, Trial};
use crate::capture::FindRequest;
use crate::drivers::webdriver::wire::{Answer, Command, Fault, Wire};
use crate::engine::journal::guess::RepairOrders;
use crate::engine::journal::{Event, Finding};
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
    pub session: &'a Session,
    pub orders: &'a RepairOrders,
    pub command: Command<'a>,
    pub request: FindRequest,
    pub wire: &'a dyn Wire,
}

impl RepairFind<'_> {
    /// The answer to give, which is the driver's or a heal wherever it can be.
    pub async fn answer(&self, state: &mut SessionState, drivers: &Answer) -> Result<Answer, Fault> {
        let (started, mut drivers, mut earlier) = (Instant::now(), drivers.clone(), None);
        loop {
            state.trial.observation = None;
            let own =
                self.session.found(state, self.command, self.request.clone(), &drivers, self.wire).await?;
            let answer = own.unwrap_or_else(|| drivers.clone());
            let found = matches(&self.request, &answer).unwrap_or_default();
            let Some(Observation { key, is_page_unchanged, finding }) = state.trial.observation.take() else {
                return Ok(answer);
            };
            if let Some(locator) = state.trial.standing_guess(&key, &found).cloned() {
                let guessed = self.find_by(state, &key, &locator).await?;
                state.trial.given_again(&key, &guessed);
                return Ok(self.with(guessed).unwrap_or(answer));
            }
            // An element that this test has had, and that has gone, is not to be replaced.
            let has_gone = found.is_empty() && state.trial.was_answered(&key);
            let offered = match finding.filter(|_| !has_gone) {
                Some(finding) => self.next_guess(state, &key, finding).await,
                None => None,
            };
            let Some((locator, finding)) = offered else {
                let has_matched = state.history(&key).matched;
                state.trial.answered(&key, &self.request.root, &found, has_matched);
                return Ok(answer);
            };
            let (engine, is_late) = (&self.session.participant.engine, started.elapsed() >= LONGEST_WAIT);
            let has_settled = earlier.as_ref() == Some(&locator) && (is_page_unchanged || is_late);
            if has_settled || engine.has_guessed(&key, &locator) {
                let guessed = self.find_by(state, &key, &locator).await?;
                if !guessed.is_empty() {
                    engine.note_guess(&key, &locator);
                    state.trial.give(key, locator, finding, &guessed);
                    return Ok(self.with(guessed).unwrap_or(answer));
                }
            }
            state.look_again(&key);
            if is_late {
                return Ok(answer);
            }
            drivers = self.wait(&drivers, if earlier.is_none() { LEAST_WAIT } else { QUIET }).await?;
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
            state
                .trial
                .preferences
                .insert(key.clone(), self.session.preferred(&key.locator, &finding, &untried).await);
        }
        let preferred =
            state.trial.preferences.get(key)?.clone().filter(|one| untried.contains(&&one.locator));
        let locator = preferred.as_ref().map(|one| &one.locator).or(untried.first().copied())?.clone();
        finding.ordered_by = preferred.map(|one| one.usage);
        Some((locator, finding))
    }

    /// The driver's answer to the same find, after `time`, or as soon as it finds something else.
    async fn wait(&self, before: &Answer, time: Duration) -> Result<Answer, Fault> {
        let started = Instant::now();
        loop {
            tokio::time::sleep(POLL).await;
            let now = self.wire.send(Method::POST, self.command.path, Some(self.command.body)).await?;
            if started.elapsed() >= time || matches(&self.request, &now) != matches(&self.request, before) {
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
    ) -> Result<Vec<Value>, Fault> {
        let body = serde_json::to_value(locator)?;
        let answer = self.wire.send(Method::POST, self.command.path, Some(&body)).await?;
        let found = matches(&self.request, &answer).unwrap_or_default();
        let request = FindRequest { locator: locator.clone(), ..self.request.clone() };
        let Some(surface) = self.session.surface(&request, self.wire).await.filter(|_| !found.is_empty())
        else {
            return Ok(found);
        };
        let passwords = surface.check(self.wire, &request, &found).await?.passwords;
        state.scopes.found(&found, [&key.scope[..], std::slice::from_ref(&key.locator)].concat(), &passwords);
        if let Some(caller) = self.command.caller {
            self.session.participant.reasons.withdraw(&caller.test, key);
        }
        Ok(found)
    }

    fn with(&self, elements: Vec<Value>) -> Option<Answer> {
        let first = elements.first()?.clone();
        Some(Answer::success(if self.request.plural { elements.into() } else { first }))
    }
}

impl Session {
    /// Writes down each guess of which more is now known. A test gets no guess that is not on disk.
    pub(super) fn note_guesses(&self, trial: &mut Trial, command: Command<'_>) -> Result<(), Fault> {
        for (key, guess) in trial.take_changed() {
            self.participant.note(
                &key,
                self.test_name(command),
                command.caller,
                Event::Guessed(Box::new(guess)),
            )?;
        }
        Ok(())
    }
}
