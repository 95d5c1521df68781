//! The chain of responsibility: each link scores the candidates in turn, until the gate is satisfied.

use std::collections::BTreeMap;

use crate::evidence::likeness::PreparedScene;
use crate::evidence::{self, Observer};
use crate::gate::{self, Gate};
use crate::links::{self, Link, Question};
use crate::model::baseline::Variant;
use crate::model::case::Case;
use crate::model::decision::{Decision, Descriptor, Outcome, Rule, Sees, Veto};
use crate::model::evidence::Evidence;
use crate::model::landmarks::Landmarks;
use crate::model::page_reader::{LinkQuery, PageReader};
use crate::model::settings::Settings;

/// Every link, in the order of the chain.
pub fn links() -> impl Iterator<Item = Descriptor> {
    links::CHAIN.iter().map(|link| link.descriptor())
}

/// Every rule that a candidate with this evidence breaks, in the order of the gate.
pub fn broken_rules(evidence: &Evidence) -> Vec<Veto> {
    gate::broken(evidence).map(|(_, veto)| veto).collect()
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
    let describer = &scene.describer;
    let decide_for = |(index, variant): (usize, &Variant)| {
        if let Some(reason) = Landmarks::elsewhere(&variant.screens, describer) {
            return Decision::new(Outcome::Gone, Rule::Screen, reason);
        }
        let observer = Observer::new(case, variant, scene);
        match links().find(|link| link.sees == Sees::Tree).filter(|_| case.baseline.list) {
            Some(link) => gate::list(&observer, link, &mut |value| screenshots.scripts_hold(value)),
            None => run(&observer, index, screenshots),
        }
    };
    if let Some(reason) =
        case.matched.and_then(|matched| evidence::match_is_recorded(case, matched, describer))
    {
        return Decision::new(Outcome::Gone, Rule::Drift, reason.to_owned());
    }
    let decision = reconcile(case.baseline.variants.iter().enumerate().map(decide_for));
    match case.matched {
        Some(matched) => gate::drift(decision, matched, describer),
        None => decision,
    }
}

fn run(observer: &Observer<'_>, which: usize, screenshots: &mut dyn PageReader) -> Decision {
    let Observer { case, variant, describer, .. } = *observer;
    let settings = describer.settings;
    let mut gate = Gate::new(observer, &mut |value| screenshots.scripts_hold(value));
    // A find that worked is not held up for a screenshot.
    let is_wanted = |sees| sees == Sees::Tree || (case.matched.is_none() && !case.worked_here);
    let mut skipped = BTreeMap::new();
    let is_on = |link: Descriptor| is_wanted(link.sees) && settings.strategies.link(link.name).weight > 0.0;
    let mut accepted = None;
    for link in links::CHAIN.iter().filter(|link| is_on(link.descriptor())) {
        let descriptor = link.descriptor();
        // Once the gate is satisfied, only a redrawn icon can still forbid the heal.
        let is_due =
            if descriptor.sees == Sees::Icon { gate.asks_what_icons_show() } else { accepted.is_none() };
        if !is_due {
            continue;
        }
        let candidates = gate.standing();
        if candidates.is_empty() {
            break;
        }
        let mut question = Question {
            variant,
            scene: &case.scene,
            tree: observer.tree,
            candidates: &candidates,
            settings,
            screenshots,
        };
        match ask(link.as_ref(), &mut question, which) {
            Ok(scores) => gate.take_scores(descriptor, &scores),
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
    let query = LinkQuery(descriptor.name, variant, question.candidates.iter().map(|one| one.node).collect());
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
        let rank = |one: &Decision| {
            (one.outcome, one.proposal.as_ref().map_or(usize::MAX, |offer| offer.unproved.len()))
        };
        rank(one).cmp(&rank(other)).then(other.confidence.total_cmp(&one.confidence))
    });
    let mut decisions = decisions.into_iter();
    let Some(best) = decisions.next() else {
        return Decision::new(Outcome::Gone, Rule::Likeness, "its baseline holds no element".to_owned());
    };
    let points_elsewhere = |other: Decision| match other.outcome {
        Outcome::Healed => other.nodes != best.nodes,
        Outcome::Ambiguous => {
            !other.candidates.iter().any(|one| one.veto.is_none() && best.nodes.contains(&one.node))
        }
        _ => false,
    };
    if best.outcome == Outcome::Healed && decisions.any(points_elsewhere) {
        let reason = "it has meant several elements, and more than one of them is here".to_owned();
        let refusal = Decision::new(Outcome::Ambiguous, Rule::Variants, reason);
        return Decision { variant: best.variant, candidates: best.candidates, ..refusal };
    }
    best
}
