//! Which element, with its ancestors, is most like the old one?

use super::{Link, Question, Scores};
use crate::evidence::likeness::PreparedDescription;
use crate::model::decision::{Descriptor, Sees, Strategy};
use crate::model::text::{Relation, Wording};

/// Re-anchors by the tree alone, so it also sees what is off the screen.
pub(super) struct Lcs;

impl Link for Lcs {
    fn descriptor(&self) -> Descriptor {
        Descriptor { name: Strategy("lcs"), sees: Sees::Tree, missing_feature: None }
    }

    fn score(&self, question: &mut Question<'_>) -> Result<Scores, String> {
        let element = &question.variant.element;
        let label = Wording::new(&element.label);
        let bears = |other: &PreparedDescription| match label.is_empty() {
            true => !element.glyph.is_empty() && other.description.glyph == element.glyph,
            false => {
                label.relation(&other.label, element.role.is_pressed()) <= Relation::Synonym
                    || label == other.hint
            }
        };
        let sole = |has: &dyn Fn(&PreparedDescription) -> bool| {
            let mut bearers = question.candidates.iter().filter(|other| has(&other.prepared));
            // A box and the box around it are one bearer.
            let first = bearers.next()?.node;
            bearers.all(|other| question.tree.nested(first, other.node)).then_some(first)
        };
        let keys = element.attributes.iter().filter(|(name, value)| {
            value.len() > 2 && (question.settings.attributes.kind(name).is_key() || name.starts_with("data-"))
        });
        let mut by_key =
            keys.filter_map(|(name, value)| sole(&|other| other.description.attribute(name) == Some(value)));
        let extends = |other: &PreparedDescription| !label.is_empty() && other.label.contains(&label);
        let bearer = sole(&bears).or_else(|| by_key.next()).or_else(|| sole(&extends));
        let sole_bearer = question.settings.strategies.lcs.sole_bearer;
        let scores = question.candidates.iter().map(|candidate| {
            let likeness = candidate.likeness.whole;
            let gain = if bearer == Some(candidate.node) { sole_bearer } else { 0.0 };
            (candidate.node, likeness + gain * (1.0 - likeness))
        });
        Ok(scores.collect())
    }
}
