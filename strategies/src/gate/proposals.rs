//! Ranking the candidates that did not heal, and offering the plausible ones to a person.

use super::rules::{self, Effect};
use super::{Contender, Gate, summaries};
use crate::model::decision::{Proposal, Veto};
use crate::model::evidence::{Label, Picture, Place, SAME_LABEL};

/// A proposal and its runners-up.
const MOST_PROPOSALS: usize = 3;
/// What each witness that agrees adds to a candidate's likeness, and each contradiction takes from it.
const WITNESS: f32 = 0.1;

impl<'a> Gate<'a> {
    /// Every candidate: those that pass first, and the excluded last.
    pub(super) fn ranked(&self) -> Vec<&Contender<'a>> {
        let rank = |one: &Contender<'_>| match one.effect {
            None => (2, self.confidence(one)),
            Some(Effect::Excluded) => (0, one.seen.likeness.whole),
            Some(_) => (1, plausibility(one)),
        };
        let mut all: Vec<_> = self.contenders.iter().map(|one| (rank(one), one)).collect();
        all.sort_by(|(one, _), (other, _)| other.0.cmp(&one.0).then(other.1.total_cmp(&one.1)));
        all.into_iter().map(|(_, one)| one).collect()
    }

    /// The plausible candidates, best first. `doubt` is why none was chosen of those that broke no rule.
    pub(super) fn proposals(&self, doubt: Option<&Veto>) -> Vec<Proposal> {
        let mut offered: Vec<&Contender<'_>> = Vec::new();
        for one in self.ranked().into_iter().filter(|one| one.effect != Some(Effect::Excluded)) {
            if offered.len() < MOST_PROPOSALS && !offered.iter().any(|better| self.are_one_thing(better, one))
            {
                offered.push(one);
            }
        }
        let told_apart = offered.iter().zip(summaries(&offered));
        told_apart.map(|(one, summary)| self.proposal(one, vec![one.seen.node], summary, doubt)).collect()
    }

    pub(super) fn proposal(
        &self,
        one: &Contender<'_>,
        nodes: Vec<usize>,
        summary: String,
        doubt: Option<&Veto>,
    ) -> Proposal {
        let (then, now) = (&self.observer.target.description, &one.seen.prepared.description);
        let broken = rules::broken(&one.evidence).map(|(_, veto)| veto);
        let exact = |witness: String| {
            if witness == SAME_LABEL && then.label != now.label {
                format!("{witness} but for its numbers or spelling")
            } else {
                witness
            }
        };
        Proposal {
            nodes,
            summary,
            agreed: one.evidence.agreed().into_iter().map(exact).collect(),
            unproved: broken.chain(doubt.filter(|_| one.effect.is_none()).cloned()).collect(),
            contradicted: one.effect == Some(Effect::Contradicted),
            destructive: now.looks_destructive() && !then.looks_destructive(),
        }
    }
}

fn plausibility(one: &Contender<'_>) -> f32 {
    let evidence = &one.evidence;
    let agreeing = [
        evidence.key.is_some() || evidence.meets_locator,
        evidence.label == Label::Same,
        evidence.label <= Label::Synonym,
        evidence.label <= Label::Reworded,
        evidence.picture == Picture::Same || evidence.icon == Picture::Same,
        evidence.place >= Place::Near,
        evidence.other_role.is_none(),
        one.effect < Some(Effect::Contradicted),
    ];
    one.seen.likeness.whole + agreeing.into_iter().filter(|&agrees| agrees).map(|_| WITNESS).sum::<f32>()
}
