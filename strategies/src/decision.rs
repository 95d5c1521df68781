//! What the chain and its gate concluded, and why.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::doubts::Evidence;
use crate::locator::Locator;
pub use crate::rule::{Rule, Veto};
pub use crate::settings::Strategy;

/// What became of a locator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It missed, and its element was found another way.
    Healed,
    /// It still matches, but its element is now elsewhere.
    Drifted,
    /// It missed, and more than one element could be the one.
    Ambiguous,
    /// It missed, and nothing on the page is its element.
    Gone,
}

impl Outcome {
    /// Whether the test got no element.
    pub fn is_refusal(self) -> bool {
        matches!(self, Self::Ambiguous | Self::Gone)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// What a link looks at. The gate knows links by this alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sees {
    /// The markup. It needs no screenshot.
    Tree,
    /// The same picture in the same place.
    Place,
    /// The same drawing, anywhere.
    Picture,
    /// The same words, read from the screen.
    Text,
    /// What an icon shows, however it is drawn. It is asked only of an element with no name that looks different.
    Icon,
}

/// What a link says of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Descriptor {
    /// Its name in settings and reports.
    pub name: Strategy,
    /// What it sees.
    pub sees: Sees,
    /// The Cargo feature that it needs and this build lacks.
    pub missing_feature: Option<&'static str>,
}

/// An element that was considered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// Its index in the scene.
    pub node: usize,
    /// What it is, in a few words, such as `button "Save"`.
    pub summary: String,
    /// How alike it is to the baseline in the tree, from 0 to 1.
    pub likeness: f32,
    /// The score from each link that looked at it, from 0 to 1.
    pub scores: BTreeMap<Strategy, f32>,
    /// The links' support less its doubts, from 0 to 1.
    pub confidence: f32,
    /// What ruled it out.
    pub veto: Option<Veto>,
    /// All that was observed of it. A case of format 1 has none.
    #[serde(default)]
    pub evidence: Option<Evidence>,
}

/// A candidate that a person would probably choose, and that was not proved to be the element.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    /// The element, or a list's members, by index in the scene.
    pub nodes: Vec<usize>,
    /// What it is, in a few words.
    pub summary: String,
    /// What agrees, such as "the same label".
    pub agreed: Vec<String>,
    /// Every rule that it breaks.
    pub unproved: Vec<Veto>,
    /// Whether something says that it is another thing.
    pub contradicted: bool,
    /// Whether it looks as if it destroys something, and the recorded element did not.
    pub destructive: bool,
    /// Whether it has the recorded label, key or contents. A list must have each recorded member.
    #[serde(default)]
    pub keeps_name: bool,
    /// Whether the locator may be asking for a state that it is not in.
    #[serde(default)]
    pub may_lack_state: bool,
    /// Whether the locator plainly asks for one.
    #[serde(default)]
    pub asks_for_state: bool,
}

/// The result of running the chain on one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    /// What became of the locator.
    pub outcome: Outcome,
    /// The rule that accepted or refused.
    pub rule: Rule,
    /// The same, in plain words.
    pub reason: String,
    /// The elements that the locator means, by index in the scene. A refusal has none.
    pub nodes: Vec<usize>,
    /// The link at which the gate was satisfied.
    pub strategy: Option<Strategy>,
    /// The best candidate's confidence, from 0 to 1.
    pub confidence: f32,
    /// The index of the baseline's variant that decided.
    pub variant: usize,
    /// The best few candidates, those still standing first.
    pub candidates: Vec<Candidate>,
    /// Links that could not run, each with the cause.
    pub skipped: BTreeMap<Strategy, String>,
    /// For a refusal, the most plausible candidate.
    #[serde(default)]
    pub proposal: Option<Proposal>,
    /// The next most plausible.
    #[serde(default)]
    pub runners_up: Vec<Proposal>,
}

impl Decision {
    /// The elements that it chose, and those that it proposed.
    pub fn offered(&self) -> impl Iterator<Item = usize> {
        let proposed = self.proposal.iter().chain(&self.runners_up).flat_map(|proposal| &proposal.nodes);
        self.nodes.iter().chain(proposed).copied()
    }

    /// The elements that a person's own locator has found.
    pub fn named(nodes: Vec<usize>, locator: &Locator) -> Self {
        let reason = format!("a person has said that it is {locator}");
        Self { nodes, confidence: 1.0, ..Self::new(Outcome::Healed, Rule::Named, reason) }
    }

    pub(crate) fn new(outcome: Outcome, rule: Rule, reason: String) -> Self {
        let (nodes, candidates, skipped) = Default::default();
        Self {
            outcome,
            rule,
            reason,
            nodes,
            strategy: None,
            confidence: 0.0,
            variant: 0,
            candidates,
            skipped,
            proposal: None,
            runners_up: Vec::new(),
        }
    }
}
