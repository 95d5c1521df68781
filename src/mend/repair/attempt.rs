//! One test in one round of a repair.

use std::collections::{BTreeMap, BTreeSet};

use locum_strategies::decision::Outcome;
use locum_strategies::key::Key;
use locum_strategies::trace::Bearing;

use crate::engine::journal::guess::Guess;
use crate::engine::journal::results::TestOutcome;
use crate::engine::journal::{Event, JournalEntry};
use crate::mend::runners::TestResults;

/// All browsers that name no test count as one test, `None`.
pub(crate) type TestName = Option<String>;

#[derive(Default)]
pub(super) struct Attempt {
    pub test: TestName,
    /// `None` where the runner did not say.
    pub outcome: Option<TestOutcome>,
    /// What it failed with, where the runner said.
    pub error: Option<String>,
    /// In the order in which it was given them.
    pub guesses: Vec<(Key, Guess)>,
    /// The keys for which it was given a heal or a guess.
    pub helped: BTreeSet<Key>,
    /// The keys for which it got no element in the end.
    pub refused: BTreeSet<Key>,
    /// The keys whose proposals were not tried, as what they write could not be held back.
    pub unguarded: BTreeSet<Key>,
}

impl Attempt {
    /// Those of one round.
    pub fn all(mut entries: Vec<JournalEntry>, results: &TestResults) -> Vec<Self> {
        entries.sort_by_key(|entry| entry.at);
        let mut attempts: BTreeMap<TestName, Self> = BTreeMap::new();
        for JournalEntry { key, test, caller, event, .. } in entries {
            attempts.entry(caller.map(|caller| caller.test).or(test)).or_default().add(key, event);
        }
        let names: Vec<String> = attempts.keys().flatten().cloned().collect();
        let seen = names.iter().map(String::as_str).collect();
        for test in results.named.keys() {
            attempts.entry(Some(test.clone())).or_default();
        }
        let ended = |(test, mut attempt): (TestName, Self)| {
            attempt.refused.retain(|key| !attempt.helped.contains(key));
            // Once a guess has led a test astray, its later steps say nothing.
            let astray =
                attempt.guesses.iter().position(|(_, guess)| matches!(guess.bearing, Bearing::Other(_)));
            attempt.guesses.truncate(astray.filter(|_| test.is_some()).map_or(usize::MAX, |at| at + 1));
            let error = test.as_ref().and_then(|test| results.errors.get(test)).cloned();
            Self { outcome: results.of(test.as_deref(), &seen), error, test, ..attempt }
        };
        attempts.into_iter().map(ended).collect()
    }

    pub fn name(&self) -> &str {
        self.test.as_deref().unwrap_or("the suite")
    }

    pub fn passed(&self) -> bool {
        self.outcome == Some(TestOutcome::Passed)
    }

    /// Whether it passed, or another locator than this one can have stopped it.
    pub fn got_past(&self, key: &Key) -> bool {
        let mut later = self.guesses.iter().skip_while(|(of, _)| of != key).skip(1);
        self.passed()
            || !self.refused.is_empty()
            || later.any(|(_, guess)| !matches!(guess.bearing, Bearing::Same(_)))
    }

    fn add(&mut self, key: Key, event: Event) {
        match event {
            Event::Decided(finding) if finding.outcome == Outcome::Healed => drop(self.helped.insert(key)),
            Event::Decided(finding) if finding.outcome.is_refusal() => drop(self.refused.insert(key)),
            Event::EndedOnMiss => drop(self.refused.insert(key)),
            Event::Matched => drop(self.refused.remove(&key)),
            Event::Unguarded => drop(self.unguarded.insert(key)),
            Event::Guessed(guess) => {
                self.helped.insert(key.clone());
                let is_it = |(of, known): &&mut (Key, Guess)| *of == key && known.locator == guess.locator;
                match self.guesses.iter_mut().find(is_it) {
                    // Browsers that share a name each report their own steps.
                    Some((_, known)) if known.bearing > guess.bearing => {}
                    Some((_, known)) => *known = *guess,
                    None => self.guesses.push((key, *guess)),
                }
            }
            _ => {}
        }
    }
}
