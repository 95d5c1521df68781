//! An element's ancestors, stored as one line that reads like a selector.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// One ancestor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// Its tag.
    pub tag: String,
    /// Its id, or nothing.
    pub id: String,
    /// Its first few classes.
    pub classes: Vec<String>,
    /// Its place among siblings of the same tag, from 1.
    pub position: usize,
}

impl Step {
    /// A step. The marks that separate the parts of a stored path become `_`.
    pub fn new<'a>(tag: &str, id: &str, classes: impl Iterator<Item = &'a str>, position: usize) -> Self {
        let plain = |text: &str| text.replace(|mark: char| "#.:".contains(mark) || mark.is_whitespace(), "_");
        Self { tag: plain(tag), id: plain(id), classes: classes.map(plain).collect(), position }
    }

    fn parse(text: &str) -> Self {
        let (text, position) = text.split_once(':').unwrap_or((text, "1"));
        let mut parts = text.split('.');
        let head = parts.next().unwrap_or_default();
        let (tag, id) = head.split_once('#').unwrap_or((head, ""));
        Self::new(tag, id, parts, position.parse().unwrap_or(1))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.tag)?;
        if !self.id.is_empty() {
            write!(formatter, "#{}", self.id)?;
        }
        self.classes.iter().try_for_each(|class| write!(formatter, ".{class}"))?;
        if self.position == 1 { Ok(()) } else { write!(formatter, ":{}", self.position) }
    }
}

/// An element's nearest ancestors, outermost first, such as `main form#login.card div:2`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Path(pub Vec<Arc<Step>>);

impl Path {
    /// The ancestors' tags, outermost first.
    pub(crate) fn tags(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|step| step.tag.as_str())
    }
}

impl From<String> for Path {
    fn from(text: String) -> Self {
        Self(text.split_whitespace().map(|step| Arc::new(Step::parse(step))).collect())
    }
}

impl From<Path> for String {
    fn from(path: Path) -> Self {
        path.0.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
    }
}
