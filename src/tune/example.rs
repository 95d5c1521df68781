//! Cases whose right answer is known, and what a decision on one is worth.

use std::collections::BTreeSet;
use std::sync::Arc;

use locum_strategies::model::settings::Settings;
use serde::Serialize;

use super::knob::Knob;
use super::rehearsal::Rehearsal;
use crate::Config;
use crate::key::Key;
use crate::review::{Label, Verdict};

/// How many missed heals one wrong element is as bad as.
pub(crate) const WRONG_COST: u32 = 20;

/// What is known of a case's answer.
#[derive(Clone, Debug, PartialEq)]
enum Truth {
    /// A person accepted these elements.
    Is(Vec<usize>),
    /// A person rejected these.
    IsNot(Vec<usize>),
    /// The accepted elements have been taken out of the scene.
    Removed,
}

/// What a decision on an example came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Healed,
    Refused,
    /// Neither the wanted answer nor one that is known to be wrong.
    Missed,
    Wrong,
}

impl Mark {
    pub fn cost(self, wrong_cost: u32) -> i64 {
        match self {
            Self::Healed | Self::Refused => 0,
            Self::Missed => 1,
            Self::Wrong => wrong_cost.into(),
        }
    }
}

/// A case whose right answer is known.
pub(crate) struct Example {
    pub(super) key: Key,
    rehearsal: Rehearsal,
    truth: Truth,
    /// The settings in force for its key.
    settings: Arc<Settings>,
    /// The settings that an override gives it, which no fitted value would reach.
    pinned: BTreeSet<String>,
}

impl Example {
    /// The example that a verdict gives. An accepted heal gives a second, with its element removed.
    pub fn from_label(Label { verdict, saved }: Label, config: &Config) -> Vec<Self> {
        let (key, nodes) = (saved.key, saved.decision.nodes);
        let in_force = config.in_force(Some((&key.page, &key.locator.value)));
        let overridden = in_force.iter().filter(|(_, (layer, _))| layer.is_override());
        let pinned: BTreeSet<_> = overridden.map(|(&name, _)| name.to_owned()).collect();
        let example = |rehearsal, truth| Self {
            key: key.clone(),
            settings: config.settings_for(&key.page, &key.locator),
            pinned: pinned.clone(),
            rehearsal,
            truth,
        };
        let rehearsal = Rehearsal::new(saved.case, &saved.screenshots);
        match verdict {
            Verdict::Accepted => {
                vec![example(rehearsal.without(&nodes), Truth::Removed), example(rehearsal, Truth::Is(nodes))]
            }
            Verdict::Rejected => vec![example(rehearsal, Truth::IsNot(nodes))],
        }
    }

    /// Whether a person judged it, where the others are made from those.
    pub(super) fn is_verdict(&self) -> bool {
        self.truth != Truth::Removed
    }

    pub(super) fn wants_heal(&self) -> bool {
        matches!(self.truth, Truth::Is(_))
    }

    /// Decides it with these knobs turned.
    pub(super) fn mark(&self, turned: &[(Knob, f64)]) -> Mark {
        let free = turned.iter().filter(|(knob, _)| !self.pinned.contains(knob.0));
        let settings = Knob::set_all(&self.settings, free.copied());
        let chosen = self.rehearsal.decide(&settings).nodes;
        match &self.truth {
            Truth::Is(_) if chosen.is_empty() => Mark::Missed,
            _ if chosen.is_empty() => Mark::Refused,
            Truth::Is(nodes) if *nodes == chosen => Mark::Healed,
            Truth::IsNot(nodes) if *nodes != chosen => Mark::Missed,
            _ => Mark::Wrong,
        }
    }
}

/// How some settings did on some examples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(super) struct Score {
    /// Of `to_heal`, those healed to the accepted element.
    pub healed: usize,
    pub to_heal: usize,
    /// Of `to_refuse`, those refused.
    pub refused: usize,
    pub to_refuse: usize,
    /// Those of either kind that were healed to a wrong element.
    pub wrong: usize,
    pub cost: i64,
}

impl Score {
    pub fn of(examples: &[Example], marks: &[Mark], wrong_cost: u32) -> Self {
        let count = |wanted| marks.iter().filter(|&&mark| mark == wanted).count();
        let to_heal = examples.iter().filter(|example| example.wants_heal()).count();
        Self {
            healed: count(Mark::Healed),
            to_heal,
            refused: count(Mark::Refused),
            to_refuse: examples.len() - to_heal,
            wrong: count(Mark::Wrong),
            cost: marks.iter().map(|mark| mark.cost(wrong_cost)).sum(),
        }
    }
}
