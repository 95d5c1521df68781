//! What the alignment says of all around a candidate: its contents, its neighbours, their text and their names.

use std::rc::Rc;

use super::binding::{Lack, Unmet};
use super::label::SAME;
use super::{Contender, Subject};
use crate::align::{Alignment, CLOSE, NEAR, OldName};
use crate::doubts::Doubt;
use crate::locator::Condition;
use crate::page::scene::Role;
use crate::page::view::{GroupKind, Mark, Spot, View};

const NEIGHBOURS: usize = 10;
/// The share of a page's names whose loss makes it a redesign. A few that are lost far from the element do too.
const REDESIGN_SHARE: f32 = 0.15;
const REDESIGN_COUNT: f32 = 4.0;

impl Subject<'_> {
    pub(super) fn judge_pairing(&self, one: &mut Contender<'_>) {
        let (alignment, live) = (&self.alignment, &self.page.live);
        let (spot, (went_in, came_from)) = (&live.spots[one.node], one.contents);
        // The alignment leads to the recorded row, which need not be the one that the test is at.
        if one.label == Some(1.0) && went_in == 0.0 && self.is_in_the_searched_row(one.node) {
            return;
        }
        one.doubts.raise(Doubt::Unaligned, 1.0 - went_in);
        one.doubts.raise(Doubt::OtherContents, if went_in > 0.0 { 1.0 - came_from } else { 0.0 });
        let is_sentence = self.words.len() > 2
            && one.label == Some(1.0)
            && self
                .telling_atom()
                .and_then(|atom| alignment.terms(atom).reading)
                .is_some_and(|text| self.page.index().bearers(text).len() == 1);
        let unvouched =
            1.0 - 0.6 * one.kept_names.max(f32::from(one.keeps_key)).max(0.7 * f32::from(is_sentence));
        one.doubts.raise(Doubt::NeighboursGone, (1.0 - one.neighbours.unwrap_or(0.5)).powi(2) * unvouched);
        one.doubts.raise(Doubt::Strangers, self.strangers(spot) * unvouched);
        if self.spot.atoms.len() > 1 && went_in >= 0.75 {
            one.agreed.push("the same contents".to_owned());
        }
        if one.neighbours.is_some_and(|kept| kept >= 0.6) {
            one.agreed.push("the same neighbours".to_owned());
        }
        let was_another = |atom: usize| match alignment.source(atom) {
            Some(old) if !self.spot.atoms.contains(&old) && !alignment.is_data(old) => {
                if alignment.reads_same[old] { 1.0 } else { self.reworded_share(old) }
            }
            _ => 0.0,
        };
        one.doubts
            .raise(Doubt::Taken, spot.atoms.clone().map(was_another).reduce(f32::min).unwrap_or_default());
        one.doubts.raise(
            Doubt::Taken,
            self.spot.atoms.len() == 1 && !one.keeps_key && self.is_in_an_old_record(spot),
        );
        let in_record = alignment.old.enclosing(self.spot.group, GroupKind::Record).is_some();
        if let Some(own) = self.spot.atoms.clone().next().filter(|_| self.spot.atoms.len() == 1 && !in_record)
        {
            let (ours, role) = (alignment.terms(own), alignment.old.atoms[own].role);
            let is_lost_twin = |atom: usize| {
                let theirs = alignment.terms(atom);
                let is_alike = ours.reading.is_some()
                    || self.page.index().cosine(&ours.names, &theirs.names) > 0.5
                    || theirs.names.is_empty();
                atom != own
                    && alignment.partner[atom].is_none()
                    && alignment.old.atoms[atom].role == role
                    && (theirs.reading, theirs.shape) == (ours.reading, ours.shape)
                    && is_alike
            };
            one.doubts
                .raise(Doubt::TwinGone, !one.keeps_key && (0..alignment.old.atoms.len()).any(is_lost_twin));
        }
    }

    /// The share of the recorded element's atoms that went into a spot, and the share of the spot's atoms that came from it.
    pub(super) fn contents(&self, spot: &Spot) -> (f32, f32) {
        let (alignment, view) = (&self.alignment, &self.page.live.view);
        if self.spot.atoms.is_empty() || spot.atoms.is_empty() {
            return if self.spot.atoms.is_empty() && spot.atoms.is_empty() { (1.0, 1.0) } else { (0.0, 0.0) };
        }
        let weight = |atom: usize| match alignment.terms(atom).reading.or(alignment.terms(atom).shape) {
            Some(_) => 1.0,
            None => 0.3,
        };
        let share = |atoms: &mut dyn Iterator<Item = (f32, bool)>| {
            let (kept, all) = atoms.fold((0.0, 0.0), |(kept, all), (weight, is_kept)| {
                (kept + weight * f32::from(is_kept), all + weight)
            });
            if all > 0.0 { kept / all } else { 1.0 }
        };
        let went_in = |atom: usize| alignment.partner[atom].is_some_and(|live| spot.atoms.contains(&live));
        let mut old = self.spot.atoms.clone().map(|atom| (weight(atom), went_in(atom)));
        let holds_records = self.spot.atoms.clone().any(|atom| {
            alignment
                .old
                .enclosing(alignment.old.atoms[atom].group, GroupKind::Record)
                .is_some_and(|record| record > self.spot.group)
        });
        let mut live = spot.atoms.clone().take(600).map(|atom| {
            let came_from_it = alignment.source(atom).map(|old| self.spot.atoms.contains(&old));
            let is_more_data =
                holds_records && view.enclosing(view.atoms[atom].group, GroupKind::Record).is_some();
            let weight = match came_from_it {
                None if is_more_data => 0.0,
                _ if view.terms()[atom].reading.is_none() => 0.3,
                None => 0.6,
                Some(_) => 1.0,
            };
            (weight, came_from_it == Some(true))
        });
        (share(&mut old), share(&mut live))
    }

    /// The share of the recorded neighbours that are still beside a spot. The nearer one was, the more it counts.
    pub(super) fn neighbours_kept(&self, spot: &Spot) -> Option<f32> {
        let (alignment, view) = (&self.alignment, &self.page.live.view);
        let (close, near) = (view.near(spot, CLOSE), view.near(spot, NEAR));
        let (mut kept, mut all) = (0.0, 0.0);
        for (atom, rank) in alignment.old.neighbours(self.spot, NEIGHBOURS).into_iter().zip(1_u8..) {
            let is_telling = alignment.terms(atom).shape.is_some();
            let weight = if is_telling { 1.0 } else { 0.4 } / f32::from(rank);
            all += weight;
            kept += weight
                * if alignment.reads_same[atom] { 1.0 } else { self.reworded_share(atom) }
                * match alignment.partner[atom] {
                    Some(live) if close.contains(&live) || (rank > 3 && near.contains(&live)) => 1.0,
                    Some(live) if near.contains(&live) => 0.6,
                    _ => 0.0,
                };
        }
        (all > 0.0).then(|| kept / all)
    }

    /// How much a neighbour counts whose words have changed.
    fn reworded_share(&self, atom: usize) -> f32 {
        let (ours, view) = (self.alignment.terms(atom), &self.page.live.view);
        let Some(now) = self.alignment.partner[atom] else { return 0.0 };
        let is_alike = ours.words.iter().any(|word| view.terms()[now].words.contains(word))
            || (ours.shape.is_none() && view.atoms[now].role == self.alignment.old.atoms[atom].role);
        if is_alike { 0.7 } else { 0.0 }
    }

    /// Whether an old atom's words were in each view that the element was recorded in. Others are data.
    pub(super) fn is_steady(&self, atom: usize) -> bool {
        let mut views = self.variant.sightings.iter().filter_map(|sighting| sighting.view.as_ref());
        self.alignment.old.terms()[atom]
            .reading
            .is_none_or(|text| views.all(|view| view.texts().contains(&text)))
    }

    /// Whether all the prose around the element is in its place, and has other words of the same lengths.
    pub(super) fn has_other_prose(&self) -> bool {
        let alignment = &self.alignment;
        let now = alignment
            .old
            .prose(self.spot)
            .map(|atom| alignment.partner[atom].filter(|_| alignment.is_firm[atom]));
        let now = now.collect::<Option<Vec<_>>>().filter(|_| !self.is_member);
        now.zip(self.aligned.prose)
            .is_some_and(|(now, then)| self.page.live.check_of(self.page.tree(), &now) != Some(then))
    }

    /// How far the text in and around a spot has changed: 1 for any change beside it, and less for one further off.
    pub(super) fn text_change(&self, one: &Contender<'_>) -> f32 {
        let (spot, is_of_path) =
            (&self.page.live.spots[one.node], self.aligned.branches[one.branch].is_path());
        let reach = if self.speaks_for_itself(one) { 3.5 } else { 12.0 };
        let (alignment, view, old) = (&self.alignment, &self.page.live.view, &self.alignment.old);
        let is_box = self.spot.atoms.len() > 1 && self.variant.element.label.is_empty();
        let around = |view: &View, spot: &Spot| {
            let inside = spot.atoms.clone().take(NEAR).filter(|_| is_box).map(|atom| (0, atom));
            let all = inside.chain(view.neighbours(spot, NEAR).into_iter().enumerate());
            let own =
                all.filter(|&(_, atom)| view.enclosing(view.atoms[atom].group, GroupKind::Record).is_none());
            let weighted = own.map(|(rank, atom)| {
                let is_picture = view.atoms[atom].role == Role::Image || view.atoms[atom].mark == Mark::Icon;
                (if is_picture { 0.5 } else { 1.0 } / (1.0 + (rank as f32 / reach).powi(2)), atom)
            });
            weighted.collect::<Vec<_>>()
        };
        let loss = |atom: usize| match alignment.partner[atom] {
            _ if alignment.reads_same[atom] || !self.is_steady(atom) => 0.0,
            // Nobody sees a tooltip change.
            Some(now) if old.atoms[atom].mark == Mark::Icon && view.atoms[now].mark == Mark::Icon => {
                0.3 * f32::from(alignment.terms(atom).shape.is_some())
            }
            _ => 1.0,
        };
        // What is added says less than what is lost: pages grow, menus most, and that is what breaks a path.
        let is_in_new_section = |atom: usize| {
            let title = if view.atoms[atom].role == Role::Heading {
                Some(atom)
            } else {
                view.title(&view.spot_of(atom))
            };
            title.is_some_and(|title| {
                alignment.source(title).is_none()
                    && Some(title) != view.title(spot)
                    && view.atoms[title].group != 0
            })
        };
        let gain =
            |atom: usize| match alignment.source(atom) {
                None if is_in_new_section(atom) => 0.05,
                None if !self.aligned.is_sketch && !is_of_path => {
                    if view.atoms[atom].role == Role::Hyperlink { 0.2 } else { 0.4 }
                }
                _ => 0.0,
            };
        let lost = around(old, self.spot).into_iter().map(|(weight, atom)| weight * loss(atom));
        let gains = around(view, spot).into_iter().map(|(weight, atom)| weight * gain(atom));
        let (most, all) = gains.fold((0.0, 0.0), |(most, all), gain| (gain.max(most), all + gain));
        (lost.sum::<f32>() + f32::min(all, 1.25 * most)).min(1.0)
    }

    /// Whether all that changed around a spot is that controls were taken away. Another step would say something new.
    pub(super) fn has_only_lost_controls(&self, spot: &Spot) -> bool {
        let (alignment, view) = (&self.alignment, &self.page.live.view);
        let is_kept_or_a_lost_control = |atom: usize| {
            alignment.reads_same[atom]
                || alignment.partner[atom].is_none() && alignment.old.atoms[atom].role.is_control()
        };
        alignment.old.neighbours(self.spot, NEAR).into_iter().all(is_kept_or_a_lost_control)
            && view.neighbours(spot, NEAR).into_iter().all(|atom| alignment.source(atom).is_some())
    }

    /// Whether it is a control or a label that says the same, and has no other name in place of the one that it lost.
    fn speaks_for_itself(&self, one: &Contender<'_>) -> bool {
        let tree = self.page.tree();
        let is_removed = |unmet: &Unmet<'_>| {
            let Lack::Test(test) = unmet.lack else { return false };
            // An id that a framework made up is as good as none.
            let is_unnamed = |condition: &&Condition| {
                let value = condition.attribute_name().map(|name| tree.node(one.node).attribute(name));
                value.is_some_and(|value| {
                    value.is_none_or(|it| !condition.is_class() && self.page.describer.is_generated(it))
                })
            };
            let conditions = test.conditions();
            unmet.node == Some(one.node) && !conditions.is_empty() && conditions.iter().all(is_unnamed)
        };
        one.label.is_some_and(|label| label > SAME)
            && (tree.role(one.node).is_control() || tree.node(one.node).tag == "label")
            && one.binding.unmet.iter().all(is_removed)
    }

    /// Whether it stands in a row that was there while recording, though the recorded element was in none.
    fn is_in_an_old_record(&self, spot: &Spot) -> bool {
        let (alignment, view) = (&self.alignment, &self.page.live.view);
        let was_in_record = |group: usize| alignment.old.enclosing(group, GroupKind::Record).is_some();
        let record =
            view.enclosing(spot.group, GroupKind::Record).map(|record| view.groups[record].atoms.clone());
        let sources = record.into_iter().flatten().take(CLOSE).filter_map(|atom| alignment.source(atom));
        let (inside, outside): (Vec<_>, Vec<_>) = sources
            .filter(|atom| !self.spot.atoms.contains(atom))
            .partition(|&atom| was_in_record(alignment.old.atoms[atom].group));
        !was_in_record(self.spot.group) && !self.aligned.is_sketch && inside.len() > outside.len()
    }

    /// The share of the nearest neighbours, then or now, that are on both pages and far from it on the other.
    fn strangers(&self, spot: &Spot) -> f32 {
        let (alignment, view) = (&self.alignment, &self.page.live.view);
        let share = |atoms: Vec<usize>, is_far: &dyn Fn(usize) -> bool| {
            let weights = || (1_u8..).map(|rank| 1.0 / f32::from(rank)).zip(&atoms);
            let far: f32 = weights().filter(|&(_, &atom)| is_far(atom)).map(|(weight, _)| weight).sum();
            far / weights().map(|(weight, _)| weight).sum::<f32>().max(f32::EPSILON)
        };
        let came = |atom| {
            alignment
                .source(atom)
                .is_some_and(|old| alignment.is_firm[old] && alignment.old.is_far(self.spot, old, NEAR))
        };
        let stayed = |atom: usize| {
            alignment.is_firm[atom] && alignment.partner[atom].is_some_and(|now| view.is_far(spot, now, NEAR))
        };
        let far = share(view.neighbours(spot, NEIGHBOURS), &came)
            .max(share(alignment.old.neighbours(self.spot, NEIGHBOURS), &stayed));
        // A label can be followed across the page, and an icon cannot.
        far * if self.label.is_some() { 1.0 } else { 2.0 }
    }

    /// How far the page kept its names, from 0 for a redesign to 1.
    ///
    /// Names that were lost only beside a spot count if the text there says nothing new, since the next step of a
    /// wizard looks like a rename too.
    pub(super) fn calm(&self, spot: &Spot, text_change: f32) -> f32 {
        // Another state of the same release lacks many names too, but not those of its own view.
        let is_as_full = |likest: &&Rc<Alignment>| 4 * likest.names.len() >= 3 * self.alignment.names.len();
        let alignment = self
            .aligned
            .likest
            .as_ref()
            .map(|(_, likest)| likest)
            .filter(is_as_full)
            .map_or(self.alignment, |it| it);
        let near = self.page.live.view.near(spot, NEIGHBOURS);
        let (mut beside, mut elsewhere, mut all) = (0.0, 0.0, 3.0);
        // An element's own classes change with its state, and those of other lists with their data.
        let is_own = |name: &OldName| {
            self.case.locator.value.contains(&name.name)
                || name.atoms.iter().all(|atom| spot.atoms.contains(atom)) && !name.is_of_record
                || name.is_of_record && !self.variant.element.in_record
        };
        for name in alignment.names.iter().filter(|name| !is_own(name)) {
            all += 1.0;
            *if name.atoms.iter().all(|atom| near.contains(atom)) { &mut beside } else { &mut elsewhere } +=
                f32::from(!name.is_kept);
        }
        let lost = elsewhere + beside * (1.0 - 3.0 * text_change).max(0.0);
        let by_share = (lost - 1.0) / all / REDESIGN_SHARE;
        let by_spread = ((elsewhere - 1.5) / REDESIGN_COUNT).min(elsewhere / all / (REDESIGN_SHARE / 2.0));
        let by_count = (elsewhere + beside) / REDESIGN_COUNT - 2.0;
        (1.0 - by_share.max(by_spread).max(by_count)).clamp(0.0, 1.0)
    }
}
