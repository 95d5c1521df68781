//! What a suite did on each release, and the truth of it. Elements are named by their index in a page's scene.

use locum_strategies::locator::Locator;
use serde::{Deserialize, Serialize};

/// The tests of one application, or one row of a table of scenarios.
#[derive(Debug, Serialize, Deserialize)]
pub struct Suite {
    /// The application's name, or the row's.
    pub name: String,
    /// What a row expects.
    #[serde(default)]
    pub expect: String,
    /// Each distinct find.
    pub questions: Vec<Question>,
    /// The release that it was written for.
    pub old: Release,
    /// The later release, on which each broken locator was given its true element.
    pub new: Release,
}

/// What a find asks for.
#[derive(Debug, Serialize, Deserialize)]
pub struct Question {
    /// The locators that found its parent, outermost first.
    pub scope: Vec<Locator>,
    /// The locator itself.
    pub locator: Locator,
    /// Whether it wants every match.
    pub plural: bool,
}

/// One run of a suite.
#[derive(Debug, Serialize, Deserialize)]
pub struct Release {
    /// What the tests did, in order.
    pub steps: Vec<Step>,
    /// The pages on which some locators must get nothing.
    pub probes: Vec<Probe>,
}

/// One step of a test.
#[derive(Debug, Serialize, Deserialize)]
pub struct Step {
    /// The test's name.
    #[serde(default)]
    pub test: String,
    /// What it did.
    #[serde(flatten)]
    pub action: Action,
}

/// What a test does. `of` holds the locators that led to the element, outermost first.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
#[expect(missing_docs, reason = "each is WebDriver's command of that name")]
pub enum Action {
    Start,
    Open,
    Find(Find),
    Click { of: Vec<Locator> },
    Clear { of: Vec<Locator> },
    Point { of: Vec<Locator> },
    Type { of: Vec<Locator>, text: String },
    Read { of: Vec<Locator> },
    End,
}

/// A find, with the page as it was then.
#[derive(Debug, Serialize, Deserialize)]
pub struct Find {
    /// The index of its question.
    pub asked: usize,
    /// The index of the page in the pack.
    pub page: usize,
    /// The element that it searched in. One in a shadow tree is in no scene.
    #[serde(default)]
    pub root: Option<usize>,
    /// What its locator matched.
    pub matched: Vec<usize>,
    /// What it should get.
    pub answers: Truth,
}

/// The right answers: for each of an answer's elements, those that may stand for it. With none, nothing is right.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Truth(pub Vec<Vec<Vec<usize>>>);

impl Truth {
    /// Whether the page has the element.
    pub fn is_there(&self) -> bool {
        !self.0.is_empty()
    }

    /// Whether these elements are a right answer.
    pub fn accepts(&self, nodes: &[usize]) -> bool {
        self.0.iter().any(|answer| {
            answer.len() == nodes.len() && answer.iter().zip(nodes).all(|(alike, node)| alike.contains(node))
        })
    }
}

/// A page that lacks some locators' elements.
#[derive(Debug, Serialize, Deserialize)]
pub struct Probe {
    /// The index of the page in the pack.
    pub page: usize,
    /// How it was broken on purpose, unless it is another state of the working application.
    pub damage: Option<Damage>,
    /// The index of each question that has no answer here, with the element to search in.
    pub lacking: Vec<(usize, usize)>,
}

/// A way to break a page where a locator's element is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Damage {
    /// The element is gone.
    Removed,
    /// An error stands in its place.
    Error,
    /// The page stops just before it.
    Loading,
    /// Its row holds another record.
    Swapped,
}
