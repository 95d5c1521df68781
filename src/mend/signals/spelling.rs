//! A locator as a source file has it.

/// The code of a locator, and what to put in its place, such as `By::Css("#a")` and `By::XPath("//a")`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Respelling {
    pub old: String,
    pub new: String,
}
