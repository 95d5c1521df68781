//! On whose word a locator may be replaced.

use serde::{Serialize, Serializer};

/// What says that a signal's suggestion is the element that the test means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum DecidedBy {
    /// A link of the chain proved it.
    Link,
    /// In a repair, its step did what it did while recording. It has the id of the model that put it first, if one did.
    Test(Option<String>),
    /// A person accepted it.
    Person,
}

impl Serialize for DecidedBy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Link => serializer.serialize_str("link"),
            Self::Test(None) => serializer.serialize_str("test"),
            Self::Test(Some(model)) => serializer.collect_str(&format_args!("test, ordered by {model}")),
            Self::Person => serializer.serialize_str("person"),
        }
    }
}
