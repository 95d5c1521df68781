//! The names of the links.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Strategies;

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
