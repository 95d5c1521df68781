//! A person's verdict on a signal.

use serde::{Deserialize, Serialize};

/// What a person said of the element that a test was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    /// It is the one that the test means.
    Accepted,
    /// It is not.
    Rejected,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}
