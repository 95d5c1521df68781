//! Every setting, with its default in one commented file.

mod kinds;
mod patterns;
mod strategy;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

pub(crate) use kinds::AttributeKind;
pub use patterns::Patterns;

pub(crate) use self::kinds::ACCESSIBILITY_ID;
pub use self::strategy::Strategy;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// The default settings, as the commented TOML that `locum init` writes.
pub const DEFAULTS: &str = include_str!("defaults.toml");

/// Declares a table of settings: complete, and open to growth.
macro_rules! table {
    ($(#[$doc:meta])* $name:ident { $($(#[$meta:meta])* $field:ident: $kind:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub struct $name { $($(#[$meta])* pub $field: $kind,)* }
    };
}

table! {
    /// All settings. The fields follow the tables of `locum.toml`.
    Settings {
        /// What happens when a locator misses.
        mode: Mode,
        /// The bars that a heal must clear.
        gate: Gate,
        /// The links of the chain.
        strategies: Strategies,
        /// How much each doubt counts against a candidate, by name.
        #[serde(default = "default_doubts")]
        doubts: BTreeMap<String, f32>,
        /// What finds controls by their look.
        #[serde(default = "default_detector")]
        detector: Detector,
        /// What attributes mean.
        attributes: Attributes,
        /// How a new locator is chosen.
        suggestions: Suggestions,
        /// What counts as one page.
        pages: Pages,
        /// What is left alone.
        ignore: Ignore,
        /// What is never stored.
        redact: Redact,
        /// The text model that may be asked.
        #[serde(default = "default_model")]
        model: Model,
        /// How much run output is kept.
        runs: Runs,
    }
}

static PARSED: LazyLock<Settings> =
    LazyLock::new(|| toml::from_str(DEFAULTS).expect("a test proves that the defaults parse"));

impl Settings {
    /// Whether `ignore.pages` names a page.
    #[doc(hidden)]
    pub fn ignores_page(&self, page: &str) -> bool {
        self.ignore.pages.iter().any(|pattern| Pattern::of_page(pattern).matches(page))
    }

    /// The most that a doubt can weigh. Far less is enough to stop any heal.
    #[doc(hidden)]
    pub const HEAVIEST_DOUBT: f32 = 10.0;
}

impl Default for Settings {
    fn default() -> Self {
        PARSED.clone()
    }
}

/// What happens when a locator misses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mode {
    /// Heal, and record what has no baseline.
    Heal,
    /// Fail as the driver would, with the suggestion in the message.
    Strict,
    /// Refresh baselines, and never heal.
    Record,
    /// Do nothing.
    Off,
}

table! {
    /// The bars that a heal must clear.
    Gate {
        /// The confidence that a heal needs.
        confidence: f32,
        /// How far the best candidate must lead the next.
        margin: f32,
        /// The least likeness of a candidate.
        likeness: f32,
        /// The vetoes that do not apply.
        #[serde(default)]
        waive: Vec<Rule>,
        /// Milliseconds after which the links that look at the screen are skipped.
        budget_ms: u64,
    }
}

/// The links of the chain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Strategies {
    /// The same picture in the same place.
    pub pixel: Link,
    /// The same picture elsewhere.
    pub template: Link,
    /// The same label or caption, read from the screen.
    pub ocr: Ocr,
    /// The match of the whole page.
    pub lcs: Link,
    /// Every other link's table, by name. It has `weight`, `threshold`, and whatever the link reads.
    #[serde(flatten)]
    pub others: BTreeMap<String, toml::Table>,
}

impl Strategies {
    /// The name of each table under `[strategies]` in the defaults.
    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        ["pixel", "template", "ocr", "lcs"]
            .into_iter()
            .chain(PARSED.strategies.others.keys().map(String::as_str))
    }

    /// The weight and threshold of one link. A link with no table is off.
    pub fn link(&self, strategy: Strategy) -> Link {
        match strategy.0 {
            "pixel" => self.pixel.clone(),
            "template" => self.template.clone(),
            "ocr" => Link { weight: self.ocr.weight, threshold: self.ocr.threshold },
            "lcs" => self.lcs.clone(),
            other => {
                let number = |key| self.others.get(other)?.get(key)?.clone().try_into().ok();
                Link {
                    weight: number("weight").unwrap_or(0.0),
                    threshold: number("threshold").unwrap_or(1.0),
                }
            }
        }
    }
}

table! {
    /// How much one link is believed.
    Link {
        /// Scales the link's score; 0 turns it off.
        weight: f32,
        /// A lower score counts as nothing.
        threshold: f32,
    }
}

table! {
    /// The link that reads the screen.
    Ocr {
        /// Scales the link's score; 0 turns it off.
        weight: f32,
        /// A lower score counts as nothing.
        threshold: f32,
        /// Tesseract's language codes.
        languages: Vec<String>,
    }
}

table! {
    /// What finds controls by their look.
    Detector {
        /// The path of a team's own model, or nothing for the built-in one.
        model: String,
        /// The least confidence of a control.
        confidence: f32,
    }
}

fn default_doubts() -> BTreeMap<String, f32> {
    PARSED.doubts.clone()
}

fn default_detector() -> Detector {
    PARSED.detector.clone()
}

table! {
    /// What attributes mean.
    Attributes {
        /// Attributes that exist for tests.
        test_ids: Vec<String>,
        /// Values that a tool made up.
        generated: Patterns,
    }
}

table! {
    /// How a new locator is chosen.
    Suggestions {
        /// The kinds to suggest, best first.
        prefer: Vec<SuggestionKind>,
        /// The language of a web locator.
        #[serde(default)]
        language: SuggestionLanguage,
    }
}

/// The language in which web locators are suggested.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SuggestionLanguage {
    /// That of the old locator for an edit of it. Otherwise CSS, unless only XPath can say it.
    #[default]
    Any,
    /// Only CSS, which cannot name a text.
    Css,
    /// Only XPath, but for a search in a shadow root.
    Xpath,
}

/// What a suggested locator relies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SuggestionKind {
    /// An attribute in `attributes.test_ids`.
    TestId,
    /// The id.
    Id,
    /// The name in a form.
    Name,
    /// A label given as an attribute, such as `aria-label`.
    Label,
    /// The tag and its text.
    Text,
    /// Where a link leads.
    Link,
    /// A class.
    Class,
}

table! {
    /// What counts as one page.
    Pages {
        /// Paths with `*`, each of which is one page.
        patterns: Vec<String>,
        /// Query keys that tell pages apart.
        query_keys: Vec<String>,
    }
}

table! {
    /// What is neither recorded nor healed.
    Ignore {
        /// Patterns with `*`, for a locator's value.
        locators: Vec<String>,
        /// Patterns with `*`, for a page.
        pages: Vec<String>,
    }
}

table! {
    /// What is never stored.
    Redact {
        /// Text to replace.
        patterns: Patterns,
        /// CSS selectors of elements whose text is dropped.
        selectors: Vec<String>,
    }
}

table! {
    /// A text model behind an OpenAI-compatible server.
    Model {
        /// The server's address, or nothing for no model.
        url: String,
        /// The model's name there.
        name: String,
        /// The environment variable that holds the key.
        key_env: String,
        /// How long one answer may take.
        timeout_seconds: u64,
        /// The price, where the server gives no cost.
        dollars_per_million_tokens: f32,
    }
}

fn default_model() -> Model {
    PARSED.model.clone()
}

table! {
    /// How much run output is kept.
    Runs {
        /// How many runs stay on disk.
        keep: usize,
        /// The most that one process saves of scenes in one run.
        scenes_megabytes: u64,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_defaults_tell_made_up_values_from_chosen_ones() {
        let generated = Settings::default().attributes.generated;
        for value in ["ember417", ":r1:", "css-1x2y3z", "input-17", "mat-input-3", "Button_root__a1b2c"] {
            assert!(generated.is_match(value), "{value}");
        }
        for value in ["save", "address2", "col-md-12", "next-1", "h1", "oauth2-login", "input-group", "i18n"]
        {
            assert!(!generated.is_match(value), "{value}");
        }
    }
}
