//! Laying a locator over a candidate: which element each step then names, and what each of them lacks.

use std::collections::HashMap;

use crate::locator::{Among, Axis, Branch, Comparison, Condition, Step, Test};
use crate::page::scene::Tree;
use crate::page::text::{is_unspaced, normalise, numbers, overlap, tokens};

/// How many elements are tried for one step, nearest first.
const REACH: usize = 40;
/// Of a longer path, only the last steps are laid.
const MOST_STEPS: usize = 24;

/// The way to lay a branch over an element that leaves the least unmet.
#[derive(Clone, Default)]
pub(super) struct Binding<'a> {
    pub unmet: Vec<Unmet<'a>>,
    pub cost: f32,
}

#[derive(Clone)]
pub(super) struct Unmet<'a> {
    pub step: usize,
    /// The element that the step was laid on, unless none fits it.
    pub node: Option<usize>,
    pub lack: Lack<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Lack<'a> {
    Tag,
    /// It is further from the element before it than the locator says.
    Nesting,
    Test(&'a Test),
}

impl Lack<'_> {
    /// Whether it is the kind of element that the step names: its tag, or its role.
    pub fn is_of_kind(self) -> bool {
        matches!(self, Self::Tag | Self::Test(Test::Role(_) | Test::Level(_)))
    }
}

pub(super) fn bind<'a>(branch: &'a Branch, tree: &Tree<'_>, node: usize) -> Binding<'a> {
    let Some(last) = branch.steps.len().checked_sub(1) else { return Binding::default() };
    Binder { branch, tree, known: HashMap::new() }.at(last, node)
}

struct Binder<'a, 't> {
    branch: &'a Branch,
    tree: &'t Tree<'t>,
    /// The best way to lay the steps up to one, with that one on an element.
    known: HashMap<(usize, usize), Binding<'a>>,
}

impl<'a> Binder<'a, '_> {
    fn at(&mut self, index: usize, node: usize) -> Binding<'a> {
        if let Some(known) = self.known.get(&(index, node)) {
            return known.clone();
        }
        let step = &self.branch.steps[index];
        let mut binding = self.before(index, step.axis, node, true);
        if !step.has_tag(self.tree, node) {
            binding.add(index, Some(node), Lack::Tag, 0.6);
        }
        for test in step.tests().filter(|test| !self.holds(step, test, node)) {
            binding.add(index, Some(node), Lack::Test(test), self.cost(test, Some(node)));
        }
        self.known.insert((index, node), binding.clone());
        binding
    }

    /// The steps before `index`, from whose last element `axis` leads to `node`.
    fn before(&mut self, index: usize, axis: Axis, node: usize, is_direct: bool) -> Binding<'a> {
        let Some(earlier) = index.checked_sub(1).filter(|_| self.branch.steps.len() - index < MOST_STEPS)
        else {
            return Binding::default();
        };
        let (tree, step) = (self.tree, &self.branch.steps[earlier]);
        let next =
            if is_direct && matches!(axis, Axis::Child | Axis::Parent) { axis } else { Axis::Descendant };
        let mut best = self.before(
            earlier,
            if step.axis == Axis::Child { Axis::Descendant } else { step.axis },
            node,
            false,
        );
        best.add(earlier, None, Lack::Tag, 0.65);
        // A box that is gone is in no state.
        step.tests()
            .filter(|test| **test != Test::Exposed)
            .for_each(|test| best.add(earlier, None, Lack::Test(test), self.cost(test, None)));
        // An element that is now wrapped still follows what its wrapper follows.
        let is_sideways = matches!(axis, Axis::NextSibling | Axis::LaterSibling | Axis::EarlierSibling);
        let starts = std::iter::once(node).chain(tree.ancestors(node).take(if is_sideways { 1 } else { 0 }));
        let others = starts
            .flat_map(|start| axis.reversed().from(tree, start).into_iter().map(move |one| (start, one)));
        for (rank, (start, other)) in others.take(REACH).enumerate().collect::<Vec<_>>() {
            let mut binding = self.at(earlier, other);
            let own = &self.branch.steps[index];
            let is_next = match (axis, next) {
                (_, Axis::Child) => tree.parent(node) == Some(other),
                (_, Axis::Parent) => tree.parent(other) == Some(node),
                (Axis::NextSibling, _) => tree.next_sibling(other) == Some(node),
                _ => start == node && (!is_sideways || !is_direct || self.counts_from(own, other, node)),
            };
            if !is_next {
                binding.add(index, Some(node), Lack::Nesting, 0.3);
            }
            binding.cost += 0.001 * rank as f32;
            if binding.cost < best.cost {
                best = binding;
            }
        }
        best
    }

    /// Whether an element is where a step's position puts it, among the siblings of another.
    fn counts_from(&self, step: &Step, start: usize, node: usize) -> bool {
        let mut along = step.axis.from(self.tree, start);
        along.retain(|&other| step.tag.is_none() || self.tree.node(other).tag == self.tree.node(node).tag);
        let index = along.iter().position(|&other| other == node).unwrap_or_default();
        let is_alone = step.parts.len() == 1;
        step.tests().all(|test| match test {
            Test::Position(at) if at.among == Among::Axis && is_alone => at.holds(index, along.len().max(1)),
            _ => true,
        })
    }

    fn holds(&self, step: &Step, test: &Test, node: usize) -> bool {
        let tree = self.tree;
        let counts_siblings = matches!(step.axis, Axis::Child | Axis::Descendant);
        let place = match test {
            Test::Position(at)
                if at.among == Among::Matches || (at.among == Among::Axis && !counts_siblings) =>
            {
                return true;
            }
            Test::Position(at) if at.among == Among::Axis => {
                let earlier = step.tests().take_while(|other| !std::ptr::eq(*other, test));
                let met: Vec<&Test> =
                    earlier.filter(|other| other.holds(tree, node, (0, 1)) == Some(true)).collect();
                let siblings = tree.parent(node).into_iter().flat_map(|parent| tree.children(parent));
                let siblings = siblings
                    .filter(|&other| step.tag.is_none() || tree.node(other).tag == tree.node(node).tag);
                let all: Vec<usize> = siblings
                    .filter(|&other| met.iter().all(|test| test.holds(tree, other, (0, 1)) == Some(true)))
                    .collect();
                (all.partition_point(|&other| other < node), all.len().max(1))
            }
            _ => tree.place_among_namesakes(node),
        };
        test.holds(tree, node, place) == Some(true)
    }

    fn cost(&self, test: &Test, node: Option<usize>) -> f32 {
        let of = |condition: &Condition| match node {
            None => {
                if condition.is_text() {
                    2.1
                } else {
                    1.05
                }
            }
            Some(node) if condition.is_text() => {
                if shows(self.tree, node, condition) {
                    0.2
                } else {
                    2.0
                }
            }
            Some(node) => {
                let element = self.tree.node(node);
                let values = element
                    .attributes
                    .iter()
                    .filter(|(name, _)| *name != "class")
                    .map(|(_, value)| value.as_str());
                let wanted = tokens(&condition.value);
                let related = values.chain(element.classes()).map(|value| overlap(&wanted, &tokens(value)));
                1.0 - 0.7 * related.fold(0.0, f32::max)
            }
        };
        match test {
            Test::Position(_) => 0.4,
            Test::Tag(_) | Test::Role(_) | Test::Level(_) => 0.6,
            Test::Is(_) | Test::Any(_) | Test::Has(_) => {
                test.conditions().into_iter().map(of).fold(0.2, f32::max)
            }
            _ => 2.0,
        }
    }
}

impl<'a> Binding<'a> {
    fn add(&mut self, step: usize, node: Option<usize>, lack: Lack<'a>, cost: f32) {
        self.unmet.push(Unmet { step, node, lack });
        self.cost += cost;
    }
}

/// Whether a user would say that an element has a text: all of it, its label, or one part of it, in any spelling.
pub(super) fn shows(tree: &Tree<'_>, node: usize, condition: &Condition) -> bool {
    let plain = |text: &str| normalise(text).trim_end_matches([':', '.']).to_owned();
    let (wanted, name) = (plain(&condition.value), tree.name(node));
    let says = |text: &str| {
        let plain = plain(text);
        // "Inactive" does not say "Active", nor "103" say "10³".
        let starts_word = |(at, _): (usize, &str)| {
            !plain[..at].ends_with(|letter: char| letter.is_alphabetic() && !is_unspaced(letter))
        };
        condition.comparison.holds(&plain, &wanted)
            && (!wanted.starts_with(char::is_alphabetic) || plain.match_indices(&wanted).any(starts_word))
            && numbers(&condition.value).iter().all(|number| text.contains(number))
    };
    // A field's value is no label.
    if condition.attribute_name() == Some("value") && tree.role(node).is_input() {
        return false;
    }
    let is_exact = condition.comparison == Comparison::Equals;
    [&name.label, &name.hint].into_iter().any(|text| says(text))
        || says(&tree.text(node))
        || (!is_exact && tree.subtree(node).take(400).any(|inner| says(&tree.node(inner).text)))
}
