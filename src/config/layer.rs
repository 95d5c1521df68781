//! Values that are laid over the defaults, each with where it came from.

use std::fmt;

use toml::Value;

use super::schema;
use locum_strategies::pattern::Pattern;

/// The tables that an override may change. The others hold for a whole run.
const OVERRIDABLE: [&str; 6] = ["mode", "gate", "strategies", "doubts", "attributes", "suggestions"];

/// Where a value came from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    Line { file: String, line: usize },
    Variable(String),
    Argument,
    Code,
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line { file, line } => write!(formatter, "{file}:{line}"),
            Self::Variable(name) => formatter.write_str(name),
            Self::Argument => formatter.write_str("--set"),
            Self::Code => formatter.write_str("Config::builder()"),
        }
    }
}

/// A valid value for one setting.
#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    /// The setting's full name, such as `gate.margin`.
    pub key: String,
    pub value: Value,
    pub source: Source,
}

impl Assignment {
    /// Checks a value. The message of a fault begins with `source`.
    pub fn new(key: &str, value: Value, source: Source) -> Result<Self, String> {
        match schema::check(key, value) {
            Ok(value) => Ok(Self { key: key.to_owned(), value, source }),
            Err(fault) => Err(format!("{source}: {fault}")),
        }
    }

    /// Checks a value that an override gives.
    pub fn in_override(key: &str, value: Value, source: Source) -> Result<Self, String> {
        let one = Self::new(key, value, source)?;
        if !OVERRIDABLE.contains(&key.split('.').next().unwrap_or_default()) {
            Err(format!("{}: `{key}` holds for a whole run; move it out of the override", one.source))
        } else if key == "mode" && one.value.as_str() == Some("record") {
            Err(format!("{}: `mode` in an override can be \"heal\", \"strict\" or \"off\"", one.source))
        } else {
            Ok(one)
        }
    }

    pub fn pair(&self) -> (&str, Value) {
        (&self.key, self.value.clone())
    }
}

/// Values that hold together: everywhere, or in an override only where its patterns match.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layer {
    /// The profile that it is a part of.
    pub profile: Option<String>,
    pub pages: Vec<Pattern>,
    pub locators: Vec<Pattern>,
    pub assignments: Vec<Assignment>,
}

impl Layer {
    pub fn of(assignments: Vec<Assignment>) -> Self {
        Self { assignments, ..Self::default() }
    }

    pub fn is_override(&self) -> bool {
        !self.pages.is_empty() || !self.locators.is_empty()
    }

    pub fn applies(&self, page: &str, locator: &str) -> bool {
        let admit = |patterns: &[Pattern], text| {
            patterns.is_empty() || patterns.iter().any(|pattern| pattern.matches(text))
        };
        admit(&self.pages, page) && admit(&self.locators, locator)
    }
}

/// Settings for some pages or locators only, as `[[overrides]]` gives them in `locum.toml`.
///
/// In a pattern, `*` stands for any text and `?` for one character.
#[derive(Clone, Debug)]
#[must_use]
pub struct Override {
    page: Option<String>,
    locator: Option<String>,
    values: Vec<(String, Value)>,
}

impl Override {
    /// For every locator on the pages that match, such as `/checkout*`.
    pub fn page(pattern: impl Into<String>) -> Self {
        Self { page: Some(pattern.into()), locator: None, values: Vec::new() }
    }

    /// For the locators whose selector matches, such as `#pay*`, on every page.
    pub fn locator(pattern: impl Into<String>) -> Self {
        Self { page: None, locator: Some(pattern.into()), values: Vec::new() }
    }

    /// Narrows it to the pages that match.
    pub fn on_page(self, pattern: impl Into<String>) -> Self {
        Self { page: Some(pattern.into()), ..self }
    }

    /// Gives one setting, by its full name, such as `gate.confidence`.
    pub fn set(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.values.push((key.into(), value.into()));
        self
    }

    pub(super) fn into_layer(self) -> Result<Layer, String> {
        let checked = |(key, value): (String, Value)| Assignment::in_override(&key, value, Source::Code);
        Ok(Layer {
            pages: self.page.as_deref().map(Pattern::of_page).into_iter().collect(),
            locators: self.locator.as_deref().map(Pattern::new).into_iter().collect(),
            ..Layer::of(self.values.into_iter().map(checked).collect::<Result<_, _>>()?)
        })
    }
}
