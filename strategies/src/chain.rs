//! The chain of responsibility: each link scores the candidates in turn, until the gate is satisfied.

use std::collections::BTreeMap;

use crate::align::PreparedScene;
use crate::baseline::Variant;
use crate::case::Case;
use crate::decision::{Decision, Descriptor, Outcome, Proposal, Rule, Sees, Veto};
use crate::gate::{self, Aligned, Gate, List, Subject};
use crate::links::{self, Link, Question};
use crate::page_reader::{LinkQuery, PageReader};
use crate::settings::Settings;

/// Every link, in the order of the chain.
pub fn links() -> impl Iterator<Item = Descriptor> {
    links::CHAIN.iter().map(|link| link.descriptor())
}

/// Decides which element of a case's scene its locator means.
///
/// Where the locator still [matches](Case::matched), the outcome is `Drifted` if the recorded
/// element is plainly elsewhere, and a refusal otherwise.
pub fn decide(case: &Case, settings: &Settings, screenshots: &mut dyn PageReader) -> Decision {
    decide_in(&PreparedScene::new(&case.scene, settings), case, screenshots)
}

/// The same, where the case's scene has been prepared, as for an earlier case.
pub fn decide_in(scene: &PreparedScene<'_>, case: &Case, screenshots: &mut dyn PageReader) -> Decision {
    if case.scene.nodes.len() <= case.scene.root.max(case.matched.unwrap_or_default()) {
        return Decision::new(Outcome::Gone, Rule::Likeness, "the page is empty".to_owned());
    }
    let decide_for = |(index, variant): (usize, &Variant)| {
        let aligned = Aligned::new(scene, case, variant);
        let subjects: Vec<_> =
            (0..aligned.members()).map(|at| Subject::new(scene, case, variant, &aligned, at)).collect();
        let mut run = |gate: &mut Gate<'_>| run(gate, scene, (case, index), screenshots);
        match (case.baseline.list || case.plural).then(|| List::new(&subjects)).flatten() {
            Some(mut list) => {
                let decision = run(&mut list.gate);
                list.widen(decision)
            }
            None => run(&mut Gate::new(&subjects[0])),
        }
    };
    let decision = reconcile(case.baseline.variants.iter().enumerate().map(decide_for));
    match case.matched {
        Some(matched) => gate::drift(decision, case, matched, &scene.describer),
        None if case.worked_here && decision.outcome == Outcome::Healed => worked(decision),
        None => decision,
    }
}

/// A locator that has matched since its page was opened gets only a proposal, as its element may simply have gone.
fn worked(heal: Decision) -> Decision {
    let reason = "the locator has matched on this page before, so its element may have gone".to_owned();
    let winner = heal.candidates.first();
    let proposal = Proposal {
        summary: winner.map(|one| one.summary.clone()).unwrap_or_default(),
        agreed: winner.and_then(|one| Some(one.evidence.as_ref()?.agreed.clone())).unwrap_or_default(),
        unproved: vec![Veto { rule: Rule::Worked, reason: reason.clone() }],
        nodes: heal.nodes,
        keeps_name: true,
        may_lack_state: true,
        asks_for_state: true,
        ..Proposal::default()
    };
    let refusal =
        Decision::new(Outcome::Gone, Rule::Worked, format!("{} is like it, but {reason}", proposal.summary));
    Decision { variant: heal.variant, candidates: heal.candidates, proposal: Some(proposal), ..refusal }
}

fn run(
    gate: &mut Gate<'_>,
    scene: &PreparedScene<'_>,
    (case, which): (&Case, usize),
    page: &mut dyn PageReader,
) -> Decision {
    let (settings, variant) = (scene.describer.settings, &case.baseline.variants[which]);
    // A find that worked is not held up for a screenshot, and a list has no picture.
    let is_wanted =
        |sees| sees == Sees::Tree || (case.matched.is_none() && !case.worked_here && !case.baseline.list);
    let is_on = |link: Descriptor| is_wanted(link.sees) && settings.strategies.link(link.name).weight > 0.0;
    if !gate.standing().is_empty() {
        gate.read_scripts(page);
    }
    let (mut skipped, mut accepted) = (BTreeMap::new(), None);
    for link in links::CHAIN.iter().filter(|link| is_on(link.descriptor())) {
        let (descriptor, candidates) = (link.descriptor(), gate.standing());
        // Once the gate is satisfied, only a redrawn icon can still forbid the heal.
        let is_due =
            if descriptor.sees == Sees::Icon { gate.asks_what_icons_show() } else { accepted.is_none() };
        if !is_due || candidates.is_empty() {
            continue;
        }
        let mut question =
            Question { variant, page: scene, candidates: &candidates, settings, screenshots: page };
        match ask(link.as_ref(), &mut question, which) {
            Ok(scores) => gate.take_scores(descriptor, &scores, page),
            Err(cause) => drop(skipped.insert(descriptor.name, cause)),
        }
        let satisfied_at = accepted.and_then(|earlier: Decision| earlier.strategy);
        accepted = gate.accept(satisfied_at.unwrap_or(descriptor.name));
    }
    Decision { skipped, ..accepted.unwrap_or_else(|| gate.refuse()) }
}

/// One link's scores for one variant, or why it could not run.
fn ask(link: &dyn Link, question: &mut Question<'_>, variant: usize) -> Result<links::Scores, String> {
    let descriptor = link.descriptor();
    if let Some(feature) = descriptor.missing_feature {
        return Err(format!("built without the `{feature}` feature"));
    }
    if descriptor.sees == Sees::Tree {
        return link.score(question);
    }
    if !question.screenshots.has_time() {
        return Err("gate.budget_ms ran out".to_owned());
    }
    let query =
        LinkQuery(descriptor.name, variant, question.candidates.iter().map(|&(node, _)| node).collect());
    if let Some(scores) = question.screenshots.recall(&query) {
        return Ok(scores);
    }
    let scores = link.score(question)?;
    question.screenshots.remember(query, &scores);
    Ok(scores)
}

/// One variant must clear the gate, and none may point elsewhere.
fn reconcile(decisions: impl Iterator<Item = Decision>) -> Decision {
    let mut decisions: Vec<_> =
        decisions.enumerate().map(|(variant, one)| Decision { variant, ..one }).collect();
    decisions.sort_by(|one, other| {
        let likeness = |one: &Decision| one.candidates.first().map_or(0.0, |leader| leader.likeness);
        let rank = |one: &Decision| (one.outcome != Outcome::Healed, one.proposal.is_none());
        rank(one).cmp(&rank(other)).then(likeness(other).total_cmp(&likeness(one)))
    });
    let mut decisions = decisions.into_iter();
    let Some(best) = decisions.next() else {
        return Decision::new(Outcome::Gone, Rule::Likeness, "its baseline holds no element".to_owned());
    };
    let points_elsewhere = |other: Decision| other.outcome == Outcome::Healed && other.nodes != best.nodes;
    if best.outcome == Outcome::Healed && decisions.any(points_elsewhere) {
        let reason =
            "it found different elements while recording, and more than one of them is here".to_owned();
        let refusal = Decision::new(Outcome::Ambiguous, Rule::Variants, reason);
        return Decision { variant: best.variant, candidates: best.candidates, ..refusal };
    }
    best
}
