//! Where a decision gets its screenshot: from the live page, or from a saved case.

use std::sync::Arc;

use super::decision::Strategy;
use super::picture::Screenshot;

/// What a decision may ask of the world while it is being made.
pub trait ScreenshotSource {
    /// The screenshot of the scene, if one can be had.
    fn screen(&mut self) -> Option<Arc<Screenshot>>;

    /// Whether the time budget allows a link that looks at the screen. Once false, it stays false.
    fn has_time(&mut self) -> bool;

    /// The scores that this query gave before. Weights do not change them, so fitting need not look twice.
    fn recall(&mut self, _query: &LinkQuery) -> Option<Vec<(usize, f32)>> {
        None
    }

    /// Offers the scores that a query gave, for [`recall`](Self::recall).
    fn remember(&mut self, _query: LinkQuery, _scores: &[(usize, f32)]) {}
}

/// One link's look at the screen: for which variant, and at which candidates.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LinkQuery(pub(crate) Strategy, pub(crate) Option<usize>, pub(crate) Vec<usize>);

/// A screenshot that was saved, and so answers as it did.
#[derive(Clone, Debug, Default)]
pub struct SavedScreenshot {
    /// The screenshot, if one was taken.
    pub screen: Option<Arc<Screenshot>>,
    /// How many links were let in before the time budget ran out, if it did.
    pub turns: Option<usize>,
}

impl ScreenshotSource for SavedScreenshot {
    fn screen(&mut self) -> Option<Arc<Screenshot>> {
        self.screen.clone()
    }

    fn has_time(&mut self) -> bool {
        let had_time = self.turns != Some(0);
        self.turns = self.turns.map(|turns| turns.saturating_sub(1));
        had_time
    }
}
