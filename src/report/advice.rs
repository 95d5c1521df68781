//! What to do about one signal.

use locum_strategies::suggest::Grade;

use super::Report;
use crate::engine::journal::Status;
use crate::mend::signals::{Signal, Verdict, Writing};

/// A sentence or two, with commands in backticks. It holds no page text.
pub(super) fn advice(report: &Report<'_>, signal: &Signal) -> String {
    let (id, flag) = (&signal.id, report.run.flags());
    let command = format!("`locum fix --write {id}{flag}`");
    let fix = match signal.writing {
        Writing::Ready => format!("run {command}"),
        Writing::AfterOthers => format!("accept the other signals of its place, and run {command}"),
        Writing::ByHand => format!("edit the test by hand (`locum fix {id}{flag}` says why)"),
    };
    match (signal.status(), signal.verdict) {
        _ if signal.is_fixed => "Nothing: the sources have the new locator already.".to_owned(),
        (Status::Drifted, Some(Verdict::Accepted)) => "Nothing: you accepted what it now matches.".to_owned(),
        (_, Some(Verdict::Rejected)) => {
            format!(
                "You rejected this element. Name the right one with `locum accept {id} --use LOCATOR{flag}`, or mend the application."
            )
        }
        (Status::Drifted, _) => format!(
            "If the test means the recorded element, {fix}. If it means the new match, run `locum accept {id}{flag}`."
        ),
        _ if report.run.passed_without(signal) => {
            "Its tests passed without the element. If they check that it is \
            absent, record again with `LOCUM_MODE=record`, and it is no longer reported."
                .to_owned()
        }
        (Status::Proposed, _) => format!(
            "If the proposal is the element that the test means, run `locum accept {id}{flag}`, then {fix}. \
             If not, the application may be broken."
        ),
        (Status::NotFound, _) => {
            format!(
                "Look at the page. If the element is there, name it with `locum accept {id} --use LOCATOR{flag}`. \
            If it should be there, report a bug in the application. If it was removed, change the test."
            )
        }
        (_, None) if signal.suspect => format!(
            "Check this heal, as the locator later matched another element, or its step did something else. Then run `locum accept {id}{flag}` or \
             `locum reject {id}{flag}`."
        ),
        _ if signal.suggestion.is_none() => {
            "Write a new locator by hand: locum found none that singles it out.".to_owned()
        }
        _ if signal.sources.is_empty() => "Put the new locator in your test by hand.".to_owned(),
        _ if signal.grade() == Some(Grade::Weak) => {
            format!("The new locator is weak, and may break again. Write a better one, or {fix}.")
        }
        _ if signal.writing != Writing::Ready => format!("To use the new locator, {fix}."),
        _ => format!("Run {command} to put the new locator in the test."),
    }
}
