//! Whether an element shows, what state it is in, and which column it stands in.

use super::tree::clip;
use super::{States, Tree};

const LONGEST_HEADER: usize = 60;
/// How many siblings are looked at, of a long list.
const MOST_SIBLINGS: usize = 60;

impl Tree<'_> {
    /// Whether a user could see an element. One that is put aside for screen readers is not on the page.
    pub(crate) fn is_on_page(&self, node: usize) -> bool {
        let rect = self.scene.place(node);
        let is_aside = rect.right() <= 0.0 || rect.bottom() <= 0.0 || rect.width.max(rect.height) <= 1.0;
        let is_squeezed = rect.width == 0.0 && rect.height > 0.0;
        !self.node(node).is(States::HIDDEN) && !is_squeezed && (rect.area() == 0.0 || !is_aside)
    }

    fn has_role(&self, node: usize, roles: &[&str]) -> bool {
        self.node(node).attribute("role").is_some_and(|role| roles.contains(&role))
    }

    /// Whether the platform says that it is selected, pressed or current. What a user ticks is the test's data.
    pub(crate) fn is_chosen(&self, node: usize) -> bool {
        let says = |name| self.node(node).attribute(name).is_some_and(|value| value != "false");
        ["aria-selected", "aria-pressed", "aria-current"].into_iter().any(says)
    }

    /// Whether the page says that the part with this element in it is still loading.
    pub(crate) fn is_loading(&self, node: usize) -> bool {
        self.scene.is_loading
            || self.ancestors(node).any(|up| self.node(up).attribute("aria-busy") == Some("true"))
    }

    /// The other elements of an element's kind: its siblings with its tag, or else the same child of its parent's.
    pub(crate) fn like_siblings(&self, node: usize) -> impl Iterator<Item = usize> {
        let namesakes = move |node: usize| {
            let siblings =
                self.parent(node).into_iter().flat_map(|parent| self.children(parent)).take(MOST_SIBLINGS);
            siblings.filter(move |&other| other != node && self.node(other).tag == self.node(node).tag)
        };
        let aunts = self
            .parent(node)
            .filter(|_| self.place_among_namesakes(node).1 == 1)
            .into_iter()
            .flat_map(namesakes);
        let is_alike = move |&other: &usize| {
            let (ours, theirs) = (self.node(node), self.node(other));
            let shares_class = ours.classes().any(|class| theirs.classes().any(|own| own == class));
            ours.tag == theirs.tag
                && !theirs.is(States::HIDDEN)
                && (shares_class || theirs.classes().next().is_none())
        };
        namesakes(node).chain(aunts.flat_map(|aunt| self.children(aunt).take(MOST_SIBLINGS))).filter(is_alike)
    }

    /// The header of the column that an element is in.
    pub(crate) fn column_of(&self, node: usize) -> String {
        let is_cell = |&at: &usize| self.node(at).tag == "td" || self.has_role(at, &["cell", "gridcell"]);
        let is_header = |&at: &usize| self.node(at).tag == "th" || self.has_role(at, &["columnheader"]);
        let is_table =
            |&at: &usize| self.node(at).tag == "table" || self.has_role(at, &["table", "grid", "treegrid"]);
        let header = || {
            let cell = std::iter::once(node).chain(self.ancestors(node)).find(is_cell)?;
            let (row, table) = (self.parent(cell)?, self.ancestors(cell).find(is_table)?);
            let top = self.parent((table..row).find(is_header)?)?;
            // Where cells are merged, places in a row say nothing.
            let is_even = self.children(top).count() == self.children(row).count();
            let column = self.children(row).position(|other| other == cell).filter(|_| is_even)?;
            self.children(top).nth(column).filter(is_header)
        };
        header().map(|header| clip(&self.text(header), LONGEST_HEADER)).unwrap_or_default()
    }
}
