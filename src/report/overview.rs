//! What every format opens with: which tests failed, what was healed, and the one command to run next.

use std::collections::{BTreeMap, BTreeSet};

use locum_strategies::key::Key;
use locum_strategies::suggest::Grade;
use serde::Serialize;

use super::Report;
use crate::engine::journal::Status;
use crate::engine::journal::results::TestOutcome;
use crate::mend::signals::{Run, Signal, Verdict, Writing};
use crate::text::counted;

/// A note lists no more locators.
const MOST_NAMED: usize = 5;

/// `docs/report.schema.json` describes its JSON.
#[derive(Serialize)]
pub(super) struct Overview {
    pub headline: String,
    /// The tests that a locator stopped.
    pub failed_tests: Vec<FailedTest>,
    /// How many tests went on by a heal.
    pub healed_tests: usize,
    pub locators_checked: usize,
    pub notes: Vec<String>,
    pub next: Option<Next>,
}

#[derive(Serialize)]
pub(super) struct FailedTest {
    pub test: String,
    /// As their authors know them.
    pub locators: BTreeSet<String>,
}

#[derive(Serialize)]
pub(super) struct Next {
    pub command: String,
    /// What it does, as a sentence.
    pub purpose: String,
}

impl Overview {
    pub fn of(report: &Report<'_>) -> Self {
        let run = report.run;
        let failed_tests = failed_tests(run);
        let is_stopped = |test: &&String| failed_tests.binary_search_by(|one| one.test.cmp(test)).is_ok();
        let heals = run.signals.iter().filter(|signal| signal.status() == Status::Healed);
        let helped =
            heals.flat_map(|signal| &signal.tests).filter(|test| !is_stopped(test) && !run.has_failed(test));
        let healed_tests = helped.collect::<BTreeSet<_>>().len();
        let other_failures =
            run.tests.keys().filter(|test| run.has_failed(test) && !is_stopped(test)).count();
        let unrecorded = unrecorded_locators(run);
        let notes = [
            (other_failures > 0)
                .then(|| format!("{} failed, and no signal explains why.", counted(other_failures, "test"))),
            (unrecorded > 0).then(|| {
                format!(
                    "{} missed with no baseline. locum heals only what it has seen work.",
                    counted(unrecorded, "locator")
                )
            }),
            undecided_note(run),
            last_misses_note(run),
            (run.tests.is_empty() && !run.signals.is_empty()).then(|| {
                "These tests gave locum no names. pytest and unittest do under `locum run`, and others can set the capability `locum:test`.".to_owned()
            }),
            report.not_reached.summary(),
            report
                .fuller_run
                .as_ref()
                .map(|name| format!("An earlier run had more tests: `locum report --run {name}`.")),
        ];
        Self {
            headline: headline(run, failed_tests.len(), healed_tests, other_failures),
            failed_tests,
            healed_tests,
            locators_checked: run.locators_checked(),
            notes: notes.into_iter().flatten().collect(),
            next: next(report),
        }
    }

    /// All of it in one paragraph, for formats that have only a field for it.
    pub fn paragraph(&self) -> String {
        let failed: Vec<_> = self.failed_tests.iter().map(|one| one.test.as_str()).collect();
        let failed = (!failed.is_empty()).then(|| format!("Tests: {}.", failed.join(", ")));
        let next = self.next.as_ref().map(|next| format!("Next: `{}`. {}", next.command, next.purpose));
        let parts =
            [self.headline.clone()].into_iter().chain(failed).chain(self.notes.iter().cloned()).chain(next);
        parts.collect::<Vec<_>>().join(" ")
    }
}

/// Where the runner gave no results, a miss is taken to have failed its test.
fn failed_tests(run: &Run) -> Vec<FailedTest> {
    let stopping = run.signals.iter().filter(|signal| signal.status().stops_a_test());
    let refused = stopping.flat_map(|signal| signal.tests.iter().map(|test| (test, signal.name())));
    let unrecorded = run
        .unrecorded
        .iter()
        .flat_map(|(key, tests)| tests.iter().map(|test| (test, key.locator.to_string())));
    let undecided = run
        .undecided
        .iter()
        .flat_map(|(key, miss)| miss.tests.iter().map(|test| (test, key.locator.to_string())));
    let mut locators: BTreeMap<&String, BTreeSet<String>> = BTreeMap::new();
    for (test, locator) in
        refused.chain(unrecorded).chain(undecided).filter(|(test, _)| run.may_have_failed(test))
    {
        locators.entry(test).or_default().insert(locator);
    }
    // Many a test ends by checking that something has gone, so this explains only a known failure.
    for (test, key) in &run.last_misses {
        if let Some(test) = test.as_ref().filter(|test| run.has_failed(test)) {
            locators.entry(test).or_insert_with(|| [key.locator.to_string()].into());
        }
    }
    locators.into_iter().map(|(test, locators)| FailedTest { test: test.clone(), locators }).collect()
}

fn unrecorded_locators(run: &Run) -> usize {
    run.unrecorded.keys().map(|key| &key.locator).collect::<BTreeSet<_>>().len()
}

fn undecided_note(run: &Run) -> Option<String> {
    let (key, miss) = run.undecided.first_key_value()?;
    let others = match run.undecided.len() - 1 {
        0 => String::new(),
        more => format!(", like {},", counted(more, "other locator")),
    };
    Some(format!("{}{others} missed, and locum could not look for its element: {}.", key.locator, miss.cause))
}

/// The locators that have no signal, and on whose miss a test ended that failed, or may have.
fn unexplained_last_misses(run: &Run) -> BTreeSet<String> {
    let is_explained = |key: &Key| {
        run.unrecorded.contains_key(key)
            || run.undecided.contains_key(key)
            || run.signals.iter().any(|signal| signal.key == *key && signal.status().stops_a_test())
    };
    let open =
        run.last_misses.iter().filter(|(test, _)| test.as_ref().is_none_or(|test| run.may_have_failed(test)));
    open.filter(|(_, key)| !is_explained(key)).map(|(_, key)| key.locator.to_string()).collect()
}

fn last_misses_note(run: &Run) -> Option<String> {
    let locators = unexplained_last_misses(run);
    let listed = Vec::from_iter(locators.iter().take(MOST_NAMED).map(String::as_str)).join(", ");
    let more = if locators.len() > MOST_NAMED { " and more" } else { "" };
    (!locators.is_empty()).then(|| {
        format!(
            "A test's last find got no element, and has no signal: {listed}{more}. \
             locum does not heal a relative locator, or one whose element may be meant to be absent."
        )
    })
}

fn headline(run: &Run, failed: usize, healed: usize, other_failures: usize) -> String {
    let checked = run.locators_checked();
    let locators = |is_meant: fn(Status) -> bool| {
        let signals = run.signals.iter().filter(|signal| is_meant(signal.status()));
        signals.map(|signal| &signal.key.locator).collect::<BTreeSet<_>>().len()
    };
    if run.folders.is_empty() {
        return "No tests have run through locum here.".to_owned();
    } else if checked == 0 {
        return "No find went through locum in this run, so nothing was checked.".to_owned();
    }
    let unexplained = unexplained_last_misses(run).len() + run.undecided.len();
    if run.signals.is_empty() && run.unrecorded.is_empty() && unexplained + failed + other_failures == 0 {
        let verb = if checked == 1 { "was" } else { "were" };
        return format!("All clear: {} {verb} checked, and none is broken.", counted(checked, "locator"));
    }
    let has_results = run.tests.values().any(Option::is_some);
    let failures = match (failed, locators(Status::stops_a_test) + unrecorded_locators(run) + unexplained) {
        (0, missed) if missed > 0 && !has_results => {
            format!("{} got no element.", counted(missed, "locator"))
        }
        (0, _) if other_failures + unexplained > 0 => "No failure was traced to a locator.".to_owned(),
        (0, _) => "No test failed for a locator.".to_owned(),
        _ if has_results => format!("{} failed for a locator.", counted(failed, "test")),
        _ => format!("{} got no element for a locator.", counted(failed, "test")),
    };
    let heals = match (healed, locators(|status| status == Status::Healed)) {
        (0, 0) => String::new(),
        (0, heals) => format!(" {} healed.", counted(heals, "locator")),
        _ => format!(" {} went on by a heal.", counted(healed, "test")),
    };
    let drifts = match locators(|status| status == Status::Drifted) {
        0 => String::new(),
        1 => " 1 locator matches another element now.".to_owned(),
        drifts => format!(" {drifts} locators match other elements now."),
    };
    format!("{failures}{heals}{drifts}")
}

fn next(report: &Report<'_>) -> Option<Next> {
    let (run, flag) = (report.run, report.run.flags());
    let is_unittests = |test: &str| test.contains('.') && !test.contains("::");
    let is_pytest = run.tests.iter().any(|(test, outcome)| outcome.is_some() && !is_unittests(test));
    let suite = if is_pytest { "pytest" } else { "YOUR-TEST-COMMAND" };
    let open =
        || run.signals.iter().filter(|signal| !signal.is_fixed && signal.verdict != Some(Verdict::Rejected));
    let needs_a_guess = |signal: &Signal| signal.status() == Status::Proposed && !run.passed_without(signal);
    let is_writable = |signal: &Signal| {
        signal.suggestion.is_some()
            && signal.decided_by.is_some()
            && !signal.suspect
            && signal.writing == Writing::Ready
            && signal.grade() != Some(Grade::Weak)
    };
    let (command, purpose) = if run.folders.is_empty() {
        (
            format!("LOCUM_MODE=record locum run -- {suite}"),
            "Run it on a release that works, so that locum learns your locators.",
        )
    } else if run.used.is_empty() {
        (
            "locum doctor".to_owned(),
            "It checks the set-up. Then see that your tests ran, under `locum run` or with `locum::wrap`.",
        )
    } else if open().any(needs_a_guess) && !run.is_repair {
        (
            format!("locum repair --write -- {suite}"),
            "Use your usual test command after the two dashes. It reruns the tests with the proposals, and edits your test files: \
             each healed locator, and each proposal that does what the recorded element did. Then read the diff.",
        )
    } else if open().any(is_writable) {
        (format!("locum fix --write{flag}"), "It puts the new locators in your tests.")
    } else if open().any(|signal| needs_a_guess(signal) || (signal.suspect && signal.verdict.is_none())) {
        (format!("locum review{flag}"), "It asks you, for each one, whether it is the right element.")
    } else if open().any(|signal| signal.suggestion.is_some() && signal.decided_by.is_some()) {
        (format!("locum fix{flag}"), "It says which locators you must change by hand, and why.")
    } else if let Some(signal) = open().find(|signal| !run.passed_without(signal)) {
        (format!("locum explain {}{flag}", signal.id), "It shows every candidate, and what ruled it out.")
    } else if run.signals.iter().any(|signal| signal.is_fixed) {
        (format!("locum run -- {suite}"), "The sources have changed since this run, so run the tests again.")
    } else if !run.unrecorded.is_empty() || open().next().is_some() {
        (
            format!("LOCUM_MODE=record locum run -- {suite}"),
            "Run it on a release that works, so that locum learns your locators.",
        )
    } else {
        return None;
    };
    Some(Next { command, purpose: purpose.to_owned() })
}

/// How a test ended, as far as is known.
pub(super) fn ending(run: &Run, test: &str) -> String {
    run.tests.get(test).copied().flatten().as_ref().map(TestOutcome::to_string).unwrap_or_default()
}
