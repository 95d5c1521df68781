//! What the rounds of a repair have shown so far, and which guesses and tests the next one needs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use locum_strategies::decision::Outcome;
use locum_strategies::locator::Locator;

use super::bearing::{Doubt, borne_out};
use crate::Error;
use crate::engine::journal::guess::{Guess, RepairOrders};
use crate::engine::journal::results::TestOutcome;
use crate::engine::journal::{Event, Finding, Journal, JournalEntry};
use crate::mend::runners::TestResults;
use locum_strategies::key::Key;

/// All browsers that name no test count as one test, `None`.
pub(crate) type TestName = Option<String>;

/// One test, in one round.
#[derive(Default)]
pub(super) struct Attempt {
    pub test: TestName,
    /// `None` where the runner did not say.
    pub outcome: Option<TestOutcome>,
    /// In the order in which it was given them.
    pub guesses: Vec<(Key, Guess)>,
    /// The keys for which it was given a heal or a guess.
    pub helped: BTreeSet<Key>,
    /// The keys for which it got no element in the end.
    pub refused: BTreeSet<Key>,
}

impl Attempt {
    pub fn passed(&self) -> bool {
        self.outcome == Some(TestOutcome::Passed)
    }

    fn add(&mut self, key: Key, event: Event) {
        match event {
            Event::Decided(finding) if finding.outcome == Outcome::Healed => drop(self.helped.insert(key)),
            Event::Decided(finding) if finding.outcome.is_refusal() => drop(self.refused.insert(key)),
            Event::Matched => drop(self.refused.remove(&key)),
            Event::Guessed(guess) => {
                self.helped.insert(key.clone());
                let is_it = |(of, known): &&mut (Key, Guess)| *of == key && known.locator == guess.locator;
                match self.guesses.iter_mut().find(is_it) {
                    // Browsers that share a name each report their own use.
                    Some((_, known))
                        if (known.used, known.checked_after) > (guess.used, guess.checked_after) => {}
                    Some((_, known)) => *known = *guess,
                    None => self.guesses.push((key, *guess)),
                }
            }
            _ => {}
        }
    }
}

/// Every round so far.
#[derive(Default)]
pub(crate) struct Rounds {
    /// What the browsers of the next round are to do.
    pub orders: RepairOrders,
    /// Those of later rounds come later.
    pub(super) attempts: Vec<Attempt>,
    /// Where the latest round's attempts start.
    latest_round: usize,
}

impl Rounds {
    /// Takes in one round's journal entries and results.
    pub fn add(&mut self, mut entries: Vec<JournalEntry>, results: &TestResults) {
        entries.sort_by_key(|entry| entry.at);
        let mut attempts: BTreeMap<TestName, Attempt> = BTreeMap::new();
        for JournalEntry { key, test, caller, event, .. } in entries {
            attempts.entry(caller.map(|caller| caller.test).or(test)).or_default().add(key, event);
        }
        let names: Vec<String> = attempts.keys().flatten().cloned().collect();
        let seen = names.iter().map(String::as_str).collect();
        for test in results.named.keys() {
            attempts.entry(Some(test.clone())).or_default();
        }
        self.latest_round = self.attempts.len();
        for (test, mut attempt) in attempts {
            attempt.refused.retain(|key| !attempt.helped.contains(key));
            self.attempts.push(Attempt { outcome: results.of(test.as_deref(), &seen), test, ..attempt });
        }
    }

    /// Rules out one guess of each test that has just failed, and gives the tests that are worth another round.
    pub fn plan_next(&mut self) -> BTreeSet<TestName> {
        let has_passed = |key: &Key, guess: &Guess| {
            self.guesses(key).any(|(attempt, other)| attempt.passed() && other.locator == guess.locator)
        };
        let mut orders = self.orders.clone();
        let mut again = BTreeSet::new();
        let may_have_failed = |attempt: &&Attempt| attempt.outcome.is_none_or(|it| it == TestOutcome::Failed);
        for attempt in self.attempts[self.latest_round..].iter().filter(may_have_failed) {
            // The last guess before a failure is the likeliest cause.
            let mut suspects = attempt.guesses.iter().rev().filter(|(key, guess)| !has_passed(key, guess));
            if let Some((key, guess)) = suspects.find(|(key, guess)| self.has_alternative(key, guess)) {
                orders.rule_out(key, &guess.locator);
                again.insert(attempt.test.clone());
            }
        }
        self.orders = orders;
        again
    }

    /// Whether a test could pass without this guess: with a candidate that a pass can confirm, or with its own locator.
    fn has_alternative(&self, key: &Key, guess: &Guess) -> bool {
        let finding = &guess.finding;
        let can_be_confirmed = |other: &&Locator| {
            **other != guess.locator
                && finding.proposal_of(other).is_some_and(|proposed| !proposed.contradicted)
        };
        self.orders.untried(key, finding).iter().any(can_be_confirmed)
            || finding.outcome == Outcome::Drifted
            || Doubt::of(guess) == Doubt::State
    }

    /// Every guess at a key, with the attempt that was given it.
    pub(super) fn guesses<'a>(&'a self, key: &'a Key) -> impl Iterator<Item = (&'a Attempt, &'a Guess)> {
        self.attempts.iter().flat_map(move |attempt| {
            attempt.guesses.iter().filter(move |(of, _)| of == key).map(move |(_, guess)| (attempt, guess))
        })
    }

    /// Each test's latest attempt.
    pub(super) fn latest(&self) -> impl Iterator<Item = &Attempt> {
        self.attempts.iter().map(|attempt| (&attempt.test, attempt)).collect::<BTreeMap<_, _>>().into_values()
    }

    /// The guess at a key that was borne out, with a test that bore it out. Of several, the one that most tests passed with.
    pub(super) fn confirmed<'a>(&'a self, key: &'a Key) -> Option<(&'a Attempt, &'a Guess)> {
        let passed = || self.guesses(key).filter(|(attempt, _)| attempt.passed());
        let passes = |guess: &Guess| passed().filter(|(_, other)| other.locator == guess.locator).count();
        passed().filter(|(_, guess)| borne_out(guess).is_ok()).max_by_key(|(_, guess)| passes(guess))
    }

    /// Writes the guesses that were borne out into the run's journal, where reports and `locum fix` find them.
    pub fn record_confirmed(&self, run: &Path) -> Result<(), Error> {
        let keys: BTreeSet<&Key> =
            self.attempts.iter().flat_map(|it| &it.guesses).map(|(key, _)| key).collect();
        let journal = Journal::start(run)?;
        for (key, (attempt, guess)) in keys.into_iter().filter_map(|key| Some((key, self.confirmed(key)?))) {
            let finding = Finding { suggestion: Some(guess.locator.clone()), ..guess.finding.clone() };
            journal.write(key, attempt.test.as_deref(), None, Event::BorneOut(Box::new(finding)))?;
        }
        Ok(())
    }

    /// The tests that passed with help, and should need none once these locators are rewritten.
    pub fn mended_tests(&self, mended: &BTreeSet<&Locator>) -> BTreeSet<TestName> {
        let is_mended = |attempt: &&Attempt| {
            !attempt.helped.is_empty() && attempt.helped.iter().all(|key| mended.contains(&key.locator))
        };
        self.latest().filter(|attempt| attempt.passed()).filter(is_mended).map(|it| it.test.clone()).collect()
    }
}
