//! An element as assistive technology is told of it, which is how Playwright's locators know it.

use super::{States, Tree};
use crate::page::text::squash;

/// The roles that take their name from what they hold.
const NAMED_BY_CONTENT: &str = "button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox \
    menuitemradio option radio row rowheader switch tab tooltip treeitem";
/// Tags whose text runs on into their neighbours'.
const INLINE: &str = "a abbr b bdi code em font i kbd label mark s small span strong sub sup time u";
/// Tags that have one role, each before it.
const IMPLIED: &str = "article:article aside:complementary button:button dd:definition details:group dialog:dialog \
    dt:term fieldset:group figure:figure hr:separator img:img li:listitem main:main menu:list meter:meter \
    nav:navigation ol:list option:option output:status p:paragraph progress:progressbar table:table tbody:rowgroup \
    td:cell textarea:textbox tfoot:rowgroup thead:rowgroup tr:row ul:list";

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|one| one == word)
}

impl<'a> Tree<'a> {
    /// Its ARIA role: the one that it declares, or else its tag's.
    pub(crate) fn aria_role(&self, node: usize) -> Option<&'a str> {
        let element = self.node(node);
        if let Some(declared) = element.attribute("role").and_then(|roles| roles.split_whitespace().next()) {
            return Some(declared).filter(|role| !matches!(*role, "none" | "presentation" | "generic"));
        }
        let has = |name| element.attribute(name).is_some();
        let is_in_section =
            || self.ancestors(node).any(|up| is_among("article aside main nav section", &self.node(up).tag));
        Some(match (element.tag.as_str(), element.attribute("type").unwrap_or_default()) {
            ("a" | "area", _) if has("href") => "link",
            ("h1" | "h2" | "h3" | "h4" | "h5" | "h6", _) => "heading",
            ("input", "hidden") => return None,
            ("input", "button" | "submit" | "reset" | "image" | "file") => "button",
            ("input", kind @ ("checkbox" | "radio")) => kind,
            ("input", "number") => "spinbutton",
            ("input", "range") => "slider",
            ("input", _) if has("list") => "combobox",
            ("input", "search") => "searchbox",
            ("input", _) => "textbox",
            ("select", _) if has("multiple") || has("size") => "listbox",
            ("select", _) => "combobox",
            ("th", _) if element.attribute("scope") == Some("row") => "rowheader",
            ("th", _) => "columnheader",
            ("form", _) if has("aria-label") || has("aria-labelledby") => "form",
            ("section", _) if has("aria-label") || has("aria-labelledby") => "region",
            ("header", _) if !is_in_section() => "banner",
            ("footer", _) if !is_in_section() => "contentinfo",
            (tag, _) => IMPLIED.split(' ').find_map(|pair| pair.strip_prefix(tag)?.strip_prefix(':'))?,
        })
    }

    /// A heading's level.
    pub(crate) fn aria_level(&self, node: usize) -> Option<u32> {
        let element = self.node(node);
        let of_tag = element.tag.strip_prefix('h').and_then(|level| level.parse().ok());
        of_tag.or_else(|| element.attribute("aria-level")?.parse().ok())
    }

    /// Whether it is on show, and not put out of reach as the page behind a dialog is.
    pub(crate) fn is_exposed(&self, node: usize) -> bool {
        let is_shown = !self.node(node).is(States::HIDDEN) || self.node(node).tag == "option";
        let mut line = std::iter::once(node).chain(self.ancestors(node));
        is_shown && !line.any(|up| self.node(up).attribute("aria-hidden") == Some("true"))
    }

    /// Its accessible name, as far as the scene can tell.
    pub(crate) fn aria_name(&self, node: usize) -> String {
        let element = self.node(node);
        let is_named_by_content = self.aria_role(node).is_some_and(|role| is_among(NAMED_BY_CONTENT, role));
        let caption = self.children(node).find(|&child| is_among("legend caption", &self.node(child).tag));
        let own = |names: &[&str]| names.iter().find_map(|name| element.attribute(name)).map(squash);
        let said = |node| {
            let mut text = String::new();
            self.say(node, None, &mut text);
            squash(&text)
        };
        let is_input_button = element.tag == "input" && self.role(node).is_pressed();
        let is_said = |name: &String| !name.is_empty();
        self.aria_label(node)
            .or_else(|| own(if is_input_button { &["alt", "value"] } else { &["alt"] }).filter(is_said))
            .or_else(|| caption.or(is_named_by_content.then_some(node)).map(said).filter(is_said))
            .or_else(|| own(&["title", "placeholder"]))
            .unwrap_or_default()
    }

    /// What labels it: other elements that it points at, its `aria-label`, or its `<label>`.
    pub(crate) fn aria_label(&self, node: usize) -> Option<String> {
        let element = self.node(node);
        let said = |labels: &mut dyn Iterator<Item = usize>| {
            let mut text = String::new();
            for label in labels {
                self.say(label, Some(node), &mut text);
                text.push(' ');
            }
            Some(squash(&text)).filter(|text| !text.is_empty())
        };
        let ids = element.attribute("aria-labelledby").unwrap_or_default().split_whitespace();
        let by_label = || {
            let pointing = element.attribute("id").and_then(|id| self.labels.get(id).copied());
            let around = || self.ancestors(node).find(|&up| self.node(up).tag == "label");
            said(&mut pointing.or_else(around).into_iter())
        };
        said(&mut ids.filter_map(|id| self.by_id.get(id).copied()))
            .or_else(|| element.attribute("aria-label").map(squash).filter(|text| !text.is_empty()))
            .or_else(|| {
                is_among("input select textarea button meter output progress", &element.tag).then(by_label)?
            })
    }

    /// Adds what an element gives to a name. The element that is being `named` gives nothing.
    fn say(&self, node: usize, named: Option<usize>, text: &mut String) {
        text.push_str(&self.node(node).text);
        for child in self.children(node) {
            let element = self.node(child);
            let is_silent = element.attribute("aria-hidden") == Some("true") || !self.shown_with(child, node);
            let gap = if is_among(INLINE, &element.tag) { "" } else { " " };
            text.push_str(gap);
            match element.attribute("aria-label").or(element.attribute("alt")) {
                _ if is_silent || named == Some(child) => {}
                Some(own) => text.push_str(own),
                None => self.say(child, named, text),
            }
            text.extend([gap, &element.tail]);
        }
    }

    /// All its text, shown or not, and that of its shadow tree. A button that is an `input` has its value.
    pub(crate) fn content(&self, node: usize) -> String {
        fn collect(tree: &Tree<'_>, node: usize, text: &mut String) {
            let element = tree.node(node);
            let is_button = element.tag == "input" && tree.role(node).is_pressed();
            text.push_str(element.attribute("value").filter(|_| is_button).unwrap_or(&element.text));
            for child in tree.children(node) {
                collect(tree, child, text);
                text.push_str(&tree.node(child).tail);
            }
        }
        let mut text = String::new();
        collect(self, node, &mut text);
        squash(&text)
    }
}
