//! Sorting a repair's signals into its three lists.

use std::collections::{BTreeMap, BTreeSet};

use locum_strategies::key::Key;
use locum_strategies::locator::Locator;
use locum_strategies::page::scene::Secrets;
use locum_strategies::trace::Bearing;
use serde_json::{Value, json};

use super::attempt::Attempt;
use super::brief::{Brief, if_not, if_so};
use super::rounds::Rounds;
use crate::engine::journal::guess::Guess;
use crate::engine::journal::results::TestOutcome;
use crate::mend::fix::Plan;
use crate::mend::signals::{DecidedBy, Run, Signal};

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
    pub(super) to_review: Vec<Item<'a>>,
    pub(super) not_found: Vec<Item<'a>>,
    /// The tests that failed on no locator of the lists, each with what is known of why.
    pub(super) other_failures: Vec<(&'a str, String)>,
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
            match (signals.iter().find(|signal| signal.decided_by.is_some()), skipped) {
                (Some(signal), None) => lists.mended.push(mended(signal, rounds)),
                (Some(signal), Some(skipped)) if open.is_empty() => {
                    let rows = vec![("why", skipped.reason.clone())];
                    lists.to_review.push(Item { signal, replacement: signal.suggestion.as_ref(), rows });
                }
                _ => open.into_iter().for_each(|signal| lists.add_open(signal, rounds)),
            }
        }
        let is_listed =
            |key: &Key| lists.to_review.iter().chain(&lists.not_found).any(|it| it.signal.key == *key);
        let failed = rounds.latest().filter(|attempt| attempt.outcome == Some(TestOutcome::Failed));
        let unexplained = failed.filter(|it| !it.refused.iter().chain(&it.helped).any(is_listed));
        lists.other_failures =
            unexplained.map(|attempt| (attempt.name(), other_cause(attempt, run))).collect();
        lists
    }

    /// A signal that nothing has decided.
    fn add_open(&mut self, signal: &'a Signal, rounds: &'a Rounds) {
        let key = &signal.key;
        let is_stopped =
            |it: &&Attempt| !it.passed() && (it.refused.contains(key) || it.helped.contains(key));
        let stopped: Vec<_> = rounds.latest().filter(is_stopped).map(Attempt::name).collect();
        let did_otherwise = |locator: &Locator| {
            let mut tries = rounds.guesses(key).filter(|(_, guess)| guess.locator == *locator).peekable();
            tries.peek().is_some() && tries.all(|(_, guess)| matches!(guess.bearing, Bearing::Other(_)))
        };
        let open = rounds.guesses(key).filter(|(_, guess)| !did_otherwise(&guess.locator));
        let tried =
            open.max_by_key(|(attempt, guess)| (attempt.passed(), matches!(guess.bearing, Bearing::Same(_))));
        let untried =
            signal.proposals().map(|proposed| &proposed.locator).find(|locator| !did_otherwise(locator));
        let (replacement, why) = match (tried, untried) {
            // A test that passes without the element was checking that it is not there, or can do without.
            (None, _)
                if stopped.is_empty()
                    && signal.outcome.is_refusal()
                    && rounds.guesses(key).next().is_none() =>
            {
                return;
            }
            (Some((attempt, guess)), _) => (Some(&guess.locator), unconfirmed(key, attempt, guess, rounds)),
            (None, Some(locator))
                if rounds.attempts.iter().any(|attempt| attempt.unguarded.contains(key)) =>
            {
                (
                    Some(locator),
                    "it was not tried: its label is different, and locum could not block what a wrong click would send"
                        .to_owned(),
                )
            }
            (None, Some(locator)) => (Some(locator), "it was not tried".to_owned()),
            (None, None) => (signal.suggestion.as_ref(), signal.reason.clone()),
        };
        let mut rows = Vec::new();
        if let Some(proposed) = signal.proposals().find(|proposed| Some(&proposed.locator) == replacement) {
            rows.push(("is", proposed.proposal.summary.clone()));
            rows.extend(proposed.proposal.unproved.iter().map(|veto| ("doubt", veto.reason.clone())));
        }
        rows.push(("why", why));
        let refuted = rounds.guesses(key).filter_map(|(_, guess)| match &guess.bearing {
            Bearing::Other(what) if Some(&guess.locator) != replacement => Some((&guess.locator, what)),
            _ => None,
        });
        let refuted: BTreeMap<_, _> = refuted.collect();
        rows.extend(refuted.into_iter().map(|(locator, what)| ("tried", format!("{locator}: it {what}"))));
        rows.extend((!stopped.is_empty()).then(|| ("stops", stopped.join(", "))));
        rows.extend(if_so(signal, replacement, "").map(|command| ("if so", command)));
        rows.push((if replacement.is_some() { "or" } else { "next" }, if_not(signal, "")));
        let list = if replacement.is_some() { &mut self.to_review } else { &mut self.not_found };
        list.push(Item { signal, replacement, rows });
    }

    /// The locators of the first list.
    pub fn mended_locators(&self) -> BTreeSet<&'a Locator> {
        self.mended.iter().map(|item| &item.signal.key.locator).collect()
    }

    /// How much is left once the first list is applied.
    pub fn work_left(&self) -> usize {
        self.to_review.len() + self.not_found.len() + self.other_failures.len()
    }

    /// For scripts. It reads the sources, so call it before they are changed.
    pub fn json(&self, secrets: &Secrets) -> Value {
        let item = |item: &Item<'_>| {
            let mut json = json!(Brief::new(item.signal, item.replacement, "", secrets));
            let notes = item.rows.iter().filter(|(label, _)| !["if so", "or", "next"].contains(label));
            json["notes"] = notes.map(|(label, text)| format!("{label}: {text}")).collect();
            json
        };
        let list = |items: &[Item<'_>]| items.iter().map(item).collect::<Value>();
        let failures = self.other_failures.iter().map(|(test, why)| json!({ "test": test, "why": why }));
        json!({
            "mended": list(&self.mended),
            "needs_review": list(&self.to_review),
            "not_found": list(&self.not_found),
            "other_failures": failures.collect::<Value>(),
        })
    }
}

/// Why a guess that was tried is not written.
pub(super) fn unconfirmed(key: &Key, attempt: &Attempt, guess: &Guess, rounds: &Rounds) -> String {
    let differing = rounds.guesses(key).find_map(|(attempt, other)| match &other.bearing {
        Bearing::Other(what) | Bearing::Unlike(what) if other.locator == guess.locator => {
            Some((attempt.name(), what))
        }
        _ => None,
    });
    match (differing, &guess.bearing, attempt.name()) {
        (Some((test, what)), ..) => format!("in {test} it {what}"),
        (_, Bearing::Same(what), _) if rounds.matched(key).is_some() => {
            format!("it {what}, but its tests pass without it")
        }
        (_, Bearing::Same(what), _) if attempt.outcome.is_none() => {
            format!("it {what}, but the suite failed, and nothing says which tests did; see --junit")
        }
        (_, Bearing::Same(what), test) => format!("it {what}, but {test} failed all the same"),
        (_, Bearing::Slight(what), _) => format!("it {what}, which is too little to confirm it"),
        (.., test) => format!("its step in {test} had no effect that locum could compare with the recording"),
    }
}

pub(super) fn other_cause(attempt: &Attempt, run: &Run) -> String {
    let works_elsewhere = |key: &&Key| run.used.get(key) == Some(&true) && run.signal(&key.id()).is_err();
    let guessed = attempt.guesses.iter().map(|(key, _)| key).find(works_elsewhere);
    let Some(key) = attempt.refused.iter().next().or(guessed) else {
        let error = attempt.error.as_ref().map(|error| format!(" ({error})"));
        return format!("it failed, and not on a locator{}", error.unwrap_or_default());
    };
    let why = match run.undecided.get(key) {
        Some(undecided) => &undecided.cause,
        None if run.unrecorded.contains_key(key) => "it was never recorded on that page",
        None if run.signals.iter().any(|signal| signal.key == *key) => "locum could not heal it",
        None if works_elsewhere(&key) => {
            "it works at other times in this run, so the element is probably missing here"
        }
        None => "locum left it alone, as it was missing while recording too",
    };
    format!("{} found nothing on {}: {why}", key.locator, key.location())
}

fn mended<'a>(signal: &'a Signal, rounds: &Rounds) -> Item<'a> {
    let by = match (&signal.decided_by, rounds.confirmed(&signal.key)) {
        (Some(DecidedBy::Person), ..) => "a person".to_owned(),
        (Some(DecidedBy::Test(_)), Some((attempt, Guess { bearing: Bearing::Same(what), finding, .. }))) => {
            let ordered = finding.ordered_by.as_ref().map(|model| format!(", after {model} put it first"));
            format!("{}: it {what}{}", attempt.name(), ordered.unwrap_or_default())
        }
        _ => "healing".to_owned(),
    };
    Item { signal, replacement: signal.suggestion.as_ref(), rows: vec![("by", by)] }
}
