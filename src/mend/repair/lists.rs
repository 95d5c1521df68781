//! Sorting a repair's signals into its three lists.

use std::collections::{BTreeMap, BTreeSet};

use locum_strategies::decision::Outcome;
use locum_strategies::locator::Locator;

use super::bearing::borne_out;
use super::rounds::{Attempt, Rounds};
use crate::engine::journal::results::TestOutcome;
use crate::mend::fix::Plan;
use crate::mend::signals::{DecidedBy, Run, Signal};
use locum_strategies::key::Key;

/// One locator in a list.
pub(super) struct Item<'a> {
    pub signal: &'a Signal,
    /// What it became, or may become.
    pub replacement: Option<&'a Locator>,
    /// What is said of it, each with a label.
    pub rows: Vec<(&'static str, String)>,
}

/// What a repair came to.
#[derive(Default)]
pub(crate) struct Lists<'a> {
    pub(super) mended: Vec<Item<'a>>,
    pub(super) for_a_person: Vec<Item<'a>>,
    pub(super) unmendable: Vec<Item<'a>>,
    /// The tests that failed, though locum refused nothing and guessed nothing.
    pub(super) other_failures: Vec<&'a str>,
}

fn name(attempt: &Attempt) -> &str {
    attempt.test.as_deref().unwrap_or("the suite")
}

impl<'a> Lists<'a> {
    pub fn new(run: &'a Run, rounds: &'a Rounds, plan: &Plan<'a>) -> Self {
        let mut by_locator: BTreeMap<&Locator, Vec<&Signal>> = BTreeMap::new();
        run.signals.iter().for_each(|signal| by_locator.entry(&signal.key.locator).or_default().push(signal));
        let mut lists = Self::default();
        for (locator, signals) in by_locator {
            let open: Vec<&Signal> =
                signals.iter().copied().filter(|signal| signal.decided_by.is_none()).collect();
            let skipped = plan.skipped.iter().find(|skipped| skipped.locator == locator);
            match (signals.first(), skipped) {
                (Some(signal), None) => lists.mended.push(mended(signal, rounds)),
                (Some(signal), Some(skipped)) if open.is_empty() => {
                    let rows = vec![("why", skipped.reason.clone())];
                    lists.for_a_person.push(Item { signal, replacement: signal.suggestion.as_ref(), rows });
                }
                _ => open.into_iter().for_each(|signal| lists.add_open(signal, rounds)),
            }
        }
        let is_unexplained = |attempt: &&Attempt| {
            let is_signalled =
                |key: &Key| run.signals.iter().any(|it| it.key == *key && it.decided_by.is_none());
            attempt.outcome == Some(TestOutcome::Failed)
                && !attempt.refused.iter().chain(&attempt.helped).any(is_signalled)
        };
        lists.other_failures = rounds.latest().filter(is_unexplained).map(name).collect();
        lists
    }

    /// A signal that nothing has decided.
    fn add_open(&mut self, signal: &'a Signal, rounds: &'a Rounds) {
        let guesses: Vec<_> = rounds.guesses(&signal.key).collect();
        // A test that failed with this guess last, and no refusal, has no other excuse.
        let is_refuted = |locator: &Locator| {
            let mut tries = guesses.iter().filter(|(_, guess)| guess.locator == *locator).peekable();
            tries.peek().is_some()
                && tries.all(|(attempt, _)| {
                    attempt.outcome == Some(TestOutcome::Failed)
                        && attempt.refused.is_empty()
                        && attempt.guesses.last().is_some_and(|(key, _)| *key == signal.key)
                })
        };
        let passed = guesses.iter().find(|(attempt, _)| attempt.passed());
        let tried = passed.or_else(|| guesses.iter().find(|(_, guess)| !is_refuted(&guess.locator)));
        let untried = signal.proposals().find(|proposed| !is_refuted(&proposed.locator));
        let (replacement, why) = match (tried, untried) {
            (Some((attempt, guess)), _) => {
                let why = match (attempt.outcome, borne_out(guess)) {
                    (Some(TestOutcome::Passed), Err(shortfall)) => {
                        format!("{} passed, but {shortfall}", name(attempt))
                    }
                    (Some(_), _) => {
                        format!("{} did not pass with it, perhaps for another reason", name(attempt))
                    }
                    (None, _) => "the suite failed, and nothing says which tests did; see --junit".to_owned(),
                };
                (Some(&guess.locator), why)
            }
            (None, Some(proposed)) if proposed.proposal.destructive => {
                (Some(&proposed.locator), "it looks destructive, so it was not tried".to_owned())
            }
            (None, Some(proposed)) => (Some(&proposed.locator), "it was not tried".to_owned()),
            (None, None) if signal.outcome.is_refusal() => return self.add_unmendable(signal, rounds),
            (None, None) => (signal.suggestion.as_ref(), signal.reason.clone()),
        };
        let proposed =
            signal.proposals().enumerate().find(|(_, proposed)| Some(&proposed.locator) == replacement);
        let mut rows = Vec::new();
        if let Some((_, proposed)) = proposed {
            rows.push(("is", proposed.proposal.summary.clone()));
            rows.extend(proposed.proposal.unproved.iter().map(|veto| ("doubt", veto.reason.clone())));
        }
        rows.push(("why", why));
        let id = &signal.id;
        let fix = format!("locum fix {id} --write");
        match proposed {
            Some((0, _)) => rows.push(("if so", format!("locum accept {id} && {fix}"))),
            Some((rank, _)) => rows.push(("if so", format!("locum accept {id}:{} && {fix}", rank + 1))),
            None if signal.outcome == Outcome::Drifted => rows.push(("if so", fix)),
            None => {}
        }
        self.for_a_person.push(Item { signal, replacement, rows });
    }

    fn add_unmendable(&mut self, signal: &'a Signal, rounds: &'a Rounds) {
        let key = &signal.key;
        // A test that passes without the element was checking that it is not there.
        let is_stopped =
            |it: &&Attempt| !it.passed() && (it.refused.contains(key) || it.helped.contains(key));
        let stopped: Vec<_> = rounds.latest().filter(is_stopped).map(name).collect();
        if stopped.is_empty() {
            return;
        }
        let tried: BTreeSet<_> = rounds.guesses(key).map(|(_, guess)| guess.locator.to_string()).collect();
        let mut rows = vec![("why", signal.reason.clone())];
        rows.extend(tried.into_iter().map(|guess| ("tried", format!("{guess}, and the test failed"))));
        rows.push(("stops", stopped.join(", ")));
        self.unmendable.push(Item { signal, replacement: None, rows });
    }

    /// The locators of the first list.
    pub fn mended_locators(&self) -> BTreeSet<&'a Locator> {
        self.mended.iter().map(|item| &item.signal.key.locator).collect()
    }

    /// How much is left once the first list is applied.
    pub fn work_left(&self) -> usize {
        self.for_a_person.len() + self.unmendable.len() + self.other_failures.len()
    }
}

fn mended<'a>(signal: &'a Signal, rounds: &Rounds) -> Item<'a> {
    let by = match (&signal.decided_by, rounds.confirmed(&signal.key), signal.strategy) {
        (Some(DecidedBy::Person), ..) => "a person".to_owned(),
        (Some(DecidedBy::Test(_)), Some((attempt, guess)), _) => {
            let ordered =
                guess.finding.ordered_by.as_ref().map(|model| format!(", after {model} put it first"));
            format!("the pass of {}{}", name(attempt), ordered.unwrap_or_default())
        }
        (_, _, link) => link.map_or_else(|| "healing".to_owned(), |link| format!("healing ({link})")),
    };
    Item { signal, replacement: signal.suggestion.as_ref(), rows: vec![("by", by)] }
}
