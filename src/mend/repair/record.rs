//! What a repair keeps for the reports that follow it.

use std::collections::{BTreeMap, BTreeSet};

use locum_strategies::decision::Outcome;
use locum_strategies::key::Key;
use locum_strategies::locator::Locator;
use locum_strategies::trace::Bearing;

use super::attempt::{Attempt, TestName};
use super::lists::{other_cause, unconfirmed};
use super::rounds::Rounds;
use crate::engine::journal::results::TestOutcome;
use crate::mend::fix::Change;
use crate::mend::signals::{RepairRecord, RepairedTest, Run, Signal};

impl Rounds {
    /// `written` holds the changes that were made, and `failed_check` the tests that did not pass with them.
    pub fn record(
        &self,
        run: &Run,
        written: &[Change<'_>],
        failed_check: &BTreeSet<TestName>,
    ) -> RepairRecord {
        let lines = |signal: &Signal| {
            let own = written.iter().filter(|change| *change.locator == signal.key.locator);
            own.map(|change| (change.place.to_string(), change.suggestion.clone())).collect()
        };
        let test = |attempt: &Attempt| {
            let is_optional = |key: &Key| self.matched(key).is_some() && self.confirmed(key).is_none();
            let is_needed = |signal: &&Signal| {
                let has_drifted = signal.outcome == Outcome::Drifted
                    && signal.tests.iter().any(|test| test == attempt.name());
                (attempt.helped.contains(&signal.key) && !is_optional(&signal.key))
                    || (!attempt.passed() && (attempt.refused.contains(&signal.key) || has_drifted))
            };
            let failure = match attempt.passed() {
                false => Some(other_cause(attempt, run)),
                true => failed_check.contains(&attempt.test).then(|| {
                    "it passed in the repair, and failed when it ran with the new locators".to_owned()
                }),
            };
            let needs = run.signals.iter().filter(is_needed).map(|signal| signal.id.clone()).collect();
            RepairedTest { name: attempt.test.clone(), failure, needs }
        };
        let ran = self.latest().filter(|attempt| attempt.outcome != Some(TestOutcome::Skipped));
        RepairRecord {
            written: by_id(run, lines),
            tried: by_id(run, |signal| self.tried(&signal.key)),
            tests: ran.map(test).collect(),
        }
    }

    /// Each guess at a key, with how it fared.
    fn tried(&self, key: &Key) -> Vec<(Locator, String)> {
        let mut best: BTreeMap<&Locator, ((bool, bool), _, _)> = BTreeMap::new();
        for (attempt, guess) in self.guesses(key) {
            let rank = (attempt.passed(), matches!(guess.bearing, Bearing::Same(_)));
            if best.get(&guess.locator).is_none_or(|&(known, ..)| known < rank) {
                best.insert(&guess.locator, (rank, attempt, guess));
            }
        }
        let confirmed = self.confirmed(key).map(|(_, guess)| guess);
        let told = best.into_iter().map(|(locator, (_, attempt, guess))| {
            let fate = match confirmed.filter(|it| it.locator == *locator).map(|it| &it.bearing) {
                Some(Bearing::Same(what)) => format!("it {what}"),
                _ => unconfirmed(key, attempt, guess, self),
            };
            let ending = match (attempt.passed(), attempt.refused.is_empty()) {
                (true, _) => "passed with it",
                (false, true) => "then failed, on this step or a later one",
                (false, false) => "went on, and stopped at another locator",
            };
            (locator.clone(), format!("{fate}. The test {ending}"))
        });
        told.collect()
    }
}

fn by_id<T>(run: &Run, of: impl Fn(&Signal) -> Vec<T>) -> BTreeMap<String, Vec<T>> {
    run.signals
        .iter()
        .map(|signal| (signal.id.clone(), of(signal)))
        .filter(|(_, all)| !all.is_empty())
        .collect()
}
