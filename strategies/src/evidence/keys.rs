//! The keys and the other markup that a candidate kept, and the keys that say that it is another.

use super::likeness::Lookalike;
use super::renames::Change;
use super::{Observer, Pair};
use crate::model::description::ElementDescription;
use crate::model::evidence::{Evidence, KeptKey};
use crate::model::scene::Role;
use crate::model::settings::AttributeKind;
use crate::model::text::{Identifier, is_state_word, is_style_word};

/// Attributes that many unrelated elements share, or that only give an element its label.
const COMMON: [&str; 6] = ["class", "type", "role", "placeholder", "target", "rel"];

impl Observer<'_> {
    /// Whether the recorded element had something that no rival had, and this candidate alone has it now.
    fn alone_keeps(&self, seen: &Lookalike, has: impl Fn(&ElementDescription) -> bool) -> bool {
        let others = self
            .lookalikes
            .iter()
            .filter(|other| !other.prepared.description.hidden && !self.tree.nested(other.node, seen.node));
        has(&seen.prepared.description)
            && !self
                .rivals
                .iter()
                .chain(others.map(|other| &*other.prepared))
                .any(|other| has(&other.description))
    }

    pub(super) fn kept_key(&self, seen: &Lookalike) -> Option<KeptKey> {
        let (then, now) = (&self.target.description, &seen.prepared.description);
        let kept = then.attributes.iter().filter_map(|(name, value)| {
            let kind = self.attribute_kind(name);
            if !kind.is_key() || matches!(value.as_str(), "" | "#" | "#!") || value.starts_with("javascript:")
            {
                return None;
            }
            // A test id is the same under any attribute that tests use.
            let holder = |other: &ElementDescription| {
                let serves =
                    |other: &str| other == name || (kind.is_hook() && self.attribute_kind(other).is_hook());
                other
                    .attributes
                    .iter()
                    .find(|(name, has)| *has == value && serves(name))
                    .map(|(name, _)| name.clone())
            };
            let is_purpose =
                kind == AttributeKind::Destination || (kind == AttributeKind::Name && then.role.is_input());
            let attribute = holder(&seen.prepared.description)?;
            let is_alone = self.alone_keeps(seen, |other| holder(other).is_some());
            // What every row has can still single an element out within its own row.
            let is_alone_in_row = || {
                let is_in_row =
                    |other: &ElementDescription| other.owner == then.owner || other.owner == now.owner;
                !now.owner.is_empty()
                    && self.alone_keeps(seen, |other| is_in_row(other) && holder(other).is_some())
            };
            let is_local = !is_alone || kind == AttributeKind::Name;
            (is_alone || (kind.is_hook() && is_alone_in_row())).then(|| KeptKey {
                attribute,
                value: value.clone(),
                is_purpose,
                is_local,
            })
        });
        let best = kept.max_by_key(|key| (!key.is_local, key.is_purpose));
        best.or_else(|| self.naming_class(seen)).or_else(|| self.key_as_label(seen))
    }

    /// Where `edit-description` was labelled "Edit", the label "Edit description" is that key in words.
    fn key_as_label(&self, seen: &Lookalike) -> Option<KeptKey> {
        let (then, now) = (&self.target.description, &seen.prepared.description);
        let mut hooks = then.attributes.iter().filter(|(name, _)| self.attribute_kind(name).is_hook());
        let is_its_label = |value: &str| {
            let key = Identifier::new(value);
            key.meaning().len() > 1
                && key.numbers.is_empty()
                && key.meaning().join(" ") == seen.prepared.label.to_string()
        };
        let is_new =
            self.target.label != seen.prepared.label && seen.prepared.label.contains(&self.target.label);
        hooks.find(|(_, value)| {
            is_new && is_its_label(value) && self.alone_keeps(seen, |other| other.label == now.label)
        })?;
        Some(KeptKey {
            attribute: "name in words".to_owned(),
            value: now.label.clone(),
            is_purpose: false,
            is_local: true,
        })
    }

    /// In a toolbar of `.tool-bold` and `.tool-italic` with no labels, the class is the key.
    fn naming_class(&self, seen: &Lookalike) -> Option<KeptKey> {
        let (then, now) = (&self.target.description, &seen.prepared.description);
        // An icon that the markup names, and does not merely draw, has the last word.
        let is_named = |one: &ElementDescription| !one.glyph.is_empty() && !one.shape.contains("svg");
        if !then.label.is_empty()
            || !then.role.is_pressed()
            || (is_named(then) && is_named(now) && then.glyph != now.glyph)
        {
            return None;
        }
        let names_it = |class: &&str| {
            let Some((family, own)) = class.rsplit_once(['-', '_']) else { return false };
            let in_family = |other: &ElementDescription| {
                other.label.is_empty() && other.classes().any(|has| has.starts_with(family) && has != family)
            };
            Identifier::new(own)
                .meaning()
                .iter()
                .any(|word| word.len() > 2 && !is_style_word(word) && !is_state_word(word))
                && self.rivals.iter().any(|rival| in_family(&rival.description))
                && self.alone_keeps(seen, |other| other.classes().any(|has| has == *class))
        };
        let class = then.classes().find(names_it)?;
        Some(KeptKey {
            attribute: "class".to_owned(),
            value: class.to_owned(),
            is_purpose: false,
            is_local: false,
        })
    }

    pub(super) fn kept_markup(&self, seen: &Lookalike) -> Option<String> {
        let then = &self.target.description;
        let mut attributes = then.attributes.iter().filter(|(name, value)| {
            !COMMON.contains(&name.as_str())
                && !self.attribute_kind(name).is_key()
                && **value != then.label
                && !value.is_empty()
        });
        let attribute = attributes
            .find(|(name, value)| self.alone_keeps(seen, |other| other.attribute(name) == Some(value)));
        attribute.map(|(name, value)| format!("{name} `{value}`")).or_else(|| {
            let class = then
                .classes()
                .find(|&class| self.alone_keeps(seen, |other| other.classes().any(|has| has == class)));
            class.map(|class| format!("class `{class}`"))
        })
    }

    /// A key or a type that says that this is another element, whether or not the locator names it.
    pub(super) fn other_key(&self, pair: &Pair<'_>, evidence: &Evidence) -> Option<String> {
        let (then, now) = (&self.target.description, &pair.seen.prepared.description);
        then.attributes.iter().find_map(|(name, ours)| {
            let theirs = now.attribute(name).filter(|theirs| theirs != ours)?;
            let is_other = match self.attribute_kind(name) {
                AttributeKind::TestId | AttributeKind::Id | AttributeKind::Name => {
                    matches!(
                        self.change(name, ours, theirs, pair, evidence),
                        Change::Sibling | Change::Renumbered
                    )
                }
                AttributeKind::Destination => self.is_next_in_series(name, ours, theirs),
                AttributeKind::Type => ours == "password" || theirs == "password",
                _ => name == "value" && then.role == Role::Toggle && then.label.is_empty(),
            };
            is_other.then(|| format!("its {name} is `{theirs}`, which reads as another thing than `{ours}`"))
        })
    }

    /// Where `/plans/solo` had a namesake at `/plans/team`, `/plans/pro` is a third, and not the first renamed.
    fn is_next_in_series(&self, name: &str, ours: &str, theirs: &str) -> bool {
        let then = &self.target.description;
        let (ours, live) = (Identifier::new(ours).words, Identifier::new(theirs).words);
        let told_by_key =
            self.namesakes().filter(|rival| then.owner.is_empty() || rival.description.owner == then.owner);
        told_by_key.filter_map(|rival| rival.description.attribute(name)).any(|rivals| {
            let rivals = Identifier::new(rivals).words;
            let (common, own): (Vec<_>, Vec<_>) = ours.iter().partition(|word| rivals.contains(word));
            !common.is_empty()
                && !own.is_empty()
                && common.iter().all(|word| live.contains(word))
                && !own.iter().any(|word| live.contains(word))
        })
    }
}
