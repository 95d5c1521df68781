//! Locators, as one tree: what they say, what they match, and how text is put into one.

mod condition;
mod css;
mod matching;
pub mod native;
pub mod playwright;
mod quote;
mod reading;
mod tree;
mod xpath;

use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) use condition::{Comparison, Condition, Reading, Subject, css_quoted};
pub(crate) use matching::matches;
pub use quote::{css_identifier, css_string, xpath_string};
pub(crate) use reading::branches;
pub use reading::{counts_places, is_css, is_key_alone, named_in_styles, named_texts};
pub(crate) use tree::{Among, Axis, Branch, DEEPEST, LONGEST, Named, Part, Position, Step, Test};

/// A locator as its driver is sent it.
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
}

impl fmt::Display for Locator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.using.as_str() {
            "css selector" | "xpath" => formatter.write_str(&self.value),
            playwright::USING => formatter.write_str(&playwright::Style::SCRIPT.chain(&self.value)),
            using => write!(formatter, "{using} \"{}\"", self.value),
        }
    }
}
