//! As much of a view as a baseline of format 1 or 2 tells.

use crate::baseline::Variant;
use crate::page::description::ElementDescription;
use crate::page::scene::Role;
use crate::page::view::{Atom, Group, GroupKind, Spot, Text, View};

/// The view, and the spots of the element and of a list's other members.
pub(crate) fn sketch(variant: &Variant) -> (View, Vec<Spot>) {
    let (element, older) = (&variant.element, &variant.older);
    let text =
        |role, text: &String| Atom { role, text: Text::Words(text.clone()), group: 1, ..Atom::default() };
    let title =
        older.screens.iter().map(|screen| &screen.title).chain([&element.heading]).find(|it| !it.is_empty());
    let mut atoms: Vec<Atom> = title.map(|title| text(Role::Heading, title)).into_iter().collect();
    let beside = |words: &String| {
        let is_own = words.is_empty()
            || Some(words) == title
            || older.members.iter().any(|it| it.label.contains(words));
        (!is_own).then(|| text(Role::Content, words))
    };
    let key = element
        .owner
        .last()
        .filter(|&key| element.in_record && ![&element.before, &element.after].contains(&key));
    atoms.extend(key.into_iter().chain([&element.before]).filter_map(beside));
    let mut spots = Vec::new();
    for member in std::iter::once(element).chain(&older.members) {
        spots.push(Spot { group: 1, atoms: atoms.len()..atoms.len() + 1 });
        atoms.push(Atom { group: 1, ..atom_of(member) });
    }
    atoms.extend(beside(&element.after));
    let own = atoms.len();
    // Its lookalikes, which must not be taken for it.
    let is_known = |atoms: &[Atom], rival: &ElementDescription| {
        rival.label != element.label && atoms.iter().any(|atom| atom.text.words() == Some(&rival.label))
    };
    for rival in older.rivals.iter().filter(|rival| rival.role.is_control() && !rival.hidden) {
        if !is_known(&atoms, rival) && !rival.in_record {
            atoms.push(atom_of(rival));
        }
    }
    let kind = if element.was_in_dialog() { GroupKind::Dialog } else { GroupKind::Box };
    let groups = vec![
        Group { atoms: 0..atoms.len(), ..Group::default() },
        Group { kind, atoms: 0..own, ..Group::default() },
    ];
    (View::new(groups, atoms), spots)
}

fn atom_of(element: &ElementDescription) -> Atom {
    // A member that is a row was described by all its text, of which one atom is a part.
    let is_row =
        element.role == Role::Content && element.owner.last().is_some_and(|key| element.label.contains(key));
    let words = element.owner.last().filter(|_| is_row).unwrap_or(&element.label);
    Atom { role: element.role, text: Text::Words(words.clone()), names: element.names(), ..Atom::default() }
}
