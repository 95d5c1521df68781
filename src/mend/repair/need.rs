//! Whether a test fails without a guess. If none does, the step is optional, and its line is left alone.

use std::collections::{BTreeMap, BTreeSet};

use locum_strategies::key::Key;

use super::attempt::{Attempt, TestName};

/// The runs without a guess, so far.
#[derive(Default)]
pub(super) struct Need {
    /// The keys without whose guess a test fails.
    pub proved: BTreeSet<Key>,
    /// The tests that have passed without a key's guess.
    spared: BTreeSet<(TestName, Key)>,
    /// The guess that each test of the next round goes without.
    pub withheld: BTreeMap<TestName, Key>,
    /// The keys that no test could be spared for, as each of theirs goes without another.
    riding: Vec<(TestName, Key)>,
}

impl Need {
    /// Chooses a test for each key that is still in question. `uses` holds each key with an attempt that had its guess.
    pub fn plan(&mut self, uses: &[(&Key, &Attempt)]) {
        // One that fails with a guess fails without it.
        self.proved
            .extend(uses.iter().filter(|(_, attempt)| !attempt.passed()).map(|(key, _)| (*key).clone()));
        let mut open: BTreeMap<&Key, Vec<&TestName>> = BTreeMap::new();
        for &(key, Attempt { test, .. }) in uses.iter().filter(|(key, _)| !self.proved.contains(key)) {
            if !self.spared.contains(&(test.clone(), key.clone())) {
                open.entry(key).or_default().push(test);
            }
        }
        let mut open: Vec<_> = open.into_iter().collect();
        open.sort_by_key(|(_, tests)| tests.len());
        (self.withheld, self.riding) = Default::default();
        for (key, tests) in open {
            // After one test has passed without it, all the others are asked at once.
            let is_doubted = self.spared.iter().any(|(_, spared)| spared == key);
            let free: Vec<_> = tests.iter().filter(|test| !self.withheld.contains_key(test)).collect();
            if free.is_empty() && !is_doubted {
                self.riding.extend(tests.iter().map(|&test| (test.clone(), key.clone())));
            }
            let asked = free.into_iter().take(if is_doubted { usize::MAX } else { 1 });
            self.withheld.extend(asked.map(|&test| (test.clone(), key.clone())));
        }
    }

    /// Takes in the round that was planned.
    pub fn add(&mut self, attempts: &[Attempt]) {
        let has_failed = |test: &TestName| attempts.iter().any(|it| it.test == *test && !it.passed());
        let (failed, passed): (Vec<_>, Vec<_>) =
            self.withheld.clone().into_iter().partition(|(test, _)| has_failed(test));
        let riding = self.riding.drain(..).filter(|(test, _)| has_failed(test));
        self.proved.extend(failed.into_iter().chain(riding).map(|(_, key)| key));
        self.spared.extend(passed);
    }
}

#[cfg(test)]
mod tests {
    use locum_strategies::locator::Locator;

    use super::*;
    use crate::engine::journal::results::TestOutcome::{self, Failed, Passed};

    fn attempt(test: &str, outcome: TestOutcome) -> Attempt {
        Attempt { test: Some(test.to_owned()), outcome: Some(outcome), ..Attempt::default() }
    }

    #[test]
    fn a_guess_is_needed_once_any_of_its_tests_fails_without_it() {
        let key =
            |id: &str| Key { page: "/".into(), frame: None, scope: Vec::new(), locator: Locator::css(id) };
        let (banner, save, a, b) = (key("#banner"), key("#save"), attempt("a", Passed), attempt("b", Passed));
        let (uses, mut need) = ([(&banner, &a), (&save, &a), (&save, &b)], Need::default());
        need.plan(&uses);
        assert_eq!(need.withheld, [(a.test.clone(), banner.clone()), (b.test.clone(), save.clone())].into());
        need.add(&[attempt("a", Passed), attempt("b", Passed)]);
        need.plan(&uses);
        assert_eq!(need.withheld, [(a.test.clone(), save.clone())].into());
        need.add(&[attempt("a", Failed)]);
        need.plan(&uses);
        assert_eq!((need.proved, need.withheld.len()), ([save].into(), 0));
    }
}
