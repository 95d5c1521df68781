//! Whether a new value is a new name for the old one, or the name of something else.

use std::collections::HashSet;

use super::{Observer, Pair};
use crate::model::evidence::{Evidence, Kind, Label};
use crate::model::scene::Role;
use crate::model::settings::AttributeKind;
use crate::model::surroundings::Surroundings;
use crate::model::text::{Identifier, Wording, are_opposites, is_state_word};

/// A first word that begins this many different names on a page is a namespace, and says nothing of one element.
const NAMESPACE: usize = 4;

/// How a value stands to the one that had its slot, from a sure rename to a sure contradiction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    /// It means the same, or the words that differ are those of the unchanged label.
    Renamed,
    /// One of the two says nothing, as `w4` and `ember417` do not.
    Opaque,
    /// Only a code in it differs, which a build or a record may have given.
    Recoded,
    /// They have no word in common.
    Unrelated,
    /// One adds words to the other, as `email` and `login-email`.
    Extended,
    /// It is another of the same family, as `sort-asc` and `sort-desc`.
    Sibling,
    /// Only its number differs.
    Renumbered,
}

impl Observer<'_> {
    pub(super) fn change(
        &self,
        attribute: &str,
        old: &str,
        new: &str,
        pair: &Pair<'_>,
        evidence: &Evidence,
    ) -> Change {
        let (ours, theirs) = (Identifier::new(old), Identifier::new(new));
        let has_numbers = !ours.numbers.is_empty() && !theirs.numbers.is_empty();
        if ours.words == theirs.words && has_numbers && ours.numbers != theirs.numbers {
            return if self.is_counter(old, evidence) { Change::Opaque } else { Change::Renumbered };
        }
        // On a text that is no control, `answer-checkbox` tells of something else, and so is no mere spelling.
        let tells_of_a_control = evidence.kind == Kind::Text
            && self.attribute_kind(attribute).is_hook()
            && self.target.description.attribute(attribute) == Some(old);
        if ours.has_another_letter(&theirs) || (tells_of_a_control && ours.names_another_control(&theirs)) {
            return Change::Sibling;
        }
        if self.is_recoded(attribute, &ours, &theirs) {
            return Change::Recoded;
        }
        let (lost, gained) = (ours.lacking_in(&theirs), theirs.lacking_in(&ours));
        if lost.iter().any(|old| gained.iter().any(|new| are_opposites(old, new))) {
            return Change::Sibling;
        }
        if ours.meaning().is_empty()
            || theirs.meaning().is_empty()
            || self.is_tool_made(old)
            || self.is_tool_made(new)
        {
            return Change::Opaque;
        }
        let in_label = |words: &[&str]| evidence.label <= Label::Synonym && self.label_has(pair, words);
        let is_swap = !lost.is_empty() && !gained.is_empty();
        if (lost.is_empty() && gained.is_empty()) || self.is_new_namespace(attribute, &ours, &theirs) {
            return Change::Renamed;
        }
        if gained.iter().any(|word| is_state_word(word) && !in_label(&[word]))
            && lost.len() < ours.meaning().len()
        {
            return Change::Sibling;
        }
        if !is_swap {
            // A last word narrows a name, as in `sort-price-desc`. Without it, the name is of another state.
            let has_lost_its_end = ours.meaning().last().is_some_and(|last| lost.contains(last));
            if has_lost_its_end && !in_label(&lost) && self.attribute_kind(attribute).is_hook() {
                return Change::Sibling;
            }
            return if in_label(&lost) && in_label(&gained) { Change::Renamed } else { Change::Extended };
        }
        if in_label(&lost) || in_label(&gained) {
            return Change::Renamed;
        }
        // As in `remove-lamp`, where the lamp is no longer about.
        let names_view = |word: &&str| mentions(&pair.then, word) && !mentions(&pair.now, word);
        // A kept key vouches for its own element, and not for the box around it.
        let is_own = self.target.description.attribute(attribute).is_some_and(|own| own.contains(old));
        let keeps_test_key = is_own && evidence.keeps_own_key();
        if lost.len() == ours.meaning().len() {
            Change::Unrelated
        } else if keeps_test_key && evidence.kind == Kind::Control && !lost.iter().any(names_view) {
            Change::Renamed
        } else {
            Change::Sibling
        }
    }

    fn is_recoded(&self, attribute: &str, old: &Identifier, new: &Identifier) -> bool {
        let kind = self.attribute_kind(attribute);
        let is_chosen = kind == AttributeKind::TestId || (kind.is_hook() && !old.meaning().is_empty());
        is_chosen
            && old.words == new.words
            && !old.codes.is_empty()
            && !new.codes.is_empty()
            && old.codes != new.codes
    }

    /// Whether the recorded label or the live one has all of these words.
    pub(super) fn label_has(&self, pair: &Pair<'_>, words: &[&str]) -> bool {
        let labels = [&self.target.label, &self.target.hint, &pair.seen.prepared.label];
        labels.iter().any(|label| label.has_words(words))
    }

    /// Whether a tool made a value up. A long number alone does not show that: it may be a record's.
    pub(super) fn is_tool_made(&self, value: &str) -> bool {
        let mut short = String::new();
        for letter in value.chars() {
            if !letter.is_ascii_digit() || !short.ends_with(|last: char| last.is_ascii_digit()) {
                short.push(letter);
            }
        }
        let has_own_words = Identifier::new(value).meaning().len() > 1;
        !has_own_words && self.describer.is_generated(&short)
    }

    /// Whether the number in a key only counts elements, and something else says which this one is.
    fn is_counter(&self, key: &str, evidence: &Evidence) -> bool {
        let stem = |value: &str| value.replace(char::is_numeric, "");
        let is_short = Identifier::new(key).numbers.iter().all(|number| number.len() < 3);
        // In a series on one page an insertion renumbers the rest, and labels or records tell them apart.
        let mut others = self.rivals.iter().flat_map(|rival| rival.description.attributes.values());
        let in_series = others.any(|other| stem(other) == stem(key)) && !self.target.label.is_bare_value();
        self.is_tool_made(key)
            || Identifier::new(key).words.iter().all(|word| word.len() < 2)
                && key.starts_with(char::is_alphabetic)
            || (is_short
                && (in_series || (evidence.key.is_some() && self.target.description.role.is_input())))
    }

    /// Whether only the first word changed, and did so all over the page, as from `p-Tab` to `lm-Tab`.
    fn is_new_namespace(&self, attribute: &str, old: &Identifier, new: &Identifier) -> bool {
        let (Some(before), Some(after), true) =
            (old.words.first(), new.words.first(), old.has_same_ending(new))
        else {
            return false;
        };
        let (mut names, mut roles) = (HashSet::new(), HashSet::new());
        for node in self.tree.elements() {
            for value in self.tree.node(node).attribute(attribute).unwrap_or_default().split_whitespace() {
                let words = Identifier::new(value).words;
                if words.len() > 1 && words[0] == *before {
                    return false;
                }
                if words.len() > 1 && words[0] == *after {
                    names.insert(words);
                    roles.insert(self.tree.role(node));
                }
            }
        }
        // The fields of one step share a first word too, so ids must span more than fields.
        let spans_kinds = roles.contains(&Role::Button) && roles.iter().any(|role| role.is_input());
        names.len() >= NAMESPACE && (attribute == "class" || spans_kinds)
    }
}

fn mentions(surroundings: &Surroundings, word: &str) -> bool {
    surroundings.texts().any(|text| Wording::new(text).has_words(&[word]))
}
