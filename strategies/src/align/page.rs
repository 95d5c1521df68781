//! A live page, indexed once for all the views that are aligned with it.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};
use std::ops::Range;
use std::rc::Rc;

use super::Alignment;
use crate::page::description::{Describer, ElementDescription, names_of};
use crate::page::scene::{Scene, States, Tree};
use crate::page::text::{Term, Terms, term};
use crate::page::view::LiveView;
use crate::settings::Settings;

/// How many atoms are close to one, and how many are near it.
pub(crate) const CLOSE: usize = 6;
pub(crate) const NEAR: usize = 20;

/// A term that no more atoms have singles them out.
const RARE: usize = 2;

/// A term is a hash already.
#[derive(Default)]
pub(crate) struct Unhashed(u64);

impl Hasher for Unhashed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, term: u64) {
        self.0 = term;
    }
}

pub(crate) type TermMap<T> = HashMap<Term, T, BuildHasherDefault<Unhashed>>;

/// A scene with its view, ready for any number of decisions.
pub struct PreparedScene<'a> {
    /// Describes its elements.
    pub describer: Describer<'a>,
    pub(crate) live: LiveView,
    index: OnceCell<Index>,
    by_name: OnceCell<NameIndex>,
    /// By the view's name and the words that were put into it.
    pub(super) alignments: RefCell<HashMap<Term, Rc<Alignment>>>,
}

/// Which atoms have each term.
pub(crate) struct Index {
    bearers: TermMap<Vec<usize>>,
    count: f32,
    /// For each atom, the length of its words and of its names.
    pub lengths: Vec<(f32, f32)>,
    /// For each atom, those that are close to it and those that are near.
    pub ranges: Vec<[Range<usize>; 2]>,
}

/// The names of every element, also of those that are hidden or show nothing.
pub(crate) struct NameIndex {
    /// Every class, and every value of an attribute, with how many elements have it.
    counts: TermMap<usize>,
    terms: Vec<OnceCell<Vec<Term>>>,
}

impl<'a> PreparedScene<'a> {
    /// Reads the view of a scene.
    pub fn new(scene: &'a Scene, settings: &'a Settings) -> Self {
        let describer = Describer::new(scene, settings);
        let (index, by_name, alignments) = Default::default();
        Self { live: LiveView::new(&describer), describer, index, by_name, alignments }
    }

    pub(crate) fn tree(&self) -> &Tree<'a> {
        &self.describer.tree
    }

    pub(crate) fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let (view, mut bearers) = (&self.live.view, TermMap::<Vec<usize>>::default());
            for (atom, Terms { words, reading, shape, names }) in view.terms().iter().enumerate() {
                for &term in words.iter().chain(reading).chain(shape).chain(names) {
                    bearers.entry(term).or_default().push(atom);
                }
            }
            let ranges = |atom| [CLOSE, NEAR].map(|count| view.near(&view.spot_of(atom), count));
            let (count, ranges) = (view.atoms.len() as f32, (0..view.atoms.len()).map(ranges).collect());
            let mut index = Index { bearers, count, lengths: Vec::new(), ranges };
            index.lengths = view.terms().iter().map(|terms| index.lengths_of(terms)).collect();
            index
        })
    }

    /// How many elements have a class, or an attribute with this value. An address counts without its query.
    pub(crate) fn bearers_of(&self, name: &str) -> usize {
        self.by_name().counts.get(&term(name)).copied().unwrap_or_default()
    }

    /// The terms of one element's own names.
    pub(crate) fn names_of(&self, node: usize) -> &[Term] {
        self.by_name().terms[node]
            .get_or_init(|| Terms::of_names(&names_of(&self.tree().node(node).attributes)))
    }

    /// The searched elements whose names are most like those of a recorded one, which are `names`.
    pub(crate) fn named_like(
        &self,
        names: &[Term],
        element: &ElementDescription,
        count: usize,
    ) -> Vec<usize> {
        let tree = self.tree();
        let score = |node: usize| {
            let (live, theirs) = (tree.node(node), self.names_of(node));
            let shared = theirs.iter().any(|term| names.contains(term));
            let by_names = if shared { self.index().cosine(names, theirs) } else { 0.0 };
            let says = !element.label.is_empty()
                && live.tag == element.tag
                && tree.name(node).label == element.label;
            (by_names + f32::from(says) + 0.1 * f32::from(live.tag == element.tag), node)
        };
        let is_fit =
            |&node: &usize| tree.is_searched(node) && (element.hidden || !tree.node(node).is(States::HIDDEN));
        let mut all: Vec<(f32, usize)> =
            tree.elements().filter(is_fit).map(score).filter(|&(score, _)| score > 0.3).collect();
        all.sort_by(|one, other| other.0.total_cmp(&one.0));
        all.into_iter().take(count).map(|(_, node)| node).collect()
    }

    fn by_name(&self) -> &NameIndex {
        self.by_name.get_or_init(|| {
            let mut counts = TermMap::default();
            for node in &self.tree().scene.nodes {
                let values =
                    node.attributes.iter().filter(|(name, _)| !matches!(name.as_str(), "class" | "for"));
                let values = values.filter(|(name, _)| !name.starts_with("aria-"));
                let values = values.filter_map(|(_, value)| value.split('?').next());
                for name in values.chain(node.classes()).collect::<HashSet<_>>() {
                    *counts.entry(term(name)).or_default() += 1;
                }
            }
            NameIndex { counts, terms: vec![OnceCell::new(); self.tree().scene.nodes.len()] }
        })
    }
}

impl Index {
    pub fn bearers(&self, term: Term) -> &[usize] {
        self.bearers.get(&term).map_or(&[], Vec::as_slice)
    }

    /// The square of a term's weight. A rare one counts for more.
    fn weight(&self, term: Term) -> f32 {
        (1.0 + self.count / self.bearers(term).len().max(1) as f32).ln().powi(2)
    }

    pub fn weighted(&self, terms: &[Term]) -> Vec<(Term, f32)> {
        terms.iter().map(|&term| (term, self.weight(term))).collect()
    }

    fn length(&self, terms: &[Term]) -> f32 {
        terms.iter().map(|&term| self.weight(term)).sum::<f32>().sqrt()
    }

    fn lengths_of(&self, terms: &Terms) -> (f32, f32) {
        (self.length(&terms.words), self.length(&terms.names))
    }

    /// The share of our terms that the others have, if one of those is rare on the page.
    pub fn rare_share(&self, ours: &[Term], theirs: &[Term]) -> f32 {
        let shared: Vec<Term> = ours.iter().copied().filter(|term| theirs.contains(term)).collect();
        let is_rare = shared.iter().any(|&term| self.bearers(term).len() <= RARE);
        if is_rare { shared.len() as f32 / ours.len() as f32 } else { 0.0 }
    }

    /// How alike two lists of terms are, from 0 to 1.
    pub fn cosine(&self, ours: &[Term], theirs: &[Term]) -> f32 {
        cosine(&self.weighted(ours), theirs, self.length(theirs))
    }
}

pub(super) fn cosine(ours: &[(Term, f32)], theirs: &[Term], their_length: f32) -> f32 {
    let (mut shared, mut all) = (0.0, 0.0);
    for (term, weight) in ours {
        all += weight;
        shared += if theirs.contains(term) { *weight } else { 0.0 };
    }
    if shared > 0.0 { (shared / (f32::sqrt(all) * their_length)).min(1.0) } else { 0.0 }
}
