//! Which element, with its ancestors, is most like the old one?

use super::{Link, Proposals, Question};
use crate::text::Wording;

/// The part of the way to 1 that a candidate's score gains when no other bears its label.
const SOLE_BEARER: f32 = 0.5;

/// Re-anchors by the tree alone, so it also sees what is off the screen.
pub(super) struct Lcs;

impl Link for Lcs {
    fn propose(&self, question: &mut Question<'_>) -> Result<Proposals, String> {
        let label = Wording::new(&question.variant.element.label);
        let bears = |other: &Wording| !label.is_empty() && *other == label;
        let alone = question.candidates.iter().filter(|other| bears(&other.profile.label)).count() == 1;
        let proposals = question.candidates.iter().map(|candidate| {
            let likeness = candidate.likeness.whole;
            let gain = if alone && bears(&candidate.profile.label) { SOLE_BEARER } else { 0.0 };
            (candidate.node, likeness + gain * (1.0 - likeness))
        });
        Ok(proposals.collect())
    }
}
