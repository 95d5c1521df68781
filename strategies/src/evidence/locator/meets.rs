//! Whether a live element meets a part of a locator.

use crate::model::locator::{Comparison, Compound, Locator, Test};
use crate::model::scene::{RAW, States, Tree};
use crate::model::text::{self, is_unspaced};

/// How many elements inside another are searched for a text or a test.
const INSIDE: usize = 200;

/// Whether an attribute holds words for people, and so is compared as text.
pub(super) fn is_label(attribute: &str) -> bool {
    matches!(attribute, "aria-label" | "title" | "placeholder" | "alt" | "value" | "label")
        || attribute.starts_with(RAW)
}

/// One spelling for a text. Where a script has no spaces between words, a space is only layout.
fn normalise(words: &str) -> String {
    let plain = text::normalise(words);
    if plain.contains(is_unspaced) { plain.replace(' ', "") } else { plain }
}

/// Whether an element meets all that a web locator says of the element itself, as the gate reads it.
pub fn meets_locator(tree: &Tree<'_>, locator: &Locator, node: usize) -> bool {
    let all = crate::parse::claims(locator);
    let mut subjects = all.iter().filter_map(|claims| claims.steps.last());
    subjects.any(|step| has_tag(tree, step, node) && meets_all(tree, &step.tests, node))
}

pub(super) fn has_tag(tree: &Tree<'_>, step: &Compound, node: usize) -> bool {
    step.tag.as_ref().is_none_or(|tag| tag.eq_ignore_ascii_case(&tree.node(node).tag))
}

pub(super) fn meets_all(tree: &Tree<'_>, tests: &[Test], node: usize) -> bool {
    tests.iter().all(|test| meets(tree, test, node))
}

pub(super) fn meets(tree: &Tree<'_>, test: &Test, node: usize) -> bool {
    let element = tree.node(node);
    match test {
        Test::Class(class) => element.classes().any(|has| has == class),
        Test::Attribute(name, comparison, wanted) if is_label(name) => {
            let wanted = normalise(wanted);
            let holds = |found: &str| comparison.holds(&normalise(found), &wanted);
            // Words may move from one label attribute to another.
            let may_have_moved =
                !wanted.is_empty() && matches!(name.as_str(), "aria-label" | "title" | "alt");
            match element.attribute(name) {
                Some(found) => holds(found),
                None => {
                    may_have_moved
                        && [&tree.name(node).label, &tree.name(node).hint].into_iter().any(|name| holds(name))
                }
            }
        }
        Test::Attribute(name, comparison, wanted) => {
            element.attribute(name).is_some_and(|found| comparison.holds(found, wanted))
        }
        Test::Text(comparison, wanted) => says(tree, node, *comparison, &normalise(wanted)),
        Test::State(states) => element.is(*states),
        Test::Position => true,
        // What cannot be checked cannot be denied either.
        Test::Not(tests) => !tests.iter().any(is_unknown) && !meets_all(tree, tests, node),
        Test::Any(arms) => arms.iter().any(|arm| meets_all(tree, arm, node)),
        Test::Has(tests) => {
            tree.subtree(node).skip(1).take(INSIDE).any(|inner| meets_all(tree, tests, inner))
        }
        Test::Unknown(_) => false,
    }
}

/// Whether an element, or one inside it, has this text.
fn says(tree: &Tree<'_>, node: usize, comparison: Comparison, wanted: &str) -> bool {
    let inside = tree
        .subtree(node)
        .take(INSIDE)
        .filter(|&inner| inner == node || !tree.node(inner).is(States::HIDDEN));
    let texts = |inner: usize| [tree.text(inner), tree.node(inner).text.clone()];
    inside.flat_map(texts).any(|text| comparison.holds(&normalise(&text), wanted))
}

fn is_unknown(test: &Test) -> bool {
    match test {
        Test::Not(tests) | Test::Has(tests) => tests.iter().any(is_unknown),
        Test::Any(arms) => arms.iter().flatten().any(is_unknown),
        test => matches!(test, Test::Unknown(_)),
    }
}

/// A part of a locator, in words.
pub(super) fn describe(test: &Test) -> String {
    match test {
        Test::Class(class) => format!("the class `{class}`"),
        Test::Attribute(name, _, value) if value.is_empty() => format!("the attribute {name}"),
        Test::Attribute(name, _, value) => format!("the {} `{value}`", name.trim_start_matches(RAW)),
        Test::Text(_, text) => format!("the text \"{text}\""),
        Test::Has(tests) => format!("a part with {}", tests.first().map(describe).unwrap_or_default()),
        Test::Unknown(text) => format!("`{text}`, which locum cannot check"),
        _ => "the state that the locator asks for".to_owned(),
    }
}
