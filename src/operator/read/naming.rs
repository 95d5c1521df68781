//! Which words of a clause name a control, and how well.

use std::cmp::Reverse;

use super::goal::{Goal, Places};
use super::words::{SAME, Word, split};
use crate::operator::control::{Control, Kind};

/// What a word of a label costs that the clause does not say.
const UNSAID: i32 = 4;
/// What it is worth that a clause says the control's sort.
const SORT: i32 = 5;

#[derive(Clone, Debug, Default)]
pub(super) struct Naming {
    /// The words that say its label, and those that say its row or its sort.
    pub label: Places,
    pub rest: Places,
    pub score: i32,
    /// Whether they say all of the label, and whether they say its first word, which on a button is the verb.
    pub is_whole: bool,
    pub has_head: bool,
    pub has_row: bool,
}

impl Naming {
    pub fn places(&self) -> Places {
        [&self.label[..], &self.rest].concat()
    }
}

impl Goal {
    /// Pairs the words of a text with some of `among`. "Reorder by itself" has one word that counts.
    pub(super) fn pair(&self, text: &str, among: &[usize]) -> Option<Naming> {
        let shown: Vec<Word> = split(&text.to_lowercase());
        let counts = |word: &Word| !word.is_grammar() || shown.iter().all(Word::is_grammar);
        let (mut naming, mut unsaid) = (Naming::default(), 0);
        for (index, word) in shown.iter().filter(|word| counts(word)).enumerate() {
            let closeness = self.closeness(&word.key);
            let free = among.iter().filter(|&&at| closeness[at] > 0 && !naming.label.contains(&at));
            let Some(&at) = free.max_by_key(|&&at| (closeness[at], !self.words[at].is_plain(), Reverse(at)))
            else {
                unsaid += 1;
                continue;
            };
            let is_weak = self.words[at].is_plain() || !self.clause.contains(&at) || self.used.contains(&at);
            naming.score += if is_weak { closeness[at] * 2 / 5 } else { closeness[at] };
            naming.has_head |= index == 0;
            naming.label.push(at);
        }
        let is_most = naming.label.len() >= unsaid || self.open().all(|at| naming.label.contains(&at));
        // A quotation is one name, and no label is a part of it.
        let is_with = |at: usize| naming.label.iter().any(|&own| self.words[own].span == self.words[at].span);
        let is_part = self.open().any(|at| is_with(at) && !naming.label.contains(&at));
        let is_named = !naming.label.is_empty() && is_most && !is_part;
        // "Save as" is not "Save", and "In stock" takes its "in".
        for word in shown.iter().filter(|word| is_named && !counts(word)) {
            let adjoins = |at: usize| naming.label.iter().any(|other| other.abs_diff(at) == 1);
            let said = among.iter().find(|&&at| self.words[at].key == word.key && adjoins(at));
            naming.score += if said.is_some() { 1 } else { -1 };
            naming.label.extend(said);
        }
        naming.score -= UNSAID * unsaid.min(2) as i32;
        Some(Naming { is_whole: unsaid == 0, ..naming }).filter(|_| is_named)
    }

    /// The best that the clause does at naming a control, with its row.
    pub(super) fn naming(&self, control: &Control) -> Option<Naming> {
        let subject = self.subject.iter().copied().filter(|_| self.has("it its them"));
        // A word that opened a form may name a field of it too, as in "book the Garden room".
        let own = self.clause.clone().filter(|at| control.kind.is_input() || !self.used.contains(at));
        let among: Places = own.chain(subject).collect();
        let caption = if control.kind.is_input() { control.caption.as_str() } else { "" };
        let spaced = control.label.replace(['_', '-'], " ");
        let names = [(control.label.as_str(), 0), (&spaced, 0), (&control.hint, 1), (caption, 3)];
        let names = names.into_iter().chain(control.markup.split(' ').map(|word| (word, 3)));
        let labels = names.filter_map(|(name, doubt)| {
            let naming =
                self.pair(name, &among).filter(|it| it.is_whole || doubt < 3 || it.label.len() > 1)?;
            Some(Naming { score: naming.score - doubt, ..naming })
        });
        // With no word of its label, its sort must do: "tick the checkbox of Bob".
        let sorted = self.unused().find(|&at| self.words[at].is(control.kind.words()));
        let all = labels.chain(sorted.map(|_| Naming::default())).filter_map(|mut naming| {
            if let Some(at) = sorted.filter(|at| !naming.label.contains(at)) {
                naming.score += SORT;
                naming.rest.push(at);
            }
            self.add_row(control, &among, &mut naming);
            let says = |&at: &usize| self.clause.contains(&at) && !self.words[at].is_plain();
            let is_all = self.open().all(|at| naming.places().contains(&at));
            let is_only_a_verb =
                naming.places().iter().all(|&at| self.words[at].is_verb() || self.words[at].is_grammar());
            let is_said = naming.label.iter().any(says)
                || (is_all && (!is_only_a_verb || self.clause.len() == 1))
                || (control.kind.takes_text() && !naming.label.is_empty())
                || (control.kind == Kind::Dropdown && naming.label.len() > 1);
            // "Delete Bob" is not for the one row that is left, which is Ann's.
            let is_title = control.is_data()
                && naming.is_whole
                && self.verb().is_none_or(|verb| !naming.label.contains(&verb));
            let describes = |at: usize| {
                is_title && !self.words[at].is_name && naming.label.iter().any(|own| own.abs_diff(at) == 1)
            };
            let is_for_another = control.is_in_row
                && !naming.has_row
                && self.open().any(|at| !naming.label.contains(&at) && !describes(at));
            (is_said && (control.kind.takes_text() || !is_for_another)).then_some(naming)
        });
        all.max_by_key(|naming| naming.score).filter(|naming| naming.is_whole || control.kind != Kind::Text)
    }

    /// Adds the words that say a text of the control's row, card or section.
    pub(super) fn add_row(&self, control: &Control, among: &[usize], naming: &mut Naming) {
        for (index, text) in control.context.iter().enumerate() {
            // In "move Milk to Pantry", the last word is no row's.
            let is_free = |&&at: &&usize| {
                let is_aim = at > 1 && self.words[at - 1].is("to") && !self.words[at - 2].is("next go");
                !naming.places().contains(&at)
                    && !self.words[at].is_grammar()
                    && !is_aim
                    && Some(at) != self.verb()
            };
            let free: Places = among.iter().filter(is_free).copied().collect();
            let Some(row) = self.pair(text, &free) else { continue };
            // "Bob Ray" is not the row of Bob Lee.
            let goes_on = |at: usize| {
                let is_open = self.open().any(|open| open == at) && Some(at) != self.verb();
                is_open && ![&row.label, &naming.label].iter().any(|places| places.contains(&at))
            };
            let is_cut = row.label.iter().any(|&at| goes_on(at + 1) || (at > 0 && goes_on(at - 1)));
            if row.label.iter().any(|&at| !self.words[at].is_plain()) && (row.is_whole || !is_cut) {
                naming.score += row.score.max(SAME / 4) / if index == 0 && control.is_in_row { 1 } else { 2 };
                naming.has_row = true;
                naming.rest.extend(row.label);
            }
        }
    }
}
