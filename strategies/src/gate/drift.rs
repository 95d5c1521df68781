//! A locator that still matches, while its recorded element is plainly another.

use crate::case::Case;
use crate::decision::{Decision, Outcome, Rule};
use crate::page::description::Describer;
use crate::page::scene::States;

/// Turns the search for the recorded element into a drift, if it found one.
///
/// A hidden match is of no use to a test, so there a proposal that nothing contradicts is enough.
pub(crate) fn drift(sought: Decision, case: &Case, matched: usize, describer: &Describer<'_>) -> Decision {
    let is_hidden = describer.tree.node(matched).is(States::HIDDEN);
    let proposed = sought
        .proposal
        .as_ref()
        .filter(|proposal| is_hidden && !proposal.contradicted && !proposal.destructive);
    let nodes = proposed.map_or(&sought.nodes, |proposal| &proposal.nodes).clone();
    let (tree, recorded) = (&describer.tree, case.baseline.variants.get(sought.variant));
    // A locator that counts rows, and now has the next, has met other data. So has one that matches a twin.
    let is_other = |&&node: &&usize| {
        let is_next_row = recorded.is_some_and(|it| it.element.in_record)
            && std::iter::once(node)
                .chain(tree.ancestors(node))
                .any(|up| tree.is_record(up) || tree.heading(node).is_empty())
            && tree.on_same_path(matched).any(|kin| kin == node);
        let is_alike = tree.nested(node, matched)
            || (tree.name(node) == tree.name(matched) && tree.heading(node) == tree.heading(matched));
        let does_the_job = tree.role(node).is_input() == tree.role(matched).is_input();
        is_hidden || !(is_next_row || (is_alike && does_the_job))
    };
    let Some(&node) = nodes.first().filter(is_other).filter(|&&node| node != matched) else {
        let reason = "its match is as good as any other element".to_owned();
        return Decision {
            candidates: sought.candidates,
            ..Decision::new(Outcome::Gone, Rule::Drift, reason)
        };
    };
    let (now, found) = (describer.describe(matched), describer.describe(node));
    let recorded = found.told_from(&[&now]).unwrap_or_else(|| "one".to_owned());
    let reason = if is_hidden {
        format!("it now matches a hidden {now}, and the recorded element seems to be the visible {recorded}")
    } else {
        let now = now.told_from(&[&found]).unwrap_or_else(|| now.to_string());
        format!("it now matches {now}, and the recorded {recorded} seems to be elsewhere on the page")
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
