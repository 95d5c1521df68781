//! Whether a candidate means what the recorded element meant.

use super::support::Support;
use super::veto;
use super::vetoes::Examiner;
use crate::evidence::likeness::{Lookalike, PreparedDescription};
use crate::model::decision::{Rule, Veto};
use crate::model::description::ElementDescription;
use crate::model::scene::Role;
use crate::model::settings::AttributeKind;
use crate::model::text::{Relation, Wording, are_opposites, tokens};

/// Boxes whose text is their contents, which come and go.
const CONTAINERS: [&str; 13] = [
    "form", "table", "tbody", "thead", "ul", "ol", "dl", "nav", "main", "header", "footer", "aside",
    "fieldset",
];
const RELEASE_WORDS: [&str; 2] = ["old", "before"];
/// The share of its words that a box of several parts must keep.
const MOSTLY_THE_SAME: f32 = 0.6;

impl Examiner<'_> {
    pub(super) fn same_meaning(&self, seen: &Lookalike) -> Result<(), Veto> {
        let (then, now) = (&self.target.description, &seen.prepared.description);
        if let Some(reason) = self.contradicting_markup(seen) {
            return Err(veto(Rule::Meaning, reason));
        }
        if then.label.is_empty() {
            // What it shows is judged later, by its picture.
            let gained_words = !now.label.is_empty() && !then.role.is_control() && then.glyph.is_empty();
            return match gained_words && self.support(seen) == Support::None {
                true => Err(veto(Rule::Reworded, "it has text, and the recorded element had none")),
                false => Ok(()),
            };
        }
        let relation = self.relation(&seen.prepared);
        match relation {
            Relation::Contradicts(how) => Err(veto(Rule::Meaning, format!("its label has changed to {how}"))),
            Relation::Same if self.shows_a_value() => {
                let caption =
                    |description: &ElementDescription| Wording::new(&description.before).without_data();
                let captioned = caption(then) == caption(now) || self.support(seen) == Support::Strong;
                if captioned {
                    Ok(())
                } else {
                    Err(veto(Rule::Meaning, "it is a value with another caption"))
                }
            }
            Relation::Same => Ok(()),
            _ if self.rewording_is_supported(seen, relation) => Ok(()),
            _ => Err(veto(Rule::Reworded, "its label differs, and too little else says that it is the same")),
        }
    }

    /// Whether the recorded element is known by the caption before it, and not by what it says.
    fn shows_a_value(&self) -> bool {
        let then = &self.target.description;
        let is_captioned = then.tag == "dd"
            || (then.before.ends_with(':')
                && then.role == Role::Content
                && then.tag != "label"
                && !then.label.ends_with(':'));
        !then.role.is_control() && (self.target.label.is_bare_value() || is_captioned)
    }

    /// How the candidate's label stands to the recorded one.
    pub(super) fn relation(&self, live: &PreparedDescription) -> Relation {
        let (target, pressed) = (&self.target, self.target.description.role.is_pressed());
        let by_label = match self.numbers_are_data() {
            true => target.label.without_data().relation(&live.label.without_data(), pressed),
            false => target.label.relation(&live.label, pressed),
        };
        // Words may move between a label and a tooltip.
        let moved = target.label == live.hint || (!target.hint.is_empty() && target.hint == live.label);
        let by_hint = target.hint.relation(&live.hint, pressed);
        match (by_label, by_hint) {
            (Relation::Contradicts(_), _) => by_label,
            (_, Relation::Contradicts(_)) if !self.numbers_are_data() => by_hint,
            _ if moved => by_label.min(Relation::Synonym),
            _ => by_label,
        }
    }

    /// Numbers are data in what only shows a value, unless they are what tells it from others.
    fn numbers_are_data(&self) -> bool {
        let (label, then) = (&self.target.label, &self.target.description);
        let in_keys = |number: &str| {
            let keys = then.attribute("id").into_iter().chain([self.case.locator.value.as_str()]);
            keys.flat_map(|key| key.split(|letter: char| !letter.is_numeric())).any(|part| part == number)
        };
        let counts_steps = then.role == Role::Heading && label.numbers().all(|number| number.len() < 3);
        let told_it_apart = |rival: &PreparedDescription| {
            let alike = rival.label != *label && rival.label.without_data() == label.without_data();
            alike
                && !label.is_bare_value()
                && rival.description.tag == then.tag
                && rival.description.owner == then.owner
        };
        !then.role.is_control()
            && !counts_steps
            && !label.numbers().any(in_keys)
            && !self.rivals.iter().any(told_it_apart)
    }

    /// A key, a type or an icon that says that this is another element.
    fn contradicting_markup(&self, seen: &Lookalike) -> Option<String> {
        let (then, now) = (&self.target.description, &seen.prepared.description);
        let opposed = |ours: &[String], theirs: &[String]| {
            let lost = ours.iter().filter(|word| !theirs.contains(word));
            lost.into_iter()
                .any(|old| theirs.iter().any(|new| !ours.contains(new) && are_opposites(old, new)))
        };
        for (name, ours) in &then.attributes {
            let Some(theirs) = now.attribute(name).filter(|theirs| theirs != ours) else { continue };
            let kind = self.describer.settings.attributes.kind(name);
            let stem = |value: &str| value.replace(char::is_numeric, "");
            let named = kind.is_hook() || kind == AttributeKind::Name;
            // Rows are often numbered by their place, and their owner says which is which.
            let renumbered =
                named && stem(ours) == stem(theirs) && !then.in_record && self.is_numbered_by_hand(ours);
            let other_choice = name == "value" && then.role == Role::Toggle && then.label.is_empty();
            let secret = name == "type" && (ours == "password" || theirs == "password");
            // In an id, "old" and "new" tell of the release, but for a password's.
            let mut words = tokens(ours);
            words.retain(|word| {
                !RELEASE_WORDS.contains(&word.as_str()) || then.attribute("type") == Some("password")
            });
            if renumbered || other_choice || secret || (named && opposed(&words, &tokens(theirs))) {
                return Some(format!("its {name} is \"{theirs}\", not \"{ours}\""));
            }
        }
        (then.label.is_empty() && opposed(&self.target.glyph, &seen.prepared.glyph))
            .then(|| "its icon is the opposite".to_owned())
    }

    /// Whether the number in a key such as `step-2` is a part of its name, and no counter's.
    fn is_numbered_by_hand(&self, key: &str) -> bool {
        let stem = key.replace(char::is_numeric, "");
        let in_series = |rival: &PreparedDescription| {
            rival.description.attributes.values().any(|other| other.replace(char::is_numeric, "") == stem)
        };
        // In a series on one page, an insertion renumbers the rest, and rivals tell them apart.
        !tokens(key).is_empty() && !self.rivals.iter().any(in_series)
    }

    fn rewording_is_supported(&self, seen: &Lookalike, relation: Relation) -> bool {
        let (then, now) = (&self.target.description, &seen.prepared.description);
        let support = self.support(seen);
        if support == Support::Strong {
            return true;
        }
        if seen.likeness.whole < self.describer.settings.gate.reworded {
            return false;
        }
        let same_job = then.submits.is_some() && then.submits == now.submits;
        let same_box = then.role == Role::Content
            && !then.shape.is_empty()
            && then.shape == now.shape
            && then.tag == now.tag;
        let new_contents = CONTAINERS.contains(&then.tag.as_str())
            && (support == Support::Weak || seen.likeness.context > 0.9);
        let mostly_the_same =
            then.shape.contains(' ') && self.target.label.similarity(&seen.prepared.label) >= MOSTLY_THE_SAME;
        match relation {
            Relation::Synonym => true,
            _ if same_box => new_contents || mostly_the_same,
            // More words make another action, as in "Delete account", and seldom another field.
            Relation::Extended => {
                let leads_on = then.role == Role::Hyperlink
                    && !self.target.label.names_action()
                    && !seen.prepared.label.names_action();
                same_job
                    || (leads_on && now.role == Role::Hyperlink)
                    || (!then.role.is_pressed() && then.role != Role::Content && support == Support::Weak)
            }
            Relation::Unrelated => {
                let became_picture =
                    now.label.is_empty() && now.role == Role::Hyperlink && seen.likeness.context > 0.99;
                same_job || (became_picture && support == Support::Weak)
            }
            _ => false,
        }
    }
}
