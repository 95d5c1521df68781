//! A control as a person sees it, whether the tree or the pixels told of it.

use std::fmt;

use locum_strategies::locator::Locator;
use locum_strategies::page::geometry::Rect;

/// The most characters of a label that a person or a model is shown.
const LONGEST_SHOWN: usize = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Button,
    Link,
    Field,
    Password,
    Dropdown,
    Checkbox,
    Radio,
    /// It has no role, but the pointer becomes a hand over it.
    Item,
    /// Nothing says that it is a control.
    #[default]
    Text,
}

impl Kind {
    pub fn takes_text(self) -> bool {
        matches!(self, Self::Field | Self::Password)
    }

    pub fn is_pressed(self) -> bool {
        matches!(self, Self::Button | Self::Link | Self::Item)
    }

    pub fn is_ticked(self) -> bool {
        matches!(self, Self::Checkbox | Self::Radio)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Place {
    #[default]
    Nowhere,
    /// In the view's scene.
    Node(usize),
    /// On a canvas, where this search finds it.
    Screen(Locator),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Control {
    pub kind: Kind,
    pub label: String,
    /// A tooltip or a placeholder.
    pub hint: String,
    /// The words of its icon, and of its id and name.
    pub markup: String,
    /// The nearest text before it.
    pub caption: String,
    /// What names its row, card or section.
    pub context: String,
    /// In the viewport.
    pub rect: Rect,
    pub place: Place,
    /// The choices of a `<select>`.
    pub options: Vec<String>,
    /// Whether it is ticked, where that is known.
    pub is_on: Option<bool>,
    /// Where a link leads.
    pub destination: Option<String>,
    /// Its form's index in the scene.
    pub form: Option<usize>,
    pub submits: bool,
    pub is_focused: bool,
    pub is_destructive: bool,
    pub leaves: bool,
    pub is_in_dialog: bool,
    /// Whether the last step brought it into view.
    pub is_new: bool,
}

impl Control {
    /// What it is called: its label, or else what its icon shows.
    pub fn name(&self) -> &str {
        [&self.label, &self.hint, &self.markup]
            .into_iter()
            .find(|name| !name.is_empty())
            .map_or("", String::as_str)
    }

    /// With its row or section, to tell it from its namesakes.
    pub fn in_full(&self) -> String {
        if self.context.is_empty() {
            self.to_string()
        } else {
            format!("{self} in {}", quoted(&self.context))
        }
    }
}

impl fmt::Display for Control {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the {} {}", format!("{:?}", self.kind).to_lowercase(), quoted(self.name()))
    }
}

/// In quotes that nothing in it can close.
pub(super) fn quoted(text: &str) -> String {
    let mut shown: String = text.chars().take(LONGEST_SHOWN).collect();
    shown.extend((shown.len() < text.len()).then_some('…'));
    format!("\"{}\"", crate::text::visible(&shown.replace('"', "'")))
}
