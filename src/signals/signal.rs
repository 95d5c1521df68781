//! A maintenance signal: one key that needs a person's attention.

use std::path::PathBuf;

use locum_strategies::model::decision::{Outcome, Rule, Strategy};
use locum_strategies::model::locator::Locator;
use locum_strategies::suggest::{Grade, causes};
use serde::Serialize;

use super::{Place, RunError, Verdict};
use crate::journal::ProposedLocator;
use crate::journal::saved::SavedCase;
use crate::key::Key;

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
    /// For a refusal, the candidate that a person would probably choose.
    pub proposal: Option<ProposedLocator>,
    /// The next most plausible.
    pub runners_up: Vec<ProposedLocator>,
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
    /// What a person said of it, once the reviews have been read.
    pub verdict: Option<Verdict>,
    /// Where the locator is written, once the sources have been searched.
    pub sources: Vec<Place>,
    /// The run's folder and the name of the saved case.
    #[serde(skip)]
    pub case: Option<(PathBuf, String)>,
}

impl Signal {
    /// The locator that may take the broken one's place: the suggestion, or else the proposal.
    fn offer(&self) -> Option<&Locator> {
        self.suggestion.as_ref().or(self.proposal.as_ref().map(|proposed| &proposed.locator))
    }

    /// How fit that locator is to be committed.
    pub fn grade(&self) -> Option<Grade> {
        self.offer().map(|offer| Grade::of(&self.key.locator, offer))
    }

    /// What the release changed, where that locator is an edit of the broken one.
    pub fn causes(&self) -> Vec<String> {
        self.offer().map_or_else(Vec::new, |offer| causes(&self.key.locator, offer))
    }

    /// The decision that it shows, with all that it was made from.
    pub fn saved(&self) -> Result<SavedCase, RunError> {
        let (run, name) = self.case.as_ref().ok_or_else(|| RunError::NoCase(self.id.clone()))?;
        Ok(SavedCase::read(run, name)?)
    }
}
