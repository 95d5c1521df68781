//! All that the page shows of one signal.

use std::path::Path;

use locum_strategies::baseline::{Baseline, Use, Variant};
use locum_strategies::locator::Locator;
use locum_strategies::page::description::Describer;
use locum_strategies::page::geometry::Rect;
use locum_strategies::suggest::Grade;
use minijinja::{Value, context};

use super::pictures::{self, Screen};
use crate::engine::excerpt::{boxes, is_covered};
use crate::engine::journal::saved::SavedCase;
use crate::engine::journal::stacks::Frame;
use crate::engine::journal::{ProposedLocator, Status};
use crate::engine::store::Surroundings;
use crate::mend::signals::{DecidedBy, Signal, Standing, source_line};
use crate::report::advice::advice;
use crate::report::{Report, group};

/// How many lines of the sources a card shows, of each kind.
const MOST_LINES: usize = 3;
const MOST_STEPS: usize = 2;

/// A card, and the screens that its figures show.
pub(super) struct Card {
    pub values: Value,
    pub screens: Vec<Screen>,
}

/// An element that may take the recorded one's place.
struct Offer<'a> {
    locator: Option<&'a Locator>,
    proposed: Option<&'a ProposedLocator>,
    /// What `locum judge --right` takes for it.
    word: String,
    nodes: Vec<usize>,
}

/// The suggestion, or else the proposal and its runners-up.
fn offers<'a>(signal: &'a Signal, saved: Option<&SavedCase>) -> Vec<Offer<'a>> {
    let nodes = saved.map(|saved| saved.decision.nodes.clone()).unwrap_or_default();
    if signal.suggestion.is_some() || !signal.outcome.is_refusal() {
        let locator = signal.suggestion.as_ref();
        let proposed = signal.proposals().find(|one| Some(&one.locator) == locator);
        return vec![Offer { locator, proposed, word: signal.id.clone(), nodes }];
    }
    let count = saved.map_or(0, |saved| saved.case.scene.nodes.len());
    let numbered = |(proposed, number): (&'a ProposedLocator, usize)| Offer {
        locator: Some(&proposed.locator),
        proposed: Some(proposed),
        word: format!("{}:{number}", signal.id),
        nodes: proposed.proposal.nodes.iter().copied().filter(|&node| node < count).collect(),
    };
    signal.proposals().zip(1..).map(numbered).collect()
}

/// `is_whole` if it may hold the whole screen. `dir` is locum's folder.
pub(super) fn card(report: &Report<'_>, signal: &Signal, dir: &Path, is_whole: bool) -> Card {
    let (run, saved) = (report.run, signal.saved_choosing(signal.suggestion.as_ref()));
    let (standing, offers) = (run.standing(signal), offers(signal, saved.as_ref().ok()));
    let can_be_judged = saved.is_ok() && standing < Standing::Kept;
    let mut screens = Vec::new();
    let shown = saved
        .as_ref()
        .ok()
        .map(|saved| compared(signal, saved, &offers, dir, is_whole && can_be_judged, &mut screens));
    let tried =
        run.repair.as_ref().and_then(|repair| repair.tried.get(&signal.id)).map_or(&[][..], Vec::as_slice);
    let is_offered = |locator: &Locator| offers.iter().any(|offer| offer.locator == Some(locator));
    let others = tried.iter().filter(|(locator, _)| !is_offered(locator));
    let written =
        run.repair.as_ref().and_then(|repair| repair.written.get(&signal.id)).filter(|_| signal.is_fixed);
    let recorded = saved.as_ref().ok().and_then(|it| it.case.baseline.variants.get(it.decision.variant));
    let label = recorded.filter(|it| !it.element.role.is_input()).map_or("", |it| &it.element.label);
    let lines = lines(report, signal, label);
    let values = context! {
        id => signal.id,
        page => signal.case.as_ref().map(|(_, name)| name),
        label => signal.label(),
        tone => tone(standing, signal),
        is_open => standing == Standing::Open,
        can_be_judged,
        is_drift => signal.status() == Status::Drifted,
        locator => signal.name(),
        location => signal.key.location(),
        tests => signal.tests,
        lines => lines.iter().map(|(place, code)| context! { place, code }).collect::<Vec<_>>(),
        calls => calls(report, signal, label),
        nowhere => group::nowhere(signal),
        written => written.map(|all| all.iter().map(|(place, _)| place).collect::<Vec<_>>()),
        is_refusal => signal.outcome.is_refusal(),
        reason => signal.reason,
        findings => group::findings(signal),
        changes => signal.changes,
        dead_assertions => signal.dead_assertions,
        decided => group::decided(signal),
        named => signal.named.as_ref().map(ToString::to_string),
        obstacle => signal.obstacle.as_ref().filter(|_| standing == Standing::ByHand),
        advice => advice(run, signal),
        explain => format!("locum explain {}{}", signal.id, run.flags()),
        offers => offers.iter().map(|offer| offered(report, signal, offer, tried)).collect::<Vec<_>>(),
        also_tried => others.map(|(locator, fate)| context! { locator => locator.to_string(), fate }).collect::<Vec<_>>(),
        problem => saved.as_ref().err().map(ToString::to_string),
        shown,
    };
    Card { values, screens }
}

/// The class that colours its badge.
fn tone(standing: Standing, signal: &Signal) -> &'static str {
    match standing {
        Standing::Rejected => "bad",
        Standing::Open if signal.status() == Status::NotFound => "bad",
        Standing::Open | Standing::ByHand | Standing::Named | Standing::Unneeded => "unsure",
        Standing::Ready | Standing::Kept | Standing::Written => "good",
    }
}

fn lines(report: &Report<'_>, signal: &Signal, label: &str) -> Vec<(String, Option<String>)> {
    let places = signal.sources.iter().take(MOST_LINES);
    let code = |file, line, column| {
        source_line((file, line, Some(column)), &signal.key.locator, label, &report.secrets)
    };
    places.map(|place| (place.to_string(), code(&place.file, place.line, place.column))).collect()
}

/// The lines of the tests that were running, where the locator is written elsewhere.
fn calls(report: &Report<'_>, signal: &Signal, label: &str) -> Vec<Value> {
    let is_elsewhere = |site: &&String| signal.sources.iter().all(|place| place.to_string() != **site);
    let call = |place: &String| {
        // A run may be from another machine, and must name no file outside the project.
        let is_inside = |file: &str| Path::new(file).is_relative() && !file.contains("..");
        let code =
            Frame::parse(place).filter(|frame| is_inside(&frame.file)).and_then(|Frame { file, line }| {
                let path = report.project.join(file);
                source_line((path.to_str()?, line, None), &signal.key.locator, label, &report.secrets)
            });
        context! { place, code }
    };
    signal.call_sites.iter().filter(is_elsewhere).take(MOST_LINES).map(call).collect()
}

fn offered(report: &Report<'_>, signal: &Signal, offer: &Offer<'_>, tried: &[(Locator, String)]) -> Value {
    let respelling = offer.locator.and_then(|locator| signal.respellings.get(locator));
    let fate = tried.iter().find(|(locator, _)| Some(locator) == offer.locator).map(|(_, fate)| fate.clone());
    let has_passed = |test: &String| !report.run.may_have_failed(test);
    let untried = match signal.status() {
        _ if signal.suspect => format!("check this: {}", signal.reason),
        _ if signal.decided_by == Some(DecidedBy::Person) => "you chose it".to_owned(),
        Status::Healed if signal.tests.iter().any(has_passed) => "the test used it, and passed".to_owned(),
        Status::Healed => "the test used it, and went on".to_owned(),
        _ => "no test has tried it".to_owned(),
    };
    context! {
        // To accept would mean locum's own candidate.
        word => signal.pointed.is_none().then_some(&offer.word),
        old => respelling.map_or_else(|| signal.name(), |it| it.old.clone()),
        new => offer.locator.map(|locator| group::replacement(signal, locator).0),
        // As JSON, since the page spells out what cannot be printed.
        copied => offer.locator.and_then(|it| serde_json::to_string(respelling.map_or(&it.value, |it| &it.new)).ok()),
        is_weak => offer.locator.is_some_and(|locator| Grade::of(&signal.key.locator, locator) == Grade::Weak),
        proposal => offer.proposed.map(|proposed| &proposed.proposal),
        did => fate.unwrap_or(untried),
    }
}

/// What the test did with the recorded element.
fn deeds(baseline: &Baseline, variant: &Variant) -> String {
    let used = match baseline.use_of(variant) {
        Use::Operated if variant.element.role.is_input() => "the test filled it in",
        Use::Operated if baseline.trace.steps().is_empty() => "the test used it",
        Use::Operated => "the test clicked it",
        Use::Read if baseline.list => "the test counted or read them",
        Use::Read => "the test read it",
        Use::Waited => "the test looked for it, and did not click or read it",
    };
    let steps = baseline.trace.steps().iter().filter(|step| !step.is_empty()).take(MOST_STEPS);
    match steps.map(ToString::to_string).collect::<Vec<_>>().join("; another time, it ") {
        steps if steps.is_empty() => used.to_owned(),
        steps => format!("{used}, and it {steps}"),
    }
}

/// The recorded element and each offer, in words and in pictures.
fn compared(
    signal: &Signal,
    saved: &SavedCase,
    offers: &[Offer<'_>],
    dir: &Path,
    is_whole: bool,
    screens: &mut Vec<Screen>,
) -> Value {
    let SavedCase { key, case, settings, decision, .. } = saved;
    let (scene, variant) = (&case.scene, case.baseline.variants.get(decision.variant));
    let describer = Describer::new(scene, settings);
    let mut folders = signal.case.iter().map(|(run, _)| run.as_path()).chain([dir]);
    let surroundings =
        variant.and_then(|it| folders.find_map(|dir| Surroundings::read(dir, key, &it.element)));
    let words_around = variant.filter(|_| surroundings.is_none()).map(Variant::words_around);
    let old_label = variant
        .filter(|_| surroundings.as_ref().is_some_and(|it| it.is_covered))
        .map(|it| it.element.label.clone());
    let before = variant.and_then(|variant| Screen::before(variant, surroundings));
    let marks: Vec<Vec<Rect>> = offers.iter().map(|offer| boxes(scene, &offer.nodes)).collect();
    let old_marks = before.iter().map(|(_, marks)| marks.as_slice());
    // With no candidate, a person must look for the element on the whole screen.
    let size = match offers {
        [] if scene.viewport.area() > 0.0 => (scene.viewport.width, scene.viewport.height),
        _ => pictures::common_size(marks.iter().map(Vec::as_slice).chain(old_marks)),
    };
    let now = Screen::now(saved, &marks.concat(), is_whole);
    let place = variant.map_or(scene.viewport, |it| it.place.shifted(-scene.scroll.0, -scene.scroll.1));
    let with_count = |one: String, count: usize| {
        if count > 1 { format!("{count} elements, such as {one}") } else { one }
    };
    let candidate = |(offer, marks): (&Offer<'_>, &Vec<Rect>)| {
        let element = offer.nodes.first().map(|&node| describer.describe(node));
        let label = element.as_ref().filter(|_| is_covered(scene, &offer.nodes)).map(|it| it.label.clone());
        let summary = match offer.proposed.filter(|_| offer.nodes.len() == 1) {
            Some(proposed) => Some(proposed.proposal.summary.clone()),
            None => element.as_ref().map(|element| with_count(element.to_string(), offer.nodes.len())),
        };
        let matched = boxes(scene, case.matched.as_slice());
        let figure = now.figure(marks, place, size).labelled(label).with_match(matched);
        context! { summary, figure, is_hidden => marks.is_empty() }
    };
    let old_figure =
        before.as_ref().map(|(screen, marks)| screen.figure(marks, place, size).labelled(old_label));
    let values = context! {
        was => variant.map(|variant| with_count(variant.element.to_string(), variant.count)),
        did => variant.map(|variant| deeds(&case.baseline, variant)),
        before => old_figure,
        words_around,
        is_operated => case.baseline.operated,
        candidates => offers.iter().zip(&marks).map(candidate).collect::<Vec<_>>(),
        screen => offers.is_empty().then(|| now.figure(&[], scene.viewport, size)),
        is_list => case.plural && case.baseline.list,
        choices => is_whole.then(|| serde_json::to_string(&pictures::choices(saved, &describer.tree)).ok()).flatten(),
    };
    screens.extend(before.map(|(screen, _)| screen).into_iter().chain([now]));
    values
}
