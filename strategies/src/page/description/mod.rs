//! An element, described so that it can be known again.

mod describer;
mod path;
mod words;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use describer::Describer;
pub(crate) use path::{Path, Step};
pub(crate) use words::shortened;

use crate::digest;
use crate::is_default;
use crate::page::scene::{Role, Secrets, names_a_dialog};
use crate::page::text::{Wording, tokens};
use crate::settings::Attributes;

/// An element, described so that it can be known again. It holds nothing secret or generated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ElementDescription {
    /// Its tag, or its native class.
    pub tag: String,
    /// What it is for.
    pub role: Role,
    /// What it says, or what its label says.
    #[serde(skip_serializing_if = "is_default")]
    pub label: String,
    /// A second name, such as a tooltip.
    #[serde(skip_serializing_if = "is_default")]
    pub hint: String,
    /// Which icon it shows, as far as the markup tells.
    #[serde(skip_serializing_if = "is_default")]
    pub glyph: String,
    /// The attributes that someone chose.
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: BTreeMap<String, String>,
    /// The distinct tags of its children.
    #[serde(skip_serializing_if = "is_default")]
    pub shape: String,
    /// Whether it takes no input, or is busy.
    #[serde(skip_serializing_if = "is_default")]
    pub disabled: bool,
    /// Whether it is not rendered.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// Whether it is in a dialog.
    #[serde(skip_serializing_if = "is_default")]
    pub dialog: bool,
    /// The nearest text before it.
    #[serde(skip_serializing_if = "is_default")]
    pub before: String,
    /// The nearest text after it.
    #[serde(skip_serializing_if = "is_default")]
    pub after: String,
    /// The heading above it.
    #[serde(skip_serializing_if = "is_default")]
    pub heading: String,
    /// The texts that name its row, card, section or dialog.
    #[serde(skip_serializing_if = "is_default")]
    pub owner: Vec<String>,
    /// Whether that owner is a record, such as a table's row.
    #[serde(skip_serializing_if = "is_default")]
    pub in_record: bool,
    /// Its place among siblings of the same tag, from 1.
    pub position: usize,
    /// Its nearest ancestors.
    pub path: Path,
}

impl ElementDescription {
    /// The value of one attribute.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).map(String::as_str)
    }

    /// Its classes.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.attribute("class").unwrap_or_default().split_whitespace()
    }

    /// Whether nothing in the tree says what it is: it has neither a label nor an icon.
    pub fn is_nameless(&self) -> bool {
        self.label.is_empty() && self.glyph.is_empty()
    }

    /// Whether it was in a dialog. Format 1 knew fewer of them, which its path and classes still show.
    pub(crate) fn was_in_dialog(&self) -> bool {
        let around = self.path.0.iter().flat_map(|step| &step.classes).map(String::as_str);
        self.dialog || around.chain(self.classes().filter(|_| !self.role.is_control())).any(names_a_dialog)
    }

    /// Its keys and classes, as a view writes them.
    pub(crate) fn names(&self) -> String {
        names_of(&self.attributes)
    }

    /// Masks its texts and attributes, and tells whether it showed any of what was masked.
    pub(crate) fn redact(&mut self, secrets: &Secrets) -> bool {
        let Self { label, hint, before, after, heading, owner, attributes, .. } = self;
        let mut was_shown = secrets.scrub_attributes(attributes);
        for text in [label, hint, before, after, heading].into_iter().chain(owner) {
            if let Some(masked) = secrets.scrubbed(text) {
                (*text, was_shown) = (masked, true);
            }
        }
        was_shown
    }

    /// Keeps only its own text, its record's key, and the attributes that are the application's or that `locators` spell.
    pub fn drop_data(&mut self, is_box: bool, locators: &[&str]) {
        let Self { label, hint, before, after, owner, attributes, in_record, path, .. } = self;
        [before, after].into_iter().for_each(String::clear);
        [&mut *label, hint].into_iter().filter(|_| is_box).for_each(String::clear);
        owner.drain(..if *in_record { owner.len().saturating_sub(1) } else { owner.len() });
        attributes.retain(|name, value| {
            let is_plain = !value.contains([' ', '{', '(']) && !value.contains(char::is_numeric);
            let is_label = matches!(name.as_str(), "aria-label" | "title" | "alt" | "placeholder" | "value");
            matches!(name.as_str(), "id" | "class" | "name" | "type" | "role" | "for")
                || name.starts_with("data-test")
                || locators.iter().any(|locator| !value.is_empty() && locator.contains(value.as_str()))
                || (!*in_record && (is_plain || name == "href" || (is_label && !is_box)))
        });
        if *in_record {
            // Beside a label, a tooltip often names the record.
            if !label.is_empty() {
                hint.clear();
            }
            self.heading.clear();
            path.0.iter_mut().for_each(|step| Arc::make_mut(step).id.clear());
        }
    }

    /// Whether its words, icon or keys say that it destroys or undoes something, as far as the word lists know.
    pub fn looks_destructive(&self) -> bool {
        let markup = self.attributes.values().flat_map(|value| tokens(value));
        let said = [&self.label, &self.hint, &self.glyph].map(|text| Wording::new(text));
        said.iter().any(Wording::is_destructive)
            || markup.into_iter().any(|word| Wording::new(&word).is_destructive())
    }

    /// A digest of what makes it this element. Data, states and places do not change it.
    pub fn identity(&self, keys: &Attributes) -> String {
        self.identity_by(&|name| keys.identifies(name))
    }

    /// The name of its picture's file in a baseline of format 1, which did not store that name.
    pub fn picture_name_in_format_1(&self) -> String {
        let was_key = |name: &str| {
            matches!(name, "id" | "name" | "type" | "href" | "for")
                || name.starts_with("data-test")
                || name.ends_with("-id")
        };
        self.identity_by(&was_key)[..6].to_owned()
    }

    fn identity_by(&self, is_key: &dyn Fn(&str) -> bool) -> String {
        // What a keyed box shows, such as a status line, is its data.
        let shows_data = !self.role.is_control() && self.attributes.keys().any(|name| is_key(name));
        let label = if shows_data {
            Wording::default()
        } else {
            Wording::of_spaced_words(&self.label).without_data()
        };
        let glyph = if self.role == Role::Image { "" } else { &self.glyph };
        digest(&[&self.anchor_by(is_key), &label.to_string(), glyph])
    }

    fn anchor_by(&self, is_key: &dyn Fn(&str) -> bool) -> String {
        let lasting = |(name, value): (&String, &String)| match name.as_str() {
            // Queries and record ids differ from run to run.
            "href" | "action" | "formaction" | "onclick" => {
                value.split('?').next().unwrap_or_default().replace(char::is_numeric, "")
            }
            _ => format!("{name}={value}"),
        };
        let keys: Vec<String> =
            self.attributes.iter().filter(|(name, _)| is_key(name)).map(lasting).collect();
        digest(&[&self.tag, &keys.join(" ")])
    }
}

/// The keys and classes among some attributes, as a view writes them.
pub(crate) fn names_of(attributes: &BTreeMap<String, String>) -> String {
    let keys = attributes.iter().filter(|(name, value)| {
        let is_key = matches!(name.as_str(), "id" | "name" | "href" | "role" | "type")
            || name.starts_with("data-")
            || name.ends_with("-id");
        is_key && value.len() > 1 && !value.contains([' ', '[', '{'])
    });
    let keys = keys.map(|(_, value)| format!("#{}", value.split('?').next().unwrap_or_default()));
    let classes = attributes.get("class").into_iter().flat_map(|classes| classes.split_whitespace());
    keys.chain(classes.map(|class| format!(".{class}"))).collect::<Vec<_>>().join(" ")
}
