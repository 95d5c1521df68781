//! Whether a candidate is known to be another element.

use super::likeness::{Lookalike, PreparedDescription};
use super::{Observer, Pair};
use crate::model::description::ElementDescription;
use crate::model::evidence::{Evidence, Label};
use crate::model::settings::AttributeKind;
use crate::model::text::Wording;

/// How many of the page's other baselines, the most alike first, count as rivals.
const MOST_NEIGHBOURS: usize = 32;
/// How many live elements are tried as a better match for a rival.
const MOST_TRIED: usize = 64;
/// A smaller difference in likeness is rounding.
const EPSILON: f32 = 1e-4;

impl Observer<'_> {
    pub(super) fn is_rejected(&self, seen: &Lookalike) -> bool {
        let (live, keys) = (&seen.prepared.description, &self.describer.settings.attributes);
        // A rejection outlasts a change of ids, and never spreads to another label or row.
        self.case.baseline.rejected.iter().any(|rejected| {
            (&rejected.tag, &rejected.glyph, &rejected.owner) == (&live.tag, &live.glyph, &live.owner)
                && Wording::new(&rejected.label).without_data() == seen.prepared.label.without_data()
                && (rejected.position == live.position || rejected.anchor(keys) == live.anchor(keys))
        })
    }

    pub(super) fn rival(&self, pair: &Pair<'_>, evidence: &Evidence) -> Option<String> {
        let (seen, keys) = (pair.seen, &self.describer.settings.attributes);
        let taken_by = self.tree.node(seen.node).taken_by.as_ref();
        if taken_by.is_some_and(|anchor| *anchor != self.target.description.anchor(keys)) {
            return Some("another locator, for another element, was healed to it".to_owned());
        }
        let label = &seen.prepared.description.label;
        if evidence.label > Label::Synonym && evidence.key.is_none() && pair.then.near.contains(label) {
            return Some("it stood beside the recorded element, and so is another".to_owned());
        }
        // The words inside another control are that control's.
        let control = self.tree.ancestors(seen.node).take(3).find(|&up| self.tree.role(up).is_pressed());
        let control = control.and_then(|control| self.lookalikes.iter().find(|other| other.node == control));
        let control =
            control.filter(|control| control.prepared.label == seen.prepared.label && !label.is_empty());
        // A box around the recorded element, or inside it, that said the same was the same thing.
        let is_apart = |rival: &&PreparedDescription| {
            let then = &self.target;
            then.label.is_empty()
                || rival.label != then.label
                || !then.description.is_nested_with(&rival.description)
        };
        let mut known = self.rivals.iter().chain(self.neighbours()).filter(is_apart);
        let is_known = known.any(|rival| {
            std::iter::once(seen).chain(control).any(|live| self.is_rather(rival, live, evidence))
        });
        is_known.then(|| "it was already there while recording, as another element".to_owned())
    }

    /// Whether a candidate is this rival rather than the recorded element.
    fn is_rather(&self, rival: &PreparedDescription, seen: &Lookalike, evidence: &Evidence) -> bool {
        let (settings, live) = (self.describer.settings, &seen.prepared);
        let keeps =
            |of: &PreparedDescription, not: &PreparedDescription, wanted: fn(AttributeKind) -> bool| {
                of.description.attributes.iter().any(|(name, value)| {
                    live.description.attribute(name) == Some(value)
                        && not.description.attribute(name) != Some(value)
                        && wanted(self.attribute_kind(name))
                })
            };
        let fit = rival.likeness(live, settings).unplaced;
        let lead = fit - seen.likeness.unplaced;
        if lead > -EPSILON && keeps(rival, &self.target, AttributeKind::is_hook) {
            return true;
        }
        let is_outweighed = match (rival.is_namesake(live), self.target.is_namesake(live)) {
            // Shared markup does not outweigh a label or a key.
            (false, _) => {
                evidence.label <= Label::Adjusted || keeps(&self.target, rival, AttributeKind::is_key)
            }
            // Among namesakes, an id may only count their places.
            (true, true) => keeps(&self.target, rival, |kind| kind == AttributeKind::Destination),
            (true, false) if evidence.label > Label::Same && !live.label.is_empty() => {
                return !self.is_elsewhere(rival, seen, fit);
            }
            (true, false) => false,
        };
        let has_a_claim = !is_outweighed || keeps(rival, &self.target, AttributeKind::is_key);
        lead > EPSILON && has_a_claim && !self.is_elsewhere(rival, seen, fit)
    }

    /// Whether another live element is more plainly this rival, which then cannot be the candidate.
    fn is_elsewhere(&self, rival: &PreparedDescription, seen: &Lookalike, fit: f32) -> bool {
        let namesakes = self
            .lookalikes
            .iter()
            .filter(|other| other.node != seen.node && rival.is_namesake(&other.prepared));
        let margin = self.describer.settings.gate.margin;
        namesakes
            .take(MOST_TRIED)
            .any(|other| rival.likeness(&other.prepared, self.describer.settings).unplaced > fit + margin)
    }

    fn neighbours(&self) -> &[PreparedDescription] {
        self.neighbours.get_or_init(|| {
            let (settings, then) = (self.describer.settings, &self.target.description);
            let is_same_element = |other: &ElementDescription| {
                then.identity(&settings.attributes) == other.identity(&settings.attributes)
                    && (&then.label, &then.owner, then.position)
                        == (&other.label, &other.owner, other.position)
            };
            let others = self
                .case
                .neighbours
                .iter()
                .filter(|other| then.role.may_become(other.role) && !is_same_element(other));
            let prepared = others.map(|other| PreparedDescription::new(other.clone(), settings));
            let mut ranked: Vec<_> =
                prepared.map(|other| (self.target.likeness(&other, settings).whole, other)).collect();
            ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
            ranked.into_iter().take(MOST_NEIGHBOURS).map(|(_, other)| other).collect()
        })
    }
}
