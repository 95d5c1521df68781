//! What a locator meant when it last worked.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::model::description::ElementDescription;
use crate::model::geometry::Rect;
use crate::model::is_default;
use crate::model::landmarks::Landmarks;
use crate::model::picture::Picture;
use crate::model::settings::Attributes;
use crate::model::surroundings::Surroundings;

/// The most variants that one baseline keeps.
pub const MAX_VARIANTS: usize = 4;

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
    /// The distinct elements that it has matched, by role or flag, ordered by identity.
    pub variants: Vec<Variant>,
    /// Elements that a person said it does not mean.
    #[serde(skip_serializing_if = "is_default")]
    pub rejected: Vec<ElementDescription>,
}

/// One element that a locator has matched.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Variant {
    /// The element; of a list, its first.
    pub element: ElementDescription,
    /// Its box, from the page's top left corner.
    pub place: Rect,
    /// How many other elements the tree could not tell from it, but for their ids and positions.
    #[serde(skip_serializing_if = "is_default")]
    pub twins: usize,
    /// How many other elements had its tag and its ancestors' tags, and did not match the locator.
    #[serde(rename = "kin", skip_serializing_if = "is_default")]
    pub others_on_path: usize,
    /// A digest of what it is called, as the page gives it after each find. While that is unchanged, it has not drifted.
    #[serde(rename = "glance", skip_serializing_if = "is_default")]
    pub name_digest: String,
    /// Whether recording saw it hidden, so that a hidden match is nothing new.
    #[serde(skip_serializing_if = "is_default")]
    pub may_be_hidden: bool,
    /// The screens of an app that it was seen on. It heals only on these.
    #[serde(skip_serializing_if = "is_default")]
    pub screens: Vec<Landmarks>,
    /// Where it stood, once for each view that it was seen in. Format 1 has none.
    #[serde(skip_serializing_if = "is_default")]
    pub surroundings: Vec<Surroundings>,
    /// How it looked, if it was on screen.
    #[serde(skip_serializing_if = "is_default")]
    pub picture: Option<Picture>,
    /// More members of a list.
    #[serde(skip_serializing_if = "is_default")]
    pub members: Vec<ElementDescription>,
    /// The elements that were most like it.
    pub rivals: Vec<ElementDescription>,
}

impl Variant {
    /// Whether recording always saw it in view. Format 1 does not say.
    pub fn was_always_shown(&self) -> bool {
        !self.may_be_hidden && !self.surroundings.is_empty()
    }
}

impl Baseline {
    /// Adds a variant in its stable place, replacing any of the same identity.
    pub fn insert(&mut self, variant: Variant, keys: &Attributes) {
        let identity = variant.element.identity(keys);
        self.variants.retain(|known| known.element.identity(keys) != identity);
        self.variants.push(variant);
        self.variants.sort_by_cached_key(|known| known.element.identity(keys));
        self.variants.truncate(MAX_VARIANTS);
    }
}
