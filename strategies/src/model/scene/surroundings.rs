//! The text and the containers around an element.

use super::tree::{TextRun, clip};
use super::{Role, States, Tree};

const NEIGHBOUR_LIMIT: usize = 40;
/// How many neighbours are taken on each side.
const NEIGHBOURS: usize = 6;
/// How many hidden runs of text are passed over in search of a neighbour.
const NEIGHBOUR_REACH: usize = 60;
/// How far above an element the box that its heading titles may be.
const HEADING_REACH: usize = 6;

impl Tree<'_> {
    /// The nearest text before an element.
    pub(crate) fn before(&self, node: usize) -> String {
        self.nearest(node, self.runs[..self.spans[node].start].iter().rev())
    }

    /// The nearest text after an element.
    pub(crate) fn after(&self, node: usize) -> String {
        self.nearest(node, self.runs[self.spans[node].end..].iter())
    }

    fn nearest<'r>(&self, node: usize, runs: impl Iterator<Item = &'r TextRun<'r>>) -> String {
        let mut runs = runs.take(NEIGHBOUR_REACH).filter(|run| self.shown_with(run.holder, node));
        let run = runs.find(|run| run.text.contains(char::is_alphanumeric));
        run.map(|run| clip(run.text, NEIGHBOUR_LIMIT)).unwrap_or_default()
    }

    /// The last heading before an element, where one box nearby holds both.
    pub(crate) fn heading(&self, node: usize) -> String {
        self.heading_above(node).map(|heading| self.title(heading)).unwrap_or_default()
    }

    fn title(&self, heading: usize) -> String {
        clip(&self.text(heading), NEIGHBOUR_LIMIT)
    }

    fn heading_above(&self, node: usize) -> Option<usize> {
        let earlier = &self.headings[..self.headings.partition_point(|&heading| heading < node)];
        let heading = earlier.iter().rev().find(|&&heading| !self.nested(heading, node));
        let near = heading.filter(|heading| {
            self.ancestors(node).take(HEADING_REACH).any(|up| self.subtree(up).contains(heading))
        });
        near.copied()
    }

    /// Whether an element is in a dialog, or is one.
    pub(crate) fn in_dialog(&self, node: usize) -> bool {
        std::iter::once(node).chain(self.ancestors(node)).any(|up| self.is_dialog(up))
    }

    /// What is written near an element, and the names of the icons there, the closest in the tree first.
    pub(crate) fn neighbours(&self, node: usize) -> Vec<String> {
        let (span, inside) = (&self.spans[node], self.subtree(node));
        let is_shown = |other: usize| self.is_on_page(other) || self.node(node).is(States::HIDDEN);
        let is_worded = |run: &&TextRun<'_>| is_shown(run.holder) && run.text.contains(char::is_alphabetic);
        let before =
            self.runs[..span.start].iter().rev().take(NEIGHBOUR_REACH).filter(is_worded).take(NEIGHBOURS);
        let after = self.runs[span.end..].iter().take(NEIGHBOUR_REACH).filter(is_worded).take(NEIGHBOURS);
        let texts = before.enumerate().chain(after.enumerate()).map(|(at, run)| (run.holder, at, run.text));
        let is_icon = |&other: &usize| {
            (self.role(other).is_control() || self.role(other) == Role::Image)
                && self.spans[other].is_empty()
                && !self.nested(other, node)
                && is_shown(other)
        };
        let before = (1..node).rev().take(NEIGHBOUR_REACH).filter(is_icon).take(NEIGHBOURS);
        let after =
            (inside.end..self.scene.nodes.len()).take(NEIGHBOUR_REACH).filter(is_icon).take(NEIGHBOURS);
        let icons =
            before.enumerate().chain(after.enumerate()).map(|(at, icon)| (icon, at, &*self.name(icon).label));
        let distance = |other: usize| self.ancestors(node).position(|up| self.subtree(up).contains(&other));
        let mut all: Vec<_> =
            texts.chain(icons).map(|(other, at, text)| (distance(other), at, text)).collect();
        all.sort_by_key(|&(distance, at, _)| (distance, at));
        let mut names = vec![clip(&self.name(node).label, NEIGHBOUR_LIMIT), String::new()];
        for name in all.into_iter().map(|(.., text)| clip(text, NEIGHBOUR_LIMIT)) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names.split_off(2)
    }
}
