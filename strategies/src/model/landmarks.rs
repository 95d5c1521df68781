//! Which screen of an app a baseline was recorded on.
//!
//! A screen has no address, and asking for page source is slow. So a baseline is keyed by the app
//! alone, and remembers its screens. They are compared after a miss, when the source is at hand.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::model::baseline::Variant;
use crate::model::description::Describer;
use crate::model::scene::{ACCESSIBILITY_ID, SCREEN_TITLE};
use crate::model::scene::{Platform, Role, States, clip};
use crate::model::settings::Attributes;
use crate::model::text::{Relation, Wording};

/// How many views near an element are remembered.
const MOST_MARKS: usize = 8;
/// The most screens that one element is remembered on.
const MOST_SCREENS: usize = 8;
const LABEL_LIMIT: usize = 40;

/// What tells the screen of one element from the app's other screens.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Landmarks {
    /// The screen's title. It is empty where there was none, or where it proved to be data.
    pub title: String,
    /// The views nearest to the element, each as `label#id`. Either part is enough to know it again.
    pub near: Vec<String>,
}

impl Landmarks {
    /// The screen that an element is on. A web page needs none: its address is in the key.
    pub(crate) fn around(describer: &Describer<'_>, node: usize) -> Option<Self> {
        let tree = &describer.tree;
        if tree.scene.platform == Platform::Web {
            return None;
        }
        let mut near: Vec<usize> = tree.elements().collect();
        near.retain(|&other| !tree.nested(node, other) && is_fixture(describer, other));
        near.sort_by_key(|other| other.abs_diff(node));
        let marks = near.into_iter().map(|other| mark(describer, other));
        let named = marks.filter(|(label, id)| !label.is_empty() || !id.is_empty());
        let mut near: Vec<String> =
            named.take(MOST_MARKS).map(|(label, id)| format!("{label}#{id}")).collect();
        near.sort();
        near.dedup();
        Some(Self { title: title(describer).to_owned(), near })
    }

    /// Why the scene shows none of these screens, if it does not.
    pub(crate) fn elsewhere(screens: &[Self], describer: &Describer<'_>) -> Option<String> {
        let first = screens.first()?;
        let shown = describer.tree.elements().filter(|&node| !describer.tree.node(node).is(States::HIDDEN));
        let (title, marks) = (title(describer), Marks::new(shown.map(|node| mark(describer, node))));
        if screens.iter().any(|screen| screen.is(title, &marks)) {
            return None;
        }
        Some(match first.has_title(title) {
            Some(false) => {
                format!("it was recorded on the screen \"{}\", and this is \"{title}\"", first.title)
            }
            _ => "this seems to be another screen: most of the views that stood near it are gone".to_owned(),
        })
    }

    /// Whether a heading is the screen's title, which [`elsewhere`](Self::elsewhere) has judged already.
    pub(crate) fn is_title(heading: &str, describer: &Describer<'_>) -> bool {
        heading == title(describer)
    }

    /// Gives a fresh variant, and the known ones that it repeats, every screen that either was seen on.
    pub(crate) fn share(known: &mut [Variant], fresh: &mut Variant, is_list: bool, keys: &Attributes) {
        let Some(screen) = fresh.screens.first().cloned() else { return };
        let identity = fresh.element.identity(keys);
        for same in known.iter_mut().filter(|known| is_list || known.element.identity(keys) == identity) {
            screen.clone().join(&mut same.screens);
            fresh.screens.clone_from(&same.screens);
        }
    }

    /// Adds a screen that the element was seen on. A known one changes nothing.
    fn join(self, screens: &mut Vec<Self>) {
        let marks = Marks::new(self.marks().map(|(label, id)| (label.to_owned(), id.to_owned())));
        if screens.iter().any(|screen| screen.is(&self.title, &marks)) {
            return;
        }
        // The same views under another title are one screen, whose title is a record's name.
        match screens.iter().position(|screen| screen.near.len() > 1 && screen.kept(&marks) >= 0.75) {
            Some(same) => screens[same].title.clear(),
            None if screens.len() < MOST_SCREENS => screens.push(self),
            None => {}
        }
    }

    fn is(&self, title: &str, marks: &Marks) -> bool {
        match self.has_title(title) {
            // Some apps put their own name over every screen.
            Some(true) => self.near.len() < 3 || self.kept(marks) >= 0.25,
            Some(false) => false,
            None => self.kept(marks) >= 0.5,
        }
    }

    /// Whether this is its title. Nothing is known where either is missing.
    fn has_title(&self, title: &str) -> Option<bool> {
        let wording = |title: &str| {
            // A count or a record's number is data, and the number of a step is not.
            let counted = title.strip_suffix(')').and_then(|title| title.rsplit_once('('));
            let counted = counted.filter(|(_, count)| count.parse::<u32>().is_ok());
            let wording = Wording::new(counted.map_or(title, |(name, _)| name));
            if wording.numbers().all(|number| number.len() > 2) { wording.without_data() } else { wording }
        };
        let both = !self.title.is_empty() && !title.is_empty();
        both.then(|| wording(&self.title).relation(&wording(title), false) <= Relation::Synonym)
    }

    /// The share of its marks that are still there.
    fn kept(&self, marks: &Marks) -> f32 {
        let kept = self.marks().filter(|(label, id)| marks.has(label, id)).count();
        if self.near.is_empty() { 1.0 } else { kept as f32 / self.near.len() as f32 }
    }

    fn marks(&self) -> impl Iterator<Item = (&str, &str)> {
        self.near.iter().filter_map(|mark| mark.rsplit_once('#'))
    }
}

/// The labels and ids on a screen.
struct Marks {
    labels: HashSet<String>,
    ids: HashSet<String>,
}

impl Marks {
    fn new(marks: impl Iterator<Item = (String, String)>) -> Self {
        let (labels, ids) = marks.map(|(label, id)| (Self::fold(&label), id)).unzip();
        Self { labels, ids }
    }

    fn fold(label: &str) -> String {
        Wording::new(label).without_data().to_string()
    }

    fn has(&self, label: &str, id: &str) -> bool {
        (!id.is_empty() && self.ids.contains(id))
            || (!label.is_empty() && self.labels.contains(&Self::fold(label)))
    }
}

fn title<'a>(describer: &Describer<'a>) -> &'a str {
    describer.tree.scene.nodes.first().and_then(|root| root.attribute(SCREEN_TITLE)).unwrap_or_default()
}

/// Whether a view belongs to its screen, rather than to the data on it or to the whole app.
fn is_fixture(describer: &Describer<'_>, node: usize) -> bool {
    let (tree, view) = (&describer.tree, describer.tree.node(node));
    let comes_and_goes =
        |at: usize| tree.is_record(at) || tree.node(at).attribute("role") == Some("navigation");
    let stands_alone = || !tree.ancestors(node).any(|up| comes_and_goes(up) || tree.role(up).is_control());
    (tree.role(node) != Role::Content || !view.text.is_empty())
        && !view.is(States::HIDDEN)
        && (view.text.is_empty() || view.text != title(describer))
        && !comes_and_goes(node)
        && stands_alone()
}

fn mark(describer: &Describer<'_>, node: usize) -> (String, String) {
    let view = describer.tree.node(node);
    let id =
        view.attribute("id").or(view.attribute(ACCESSIBILITY_ID)).filter(|id| !describer.is_generated(id));
    (clip(&describer.tree.name(node).label, LABEL_LIMIT), clip(id.unwrap_or_default(), 100).replace('#', "_"))
}
