//! A maintenance signal: one key that needs a person's attention.

use std::collections::BTreeMap;
use std::path::PathBuf;

use locum_strategies::decision::{Outcome, Rule, Strategy};
use locum_strategies::locator::Locator;
use locum_strategies::suggest::{Grade, causes};
use serde::Serialize;

use super::{DecidedBy, Place, Respelling, RunError, Verdict, Writing};
use crate::engine::journal::saved::SavedCase;
use crate::engine::journal::{Offer, ProposedLocator, Status};
use locum_strategies::key::Key;

/// One key that needs attention. `docs/report.schema.json` describes its JSON.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Signal {
    /// The [id](Key::id) of its key.
    pub id: String,
    pub outcome: Outcome,
    #[serde(flatten)]
    pub key: Key,
    pub suggestion: Option<Locator>,
    /// On whose word the suggestion may be written. A refusal has a suggestion only with this.
    pub decided_by: Option<DecidedBy>,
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
    /// A sentence for each assertion of absence that broke with it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dead_assertions: Vec<String>,
    /// The named tests in which it had this outcome.
    pub tests: Vec<String>,
    /// The lines of those tests that were running, as `file:line`, where the runner says.
    pub call_sites: Vec<String>,
    /// How many times it had this outcome.
    pub count: usize,
    /// Whether, after a heal, the driver matched another element in the same document, or its step did something else.
    pub suspect: bool,
    /// What a person said of it, once the reviews have been read.
    pub verdict: Option<Verdict>,
    /// Where the locator is written, once the sources have been searched.
    pub sources: Vec<Place>,
    /// The locator as it is written there, where the client sends it in another form.
    pub written: Option<String>,
    /// The code to write there for its suggestion and for each proposal, where locum knows the form.
    #[serde(skip)]
    pub respellings: BTreeMap<Locator, Respelling>,
    #[serde(skip)]
    pub writing: Writing,
    /// Why `locum fix` cannot write its suggestion.
    #[serde(skip)]
    pub obstacle: Option<String>,
    /// The locator that a person has named since the run, which no run has checked yet.
    #[serde(skip)]
    pub named: Option<Locator>,
    /// The suggestion as its run made it, whatever a person or the sources have made of that since.
    #[serde(skip)]
    pub first_suggestion: Option<Locator>,
    /// The elements of its saved page that a person pointed at. Its suggestion then finds those.
    #[serde(skip)]
    pub pointed: Option<Vec<usize>>,
    /// Whether the sources have its suggestion, and no longer its locator.
    #[serde(skip)]
    pub is_fixed: bool,
    /// Whether the mode was strict, so that its tests were not given a heal.
    #[serde(skip)]
    pub is_strict: bool,
    /// The run's folder and the name of the saved case.
    #[serde(skip)]
    pub case: Option<(PathBuf, String)>,
}

impl Signal {
    /// Its locator, as its author knows it.
    pub fn name(&self) -> String {
        self.written.clone().unwrap_or_else(|| self.key.locator.to_string())
    }

    pub fn status(&self) -> Status {
        let offer = match (&self.suggestion, &self.proposal) {
            (Some(_), _) => Offer::Suggestion,
            (None, Some(_)) => Offer::Proposal,
            (None, None) => Offer::Nothing,
        };
        let status = Status::of(self.outcome, offer);
        if self.is_strict { status.in_strict_mode() } else { status }
    }

    /// The word that reports put before it: its status, unless a person or a fix has dealt with it since.
    pub fn label(&self) -> String {
        match self.verdict {
            _ if self.is_fixed => "written".to_owned(),
            _ if self.named.is_some() => "named".to_owned(),
            Some(verdict) => verdict.to_string(),
            None if self.suspect => "suspect".to_owned(),
            None => self.status().to_string(),
        }
    }

    /// The locator that may take the broken one's place: the suggestion, or else the proposal.
    pub fn offer(&self) -> Option<&Locator> {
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

    /// Its proposal, and then the runners-up.
    pub fn proposals(&self) -> impl Iterator<Item = &ProposedLocator> {
        self.proposal.iter().chain(&self.runners_up)
    }

    /// Its [saved case](Self::saved), as if the decision had chosen the candidate that `locator` was proposed for.
    pub fn saved_choosing(&self, locator: Option<&Locator>) -> Result<SavedCase, RunError> {
        let mut saved = self.saved()?;
        let chosen =
            self.proposals().find(|one| Some(&one.locator) == locator).map(|one| &one.proposal.nodes);
        let decision = &mut saved.decision;
        // The case's own nodes are known to be in its scene.
        if let Some(proposal) =
            decision.proposal.iter().chain(&decision.runners_up).find(|one| Some(&one.nodes) == chosen)
        {
            decision.nodes = proposal.nodes.clone();
        }
        if let Some(nodes) = self.pointed.as_ref().filter(|_| locator == self.suggestion.as_ref())
            && nodes.iter().all(|&node| node < saved.case.scene.nodes.len())
        {
            saved.decision.nodes.clone_from(nodes);
        }
        Ok(saved)
    }

    /// The decision that it shows, with all that it was made from.
    pub fn saved(&self) -> Result<SavedCase, RunError> {
        let (run, name) = self.case.as_ref().ok_or_else(|| RunError::NoCase(self.id.clone()))?;
        Ok(SavedCase::read(run, name)?)
    }
}
