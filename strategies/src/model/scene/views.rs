//! The view that an element is in: its title, tab, dialog, form and column.

use super::tree::clip;
use super::{Role, States, Tree};
use crate::model::digest;
use crate::model::text::Wording;

const TEXT_LIMIT: usize = 60;
/// How many earlier headings are tried for one that titles a box around an element.
const HEADINGS_TRIED: usize = 40;
/// A box with more runs of text than this has contents of its own, and is no mere header.
const MOST_IN_HEADER: usize = 8;
const MOST_DIALOG_TEXTS: usize = 3;
const MOST_CHOSEN: usize = 2;
/// Enough to tell a few choices apart, and too few to give one away.
const CHOSEN_DIGITS: usize = 2;
const MOST_FIELDS: usize = 6;
/// How far above an element the box that it shares with other fields may be.
const FORM_REACH: usize = 6;
/// How many elements of that box are searched, either side of the element.
const FORM_SIZE: usize = 150;

impl Tree<'_> {
    /// Whether a user could see an element. One that is put aside for screen readers says nothing of a place.
    pub(crate) fn is_on_page(&self, node: usize) -> bool {
        let rect = self.scene.place(node);
        let is_aside = rect.right() <= 0.0 || rect.bottom() <= 0.0 || rect.width.max(rect.height) <= 1.0;
        !self.node(node).is(States::HIDDEN) && (rect.area() == 0.0 || !is_aside)
    }

    fn has_role(&self, node: usize, roles: &[&str]) -> bool {
        self.node(node).attribute("role").is_some_and(|role| roles.contains(&role))
    }

    /// Whether a heading outside this box says nothing of what is in it.
    fn stands_apart(&self, node: usize) -> bool {
        matches!(self.node(node).tag.as_str(), "nav" | "aside" | "footer")
            || self.has_role(node, &["navigation", "menu", "menubar", "contentinfo", "complementary"])
            || self.is_dialog(node)
    }

    /// Whether something is in the header of a box around an element, and not in a box beside it.
    fn is_over(&self, title: usize, node: usize) -> bool {
        let around = std::iter::once(title).chain(self.ancestors(title));
        let is_header = |up: usize| {
            let is_section = matches!(self.node(up).tag.as_str(), "section" | "fieldset" | "form");
            let has_contents = self.spans[up].len() > self.spans[title].len();
            self.spans[up].len() <= MOST_IN_HEADER
                && !self.stands_apart(up)
                && !self.is_record(up)
                && !(has_contents && (is_section || self.is_repeated(up)))
        };
        self.is_on_page(title)
            && around.take_while(|&up| !self.subtree(up).contains(&node)).skip(1).all(is_header)
    }

    /// The headings over an element, nearest first. One gives way to a later one of its rank.
    fn outline(&self, node: usize) -> impl Iterator<Item = usize> {
        let region = self.ancestors(node).find(|&up| self.stands_apart(up)).unwrap_or_default();
        let earlier = &self.headings[..self.headings.partition_point(|&heading| heading < node)];
        let tried = earlier.iter().rev().take(HEADINGS_TRIED).copied().take_while(move |&one| one > region);
        let mut lowest = u8::MAX;
        tried.filter(move |&heading| {
            let level =
                self.node(heading).tag.strip_prefix('h').or(self.node(heading).attribute("aria-level"));
            let rank = level.and_then(|level| level.parse().ok()).unwrap_or(u8::MAX - 1);
            let is_its_own = self.spans[heading] == self.spans[node];
            let counts = rank < lowest && !is_its_own && self.is_over(heading, node);
            lowest = if counts { rank } else { lowest };
            counts
        })
    }

    /// The nearest heading over an element.
    pub(crate) fn title_over(&self, node: usize) -> String {
        self.outline(node)
            .next()
            .map(|heading| clip(&self.name(heading).label, TEXT_LIMIT))
            .unwrap_or_default()
    }

    /// All that may title an element: the headings over it, and the texts between it and the nearest of them.
    pub(crate) fn all_over(&self, node: usize) -> Vec<String> {
        let outline: Vec<usize> = self.outline(node).collect();
        let start =
            outline.first().map_or(0, |&heading| self.spans[heading].start).min(self.spans[node].start);
        let between = self.runs[start..self.spans[node].start].iter().rev().take(FORM_SIZE);
        let texts = between.filter(|run| self.is_over(run.holder, node)).map(|run| run.text);
        let headings = outline.iter().map(|&heading| &*self.name(heading).label);
        headings.chain(texts).map(|text| clip(text, TEXT_LIMIT)).collect()
    }

    /// The name of the tab whose panel holds an element.
    pub(crate) fn tab_of(&self, node: usize) -> String {
        let Some(panel) = self.ancestors(node).find(|&up| self.has_role(up, &["tabpanel"])) else {
            return String::new();
        };
        let named = self.node(panel).attribute("aria-labelledby").and_then(|id| self.by_id.get(id).copied());
        let is_selected = |&tab: &usize| {
            self.has_role(tab, &["tab"]) && self.node(tab).attribute("aria-selected") == Some("true")
        };
        let tab = named.or_else(|| (1..panel).rev().find(is_selected));
        tab.map(|tab| clip(&self.name(tab).label, TEXT_LIMIT)).unwrap_or_default()
    }

    /// The first things that an element's dialog says, apart from its controls' labels.
    pub(crate) fn dialog_texts(&self, node: usize) -> Vec<String> {
        let Some(dialog) = self.ancestors(node).find(|&up| self.is_dialog(up)) else { return Vec::new() };
        let runs = self.runs[self.spans[dialog].clone()].iter().filter(|run| {
            let in_label =
                self.ancestors(run.holder).chain([run.holder]).any(|up| self.node(up).tag == "label");
            self.is_plain_text(run.holder)
                && !in_label
                && !self.subtree(node).contains(&run.holder)
                && run.text.contains(char::is_alphabetic)
        });
        runs.take(MOST_DIALOG_TEXTS).map(|run| clip(run.text, 2 * TEXT_LIMIT)).collect()
    }

    /// The labels of the fields that share the smallest box with a field or a button.
    pub(crate) fn fields_beside(&self, node: usize) -> Vec<String> {
        if !self.role(node).is_input() && self.role(node) != Role::Button {
            return Vec::new();
        }
        for up in self.ancestors(node).take(FORM_REACH).take_while(|&up| !self.is_record(up)) {
            let inside = self.subtree(up);
            let mut fields: Vec<usize> = (inside.start.max(node.saturating_sub(FORM_SIZE))
                ..inside.end.min(node + FORM_SIZE))
                .filter(|&other| {
                    !self.nested(other, node)
                        && self.role(other).is_input()
                        && self.is_on_page(other)
                        && !self.has_role(other, &["menuitemcheckbox", "menuitemradio"])
                })
                .collect();
            fields.sort_by_key(|other| other.abs_diff(node));
            let labels = fields.into_iter().map(|field| clip(&self.name(field).label, TEXT_LIMIT));
            let labels: Vec<String> = labels
                .filter(|label| !label.is_empty() && *label != self.name(node).label)
                .take(MOST_FIELDS)
                .collect();
            if !labels.is_empty()
                || matches!(self.node(up).tag.as_str(), "form" | "main")
                || self.stands_apart(up)
            {
                return labels;
            }
        }
        Vec::new()
    }

    /// Digests of the nearest things before an element that are chosen, as a tab or an option is.
    pub(crate) fn chosen_before(&self, node: usize) -> Vec<String> {
        let is_chosen = |&other: &usize| {
            let element = self.node(other);
            let says = |name| element.attribute(name).is_some_and(|value| value != "false");
            let is_picked = element.is(States::CHECKED) && element.attribute("type") != Some("checkbox");
            is_picked
                || ["aria-selected", "aria-pressed", "aria-current"].into_iter().any(says)
                || element
                    .classes()
                    .any(|class| matches!(class.rsplit('-').next(), Some("selected" | "active")))
        };
        let chosen = (node.saturating_sub(FORM_SIZE)..node)
            .rev()
            .filter(is_chosen)
            .filter(|&other| !self.nested(other, node));
        let labels = chosen.map(|other| Wording::new(&self.name(other).label).without_data().to_string());
        labels
            .filter(|label| !label.is_empty())
            .take(MOST_CHOSEN)
            .map(|label| digest(&[&label])[..CHOSEN_DIGITS].to_owned())
            .collect()
    }

    /// Whether an element is in an entry that is only on offer.
    pub(crate) fn is_in_option(&self, node: usize) -> bool {
        self.ancestors(node).take(FORM_REACH).any(|up| self.has_role(up, &["option", "menuitem"]))
    }

    /// Whether the page says that some part of it is still loading.
    pub(crate) fn is_busy(&self) -> bool {
        self.elements().any(|node| {
            self.node(node).attribute("aria-busy") == Some("true") && !self.node(node).is(States::HIDDEN)
        })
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
        header().map(|header| clip(&self.text(header), TEXT_LIMIT)).unwrap_or_default()
    }
}
