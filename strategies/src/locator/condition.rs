//! One thing that a locator can say of an element, in CSS and in XPath.

use super::{css_identifier, css_string, xpath_string};
use crate::page::scene::Tree;
use crate::page::text::normalise;

/// The text of a box with more elements than this is its contents, and is not put together.
const MOST_IN_TEXT: usize = 400;

/// A class, an attribute or a text, and how it compares to a value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Condition {
    pub subject: Subject,
    pub comparison: Comparison,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Subject {
    /// Any one of the classes.
    Class,
    Attribute(String),
    Text(Reading),
}

/// The ways in which a locator reads an element's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    /// `.`
    Whole,
    /// `normalize-space()`
    Trimmed,
    /// `text()`, which leaves out the text of children.
    Own,
    /// What a user reads, whatever its spaces and letter case.
    Shown,
    /// All of it, with its spaces squashed, as Playwright's `hasText` has it.
    Content,
    /// The same, of an element that has no child which would do.
    Innermost,
    /// Its accessible name.
    Name,
    /// What labels it.
    Label,
}

/// How a value is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equals,
    /// Every value holds the empty one.
    Contains,
    /// The same, in any letter case.
    Mentions,
    Starts,
    Ends,
}

impl Comparison {
    pub fn holds(self, found: &str, wanted: &str) -> bool {
        match self {
            Self::Equals => found == wanted,
            Self::Contains => found.contains(wanted),
            Self::Mentions => found.to_lowercase().contains(&wanted.to_lowercase()),
            Self::Starts => found.starts_with(wanted),
            Self::Ends => found.ends_with(wanted),
        }
    }
}

impl Reading {
    pub fn xpath(self) -> &'static str {
        match self {
            Self::Whole => ".",
            Self::Own => "text()",
            _ => "normalize-space()",
        }
    }

    /// What it gives, where the scene can tell. XPath keeps a no-break space, and ignores a `<br>`.
    pub fn of(self, tree: &Tree<'_>, node: usize) -> Option<String> {
        fn collect(tree: &Tree<'_>, node: usize, text: &mut String) {
            text.push_str(&tree.node(node).text);
            for child in tree.children(node) {
                if !tree.node(child).is_shadow_root() {
                    collect(tree, child, text);
                }
                text.push_str(&tree.node(child).tail);
            }
        }
        match self {
            Self::Shown => return Some(tree.text(node)),
            Self::Content | Self::Innermost => return Some(tree.content(node)),
            Self::Name => return Some(tree.aria_name(node)),
            Self::Label => return Some(tree.aria_label(node).unwrap_or_default()),
            Self::Whole | Self::Trimmed | Self::Own => {}
        }
        if self == Self::Own {
            let tails = tree.children(node).map(|child| &tree.node(child).tail);
            let first = std::iter::once(&tree.node(node).text).chain(tails).find(|text| !text.is_empty());
            return Some(first.cloned().unwrap_or_default());
        }
        if tree.subtree(node).len() > MOST_IN_TEXT {
            return None;
        }
        let mut text = String::new();
        collect(tree, node, &mut text);
        if self == Self::Trimmed {
            text = text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        }
        Some(text)
    }
}

impl Condition {
    pub fn new(subject: Subject, comparison: Comparison, value: impl Into<String>) -> Self {
        Self { subject, comparison, value: value.into() }
    }

    pub fn class(class: &str) -> Self {
        Self::new(Subject::Class, Comparison::Equals, class)
    }

    pub fn attribute(name: &str, comparison: Comparison, value: impl Into<String>) -> Self {
        Self::new(Subject::Attribute(name.to_owned()), comparison, value)
    }

    pub fn attribute_name(&self) -> Option<&str> {
        if let Subject::Attribute(name) = &self.subject { Some(name) } else { None }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.subject, Subject::Text(_))
    }

    /// Whether it names a class, as `.a` and `contains(@class, 'a')` both do.
    pub fn is_class(&self) -> bool {
        self.subject == Subject::Class || self.attribute_name() == Some("class")
    }

    /// Every value holds the empty one.
    pub fn asks_presence(&self) -> bool {
        self.comparison == Comparison::Contains && self.value.is_empty()
    }

    /// Whether an element meets it, where the scene can tell.
    pub fn holds(&self, tree: &Tree<'_>, node: usize) -> Option<bool> {
        let compares = |found: &str| self.comparison.holds(found, &self.value);
        match &self.subject {
            Subject::Class => Some(tree.node(node).classes().any(compares)),
            Subject::Attribute(name) => Some(tree.node(node).attribute(name).is_some_and(compares)),
            Subject::Text(Reading::Shown) => {
                let wanted = normalise(&self.value);
                let shows = |text: &str| self.comparison.holds(&normalise(text), &wanted);
                Some(shows(&tree.text(node)) || shows(&tree.name(node).label))
            }
            // `text() = 'a'` holds if any of its texts is that one.
            Subject::Text(Reading::Own) if self.comparison == Comparison::Equals => {
                let tails = tree.children(node).map(|child| &tree.node(child).tail);
                Some(std::iter::once(&tree.node(node).text).chain(tails).any(|text| *text == self.value))
            }
            Subject::Text(Reading::Innermost) => {
                let says = |node| compares(&tree.content(node));
                Some(says(node) && !tree.children(node).any(says))
            }
            Subject::Text(reading) => reading.of(tree, node).map(|text| compares(&text)),
        }
    }

    /// The classes or the id that it names, as a style sheet writes them.
    pub fn names_in_styles(&self) -> Vec<String> {
        let mark = match self.attribute_name() {
            _ if self.is_class() => '.',
            Some("id") => '#',
            _ => return Vec::new(),
        };
        self.value.split_whitespace().map(|name| format!("{mark}{name}")).collect()
    }

    /// As a part of a CSS selector, with strings in these quotes. CSS cannot name a text.
    pub fn css(&self, quote: char) -> Option<String> {
        let operator = match self.comparison {
            Comparison::Equals => "=",
            Comparison::Contains | Comparison::Mentions => "*=",
            Comparison::Starts => "^=",
            Comparison::Ends => "$=",
        };
        match &self.subject {
            Subject::Class => Some(format!(".{}", css_identifier(&self.value))),
            Subject::Attribute(name) if self.asks_presence() => Some(format!("[{}]", css_identifier(name))),
            Subject::Attribute(name) if name == "id" && self.comparison == Comparison::Equals => {
                Some(format!("#{}", css_identifier(&self.value)))
            }
            Subject::Attribute(name) => {
                Some(format!("[{}{operator}{}]", css_identifier(name), css_quoted(&self.value, quote)))
            }
            Subject::Text(_) => None,
        }
    }

    /// As an XPath predicate, without its brackets.
    pub fn predicate(&self) -> String {
        let subject = match &self.subject {
            Subject::Class => {
                let padded = xpath_string(&format!(" {} ", self.value));
                return format!("contains(concat(' ', @class, ' '), {padded})");
            }
            Subject::Attribute(name) if self.asks_presence() => return format!("@{name}"),
            Subject::Attribute(name) => format!("@{name}"),
            Subject::Text(reading) => reading.xpath().to_owned(),
        };
        let value = xpath_string(&self.value);
        match self.comparison {
            Comparison::Equals => format!("{subject}={value}"),
            Comparison::Starts => format!("starts-with({subject}, {value})"),
            // XPath 1.0 has no `ends-with`.
            _ => format!("contains({subject}, {value})"),
        }
    }
}

/// `text` as a CSS string, in single quotes if those are asked for and need no escape.
pub(crate) fn css_quoted(text: &str, quote: char) -> String {
    let is_plain = !text.contains(['\'', '\\']) && !text.contains(char::is_control);
    if quote == '\'' && is_plain { format!("'{text}'") } else { css_string(text) }
}
