//! The steps of a test, and what it asserts. Their texts still hold their `{NAME}`.

use std::fmt;

use locum_strategies::locator::Locator;
use serde::Serialize;

use crate::language_model::Usage;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) enum Key {
    Enter,
    Escape,
    Tab,
}

impl Key {
    pub fn named(name: &str) -> Option<Self> {
        match name.to_lowercase().trim_start_matches("the ").trim_end_matches(" key") {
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
    /// An option of a `<select>`.
    Choose(String),
    Press(Key),
    /// One screen down.
    Scroll,
    Wait(Check),
}

/// How a test finds a control.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Target {
    /// CSS, XPath, or a search of the screen.
    pub locator: Locator,
    /// Its ARIA role and name, where no other element has both.
    pub role: Option<(String, String)>,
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

/// Something that a test can wait for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "that", content = "of", rename_all = "lowercase")]
pub(super) enum Check {
    Shows(String),
    Lacks(String),
    /// A canvas shows this text.
    Paints(String),
    Holds(Target, String),
    Ticked(Target, bool),
}

impl fmt::Display for Check {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shows(text) | Self::Paints(text) => write!(out, "the page shows {text:?}"),
            Self::Lacks(text) => write!(out, "the page no longer shows {text:?}"),
            Self::Holds(target, text) => write!(out, "{} holds {text:?}", target.locator),
            Self::Ticked(target, true) => write!(out, "{} is ticked", target.locator),
            Self::Ticked(target, false) => write!(out, "{} is not ticked", target.locator),
        }
    }
}

/// The steps that reached a goal.
pub(super) struct Reached {
    pub steps: Vec<Step>,
    /// What the user said would show it.
    pub until: Option<Check>,
    /// What the last step changed, the most telling first.
    pub changes: Vec<Check>,
}

impl Reached {
    /// The index of the last step that is not a wait.
    pub fn last_action(&self) -> usize {
        self.steps.iter().rposition(|step| !matches!(step.action, Action::Wait(_))).unwrap_or_default()
    }

    /// The steps of a test that asserts `checks`. It waits for a text that is to go, since a page that is still
    /// loading lacks it too.
    pub fn steps_for(&self, checks: &[Check]) -> Vec<Step> {
        let waits = checks.iter().filter_map(|check| {
            let Check::Lacks(text) = check else { return None };
            Some(Step {
                action: Action::Wait(Check::Shows(text.clone())),
                target: None,
                description: format!("wait for {text:?}"),
                decided_by: DecidedBy::Rule("text that is to go"),
            })
        });
        let (before, rest) = self.steps.split_at(self.last_action());
        before.iter().cloned().chain(waits).chain(rest.iter().cloned()).collect()
    }
}
