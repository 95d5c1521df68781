//! A selector that still matches, while its recorded element plainly sits elsewhere.

use crate::model::case::Case;
use crate::model::decision::{Decision, Outcome, Rule};
use crate::model::description::{Describer, ElementDescription};
use crate::model::scene::{Role, Tree};
use crate::model::text::Wording;

/// `Drifted` where `seek` finds the recorded element, unchanged in name, away from the match.
pub(crate) fn drift(
    case: &Case,
    matched: usize,
    describer: &Describer<'_>,
    seek: impl FnOnce() -> Decision,
) -> Decision {
    let stayed = |reason: &str| Decision::refusal(Outcome::Gone, Rule::Meaning, reason.to_owned());
    if case.baseline.list || !describer.tree.elements().contains(&matched) {
        return stayed("only a single element can drift");
    }
    let now = describer.describe(matched);
    if case.baseline.variants.iter().any(|variant| has_same_name(&variant.element, &now)) {
        return stayed("the match still has the recorded name");
    }
    let sought = seek();
    let (Some(&node), Some(variant)) = (sought.nodes.first(), case.baseline.variants.get(sought.variant))
    else {
        return sought;
    };
    let then = &variant.element;
    if then.is_nameless()
        || !has_same_name(then, &describer.describe(node))
        || describer.tree.nested(node, matched)
    {
        return stayed("the recorded element is not plainly elsewhere");
    }
    if are_in_sibling_items(&describer.tree, node, matched) {
        return stayed("the match is in a sibling row or card");
    }
    let reason = format!("it now matches {now}, while the recorded {then} is elsewhere on the page");
    Decision { outcome: Outcome::Drifted, reason, ..sought }
}

fn has_same_name(then: &ElementDescription, now: &ElementDescription) -> bool {
    let name = |description: &ElementDescription| {
        let label = Wording::new(&description.label);
        if description.role.is_control() { label } else { label.without_data() }
    };
    then.role.may_become(now.role)
        && name(then) == name(now)
        && (!then.label.is_empty() || then.glyph == now.glyph)
}

fn are_in_sibling_items(tree: &Tree<'_>, one: usize, other: usize) -> bool {
    // The outermost box that holds the first and not the second.
    let branch = |node: usize, away: usize| {
        let apart = std::iter::once(node)
            .chain(tree.ancestors(node))
            .take_while(|&up| !tree.subtree(up).contains(&away));
        apart.last().unwrap_or(node)
    };
    let (ours, theirs) = (branch(one, other), branch(other, one));
    let plain_items = !tree.role(ours).is_control() && tree.node(ours).classes().next().is_some();
    let same_kind = tree.node(ours).tag == tree.node(theirs).tag
        && tree.node(ours).classes().next() == tree.node(theirs).classes().next();
    // The rows of a form are built alike, and hold no records.
    if matches!(tree.role(one), Role::Field | Role::Select) && !tree.is_record(ours) {
        return false;
    }
    (tree.is_repeated(ours) && tree.is_repeated(theirs))
        || (same_kind && (plain_items || tree.node(ours).tag == "option"))
}
