//! What one browser has seen so far.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use locum_strategies::baseline::Use;
use locum_strategies::decision::{Outcome, Rule};

use super::event::{Caller, Element};
use super::heals::Heals;
use super::journal::Finding;
use super::misses::Misses;
use super::page::Capture;
use super::scopes::Scopes;
use super::screenshot::SceneScreenshot;
use super::steps::Steps;
use super::trial::Trial;
use locum_strategies::key::Key;
use locum_strategies::page::scene::Typed;
use locum_strategies::trace::Trace;

/// A test that makes up its locators could use any number of them.
const MOST_KEYS: usize = 20_000;

#[derive(Default)]
pub(super) struct SessionState {
    /// The test that is using the browser, where the client names it with each command.
    pub caller: Option<Caller>,
    pub steps: Steps,
    /// The key and the trace of the open step, if its element was healed and it is yet to be checked.
    pub healed_step: Option<(Key, Trace)>,
    /// Why the test must fail, once a healed step has done something else.
    pub misled: Option<String>,
    pub trial: Trial,
    pub scopes: Scopes,
    pub misses: Misses,
    pub heals: Heals,
    /// The keys that have a baseline, once they were needed.
    pub recorded: Option<Vec<Key>>,
    /// What the test has typed into fields that are not for passwords, the latest first.
    pub typed: Typed,
    /// The keys that are being recorded, by the element that each found, with the most that was done to it.
    pub learning: HashMap<Element, (Key, Use)>,
    /// The element that was last operated.
    pub focused: Option<Element>,
    keys: HashMap<Key, History>,
    /// The latest refusal, until the test does anything that could change the page.
    pub refusal: Option<RecentRefusal>,
    /// The latest capture that was made for recording.
    pub capture: Option<Capture>,
    /// Whether the test has operated nothing since, as a box that is ticked leaves the markup as it was.
    pub is_capture_recent: bool,
    /// The latest screenshot that was taken for recording, after its document.
    pub screenshot: Option<(String, Arc<SceneScreenshot>)>,
}

/// A refusal's rule, and the summary of its proposal.
pub(super) type RefusalKind = (Rule, Option<String>);

/// What happened to one key in this browser.
#[derive(Default)]
pub(super) struct History {
    pub matched: bool,
    /// Whether it has matched since the test began, or last opened a page.
    pub matched_here: bool,
    /// Whether this run is the first to record it.
    pub is_new: bool,
    /// Whether a miss that the chain never saw is in the journal.
    pub miss_noted: bool,
    /// Whether the journal has it that this test asserted its absence.
    pub is_absence_noted: bool,
    pub lacked_baseline: bool,
    /// Whether it matched with no baseline, and so was to be recorded.
    pub needed_baseline: bool,
    /// Whether what it matched is in no scene, and so can have no baseline.
    pub is_outside_scene: bool,
    /// Once it has been looked for: the key under a hash route whose baseline it borrows, if any.
    pub routed: Option<Option<Key>>,
    /// Whether it missed in `record` mode.
    pub missed_recording: bool,
    /// The matches that were recorded or checked for drift: the root, the name digest, and whether they were several, and hidden.
    pub examined: Vec<(Option<Element>, String, bool, bool)>,
    /// How often it has missed since it last matched.
    pub misses_since_match: usize,
    /// The refusals that are in the journal, in the order in which they were made.
    pub refusals: Vec<(RefusalKind, Finding)>,
    /// Its latest heal or drift, or else the latest of the refusals with the best proposal.
    pub finding: Option<Finding>,
}

impl History {
    /// Takes in a match, and says whether the journal is to hear of it.
    pub fn note_match(&mut self, is_hidden: bool) -> bool {
        (self.misses_since_match, self.matched_here) = (0, true);
        let is_withdrawn = self.finding.take_if(|finding| finding.is_provisional() && !is_hidden).is_some();
        if is_withdrawn {
            self.refusals.clear();
        }
        !std::mem::replace(&mut self.matched, true) || is_withdrawn
    }

    pub fn heal(&self) -> Option<&Finding> {
        self.finding.as_ref().filter(|finding| finding.outcome == Outcome::Healed)
    }
}

pub(super) struct RecentRefusal {
    pub key: Key,
    pub revision: String,
    pub reason: String,
    pub at: Instant,
    pub lasts: Duration,
}

impl SessionState {
    pub fn history(&mut self, key: &Key) -> &mut History {
        if self.keys.len() >= MOST_KEYS {
            self.keys.clear();
        }
        self.keys.entry(key.clone()).or_default()
    }

    /// Another test now uses this browser. Its misses are its own, and go into the journal again.
    pub fn begin_test(&mut self) {
        (self.trial, self.refusal) = (Trial::default(), None);
        (self.typed, self.healed_step, self.misled) = Default::default();
        self.steps.begin_test();
        for history in self.keys.values_mut() {
            (history.miss_noted, history.is_absence_noted, history.matched_here) = Default::default();
            history.refusals.clear();
            let has_drifted =
                history.finding.as_ref().is_some_and(|finding| finding.outcome == Outcome::Drifted);
            // The next test may find it in another view.
            if has_drifted || history.is_new {
                history.examined.clear();
            }
        }
    }

    /// The test has opened a page, on which nothing has matched yet.
    pub fn begin_page(&mut self) {
        self.keys.values_mut().for_each(|history| history.matched_here = false);
        self.misled = None;
    }

    /// Makes the next find of a key be decided and signalled anew.
    pub fn look_again(&mut self, key: &Key) {
        self.refusal = None;
        let history = self.history(key);
        history.refusals.clear();
        history.examined.clear();
    }

    /// The keys that this browser asked for while recording, and never found.
    pub fn never_found(&self) -> Vec<&Key> {
        let missed = self.keys.iter().filter(|(_, history)| history.missed_recording && !history.matched);
        missed.map(|(key, _)| key).collect()
    }

    pub fn histories(&self) -> impl Iterator<Item = (&Key, &History)> {
        self.keys.iter()
    }
}
