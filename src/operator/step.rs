//! The steps of a test, and what it asserts. Their texts still hold their `{NAME}`.

use std::fmt;

use locum_strategies::locator::Locator;
use serde::Serialize;

use super::control::quoted;
use crate::language_model::Usage;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) enum Key {
    Enter,
    Escape,
    Tab,
}

impl Key {
    pub fn named(name: &str) -> Option<Self> {
        match name.to_lowercase().as_str() {
            "enter" | "return" => Some(Self::Enter),
            "escape" | "esc" => Some(Self::Escape),
            "tab" => Some(Self::Tab),
            _ => None,
        }
    }

    /// As WebDriver has it.
    pub fn code(self) -> &'static str {
        match self {
            Self::Enter => "\u{e007}",
            Self::Escape => "\u{e00c}",
            Self::Tab => "\u{e004}",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "does", content = "with", rename_all = "lowercase")]
pub(super) enum Action {
    Click,
    Type(String),
    /// As `2027-03-14`, in the browser's own date field, whose keys depend on its language.
    Date(String),
    /// An option of a `<select>`.
    Choose(String),
    Press(Key),
    /// One screen down.
    Scroll,
    /// The browser's own dialog, with the text that it asks for.
    Accept(Option<String>),
    Dismiss,
    Wait(Check),
}

impl Action {
    pub fn described(&self, control: &str) -> String {
        match self {
            Self::Click => format!("click {control}"),
            Self::Type(text) | Self::Date(text) => format!("type {} into {control}", quoted(text)),
            Self::Choose(option) => format!("choose {} in {control}", quoted(option)),
            Self::Press(key) => format!("press {key:?}"),
            Self::Scroll => "scroll down".into(),
            Self::Accept(None) => "accept the browser's dialog".into(),
            Self::Accept(Some(text)) => format!("answer the browser's dialog with {}", quoted(text)),
            Self::Dismiss => "dismiss the browser's dialog".into(),
            Self::Wait(check) => format!("wait until {check}"),
        }
    }

    /// Whether it only finishes the step before it, so that the page cannot or need not be asked in between.
    pub fn follows_on(&self) -> bool {
        matches!(self, Self::Accept(_) | Self::Dismiss | Self::Wait(_))
    }
}

/// How a test finds an element.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Target {
    /// CSS, XPath, or a search of the screen.
    pub locator: Locator,
    /// Its ARIA role and name, where no other element has both.
    pub role: Option<(String, String)>,
    /// The frames that it is in, from the outermost.
    pub frames: Vec<Locator>,
}

impl Target {
    pub fn is_on_screen(&self) -> bool {
        self.locator.using.starts_with("-locum")
    }
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Step {
    #[serde(flatten)]
    pub action: Action,
    pub target: Option<Target>,
    /// In words, such as `click the link "Reports"`.
    pub description: String,
    pub decided_by: DecidedBy,
    /// What it changed, the most telling first. The replay keeps what the test is to wait for, or to assert.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Check>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum DecidedBy {
    Rule(&'static str),
    Model(Usage),
}

impl fmt::Display for DecidedBy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rule(rule) => write!(out, "the rule \"{rule}\""),
            Self::Model(usage) => write!(out, "the model {usage}"),
        }
    }
}

/// Something about one element that a test can wait for.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Check {
    pub target: Target,
    #[serde(flatten)]
    pub that: Claim,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "that", content = "of", rename_all = "lowercase")]
pub(super) enum Claim {
    Shows(String),
    /// Nothing that the locator matches shows this text.
    Lacks(String),
    /// A canvas shows this text.
    Paints(String),
    Holds(String),
    /// By its `checked` property, and else by `aria-checked`.
    Ticked(bool),
}

impl fmt::Display for Check {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let element = &self.target.locator;
        match &self.that {
            Claim::Shows(text) => write!(out, "{element} shows {text:?}"),
            Claim::Lacks(text) => write!(out, "{element} no longer shows {text:?}"),
            Claim::Paints(text) => write!(out, "a canvas shows {text:?}"),
            Claim::Holds(text) => write!(out, "{element} holds {text:?}"),
            Claim::Ticked(is_on) => write!(out, "{element} is {}ticked", if *is_on { "" } else { "not " }),
        }
    }
}
