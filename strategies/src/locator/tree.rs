//! A locator as a tree, whatever language it is written in. Each part knows its place in the text, so that it can be edited.

use std::ops::Range;

use super::condition::{Comparison, Condition, Reading, Subject};
use crate::page::scene::States;

/// A longer locator is not read.
pub(crate) const LONGEST: usize = 4096;
/// Nor are brackets nested deeper.
pub(crate) const DEEPEST: usize = 16;

/// One way to meet a locator: a selector of a comma list, or a path of a union.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Branch {
    /// Whether its first step starts at the element that is searched, and not at the document.
    pub is_relative: bool,
    /// The elements that it names, ending with the one that it finds.
    pub steps: Vec<Step>,
}

/// What a locator says of one element.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Step {
    /// How its element stands to that of the step before.
    pub axis: Axis,
    pub axis_span: Range<usize>,
    /// There is none where any will do.
    pub tag: Option<String>,
    pub tag_span: Range<usize>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Axis {
    Child,
    /// CSS's space and XPath's `//`, where a position counts among siblings.
    #[default]
    Descendant,
    /// XPath's `descendant::`, where a position counts among all.
    AllBelow,
    NextSibling,
    LaterSibling,
    EarlierSibling,
    Parent,
    Ancestor,
    Following,
    Preceding,
    Itself,
    /// Anything else inside its parent, as UiAutomator's `fromParent` has it.
    Around,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part {
    pub test: Test,
    pub span: Range<usize>,
    /// What to delete with it, such as its brackets or its `and`.
    pub removal: Range<usize>,
}

/// One assertion.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Test {
    Is(Named),
    State(States),
    Position(Position),
    Tag(String),
    /// It has this ARIA role.
    Role(String),
    /// It is a heading of this level.
    Level(u32),
    /// Assistive technology is told of it.
    Exposed,
    /// Not all of these hold.
    Not(Vec<Test>),
    /// All of one of these lists hold.
    Any(Vec<Vec<Test>>),
    /// One of these leads from it to an element.
    Has(Vec<Branch>),
    /// Something that only the page can check, as it was written.
    Unknown(String),
}

/// A condition as it is written.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Named {
    pub condition: Condition,
    /// The attribute's name, or what reads the text. `.a` and `#a` have none.
    pub subject: Option<Range<usize>>,
    /// The value, without its quotes.
    pub value: Range<usize>,
    pub quote: Option<char>,
}

/// The places `every * n + first`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub every: i64,
    pub first: i64,
    pub from_end: bool,
    pub among: Among,
}

/// What a position counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Among {
    Siblings,
    SiblingsOfTag,
    /// Those that the step's axis and its earlier parts give.
    Axis,
    /// All matches so far, as in `(//li)[2]`.
    Matches,
}

impl Position {
    /// A position that the scene cannot count.
    pub const ANY: Self = Self { every: 1, first: 1, from_end: false, among: Among::Axis };

    pub fn nth(first: i64, among: Among) -> Self {
        Self { every: 0, first, from_end: false, among }
    }

    pub fn last(among: Among) -> Self {
        Self { from_end: true, ..Self::nth(1, among) }
    }

    /// `index` counts from 0.
    pub fn holds(self, index: usize, count: usize) -> bool {
        let place = if self.from_end { count - index } else { index + 1 } as i64;
        let past = place.saturating_sub(self.first);
        past == 0 || (past.checked_rem(self.every) == Some(0) && (past > 0) == (self.every > 0))
    }
}

impl Test {
    pub fn of(condition: Condition) -> Self {
        Self::Is(Named { condition, subject: None, value: 0..0, quote: None })
    }

    pub fn attribute(name: &str, comparison: Comparison, value: impl Into<String>) -> Self {
        Self::of(Condition::attribute(name, comparison, value))
    }

    pub fn class(class: &str) -> Self {
        Self::of(Condition::class(class))
    }

    /// A test of the words that an element shows.
    pub fn shows(comparison: Comparison, text: impl Into<String>) -> Self {
        Self::of(Condition::new(Subject::Text(Reading::Shown), comparison, text))
    }

    pub fn condition(&self) -> Option<&Condition> {
        if let Self::Is(named) = self { Some(&named.condition) } else { None }
    }

    /// Every condition in it that is not denied.
    pub fn conditions(&self) -> Vec<&Condition> {
        match self {
            Self::Is(named) => vec![&named.condition],
            Self::Any(arms) => arms.iter().flatten().flat_map(Self::conditions).collect(),
            Self::Has(branches) => {
                branches.iter().flat_map(Branch::tests).flat_map(Self::conditions).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl From<Test> for Part {
    fn from(test: Test) -> Self {
        Self { test, span: 0..0, removal: 0..0 }
    }
}

impl Part {
    pub fn named(&self) -> Option<&Named> {
        if let Test::Is(named) = &self.test { Some(named) } else { None }
    }
}

impl Step {
    /// A step that stands in no text.
    pub fn new(tag: Option<&str>, tests: Vec<Test>) -> Self {
        Self {
            tag: tag.map(str::to_owned),
            parts: tests.into_iter().map(Part::from).collect(),
            ..Self::default()
        }
    }

    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        self.parts.iter().map(|part| &part.test)
    }

    /// Its tests, with its tag as one of them.
    pub fn as_tests(&self) -> Vec<Test> {
        self.tag.clone().map(Test::Tag).into_iter().chain(self.tests().cloned()).collect()
    }

    /// Its own conditions, without those inside other tests.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.tests().filter_map(Test::condition)
    }

    /// Whether it counts siblings. Picking one of all the matches is no such count.
    pub fn has_position(&self) -> bool {
        self.tests().any(|test| matches!(test, Test::Position(at) if at.among != Among::Matches))
    }
}

impl Branch {
    /// A locator that speaks of one element.
    pub fn single(tag: Option<&str>, tests: Vec<Test>) -> Self {
        Self { is_relative: false, steps: vec![Step::new(tag, tests)] }
    }

    /// Whether it is a long path of tags and positions. That was copied from a browser, and asserts nothing but which row it is.
    pub fn is_path(&self) -> bool {
        self.steps.len() > 3
            && self.steps.iter().skip(1).flat_map(Step::tests).all(|test| matches!(test, Test::Position(_)))
    }

    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        self.steps.iter().flat_map(Step::tests)
    }
}
