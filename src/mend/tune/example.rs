//! Cases whose right answer is known, and what a decision on one is worth.

use std::collections::BTreeSet;
use std::sync::Arc;

use locum_strategies::decision::Decision;
use locum_strategies::fit;
use locum_strategies::settings::Settings;
use serde::Serialize;

use super::cached_case::CachedCase;
use super::tunable::TunableSetting;
use crate::Config;
use crate::mend::review::Label;
use crate::mend::signals::Verdict;
use locum_strategies::key::Key;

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
pub(super) enum Grade {
    Healed,
    Refused,
    /// Neither the wanted answer nor one that is known to be wrong.
    Missed,
    Wrong,
}

impl Grade {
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
    cached: CachedCase,
    truth: Truth,
    /// The settings in force for its key.
    settings: Arc<Settings>,
    /// The settings that an override gives it, which no fitted value would reach.
    pinned: BTreeSet<String>,
}

impl Example {
    /// The example that a verdict gives. An accepted element gives a second, with its element removed.
    pub fn from_label(Label { verdict, saved }: Label, config: &Config) -> Vec<Self> {
        let proposed = saved.decision.proposal.map(|proposal| proposal.nodes).unwrap_or_default();
        let (key, nodes) =
            (saved.key, Some(saved.decision.nodes).filter(|nodes| !nodes.is_empty()).unwrap_or(proposed));
        let in_force = config.in_force(Some((&key.page, &key.locator.value)));
        let overridden = in_force.iter().filter(|(_, (layer, _))| layer.is_override());
        let pinned: BTreeSet<_> = overridden.map(|(&name, _)| name.to_owned()).collect();
        let example = |cached, truth| Self {
            key: key.clone(),
            settings: config.settings_for(&key.page, &key.locator),
            pinned: pinned.clone(),
            cached,
            truth,
        };
        let cached = CachedCase::new(saved.case, &saved.screenshots);
        match verdict {
            Verdict::Accepted => {
                vec![example(cached.without(&nodes), Truth::Removed), example(cached, Truth::Is(nodes))]
            }
            Verdict::Rejected => vec![example(cached, Truth::IsNot(nodes))],
        }
    }

    /// Whether a person judged it, where the others are made from those.
    pub(super) fn is_verdict(&self) -> bool {
        self.truth != Truth::Removed
    }

    pub(super) fn wants_heal(&self) -> bool {
        matches!(self.truth, Truth::Is(_))
    }

    fn decide(&self, values: &[(TunableSetting, f64)]) -> Decision {
        let free = values.iter().filter(|(setting, _)| !self.pinned.contains(setting.0));
        self.cached.decide(&TunableSetting::set_all(&self.settings, free.copied()))
    }

    /// What the gate sees of its leading candidate with these settings changed, if that is known to be right or wrong.
    pub(super) fn observed(&self, values: &[(TunableSetting, f64)]) -> Option<fit::Example> {
        let mut is_known = true;
        let example = fit::Example::of(&self.decide(values), |leader| {
            is_known = !matches!(&self.truth, Truth::IsNot(nodes) if nodes != leader);
            matches!(&self.truth, Truth::Is(nodes) if nodes == leader)
        });
        example.filter(|_| is_known)
    }

    /// Decides it with these settings changed.
    pub(super) fn grade(&self, values: &[(TunableSetting, f64)]) -> Grade {
        let chosen = self.decide(values).nodes;
        match &self.truth {
            Truth::Is(_) if chosen.is_empty() => Grade::Missed,
            _ if chosen.is_empty() => Grade::Refused,
            Truth::Is(nodes) if *nodes == chosen => Grade::Healed,
            Truth::IsNot(nodes) if *nodes != chosen => Grade::Missed,
            _ => Grade::Wrong,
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
    pub fn of(examples: &[Example], grades: &[Grade], wrong_cost: u32) -> Self {
        let count = |wanted| grades.iter().filter(|&&grade| grade == wanted).count();
        let to_heal = examples.iter().filter(|example| example.wants_heal()).count();
        Self {
            healed: count(Grade::Healed),
            to_heal,
            refused: count(Grade::Refused),
            to_refuse: examples.len() - to_heal,
            wrong: count(Grade::Wrong),
            cost: grades.iter().map(|grade| grade.cost(wrong_cost)).sum(),
        }
    }
}
