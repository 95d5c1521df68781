//! All that a script or a coding agent needs to judge one signal.

use locum_strategies::PreparedScene;
use locum_strategies::locator::Locator;
use locum_strategies::page::scene::Secrets;
use serde::Serialize;

use crate::mend::signals::{Place, Signal, Writing, source_line};

#[derive(Serialize)]
pub(crate) struct Brief<'a> {
    id: &'a str,
    page: &'a str,
    locator: &'a Locator,
    /// What it became, or may become.
    replacement: Option<&'a Locator>,
    tests: &'a [String],
    sources: Vec<SourceLine<'a>>,
    /// The recorded element, and what its steps did.
    before: Option<String>,
    did_before: Vec<String>,
    /// The element that `replacement` finds.
    now: Option<String>,
    /// What the page shows around it, in reading order.
    outline: Vec<String>,
    /// The commands to choose from.
    next: Vec<String>,
}

#[derive(Serialize)]
struct SourceLine<'a> {
    #[serde(flatten)]
    place: &'a Place,
    code: Option<String>,
}

impl<'a> Brief<'a> {
    /// `flags` name the run, for the commands.
    pub fn new(signal: &'a Signal, replacement: Option<&'a Locator>, flags: &str, secrets: &Secrets) -> Self {
        let (mut before, mut did_before, mut now, mut outline) = Default::default();
        if let Ok(saved) = signal.saved_choosing(replacement) {
            let (page, baseline) =
                (PreparedScene::new(&saved.case.scene, &saved.settings), &saved.case.baseline);
            let chosen = saved.decision.nodes.first().copied();
            before = baseline.variants.get(saved.decision.variant).map(|variant| variant.element.to_string());
            did_before = baseline.trace.steps().iter().map(ToString::to_string).collect();
            now = chosen.map(|node| page.describer.describe(node).to_string());
            outline = page.outline(chosen.or(saved.decision.candidates.first().map(|nearest| nearest.node)));
        }
        let line = |place: &'a Place| {
            let code =
                source_line((&place.file, place.line, Some(place.column)), &signal.key.locator, "", secrets);
            SourceLine { place, code }
        };
        Self {
            id: &signal.id,
            page: &signal.key.page,
            locator: &signal.key.locator,
            replacement,
            tests: &signal.tests,
            sources: signal.sources.iter().map(line).collect(),
            before,
            did_before,
            now,
            outline,
            next: if_so(signal, replacement, flags).into_iter().chain([if_not(signal, flags)]).collect(),
        }
    }
}

/// The command that puts a replacement into the tests.
pub(super) fn if_so(signal: &Signal, replacement: Option<&Locator>, flags: &str) -> Option<String> {
    let (id, replacement) = (&signal.id, replacement?);
    // Where it cannot write, it says why, and what to change by hand.
    let write = if signal.writing == Writing::ByHand { "" } else { " --write" };
    let fix = format!("locum fix {id}{write}{flags}");
    Some(match signal.proposals().position(|proposed| proposed.locator == *replacement) {
        _ if signal.decided_by.is_some() && !signal.suspect => fix,
        Some(rank @ 1..) => format!("locum accept {id}:{}{flags} && {fix}", rank + 1),
        // A later round of a repair may have had other proposals than those that the signal shows.
        None if signal.outcome.is_refusal() => {
            let named = format!("{}={}", replacement.using, replacement.value);
            format!("locum accept {id} --use {}{flags}", shlex::try_quote(&named).ok()?)
        }
        None if !signal.suspect => fix,
        _ => format!("locum accept {id}{flags} && {fix}"),
    })
}

/// The command that names another element.
pub(super) fn if_not(signal: &Signal, flags: &str) -> String {
    format!("locum accept {} --use LOCATOR{flags}", signal.id)
}
