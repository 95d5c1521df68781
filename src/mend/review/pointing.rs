//! The elements of a saved page that a person can point at, and a locator for the one that they chose.

use std::collections::HashMap;

use locum_strategies::key::Key;
use locum_strategies::locator::Locator;
use locum_strategies::page::description::Describer;
use locum_strategies::page::scene::{Platform, States, Tree};
use locum_strategies::suggest::{Purpose, Request, suggestions};

use crate::engine::journal::saved::SavedCase;

/// Each element that the find could have given, with a number that it shares with all that are chosen with it.
///
/// For a list, those are the elements that are built alike in the same kind of place. Otherwise it is alone.
pub(crate) fn choices(saved: &SavedCase, tree: &Tree<'_>) -> Vec<(usize, usize)> {
    let is_drawn = |&node: &usize| {
        let element = tree.node(node);
        tree.is_searched(node) && !element.is(States::HIDDEN) && element.rect.area() > 0.0
    };
    let drawn = tree.elements().filter(is_drawn);
    if !(saved.case.plural && saved.case.baseline.list) {
        return drawn.map(|node| (node, node)).collect();
    }
    let (mut known, mut kinds) = (HashMap::new(), vec![0; tree.scene.nodes.len()]);
    for node in tree.elements() {
        let element = tree.node(node);
        // Rows differ by classes such as `odd` or `active`, and a cell is known by its column.
        let (class, column) = match element.tag.as_str() {
            "td" | "th" => (None, tree.position(node)),
            "tr" | "li" => (None, 0),
            _ => (element.classes().next(), 0),
        };
        let parent = tree.parent(node).map(|parent| kinds[parent]);
        kinds[node] = *known.entry((parent, &element.tag, class, column)).or_insert(node);
    }
    drawn.map(|node| (node, kinds[node])).collect()
}

/// The elements that are chosen with this one.
pub(super) fn chosen_with(saved: &SavedCase, node: usize) -> Vec<usize> {
    let all = choices(saved, &Tree::new(&saved.case.scene));
    let kind = all.iter().find(|(other, _)| *other == node).map(|&(_, kind)| kind);
    all.into_iter().filter(|&(_, other)| Some(other) == kind).map(|(node, _)| node).collect()
}

/// The best locator that finds these elements on the saved page, and no others.
pub(super) fn locator_of(saved: &SavedCase, nodes: &[usize]) -> Option<Locator> {
    let SavedCase { key, case, settings, decision, .. } = saved;
    let (variant, scoped) = (decision.variant, !key.scope.is_empty());
    let request = Request { case, variant, nodes, scoped, purpose: Purpose::Proposal };
    let describer = Describer::new(&case.scene, settings);
    // An app's suggestions are chosen for matching alone, and only its driver can run them.
    let finds_them = |locator: &Locator| {
        case.scene.platform != Platform::Web
            || Key { locator: locator.clone(), ..key.clone() }.matches(&describer.tree) == nodes
    };
    suggestions(&describer, &request).into_iter().map(|one| one.locator).find(finds_them)
}
