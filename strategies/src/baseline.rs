//! What a locator meant when it last worked.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::is_default;
use crate::locator::Locator;
use crate::page::description::ElementDescription;
use crate::page::geometry::Rect;
use crate::page::picture::Picture;
use crate::page::scene::Secrets;
use crate::page::view::{Spot, View};
use crate::settings::Attributes;
use crate::trace::{Observation, Subject, Trace};

/// The most variants that one baseline keeps.
pub const MAX_VARIANTS: usize = 8;

/// What a locator meant when it last worked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Baseline {
    /// Whether it ever matched several elements at once.
    #[serde(skip_serializing_if = "is_default")]
    pub list: bool,
    /// Whether a browser of a `record` run asked for it and never found it.
    #[serde(skip_serializing_if = "is_default")]
    pub optional: bool,
    /// The tests in which an optional locator matched. It heals only in these.
    #[serde(skip_serializing_if = "is_default")]
    pub matched_in: BTreeSet<String>,
    /// Whether a test clicked its element or typed into it.
    #[serde(skip_serializing_if = "is_default")]
    pub operated: bool,
    /// Whether a test read its element's text, an attribute or a property.
    #[serde(skip_serializing_if = "is_default")]
    pub read: bool,
    /// The distinct elements that it has matched, the oldest first.
    pub variants: Vec<Variant>,
    /// Elements that a person said it does not mean.
    #[serde(skip_serializing_if = "is_default")]
    pub rejected: Vec<ElementDescription>,
    /// What came of its element in the tests.
    #[serde(skip_serializing_if = "is_default")]
    pub trace: Trace,
    /// The locator that a person gave to use in its place.
    #[serde(skip_serializing_if = "is_default")]
    pub replacement: Option<Locator>,
}

/// What a test did with an element, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    /// It asked only whether the element is there. The locator may then be the whole assertion.
    Waited,
    /// It read the element, or counted a list.
    Read,
    /// It clicked the element, or typed into it.
    Operated,
}

/// One element that a locator has matched.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Variant {
    /// The element; of a list, its first.
    pub element: ElementDescription,
    /// Its box, from the page's top left corner.
    pub place: Rect,
    /// How many elements the find gave, if more than one.
    #[serde(skip_serializing_if = "is_default")]
    pub count: usize,
    /// Whether the locator matched later elements too, so that the test took the first of several.
    #[serde(skip_serializing_if = "is_default")]
    pub is_first_of_several: bool,
    /// How many other elements had its tag and its ancestors' tags, and did not match the locator.
    #[serde(rename = "kin", skip_serializing_if = "is_default")]
    pub others_on_path: usize,
    /// A digest of its tag and its masked label. While that is unchanged, it has not drifted.
    #[serde(rename = "glance", skip_serializing_if = "is_default")]
    pub name_digest: String,
    /// Whether recording saw it hidden, so that a hidden match is nothing new.
    #[serde(skip_serializing_if = "is_default")]
    pub may_be_hidden: bool,
    /// Whether its label is only a tooltip, or a sign such as a cross.
    #[serde(skip_serializing_if = "is_default")]
    pub shows_no_words: bool,
    /// Whether it is a part of a control or a picture, such as a button's icon.
    #[serde(skip_serializing_if = "is_default")]
    pub is_part: bool,
    /// The header of its column.
    #[serde(skip_serializing_if = "is_default")]
    pub column: String,
    /// The locator's classes that set their element apart from its like siblings.
    #[serde(skip_serializing_if = "is_default")]
    pub stood_out: Vec<String>,
    /// The locator's classes that their element gained while the test watched.
    #[serde(skip_serializing_if = "is_default")]
    pub gained: Vec<String>,
    /// Where it stood, in each view that it was found in. Formats 1 and 2 have none.
    #[serde(skip_serializing_if = "is_default")]
    pub sightings: Vec<Sighting>,
    /// How it looked, if it was on screen.
    #[serde(skip_serializing_if = "is_default")]
    pub picture: Option<Picture>,
    /// What formats 1 and 2 kept in place of views.
    #[serde(flatten)]
    pub older: Older,
}

/// An element in one view.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sighting {
    /// The name of the view, which is a digest of it. All the locators that were found in a view share it.
    #[serde(rename = "view")]
    pub name: String,
    /// The element, or the first few members of a list.
    pub(crate) spots: Vec<Spot>,
    /// The words that the view lacks, by atom: the element's own, its record's key, and its members' keys.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) words: Vec<(usize, String)>,
    /// A check of the prose around it, of which the view has only the shape.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) prose: Option<u8>,
    /// The view. It is stored in a file of its own, and is missing where that was lost.
    #[serde(skip)]
    pub view: Option<Arc<View>>,
}

/// What formats 1 and 2 kept in place of views. It holds the page's data, so the next recording drops it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Older {
    /// More members of a list.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) members: Vec<ElementDescription>,
    /// The elements that were most like it.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) rivals: Vec<ElementDescription>,
    /// The screens of an app that it was seen on.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) screens: Vec<Screen>,
    /// Only format 2 has these, so they tell it from format 1.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) surroundings: Vec<Screen>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Screen {
    pub title: String,
}

impl Variant {
    /// Whether it is of format 1, which noted neither what the test did nor whether the element was ever hidden.
    fn is_of_format_1(&self) -> bool {
        self.sightings.is_empty() && self.older.surroundings.is_empty()
    }

    /// Whether recording always saw it in view.
    pub fn was_always_shown(&self) -> bool {
        !self.may_be_hidden && !self.is_of_format_1()
    }
}

impl Baseline {
    /// The most that a test did with the element of a variant.
    pub fn use_of(&self, variant: &Variant) -> Use {
        match () {
            () if self.operated || (variant.is_of_format_1() && variant.element.role.is_control()) => {
                Use::Operated
            }
            () if self.read || self.list || variant.sightings.is_empty() => Use::Read,
            () => Use::Waited,
        }
    }

    /// Notes what a test did with the element.
    pub fn note_use(&mut self, used: Use) {
        if used != Use::Waited && !self.operated && !self.read {
            self.trace.forget_waits();
        }
        self.operated |= used == Use::Operated && !self.variants.is_empty();
        self.read |= used == Use::Read && !self.variants.is_empty();
    }

    /// Notes what came of the element. `is_new` if this run is the first to record it.
    pub fn observe(&mut self, observation: Observation, is_new: bool) {
        let Some(element) = self.variants.last().map(|variant| &variant.element) else { return };
        let (is_field, shows_data) = (element.role.is_input(), element.in_record || self.list);
        let is_only_found = !self.operated && !self.read && !self.list;
        self.trace.learn(observation, Subject { is_new, shows_data, is_field, is_only_found });
    }

    /// Adds a variant, in the place of any of the same identity. Past the limit, the oldest goes.
    pub fn insert(&mut self, variant: Variant, keys: &Attributes) {
        let identity = variant.element.identity(keys);
        self.variants.retain(|known| known.element.identity(keys) != identity);
        self.push(variant);
    }

    pub(crate) fn push(&mut self, variant: Variant) {
        self.variants.push(variant);
        self.variants.drain(..self.variants.len().saturating_sub(MAX_VARIANTS));
    }

    /// Its views, by name.
    pub fn views(&self) -> BTreeMap<String, Arc<View>> {
        let sightings = self.variants.iter().flat_map(|variant| &variant.sightings);
        sightings.filter_map(|sighting| Some((sighting.name.clone(), sighting.view.clone()?))).collect()
    }

    /// Gives each sighting the view of its name.
    pub fn load_views(&mut self, mut load: impl FnMut(&str) -> Option<Arc<View>>) {
        for sighting in self.variants.iter_mut().flat_map(|variant| &mut variant.sightings) {
            sighting.view = load(&sighting.name).filter(|view| view.is_sound(&sighting.spots));
        }
    }

    /// Masks what was recorded before it was known to be secret. A picture goes too if it may show any of that.
    pub fn redact(&mut self, secrets: &Secrets) {
        for Variant { element, older, picture, sightings, .. } in &mut self.variants {
            if element.redact(secrets) {
                *picture = None;
            }
            for other in older.members.iter_mut().chain(&mut older.rivals) {
                other.redact(secrets);
            }
            for sighting in sightings {
                sighting.words.iter_mut().for_each(|(_, words)| *words = secrets.scrub(words));
            }
        }
        self.trace.redact(secrets);
        for element in &mut self.rejected {
            element.redact(secrets);
        }
    }

    /// Drops the page's data that formats 1 and 2 kept, with each digest of it.
    pub fn drop_older_data(&mut self) {
        for variant in self.variants.iter_mut().filter(|variant| variant.sightings.is_empty()) {
            let is_box = !variant.element.role.is_control() && !variant.element.shape.is_empty();
            let surroundings = variant.older.surroundings.iter().take(1).map(|_| Screen::default()).collect();
            variant.older = Older { surroundings, ..Older::default() };
            variant.picture.take_if(|_| is_box);
            variant.name_digest.clear();
            variant.element.drop_data(is_box, &[]);
        }
        self.rejected.iter_mut().for_each(|element| element.drop_data(false, &[]));
    }
}
