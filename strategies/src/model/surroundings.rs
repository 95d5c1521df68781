//! Where an element stands: the view that it is in, the record that it belongs to, and its neighbours.

use serde::{Deserialize, Serialize};

use super::description::ElementDescription;
use super::is_default;
use super::scene::Tree;
use super::text::Wording;

/// How many neighbours are remembered.
const MOST_NEAR: usize = 6;
/// The nearest neighbour alone just reaches this share, and all but the two nearest just miss it.
const SAME_NEIGHBOURS: f32 = 0.4;

/// Where an element stands. Each part is empty where the page has no such thing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Surroundings {
    /// The heading of a box that holds it.
    #[serde(skip_serializing_if = "is_default")]
    pub title: String,
    /// The name of the tab whose panel holds it.
    #[serde(skip_serializing_if = "is_default")]
    pub tab: String,
    /// What its dialog says.
    #[serde(skip_serializing_if = "is_default")]
    pub dialog: Vec<String>,
    /// The labels of the other fields of its form.
    #[serde(skip_serializing_if = "is_default")]
    pub fields: Vec<String>,
    /// The header of its column.
    #[serde(skip_serializing_if = "is_default")]
    pub column: String,
    /// All that sets its row or card apart from the others.
    #[serde(skip_serializing_if = "is_default")]
    pub record: Vec<String>,
    /// The same for the rows next to its own, which show what changes by itself.
    #[serde(skip_serializing_if = "is_default")]
    pub next_records: Vec<Vec<String>>,
    /// A digest of each tab, option or menu entry that was chosen before it. What a user chose is not stored.
    #[serde(skip_serializing_if = "is_default")]
    pub chosen: Vec<String>,
    /// Whether it is in an entry of a menu or of a list to pick from.
    #[serde(skip_serializing_if = "is_default")]
    pub in_option: bool,
    /// What stands around it, nearest first.
    #[serde(skip_serializing_if = "is_default")]
    pub near: Vec<String>,
}

impl Surroundings {
    /// Those of a live element, with every neighbour in reach.
    pub(crate) fn of(tree: &Tree<'_>, node: usize) -> Self {
        let item = tree.owner(node).map(|(item, _)| item).filter(|&item| !tree.is_dialog(item));
        Self {
            title: tree.title_over(node),
            tab: tree.tab_of(node),
            dialog: tree.dialog_texts(node),
            fields: tree.fields_beside(node),
            column: tree.column_of(node),
            record: item.map(|item| tree.record_texts(item, node)).unwrap_or_default(),
            next_records: item.map(|item| tree.next_records(item)).unwrap_or_default(),
            chosen: tree.chosen_before(node),
            in_option: tree.is_in_option(node),
            near: tree.neighbours(node),
        }
    }

    /// The same, as a baseline keeps them.
    pub(crate) fn recorded(tree: &Tree<'_>, node: usize) -> Self {
        let mut surroundings = Self::of(tree, node);
        surroundings.near.truncate(MOST_NEAR);
        surroundings
    }

    /// As much of them as a baseline of format 1 knows.
    pub(crate) fn from_description(element: &ElementDescription) -> Self {
        let near = [&element.before, &element.after].into_iter().filter(|text| !text.is_empty());
        let near = near.filter(|text| **text != element.label).cloned().collect();
        let (dialog, record) = if element.dialog && element.in_record {
            (element.owner.clone(), Vec::new())
        } else {
            (Vec::new(), element.owner.clone())
        };
        Self { title: element.heading.clone(), dialog, record, near, ..Self::default() }
    }

    /// Whether enough of these neighbours are among the live ones. The nearer one is, the more it counts.
    pub(crate) fn has_neighbours_in(&self, live: &Self) -> bool {
        let plain = |text: &String| Wording::new(text).without_data();
        let now: Vec<Wording> = live.near.iter().map(plain).collect();
        let weighted = self.near.iter().zip(1_u8..).map(|(text, rank)| (plain(text), 1.0 / f32::from(rank)));
        let (kept, all) = weighted.fold((0.0, 0.0), |(kept, all), (text, weight)| {
            (kept + if now.contains(&text) { weight } else { 0.0 }, all + weight)
        });
        kept >= SAME_NEIGHBOURS * all
    }

    /// Whether every recorded neighbour is still near, the same things are chosen, and a dialog says no more.
    pub(crate) fn are_unchanged_in(&self, live: &Self) -> bool {
        let plain = |text: &String| Wording::new(text).without_data();
        let now: Vec<Wording> = live.near.iter().map(plain).collect();
        self.near.iter().all(|text| now.contains(&plain(text)))
            && self.chosen == live.chosen
            && (self.dialog.is_empty() || self.dialog.len() == live.dialog.len())
    }

    /// The same, down to every number and date, as they tell one record's page from another's.
    pub(crate) fn are_verbatim_in(&self, live: &Self) -> bool {
        self.are_unchanged_in(live)
            && self.near.iter().all(|text| live.near.contains(text))
            && (&self.title, &self.record) == (&live.title, &live.record)
            && self.dialog.iter().all(|text| live.dialog.contains(text))
    }

    /// Whether recording these again would teach nothing.
    pub(crate) fn covers(&self, fresh: &Self) -> bool {
        let view = |one: &Self| {
            let texts = [&one.title, &one.tab].into_iter().chain(&one.dialog);
            texts.map(|text| Wording::new(text).without_data()).collect::<Vec<_>>()
        };
        view(self) == view(fresh) && self.has_neighbours_in(fresh)
    }

    /// Every text in them.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &String> + Clone {
        [&self.title, &self.tab, &self.column].into_iter().chain(&self.dialog).chain(&self.record)
    }
}
