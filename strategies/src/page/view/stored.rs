//! A view as it is committed: the application's words, the shape of other text, and nothing of its records.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::{Atom, Group, GroupKind, LiveView, Mark, Spot, Text, View, shape_of};
use crate::page::scene::{Role, Tree};

/// How many records of one list stand for the others.
const SAMPLES: usize = 2;
/// On a long page, a view holds about twice as many atoms, around the element.
const WINDOW: usize = 200;
const CAPTIONS: [&str; 6] = ["label", "th", "dt", "caption", "figcaption", "summary"];

/// A view to store, and where the live one's parts are in it.
pub(crate) struct StoredView {
    pub view: View,
    /// For each live atom and one more, how many before it were kept.
    kept_before: Vec<usize>,
    /// For each live box, itself or the nearest around it that was kept.
    groups: Vec<usize>,
}

impl StoredView {
    /// Of each list of records it keeps the first few, and those that hold one of the `pinned`.
    pub fn new(live: &LiveView, tree: &Tree<'_>, pinned: &[&Spot]) -> Self {
        let view = &live.view;
        let pinned_groups: BTreeSet<usize> = pinned.iter().flat_map(|spot| view.around(spot.group)).collect();
        let (mut is_kept, mut samples) = (vec![true; view.groups.len()], HashMap::<usize, usize>::new());
        for (index, group) in view.groups.iter().enumerate().skip(1) {
            let seen = samples.entry(group.parent).or_default();
            *seen += usize::from(group.kind == GroupKind::Record);
            let is_extra =
                group.kind == GroupKind::Record && *seen > SAMPLES && !pinned_groups.contains(&index);
            is_kept[index] = is_kept[group.parent] && !is_extra;
        }
        let mut atoms: Vec<usize> =
            (0..view.atoms.len()).filter(|&atom| is_kept[view.atoms[atom].group]).collect();
        if atoms.len() > 3 * WINDOW {
            // Elements that stand near each other get the same window, and so share a view.
            let at = pinned.first().map_or(0, |spot| atoms.partition_point(|&atom| atom < spot.atoms.start));
            let start = (at / WINDOW * WINDOW).saturating_sub(WINDOW / 2);
            atoms = atoms.into_iter().skip(start).take(2 * WINDOW).collect();
        }
        let kept_before =
            (0..=view.atoms.len()).map(|atom| atoms.partition_point(|&kept| kept < atom)).collect();
        let mut stored = Self { view: View::default(), kept_before, groups: Vec::new() };
        let mut groups: Vec<Group> = Vec::new();
        let cleaner = Cleaner { live, tree };
        for (index, group) in view.groups.iter().enumerate() {
            let (parent, atoms) =
                (stored.groups.get(group.parent).copied().unwrap_or(0), stored.range(&group.atoms));
            if index == 0 || !atoms.is_empty() {
                stored.groups.push(groups.len());
                groups.push(Group {
                    parent,
                    kind: group.kind,
                    atoms,
                    names: cleaner.names(index, &group.names),
                });
            } else {
                stored.groups.push(parent);
            }
        }
        let clean = |&atom: &usize| {
            let Atom { group, role, names, mark, .. } = &view.atoms[atom];
            let (text, names) = (cleaner.text(atom), cleaner.names(*group, names));
            let is_data = *mark == Mark::Chosen && view.enclosing(*group, GroupKind::Record).is_some();
            Atom {
                group: stored.groups[*group],
                role: *role,
                text,
                names,
                mark: if is_data { Mark::None } else { *mark },
            }
        };
        stored.view = View::new(groups, atoms.iter().map(clean).collect());
        stored
    }

    fn range(&self, atoms: &Range<usize>) -> Range<usize> {
        self.kept_before[atoms.start]..self.kept_before[atoms.end]
    }

    pub fn spot(&self, live: &Spot) -> Spot {
        Spot { group: self.groups[live.group], atoms: self.range(&live.atoms) }
    }

    /// The live atom that a stored one is.
    pub fn live_atom(&self, atom: usize) -> usize {
        self.kept_before.partition_point(|&before| before <= atom) - 1
    }

    pub fn atom(&self, live: usize) -> Option<usize> {
        self.range(&(live..live + 1)).next()
    }
}

/// Takes the data out of a live view.
pub(crate) struct Cleaner<'a> {
    pub live: &'a LiveView,
    pub tree: &'a Tree<'a>,
}

impl Cleaner<'_> {
    pub fn text(&self, atom: usize) -> Text {
        let (view, words) = (&self.live.view, self.live.words(atom));
        let Atom { group, role, .. } = view.atoms[atom];
        if let Some(record) = view.enclosing(group, GroupKind::Record) {
            // A label that the next record has too is the application's.
            let next = self.live.siblings(record).find(|&other| other != record);
            let mut theirs = next.into_iter().flat_map(|next| view.groups[next].atoms.clone());
            let is_shared = role.is_control() && theirs.any(|other| self.live.words(other) == words);
            return if is_shared || words.is_empty() {
                Text::Words(without_long_numbers(words))
            } else {
                Text::Data
            };
        }
        let node = self.live.nodes[atom];
        let is_caption = std::iter::once(node).chain(self.tree.ancestors(node).take(3)).any(|up| {
            let element = self.tree.node(up);
            CAPTIONS.contains(&element.tag.as_str()) || element.attribute("role") == Some("columnheader")
        });
        match role {
            Role::Heading => Text::Words(words.to_owned()),
            _ if role.is_control() || is_caption || words.is_empty() => {
                Text::Words(without_long_numbers(words))
            }
            _ => Text::Shape(shape_of(words)),
        }
    }

    /// In a record, an id or an address may be made of its data, unless the next record has it too.
    fn names(&self, group: usize, names: &str) -> String {
        let view = &self.live.view;
        let Some(record) = view.enclosing(group, GroupKind::Record) else { return names.to_owned() };
        let next = self.live.siblings(record).find(|&other| other != record);
        let theirs = next.map_or(&[][..], |next| &view.atoms[view.groups[next].atoms.clone()]);
        let is_shared =
            |name: &str| theirs.iter().any(|atom| atom.names.split(' ').any(|other| other == name));
        names.split(' ').filter(|name| name.starts_with('.') || is_shared(name)).collect::<Vec<_>>().join(" ")
    }
}

/// A number of one or two digits may name a page or a step. A longer one is data.
fn without_long_numbers(text: &str) -> String {
    let letters: Vec<char> = text.chars().collect();
    let runs = letters.chunk_by(|one, next| one.is_numeric() == next.is_numeric());
    runs.flat_map(|run| if run[0].is_numeric() && run.len() > 2 { &['0'][..] } else { run }).collect()
}
