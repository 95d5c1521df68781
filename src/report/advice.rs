//! What to do about one signal.

use locum_strategies::suggest::Grade;

use super::next::suite;
use crate::engine::journal::Status;
use crate::mend::signals::{Run, Signal, Standing, Writing};

/// A sentence or two, with commands in backticks. It holds no page text.
pub(super) fn advice(run: &Run, signal: &Signal) -> String {
    let (id, flags, sources) = (&signal.id, run.flags(), run.source_flags());
    let command = format!("`locum fix --write {id}{flags}{sources}`");
    let fix = match signal.writing {
        Writing::Ready => format!("run {command}"),
        Writing::AfterOthers => {
            format!("accept the other locators that come from its line, and run {command}")
        }
        Writing::ByHand => format!("edit the test by hand (`locum fix {id}{flags}{sources}` says why)"),
    };
    let (accept, name) =
        (format!("`locum accept {id}{flags}`"), format!("`locum accept {id} --use LOCATOR{flags}`"));
    match (run.standing(signal), signal.status()) {
        (Standing::Written, _) => "Nothing: the tests have the new locator already.".to_owned(),
        (Standing::Kept, _) => "Nothing: you accepted what it now matches.".to_owned(),
        (Standing::Named, _) => format!(
            "Run `locum repair --write{sources} -- {}`, which checks the locator that you named, and writes it.",
            suite(run)
        ),
        (Standing::Rejected, _) => {
            format!(
                "You rejected what locum offered. Name the right element with {name}, change the test, or fix the application."
            )
        }
        (Standing::Unneeded, _) => "Its tests passed without the element. If they check that it is absent, \
            record again with `LOCUM_MODE=record`, and it is no longer reported."
            .to_owned(),
        (Standing::Open, Status::Drifted) => {
            format!("If the test means the recorded element, {fix}. If it means the new match, run {accept}.")
        }
        (_, Status::Proposed) => {
            format!(
                "If this is the element that the test means, run {accept}, then {fix}. If it is another, run {name}."
            )
        }
        (_, Status::NotFound) => format!(
            "If the element is on the page, name it with {name}. If it should be, report a bug in the application. \
             If it was removed, change the test."
        ),
        (Standing::Open, _) if signal.suspect => format!(
            "Check this heal: the locator later matched another element, or its step did something else. \
             Then run {accept} or `locum reject {id}{flags}`."
        ),
        _ if signal.suggestion.is_none() => {
            "Write a new locator by hand: locum found none that matches only this element.".to_owned()
        }
        _ if signal.sources.is_empty() => "Put the new locator in your test by hand.".to_owned(),
        _ if signal.grade() == Some(Grade::Weak) => {
            format!("The new locator is weak, and may break again. Write a better one, or {fix}.")
        }
        _ if signal.writing != Writing::Ready => format!("To use the new locator, {fix}."),
        _ => format!("Run {command} to put the new locator in the test."),
    }
}
