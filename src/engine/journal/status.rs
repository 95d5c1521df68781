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

    /// What the word means, for a legend.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Healed => {
                "the locator broke, and locum found its element; the test file still needs the new one"
            }
            Self::Confirmed => "a test or a person confirmed the proposal",
            Self::Healable => "it would have healed, but the mode is strict",
            Self::Drifted => "the locator still matches, but another element",
            Self::Proposed => "the test got no element, but there is a likely candidate",
            Self::NotFound => "the test got no element, and no candidate fits",
        }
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
