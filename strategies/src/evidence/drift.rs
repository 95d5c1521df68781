//! For a locator that still matches: whether that match is as good as a candidate.

use super::Observer;
use super::likeness::Lookalike;
use crate::model::baseline::Variant;
use crate::model::case::Case;
use crate::model::description::{Describer, ElementDescription};
use crate::model::evidence::{Evidence, Label, Place};
use crate::model::scene::{Role, States};
use crate::model::surroundings::Surroundings;
use crate::model::text::Wording;

/// Why there is no need to look further than the match, if there is none.
pub(crate) fn match_is_recorded(
    case: &Case,
    matched: usize,
    describer: &Describer<'_>,
) -> Option<&'static str> {
    if case.baseline.list || !describer.tree.elements().contains(&matched) {
        return Some("only a single element can drift");
    }
    let (now, around) = (describer.describe(matched), Surroundings::of(&describer.tree, matched));
    let is_it = |variant: &Variant| {
        let then = &variant.element;
        let name = |one: &ElementDescription| {
            let label = Wording::new(&one.label);
            if then.role.is_control() { label } else { label.without_data() }
        };
        // A namesake under another title is where a path lands when it slides.
        let is_in_view = variant.surroundings.is_empty()
            || variant.surroundings.iter().any(|view| view.title == around.title);
        then.role.may_become(now.role)
            && name(then) == name(&now)
            && (!then.label.is_empty() || then.glyph == now.glyph)
            && !(now.hidden && variant.was_always_shown())
            && is_in_view
    };
    case.baseline.variants.iter().any(is_it).then_some("the match is the recorded element")
}

impl Observer<'_> {
    pub(super) fn match_stands(
        &self,
        matched: usize,
        seen: &Lookalike,
        evidence: &Evidence,
    ) -> Option<String> {
        let is_hidden = self.tree.node(matched).is(States::HIDDEN) && self.variant.was_always_shown();
        let reason = if self.tree.nested(seen.node, matched) && !(is_hidden && seen.node != matched) {
            "the locator matches it"
        } else if is_hidden {
            // Its stand-in may be reworded, as a short form of a header is.
            if evidence.label <= Label::Adjusted || evidence.key.is_some() || evidence.place == Place::Same {
                return None;
            }
            "it does not stand in for the hidden match"
        } else if self.target.description.is_nameless()
            || (evidence.label > Label::Same && evidence.label != Label::Missing)
        {
            "it is not plainly the recorded element"
        } else if self.counts_items(seen.node, matched) {
            "the locator counts rows or cards, and another now has that place"
        } else {
            return None;
        };
        Some(reason.to_owned())
    }

    /// Whether two elements are in like items of one list, where places are data.
    fn counts_items(&self, one: usize, other: usize) -> bool {
        let tree = self.tree;
        // The outermost box that holds the first and not the second.
        let branch = |node: usize, away: usize| {
            let apart = std::iter::once(node)
                .chain(tree.ancestors(node))
                .take_while(|&up| !tree.subtree(up).contains(&away));
            apart.last().unwrap_or(node)
        };
        let (ours, theirs) = (branch(one, other), branch(other, one));
        if tree.node(ours).tag == "option"
            || (tree.is_record(ours) && tree.is_record(theirs) && !self.is_in_menu(one))
        {
            return true;
        }
        // The rows of a form are built alike, and so are sections, and neither holds records.
        if tree.role(one).is_input() || tree.role(ours).is_control() {
            return false;
        }
        let is_like = |item: usize| tree.is_built_like(item, ours);
        let mut earlier =
            tree.children(tree.parent(ours).unwrap_or_default()).take_while(|&item| item < ours.max(theirs));
        let is_plain_list = is_like(theirs)
            && earlier.all(|item| is_like(item) || tree.node(item).tag != tree.node(ours).tag);
        let has_own_label = tree.role(one) == Role::Button && self.namesakes().next().is_none();
        let is_item = tree.is_repeated(ours) || tree.node(ours).classes().next().is_some();
        is_plain_list && is_item && !has_own_label && !self.is_in_menu(one)
    }

    fn is_in_menu(&self, node: usize) -> bool {
        self.tree.ancestors(node).map(|up| self.tree.node(up)).any(|up| {
            up.tag == "nav"
                || matches!(
                    up.attribute("role"),
                    Some("navigation" | "menu" | "menubar" | "tablist" | "toolbar")
                )
        })
    }
}
