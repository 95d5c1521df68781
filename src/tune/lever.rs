//! Which one setting would change a decision, and how far it would have to move.

use locum_strategies::chain::decide;
use locum_strategies::model::decision::Decision;
use locum_strategies::model::screenshots::SavedScreenshot;

use super::knob::{Knob, rounded};
use super::rehearsal::Rehearsal;
use crate::config::schema;
use crate::journal::saved::SavedCase;

/// How many values are tried between a knob's own and each end of its range, before narrowing down.
const RUNGS: u8 = 3;

/// One setting, and the nearest value found at which a case comes out otherwise.
#[derive(Debug)]
pub(super) struct Lever {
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
pub(super) fn levers(saved: &SavedCase) -> Vec<Lever> {
    let rehearsal = Rehearsal::new(saved.case.clone(), &saved.screenshots);
    let settled = rehearsal.decide(&saved.settings);
    let mut levers = Vec::new();
    for knob in Knob::all() {
        let (from, range) = (knob.get(&saved.settings), schema::range(knob.0));
        let changed_at = |to| {
            let decision = rehearsal.decide(&Knob::set_all(&saved.settings, std::iter::once((knob, to))));
            (!same_answer(&decision, &settled)).then_some(Lever { key: knob.0, from, to, decision })
        };
        // Far beyond its default, a weight drowns all other evidence.
        let most = if knob.is_weight() { 3.0 * from.max(knob.default()) } else { f64::MAX };
        let ends = [*range.start(), range.end().min(most)];
        levers.extend(ends.into_iter().filter_map(|end| nearest(from, end, changed_at)));
    }
    levers.extend(more_time(saved).filter(|lever| !same_answer(&lever.decision, &settled)));
    levers
}

fn nearest(from: f64, end: f64, changed_at: impl Fn(f64) -> Option<Lever>) -> Option<Lever> {
    let mut unchanged = from;
    let mut rungs = (1..=RUNGS).map(|rung| rounded(from + (end - from) * f64::from(rung) / f64::from(RUNGS)));
    let mut lever = rungs.find_map(|rung| {
        let found = (rung != unchanged).then(|| changed_at(rung)).flatten();
        unchanged = if found.is_some() { unchanged } else { rung };
        found
    })?;
    while (lever.to - unchanged).abs() > 0.015 {
        let middle = rounded((lever.to + unchanged) / 2.0);
        match changed_at(middle) {
            Some(nearer) => lever = nearer,
            None => unchanged = middle,
        }
    }
    Some(lever)
}

/// The decision that every link would have made, where the time budget ran out.
fn more_time(saved: &SavedCase) -> Option<Lever> {
    saved.screenshots.turns?;
    let mut screenshots = SavedScreenshot { screen: saved.screenshots.screen.clone(), turns: None };
    let decision = decide(&saved.case, &saved.settings, &mut screenshots);
    Some(Lever {
        key: "gate.budget_ms",
        from: saved.settings.gate.budget_ms as f64,
        to: f64::INFINITY,
        decision,
    })
}
