//! The gate: a few vetoes, then one score.
//!
//! A candidate's confidence is the support of the links so far, less a share for each [doubt](crate::doubts).

mod binding;
mod candidates;
mod drift;
mod folded;
mod identity;
mod label;
mod list;
mod locator;
mod names;
mod nominees;
mod place;
mod sketch;
mod succession;
mod surroundings;
mod verdict;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use drift::drift;
pub(crate) use list::List;
pub(crate) use verdict::Gate;

use self::binding::Binding;
use self::sketch::sketch;
use crate::align::{Alignment, PreparedScene};
use crate::baseline::{Use, Variant};
use crate::case::Case;
use crate::decision::{Rule, Sees, Strategy, Veto};
use crate::doubts::{Doubt, Doubts};
use crate::locator::{Branch, branches, native};
use crate::page::description::ElementDescription;
use crate::page::scene::Platform;
use crate::page::text::{Term, Terms, folded};
use crate::page::view::Spot;
use crate::settings::Settings;

/// One variant's view, aligned with the page.
pub(crate) struct Aligned {
    alignment: Rc<Alignment>,
    /// The element, or the first few members of a list.
    spots: Vec<Spot>,
    /// A check of the prose around the first.
    prose: Option<u8>,
    /// Whether the view was sketched from an older baseline, and so lacks most of the page.
    is_sketch: bool,
    branches: Vec<Branch>,
    /// Another recorded view, if the page resembles it more, with by how much.
    likest: Option<(f32, Rc<Alignment>)>,
}

impl Aligned {
    /// Takes the view that the page resembles most.
    pub fn new(page: &PreparedScene<'_>, case: &Case, variant: &Variant) -> Self {
        let branches = match page.tree().scene.platform {
            Platform::Web => branches(&case.locator),
            platform => native::branches(&case.locator, platform, &variant.element),
        };
        let seen = variant.sightings.iter().filter_map(|sighting| Some((sighting, sighting.view.as_ref()?)));
        let scored = seen.map(|(sighting, view)| (page.resemblance(view), sighting, view));
        match scored.max_by(|one, other| one.0.total_cmp(&other.0)) {
            Some((own, sighting, view)) => {
                let likest = case
                    .likest_view
                    .iter()
                    .filter(|(_, other)| other.is_sound(&[Spot::default()]) && other.is_named_like(view));
                let mut likest = likest.map(|(name, view)| (page.resemblance(view) - own, name, view));
                let likest = likest
                    .find(|(lead, ..)| *lead > 0.0)
                    .map(|(lead, name, view)| (lead, page.align(name, view, &[])));
                // The parts of one control or picture all have its spot.
                let mut spots = sighting.spots.clone();
                spots.dedup();
                let alignment = page.align(&sighting.name, view, &sighting.words);
                Self { alignment, spots, prose: sighting.prose, is_sketch: false, branches, likest }
            }
            None => {
                let (view, spots) = sketch(variant);
                Self {
                    alignment: page.align("", &Arc::new(view), &[]),
                    spots,
                    prose: None,
                    is_sketch: true,
                    branches,
                    likest: None,
                }
            }
        }
    }

    /// How many recorded elements it knows the places of. There is at least one.
    pub fn members(&self) -> usize {
        self.spots.len()
    }
}

/// A branch of a locator and one of its steps, by index.
type BranchStep = (usize, usize);

/// The recorded element, or one member of a recorded list, that candidates are judged against.
pub(crate) struct Subject<'a> {
    page: &'a PreparedScene<'a>,
    case: &'a Case,
    variant: &'a Variant,
    alignment: &'a Alignment,
    spot: &'a Spot,
    aligned: &'a Aligned,
    /// Whether it is a later member of a list, which the variant's description is not of.
    is_member: bool,
    used: Use,
    /// Its label as it was recorded.
    said: String,
    /// Its label, folded and without spaces, unless it has none.
    label: Option<String>,
    words: Vec<Term>,
    names: Vec<Term>,
    /// What the first steps of a branch lead to.
    reached: RefCell<HashMap<BranchStep, Rc<[usize]>>>,
}

impl<'a> Subject<'a> {
    /// `member` is the index of the spot.
    pub fn new(
        page: &'a PreparedScene<'a>,
        case: &'a Case,
        variant: &'a Variant,
        aligned: &'a Aligned,
        member: usize,
    ) -> Self {
        let (Aligned { alignment, spots, .. }, element) = (aligned, &variant.element);
        let spot = &spots[member];
        let of_member = spot.atoms.clone().next().filter(|_| spot.atoms.len() == 1 && !variant.is_part);
        let label = match member {
            0 => element.label.clone(),
            _ => {
                of_member.and_then(|atom| alignment.text(atom).words().map(str::to_owned)).unwrap_or_default()
            }
        };
        Self {
            page,
            case,
            variant,
            alignment,
            spot,
            aligned,
            is_member: member > 0,
            used: case.baseline.use_of(variant),
            words: Terms::new(&label, "", "").words,
            label: Some(folded(&label).replace(' ', "")).filter(|label| !label.is_empty()),
            said: label,
            names: Terms::of_names(&element.names()),
            reached: RefCell::default(),
        }
    }

    fn settings(&self) -> &'a Settings {
        self.page.describer.settings
    }

    /// What a branch matches, up to and with one step.
    fn reached(&self, branch: usize, step: usize) -> Rc<[usize]> {
        let (tree, mut known) = (self.page.tree(), self.reached.borrow_mut());
        let reach = || {
            self.aligned.branches[branch]
                .reach(step + 1, tree, tree.scene.root.min(tree.scene.nodes.len() - 1))
                .into()
        };
        Rc::clone(known.entry((branch, step)).or_insert_with(reach))
    }

    /// Whether a description that a person rejected is of this element.
    fn is_described_by(&self, node: usize, rejected: &ElementDescription) -> bool {
        let (mut now, keys) = (self.page.describer.describe(node), &self.settings().attributes);
        let mut then = rejected.clone();
        for element in [&mut now, &mut then] {
            element.in_record = rejected.in_record;
            element.drop_data(rejected.label.is_empty(), &[]);
        }
        // Its names may change again, and it is still the one that a person saw.
        let seen = |it: &ElementDescription| {
            (it.role, it.label.clone(), it.glyph.clone(), it.owner.clone(), it.heading.clone())
        };
        let is_in_place = now.position == then.position && now.path.tags().eq(then.path.tags());
        is_in_place && seen(&now) == seen(&then)
            || now.identity(keys) == then.identity(keys) && now.path.tags().eq(then.path.tags())
    }
}

/// A candidate, with all that is known of it.
#[derive(Clone, Default)]
pub(crate) struct Contender<'a> {
    pub node: usize,
    /// How alike it is to the recorded element in the tree, from 0 to 1.
    pub likeness: f32,
    /// The part of that which can tell it from a twin.
    distinction: f32,
    /// The share of the recorded atoms that it holds, and the share of its own that are recorded ones.
    contents: (f32, f32),
    neighbours: Option<f32>,
    label: Option<f32>,
    /// How alike its ids and classes are to the recorded ones.
    names: f32,
    /// The share of their words that it kept, if those single it out.
    kept_names: f32,
    /// The branch of the locator that fits it best, and how.
    branch: usize,
    binding: Binding<'a>,
    /// How far the page around it kept its names.
    calm: f32,
    /// How far the text around it has changed.
    text_change: f32,
    keeps_key: bool,
    /// Whether all that it lacks of the locator is there in another spelling.
    is_respelled: bool,

    lost_names: Vec<String>,
    /// A doubt about its new name, which is lifted if the screen shows it as it was recorded.
    unless_it_looks_the_same: Option<Doubt>,
    /// Whether the screen shows it in other colours.
    is_recoloured: bool,
    agreed: Vec<String>,
    doubts: Doubts,
    vetoes: Vec<Veto>,
    scores: BTreeMap<Strategy, Score>,
}

/// What one link saw of one candidate.
#[derive(Clone, Copy)]
struct Score {
    sees: Sees,
    value: f32,
    agrees: bool,
}

impl Contender<'_> {
    fn veto(&mut self, rule: Rule, reason: &str) {
        if self.vetoes.iter().all(|veto| veto.rule != rule) {
            self.vetoes.push(Veto { rule, reason: reason.to_owned() });
        }
    }

    /// Whether it is certainly another element, and so neither a rival nor worth proposing.
    fn is_out(&self) -> bool {
        self.vetoes.iter().any(|veto| matches!(veto.rule, Rule::Owner | Rule::Rejected | Rule::Likeness))
    }

    fn seen_by(&self, is_wanted: impl Fn(Sees) -> bool) -> impl Iterator<Item = &Score> {
        self.scores.values().filter(move |score| is_wanted(score.sees))
    }

    fn agrees(&self, is_wanted: impl Fn(Sees) -> bool) -> bool {
        self.seen_by(is_wanted).any(|score| score.agrees)
    }

    fn differs(&self, is_wanted: impl Fn(Sees) -> bool) -> bool {
        self.seen_by(is_wanted).any(|score| !score.agrees)
    }

    fn best_score(&self, is_wanted: impl Fn(Sees) -> bool) -> f32 {
        self.seen_by(is_wanted).map(|score| score.value).fold(0.0, f32::max)
    }
}
