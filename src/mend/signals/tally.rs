//! Folding one key's events into its signal. The order of the events never matters.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use locum_strategies::decision::{Outcome, Rule};
use locum_strategies::locator::Locator;

use super::DecidedBy;
use super::signal::Signal;
use crate::engine::Caller;
use crate::engine::journal::{Event, Finding};
use locum_strategies::key::Key;

/// A miss on which locum could not decide.
#[derive(Debug, Default)]
pub(crate) struct Undecided {
    pub cause: String,
    /// The named tests that met it.
    pub tests: BTreeSet<String>,
}

/// What has happened to one key so far.
#[derive(Default)]
pub(super) struct Tally {
    pub matched: bool,
    /// The named tests in which it missed with no baseline, if it ever did.
    pub unrecorded: Option<BTreeSet<String>>,
    /// The fault that kept a miss from being decided, if one did.
    pub undecided: Option<Undecided>,
    /// When it last matched, and when it was last decided.
    latest: (u64, u64),
    suspect: bool,
    /// Why a test was failed after a heal.
    misled: Option<String>,
    /// The decisions with the highest outcome: a heal, then a drift, then a refusal.
    leading: Option<Box<Decisions>>,
    /// The finding whose guess a repair confirmed.
    confirmed: Option<Box<TimedFinding>>,
}

struct Decisions {
    shown: TimedFinding,
    count: usize,
    tests: BTreeSet<String>,
    call_sites: BTreeSet<String>,
    suggestions: BTreeSet<Locator>,
}

/// One decision, with when and where it was made.
struct TimedFinding {
    finding: Finding,
    at: u64,
    shard: usize,
}

impl TimedFinding {
    /// The one to show comes first: it has the most to show, and of heals it is the least sure.
    /// Of refusals it has the best proposal, and then it is the last, as earlier ones may have met a page that was loading.
    fn order(&self, other: &Self) -> Ordering {
        let (ours, theirs) = (&self.finding, &other.finding);
        let lacks = |finding: &Finding| (finding.suggestion.is_none(), finding.case.is_none());
        let telling = if ours.outcome.is_refusal() {
            other.at.cmp(&self.at)
        } else {
            ours.confidence.total_cmp(&theirs.confidence).then(self.at.cmp(&other.at))
        };
        let by_proposal = theirs.likeness.total_cmp(&ours.likeness);
        by_proposal
            .then(lacks(ours).cmp(&lacks(theirs)))
            .then(ours.outcome.cmp(&theirs.outcome))
            .then(telling)
            .then_with(|| {
                (serde_json::to_string(ours).ok(), self.shard)
                    .cmp(&(serde_json::to_string(theirs).ok(), other.shard))
            })
    }
}

impl Tally {
    pub fn add(&mut self, event: Event, test: Option<String>, caller: Option<Caller>, at: u64, shard: usize) {
        match event {
            Event::Matched => (self.matched, self.latest.0) = (true, self.latest.0.max(at)),
            Event::Suspect => self.suspect = true,
            Event::Misled(reason) => self.misled = self.misled.take().max(Some(reason)),
            Event::Decided(finding) => {
                self.decided(
                    TimedFinding { finding: *finding, at, shard },
                    test,
                    caller.and_then(|it| it.site),
                );
            }
            Event::Confirmed(finding) => {
                let timed = Box::new(TimedFinding { finding: *finding, at, shard });
                self.confirmed =
                    self.confirmed.take().into_iter().chain([timed]).min_by(|one, other| one.order(other));
            }
            Event::NoBaseline => self.unrecorded.get_or_insert_default().extend(test),
            Event::Undecided(cause) => {
                let known = self.undecided.get_or_insert_default();
                known.cause = cause.max(std::mem::take(&mut known.cause));
                known.tests.extend(test);
            }
            Event::Absent
            | Event::AssertedAbsent
            | Event::EndedOnMiss
            | Event::Guessed(_)
            | Event::Unguarded => {}
        }
    }

    fn decided(&mut self, timed: TimedFinding, test: Option<String>, site: Option<String>) {
        let (outcome, suggestion) = (timed.finding.outcome, timed.finding.suggestion.clone());
        self.latest.1 = self.latest.1.max(timed.at);
        // Only a locator that matches can drift.
        self.matched |= outcome == Outcome::Drifted;
        // Refusals of both kinds compete by their proposals.
        let rank = |outcome: Outcome| outcome.min(Outcome::Ambiguous);
        match &mut self.leading {
            Some(leading) if rank(leading.shown.finding.outcome) < rank(outcome) => {}
            Some(leading) if rank(leading.shown.finding.outcome) == rank(outcome) => {
                leading.count += 1;
                leading.tests.extend(test);
                leading.call_sites.extend(site);
                leading.suggestions.extend(suggestion);
                if timed.order(&leading.shown).is_lt() {
                    leading.shown = timed;
                }
            }
            leading => {
                let (tests, suggestions) = (test.into_iter().collect(), suggestion.into_iter().collect());
                let call_sites = site.into_iter().collect();
                *leading =
                    Some(Box::new(Decisions { shown: timed, count: 1, tests, call_sites, suggestions }));
            }
        }
    }

    /// The key's signal, if it has one. `shards` are the run's folders.
    pub fn signal(self, key: &Key, shards: &[PathBuf]) -> Option<Signal> {
        let Decisions { shown, count, tests, call_sites, suggestions } = *self.leading?;
        let (TimedFinding { finding, shard, .. }, decided_by) = match self.confirmed {
            _ if shown.finding.rule == Rule::Named => (shown, Some(DecidedBy::Person)),
            _ if shown.finding.outcome == Outcome::Healed => (shown, Some(DecidedBy::Link)),
            Some(confirmed) => {
                let model = confirmed.finding.ordered_by.as_ref().map(|usage| usage.id.clone());
                (*confirmed, Some(DecidedBy::Test(model)))
            }
            None => (shown, None),
        };
        let (matched_at, decided_at) = self.latest;
        let is_withdrawn = if finding.is_provisional() {
            matched_at > decided_at
        } else {
            finding.outcome.is_refusal() && self.matched
        };
        if is_withdrawn {
            return None;
        }
        let others = suggestions.into_iter().filter(|other| Some(other) != finding.suggestion.as_ref());
        Some(Signal {
            id: key.id(),
            outcome: finding.outcome,
            key: key.clone(),
            other_suggestions: others.collect(),
            first_suggestion: finding.suggestion.clone(),
            suggestion: finding.suggestion,
            decided_by,
            proposal: finding.proposal,
            runners_up: finding.runners_up,
            strategy: finding.strategy,
            confidence: finding.confidence,
            rule: finding.rule,

            changes: finding.changes,
            dead_assertions: Vec::new(),
            tests: tests.into_iter().collect(),
            call_sites: call_sites.into_iter().collect(),
            count,
            suspect: (self.suspect || self.misled.is_some()) && finding.outcome == Outcome::Healed,
            reason: self.misled.unwrap_or(finding.reason),
            verdict: None,
            sources: Vec::new(),
            written: None,
            respellings: BTreeMap::new(),
            writing: Default::default(),
            obstacle: None,
            named: None,
            pointed: None,
            is_fixed: false,
            is_strict: finding.is_strict,
            case: shards.get(shard).cloned().zip(finding.case),
        })
    }
}
