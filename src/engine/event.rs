//! What a driver tells the engine of a test, and what the engine answers.

use locum_strategies::locator::{Locator, counts_places, is_key_alone};
use locum_strategies::settings::Attributes;
use serde::{Deserialize, Serialize};

use super::journal::stacks::Frame;

/// An element or a shadow root that the test can hold.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Element {
    /// The driver's own name for it.
    pub id: String,
    pub is_shadow_root: bool,
}

impl Element {
    pub fn new(id: &str) -> Self {
        Self { id: id.to_owned(), is_shadow_root: false }
    }

    pub fn shadow_root(id: &str) -> Self {
        Self { id: id.to_owned(), is_shadow_root: true }
    }
}

/// The test that is at work, where its client says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Caller {
    /// The name that its runner knows it by.
    pub test: String,
    /// The line of the test that was running, as `file:line`.
    pub site: Option<String>,
    /// Whether the test is over, and this is its clean-up.
    #[serde(skip)]
    pub is_teardown: bool,
}

/// Where a find's call stack is to be had.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum CallStack {
    #[default]
    Unknown,
    /// The client sent it, innermost frame first.
    Sent(Vec<Frame>),
    /// The test runs in this process, and awaits the find.
    InProcess,
}

/// What a test looks for.
#[derive(Clone, Debug)]
pub(crate) struct FindRequest {
    pub locator: Locator,
    /// Whether the test asked for every match.
    pub plural: bool,
    /// Whether the test asserts that there is no such element. It is then given none.
    pub expects_none: bool,
    /// What to search under, if not the whole page.
    pub root: Option<Element>,
    /// Whether the locator is a key alone, and says nothing of its element's state or text.
    pub keyed: bool,
    /// Whether the locator counts places, and so may slide onto a neighbour.
    pub counts_places: bool,
    /// The attributes that exist for tests.
    pub test_ids: Vec<String>,
    pub stack: CallStack,
}

impl FindRequest {
    pub fn new(locator: Locator, plural: bool, root: Option<Element>, attributes: &Attributes) -> Self {
        let (keyed, counts_places) = (is_key_alone(&locator, attributes), counts_places(&locator));
        let (test_ids, stack) = (attributes.test_ids.clone(), CallStack::Unknown);
        Self { locator, plural, expects_none: false, root, keyed, counts_places, test_ids, stack }
    }
}

/// What a test is about to do, where that ends the step before it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Intent {
    /// It will click or type. With no element, the keys go to what has the focus.
    Operate { element: Option<Element>, is_typing: bool },
    /// It will leave the page, or close it.
    Leave,
}

/// Something that a test has done, other than a find.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Event {
    /// It clicked an element, typed into it or pointed at it.
    Operated(Element),
    /// It sent keys to a field, or else to what has the focus. They count even if the driver refused them.
    Typed { field: Option<Element>, text: String },
    /// It read the text or an attribute of these.
    Read { elements: Vec<Element>, answer: String },
    /// It answered a dialog of the browser's.
    ClosedDialog,
    /// It opened an address, went back or forward, or loaded the page again.
    Navigated,
    /// It asked for an element's shadow root.
    EnteredShadow { host: Element, root: Element },
    /// It looked for an element in a way that locum can neither record nor heal.
    Sought { locator: Locator, is_found: bool },
    /// It did something that may have changed the page.
    Acted,
}

/// What a find is to answer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Verdict {
    /// What the driver answered.
    Stands,
    /// These elements, in place of the driver's. With none, the find misses.
    Give(Vec<Element>),
    /// The find misses, for this reason.
    Refuse(String),
}

impl Verdict {
    /// What the test gets, where the driver found `matches`.
    pub fn elements<'a>(&'a self, matches: &'a [Element]) -> &'a [Element] {
        match self {
            Self::Stands => matches,
            Self::Give(elements) => elements,
            Self::Refuse(_) => &[],
        }
    }
}
