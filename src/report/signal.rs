//! A maintenance signal: one key that needs a person's attention.

use std::path::PathBuf;

use locum_strategies::model::decision::{Outcome, Rule, Strategy};
use locum_strategies::model::locator::Locator;
use serde::Serialize;

use super::run::RunError;
use crate::journal::saved::SavedCase;
use crate::key::Key;
use crate::review::Verdict;

/// One key that needs attention. `docs/report.schema.json` describes its JSON.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Signal {
    /// The [id](Key::id) of its key.
    pub id: String,
    pub outcome: Outcome,
    #[serde(flatten)]
    pub key: Key,
    pub suggestion: Option<Locator>,
    /// What other heals of this key suggested, where they disagree.
    pub other_suggestions: Vec<Locator>,
    pub strategy: Option<Strategy>,
    pub confidence: f32,
    pub rule: Rule,
    pub reason: String,
    pub changes: Vec<String>,
    /// The named tests in which it had this outcome.
    pub tests: Vec<String>,
    /// How many times it had this outcome.
    pub count: usize,
    /// Whether, after a heal, the driver matched another element in the same document.
    pub suspect: bool,
    /// What a person said of it, once [`crate::review::mark`] has looked.
    pub verdict: Option<Verdict>,
    /// Where the locator is written, once the sources have been searched.
    pub sources: Vec<Place>,
    /// The run's folder and the name of the saved case.
    #[serde(skip)]
    pub case: Option<(PathBuf, String)>,
}

/// A place in a source file. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Place {
    /// From the working directory, with forward slashes.
    pub file: String,
    pub line: usize,
    pub column: usize,
}

impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)
    }
}

impl Signal {
    /// The decision that it shows, with all that it was made from.
    pub fn saved(&self) -> Result<SavedCase, RunError> {
        let (run, name) = self.case.as_ref().ok_or_else(|| RunError::NoCase(self.id.clone()))?;
        Ok(SavedCase::read(run, name)?)
    }

    /// Its page, frame and scope, in words.
    pub fn setting(&self) -> String {
        setting(&self.key)
    }
}

/// A key's page, frame and scope, in words.
pub(crate) fn setting(key: &Key) -> String {
    let frame = key.frame.iter().map(|frame| format!(", in frame {frame}"));
    let scope = key.scope.iter().rev().map(|parent| format!(", under {parent}"));
    std::iter::once(key.page.clone()).chain(frame).chain(scope).collect()
}
