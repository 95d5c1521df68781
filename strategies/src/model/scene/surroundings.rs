//! The text and the containers around an element.

use super::tree::{TextRun, clip};
use super::{Role, States, Tree};
use crate::model::digest;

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

    /// Whether an element's heading titles a box around it, and `title` heads a like box elsewhere.
    pub(crate) fn is_beside_section(&self, node: usize, title: &str) -> bool {
        let Some(own) = self.heading_above(node) else { return false };
        let section =
            self.ancestors(own).take(2).map(|up| self.subtree(up)).find(|inside| inside.contains(&node));
        section.is_some_and(|section| {
            let peers = self.headings.iter().filter(|&&other| self.node(other).tag == self.node(own).tag);
            let mut titled = peers.filter(|&&other| self.title(other) == title).peekable();
            titled.peek().is_some() && titled.all(|other| !section.contains(other))
        })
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

    /// For the only button that submits a form, a digest of that form's fields.
    pub(crate) fn submitted_form(&self, node: usize) -> Option<String> {
        let submits = |node: usize| {
            let element = self.node(node);
            let default = (element.tag == "button").then_some("submit");
            element.attribute("type").or(default) == Some("submit") && !element.is(States::HIDDEN)
        };
        let form = self.ancestors(node).find(|&up| self.node(up).tag == "form").filter(|_| submits(node))?;
        if self.subtree(form).any(|other| other != node && submits(other)) {
            return None;
        }
        let fields = self.subtree(form).filter(|&field| {
            matches!(self.role(field), Role::Field | Role::Select) && !self.node(field).is(States::HIDDEN)
        });
        let fields: Vec<&str> = fields
            .map(|field| self.node(field).attribute("name").unwrap_or(&self.name(field).label))
            .collect();
        (!fields.is_empty()).then(|| digest(&fields))
    }
}
