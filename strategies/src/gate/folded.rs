//! Which control opens the tab, menu or section that an element is folded away in.

use crate::page::scene::{States, Tree};

/// The attributes by which a control names what it opens.
const TARGETS: [&str; 4] = ["aria-controls", "href", "data-target", "data-bs-target"];

/// Why a hidden element cannot be given, with the step that would show it where the page tells.
pub(super) fn why_hidden(tree: &Tree<'_>, node: usize) -> String {
    let named = |opener: usize| Some(tree.name(opener).label.clone()).filter(|label| !label.is_empty());
    match opener(tree, node).and_then(named) {
        Some(label) => format!("it is hidden: the test lacks a step that clicks \"{label}\" first"),
        None => "it is hidden".to_owned(),
    }
}

fn opener(tree: &Tree<'_>, node: usize) -> Option<usize> {
    let is_hidden = |node: usize| tree.node(node).is(States::HIDDEN);
    let fold = std::iter::once(node).chain(tree.ancestors(node)).take_while(|&up| is_hidden(up)).last()?;
    let controls = || tree.elements().filter(|&one| tree.role(one).is_pressed() && tree.is_on_page(one));
    let ids: Vec<&str> = std::iter::once(fold)
        .chain(tree.ancestors(fold).take(1))
        .filter_map(|part| tree.node(part).attribute("id"))
        .collect();
    let names_it = |&control: &usize| {
        let element = tree.node(control);
        let mut targets = TARGETS.iter().filter_map(|name| element.attribute(name));
        targets.any(|target| ids.contains(&target.trim_start_matches('#')))
            || element
                .attribute("id")
                .is_some_and(|id| tree.node(fold).attribute("aria-labelledby") == Some(id))
    };
    let family = tree.subtree(tree.parent(fold)?);
    let is_closed = |&control: &usize| {
        let element = tree.node(control);
        family.contains(&control)
            && control < fold
            && (element.tag == "summary" || element.attribute("aria-expanded") == Some("false"))
    };
    controls().find(names_it).or_else(|| tree.elements().filter(|&one| tree.is_on_page(one)).rfind(is_closed))
}
