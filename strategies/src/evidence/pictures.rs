//! What the links that look at the screen add to a candidate's evidence.

use super::Observer;
use super::likeness::Lookalike;
use crate::model::decision::Sees;
use crate::model::evidence::{Evidence, Kind, Picture};

/// A score from which two pictures count as the same, however alike their twins looked.
const IDENTICAL: f32 = 0.97;

/// One link's score for one candidate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Score {
    pub sees: Sees,
    pub value: f32,
    /// Whether it reaches the link's threshold.
    pub agrees: bool,
}

impl Observer<'_> {
    /// Whether a score shows this very picture or painted label, and not merely a twin's.
    pub fn singles_out(&self, score: Score) -> bool {
        let twin = self.variant.picture.as_ref().map_or(0.0, |picture| picture.lookalike);
        match score.sees {
            Sees::Tree | Sees::Icon => false,
            Sees::Text => score.agrees,
            Sees::Place | Sees::Picture => score.agrees && score.value > twin,
        }
    }

    pub fn observe_scores(&self, seen: &Lookalike, scores: &[Score], evidence: &mut Evidence) {
        // A field's picture is blank, so only its caption says which it is.
        let is_witness = |score: &&Score| match evidence.kind {
            Kind::Blank => score.sees == Sees::Text,
            Kind::Icon => matches!(score.sees, Sees::Place | Sees::Picture | Sees::Text),
            _ => matches!(score.sees, Sees::Place | Sees::Picture) && self.is_known_by_looks(seen.node),
        };
        let mut witnesses = scores.iter().filter(is_witness).peekable();
        if witnesses.peek().is_some() && self.icon(seen) == Picture::Unseen {
            let is_same =
                witnesses.any(|&score| self.singles_out(score) || (score.agrees && score.value >= IDENTICAL));
            evidence.picture = if is_same { Picture::Same } else { Picture::Different };
        }
        if let Some(score) = scores.iter().find(|score| score.sees == Sees::Icon && evidence.may_be_redrawn())
        {
            evidence.icon = if score.agrees { Picture::Same } else { Picture::Different };
        }
        let is_redrawn = scores.iter().any(|score| score.sees == Sees::Picture && !score.agrees);
        evidence.looks_changed = is_redrawn && self.target.label == seen.prepared.label;
    }
}
