//! A control as a person sees it, whether the scene or the pixels told of it.

use std::fmt;

use locum_strategies::locator::Locator;
use locum_strategies::page::geometry::Rect;

/// The most characters of a label that a person or a model is shown.
const LONGEST_SHOWN: usize = 60;

/// A scene's role, told apart as far as it changes what is done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Button,
    Link,
    Tab,
    Option,
    Field,
    Password,
    Number,
    /// The browser's own date field, and a library's.
    Date,
    Picker,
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
        matches!(self, Self::Field | Self::Password | Self::Number | Self::Date | Self::Picker)
    }

    pub fn is_pressed(self) -> bool {
        matches!(self, Self::Button | Self::Link | Self::Tab | Self::Option | Self::Item)
    }

    pub fn is_input(self) -> bool {
        !self.is_pressed() && self != Self::Text
    }

    /// What a goal may call it, its name first.
    pub fn words(self) -> &'static str {
        match self {
            Self::Button => "button icon",
            Self::Link => "link",
            Self::Tab => "tab",
            Self::Option => "option",
            Self::Dropdown => "dropdown",
            Self::Checkbox => "checkbox tick untick check uncheck switch toggle",
            Self::Radio => "radio",
            Self::Item => "item icon",
            Self::Text => "text",
            _ => "field box",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Place {
    /// In the browser's own dialog.
    #[default]
    Dialog,
    /// A document of the view, and the element there that takes the click or the keys.
    Node(usize, usize),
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
    /// What names its row, card or section, and then the row's other texts.
    pub context: Vec<String>,
    /// In the viewport.
    pub rect: Rect,
    pub icon: Option<Rect>,
    pub place: Place,
    /// The choices of a `<select>`.
    pub options: Vec<String>,
    /// Whether it is ticked or selected, where that is known, and the element that says so.
    pub is_on: Option<bool>,
    pub node: usize,
    /// Where a link leads.
    pub destination: Option<String>,
    /// Where its form starts in the page.
    pub form: Option<String>,
    pub submits: bool,
    /// Whether it shows words, and not only an icon.
    pub is_worded: bool,
    pub is_search: bool,
    pub is_empty: bool,
    pub is_focused: bool,
    pub is_destructive: bool,
    pub opens_menu: bool,
    pub leaves: bool,
    pub is_in_row: bool,
    pub is_in_dialog: bool,
    /// Whether the last step brought it into view.
    pub is_new: bool,
}

impl Control {
    /// What it is called: its label, or else what its icon shows.
    pub fn name(&self) -> &str {
        let names = [&self.label, &self.hint, &self.markup];
        names.into_iter().find(|name| name.contains(char::is_alphanumeric)).unwrap_or(&self.label)
    }

    /// With its row or section, to tell it from its namesakes.
    pub fn in_full(&self) -> String {
        self.context.first().map_or_else(|| self.to_string(), |row| format!("{self} in {}", quoted(row)))
    }

    pub fn is_data(&self) -> bool {
        self.is_in_row && matches!(self.kind, Kind::Text | Kind::Link)
    }

    pub fn is_browsers(&self) -> bool {
        self.place == Place::Dialog
    }

    /// Whether it is of one form with an input. A dialog's buttons may stand outside its `<form>`.
    pub fn is_with(&self, input: &Self) -> bool {
        let is_after = self.kind.is_input() || self.rect.bottom() > input.rect.y;
        self.is_in_dialog == input.is_in_dialog
            && (self.is_in_dialog || (self.form == input.form && (self.form.is_some() || is_after)))
    }
}

impl fmt::Display for Control {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the {} {}", self.kind.words().split(' ').next().unwrap_or_default(), quoted(self.name()))
    }
}

/// In quotes that nothing in it can close.
pub(super) fn quoted(text: &str) -> String {
    let mut shown: String = text.chars().take(LONGEST_SHOWN).collect();
    shown.extend((shown.len() < text.len()).then_some('…'));
    format!("\"{}\"", crate::text::visible(&shown.replace('"', "'")))
}
