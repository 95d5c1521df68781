//! What the chain and its gate concluded, and why.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::doubts::Evidence;
use super::settings::Strategies;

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

/// The name of a link of the chain: that of its table under `[strategies]` in the default settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct Strategy(pub &'static str);

impl fmt::Display for Strategy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.0)
    }
}

impl<'de> Deserialize<'de> for Strategy {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let known = Strategies::names().find(|known| *known == name).map(Self);
        known.ok_or_else(|| serde::de::Error::custom(format!("there is no link `{name}`")))
    }
}

/// What a link's score is a witness of. The gate knows links by this alone.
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

/// The kind of veto or doubt that decided. Journals hold these, so none is ever removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Rule {
    /// Too unlike the baseline: `gate.likeness`.
    Likeness,
    /// Its label or a key means something else.
    Meaning,
    /// Its label changed, and no kept key vouches for it.
    Reworded,
    /// It is disabled, hidden or busy, and the baseline was not.
    State,
    /// It belongs to another row or card.
    Owner,
    /// It is on another screen, or in another dialog, tab, section, form or column.
    Screen,
    /// It is one of the baseline's known lookalikes, or another locator's element.
    Rival,
    /// It does not meet what the locator asserts.
    Claim,
    /// It has no label, and does not look like the baseline.
    Picture,
    /// A person rejected this heal.
    Rejected,
    /// The evidence is enough, or too little: `gate.confidence`.
    Confidence,
    /// Another candidate is too close: `gate.margin`.
    Margin,
    /// Another element is identical to it.
    Twins,
    /// The baseline's variants point at different elements.
    Variants,
    /// A list heals whole or not at all.
    List,
    /// It cannot do the recorded element's job.
    Role,
    /// Nothing but its label says that it is the same.
    Witnesses,
    /// What the locator names may still be in the release.
    Alive,
    /// The locator has matched since the page was opened.
    Worked,
    /// The locator still matches, and the question was whether that is the recorded element.
    Drift,
    /// The box or the neighbour that the locator names is still there, and it is not where the locator says.
    Order,
}

impl Rule {
    /// Whether `gate.waive` can lift a veto of this rule, which is so for those that are not certain.
    pub fn may_be_waived(self) -> bool {
        matches!(self, Self::Alive | Self::Order | Self::Owner)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// Why a candidate cannot be the element.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Veto {
    /// The rule that it broke.
    pub rule: Rule,
    /// The reason, in plain words.
    pub reason: String,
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    /// The element, or a list's members, by index in the scene.
    pub nodes: Vec<usize>,
    /// What it is, in a few words.
    pub summary: String,
    /// The witnesses that agree, such as "the same label".
    pub agreed: Vec<String>,
    /// Every rule that it breaks.
    pub unproved: Vec<Veto>,
    /// Whether a witness says that it is another thing, so that only a person can confirm it.
    pub contradicted: bool,
    /// Whether it looks as if it destroys something, and the recorded element did not.
    pub destructive: bool,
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
