//! One branch of a locator, with the text that its parts point into.

use crate::locator::branches;
use crate::locator::{Among, Axis, Condition, Locator, Part, Step, Subject, Test, playwright};
use crate::page::scene::Tree;
use crate::page::text::{is_state_word, tokens};

/// Words that mark the rest of a class as a state, as in `is-open`.
const STATE_MARKS: [&str; 4] = ["is", "has", "mod", "state"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    Css,
    XPath,
    /// A chain of links, which is edited link by link.
    Playwright,
}

/// One chain of steps of a CSS selector or an XPath expression.
pub(super) struct Outline<'a> {
    pub text: &'a str,
    pub syntax: Syntax,
    /// It is never empty.
    pub steps: Vec<Step>,
    /// The `n` of `(…)[n]`.
    pub pick: Option<i64>,
}

impl<'a> Outline<'a> {
    /// That of a locator with one branch.
    pub fn of(locator: &'a Locator) -> Option<Self> {
        let mut all = Self::of_each_branch(locator);
        all.pop().filter(|_| all.is_empty())
    }

    pub fn of_each_branch(locator: &'a Locator) -> Vec<Self> {
        let syntax = match locator.using.as_str() {
            "css selector" => Syntax::Css,
            "xpath" => Syntax::XPath,
            playwright::USING => Syntax::Playwright,
            _ => return Vec::new(),
        };
        let outline = |mut steps: Vec<Step>| {
            let picks =
                |part: &mut Part| matches!(part.test, Test::Position(at) if at.among == Among::Matches);
            let pick = match steps.last_mut()?.parts.pop_if(picks).map(|part| part.test) {
                Some(Test::Position(at)) => Some(at.first),
                _ => None,
            };
            Some(Self { text: &locator.value, syntax, steps, pick })
        };
        branches(locator).into_iter().filter_map(|branch| outline(branch.steps)).collect()
    }

    pub fn last(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.steps.iter().flat_map(Step::conditions)
    }

    /// How many of its steps count children. "The next sibling" is not such a count.
    pub fn positions(&self) -> usize {
        self.steps.iter().filter(|step| step.has_position() && step.axis != Axis::LaterSibling).count()
    }

    /// Each state that it asks for, with the part that does.
    pub fn states(&self) -> impl Iterator<Item = (&Part, String)> {
        let parts = self.steps.iter().flat_map(|step| step.parts.iter().map(move |part| (step, part)));
        parts.filter_map(|(step, part)| Some((part, self.state(step, part)?)))
    }

    /// The word by which a part asks for a state, such as `active` of `.tab.active` or of `:not(.active)`.
    pub fn state(&self, step: &Step, part: &Part) -> Option<String> {
        let written = self.text.get(part.span.clone()).unwrap_or_default();
        let mut words = match part.named().map(|named| &named.condition) {
            Some(class) if class.is_class() => {
                // The only class of a step, such as `form-error`, is what its element is called.
                let words = tokens(&class.value);
                let is_marked = words.iter().rev().skip(1).any(|word| STATE_MARKS.contains(&word.as_str()));
                let is_modifier = words.len() == 1
                    || is_marked
                    || class.value.contains("--")
                    || step.conditions().count() > 1;
                if is_modifier { words } else { Vec::new() }
            }
            Some(Condition { subject: Subject::Attribute(name), .. }) => tokens(name),
            None if written.starts_with([':', '@', '[']) || written.starts_with("not(") => tokens(written),
            _ => Vec::new(),
        };
        words.pop().filter(|word| is_state_word(word))
    }
}

/// Those of `candidates` that an axis leads to from one of `from`. All three are in document order.
pub(super) fn reached(axis: Axis, tree: &Tree<'_>, from: &[usize], candidates: &[usize]) -> Vec<usize> {
    let mut reached = vec![false; tree.scene.nodes.len()];
    for &start in from {
        if axis != Axis::Descendant || !reached[start] {
            axis.from(tree, start).into_iter().for_each(|node| reached[node] = true);
        }
    }
    candidates.iter().copied().filter(|&node| reached[node]).collect()
}
