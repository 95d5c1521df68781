//! Turning the elements that a locator found into what it meant.

use std::collections::HashSet;

use crate::evidence::likeness::{PreparedDescription, PreparedScene, lookalikes};
use crate::model::baseline::{Baseline, Variant};
use crate::model::description::Describer;
use crate::model::geometry::Rect;
use crate::model::landmarks::Landmarks;
use crate::model::picture::{Picture, Screenshot, snapped};
use crate::model::scene::{Role, Scene};
use crate::model::settings::{Attributes, Settings};
use crate::model::surroundings::Surroundings;
use crate::vision::compare::Ink;

/// The most views that one element is remembered in.
const MOST_VIEWS: usize = 4;
/// How many members of a list are remembered, besides the first.
const MOST_MEMBERS: usize = 4;
/// How many twins' pictures are compared with the element's.
const MOST_TWINS_SEEN: usize = 64;
/// A picture less alike than this would no longer be recognised.
const RECOGNISABLE: f32 = 0.3;

/// The part of the screen that recording these elements would picture, if any.
pub fn region(scene: &Scene, nodes: &[usize], settings: &Settings) -> Option<Rect> {
    let &[node] = nodes else { return None };
    scene
        .shows(node)
        .then(|| Picture::region(scene, node, &Describer::new(scene, settings).describe(node)))?
}

/// Describes the elements that a locator found. There is nothing to describe in the root, or in none.
pub fn variant(
    scene: &Scene,
    nodes: &[usize],
    screen: Option<&Screenshot>,
    settings: &Settings,
) -> Option<Variant> {
    let prepared = PreparedScene::new(scene, settings);
    let describer = &prepared.describer;
    let (&first, rest) =
        nodes.split_first().filter(|_| nodes.iter().all(|node| describer.tree.elements().contains(node)))?;
    let found: HashSet<usize> = nodes.iter().copied().collect();
    let target = PreparedDescription::new(describer.describe(first), settings);
    let mut others = lookalikes(&prepared, &target);
    others.retain(|other| !found.contains(&other.node));
    let twins: Vec<usize> =
        others.iter().filter(|other| target.is_twin(&other.prepared)).map(|other| other.node).collect();
    // Whatever bears its label is a rival, however unlike it is otherwise.
    // So is its parent, which stands in the same place when it has gone.
    let is_namesake =
        |other: &PreparedDescription| !target.description.is_nameless() && target.is_namesake(other);
    others.sort_by_key(|other| {
        !is_namesake(&other.prepared) && describer.tree.parent(first) != Some(other.node)
    });
    let picture = screen.filter(|_| rest.is_empty()).and_then(|screen| {
        let picture =
            screen.picture(scene.nodes[first].rect, Picture::region(scene, first, &target.description)?)?;
        let ink = Ink::of(&picture.face()?);
        let seen = twins
            .iter()
            .filter(|&&twin| target.description.label.is_empty() && scene.shows(twin))
            .take(MOST_TWINS_SEEN);
        let likeness = |&twin: &usize| {
            let score = ink.likeness(&Ink::of(&screen.crop(scene.nodes[twin].rect)?));
            Some(if score < describer.tree.least_likeness(first, twin) { score } else { 1.0 })
        };
        let lookalike = seen.filter_map(likeness).fold(0.0, f32::max);
        let name = target.description.identity(&settings.attributes)[..6].to_owned();
        Some(Picture { name, lookalike: (lookalike * 100.0).ceil() / 100.0, ..picture })
    });
    let mut surroundings = Surroundings::recorded(&describer.tree, first);
    // The title of an app's screen is judged with its landmarks, which learn when it is data.
    if Landmarks::is_title(&surroundings.title, describer) {
        surroundings.title.clear();
    }
    let spread = rest.iter().rev().step_by(rest.len().div_ceil(MOST_MEMBERS).max(1)).rev();
    Some(Variant {
        place: snapped(scene.place(first)),
        twins: twins.len(),
        others_on_path: describer.tree.on_same_path(first).filter(|node| !found.contains(node)).count(),
        name_digest: String::new(),
        may_be_hidden: target.description.hidden,
        screens: Landmarks::around(describer, first).into_iter().collect(),
        surroundings: vec![surroundings],
        picture,
        members: spread.map(|&member| describer.describe(member)).collect(),
        rivals: others
            .into_iter()
            .take(settings.gate.rivals)
            .map(|other| other.prepared.description.clone())
            .collect(),
        element: target.description,
    })
}

impl Baseline {
    /// Takes in what a locator has just found, `several` elements or one.
    ///
    /// A known element is replaced only where its picture is new or would no longer be recognised,
    /// so recording again changes nothing.
    pub fn learn(&mut self, mut variant: Variant, several: bool, keys: &Attributes) {
        if several && !self.list {
            // What was taken for the element was one member.
            (self.list, self.variants) = (true, Vec::new());
        }
        Landmarks::share(&mut self.variants, &mut variant, self.list, keys);
        let is_list = self.list;
        let known = self.variants.iter_mut().find(|known| {
            if is_list {
                !several || is_same_list(known, &variant)
            } else {
                known.element.identity(keys) == variant.element.identity(keys)
            }
        });
        let Some(known) = known else { return self.insert(variant, keys) };
        // One of format 1 has no surroundings, and gains all that it lacks.
        let is_outdated = known.surroundings.is_empty() && (several || !is_list);
        let came_into_view = known.element.hidden && !variant.element.hidden;
        let may_be_hidden = known.may_be_hidden || variant.may_be_hidden;
        let has_views = !is_list && !variant.element.hidden;
        let mut views = std::mem::take(&mut known.surroundings);
        for fresh in std::mem::take(&mut variant.surroundings) {
            if views.is_empty() || (has_views && !views.iter().any(|view| view.covers(&fresh))) {
                views.truncate(MOST_VIEWS - 1);
                views.push(fresh);
            }
        }
        if came_into_view && has_views {
            views.drain(..views.len().saturating_sub(1));
        }
        if is_outdated || (!is_list && (came_into_view || !still_serves(known, &variant))) {
            variant.picture = variant.picture.or(known.picture.take());
            *known = variant;
        } else if known.name_digest.is_empty() && known.element == variant.element {
            // An accepted heal has no digest yet.
            known.name_digest = variant.name_digest;
        }
        (known.surroundings, known.may_be_hidden) = (views, may_be_hidden);
    }
}

/// A list's members are data. Its identity is what they are built of, and where.
fn is_same_list(known: &Variant, fresh: &Variant) -> bool {
    let tags =
        |variant: &Variant| variant.element.path.0.iter().map(|step| step.tag.clone()).collect::<Vec<_>>();
    known.element.tag == fresh.element.tag && tags(known) == tags(fresh)
}

fn still_serves(known: &Variant, fresh: &Variant) -> bool {
    let Some(now) = fresh.picture.as_ref().and_then(Picture::face) else { return true };
    let Some(then) = known.picture.as_ref().and_then(Picture::face) else { return false };
    // The picture of a value or of a photograph is data, and a field's is blank.
    let element = &known.element;
    let shows_data = !element.role.is_pressed() && (element.role != Role::Content || !element.is_nameless());
    shows_data
        || element.label != fresh.element.label
        || Ink::of(&then).likeness(&Ink::of(&now)) >= RECOGNISABLE
}
