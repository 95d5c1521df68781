//! How far a signal has come on its way into the tests.

use locum_strategies::decision::Outcome;
use locum_strategies::suggest::Grade;

use super::run::Run;
use super::signal::Signal;
use super::{DecidedBy, Verdict, Writing};

/// What a signal is waiting for. What needs a person most comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    /// A person's verdict.
    Open,
    /// An edit of the test or the application, as a person has rejected what locum offered.
    Rejected,
    /// An edit of the locator that `locum fix` cannot make.
    ByHand,
    /// A run that checks the locator which a person has named.
    Named,
    /// `locum fix`.
    Ready,
    /// A recording, as its tests passed without the element.
    Unneeded,
    /// Nothing: a person has accepted what its locator now matches.
    Kept,
    /// Nothing: the tests have its new locator.
    Written,
}

impl Run {
    pub fn standing(&self, signal: &Signal) -> Standing {
        let is_doubted = signal.decided_by != Some(DecidedBy::Person)
            && (signal.suspect || signal.grade() == Some(Grade::Weak));
        match signal.verdict {
            _ if signal.is_fixed => Standing::Written,
            _ if signal.named.is_some() => Standing::Named,
            Some(Verdict::Rejected) => Standing::Rejected,
            Some(Verdict::Accepted) if signal.outcome == Outcome::Drifted => Standing::Kept,
            _ if self.passed_without(signal) => Standing::Unneeded,
            _ if signal.decided_by.is_none() || is_doubted => Standing::Open,
            _ if signal.suggestion.is_none() || signal.writing == Writing::ByHand => Standing::ByHand,
            _ => Standing::Ready,
        }
    }

    /// Its signals that have this standing.
    pub fn standing_at(&self, standing: Standing) -> impl Iterator<Item = &Signal> {
        self.signals.iter().filter(move |signal| self.standing(signal) == standing)
    }
}
