//! Scoring the possible pairs of an old and a live atom, and choosing among them.

use super::Alignment;
use super::page::{Index, PreparedScene, TermMap, cosine};
use crate::page::scene::Role;
use crate::page::text::Term;
use crate::page::view::GroupKind;

/// What a pair's score is made of.
const WORDS: f32 = 0.6;
const NAMES: f32 = 0.25;
const ROLE: f32 = 0.1;
const NEIGHBOURS: f32 = 0.5;
const ORDER: f32 = 0.12;
/// What an atom gains in the record that has its key, and loses in any other.
const OWN_RECORD: f32 = 0.3;
/// What an atom gains right after its caption.
const CAPTION: f32 = 0.25;
/// A pair with a lower score is not made.
const LEAST: f32 = 0.38;
const ROUNDS: usize = 3;
const NEIGHBOURS_ASKED: usize = 10;
/// A term that more atoms have suggests no partner. Such atoms are found beside their paired neighbours.
const MOST_BEARERS: usize = 16;
/// How many partners an atom's own terms may suggest.
const MOST_SUGGESTED: usize = 10;
const MOST_ALTERNATIVES: usize = 3;

pub(super) struct Pairing<'a> {
    page: &'a PreparedScene<'a>,
    index: &'a Index,
    alignment: &'a Alignment,
    atoms: Vec<OldAtom>,
    partner: Vec<Option<usize>>,
}

struct OldAtom {
    words: Vec<(Term, f32)>,
    names: Vec<(Term, f32)>,
    neighbours: Vec<usize>,
    /// The atom that is the key of its record.
    key: Option<usize>,
    caption: Option<usize>,
    /// Its possible partners, each with how alike the two are in themselves.
    options: Vec<(usize, f32)>,
}

impl<'a> Pairing<'a> {
    pub fn new(page: &'a PreparedScene<'a>, alignment: &'a Alignment) -> Self {
        let (old, index) = (&alignment.old, page.index());
        let prepare = |atom: usize| {
            let record = old.enclosing(old.atoms[atom].group, GroupKind::Record);
            let mut inside = record.into_iter().flat_map(|record| old.groups[record].atoms.clone());
            OldAtom {
                words: index.weighted(&alignment.terms(atom).words),
                names: index.weighted(&alignment.terms(atom).names),
                neighbours: old.neighbours(&old.spot_of(atom), NEIGHBOURS_ASKED),
                key: inside.find(|other| alignment.words.contains_key(other) && *other != atom),
                caption: old.caption(&old.spot_of(atom)),
                options: Vec::new(),
            }
        };
        let atoms = (0..old.atoms.len()).map(prepare).collect();
        Self { page, index, alignment, atoms, partner: vec![None; old.atoms.len()] }
    }

    /// Each old atom's partner, and its next best ones.
    pub fn solve(mut self) -> (Vec<Option<usize>>, Vec<Vec<usize>>) {
        self.pair_the_unique();
        for atom in 0..self.atoms.len() {
            self.atoms[atom].options = self.suggested(atom);
        }
        let mut scored: Vec<(f32, usize, usize)> = Vec::new();
        for _ in 0..ROUNDS {
            scored.clear();
            for atom in 0..self.atoms.len() {
                let expected = self.expected(atom);
                let count = self.page.live.view.atoms.len();
                for live in
                    expected.into_iter().flatten().flat_map(|at| at.saturating_sub(1)..(at + 2).min(count))
                {
                    if self.atoms[atom].options.iter().all(|&(known, _)| known != live) {
                        let likeness = self.likeness(atom, live);
                        self.atoms[atom].options.push((live, likeness));
                    }
                }
                let options = self.atoms[atom].options.iter();
                scored.extend(
                    options.map(|&(live, own)| (own + self.context(atom, live, expected), atom, live)),
                );
            }
            scored.retain(|&(score, ..)| score >= LEAST);
            scored.sort_unstable_by(|one, other| {
                other.0.total_cmp(&one.0).then((one.1, one.2).cmp(&(other.1, other.2)))
            });
            let (mut partner, mut is_taken) =
                (vec![None; self.atoms.len()], vec![false; self.index.lengths.len()]);
            for &(_, atom, live) in &scored {
                if partner[atom].is_none() && !std::mem::replace(&mut is_taken[live], true) {
                    partner[atom] = Some(live);
                }
            }
            if std::mem::replace(&mut self.partner, partner) == self.partner {
                break;
            }
        }
        let others = |(atom, old): (&mut OldAtom, &Option<usize>)| {
            atom.options.retain(|&(live, _)| Some(live) != *old);
            atom.options.sort_by(|one, other| other.1.total_cmp(&one.1));
            atom.options.iter().take(MOST_ALTERNATIVES).map(|&(live, _)| live).collect()
        };
        let alternatives = self.atoms.iter_mut().zip(&self.partner).map(others).collect();
        (self.partner, alternatives)
    }

    fn pair_the_unique(&mut self) {
        let mut bearers = TermMap::<usize>::default();
        let reading = |atom: usize| self.alignment.terms(atom).reading;
        (0..self.atoms.len()).filter_map(reading).for_each(|term| *bearers.entry(term).or_default() += 1);
        for atom in 0..self.atoms.len() {
            let unique = reading(atom).filter(|term| bearers[term] == 1).map(|term| self.index.bearers(term));
            self.partner[atom] = if let Some(&[live]) = unique { Some(live) } else { None };
        }
    }

    /// The live atoms that share an uncommon term with an old one, the most alike first.
    fn suggested(&self, atom: usize) -> Vec<(usize, f32)> {
        let terms = self.alignment.terms(atom);
        let text = terms.reading.or(terms.shape).map_or(&[][..], |text| self.index.bearers(text));
        let mut lives: Vec<usize> = text.iter().copied().take(2 * MOST_BEARERS).collect();
        let mut others: Vec<_> =
            terms.words.iter().chain(&terms.names).map(|&term| self.index.bearers(term)).collect();
        others.retain(|bearers| (1..=MOST_BEARERS).contains(&bearers.len()));
        others.sort_unstable_by_key(|bearers| bearers.len());
        lives.extend(others.into_iter().flatten().take(MOST_BEARERS));
        lives.sort_unstable();
        lives.dedup();
        let mut options: Vec<_> = lives.into_iter().map(|live| (live, self.likeness(atom, live))).collect();
        options.sort_by(|one, other| other.1.total_cmp(&one.1));
        options.truncate(MOST_SUGGESTED);
        options
    }

    /// How alike two atoms are, whatever stands around them.
    fn likeness(&self, atom: usize, live: usize) -> f32 {
        let (view, old) = (&self.page.live.view, &self.atoms[atom]);
        let (then, now, (words, names)) =
            (self.alignment.terms(atom), &view.terms()[live], self.index.lengths[live]);
        let (was, is) = (self.alignment.old.atoms[atom].role, view.atoms[live].role);
        let says = match (then.reading, then.shape) {
            _ if self.alignment.is_data(atom) => {
                if view.enclosing(view.atoms[live].group, GroupKind::Record).is_some() { 0.2 } else { 0.0 }
            }
            (Some(_), _) => {
                let shared = cosine(&old.words, &now.words, words).powi(2);
                if then.reading == now.reading { 0.7 + 0.3 * shared } else { shared }
            }
            (None, Some(_)) if then.shape == now.shape => 0.6,
            (None, None) if now.reading.is_none() => 0.3,
            (None, _) => 0.0,
        };
        let role = match () {
            () if was == is => 1.0,
            () if was.may_become(is) => 0.5,
            () if was.is_input() != is.is_input() || (was == Role::Image) != (is == Role::Image) => -1.5,
            () => 0.0,
        };
        WORDS * says + NAMES * cosine(&old.names, &now.names, names) + ROLE * role
    }

    /// Where an atom would be, by the nearest paired one before it and by the nearest after it.
    fn expected(&self, atom: usize) -> [Option<usize>; 2] {
        let by = |other: usize| (self.partner[other]? + atom).checked_sub(other);
        let before = (atom.saturating_sub(NEIGHBOURS_ASKED)..atom).rev().find_map(by);
        let after = (atom + 1..self.atoms.len()).take(NEIGHBOURS_ASKED).find_map(by);
        match self.atoms[atom].key.and_then(by) {
            Some(by_key) => [Some(by_key), before.or(after)],
            None => [before, after],
        }
    }

    /// What the pairs around them say of two atoms.
    fn context(&self, atom: usize, live: usize, expected: [Option<usize>; 2]) -> f32 {
        let (view, [close, near]) = (&self.page.live.view, &self.index.ranges[live]);
        let (mut kept, mut all) = (0.0, f32::EPSILON);
        for (&neighbour, rank) in self.atoms[atom].neighbours.iter().zip(1_u8..) {
            let weight = 1.0 / f32::from(rank);
            all += weight;
            kept += match self.partner[neighbour] {
                Some(other) if other == live || !near.contains(&other) => 0.0,
                Some(other) if rank <= 3 && !close.contains(&other) => weight / 2.0,
                Some(_) => weight,
                None => 0.0,
            };
        }
        let order: f32 = expected.into_iter().flatten().map(|at| 0.5 / (1 + at.abs_diff(live)) as f32).sum();
        let record_of = |live: usize| view.enclosing(view.atoms[live].group, GroupKind::Record);
        let record = self.atoms[atom].key.and_then(|key| record_of(self.partner[key]?));
        let in_record =
            record.map_or(0.0, |record| if view.groups[record].atoms.contains(&live) { 1.0 } else { -1.0 });
        let follows = |caption: usize| self.partner[caption].is_some_and(|now| now + 1 == live);
        CAPTION * f32::from(self.atoms[atom].caption.is_some_and(follows))
            + NEIGHBOURS * kept / all
            + ORDER * order
            + OWN_RECORD * in_record
    }
}
