//! Locators: what they assert, and how text is put into one.

mod claims;
mod css;
mod quote;
mod xpath;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use claims::{Claims, Comparison, Compound, Test};
pub use quote::{css_identifier, css_string, xpath_string};

use crate::model::settings::Attributes;

/// A locator as WebDriver sends it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Locator {
    /// The location strategy, such as `css selector`.
    pub using: String,
    /// The selector.
    pub value: String,
}

impl Locator {
    /// A locator of any strategy.
    pub fn new(using: impl Into<String>, value: impl Into<String>) -> Self {
        Self { using: using.into(), value: value.into() }
    }

    /// A CSS selector.
    pub fn css(value: impl Into<String>) -> Self {
        Self::new("css selector", value)
    }

    /// An XPath expression.
    pub fn xpath(value: impl Into<String>) -> Self {
        Self::new("xpath", value)
    }

    /// Whether it is an id, a test id or a name alone, and so says nothing of a state or a text.
    pub fn is_key(&self, attributes: &Attributes) -> bool {
        let is_key =
            |test: &Test| matches!(test, Test::Attribute(name, ..) if attributes.kind(name).is_key());
        let all = Claims::of(self);
        let steps: Vec<_> = all.iter().flat_map(|claims| &claims.steps).collect();
        matches!(steps[..], [only] if !only.tests.is_empty() && only.tests.iter().all(is_key))
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.using.as_str() {
            "css selector" | "xpath" => formatter.write_str(&self.value),
            using => write!(formatter, "{using} \"{}\"", self.value),
        }
    }
}
