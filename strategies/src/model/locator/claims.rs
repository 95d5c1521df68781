//! What a locator asserts of its element, whatever language it is written in.

use crate::model::scene::States;

/// One way to meet a locator: a selector of a comma list, or a path of a union.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claims {
    /// The elements that it names, ending with the one that it finds.
    pub steps: Vec<Compound>,
}

/// What a locator says of one element.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Compound {
    /// The tag, unless any will do.
    pub tag: Option<String>,
    /// Everything else.
    pub tests: Vec<Test>,
    /// Whether the next step is inside this one, rather than beside or above it.
    pub holds_next: bool,
    /// Whether the next step is beside this one, and later in the page.
    pub precedes_next: bool,
}

/// One assertion.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Test {
    /// It has this class.
    Class(String),
    /// It has this attribute, with a value that compares so.
    Attribute(String, Comparison, String),
    /// Its text, or the text of an element inside it, compares so.
    Text(Comparison, String),
    /// It is in this state.
    State(States),
    /// It stands at some place among its siblings.
    Position,
    /// Not all of these hold.
    Not(Vec<Test>),
    /// All of one of these lists hold.
    Any(Vec<Vec<Test>>),
    /// All of these hold for some element inside it.
    Has(Vec<Test>),
    /// Something that locum cannot check, as it was written.
    Unknown(String),
}

/// How a value is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// It is the value.
    Equals,
    /// It holds the value. Every value holds the empty one.
    Contains,
    /// It starts with the value.
    Starts,
    /// It ends with the value.
    Ends,
}

impl Comparison {
    /// Whether `found` compares so to `wanted`.
    pub fn holds(self, found: &str, wanted: &str) -> bool {
        match self {
            Self::Equals => found == wanted,
            Self::Contains => found.contains(wanted),
            Self::Starts => found.starts_with(wanted),
            Self::Ends => found.ends_with(wanted),
        }
    }
}

impl Claims {
    /// A longer selector is not read.
    pub(crate) const LONGEST: usize = 4096;
    /// Nor are brackets nested deeper.
    pub(crate) const DEEPEST: usize = 16;

    /// A locator that says one thing of one element.
    pub(crate) fn single(tag: Option<&str>, test: Test) -> Self {
        Self {
            steps: vec![Compound { tag: tag.map(str::to_owned), tests: vec![test], ..Compound::default() }],
        }
    }
}
