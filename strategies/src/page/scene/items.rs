//! Rows, cards and sections: the items that an element can belong to.

use super::tree::{Family, clip};
use super::{Role, States, Tree};

/// How far above an element its item may be.
const REACH: usize = 8;
/// How many runs of an item's text are searched for what names it.
const RUNS: usize = 12;
const KEY_LIMIT: usize = 60;

/// What the markup calls one record of many.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Row {
    OfTable,
    OfList,
    Article,
    Choice,
}

impl Tree<'_> {
    fn family(&self, parent: usize) -> &Family {
        self.families[parent].get_or_init(|| {
            let mut family = Family::default();
            for child in self.children(parent) {
                *family.kinds.entry(self.kind(child)).or_default() += 1;
                let runs = self.runs[self.spans[child].clone()].iter().take(RUNS);
                let mut texts: Vec<&str> = runs.map(|run| run.text.trim()).collect();
                texts.sort_unstable();
                texts.dedup();
                for text in texts {
                    *family.texts.entry(text.to_owned()).or_default() += 1;
                }
            }
            family
        })
    }

    fn kind(&self, node: usize) -> String {
        let element = self.node(node);
        format!("{} {} {}", element.tag, element.classes().next().unwrap_or_default(), self.shape(node))
    }

    /// The kind of row that an element is, by its role or else its tag.
    pub(crate) fn row_kind(&self, node: usize) -> Option<Row> {
        match self.node(node).role_or_tag() {
            "tr" | "row" => Some(Row::OfTable),
            "li" | "listitem" => Some(Row::OfList),
            "article" => Some(Row::Article),
            "option" | "treeitem" => Some(Row::Choice),
            _ => None,
        }
    }

    /// Whether the markup says that an element is one record of many.
    pub(crate) fn is_record(&self, node: usize) -> bool {
        self.row_kind(node).is_some()
    }

    /// Whether an element is a dialog.
    pub(crate) fn is_dialog(&self, node: usize) -> bool {
        let element = self.node(node);
        element.tag == "dialog"
            || matches!(element.attribute("role"), Some("dialog" | "alertdialog"))
            || element.attribute("aria-modal") == Some("true")
            || (self.subtree(node).len() > 2
                && !self.role(node).is_control()
                && element.tag != "body"
                && element.classes().any(names_a_dialog))
    }

    /// Whether an element is a record, or is built like one of its siblings.
    pub(crate) fn is_repeated(&self, node: usize) -> bool {
        let Some(parent) = self.parent(node) else { return false };
        let holds_parts =
            self.subtree(node).len() > 2 && !matches!(self.node(node).tag.as_str(), "td" | "th");
        let has_like_sibling =
            || self.family(parent).kinds.get(&self.kind(node)).is_some_and(|&count| count > 1);
        self.is_record(node) || (holds_parts && has_like_sibling())
    }

    /// The row, card, section or dialog that an element belongs to, and the texts that name it.
    pub(crate) fn owner(&self, node: usize) -> Option<(usize, Vec<String>)> {
        let itself = (self.role(node) == Role::Content && self.spans[node].len() > 1).then_some(node);
        let mut items = itself.into_iter().filter(|&item| self.is_item(item)).chain(self.items(node));
        // The box that a field shares with its label says no more than the label does.
        let is_label =
            |key: &String| self.role(node).is_input() && self.name(node).label.starts_with(key.as_str());
        items.find_map(|item| {
            Some((item, self.item_keys(item, node))).filter(|(_, keys)| !keys.iter().all(is_label))
        })
    }

    /// The items around an element, nearest first.
    pub(crate) fn items(&self, node: usize) -> impl Iterator<Item = usize> {
        self.ancestors(node).take(REACH).filter(|&up| self.is_item(up))
    }

    fn is_item(&self, node: usize) -> bool {
        let titled = matches!(self.node(node).tag.as_str(), "section" | "fieldset");
        node > 0 && (titled || self.is_dialog(node) || self.is_repeated(node))
    }

    /// Whether an item is the record or the dialog that an element acts on. A menu's group is neither.
    pub(crate) fn is_record_of(&self, item: usize, node: usize) -> bool {
        let in_submenu = self.role(node) == Role::Hyperlink
            && self.node(item).tag == "li"
            && self.ancestors(node).take_while(|&up| up > item).any(|up| self.node(up).tag == "li");
        (self.is_record(item) && !in_submenu) || self.is_dialog(item)
    }

    /// The texts of an item that its siblings lack, each with the element that holds it.
    fn telling_texts(&self, item: usize, node: usize) -> Vec<(String, usize)> {
        let family = self.family(self.parent(item).unwrap_or_default());
        let ordinal = self.position(item).to_string();
        let keys = self.runs[self.spans[item].clone()].iter().take(RUNS).filter(|run| {
            let own = item != node && self.subtree(node).contains(&run.holder);
            let shown = self.is_on_page(run.holder) || self.node(node).is(States::HIDDEN);
            let text = run.text.trim();
            let shared = family.texts.get(text).is_some_and(|&count| count > 1);
            let names_item = self.is_plain_text(run.holder) || self.is_title_link(run.holder, item, node);
            let telling = text.contains(char::is_alphanumeric) && text.trim_end_matches('.') != ordinal;
            !own && shown && !shared && telling && names_item
        });
        keys.map(|run| (clip(run.text, KEY_LIMIT), run.holder)).collect()
    }

    /// The first text that sets an item apart. A row that leads with a number gets two.
    fn item_keys(&self, item: usize, node: usize) -> Vec<String> {
        let keys: Vec<String> = self.telling_texts(item, node).into_iter().map(|(text, _)| text).collect();
        match keys.iter().position(|key| key.contains(char::is_alphabetic)) {
            Some(worded) if worded > 0 && self.row_kind(item) == Some(Row::OfTable) => {
                vec![keys[0].clone(), keys[worded].clone()]
            }
            Some(worded) => vec![keys[worded].clone()],
            None => keys.into_iter().take(1).collect(),
        }
    }

    /// Whether a link names its item, as a record's title does, rather than being one of a menu.
    fn is_title_link(&self, holder: usize, item: usize, node: usize) -> bool {
        let around = || std::iter::once(holder).chain(self.ancestors(holder).take_while(|&up| up != item));
        let in_menu = around().any(|up| self.node(up).tag == "li");
        let is_link = around().any(|up| self.role(up) == Role::Hyperlink);
        let in_heading = around().any(|up| self.role(up) == Role::Heading);
        is_link && !in_menu && (in_heading || self.is_record(item) || self.role(node) != Role::Hyperlink)
    }

    /// The other elements with the same tag under ancestors of the same tags.
    pub(crate) fn on_same_path(&self, node: usize) -> impl Iterator<Item = usize> {
        let tags = |node| std::iter::once(node).chain(self.ancestors(node)).map(|up| &self.node(up).tag);
        self.elements().filter(move |&other| other != node && tags(other).eq(tags(node)))
    }
}

/// Whether a class is one such as `modal` or `jp-Dialog`.
pub(crate) fn names_a_dialog(class: &str) -> bool {
    let last = class.rsplit(['-', '_']).next().unwrap_or_default();
    !class.starts_with("has") && (last.eq_ignore_ascii_case("modal") || last.eq_ignore_ascii_case("dialog"))
}
