//! What became of a locator, in a tester's words. The JSON's `outcome` is coarser.

use locum_strategies::decision::Outcome;

/// The most pressing comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Healed,
    /// A refusal whose proposal a test or a person has confirmed.
    Confirmed,
    /// A heal that strict mode kept from the test.
    Healable,
    Drifted,
    Proposed,
    NotFound,
}

/// What a refusal has to offer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Offer {
    Nothing,
    Proposal,
    Suggestion,
}

impl Status {
    pub fn of(outcome: Outcome, offer: Offer) -> Self {
        match (outcome, offer) {
            (Outcome::Healed, _) => Self::Healed,
            (Outcome::Drifted, _) => Self::Drifted,
            (_, Offer::Suggestion) => Self::Confirmed,
            (_, Offer::Proposal) => Self::Proposed,
            (_, Offer::Nothing) => Self::NotFound,
        }
    }

    /// The same, where the test was not given the heal.
    pub fn in_strict_mode(self) -> Self {
        if self == Self::Healed { Self::Healable } else { self }
    }

    /// Whether the test got no element.
    pub fn stops_a_test(self) -> bool {
        !matches!(self, Self::Healed | Self::Drifted)
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            Self::Healed => "healed",
            Self::Confirmed => "confirmed",
            Self::Healable => "healable",
            Self::Drifted => "drifted",
            Self::Proposed => "proposed",
            Self::NotFound => "not found",
        })
    }
}
