//! A locator cut into steps and parts, each with its place in the text, so that one part can be changed.

use std::ops::Range;

use super::condition::{Condition, Subject};
use crate::model::locator::{Claims, Locator};
use crate::model::scene::Tree;
use crate::model::text::{is_state_word, tokens};

/// Words that mark the rest of a class as a state, as in `is-open`.
const STATE_MARKS: [&str; 4] = ["is", "has", "mod", "state"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    Css,
    XPath,
}

/// A CSS selector or an XPath expression that is one chain of steps.
pub(super) struct Outline<'a> {
    pub text: &'a str,
    pub syntax: Syntax,
    /// It is never empty.
    pub steps: Vec<Step>,
    /// The `n` of `(…)[n]`.
    pub pick: Option<usize>,
}

pub(super) struct Step {
    /// How its element stands to that of the step before.
    pub axis: Axis,
    pub axis_span: Range<usize>,
    pub tag: Option<Range<usize>>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Axis {
    Child,
    Descendant,
    LaterSibling,
    Other,
}

pub(super) struct Part {
    pub span: Range<usize>,
    /// What to delete with it, such as its brackets or its `and`.
    pub removal: Range<usize>,
    pub kind: Kind,
}

pub(super) enum Kind {
    Named(Named),
    Position,
    /// Something that only the page can check.
    Other,
}

/// A condition as it is written.
pub(super) struct Named {
    pub condition: Condition,
    /// The attribute's name, or what reads the text. `.a` and `#a` have none.
    pub subject: Option<Range<usize>>,
    /// The value, without its quotes.
    pub value: Range<usize>,
    pub quote: Option<char>,
}

impl Part {
    pub fn named(&self) -> Option<&Named> {
        if let Kind::Named(named) = &self.kind { Some(named) } else { None }
    }
}

impl Step {
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.parts.iter().filter_map(Part::named).map(|named| &named.condition)
    }

    pub fn has_position(&self) -> bool {
        self.parts.iter().any(|part| matches!(part.kind, Kind::Position))
    }
}

impl<'a> Outline<'a> {
    pub fn of(locator: &'a Locator) -> Option<Self> {
        let text = Some(locator.value.as_str()).filter(|text| text.len() <= Claims::LONGEST)?;
        let outline = match locator.using.as_str() {
            "css selector" => super::reader::css(text),
            "xpath" => super::reader::xpath(text),
            _ => None,
        };
        outline.filter(|outline| !outline.steps.is_empty())
    }

    pub fn last(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    pub fn tag(&self, step: &Step) -> Option<&'a str> {
        step.tag.clone().map(|span| &self.text[span])
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.steps.iter().flat_map(Step::conditions)
    }

    /// How many of its steps count children. "The next sibling" is not such a count.
    pub fn positions(&self) -> usize {
        self.steps.iter().filter(|step| step.has_position() && step.axis != Axis::LaterSibling).count()
    }

    /// The word by which a part asks for a state, such as `active` of `.tab.active` or of `:not(.active)`.
    pub fn state(&self, step: &Step, part: &Part) -> Option<String> {
        let written = &self.text[part.span.clone()];
        let mut words = match part.named().map(|named| &named.condition) {
            Some(class) if class.is_class() => {
                // The only class of a step, such as `form-error`, is what its element is called.
                let words = tokens(&class.value);
                let is_marked = words.iter().rev().skip(1).any(|word| STATE_MARKS.contains(&word.as_str()));
                let is_modifier = words.len() == 1 || is_marked || step.conditions().count() > 1;
                if is_modifier { words } else { Vec::new() }
            }
            Some(Condition { subject: Subject::Attribute(name), .. }) => tokens(name),
            None if written.starts_with([':', '@']) || written.starts_with("not(") => tokens(written),
            _ => Vec::new(),
        };
        words.pop().filter(|word| is_state_word(word))
    }

    /// Whether an element has a step's tag.
    pub fn has_tag(&self, step: &Step, tree: &Tree<'_>, node: usize) -> bool {
        self.tag(step).is_none_or(|tag| tag.eq_ignore_ascii_case(&tree.node(node).tag))
    }

    /// The elements that it is sure to match on the page, in order. It may match more.
    pub fn sure_matches(&self, tree: &Tree<'_>) -> Vec<usize> {
        let mut matches: Vec<usize> = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            let meets = |&node: &usize| {
                let holds = |part: &Part| part.named()?.condition.holds(tree, node);
                self.has_tag(step, tree, node) && step.parts.iter().all(|part| holds(part) == Some(true))
            };
            let met: Vec<usize> = tree.elements().filter(meets).collect();
            matches = if index == 0 { met } else { step.axis.reached(tree, &matches, &met) };
        }
        match self.pick {
            Some(place) => matches.into_iter().skip(place.saturating_sub(1)).take(1).collect(),
            None => matches,
        }
    }
}

impl Axis {
    /// Those of `candidates` that this axis leads to from one of `from`. All three are in document order.
    pub fn reached(self, tree: &Tree<'_>, from: &[usize], candidates: &[usize]) -> Vec<usize> {
        let (mut rest, mut end) = (from.iter().peekable(), 0);
        let mut parents = std::collections::HashSet::new();
        let is_reached = |&node: &usize| {
            while let Some(&earlier) = rest.next_if(|&&earlier| earlier < node) {
                end = end.max(tree.subtree(earlier).end);
                parents.extend((self == Self::LaterSibling).then(|| tree.parent(earlier)));
            }
            match self {
                Self::Child => tree.parent(node).is_some_and(|parent| from.binary_search(&parent).is_ok()),
                Self::Descendant => node < end,
                Self::LaterSibling => parents.contains(&tree.parent(node)),
                Self::Other => false,
            }
        };
        candidates.iter().copied().filter(is_reached).collect()
    }
}
