//! Locators under construction, each with what it matches in the scene.

use super::outline::reached;
use crate::locator::{Axis, Condition, Subject, css_identifier, xpath_string};
use crate::page::scene::Tree;

/// A way to know some elements, in both languages where CSS can say it.
#[derive(Clone)]
pub(super) struct Mark {
    pub css: Option<String>,
    /// Without the leading `//`.
    pub xpath: String,
    /// In document order.
    pub matches: Vec<usize>,
}

impl Mark {
    /// The elements with this one's tag.
    pub fn tag(tree: &Tree<'_>, node: usize) -> Self {
        let tag = &tree.node(node).tag;
        let matches = tree.elements().filter(|&other| tree.node(other).tag == *tag).collect();
        Self { css: Some(css_identifier(tag)), xpath: name_test(tree, node), matches }
    }

    /// Every element.
    pub fn any(tree: &Tree<'_>) -> Self {
        Self { css: Some(String::new()), xpath: "*".to_owned(), matches: tree.elements().collect() }
    }

    /// Those that also meet a condition. CSS strings are put in `quote`.
    pub fn with(mut self, tree: &Tree<'_>, condition: &Condition, quote: char) -> Self {
        self.matches.retain(|&node| condition.holds(tree, node) == Some(true));
        // XPath's exact test for a class is long, and the short one mostly finds the same.
        let is_in_longer_class = |node: usize| {
            tree.node(node)
                .classes()
                .any(|class| class != condition.value && class.contains(&condition.value))
        };
        let predicate = if condition.subject == Subject::Class && !tree.elements().any(is_in_longer_class) {
            format!("contains(@class, {})", xpath_string(&condition.value))
        } else {
            condition.predicate()
        };
        let css = self.css.zip(condition.css(quote)).map(|(tag, part)| tag + &part);
        Self { css, xpath: format!("{}[{predicate}]", self.xpath), matches: self.matches }
    }

    /// Those of `next` that an axis leads to from these.
    pub fn then(&self, tree: &Tree<'_>, axis: Axis, next: &Self) -> Self {
        let matches = reached(axis, tree, &self.matches, &next.matches);
        let (combinator, xpath) = match axis {
            Axis::Child => (" > ", format!("{}/{}", self.xpath, next.xpath)),
            Axis::NextSibling => (" + ", format!("{}/following-sibling::{}[1]", self.xpath, next.xpath)),
            _ => (" ", format!("{}//{}", self.xpath, next.xpath)),
        };
        let css = self
            .css
            .as_ref()
            .zip(next.css.as_ref())
            .map(|(ours, theirs)| format!("{ours}{combinator}{theirs}"));
        Self { css, xpath, matches }
    }

    /// Those that hold one of `inner`, as a child or at any depth.
    pub fn holding(&self, tree: &Tree<'_>, axis: Axis, inner: &Self) -> Self {
        let holds = |&node: &usize| {
            let inside = &inner.matches[inner.matches.partition_point(|&other| other <= node)..];
            let mut inside = inside.iter().take_while(|other| tree.subtree(node).contains(other));
            inside.any(|&other| axis != Axis::Child || tree.parent(other) == Some(node))
        };
        let (combinator, path) = if axis == Axis::Child { ("> ", "") } else { ("", ".//") };
        let css = self.css.as_ref().zip(inner.css.as_ref());
        Self {
            css: css.map(|(ours, theirs)| format!("{ours}:has({combinator}{theirs})")),
            xpath: format!("{}[{path}{}]", self.xpath, inner.xpath),
            matches: self.matches.iter().copied().filter(holds).collect(),
        }
    }
}

/// An element's name test. Those of SVG are in a namespace, which a plain name does not match.
pub(super) fn name_test(tree: &Tree<'_>, node: usize) -> String {
    let tag = &tree.node(node).tag;
    let in_svg = std::iter::once(node).chain(tree.ancestors(node)).any(|up| tree.node(up).tag == "svg");
    let is_plain = tag.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
    if in_svg || !is_plain { format!("*[name()={}]", xpath_string(tag)) } else { tag.clone() }
}
