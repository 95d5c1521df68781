//! The text and the containers around an element.

use super::Tree;
use super::tree::{TextRun, clip};

const NEIGHBOUR_LIMIT: usize = 40;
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
}
