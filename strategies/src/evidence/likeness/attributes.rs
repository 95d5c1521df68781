//! How alike the tags and attributes of two elements are.

use std::collections::BTreeMap;

use super::Mean;
use crate::model::description::ElementDescription;
use crate::model::settings::{AttributeKind, AttributeWeights, Settings};
use crate::model::text::{overlap, tokens};

/// The most that two different values score for the words that they share.
const PARTLY: f32 = 0.6;

/// An element's own markup, prepared for many comparisons.
#[derive(Clone, Debug)]
pub(super) struct Attributes {
    tag: String,
    shape: String,
    hidden: bool,
    values: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, PartialEq)]
struct Value {
    kind: AttributeKind,
    /// Each class, or the whole value.
    parts: Vec<String>,
    tokens: Vec<String>,
}

impl Attributes {
    pub fn new(description: &ElementDescription, settings: &Settings) -> Self {
        let prepare = |(name, value): (&String, &String)| {
            let kind = settings.attributes.kind(name);
            let parts = match kind {
                AttributeKind::Class => description.classes().map(str::to_owned).collect(),
                _ => vec![value.clone()],
            };
            (name.clone(), Value { kind, parts, tokens: tokens(value) })
        };
        Self {
            tag: description.tag.clone(),
            shape: description.shape.clone(),
            hidden: description.hidden,
            values: description.attributes.iter().map(prepare).collect(),
        }
    }

    pub fn likeness(&self, live: &Self, weights: &AttributeWeights) -> Mean {
        let mut mean = Mean::default().with(weights.tag, f32::from(self.tag == live.tag));
        if !self.shape.is_empty() || !live.shape.is_empty() {
            mean = mean.with(weights.other, f32::from(self.shape == live.shape));
        }
        if self.hidden != live.hidden {
            mean = mean.with(weights.other, 0.0);
        }
        for (name, ours) in &self.values {
            let weight = weights.of(ours.kind);
            mean = match live.values.get(name) {
                Some(theirs) => {
                    let likeness = ours.likeness(theirs);
                    // Keys get renamed, so a different one says less than an equal one.
                    let share = if ours.kind.is_key() { 0.2 + 0.8 * likeness } else { 1.0 };
                    mean.with(weight * share, likeness)
                }
                None if ours.kind.is_hook() => mean,
                None => mean.with(weight / 2.0, 0.0),
            };
        }
        let gained = live
            .values
            .iter()
            .filter(|(name, value)| !self.values.contains_key(*name) && !value.kind.is_hook());
        gained.fold(mean, |mean, (_, value)| mean.with(weights.of(value.kind) / 4.0, 0.0))
    }

    pub fn equal_but_for_hooks(&self, other: &Self) -> bool {
        let rest = |(_, value): &(&String, &Value)| !value.kind.is_hook();
        self.values.iter().filter(rest).eq(other.values.iter().filter(rest))
    }
}

impl Value {
    fn likeness(&self, other: &Self) -> f32 {
        if self.parts == other.parts {
            return 1.0;
        }
        let shared = self.parts.iter().filter(|part| other.parts.contains(part)).count();
        let whole = 2.0 * shared as f32 / (self.parts.len() + other.parts.len()).max(1) as f32;
        (whole + (1.0 - whole) * PARTLY * overlap(&self.tokens, &other.tokens)).min(1.0)
    }
}
