//! What a locator matches in a scene. A test that the scene cannot answer does not hold.

use std::collections::BTreeMap;

use super::tree::{Among, Axis, Branch, Step, Test};
use crate::page::scene::Tree;

/// A step that leads sideways or up is followed from at most so many elements, as each can reach the whole page.
const MOST_STARTS: usize = 500;

/// The elements that a find by these branches gives, in document order.
pub(crate) fn matches(branches: &[Branch], tree: &Tree<'_>) -> Vec<usize> {
    let root = tree.scene.root;
    let mut all: Vec<usize> =
        branches.iter().flat_map(|branch| branch.reach(branch.steps.len(), tree, root)).collect();
    all.retain(|&node| tree.is_searched(node));
    all.sort_unstable();
    all.dedup();
    all
}

impl Branch {
    /// What its first `steps` steps lead to, in a search of the element `root`.
    pub fn reach(&self, steps: usize, tree: &Tree<'_>, root: usize) -> Vec<usize> {
        let Some((first, rest)) = self.steps[..steps].split_first() else { return Vec::new() };
        let groups = match first.axis {
            axis if self.is_relative => axis.groups(tree, &[root]),
            Axis::Child => vec![vec![0]],
            axis => {
                let top = tree.shadow_root_of(root).unwrap_or_default();
                std::iter::once(vec![top]).chain(axis.groups(tree, &[top])).collect()
            }
        };
        rest.iter()
            .fold(first.filter(tree, groups), |from, step| step.filter(tree, step.axis.groups(tree, &from)))
    }
}

impl Step {
    pub fn has_tag(&self, tree: &Tree<'_>, node: usize) -> bool {
        self.tag.as_ref().is_none_or(|tag| tag.eq_ignore_ascii_case(&tree.node(node).tag))
    }

    fn filter(&self, tree: &Tree<'_>, mut groups: Vec<Vec<usize>>) -> Vec<usize> {
        let merged = |groups: Vec<Vec<usize>>| {
            let mut all = groups.concat();
            all.sort_unstable();
            all.dedup();
            all
        };
        groups.iter_mut().for_each(|group| group.retain(|&node| self.has_tag(tree, node)));
        for test in self.tests() {
            if matches!(test, Test::Position(at) if at.among == Among::Matches) {
                groups = vec![merged(groups)];
            }
            for group in &mut groups {
                let (count, mut index) = (group.len(), 0..);
                group.retain(|&node| {
                    test.holds(tree, node, (index.next().unwrap_or_default(), count)) == Some(true)
                });
            }
        }
        merged(groups)
    }
}

impl Test {
    /// Whether an element meets it, if the scene can tell. `place` is its index and the count, along its step's axis.
    pub fn holds(&self, tree: &Tree<'_>, node: usize, place: (usize, usize)) -> Option<bool> {
        let all = |tests: &[Self]| {
            let answers: Vec<_> = tests.iter().map(|test| test.holds(tree, node, place)).collect();
            if answers.contains(&Some(false)) {
                Some(false)
            } else {
                answers.into_iter().try_fold(true, |_, it| it)
            }
        };
        match self {
            Self::Is(named) => named.condition.holds(tree, node),
            Self::State(states) => Some(tree.node(node).is(*states)),
            Self::Tag(tag) => Some(tag.eq_ignore_ascii_case(&tree.node(node).tag)),
            Self::Role(role) => Some(tree.aria_role(node) == Some(role)),
            Self::Level(level) => Some(tree.aria_level(node) == Some(*level)),
            Self::Exposed => Some(tree.is_exposed(node)),
            Self::Position(position) => {
                let (index, count) = match position.among {
                    Among::Siblings => tree.place_among_siblings(node),
                    Among::SiblingsOfTag => tree.place_among_namesakes(node),
                    Among::Axis | Among::Matches => place,
                };
                Some(position.holds(index, count))
            }
            Self::Not(tests) => all(tests).map(|holds| !holds),
            Self::Any(arms) => {
                let answers: Vec<_> = arms.iter().map(|arm| all(arm)).collect();
                if answers.contains(&Some(true)) {
                    Some(true)
                } else {
                    answers.into_iter().try_fold(false, |_, it| it)
                }
            }
            Self::Has(branches) => {
                Some(branches.iter().any(|one| !one.reach(one.steps.len(), tree, node).is_empty()))
            }
            Self::Unknown(_) => None,
        }
    }
}

impl Axis {
    /// The elements along it from one, nearest first. It enters a shadow tree only if the find does.
    pub fn from(self, tree: &Tree<'_>, node: usize) -> Vec<usize> {
        let siblings = || tree.parent(node).into_iter().flat_map(|parent| tree.children(parent));
        let mut all: Vec<usize> = match self {
            Self::Child => {
                let shadow = tree.children(node).take(1).filter(|&first| tree.node(first).is_shadow_root());
                shadow.flat_map(|root| tree.children(root)).chain(tree.children(node)).collect()
            }
            Self::Descendant | Self::AllBelow => tree.subtree(node).skip(1).collect(),
            Self::NextSibling => tree.next_sibling(node).into_iter().collect(),
            Self::LaterSibling => siblings().filter(|&other| other > node).collect(),
            Self::EarlierSibling => siblings().take_while(|&other| other < node).collect(),
            Self::Parent => tree.parent(node).into_iter().collect(),
            Self::Ancestor => tree.ancestors(node).collect(),
            Self::Following => (tree.subtree(node).end..tree.scene.nodes.len()).collect(),
            Self::Preceding => (0..node).filter(|&other| !tree.nested(other, node)).collect(),
            Self::Itself => vec![node],
            Self::Around => {
                siblings().filter(|&other| other != node).flat_map(|other| tree.subtree(other)).collect()
            }
        };
        if matches!(self, Self::EarlierSibling | Self::Preceding) {
            all.reverse();
        }
        all.retain(|&other| {
            let is_passed = tree.scene.is_pierced && tree.node(other).is_shadow_root();
            tree.shadow_root_of(other) == tree.shadow_root_of(node) && !is_passed
        });
        all
    }

    /// The axis that leads back.
    pub fn reversed(self) -> Self {
        match self {
            Self::Child | Self::Descendant | Self::AllBelow => Self::Ancestor,
            Self::NextSibling | Self::LaterSibling => Self::EarlierSibling,
            Self::EarlierSibling => Self::LaterSibling,
            Self::Parent | Self::Ancestor => Self::Descendant,
            Self::Following => Self::Preceding,
            Self::Preceding => Self::Following,
            Self::Itself | Self::Around => self,
        }
    }

    /// What it leads to from elements in document order, in the groups within which positions count.
    fn groups(self, tree: &Tree<'_>, starts: &[usize]) -> Vec<Vec<usize>> {
        match self {
            Self::Descendant => {
                let (mut by_parent, mut end) = (BTreeMap::<_, Vec<usize>>::new(), 0);
                for &start in starts {
                    if start >= end {
                        end = tree.subtree(start).end;
                        for node in self.from(tree, start) {
                            by_parent.entry(tree.parent(node)).or_default().push(node);
                        }
                    }
                }
                by_parent.into_values().collect()
            }
            Self::Child | Self::NextSibling | Self::Parent | Self::Itself => {
                starts.iter().map(|&start| self.from(tree, start)).collect()
            }
            _ => starts.iter().take(MOST_STARTS).map(|&start| self.from(tree, start)).collect(),
        }
    }
}
