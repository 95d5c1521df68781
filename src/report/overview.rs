//! What every format opens with: which tests failed, what was healed, and the one command to run next.

use std::collections::{BTreeMap, BTreeSet};

use locum_strategies::key::Key;
use serde::Serialize;

use super::next::Next;
use super::{Report, repaired};
use crate::engine::journal::Status;
use crate::engine::journal::results::TestOutcome;
use crate::mend::signals::{Run, Standing};
use crate::text::counted;

/// A note lists no more locators.
const MOST_NAMED: usize = 5;

/// `docs/report.schema.json` describes its JSON.
#[derive(Serialize)]
pub(super) struct Overview {
    pub headline: String,
    /// The tests that a locator stopped.
    pub failed_tests: Vec<FailedTest>,
    /// How many tests passed, or got further, after healing.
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
    /// After a repair, why it still fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
}

impl FailedTest {
    /// Its name, its locators and why it failed. `spell` makes a name or a locator fit the format, and `tell` a phrase.
    pub fn line(&self, spell: impl Fn(&str) -> String, tell: impl Fn(&str) -> String) -> String {
        let locators = Vec::from_iter(self.locators.iter().map(|locator| spell(locator))).join(" and ");
        let at = if locators.is_empty() { locators } else { format!(", at {locators}") };
        let why = self.why.as_ref().map(|why| format!(": {}", tell(why)));
        format!("{}{at}{}", spell(&self.test), why.unwrap_or_default())
    }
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
                .then(|| format!("{} failed, and not on a locator that locum knows to be broken.", counted(other_failures, "test"))),
            (unrecorded > 0).then(|| {
                format!(
                    "{} found nothing, with no baseline to heal from. locum heals only what it has seen work.",
                    counted(unrecorded, "locator")
                )
            }),
            (!run.folders.is_empty() && run.used.is_empty()).then(|| {
                "Run the tests under `locum run`, or with `locum::wrap`. `locum doctor` checks the set-up.".to_owned()
            }),
            run.folders.first().filter(|_| run.repair.is_some() && !failed_tests.is_empty()).map(|folder| {
                let name = folder.file_name().unwrap_or_default().display();
                format!("The tests' output is in the logs under `.locum/runs/{name}`.")
            }),
            undecided_note(run),
            last_misses_note(run).filter(|_| run.repair.is_none()),
            run.standing_at(Standing::Written).next().map(|_| {
                "Your tests have new locators. Read the diff, and commit it together with `.locum`.".to_owned()
            }),
            (run.tests.is_empty() && !run.signals.is_empty()).then(|| {
                "These tests gave locum no names. pytest, unittest and Playwright Test do under `locum run`, and others can set the capability `locum:test`.".to_owned()
            }),
            report.not_reached.summary(),
            report
                .fuller_run
                .as_ref()
                .map(|name| format!("An earlier run had more tests: `locum report --run {name}`.")),
        ];
        Self {
            headline: match &run.repair {
                Some(repair) => repaired::headline(run, repair),
                None => headline(run, failed_tests.len(), healed_tests, other_failures),
            },
            failed_tests,
            healed_tests,
            locators_checked: run.locators_checked(),
            notes: notes.into_iter().flatten().collect(),
            next: Next::of(run),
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
    if let Some(repair) = &run.repair {
        let failing = repaired::still_failing(run, repair).into_iter().map(|it| FailedTest {
            test: it.test.to_owned(),
            locators: it.signals.iter().map(|signal| signal.name()).collect(),
            why: Some(it.why),
        });
        let mut failing: Vec<_> = failing.collect();
        failing.sort_by(|one, other| one.test.cmp(&other.test));
        return failing;
    }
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
    locators
        .into_iter()
        .map(|(test, locators)| FailedTest { test: test.clone(), locators, why: None })
        .collect()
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
    Some(format!(
        "{}{others} found nothing, and locum could not look for its element: {}.",
        key.locator, miss.cause
    ))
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
    let works = |locator: &String| {
        run.used.iter().any(|(key, matched)| *matched && key.locator.to_string() == *locator)
    };
    let why = match locators.iter().all(works) {
        true => "It works at other times in this run, so its element is probably missing there.",
        false => {
            "locum left it alone, as it is a relative locator, or its element may be meant to be absent."
        }
    };
    (!locators.is_empty())
        .then(|| format!("A test ended on a locator that found nothing: {listed}{more}. {why}"))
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
        return "locum saw no locator in this run, so nothing was checked.".to_owned();
    }
    let unexplained = unexplained_last_misses(run).len() + run.undecided.len();
    if run.signals.is_empty() && run.unrecorded.is_empty() && unexplained + failed + other_failures == 0 {
        let verb = if checked == 1 { "was" } else { "were" };
        return format!("All clear: {} {verb} checked, and none is broken.", counted(checked, "locator"));
    }
    let has_results = run.tests.values().any(Option::is_some);
    let failures = match (failed, locators(Status::stops_a_test) + unrecorded_locators(run) + unexplained) {
        (0, missed) if missed > 0 && !has_results => {
            format!("{} found nothing.", counted(missed, "locator"))
        }
        (0, _) if other_failures + unexplained > 0 => "No failure was traced to a locator.".to_owned(),
        (0, _) => "No test failed on a locator.".to_owned(),
        (_, missed) if has_results && missed > unexplained_last_misses(run).len() => {
            format!("{} failed on a broken locator.", counted(failed, "test"))
        }
        _ => format!("{} could not find an element.", counted(failed, "test")),
    };
    let heals = match (healed, locators(|status| status == Status::Healed)) {
        (0, 0) => String::new(),
        (0, heals) => format!(" {} healed.", counted(heals, "locator")),
        _ if has_results => format!(" {} passed after healing.", counted(healed, "test")),
        _ => format!(" {} continued after healing.", counted(healed, "test")),
    };
    let drifts = match locators(|status| status == Status::Drifted) {
        0 => String::new(),
        1 => " 1 locator matches another element now.".to_owned(),
        drifts => format!(" {drifts} locators match other elements now."),
    };
    format!("{failures}{heals}{drifts}")
}

/// How a test ended, as far as is known.
pub(super) fn ending(run: &Run, test: &str) -> String {
    run.tests.get(test).copied().flatten().as_ref().map(TestOutcome::to_string).unwrap_or_default()
}
