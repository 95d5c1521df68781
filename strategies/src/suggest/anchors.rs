//! Knowing an element by what stands near it: a text that the locator names, or a caption.

use super::Context;
use super::mark::{Mark, name_test};
use crate::locator::{Axis, Comparison, Condition, Reading, Subject, xpath_string};
use crate::page::scene::{RAW, Role};

/// How far above an element the box that it shares with its anchor may be.
const REACH: usize = 6;
/// Tags that are made to title what follows them.
const CAPTIONS: [&str; 6] = ["th", "dt", "label", "legend", "summary", "caption"];

/// An element near the chosen one, and what it says.
pub(super) struct Anchor {
    node: usize,
    condition: Condition,
    /// The nearest element that holds both. It may be the anchor itself.
    shared: usize,
}

impl Context<'_> {
    /// Where the texts and values that the locator quotes now stand, outside the chosen element.
    pub fn argument_anchors(&self) -> Vec<Anchor> {
        let tree = self.tree();
        let anchor = |argument: &String| {
            if tree.subtree(self.node).any(|inner| self.says(inner, argument).is_some()) {
                return None;
            }
            self.boxes(REACH).find_map(|shared| {
                let mut outside =
                    tree.subtree(shared).filter(|&other| !tree.subtree(self.node).contains(&other));
                outside.find_map(|node| {
                    let condition = self.says(node, argument)?;
                    (!condition.is_text() || !tree.nested(node, self.node)).then_some(Anchor {
                        node,
                        condition,
                        shared,
                    })
                })
            })
        };
        self.lasting.arguments.iter().filter_map(anchor).collect()
    }

    fn says(&self, node: usize, value: &str) -> Option<Condition> {
        let attributes = self.tree().node(node).attributes.iter();
        let mut names = attributes.filter(|(name, found)| *found == value && !name.contains([RAW, ':']));
        let text = Condition::new(Subject::Text(Reading::Trimmed), Comparison::Equals, value);
        let attribute = names.next().map(|(name, _)| Condition::attribute(name, Comparison::Equals, value));
        attribute.or_else(|| (text.holds(self.tree(), node) == Some(true)).then_some(text))
    }

    /// The captions of the chosen element and of the boxes around it, nearest first.
    pub fn captions(&self) -> Vec<Anchor> {
        let tree = self.tree();
        let text = |node: usize| self.lasting.caption(&Reading::Trimmed.of(tree, node)?);
        let caption = |shared: usize| {
            if tree.node(shared).tag == "label" {
                // The options of a list inside it are a part of its text, and are data.
                let condition = if tree.subtree(shared).any(|inner| tree.node(inner).tag == "option") {
                    let own = self.lasting.caption(tree.node(shared).text.trim())?;
                    Condition { comparison: Comparison::Contains, ..own }
                } else {
                    text(shared)?
                };
                return Some(Anchor { node: shared, condition, shared });
            }
            let earlier = tree.children(shared).take_while(|&child| tree.subtree(child).end <= self.node);
            let earlier: Vec<usize> = earlier.filter(|&child| !tree.text(child).is_empty()).collect();
            let is_parent = tree.parent(self.node) == Some(shared);
            let nearest =
                earlier.last().filter(|&&last| is_parent && CAPTIONS.contains(&&*tree.node(last).tag));
            let node = *nearest.or(earlier.first()).filter(|&&node| self.is_caption(node, shared))?;
            Some(Anchor { node, condition: text(node)?, shared })
        };
        self.boxes(REACH).filter_map(caption).collect()
    }

    /// Whether a text titles a box. The first text of a row or a card is that record's name, and is data.
    fn is_caption(&self, node: usize, shared: usize) -> bool {
        let tree = self.tree();
        let is_pair = tree.children(shared).count() == 2;
        let tag = tree.node(node).tag.as_str();
        if self.lasting.is_named(&tree.text(node)) || (CAPTIONS.contains(&tag) && (tag != "th" || is_pair)) {
            return true;
        }
        let has = |test: &dyn Fn(usize) -> bool| tree.subtree(node).any(test);
        let unfolds = has(&|inner| tree.node(inner).attribute("aria-expanded").is_some());
        let is_heading = has(&|inner| tree.role(inner) == Role::Heading);
        let is_plain = !has(&|inner| tree.role(inner).is_control());
        let mut between = tree.ancestors(self.node).take_while(|&up| up >= shared);
        let in_record = self.row().is_some() || between.any(|up| tree.is_record(up));
        let titles_value = is_pair && is_plain && !is_heading && !tree.role(self.node).is_pressed();
        !in_record && (unfolds || titles_value || (is_heading && !tree.is_repeated(shared)))
    }

    /// The ways from an anchor to the chosen element, which `inner` are the marks of.
    pub fn anchored(&self, anchor: &Anchor, inner: &[Mark]) -> Vec<Mark> {
        let tree = self.tree();
        let Anchor { node, condition, shared } = anchor;
        let own = Mark::tag(tree, *node).with(tree, condition, self.quote);
        let axis =
            |node: usize| if tree.parent(node) == Some(*shared) { Axis::Child } else { Axis::Descendant };
        let holders = if node == shared {
            vec![own.clone()]
        } else {
            let (tag, held) = (Mark::tag(tree, *shared), self.as_predicate(anchor, &own));
            let boxes = self.box_marks(*shared).into_iter();
            // Any box further up would hold a deep anchor too, so a box that has a name comes first.
            let boxes: Vec<Mark> = if axis(*node) == Axis::Child {
                [tag].into_iter().chain(boxes).collect()
            } else {
                boxes.chain([tag]).collect()
            };
            boxes.iter().map(|outer| outer.holding(tree, axis(*node), &held)).collect()
        };
        let inside = |outer: &Mark| {
            inner.iter().map(|mark| outer.then(tree, axis(self.node), mark)).collect::<Vec<_>>()
        };
        let mut marks: Vec<Mark> = holders.iter().flat_map(inside).collect();
        if tree.subtree(*node).end == self.node {
            marks.push(own.then(tree, Axis::NextSibling, &Mark::tag(tree, self.node)));
        }
        marks
    }

    /// In a predicate, a text with no space around it has the short form `th='Duration'`.
    fn as_predicate(&self, Anchor { node, condition, .. }: &Anchor, own: &Mark) -> Mark {
        let is_exact =
            condition.is_text() && Reading::Whole.of(self.tree(), *node).as_ref() == Some(&condition.value);
        let short = || format!("{}={}", name_test(self.tree(), *node), xpath_string(&condition.value));
        Mark { xpath: if is_exact { short() } else { own.xpath.clone() }, ..own.clone() }
    }
}
