//! Why a locator is not written.

use locum_strategies::locator::Locator;
use locum_strategies::suggest::Weakness;

use crate::mend::signals::Place;
use crate::mend::source::Unfit;

/// A first `String` is the page. A `String` within a command is a signal's id and the flags of its run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum Obstacle {
    #[error("it still works on {0}")]
    StillWorks(String),
    #[error(
        "it is also recorded on {0}, where this run did not heal it; \
         run the whole suite, and `locum prune` if no test uses it there"
    )]
    NotReached(String),
    #[error("it was not healed on {0}: {1}")]
    NotHealed(String, String),
    #[error("its heal on {0} was rejected")]
    Rejected(String),
    #[error("what it now matches on {0} was accepted")]
    DriftAccepted(String),
    #[error("it drifted on {0}; `locum fix {1}` points it at its old element")]
    Drifted(String, String),
    #[error("its heal on {0} is suspect; if the heal was right, run `locum accept {1}` first")]
    Suspect(String, String),
    #[error("its heals on {0} suggested different locators, such as {1}")]
    HealsDiffer(String, Locator),
    #[error("no locator singles its element out on {0}")]
    NoLocator(String),
    #[error("its suggestion {0} is weak, as {1}; write a better one, or run `locum fix --write {2}`")]
    Weak(Locator, Weakness, String),
    #[error("its uses need different locators, such as {0} and {1}")]
    UsesDiffer(Locator, Locator),
    #[error("it was not found in the sources; change it to {0}")]
    NotFound(Locator),
    #[error("this place may not be where it comes from")]
    Unsure,
    #[error("this place did not run")]
    Idle,
    #[error("the string is also used at {0}")]
    OtherUse(Place),
    #[error("this place also builds {0}, and {1}")]
    Sibling(Locator, Box<Obstacle>),
    #[error("it is built at run time, and no one change serves all of its arguments")]
    ArgumentsDiffer,
    #[error("another part of it is being changed; run the tests, and then this command, again")]
    Overlap,
    #[error(transparent)]
    Unfit(#[from] Unfit),
}

impl Obstacle {
    /// Whether a person may well know better, and so is told how to approve the place.
    pub fn is_a_doubt(&self) -> bool {
        match self {
            Self::Sibling(_, obstacle) => obstacle.is_a_doubt(),
            other => matches!(other, Self::NotReached(_) | Self::Unsure | Self::Idle | Self::OtherUse(_)),
        }
    }

    /// Whether it is about one place, and not about all uses of the locator.
    pub fn is_of_place(&self) -> bool {
        matches!(
            self,
            Self::Unsure
                | Self::Idle
                | Self::OtherUse(_)
                | Self::Sibling(..)
                | Self::ArgumentsDiffer
                | Self::Overlap
                | Self::Unfit(_)
        )
    }
}
