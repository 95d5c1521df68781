//! The chain of responsibility: each link scores the candidates in turn, until the gate is satisfied.

use std::collections::BTreeMap;

use crate::gate::{self, Gate};
use crate::links::{self, Link, Question};
use crate::model::baseline::Variant;
use crate::model::case::Case;
use crate::model::decision::{Decision, Descriptor, Outcome, Rule, Sees};
use crate::model::description::Describer;
use crate::model::landmarks::Landmarks;
use crate::model::screenshots::{LinkQuery, SavedScreenshot, ScreenshotSource};
use crate::model::settings::Settings;

/// Every link, in the order of the chain.
pub fn links() -> impl Iterator<Item = Descriptor> {
    links::CHAIN.iter().map(|link| link.descriptor())
}

/// Decides which element of a case's scene its locator means.
///
/// Where the locator still [matches](Case::matched), the outcome is `Drifted` if the recorded
/// element is plainly elsewhere, and a refusal otherwise.
pub fn decide(case: &Case, settings: &Settings, screenshots: &mut dyn ScreenshotSource) -> Decision {
    let describer = Describer::new(&case.scene, settings);
    if let Some(matched) = case.matched {
        let run_blind = |variant| {
            run(case, variant, &describer, |sees| sees == Sees::Tree, &mut SavedScreenshot::default())
        };
        return gate::drift(case, matched, &describer, || {
            reconcile(case.baseline.variants.iter().map(run_blind))
        });
    }
    reconcile(case.baseline.variants.iter().map(|variant| {
        match Landmarks::elsewhere(&variant.screens, &describer) {
            Some(reason) => Decision::refusal(Outcome::Gone, Rule::Screen, reason),
            None if case.baseline.list => {
                gate::list(case, variant, &describer, links().find(|link| link.sees == Sees::Tree))
            }
            None => run(case, variant, &describer, |_| true, screenshots),
        }
    }))
}

fn run(
    case: &Case,
    variant: &Variant,
    describer: &Describer<'_>,
    is_wanted: fn(Sees) -> bool,
    screenshots: &mut dyn ScreenshotSource,
) -> Decision {
    let settings = describer.settings;
    let mut gate = Gate::new(case, variant, describer);
    let mut skipped = BTreeMap::new();
    for link in links::CHAIN.iter() {
        let descriptor = link.descriptor();
        if !is_wanted(descriptor.sees) || settings.strategies.link(descriptor.name).weight <= 0.0 {
            continue;
        }
        let candidates = gate.standing();
        if candidates.is_empty() {
            break;
        }
        let which = case.baseline.variants.iter().position(|known| std::ptr::eq(known, variant));
        let mut question =
            Question { variant, scene: &case.scene, candidates: &candidates, settings, screenshots };
        match ask(link.as_ref(), &mut question, which) {
            Ok(scores) => gate.take_scores(descriptor, &scores),
            Err(cause) => drop(skipped.insert(descriptor.name, cause)),
        }
        if let Some(accepted) = gate.accept(descriptor.name) {
            return Decision { skipped, ..accepted };
        }
    }
    Decision { skipped, ..gate.refuse() }
}

/// One link's scores for one variant, or why it could not run.
fn ask(
    link: &dyn Link,
    question: &mut Question<'_>,
    variant: Option<usize>,
) -> Result<links::Scores, String> {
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
        one.outcome.cmp(&other.outcome).then(other.confidence.total_cmp(&one.confidence))
    });
    let mut decisions = decisions.into_iter();
    let Some(best) = decisions.next() else {
        return Decision::refusal(Outcome::Gone, Rule::Likeness, "its baseline holds no element".to_owned());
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
        let refusal = Decision::refusal(Outcome::Ambiguous, Rule::Variants, reason);
        return Decision { variant: best.variant, candidates: best.candidates, ..refusal };
    }
    best
}
