//! A view: what a user sees of one state of a page, as its controls, texts and pictures in reading order, in nested boxes.

mod keys;
mod live;
mod records;
mod stored;

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

pub(crate) use live::LiveView;
pub(crate) use stored::{Cleaner, StoredView};

use super::scene::{REDACTED, Role};
use super::text::{Term, Terms, folded};

/// A box with more atoms than this has contents of its own, and its heading titles nothing outside it.
const MOST_IN_HEADER: usize = 8;

/// How many atoms around an element have their prose checked.
const PROSE_REACH: usize = 10;

/// One state of a page. A stored one holds the application's words, and not its data.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct View {
    /// The first holds all the others, and each comes after its parent.
    pub(crate) groups: Vec<Group>,
    pub(crate) atoms: Vec<Atom>,
    #[serde(skip)]
    terms: OnceLock<Vec<Terms>>,
    #[serde(skip)]
    texts: OnceLock<HashSet<Term>>,
}

/// A box of several atoms, with the wrappers around it. It is stored as a list of its fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "GroupFields", into = "GroupFields")]
pub(crate) struct Group {
    pub parent: usize,
    pub kind: GroupKind,
    pub atoms: Range<usize>,
    /// Such as `#save .btn name=q`.
    pub names: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum GroupKind {
    #[default]
    Box,
    /// A row, a card or an option: one of many, whose text is data.
    Record,
    Dialog,
}

/// A control, a text outside any control, or a picture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "AtomFields", into = "AtomFields")]
pub(crate) struct Atom {
    /// The smallest that holds it.
    pub group: usize,
    pub role: Role,
    pub text: Text,
    /// Its own and its wrappers'.
    pub names: String,
    pub mark: Mark,
}

/// What else is known of a control.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mark {
    /// It is selected, pressed or current.
    Chosen,
    /// It is all that a heading says.
    Title,
    /// It shows no words, so its text is a tooltip.
    Icon,
    #[default]
    #[serde(rename = "")]
    None,
}

/// How much is known of what an atom says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Text {
    /// The length of each word.
    Shape(String),
    /// A label, a heading or a caption.
    #[serde(untagged)]
    Words(String),
    /// It is a record's.
    #[default]
    #[serde(untagged)]
    Data,
}

type GroupFields = (usize, GroupKind, usize, usize, String);
type AtomFields = (usize, Role, Text, String, Mark);

impl From<GroupFields> for Group {
    fn from((parent, kind, start, end, names): GroupFields) -> Self {
        Self { parent, kind, atoms: start..end, names }
    }
}

impl From<Group> for GroupFields {
    fn from(Group { parent, kind, atoms, names }: Group) -> Self {
        (parent, kind, atoms.start, atoms.end, names)
    }
}

impl From<AtomFields> for Atom {
    fn from((group, role, text, names, mark): AtomFields) -> Self {
        Self { group, role, text, names, mark }
    }
}

impl From<Atom> for AtomFields {
    fn from(Atom { group, role, text, names, mark }: Atom) -> Self {
        (group, role, text, names, mark)
    }
}

impl Text {
    pub fn words(&self) -> Option<&str> {
        if let Self::Words(words) = self { Some(words) } else { None }
    }
}

/// The length of each word of a text, with 0 for a run of numbers or a mask.
pub(crate) fn shape_of(text: &str) -> String {
    let folded = folded(&text.replace(REDACTED, "0"));
    let length = |word: &str| if word == "0" { 0 } else { word.chars().count() }.to_string();
    folded.split(' ').take(24).map(length).collect::<Vec<_>>().join(" ")
}

/// Where an element stands in a view.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// The smallest box that holds it, or that it is.
    pub(crate) group: usize,
    /// The atoms that it holds, or the one that it is a part of. One that shows nothing has none.
    pub(crate) atoms: Range<usize>,
}

impl PartialEq for View {
    fn eq(&self, other: &Self) -> bool {
        (&self.groups, &self.atoms) == (&other.groups, &other.atoms)
    }
}

impl View {
    pub(crate) fn new(groups: Vec<Group>, atoms: Vec<Atom>) -> Self {
        Self { groups, atoms, ..Self::default() }
    }

    /// As JSON, with a line for each box and each atom, and no closing brace.
    pub fn lines(&self) -> String {
        fn list<T: Serialize>(items: &[T]) -> String {
            items.iter().filter_map(|item| serde_json::to_string(item).ok()).collect::<Vec<_>>().join(",\n")
        }
        format!("\"groups\": [\n{}\n],\n\"atoms\": [\n{}\n]", list(&self.groups), list(&self.atoms))
    }

    /// Whether all its indices and those of these spots are in range, as they may not be in a file that was edited.
    pub(crate) fn is_sound(&self, spots: &[Spot]) -> bool {
        let fits = |atoms: &Range<usize>| atoms.start <= atoms.end && atoms.end <= self.atoms.len();
        let mut groups = self.groups.iter().enumerate();
        !spots.is_empty()
            && groups.all(|(index, group)| group.parent < index.max(1) && fits(&group.atoms))
            && self.atoms.iter().all(|atom| atom.group < self.groups.len())
            && spots.iter().all(|spot| spot.group < self.groups.len() && fits(&spot.atoms))
    }

    /// Each atom's words and names, ready to be compared.
    pub(crate) fn terms(&self) -> &[Terms] {
        self.terms.get_or_init(|| self.atoms.iter().map(Atom::terms).collect())
    }

    /// Its distinct texts. The shape of one word fits too much to be one.
    pub(crate) fn texts(&self) -> &HashSet<Term> {
        self.texts.get_or_init(|| {
            let is_telling = |atom: &Atom| !matches!(&atom.text, Text::Shape(shape) if !shape.contains(' '));
            let telling = self.atoms.iter().zip(self.terms()).filter(|(atom, _)| is_telling(atom));
            telling.filter_map(|(_, terms)| terms.reading.or(terms.shape)).collect()
        })
    }

    /// Whether most of the words that two views share have the same names in both, as in one release.
    pub(crate) fn is_named_like(&self, other: &Self) -> bool {
        let mut theirs: HashMap<&str, Vec<&str>> = HashMap::new();
        for atom in &other.atoms {
            theirs.entry(atom.text.words().unwrap_or_default()).or_default().push(&atom.names);
        }
        let is_kept = |atom: &Atom| {
            let words = atom.text.words().filter(|words| !words.is_empty() && !atom.names.is_empty())?;
            Some(theirs.get(words)?.contains(&atom.names.as_str()))
        };
        let (kept, lost): (Vec<bool>, Vec<bool>) =
            self.atoms.iter().filter_map(is_kept).partition(|&is_kept| is_kept);
        kept.len() >= 2 * lost.len()
    }

    pub(crate) fn spot_of(&self, atom: usize) -> Spot {
        Spot { group: self.atoms[atom].group, atoms: atom..atom + 1 }
    }

    /// The names of an atom and of the two smallest boxes around it.
    pub(crate) fn names_around(&self, atom: usize) -> HashSet<&str> {
        let boxes = self.around(self.atoms[atom].group).take(2).map(|group| &self.groups[group].names);
        boxes.chain([&self.atoms[atom].names]).flat_map(|names| names.split_whitespace()).collect()
    }

    /// A box and those around it, smallest first.
    pub(crate) fn around(&self, group: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(group), |&group| (group > 0).then(|| self.groups[group].parent))
    }

    /// The smallest box of a kind that is this one, or holds it.
    pub(crate) fn enclosing(&self, group: usize, kind: GroupKind) -> Option<usize> {
        self.around(group).find(|&up| self.groups[up].kind == kind)
    }

    /// The atoms nearest to a spot: first those that share the smallest box with it, from both sides in turn.
    pub(crate) fn neighbours(&self, spot: &Spot, count: usize) -> Vec<usize> {
        let (mut all, Range { mut start, mut end }) = (Vec::with_capacity(count + 1), spot.atoms.clone());
        for group in self.around(spot.group).map(|group| &self.groups[group]) {
            while all.len() < count && (start > group.atoms.start || end < group.atoms.end) {
                if start > group.atoms.start {
                    start -= 1;
                    all.push(start);
                }
                if end < group.atoms.end {
                    all.push(end);
                    end += 1;
                }
            }
            // What is behind a dialog is not beside it.
            if all.len() >= count || (group.kind == GroupKind::Dialog && !all.is_empty()) {
                break;
            }
        }
        all
    }

    /// The same as a range, which includes the spot.
    pub(crate) fn near(&self, spot: &Spot, count: usize) -> Range<usize> {
        let widen = |range: Range<usize>, atom: usize| range.start.min(atom)..range.end.max(atom + 1);
        self.neighbours(spot, count).into_iter().fold(spot.atoms.clone(), widen)
    }

    /// Whether an atom is not among the `count` nearest to a spot. A list between them is no distance, however long.
    pub(crate) fn is_far(&self, spot: &Spot, atom: usize, count: usize) -> bool {
        let between = atom.min(spot.atoms.end)..atom.max(spot.atoms.start);
        let mut outside =
            between.filter(|&other| self.enclosing(self.atoms[other].group, GroupKind::Record).is_none());
        !self.near(spot, count).contains(&atom) && outside.nth(2).is_some()
    }

    /// The text just before a spot, in a box that the two have to themselves.
    pub(crate) fn caption(&self, spot: &Spot) -> Option<usize> {
        let before = spot.atoms.start.checked_sub(1).filter(|_| spot.atoms.len() == 1)?;
        (self.groups[spot.group].atoms == (before..spot.atoms.end)
            && self.atoms[before].role == Role::Content)
            .then_some(before)
    }

    /// The caption of a value that is one of several such pairs, as on a dashboard. It is all that tells them apart.
    pub(crate) fn caption_among_pairs(&self, spot: &Spot) -> Option<usize> {
        let own = &self.groups[spot.group];
        let is_next_pair = |other: &Group| {
            other.parent == own.parent
                && other.atoms.len() == 2
                && (other.atoms.end == own.atoms.start || other.atoms.start == own.atoms.end)
        };
        self.caption(spot).filter(|_| {
            self.atoms[spot.atoms.start].role == Role::Content && self.groups.iter().any(is_next_pair)
        })
    }

    /// The atoms in and around a spot of which only the shape is stored.
    pub(crate) fn prose(&self, spot: &Spot) -> impl Iterator<Item = usize> {
        self.near(spot, PROSE_REACH)
            .take(4 * PROSE_REACH)
            .filter(|&atom| matches!(self.atoms[atom].text, Text::Shape(_)) && spot.atoms != (atom..atom + 1))
    }

    /// The heading over a spot. In a dialog with none, that is its first text.
    pub(crate) fn title(&self, spot: &Spot) -> Option<usize> {
        let mut end = spot.atoms.start;
        for outer in self.around(spot.group) {
            let Group { atoms, kind, .. } = &self.groups[outer];
            let is_header = |group: usize| {
                self.groups[group].kind == GroupKind::Box && self.groups[group].atoms.len() <= MOST_IN_HEADER
            };
            let titles = |&atom: &usize| {
                (self.atoms[atom].role == Role::Heading || self.atoms[atom].mark == Mark::Title)
                    && self.around(self.atoms[atom].group).take_while(|&up| up != outer).all(is_header)
            };
            let heading = (atoms.start..end).rev().take(200).find(titles);
            if *kind == GroupKind::Dialog {
                let says = |&atom: &usize| matches!(self.atoms[atom].role, Role::Heading | Role::Content);
                return heading.or_else(|| (atoms.start..spot.atoms.start).find(says));
            }
            if heading.is_some() {
                return heading;
            }
            end = end.min(atoms.start);
        }
        None
    }
}

impl Atom {
    pub fn terms(&self) -> Terms {
        match &self.text {
            Text::Words(words) => Terms::new(words, &shape_of(words), &self.names),
            Text::Shape(shape) => Terms::new("", shape, &self.names),
            Text::Data => Terms::new("", "", &self.names),
        }
    }
}
