//! The gate: every safety rule, once.
//!
//! Vetoes rule a candidate out before any link sees it. The links' evidence is then weighed among
//! those that stand.

mod claims;
mod drift;
mod list;
mod meaning;
mod owner;
mod support;
mod vetoes;
mod weighing;

use std::collections::BTreeMap;

pub(crate) use drift::drift;
pub(crate) use list::list;
use vetoes::Examiner;

use crate::evidence::likeness::Lookalike;
use crate::model::baseline::Variant;
use crate::model::case::Case;
use crate::model::decision::{Candidate, Decision, Descriptor, Outcome, Rule, Strategy, Veto};
use crate::model::description::Describer;

/// How many candidates a decision lists.
const LISTED: usize = 6;

/// The state of one decision, for one variant.
pub(crate) struct Gate<'a> {
    examiner: Examiner<'a>,
    /// One for each of the examiner's lookalikes.
    entries: Vec<Entry>,
    /// The links that have run.
    heard: Vec<Descriptor>,
}

/// What is known of one candidate.
struct Entry {
    veto: Option<Veto>,
    scores: BTreeMap<Strategy, f32>,
}

/// A candidate with what is known of it.
#[derive(Clone, Copy)]
struct Contender<'a> {
    seen: &'a Lookalike,
    entry: &'a Entry,
}

fn veto(rule: Rule, reason: impl Into<String>) -> Veto {
    Veto { rule, reason: reason.into() }
}

impl<'a> Gate<'a> {
    pub fn new(case: &'a Case, variant: &'a Variant, describer: &'a Describer<'a>) -> Self {
        let examiner = Examiner::new(case, variant, describer);
        let examine = |seen| Entry { veto: examiner.examine(seen).err(), scores: BTreeMap::new() };
        Self { entries: examiner.lookalikes.iter().map(examine).collect(), examiner, heard: Vec::new() }
    }

    fn contenders(&self) -> impl Iterator<Item = Contender<'_>> {
        self.examiner.lookalikes.iter().zip(&self.entries).map(|(seen, entry)| Contender { seen, entry })
    }

    /// The candidates that no rule has ruled out, the most alike first.
    pub fn standing(&self) -> Vec<&Lookalike> {
        self.contenders().filter(|one| one.entry.veto.is_none()).map(|one| one.seen).collect()
    }

    /// Takes in one link's proposals.
    pub fn take_scores(&mut self, link: Descriptor, proposals: &[(usize, f32)]) {
        let strategy = link.name;
        self.heard.push(link);
        let scores: BTreeMap<usize, f32> = proposals.iter().copied().collect();
        for (seen, entry) in self.examiner.lookalikes.iter().zip(&mut self.entries) {
            entry.scores.extend(scores.get(&seen.node).map(|&score| (strategy, score)));
        }
    }

    /// The heal, if the evidence up to this link is enough.
    pub fn accept(&self, strategy: Strategy) -> Option<Decision> {
        let winner = self.weigh().ok()?;
        let confidence = self.confidence(winner).min(1.0);
        let (then, now) = (&self.examiner.target.description, &winner.seen.prepared.description);
        Some(Decision {
            outcome: Outcome::Healed,
            rule: Rule::Confidence,
            reason: format!(
                "{now} is the recorded {then}, with confidence {confidence:.2} and no close second"
            ),
            nodes: vec![winner.seen.node],
            strategy: Some(strategy),
            confidence,
            variant: 0,
            candidates: self.listed(),
            skipped: BTreeMap::new(),
        })
    }

    /// Why no candidate was accepted.
    pub fn refuse(&self) -> Decision {
        let candidates = self.listed();
        let (outcome, why) = self.weigh().err().flatten().unwrap_or_else(|| {
            let target = &self.examiner.target.description;
            let why = match candidates.first().and_then(|nearest| Some((nearest, nearest.veto.as_ref()?))) {
                Some((nearest, why)) if why.rule != Rule::Likeness => veto(
                    why.rule,
                    format!("the nearest to {target} is {}, but {}", nearest.summary, why.reason),
                ),
                _ => veto(Rule::Likeness, format!("nothing here is like {target}")),
            };
            (Outcome::Gone, why)
        });
        let standing = candidates.first().filter(|best| best.veto.is_none());
        let confidence = standing.map_or(0.0, |best| best.confidence.min(1.0));
        Decision { confidence, candidates, ..Decision::refusal(outcome, why.rule, why.reason) }
    }

    fn listed(&self) -> Vec<Candidate> {
        let mut all: Vec<_> =
            self.contenders().map(|one| (one, self.objection(one), self.confidence(one))).collect();
        let rank = |(one, objection, confidence): &(Contender<'_>, Option<Veto>, f32)| match objection {
            None => 1.0 + confidence,
            Some(_) => one.seen.likeness.whole,
        };
        all.sort_by(|one, other| rank(other).total_cmp(&rank(one)));
        let describe = |(one, veto, confidence): (Contender<'_>, _, _)| Candidate {
            node: one.seen.node,
            summary: one.seen.prepared.description.to_string(),
            likeness: one.seen.likeness.whole,
            scores: one.entry.scores.clone(),
            confidence,
            veto,
        };
        all.into_iter().take(LISTED).map(describe).collect()
    }
}
