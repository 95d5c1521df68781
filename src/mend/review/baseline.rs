//! What a verdict does to a baseline.

use locum_strategies::PreparedScene;
use locum_strategies::baseline::{Baseline, MAX_VARIANTS, Variant};
use locum_strategies::record::{self, Found};

use crate::engine::journal::saved::SavedCase;
use crate::mend::signals::Verdict;

/// These elements of a saved scene, as recording would have described them.
pub(crate) fn live_variant(saved: &SavedCase, nodes: &[usize]) -> Option<Variant> {
    let found = Found {
        locator: &saved.key.locator,
        nodes,
        screen: saved.screenshots.screen.as_deref(),
        earlier: None,
    };
    Some(record::variant(&PreparedScene::new(&saved.case.scene, &saved.settings), found)?.variant)
}

pub(super) fn apply(baseline: &mut Baseline, saved: &SavedCase, verdict: Verdict) {
    // After a drift, the test was given the driver's match.
    let given = saved.case.matched.map_or_else(|| saved.decision.nodes.clone(), |matched| vec![matched]);
    let Some(variant) = live_variant(saved, &given) else { return };
    if baseline.variants.is_empty() {
        // It was recorded on the machine that ran the tests, and has not been committed.
        *baseline = saved.case.baseline.clone();
    }
    baseline.rejected.retain(|rejected| *rejected != variant.element);
    let recorded = &saved.case.baseline.variants;
    match verdict {
        Verdict::Accepted => {
            let is_new = baseline.variants.iter().all(|known| known.element != variant.element);
            if let Some(old) = recorded.get(saved.decision.variant)
                && is_new
                && baseline.variants.len() >= MAX_VARIANTS
            {
                baseline.variants.retain(|known| known.element != old.element);
            }
            baseline.learn(variant.into(), true, &saved.settings.attributes);
        }
        Verdict::Rejected => {
            baseline.replacement = None;
            let was_learnt = |known: &Variant| {
                known.element == variant.element && recorded.iter().all(|old| old.element != known.element)
            };
            if baseline.variants.iter().any(was_learnt) {
                baseline.variants.retain(|known| !was_learnt(known));
                recorded.iter().for_each(|old| baseline.insert(old.clone(), &saved.settings.attributes));
            }
            // One rejected member stops a list, which heals whole or not at all.
            baseline.rejected.push(variant.element);
        }
    }
}
