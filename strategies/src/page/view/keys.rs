//! The text that tells one record from the others.

use super::{GroupKind, LiveView, Spot};
use crate::page::scene::Role;

impl LiveView {
    /// The records that stand beside one, with it.
    pub(super) fn siblings(&self, record: usize) -> impl Iterator<Item = usize> {
        let (groups, parent) = (&self.view.groups, self.view.groups[record].parent);
        let later = (parent + 1..groups.len()).take_while(move |&other| groups[other].parent >= parent);
        later.filter(move |&other| groups[other].parent == parent && groups[other].kind == GroupKind::Record)
    }

    /// The record that a spot belongs to, and the one text that tells it from the others best.
    ///
    /// That is one of the `named`, or else the first that no other record has and that is no time or count.
    pub fn record_key(&self, spot: &Spot, named: &[String]) -> Option<(usize, Option<usize>)> {
        let key_of = |record: usize| {
            let own = self.view.groups[record].atoms.clone();
            let others = self.siblings(record).filter(|&other| other != record);
            let mut telling: Vec<usize> =
                own.filter(|&atom| self.words(atom).contains(char::is_alphanumeric)).collect();
            for other in others.flat_map(|other| self.view.groups[other].atoms.clone()) {
                telling.retain(|&atom| self.words(atom) != self.words(other));
            }
            telling.into_iter().min_by_key(|&atom| {
                let (words, role) = (self.words(atom), self.view.atoms[atom].role);
                let is_named = named.iter().any(|text| words.contains(text.trim()));
                let is_action = role == Role::Button || role.is_input();
                (!is_named, is_action, words.starts_with(char::is_numeric))
            })
        };
        let mut records =
            self.view.around(spot.group).filter(|&up| self.view.groups[up].kind == GroupKind::Record);
        let innermost = records.next()?;
        let keyed = std::iter::once(innermost)
            .chain(records)
            .find_map(|record| Some((record, Some(key_of(record)?))));
        Some(keyed.unwrap_or((innermost, None)))
    }
}
