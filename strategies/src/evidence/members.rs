//! Finding the recorded members of a list, and all that is of their kind.

use std::collections::{BTreeMap, BTreeSet};

use super::Observer;
use super::likeness::{Lookalike, PreparedDescription};
use crate::model::description::ElementDescription;
use crate::model::scene::Platform;
use crate::model::settings::AttributeKind;

/// An attribute with its value, or one class.
type Marker<'a> = (&'a str, &'a str);

/// What became of a list.
pub(crate) struct Members {
    /// The live elements that are recorded members, each with its likeness to that member.
    pub known: Vec<Lookalike>,
    /// The whole list, or why it is not clear.
    pub whole: Result<Vec<usize>, &'static str>,
}

impl<'a> Observer<'a> {
    pub fn members(&self) -> Members {
        let prepare =
            |element: &ElementDescription| PreparedDescription::new(element.clone(), self.describer.settings);
        let recorded: Vec<_> =
            std::iter::once(&self.variant.element).chain(&self.variant.members).map(prepare).collect();
        let mut known: Vec<_> =
            recorded.iter().filter_map(|member| self.recognise(member, &recorded)).collect();
        known.sort_by_key(|seen| seen.node);
        known.dedup_by_key(|seen| seen.node);
        Members { whole: self.gather(&recorded, &known), known }
    }

    /// The live element with a member's label and owner that fits it best.
    fn recognise(&self, member: &PreparedDescription, recorded: &[PreparedDescription]) -> Option<Lookalike> {
        let same = self.lookalikes.iter().filter(|seen| {
            let (then, now) = (&member.description, &seen.prepared.description);
            let has_its_words = member.label.without_data() == seen.prepared.label.without_data()
                && (!member.label.is_empty() || then.glyph == now.glyph);
            let is_it = if then.role.is_control() || then.owner.is_empty() {
                has_its_words
                    && (then.owner == now.owner
                        || now.owner.is_empty()
                        || self.namesakes().next().is_none()
                            && recorded.iter().filter(|other| other.is_namesake(member)).count() == 1)
            } else {
                has_its_words || (then.owner == now.owner && then.shape == now.shape)
            };
            is_it
                && then.was_in_dialog() == now.was_in_dialog()
                && (then.hidden || !now.hidden)
                && !self.is_outsider(recorded, seen)
        });
        let scored = same.map(|seen| (seen, member.likeness(&seen.prepared, self.describer.settings)));
        let (seen, likeness) =
            scored.reduce(|best, other| if other.1.whole > best.1.whole { other } else { best })?;
        Some(Lookalike { node: seen.node, prepared: seen.prepared.clone(), likeness })
    }

    /// Whether an element is more like one that the locator did not match than like any that it did.
    fn is_outsider(&self, members: &[PreparedDescription], seen: &Lookalike) -> bool {
        let fit = |recorded: &[PreparedDescription]| {
            let fits = recorded.iter().map(|one| one.likeness(&seen.prepared, self.describer.settings));
            fits.fold((0.0_f32, 0.0_f32), |best, fit| (best.0.max(fit.structure), best.1.max(fit.unplaced)))
        };
        let (ours, theirs) = (fit(members), fit(&self.rivals));
        theirs.0 >= ours.0 && theirs.1 > ours.1
    }

    fn gather(
        &self,
        members: &[PreparedDescription],
        known: &[Lookalike],
    ) -> Result<Vec<usize>, &'static str> {
        let (tree, first) = (self.tree, known.first().ok_or("none of its recorded members is here")?);
        let with = |marker: &Marker<'_>| {
            let is_member = |&node: &usize| {
                tree.node(node).tag == first.prepared.description.tag && self.markers(node).contains(marker)
            };
            tree.elements().filter(is_member).collect()
        };
        let is_new = |(name, value): &Marker<'_>| {
            let mut had = members.iter().filter_map(|member| member.description.attribute(name));
            !had.any(|old| old == *value || old.split(' ').any(|class| class == *value))
        };
        let mut shared = self.markers(first.node);
        shared.retain(|marker| known.iter().all(|seen| self.markers(seen.node).contains(marker)));
        let (new, old): (Vec<_>, Vec<_>) = shared.into_iter().partition(is_new);
        let on_path: BTreeSet<usize> =
            known.iter().flat_map(|seen| tree.on_same_path(seen.node).chain([seen.node])).collect();
        let by_node: BTreeMap<usize, &Lookalike> =
            self.lookalikes.iter().map(|seen| (seen.node, seen)).collect();
        let is_pure = |set: &BTreeSet<usize>| {
            let belongs = |node| by_node.get(node).is_some_and(|seen| !self.is_outsider(members, seen));
            known.iter().all(|seen| set.contains(&seen.node)) && set.iter().all(belongs)
        };
        let was_all_on_path = self.variant.others_on_path == 0;
        let mut sets: BTreeSet<BTreeSet<usize>> = new.iter().map(with).filter(is_pure).collect();
        if sets.is_empty() && was_all_on_path {
            // With no new marker, the list is what it was: everything of its kind.
            let unchanged = old.iter().map(with).chain([on_path.clone()]);
            sets.extend(
                unchanged.filter(|set| set.is_subset(&on_path) && is_pure(set)).min_by_key(BTreeSet::len),
            );
        }
        let whole = match sets.len() {
            0 => return Err("nothing tells its members from other elements"),
            _ if was_all_on_path && sets.contains(&on_path) => on_path,
            1 if known.len() > 1 || !was_all_on_path => sets.pop_first().unwrap_or_default(),
            _ => return Err("it is not clear where it ends"),
        };
        Ok(whole.into_iter().collect())
    }

    fn markers(&self, node: usize) -> Vec<Marker<'a>> {
        let element = self.tree.node(node);
        // The rows of an app share their ids, as those of a page share their classes.
        let in_app = self.case.scene.platform != Platform::Web;
        let attributes = element.attributes.iter().filter(|(name, _)| {
            matches!(self.attribute_kind(name), AttributeKind::TestId | AttributeKind::Name)
                || (in_app && *name == "id")
        });
        let classes = element.classes().map(|class| ("class", class));
        classes.chain(attributes.map(|(name, value)| (name.as_str(), value.as_str()))).collect()
    }
}
