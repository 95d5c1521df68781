//! A locator as a source file has it.

/// The code of a locator, and what to put in its place, such as `By::Css("#a")` and `By::XPath("//a")`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Respelling {
    pub old: String,
    pub new: String,
}

/// Whether `locum fix` can write what a signal offers, once that is accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Writing {
    #[default]
    Ready,
    /// Its place serves other signals too, and those need a verdict first.
    AfterOthers,
    ByHand,
}
