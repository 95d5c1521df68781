//! Which one setting would change a decision, and how far it would have to move.

use locum_strategies::chain::decide;
use locum_strategies::decision::Decision;
use locum_strategies::page_reader::SavedPage;

use super::cached_case::CachedCase;
use super::tunable::{TunableSetting, rounded};
use crate::config::schema;
use crate::engine::journal::saved::SavedCase;

/// How many values are tried between a setting's own and each end of its range, before narrowing down.
const COARSE_TRIES: u8 = 3;

/// One setting, and the nearest value found at which a case comes out otherwise.
#[derive(Debug)]
pub(super) struct DecisiveChange {
    pub key: &'static str,
    pub from: f64,
    pub to: f64,
    pub decision: Decision,
}

/// Whether a test would see the same thing.
pub(super) fn same_answer(one: &Decision, other: &Decision) -> bool {
    (one.outcome, &one.nodes) == (other.outcome, &other.nodes)
}

/// Every setting that alone changes the outcome or the element.
pub(super) fn decisive_changes(saved: &SavedCase) -> Vec<DecisiveChange> {
    let cached = CachedCase::new(saved.case.clone(), &saved.screenshots);
    let settled = cached.decide(&saved.settings);
    let mut decisive_changes = Vec::new();
    for setting in TunableSetting::all() {
        let (from, range) = (setting.get(&saved.settings), schema::range(setting.0));
        let changed_at = |to| {
            let decision =
                cached.decide(&TunableSetting::set_all(&saved.settings, std::iter::once((setting, to))));
            (!same_answer(&decision, &settled)).then_some(DecisiveChange {
                key: setting.0,
                from,
                to,
                decision,
            })
        };
        // Far beyond its default, a weight drowns all other evidence.
        let most = if setting.is_weight() { 3.0 * from.max(setting.default()) } else { f64::MAX };
        let ends = [*range.start(), range.end().min(most)];
        decisive_changes.extend(ends.into_iter().filter_map(|end| nearest(from, end, changed_at)));
    }
    decisive_changes.extend(more_time(saved).filter(|change| !same_answer(&change.decision, &settled)));
    decisive_changes
}

fn nearest(
    from: f64,
    end: f64,
    changed_at: impl Fn(f64) -> Option<DecisiveChange>,
) -> Option<DecisiveChange> {
    let mut unchanged = from;
    let mut tries = (1..=COARSE_TRIES)
        .map(|tried| rounded(from + (end - from) * f64::from(tried) / f64::from(COARSE_TRIES)));
    let mut change = tries.find_map(|tried| {
        let found = (tried != unchanged).then(|| changed_at(tried)).flatten();
        unchanged = if found.is_some() { unchanged } else { tried };
        found
    })?;
    while (change.to - unchanged).abs() > 0.015 {
        let middle = rounded((change.to + unchanged) / 2.0);
        match changed_at(middle) {
            Some(nearer) => change = nearer,
            None => unchanged = middle,
        }
    }
    Some(change)
}

/// The decision that every link would have made, where the time budget ran out.
fn more_time(saved: &SavedCase) -> Option<DecisiveChange> {
    saved.screenshots.turns?;
    let mut screenshots = SavedPage { turns: None, ..saved.screenshots.clone() };
    let decision = decide(&saved.case, &saved.settings, &mut screenshots);
    Some(DecisiveChange {
        key: "gate.budget_ms",
        from: saved.settings.gate.budget_ms as f64,
        to: f64::INFINITY,
        decision,
    })
}
