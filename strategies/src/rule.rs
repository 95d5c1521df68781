//! The grounds on which a candidate is refused.

use std::fmt;

use serde::{Deserialize, Serialize};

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
    /// A person gave the locator that found it.
    Named,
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
