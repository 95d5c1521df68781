//! Where a decision gets what its scene lacks: from the live page, or from a saved case.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::decision::Strategy;
use crate::page::picture::Screenshot;

/// What a decision may ask of the world while it is being made.
pub trait PageReader {
    /// The screenshot of the scene, if one can be had.
    fn screen(&mut self) -> Option<Arc<Screenshot>>;

    /// Whether the time budget allows a link that looks at the screen. Once false, it stays false.
    fn has_time(&mut self) -> bool;

    /// Whether the scripts that the page has loaded hold a value, if they can be read.
    fn scripts_hold(&mut self, value: &str) -> Option<bool>;

    /// The scores that this query gave before. Weights do not change them, so fitting need not look twice.
    fn recall(&mut self, _query: &LinkQuery) -> Option<Vec<(usize, f32)>> {
        None
    }

    /// Offers the scores that a query gave, for [`recall`](Self::recall).
    fn remember(&mut self, _query: LinkQuery, _scores: &[(usize, f32)]) {}
}

/// One link's look at the screen: for which variant, and at which candidates.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LinkQuery(pub(crate) Strategy, pub(crate) usize, pub(crate) Vec<usize>);

/// What a page answered, saved so that it answers the same again.
#[derive(Clone, Debug, Default)]
pub struct SavedPage {
    /// The screenshot, if one was taken.
    pub screen: Option<Arc<Screenshot>>,
    /// How many links were let in before the time budget ran out, if it did.
    pub turns: Option<usize>,
    /// For each value that was looked for in the page's scripts, whether it was there.
    pub scripts: BTreeMap<String, bool>,
}

impl PageReader for SavedPage {
    fn screen(&mut self) -> Option<Arc<Screenshot>> {
        self.screen.clone()
    }

    fn has_time(&mut self) -> bool {
        let had_time = self.turns != Some(0);
        self.turns = self.turns.map(|turns| turns.saturating_sub(1));
        had_time
    }

    fn scripts_hold(&mut self, value: &str) -> Option<bool> {
        self.scripts.get(value).copied()
    }
}
