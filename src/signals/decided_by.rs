//! On whose word a locator may be replaced.

use serde::Serialize;

/// What says that a signal's suggestion is the element that the test means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DecidedBy {
    /// A link of the chain proved it.
    Link,
    /// A test of a repair passed with it, and so bore it out.
    Test,
    /// A person accepted it.
    Person,
}
