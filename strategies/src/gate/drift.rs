//! A locator that still matches, while its recorded element is plainly another.

use crate::model::decision::{Decision, Outcome, Rule};
use crate::model::description::Describer;
use crate::model::scene::States;

/// Turns the search for the recorded element into a drift, if it found one.
///
/// A hidden match is of no use to a test, so there a proposal that nothing contradicts is enough.
pub(crate) fn drift(sought: Decision, matched: usize, describer: &Describer<'_>) -> Decision {
    let is_hidden = describer.tree.node(matched).is(States::HIDDEN);
    let proposed = sought
        .proposal
        .as_ref()
        .filter(|proposal| is_hidden && !proposal.contradicted && !proposal.destructive);
    let nodes = proposed.map_or(&sought.nodes, |proposal| &proposal.nodes).clone();
    let Some(&node) = nodes.first() else {
        return Decision { proposal: None, runners_up: Vec::new(), ..sought };
    };
    let (now, found) = (describer.describe(matched), describer.describe(node));
    let recorded = found.told_from(&[&now]).unwrap_or_else(|| "one".to_owned());
    let reason = if is_hidden {
        format!("it now matches a hidden {now}, while the recorded {recorded} is in view")
    } else {
        let now = now.told_from(&[&found]).unwrap_or_else(|| now.to_string());
        format!("it now matches {now}, while the recorded {recorded} is elsewhere on the page")
    };
    let rule = if is_hidden { Rule::State } else { Rule::Drift };
    Decision {
        outcome: Outcome::Drifted,
        rule,
        reason,
        nodes,
        proposal: None,
        runners_up: Vec::new(),
        ..sought
    }
}
