//! Turning the elements that a locator found into what it meant.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use crate::align::PreparedScene;
use crate::baseline::{Baseline, Sighting, Variant};
use crate::digest;
use crate::locator::{Locator, matches};
use crate::locator::{branches, named_in_styles, named_texts};
use crate::page::description::Describer;
use crate::page::geometry::Rect;
use crate::page::picture::{MARGIN, Picture, Screenshot, snapped};
use crate::page::scene::{Platform, Role, Scene, States, Tree};
use crate::page::text::folded;
use crate::page::view::{GroupKind, Spot, StoredView, Text, View};
use crate::settings::{Attributes, Settings};
use crate::vision::compare::Ink;

/// The most views that one element is remembered in.
const MOST_VIEWS: usize = 6;
/// How many members of a list are remembered.
const MOST_MEMBERS: usize = 3;
/// An element with more atoms than this is a box, whose text is its contents.
const MOST_OWN_ATOMS: usize = 3;
/// How many twins' pictures are compared with the element's.
const MOST_TWINS_SEEN: usize = 64;
/// A picture less alike than this would no longer be recognised.
const RECOGNISABLE: f32 = 0.3;

/// What one find gave.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    /// The locator.
    pub locator: &'a Locator,
    /// Its matches.
    pub nodes: &'a [usize],
    /// The screenshot, if one was taken.
    pub screen: Option<&'a Screenshot>,
    /// The same document when it was last captured, which shows what the element has gained since.
    pub earlier: Option<&'a Scene>,
}

/// A variant that was just recorded.
#[derive(Clone)]
pub struct Recorded {
    /// What is to be stored.
    pub variant: Variant,
    /// The words that the page has and does not show now, as in a menu that a narrow window folds away.
    hidden: HashSet<String>,
}

impl From<Variant> for Recorded {
    fn from(variant: Variant) -> Self {
        Self { variant, hidden: HashSet::new() }
    }
}

/// The part of the screen that recording these elements would picture, if any.
pub fn region(scene: &Scene, nodes: &[usize], settings: &Settings) -> Option<Rect> {
    let &[node] = nodes else { return None };
    scene
        .shows(node)
        .then(|| Picture::region(scene, node, &Describer::new(scene, settings).describe(node)))?
}

/// Describes the elements that a locator found, unless one of them is not in the scene.
pub fn variant(page: &PreparedScene<'_>, found: Found<'_>) -> Option<Recorded> {
    let (tree, live, Found { locator, nodes, .. }) = (page.tree(), &page.live, found);
    let &first = nodes.first().filter(|_| nodes.iter().all(|&node| node < tree.scene.nodes.len()))?;
    let spots: Vec<&Spot> = nodes.iter().take(MOST_MEMBERS).map(|&node| &live.spots[node]).collect();
    let stored = StoredView::new(live, tree, &spots);
    let named = named_texts(locator);
    let key_of = |spot: &Spot| live.record_key(spot, &named).and_then(|(_, key)| key);
    let is_box = |spot: &Spot| {
        let group = &live.view.groups[spot.group];
        let holds_record = live.view.atoms[spot.atoms.clone()].iter().any(|atom| {
            live.view.enclosing(atom.group, GroupKind::Record).is_some_and(|record| record > spot.group)
        });
        let is_record = group.kind == GroupKind::Record && group.atoms == spot.atoms;
        spot.atoms.len() > MOST_OWN_ATOMS || (spot.atoms.len() > 1 && (is_record || holds_record))
    };
    let mut told: Vec<usize> = Vec::new();
    for spot in &spots {
        let own = spot.atoms.clone().filter(|&atom| !is_box(spot) && !live.words(atom).is_empty());
        let key = key_of(spot);
        if nodes.len() == 1 {
            // What a dialog asks is its key.
            let title = live
                .view
                .title(spot)
                .filter(|_| live.view.enclosing(spot.group, GroupKind::Dialog).is_some());
            told.extend(own.chain(key.or_else(|| live.view.caption_among_pairs(spot))).chain(title));
        } else {
            let own = own.filter(|&atom| {
                !live.view.atoms[atom].role.is_control() || key.is_none_or(|key| key == atom)
            });
            told.extend(own.chain(key).chain(spot.atoms.clone()).next());
        }
    }
    let words = told.iter().filter_map(|&atom| Some((stored.atom(atom)?, live.words(atom).to_owned())));
    let words = words.filter(|(atom, words)| stored.view.atoms[*atom].text.words() != Some(words));
    let words = words.collect::<BTreeMap<_, _>>().into_iter().collect();

    let mut element = page.describer.describe(first);
    let shown = Picture::region(tree.scene, first, &element).filter(|_| nodes.len() == 1);
    let picture = found.screen.zip(shown).and_then(|(screen, region)| {
        let is_data = |&atom: &usize| {
            !told.contains(&atom)
                && stored.atom(atom).is_none_or(|at| stored.view.atoms[at].text.words().is_none())
        };
        let data = live.view.near(spots[0], 8).filter(is_data).map(|atom| live.nodes[atom]);
        picture(page, first, screen, region, &data.collect::<Vec<_>>())
    });
    element.in_record = live.view.enclosing(spots[0].group, GroupKind::Record).is_some();
    element.owner = key_of(spots[0]).map(|key| live.words(key).to_owned()).into_iter().collect();
    element.drop_data(is_box(spots[0]), &[&locator.value]);
    let name = element.identity(&page.describer.settings.attributes)[..6].to_owned();

    let all: HashSet<usize> = nodes.iter().copied().collect();
    let (stood_out, gained) = state_marks(tree, first, found);
    let spots: Vec<Spot> = spots.iter().map(|spot| stored.spot(spot)).collect();
    let prose = live
        .check_of(tree, &stored.view.prose(&spots[0]).map(|atom| stored.live_atom(atom)).collect::<Vec<_>>());
    let is_web = tree.scene.platform == Platform::Web;
    let variant = Variant {
        place: snapped(tree.scene.place(first)),
        count: if nodes.len() > 1 { nodes.len() } else { 0 },
        is_first_of_several: is_web && nodes.len() == 1 && matches(&branches(locator), tree).len() > 1,
        others_on_path: tree.on_same_path(first).filter(|node| !all.contains(node)).count(),
        may_be_hidden: element.hidden,
        shows_no_words: !element.label.is_empty() && !tree.name(first).is_shown,
        is_part: live.whole_of(first).is_some(),
        column: tree.column_of(first),
        picture: picture.map(|picture| Picture { name, ..picture }),
        sightings: vec![Sighting {
            name: digest(&[&stored.view.lines()]),
            spots,
            words,
            prose,
            view: Some(Arc::new(stored.view)),
        }],
        element,
        stood_out,
        gained,
        ..Variant::default()
    };
    let hidden =
        tree.scene.nodes.iter().filter(|node| node.is(States::HIDDEN) && !node.text.trim().is_empty());
    Some(Recorded { variant, hidden: hidden.map(|node| folded(&node.text)).collect() })
}

/// An element's picture, in which the elements that show `data` are blank.
fn picture(
    page: &PreparedScene<'_>,
    node: usize,
    screen: &Screenshot,
    region: Rect,
    data: &[usize],
) -> Option<Picture> {
    let (tree, rect) = (page.tree(), page.tree().node(node).rect);
    let is_legible = |part: &Rect| part.width.min(part.height) > MARGIN + 1.0;
    let others = data.iter().filter(|&&other| other == node || !tree.subtree(other).contains(&node));
    let blanks = others.filter_map(|&other| tree.node(other).rect.intersection(region)).filter(is_legible);
    let picture = screen.picture(rect, region)?.blanked(blanks, region);
    if !tree.name(node).label.is_empty() {
        return Some(picture);
    }
    let ink = Ink::of(&picture.face()?);
    let is_twin = |&other: &usize| {
        !tree.nested(other, node)
            && tree.node(other).tag == tree.node(node).tag
            && tree.scene.shows(other)
            && tree.name(other) == tree.name(node)
    };
    let likeness = |twin: usize| {
        let score = ink.likeness(&Ink::of(&screen.crop(tree.node(twin).rect)?));
        Some(if score < tree.least_likeness(node, twin) { score } else { 1.0 })
    };
    let lookalike =
        tree.elements().filter(is_twin).take(MOST_TWINS_SEEN).filter_map(likeness).fold(0.0, f32::max);
    Some(Picture { lookalike: (lookalike * 100.0).ceil() / 100.0, ..picture })
}

/// The locator's classes that like siblings lack, and those that the element or a box around it did not have earlier.
fn state_marks(tree: &Tree<'_>, node: usize, found: Found<'_>) -> (Vec<String>, Vec<String>) {
    let (mut stood_out, mut gained) = (Vec::new(), Vec::new());
    let names = named_in_styles(found.locator);
    let earlier = found.earlier.filter(|_| !names.is_empty()).map(Tree::new);
    for class in names.iter().filter_map(|name| name.strip_prefix('.')) {
        let has = |tree: &Tree<'_>, node: usize| tree.node(node).classes().any(|own| own == class);
        let Some(bearer) = std::iter::once(node).chain(tree.ancestors(node)).find(|&up| has(tree, up)) else {
            continue;
        };
        if tree.like_siblings(bearer).any(|other| !has(tree, other)) {
            stood_out.push(class.to_owned());
        }
        let before = earlier.as_ref().and_then(|earlier| Some((earlier, earlier.at_path_of(tree, bearer)?)));
        // A box that reads otherwise is another box in the same place.
        if before
            .is_some_and(|(earlier, same)| !has(earlier, same) && earlier.text(same) == tree.text(bearer))
        {
            gained.push(class.to_owned());
        }
    }
    (stood_out, gained)
}

impl Baseline {
    /// Takes in what a locator has just found.
    ///
    /// The run that first records a locator keeps each state in which it was found. A later run changes nothing while
    /// what is stored still fits, whatever the page's data and the window's size.
    pub fn learn(&mut self, recorded: Recorded, is_first_run: bool, keys: &Attributes) {
        let Recorded { mut variant, hidden } = recorded;
        let several = variant.count > 1;
        if several && !self.list {
            // What was taken for the element was one member.
            (self.list, self.variants) = (true, Vec::new());
        }
        let is_list = self.list;
        let is_same = |known: &Variant| {
            let (then, now) = (&known.element, &variant.element);
            let is_built_alike = then.tag == now.tag && then.path.tags().eq(now.path.tags());
            let is_of_record = then.in_record && now.in_record && is_built_alike;
            match is_first_run && !known.sightings.is_empty() {
                _ if is_list => is_built_alike || !several,
                true => {
                    let says_the_same = folded(&then.label) == folded(&now.label) && then.owner == now.owner;
                    then.identity(keys) == now.identity(keys) && says_the_same
                }
                false => is_of_record || then.identity(keys) == now.identity(keys),
            }
        };
        let Some(known) = self.variants.iter_mut().find(|known| is_same(known)) else {
            return self.push(variant);
        };
        let may_be_hidden = known.may_be_hidden || variant.may_be_hidden;
        let Some(fresh) = variant.sightings.last().cloned() else { return };
        let views_known: Vec<Arc<View>> = known.sightings.iter().filter_map(|it| it.view.clone()).collect();
        let fits = |old: &Sighting| match old.view.as_deref().zip(fresh.view.as_deref()) {
            _ if is_first_run => old.name == fresh.name && (old.words == fresh.words || !is_list),
            views => views.is_some_and(|(old, fresh)| still_fits(old, fresh, &views_known, &hidden)),
        };
        known.sightings.retain(|sighting| sighting.view.is_some());
        let came_into_view = known.element.hidden && !variant.element.hidden;
        if known.sightings.is_empty() || came_into_view || (!is_list && !still_looks(known, &variant)) {
            variant.picture =
                variant.picture.or(known.picture.take().filter(|_| !known.sightings.is_empty()));
            *known = variant;
        } else if !known.sightings.iter().any(fits) && (known.element.hidden || !variant.element.hidden) {
            known.sightings.push(fresh);
            known.sightings.drain(..known.sightings.len().saturating_sub(MOST_VIEWS));
        } else if known.name_digest.is_empty() && known.element == variant.element {
            // An accepted heal has no digest yet.
            known.name_digest = variant.name_digest;
        }
        known.may_be_hidden = may_be_hidden;
    }
}

/// Whether the page still has all the words of a view and most of its names, and shows few more words.
///
/// Words that not `all` the element's views have are data, such as a title that names a record.
fn still_fits(old: &View, fresh: &View, all: &[Arc<View>], hidden: &HashSet<String>) -> bool {
    let words = |view: &View| -> HashSet<String> {
        let own = view.atoms.iter().filter(|atom| view.enclosing(atom.group, GroupKind::Record).is_none());
        own.filter_map(|atom| if let Text::Words(words) = &atom.text { Some(folded(words)) } else { None })
            .collect()
    };
    let names = |view: &'_ View| -> HashSet<String> {
        let all =
            view.atoms.iter().map(|atom| &atom.names).chain(view.groups.iter().map(|group| &group.names));
        all.flat_map(|names| names.split(' ')).map(str::to_owned).collect()
    };
    let (then, now, old_names) = (words(old), words(fresh), names(old));
    let others: Vec<_> = all.iter().map(|view| words(view)).collect();
    let steady = then.iter().filter(|&words| others.iter().all(|other| other.contains(words)));
    steady.into_iter().all(|words| words.is_empty() || now.contains(words) || hidden.contains(words))
        && 2 * now.difference(&then).count() <= then.len() + 2
        && 2 * old_names.difference(&names(fresh)).count() <= old_names.len()
}

fn still_looks(known: &Variant, fresh: &Variant) -> bool {
    let face = |variant: &Variant| variant.picture.as_ref().and_then(Picture::face);
    let Some((then, now)) = face(known).zip(face(fresh)) else { return true };
    // The picture of a value, a photograph or a box is data, and a field's is blank.
    let is_box =
        known.sightings.iter().flat_map(|it| &it.spots).any(|spot| spot.atoms.len() > MOST_OWN_ATOMS);
    let element = &known.element;
    let shows_data = !element.role.is_pressed() && (element.role != Role::Content || !element.is_nameless());
    shows_data
        || is_box
        || element.in_record
        || element.label != fresh.element.label
        || Ink::of(&then).likeness(&Ink::of(&now)) >= RECOGNISABLE
}
