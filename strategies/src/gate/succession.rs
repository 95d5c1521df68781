//! How a lost name stands to the names that its element has gained. Spelling proves no rename, and can count against one.

use super::Subject;
use crate::page::scene::Role;
use crate::page::text::{Identifier, folded};
use crate::settings::AttributeKind;

const MOST_HEIRS: usize = 100;

/// The nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Succession {
    /// The same words in another spelling: `saveDraft` for `save-draft`.
    Respelled,
    /// The same words with another number or code: `row-2` for `row-1`.
    Renumbered,
    /// It lost no word that the element does not show, and gained at most a prefix.
    Kept,
    /// It gained words after its first: `export-locked` for `export`.
    Extended,
    /// One word is another: `upload-failed` for `upload-done`.
    Swapped,
    /// It lost some words: `export` for `export-locked`.
    Changed,
    /// The new name says nothing: `k3f9a1`.
    Anonymous,
    /// The new name shares no word with it.
    Unrelated,
    /// There is no new name.
    Dropped,
}

impl Subject<'_> {
    /// The ids, test ids, names and classes that these elements did not have.
    pub(super) fn gained_names(&self, bearers: &[usize], is_subject: bool) -> Vec<(&str, bool)> {
        let is_key = |name: &str| {
            let kind = self.settings().attributes.kind(name);
            kind.is_hook() || kind == AttributeKind::Name || name == "for"
        };
        let names = bearers.iter().map(|&node| self.page.tree().node(node)).flat_map(|element| {
            let keys = element.attributes.iter().filter(|(name, _)| is_key(name));
            keys.map(|(_, value)| (value.as_str(), false)).chain(element.classes().map(|class| (class, true)))
        });
        names.filter(|(name, _)| !self.had_name(name, is_subject)).collect()
    }

    /// Each name comes with whether it is a class. `node` is the candidate.
    pub(super) fn succession(
        &self,
        (lost, is_lost_class): (&str, bool),
        gained: &[(&str, bool)],
        node: usize,
        is_subject: bool,
    ) -> Succession {
        let (tree, old) = (self.page.tree(), Identifier::new(lost));
        let is_generated = |name: &str| self.page.describer.is_generated(name);
        let shows_label = is_subject || self.variant.element.role != Role::Content;
        let label = if shows_label { folded(&tree.name(node).label) } else { String::new() };
        let (run, role) = (label.replace(' ', ""), tree.node(node).attribute("role").unwrap_or_default());
        let kind = format!("{} {} {} {role}", self.variant.element.tag, tree.node(node).tag, tree.role(node));
        let kind = if tree.role(node).is_pressed() { kind + " button link" } else { kind };
        let is_shown = |word: &String| {
            (word.chars().count() > 2 && run.contains(word.as_str()))
                || label.split(' ').any(|said| said == word)
        };
        let says = |word: &&String| {
            word.chars().count() > 1
                && !is_shown(word)
                && !kind.split(' ').any(|kind| is_one_word(kind, word))
        };
        let says_nothing = !old.words.iter().any(|word| says(&word));
        // A prefix of two letters, or a word for the kind of element, is a matter of house style.
        let core = |name: &Identifier| -> String {
            let words = name
                .words
                .iter()
                .enumerate()
                .filter(|&(at, word)| at > 0 || word.chars().count() > 2 || name.words.len() == 1);
            let words = words
                .map(|(_, word)| word)
                .filter(|word| !kind.split(' ').any(|kind| is_one_word(kind, word)));
            words.filter(|word| word.chars().count() > 1).map(String::as_str).collect()
        };
        let compare = |&(name, is_class): &(&str, bool)| {
            let new = Identifier::new(name);
            let has = |all: &[String], word: &String| all.iter().any(|other| is_one_word(other, word));
            let first_kept =
                new.words.iter().position(|word| word.chars().count() > 1 && has(&old.words, word));
            let differing: Vec<_> = old
                .words
                .iter()
                .zip(&new.words)
                .filter(|(ours, theirs)| !is_one_word(ours, theirs))
                .collect();
            // Recording leaves out the names that a tool made up, so those are not known to be new.
            let is_made_up = is_generated(name) && !is_generated(lost);
            let succession = match first_kept {
                _ if is_made_up && is_class => return None,
                // A bundler gives a class another hash in each build.
                _ if is_class
                    && is_generated(lost)
                    && (old.spelt() == new.spelt()
                        || (is_generated(name)
                            && old.words.first() == new.words.first()
                            && old.words.len() <= 2)) =>
                {
                    Succession::Respelled
                }
                _ if !old.spelt().is_empty()
                    && (old.spelt() == new.spelt()
                        || (!core(&old).is_empty() && core(&old) == core(&new))
                        || (differing.is_empty() && old.words.len() == new.words.len())) =>
                {
                    if old.counts() == new.counts() || old.counts().is_empty() {
                        Succession::Respelled
                    } else {
                        Succession::Renumbered
                    }
                }
                _ if is_made_up => Succession::Anonymous,
                None if new.words.iter().all(|word| word.chars().count() <= 2)
                    && !(is_class && name.contains('-')) =>
                {
                    Succession::Anonymous
                }
                None if is_generated(name) => Succession::Anonymous,
                None => Succession::Unrelated,
                Some(first) => {
                    let has_lost = old.words.iter().filter(says).any(|word| !has(&new.words, word));
                    let has_gained = old.words.iter().all(|word| has(&new.words, word))
                        && new.words[first..].iter().filter(says).any(|word| !has(&old.words, word));
                    match differing[..] {
                        [(ours, theirs)]
                            if old.words.len() == new.words.len()
                                && (says(&ours) || (is_shown(ours) && is_shown(theirs))) =>
                        {
                            if says(&theirs) || is_shown(ours) {
                                Succession::Swapped
                            } else {
                                Succession::Changed
                            }
                        }
                        [_] if old.words.len() == new.words.len() => Succession::Kept,
                        _ if has_gained => Succession::Extended,
                        _ if has_lost => Succession::Changed,
                        _ => Succession::Kept,
                    }
                }
            };
            // Any element may gain a class, so an unrelated one takes the place only of a class.
            Some(succession).filter(|_| succession != Succession::Unrelated || !is_class || is_lost_class)
        };
        match gained.iter().filter_map(compare).min().unwrap_or(Succession::Dropped) {
            unrelated if unrelated >= Succession::Anonymous && says_nothing => Succession::Kept,
            nearest => nearest,
        }
    }

    /// Whether other names have lost a word of this one too, as when a prefix changes all over the page.
    pub(super) fn is_renamed_elsewhere(&self, lost: &str) -> bool {
        let prefix = |name: &str| Identifier::new(name).words.into_iter().next();
        let others = self
            .alignment
            .names
            .iter()
            .filter(|other| other.name != lost && prefix(&other.name) == prefix(lost));
        let (kept, gone): (Vec<_>, Vec<_>) = others.partition(|other| other.is_kept);
        gone.len() > kept.len() + 1
    }

    /// The elements with a new name that is a lost one with a prefix.
    pub(super) fn heirs(&self, lost: &str) -> Vec<usize> {
        let (tree, old) = (self.page.tree(), &self.alignment.old);
        let was_there = |name: &str| {
            let all =
                old.atoms.iter().map(|atom| &atom.names).chain(old.groups.iter().map(|group| &group.names));
            all.flat_map(|names| names.split(' ')).any(|old| old.get(1..) == Some(name))
        };
        let is_heir = |name: &str| {
            name.strip_suffix(lost).is_some_and(|prefix| prefix.ends_with(['-', '_'])) && !was_there(name)
        };
        let has_heir = |&node: &usize| {
            tree.node(node).classes().chain(tree.node(node).attribute("id")).any(is_heir)
                && tree.is_on_page(node)
        };
        // Too many names end in any one word.
        tree.elements().filter(|_| lost.contains(['-', '_'])).filter(has_heir).take(MOST_HEIRS).collect()
    }

    /// Whether the recorded element, or a box around it, already had a name.
    pub(super) fn had_name(&self, name: &str, is_subject: bool) -> bool {
        let (element, old) = (&self.variant.element, &self.alignment.old);
        let is_own =
            element.classes().chain(element.attributes.values().map(String::as_str)).any(|own| own == name);
        let of_boxes = old.around(self.spot.group).map(|group| &old.groups[group].names);
        let mut around =
            of_boxes.chain(old.atoms[self.spot.atoms.clone()].iter().take(1).map(|atom| &atom.names));
        let is_on_path = element
            .path
            .0
            .iter()
            .any(|step| step.id == name || step.classes.iter().any(|class| class == name));
        is_own
            || (!is_subject
                && (is_on_path || around.any(|names| names.split(' ').any(|old| old.get(1..) == Some(name)))))
    }
}

/// Whether two words are equal, or one is the other without its vowels and doubled letters, as `btn` is `button`.
fn is_one_word(one: &str, other: &str) -> bool {
    let is_short_for = |short: &str, long: &str| {
        let mut consonants: Vec<char> = long.chars().filter(|letter| !"aeiou".contains(*letter)).collect();
        consonants.dedup();
        short.len() > 2 && short.chars().eq(consonants)
    };
    one == other || is_short_for(one, other) || is_short_for(other, one)
}
