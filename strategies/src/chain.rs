//! The chain of responsibility: each link proposes in turn, until the gate is satisfied.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::model::baseline::Variant;
use crate::model::case::Case;
use crate::model::decision::{Decision, Outcome, Rule, Strategy};
use crate::gate::{self, Gate};
use crate::links::{Question, link};
use crate::model::landmarks::Landmarks;
use crate::model::picture::Screenshot;
use crate::model::description::Describer;
use crate::model::settings::Settings;

/// What a decision may ask of the world while it is being made.
pub trait ScreenshotSource {
    /// The screenshot of the scene, if one can be had.
    fn screen(&mut self) -> Option<Arc<Screenshot>>;

    /// Whether the time budget allows a link that looks at the screen. Once false, it stays false.
    fn has_time(&mut self) -> bool;

    /// The scores that this look gave before. Weights do not change them, so fitting need not look twice.
    fn recall(&mut self, _look: &LinkQuery) -> Option<Vec<(usize, f32)>> {
        None
    }

    /// Offers the scores that a look gave, for [`recall`](Self::recall).
    fn remember(&mut self, _look: LinkQuery, _scores: &[(usize, f32)]) {}
}

/// One link's look at the screen: for which variant, and at which candidates.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LinkQuery(Strategy, Option<usize>, Vec<usize>);

/// A screenshots that was saved, and so answers as it did.
#[derive(Clone, Debug, Default)]
pub struct SavedScreenshot {
    /// The screenshot, if one was taken.
    pub screen: Option<Arc<Screenshot>>,
    /// How many links were let in before the time budget ran out, if it did.
    pub turns: Option<usize>,
}

impl ScreenshotSource for SavedScreenshot {
    fn screen(&mut self) -> Option<Arc<Screenshot>> {
        self.screen.clone()
    }

    fn has_time(&mut self) -> bool {
        let had_time = self.turns != Some(0);
        self.turns = self.turns.map(|turns| turns.saturating_sub(1));
        had_time
    }
}

/// Decides which element of a case's scene its locator means.
///
/// Where the locator still [matches](Case::matched), the outcome is `Drifted` if the recorded
/// element is plainly elsewhere, and a refusal otherwise.
pub fn decide(case: &Case, settings: &Settings, screenshots: &mut dyn ScreenshotSource) -> Decision {
    let describer = Describer::new(&case.scene, settings);
    if let Some(matched) = case.matched {
        let run_blind = |variant| run(case, variant, &describer, &[Strategy::Lcs], &mut SavedScreenshot::default());
        return gate::drift(case, matched, &describer, || {
            reconcile(case.baseline.variants.iter().map(run_blind))
        });
    }
    reconcile(case.baseline.variants.iter().map(|variant| {
        match Landmarks::elsewhere(&variant.screens, &describer) {
            Some(reason) => Decision::refusal(Outcome::Gone, Rule::Screen, reason),
            None if case.baseline.list => gate::list(case, variant, &describer),
            None => run(case, variant, &describer, &Strategy::ALL, screenshots),
        }
    }))
}

fn run(
    case: &Case,
    variant: &Variant,
    describer: &Describer<'_>,
    links: &[Strategy],
    screenshots: &mut dyn ScreenshotSource,
) -> Decision {
    let settings = describer.settings;
    let mut gate = Gate::new(case, variant, describer);
    let mut skipped = BTreeMap::new();
    for &strategy in links.iter().filter(|&&strategy| settings.strategies.link(strategy).weight > 0.0) {
        let candidates = gate.standing();
        let proposals = match link(strategy) {
            _ if candidates.is_empty() => break,
            None => {
                Err(format!("built without the `{}` feature", strategy.missing_feature().unwrap_or_default()))
            }
            Some(_) if strategy != Strategy::Lcs && !screenshots.has_time() => {
                Err("gate.budget_ms ran out".to_owned())
            }
            Some(link) => {
                let which = case.baseline.variants.iter().position(|known| std::ptr::eq(known, variant));
                let look = LinkQuery(strategy, which, candidates.iter().map(|one| one.node).collect());
                screenshots.recall(&look).map(Ok).unwrap_or_else(|| {
                    let (scene, candidates) = (&case.scene, &candidates);
                    let scores =
                        link.propose(&mut Question { variant, scene, candidates, settings, screenshots })?;
                    if strategy != Strategy::Lcs {
                        screenshots.remember(look, &scores);
                    }
                    Ok(scores)
                })
            }
        };
        match proposals {
            Ok(proposals) => gate.hear(strategy, &proposals),
            Err(cause) => drop(skipped.insert(strategy, cause)),
        }
        if let Some(accepted) = gate.accept(strategy) {
            return Decision { skipped, ..accepted };
        }
    }
    Decision { skipped, ..gate.refuse() }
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
