//! Aligning a recorded view with the live one, whole and one to one.
//!
//! Atoms whose words are unique on both pages are paired first. Every other pair is then scored by what its atoms
//! say and are called, and by how many of their neighbours are paired with each other. Each old atom has a bounded
//! number of possible partners, so the time grows with the sum of the pages' sizes.

mod page;
mod pairs;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Arc;

pub use page::PreparedScene;
pub(crate) use page::{CLOSE, NEAR};

use self::pairs::Pairing;
use crate::page::text::{Terms, term};
use crate::page::view::{Atom, GroupKind, Text, View};

/// Where each atom of a recorded view went.
pub(crate) struct Alignment {
    pub old: Arc<View>,
    /// The words that a locator's baseline adds to the view, by atom.
    words: HashMap<usize, (String, Terms)>,
    /// For each old atom, the live one that it became.
    pub partner: Vec<Option<usize>>,
    /// For each live atom that has one, the old one that it was.
    source: HashMap<usize, usize>,
    /// For each old atom, whether it has a partner that says the same, but for numbers.
    pub reads_same: Vec<bool>,
    /// For each old atom, whether it reads the same and has moved with one beside it, so that the pair is no accident.
    pub is_firm: Vec<bool>,
    /// For each old atom, the other live ones that it is most like.
    pub alternatives: Vec<Vec<usize>>,
    /// The names of the parts that read as recorded.
    pub names: Vec<OldName>,
}

pub(crate) struct OldName {
    pub name: String,
    /// Whether the page still has it.
    pub is_kept: bool,
    pub is_of_record: bool,
    /// The live atoms at the ends of each part that had it.
    pub atoms: Vec<usize>,
}

impl PreparedScene<'_> {
    /// Aligns a view that has these words put in. One with a name is aligned only once.
    pub(crate) fn align(&self, name: &str, old: &Arc<View>, words: &[(usize, String)]) -> Rc<Alignment> {
        let id = term((name, words));
        if let Some(known) = self.alignments.borrow().get(&id).filter(|_| !name.is_empty()) {
            return Rc::clone(known);
        }
        let alignment = Rc::new(Alignment::new(self, old, words));
        self.alignments.borrow_mut().insert(id, Rc::clone(&alignment));
        alignment
    }

    /// How many of a view's texts the page has, less how many it lacks. It is far quicker than aligning.
    pub(crate) fn resemblance(&self, old: &View) -> f32 {
        old.texts().iter().map(|&text| if self.index().bearers(text).is_empty() { -1.0 } else { 1.0 }).sum()
    }

    /// The one of a page's recorded views, by name, that it resembles most.
    pub fn likest(&self, views: &BTreeMap<String, Arc<View>>) -> Option<(String, Arc<View>)> {
        let scored = views.iter().map(|(name, view)| (self.resemblance(view), name, view));
        scored
            .max_by(|one, other| one.0.total_cmp(&other.0))
            .map(|(_, name, view)| (name.clone(), Arc::clone(view)))
    }
}

impl Alignment {
    fn new(page: &PreparedScene<'_>, old: &Arc<View>, words: &[(usize, String)]) -> Self {
        let worded = |(atom, words): &(usize, String)| {
            let whole = Atom { text: Text::Words(words.clone()), ..old.atoms.get(*atom)?.clone() };
            Some((*atom, (words.clone(), whole.terms())))
        };
        let (partner, source, reads_same, is_firm, alternatives, names) = Default::default();
        let words = words.iter().filter_map(worded).collect();
        let mut alignment =
            Self { old: Arc::clone(old), words, partner, source, reads_same, is_firm, alternatives, names };
        let (partner, alternatives) = Pairing::new(page, &alignment).solve();
        (alignment.partner, alignment.alternatives) = (partner, alternatives);
        let pairs = || alignment.partner.iter().enumerate().filter_map(|(old, live)| Some((old, (*live)?)));
        alignment.source = pairs().map(|(old, live)| (live, old)).collect();
        let reads_same = |(old, live): (usize, &Option<usize>)| {
            live.is_some_and(|live| alignment.says_the_same(page, old, live))
        };
        alignment.reads_same = alignment.partner.iter().enumerate().map(reads_same).collect();
        alignment.is_firm = (0..old.atoms.len()).map(|atom| alignment.has_moved_with_another(atom)).collect();
        alignment.names = alignment.kept_names(page);
        alignment
    }

    pub fn terms(&self, atom: usize) -> &Terms {
        self.words.get(&atom).map_or_else(|| &self.old.terms()[atom], |(_, terms)| terms)
    }

    pub fn text(&self, atom: usize) -> Cow<'_, Text> {
        match self.words.get(&atom) {
            Some((words, _)) => Cow::Owned(Text::Words(words.clone())),
            None => Cow::Borrowed(&self.old.atoms[atom].text),
        }
    }

    /// Whether nothing is known of what an old atom said.
    pub fn is_data(&self, atom: usize) -> bool {
        self.old.atoms[atom].text == Text::Data && !self.words.contains_key(&atom)
    }

    /// The old atom that a live one was.
    pub fn source(&self, live: usize) -> Option<usize> {
        self.source.get(&live).copied()
    }

    pub fn says_the_same(&self, page: &PreparedScene<'_>, old: usize, live: usize) -> bool {
        let (then, now) = (self.terms(old), &page.live.view.terms()[live]);
        match then.reading {
            Some(_) => then.reading == now.reading,
            None => self.is_data(old) || then.shape == now.shape,
        }
    }

    fn has_moved_with_another(&self, atom: usize) -> bool {
        let Some(live) = self.partner[atom].filter(|_| self.reads_same[atom]) else { return false };
        let beside =
            (atom.saturating_sub(2)..self.partner.len().min(atom + 3)).filter(|&other| other != atom);
        self.partner.len() == 1
            || beside.filter_map(|other| self.partner[other]).any(|other| other.abs_diff(live) <= 3)
    }

    fn kept_names(&self, page: &PreparedScene<'_>) -> Vec<OldName> {
        let mut bearers: HashMap<&str, Vec<usize>> = HashMap::new();
        let is_sure = |&atom: &usize| self.is_firm[atom] && !self.is_data(atom);
        let atoms = self.old.atoms.iter().enumerate().map(|(at, atom)| (&atom.names, at..at + 1));
        for (names, span) in
            atoms.chain(self.old.groups.iter().map(|group| (&group.names, group.atoms.clone())))
        {
            let mut sure = span.filter(is_sure);
            let ends: Vec<usize> = sure.next().into_iter().chain(sure.next_back()).collect();
            let names = names.split(' ').filter(|name| !ends.is_empty() && name.starts_with(['#', '.', '=']));
            names.for_each(|name| bearers.entry(&name[1..]).or_default().extend(&ends));
        }
        bearers
            .into_iter()
            .map(|(name, atoms)| OldName {
                name: name.to_owned(),
                is_kept: page.bearers_of(name) > 0,
                is_of_record: atoms
                    .iter()
                    .all(|&atom| self.old.enclosing(self.old.atoms[atom].group, GroupKind::Record).is_some()),
                atoms: atoms.into_iter().filter_map(|atom| self.partner[atom]).collect(),
            })
            .collect()
    }
}
