//! Signals as people read them: those with one locator and one suggestion are one piece of work.

use std::collections::{BTreeMap, BTreeSet};

use locum_strategies::model::decision::Outcome;

use crate::signals::Signal;
use crate::text::counted;

/// The signals of one outcome, locator and suggestion. It is never empty.
pub(super) struct Group<'a> {
    pub first: &'a Signal,
    pub signals: Vec<&'a Signal>,
}

/// By outcome, and then side by side where they have one cause.
pub(super) fn groups(signals: &[Signal]) -> Vec<Group<'_>> {
    let mut groups = BTreeMap::new();
    for signal in signals {
        let work = (signal.outcome, &signal.key.locator, &signal.suggestion);
        groups.entry(work).or_insert(Group { first: signal, signals: Vec::new() }).signals.push(signal);
    }
    let mut groups: Vec<Group<'_>> = groups.into_values().collect();
    let shared = shared_causes(signals);
    groups.sort_by_cached_key(|group| {
        let own = group.first.causes();
        (group.first.outcome, shared.iter().position(|(cause, _)| own.contains(cause)).unwrap_or(usize::MAX))
    });
    groups
}

/// The causes that lie behind several locators, each with how many, the commonest first.
pub(super) fn shared_causes(signals: &[Signal]) -> Vec<(String, usize)> {
    let mut locators: BTreeMap<String, BTreeSet<_>> = BTreeMap::new();
    for signal in signals {
        for cause in signal.causes() {
            locators.entry(cause).or_default().insert(&signal.key.locator);
        }
    }
    let counted = locators.into_iter().map(|(cause, locators)| (cause, locators.len()));
    let mut shared: Vec<_> = counted.filter(|&(_, count)| count > 1).collect();
    shared.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    shared
}

impl<'a> Group<'a> {
    /// The locator, and what it should become.
    pub fn title(&self) -> String {
        let suggestion = self.first.suggestion.as_ref().map(|suggestion| format!(" → {suggestion}"));
        format!("{}{}", self.first.name(), suggestion.unwrap_or_default())
    }

    /// The word that introduces its [findings](Self::findings).
    pub fn findings_label(&self) -> &'static str {
        if self.first.outcome == Outcome::Healed && !self.first.changes.is_empty() {
            "Changed"
        } else {
            "Why"
        }
    }

    /// What changed, or why there was no heal, without repeats.
    pub fn findings(&self) -> Vec<&'a str> {
        let mut seen = BTreeSet::new();
        self.signals
            .iter()
            .flat_map(|signal| findings(signal))
            .filter(|phrase| seen.insert(*phrase))
            .collect()
    }
}

/// What changed, or why there was no heal.
pub(super) fn findings(signal: &Signal) -> impl Iterator<Item = &str> {
    let needs_reason = signal.outcome != Outcome::Healed || signal.changes.is_empty();
    needs_reason.then_some(&signal.reason).into_iter().chain(&signal.changes).map(String::as_str)
}

/// How a signal was decided and how often, such as "by lcs at 0.82, 3 times". It holds no page text.
pub(super) fn decided(signal: &Signal) -> String {
    let link = signal.strategy.map(|strategy| format!("by {strategy} at {:.2}", signal.confidence));
    let parts = [
        Some(link.unwrap_or_else(|| format!("by the {} rule", signal.rule))),
        Some(if signal.count == 1 { "once".to_owned() } else { format!("{} times", signal.count) }),
        signal.suspect.then(|| "suspect: the driver later matched another element".to_owned()),
        (!signal.other_suggestions.is_empty()).then(|| "with differing suggestions".to_owned()),
        signal.verdict.map(|verdict| verdict.to_string()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// The first few of a signal's tests, and how many more there are.
pub(super) fn some_tests(signal: &Signal) -> (&[String], String) {
    let (shown, rest) = signal.tests.split_at(signal.tests.len().min(3));
    (shown, if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) })
}

/// Such as "3 signals: 2 healed, 1 gone".
pub(super) fn summary(signals: &[Signal]) -> String {
    let counts: Vec<_> =
        counts(signals).iter().map(|(outcome, count)| format!("{count} {outcome}")).collect();
    match signals.len() {
        0 => "No signals".to_owned(),
        all => format!("{}: {}", counted(all, "signal"), counts.join(", ")),
    }
}

pub(super) fn counts(signals: &[Signal]) -> BTreeMap<Outcome, usize> {
    let mut counts = BTreeMap::new();
    signals.iter().for_each(|signal| *counts.entry(signal.outcome).or_default() += 1);
    counts
}
