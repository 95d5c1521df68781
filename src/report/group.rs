//! Signals as people read them: those with one locator and one suggestion are one piece of work.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use locum_strategies::decision::Outcome;
use locum_strategies::locator::Locator;

use super::{Grouping, Report, overview};
use crate::mend::signals::Signal;
use crate::text::counted;

/// The signals of one status, locator and offer. It is never empty.
pub(super) struct Group<'a> {
    pub first: &'a Signal,
    pub signals: Vec<&'a Signal>,
}

/// The most pressing first, and then side by side where they have one cause.
pub(super) fn groups<'a>(signals: impl IntoIterator<Item = &'a Signal> + Clone) -> Vec<Group<'a>> {
    let mut groups = BTreeMap::new();
    for signal in signals.clone() {
        let work = (signal.status(), signal.label(), &signal.key.locator, signal.offer());
        groups.entry(work).or_insert(Group { first: signal, signals: Vec::new() }).signals.push(signal);
    }
    let mut groups: Vec<Group<'_>> = groups.into_values().collect();
    let shared = shared_causes(signals);
    groups.sort_by_cached_key(|group| {
        let own = group.first.causes();
        let is_suspect = group.signals.iter().any(|signal| signal.suspect);
        let cause = shared.iter().position(|(cause, _)| own.contains(cause)).unwrap_or(usize::MAX);
        (Reverse((group.first.status(), is_suspect)), cause)
    });
    groups
}

/// The groups of a report, under their test's name if it is listed by test.
pub(super) fn sections<'a>(report: &Report<'a>) -> Vec<(Option<String>, Vec<Group<'a>>)> {
    if report.grouping == Grouping::Locator {
        return vec![(None, groups(&report.run.signals))];
    }
    let section = |(test, signals): (Option<&str>, Vec<&'a Signal>)| {
        let title =
            test.map(|test| format!("{test} {}", overview::ending(report.run, test)).trim_end().to_owned());
        (Some(title.unwrap_or_else(|| "Tests with no name".to_owned())), groups(signals))
    };
    by_test(&report.run.signals).into_iter().map(section).collect()
}

/// Each test's signals. The tests with the most pressing come first.
pub(super) fn by_test(signals: &[Signal]) -> Vec<(Option<&str>, Vec<&Signal>)> {
    let mut tests: BTreeMap<Option<&str>, Vec<&Signal>> = BTreeMap::new();
    for signal in signals {
        let named = signal.tests.iter().map(|test| Some(test.as_str()));
        for test in named.chain(signal.tests.is_empty().then_some(None)) {
            tests.entry(test).or_default().push(signal);
        }
    }
    let mut tests: Vec<_> = tests.into_iter().collect();
    tests.sort_by_cached_key(|(_, signals)| Reverse(signals.iter().map(|signal| signal.status()).max()));
    tests
}

/// Signals that a person can judge together, each with what they share: a cause, or else their locator. The rest are alone.
pub(super) fn bundles<'a>(signals: &[&'a Signal]) -> Vec<(Option<String>, Vec<&'a Signal>)> {
    let (shared, mut bundles) =
        (shared_causes(signals.iter().copied()), Vec::<(Option<String>, Vec<_>)>::new());
    let mut of_cause: BTreeMap<&String, usize> = BTreeMap::new();
    for Group { first, signals } in groups(signals.iter().copied()) {
        let own = first.causes();
        match shared.iter().map(|(cause, _)| cause).find(|cause| own.contains(cause)) {
            Some(cause) => {
                let at = *of_cause.entry(cause).or_insert(bundles.len());
                bundles.extend((at == bundles.len()).then(|| (Some(cause.clone()), Vec::new())));
                bundles[at].1.extend(signals);
            }
            None => bundles.push((Some("they are one locator, on several pages".to_owned()), signals)),
        }
    }
    bundles.into_iter().map(|(reason, signals)| (reason.filter(|_| signals.len() > 1), signals)).collect()
}

/// The causes that lie behind several locators, each with how many, the commonest first.
pub(super) fn shared_causes<'a>(signals: impl IntoIterator<Item = &'a Signal>) -> Vec<(String, usize)> {
    let mut locators: BTreeMap<String, BTreeSet<_>> = BTreeMap::new();
    for signal in signals {
        for cause in signal.causes() {
            locators.entry(cause).or_default().insert(&signal.key.locator);
        }
    }
    let counted = locators.into_iter().map(|(cause, locators)| (cause, locators.len()));
    let mut shared: Vec<_> = counted.filter(|&(_, count)| count > 1).collect();
    shared.sort_by_key(|&(_, count)| Reverse(count));
    shared
}

impl Group<'_> {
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
    pub fn findings(&self) -> Vec<String> {
        let mut seen = BTreeSet::new();
        self.signals
            .iter()
            .flat_map(|signal| [findings(signal), signal.dead_assertions.clone()].concat())
            .filter(|phrase| seen.insert(phrase.clone()))
            .collect()
    }
}

/// What broke the locator, or why there was no heal.
pub(super) fn findings(signal: &Signal) -> Vec<String> {
    if signal.outcome != Outcome::Healed {
        return vec![signal.reason.clone()];
    }
    // A change is told first by what it lost, as in "id `buy` became …".
    let is_named = |change: &&String| {
        let lost = change.split(['`', '"']).nth(1).unwrap_or_default();
        !change.ends_with("is new") && lost.split_whitespace().any(|word| names(&signal.key.locator, word))
    };
    let named = signal.changes.iter().filter(is_named).cloned().collect();
    let telling =
        [signal.causes(), named, signal.changes.clone()].into_iter().find(|phrases| !phrases.is_empty());
    telling.unwrap_or_else(|| vec![signal.reason.clone()])
}

/// Whether a locator has this word, and not only as a part of a longer one.
fn names(locator: &Locator, word: &str) -> bool {
    let is_inside = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    let value = &locator.value;
    value
        .match_indices(word)
        .any(|(at, _)| !value[..at].ends_with(is_inside) && !value[at + word.len()..].starts_with(is_inside))
}

/// What to write for a locator that a signal offers: the source's own code, or else the selector and its kind.
pub(super) fn replacement(signal: &Signal, offer: &Locator) -> (String, Option<&'static str>) {
    match (signal.respellings.get(offer), offer.using.as_str()) {
        (Some(respelling), _) => (respelling.new.clone(), None),
        (None, "css selector") => (offer.to_string(), Some("CSS")),
        (None, "xpath") => (offer.to_string(), Some("XPath")),
        (None, _) => (offer.to_string(), None),
    }
}

/// How often a signal was seen and what decided it, such as "seen 3 times, matched by lcs with confidence 0.82". It holds no page text.
pub(super) fn decided(signal: &Signal) -> String {
    let parts = [
        Some(if signal.count == 1 { "seen once".to_owned() } else { format!("seen {} times", signal.count) }),
        signal
            .strategy
            .map(|link| format!("matched by {link} with confidence {:.2}", signal.confidence.min(1.0))),
        (!signal.other_suggestions.is_empty()).then(|| "with differing suggestions".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// The first few of a signal's tests, and how many more there are.
pub(super) fn some_tests(signal: &Signal) -> (&[String], String) {
    let (shown, rest) = signal.tests.split_at(signal.tests.len().min(3));
    (shown, if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) })
}

/// What stands for the places of a locator that has none.
pub(super) fn nowhere(signal: &Signal) -> &'static str {
    if signal.is_fixed { "already replaced" } else { "not found in the sources" }
}

/// Such as "3 broken locators: 1 proposed, 2 healed". The most pressing come first.
pub(crate) fn summary(signals: &[Signal]) -> String {
    let mut counts: Vec<(String, usize)> = Vec::new();
    let all = groups(signals);
    for label in all.iter().map(|group| group.first.label()) {
        match counts.iter_mut().find(|(known, _)| *known == label) {
            Some((_, count)) => *count += 1,
            None => counts.push((label, 1)),
        }
    }
    let counts: Vec<_> = counts.iter().map(|(label, count)| format!("{count} {label}")).collect();
    match all.len() {
        0 => "No broken locator".to_owned(),
        all => format!("{}: {}", counted(all, "broken locator"), counts.join(", ")),
    }
}
