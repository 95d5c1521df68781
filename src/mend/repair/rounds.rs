//! What the rounds of a repair have shown so far, and which guesses and tests the next one needs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use locum_strategies::key::Key;
use locum_strategies::locator::Locator;
use locum_strategies::trace::Bearing;

use super::attempt::{Attempt, TestName};
use super::need::Need;
use crate::Error;
use crate::engine::journal::guess::{Guess, RepairOrders};
use crate::engine::journal::{Event, Finding, Journal, JournalEntry};
use crate::engine::store::Store;
use crate::mend::review;
use crate::mend::runners::TestResults;

/// Every round so far.
#[derive(Default)]
pub(crate) struct Rounds {
    /// What the browsers of the next round are to do.
    pub orders: RepairOrders,
    /// Those of later rounds come later. A round without a guess has none here.
    pub(super) attempts: Vec<Attempt>,
    /// Where the latest round's attempts start.
    latest_round: usize,
    need: Need,
}

fn differs(guess: &Guess) -> bool {
    matches!(guess.bearing, Bearing::Other(_) | Bearing::Unlike(_))
}

fn agrees(guess: &Guess) -> bool {
    matches!(guess.bearing, Bearing::Same(_))
}

/// The writes that controls with different labels made while recording.
fn shared_writes(store: &Store) -> Result<BTreeSet<String>, Error> {
    let mut makers: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (key, _) in store.keys()? {
        // One that cannot be read gets its warning when a test asks for it.
        let baseline = store.peek(&key).ok().flatten().unwrap_or_default();
        let mut elements = baseline.variants.iter().map(|variant| &variant.element);
        let Some(control) = elements.rfind(|it| baseline.operated && !it.role.is_input()) else {
            continue;
        };
        for write in baseline.trace.steps().iter().flat_map(|step| step.writes()) {
            makers
                .entry(write.to_owned())
                .or_default()
                .insert(format!("{} {}", control.label, control.glyph));
        }
    }
    Ok(makers.into_iter().filter(|(_, labels)| labels.len() > 1).map(|(write, _)| write).collect())
}

impl Rounds {
    /// A repair of the project whose locum folder is `dir`.
    pub fn new(dir: &Path) -> Result<Self, Error> {
        let mut rounds = Self::default();
        rounds.orders.shared = Arc::new(shared_writes(&Store::new(dir))?);
        rounds.orders.accepted = review::accepted_proposals(dir);
        Ok(rounds)
    }

    /// Takes in one round's journal entries and results.
    pub fn add(&mut self, entries: Vec<JournalEntry>, results: &TestResults) {
        let attempts = Attempt::all(entries, results);
        if self.need.withheld.is_empty() {
            self.latest_round = self.attempts.len();
            self.attempts.extend(attempts);
        } else {
            self.need.add(&attempts);
        }
    }

    /// Rules out one guess of each test that another could serve better, and gives those tests.
    pub fn plan_next(&mut self) -> BTreeSet<TestName> {
        let (mut orders, mut again) = (self.orders.clone(), BTreeSet::new());
        for attempt in &self.attempts[self.latest_round..] {
            let is_open = |(key, guess): &&(Key, Guess)| {
                let has_agreed =
                    self.guesses(key).any(|(_, other)| other.locator == guess.locator && agrees(other));
                !has_agreed
                    && self.orders.untried(key, &guess.finding).iter().any(|other| **other != guess.locator)
            };
            let mut open = attempt.guesses.iter().filter(is_open);
            // Where nothing differed, the last guess before a failure is the likeliest cause.
            let is_unexplained = !attempt.passed() && attempt.refused.is_empty();
            let suspect = open.clone().find(|(_, guess)| differs(guess));
            if let Some((key, guess)) = suspect.or_else(|| open.next_back().filter(|_| is_unexplained)) {
                orders.rule_out(key, &guess.locator);
                again.insert(attempt.test.clone());
            }
        }
        self.orders = orders;
        again
    }

    /// Orders a round in which each of these tests goes without a guess, to see whether it needs it.
    pub fn plan_without_guesses(&mut self) -> BTreeSet<TestName> {
        let mut need = std::mem::take(&mut self.need);
        let matched = self.keys().into_iter().filter_map(|key| Some((key, &self.matched(key)?.1.locator)));
        let uses = matched.flat_map(|(key, locator)| {
            let with_it = self.guesses(key).filter(move |(_, guess)| guess.locator == *locator);
            with_it.map(move |(attempt, _)| (key, attempt))
        });
        need.plan(&uses.collect::<Vec<_>>());
        let named = need.withheld.iter().filter_map(|(test, key)| Some((test.clone()?, key.id())));
        (self.orders.withheld, self.orders.withholds_all) =
            (named.collect(), need.withheld.contains_key(&None));
        self.need = need;
        self.need.withheld.keys().cloned().collect()
    }

    fn keys(&self) -> BTreeSet<&Key> {
        self.attempts.iter().flat_map(|it| &it.guesses).map(|(key, _)| key).collect()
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

    /// The guess at a key that did or said what was recorded in one test, and nothing else in any.
    pub(super) fn matched<'a>(&'a self, key: &'a Key) -> Option<(&'a Attempt, &'a Guess)> {
        let never_differs = |guess: &Guess| {
            !self.guesses(key).any(|(_, other)| other.locator == guess.locator && differs(other))
        };
        let matched = self.guesses(key).filter(|(attempt, guess)| agrees(guess) && attempt.got_past(key));
        matched.filter(|(_, guess)| never_differs(guess)).max_by_key(|(attempt, _)| attempt.passed())
    }

    /// The same, if a test fails without it.
    pub(super) fn confirmed<'a>(&'a self, key: &'a Key) -> Option<(&'a Attempt, &'a Guess)> {
        self.matched(key).filter(|_| self.need.proved.contains(key))
    }

    /// Writes the confirmed guesses into the run's journal, where reports and `locum fix` find them.
    pub fn record_confirmed(&self, run: &Path) -> Result<(), Error> {
        let journal = Journal::start(run)?;
        for (key, (attempt, guess)) in
            self.keys().into_iter().filter_map(|key| Some((key, self.confirmed(key)?)))
        {
            let mut finding = Finding { suggestion: Some(guess.locator.clone()), ..guess.finding.clone() };
            // The gate's reason is a doubt, and may be of another candidate.
            if let (Some(proposal), Bearing::Same(what)) =
                (finding.proposal_of(&guess.locator), &guess.bearing)
            {
                finding.reason = format!("a repair tried {}, and it {what}", proposal.summary);
            }
            journal.write(key, attempt.test.as_deref(), None, Event::Confirmed(Box::new(finding)))?;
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
