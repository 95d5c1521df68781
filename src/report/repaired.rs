//! How a report opens after a repair: what was written, what is left, and which tests still fail.

use std::collections::BTreeSet;

use super::next::is_written_since;
use crate::mend::signals::{RepairRecord, RepairedTest, Run, Signal, Standing};
use crate::text::counted;

/// A test that would fail without locum, as the sources are now.
pub(super) struct StillFailing<'a> {
    pub test: &'a str,
    /// The broken locators that it needs, and that are not written yet.
    pub signals: Vec<&'a Signal>,
    pub why: String,
}

pub(super) fn still_failing<'a>(run: &'a Run, repair: &'a RepairRecord) -> Vec<StillFailing<'a>> {
    let failing = |test: &'a RepairedTest| {
        let needed = test.needs.iter().filter_map(|id| run.signal(id).ok());
        let (done, signals): (Vec<_>, Vec<_>) = needed.partition(|it| run.standing(it) >= Standing::Kept);
        let why = match (signals.iter().map(|signal| run.standing(signal)).min(), &test.failure) {
            (Some(Standing::Open), _) => "a locator needs your review",
            (Some(Standing::Rejected), _) => "you said that locum has not found its element",
            (Some(Standing::ByHand), _) => "a locator must be changed by hand",
            (Some(_), _) => "a new locator is not written yet",
            (None, Some(_)) if done.iter().any(|signal| is_written_since(run, signal)) => {
                "it has not run since its locators were written"
            }
            (None, failure) => failure.as_deref()?,
        };
        Some(StillFailing { test: test.name.as_deref().unwrap_or("the suite"), signals, why: why.to_owned() })
    };
    repair.tests.iter().filter_map(failing).collect()
}

/// Such as "After the repair: 3 locators written, 1 to review. 1 of 6 tests still fails."
pub(super) fn headline(run: &Run, repair: &RepairRecord) -> String {
    let count = |standings: &[Standing]| {
        let signals = standings.iter().flat_map(|&standing| run.standing_at(standing));
        signals.map(|signal| &signal.key.locator).collect::<BTreeSet<_>>().len()
    };
    let left = [
        (count(&[Standing::Ready, Standing::Named]), "ready to write"),
        (count(&[Standing::Open]), "to review"),
        (count(&[Standing::ByHand, Standing::Rejected]), "to change by hand"),
    ];
    let left = left.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!(", {count} {what}"));
    let is_named = repair.tests.iter().all(|test| test.name.is_some());
    let tests = match (still_failing(run, repair).len(), counted(repair.tests.len(), "test")) {
        (0, _) => "No test fails now.".to_owned(),
        _ if !is_named => "The suite still fails.".to_owned(),
        (1, all) => format!("1 of {all} still fails."),
        (failing, all) => format!("{failing} of {all} still fail."),
    };
    let written = counted(count(&[Standing::Written]), "locator");
    format!("After the repair: {written} written{}. {tests}", left.collect::<String>())
}
