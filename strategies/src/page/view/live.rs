//! The view of a scene, with all its words, and which element each part of it is.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use super::{Atom, Group, GroupKind, Mark, Spot, Text, View, records};
use crate::digest;
use crate::page::description::Describer;
use crate::page::scene::{ACCESSIBILITY_ID, REDACTED, Role, SCREEN_TITLE, States, Tree, clip};
use crate::page::text::folded;

const LONGEST_TEXT: usize = 120;
const LONGEST_NAME: usize = 60;
const MOST_NAMES: usize = 12;
const MOST_ICON_WORDS: usize = 4;
/// A control with more elements in it than this is a region, such as a list box.
const MOST_IN_CONTROL: usize = 40;

pub(crate) struct LiveView {
    pub view: View,
    /// For each atom: the control or picture, or the element whose own text it is.
    pub nodes: Vec<usize>,
    /// For each element of the scene.
    pub spots: Vec<Spot>,
}

impl LiveView {
    pub fn new(describer: &Describer<'_>) -> Self {
        let tree = &describer.tree;
        let (mut atoms, nodes, spans) = atoms_of(tree);
        let is_record = records::find(tree, &atoms, &spans);
        let names = Names { describer, is_generated: RefCell::default() };
        let mut groups = vec![Group { atoms: 0..atoms.len(), ..Group::default() }];
        let mut spots: Vec<Spot> = Vec::with_capacity(spans.len());
        for (node, span) in spans.into_iter().enumerate() {
            let mut group = tree.parent(node).map_or(0, |parent| spots[parent].group);
            let kind = match () {
                () if span.is_empty() => GroupKind::Box,
                () if is_record[node] => GroupKind::Record,
                () if tree.is_dialog(node) => GroupKind::Dialog,
                () => GroupKind::Box,
            };
            let is_own = groups[group].atoms != span || (group == 0 && kind != GroupKind::Box);
            if is_own && (span.len() > 1 || kind != GroupKind::Box) {
                groups.push(Group { parent: group, kind, atoms: span.clone(), names: String::new() });
                group = groups.len() - 1;
            } else if groups[group].kind == GroupKind::Box {
                groups[group].kind = kind;
            }
            match span.len() {
                0 => {}
                1 => {
                    atoms[span.start].group = group;
                    names.add(node, &mut atoms[span.start].names);
                }
                _ => names.add(node, &mut groups[group].names),
            }
            spots.push(Spot { group, atoms: span });
        }
        for (atom, &node) in atoms.iter_mut().zip(&nodes) {
            atom.group = atom.group.max(spots[node].group);
            if (atom.role.is_pressed() || atom.role == Role::Image)
                && !tree.name(node).is_shown
                && tree.node(node).tag != "img"
            {
                let icon = tree
                    .name(node)
                    .glyph
                    .split(' ')
                    .filter(|word| word.len() > 1 && word.chars().all(char::is_alphabetic));
                icon.take(MOST_ICON_WORDS).for_each(|word| {
                    atom.names.extend([if atom.names.is_empty() { "*" } else { " *" }, word])
                });
            }
        }
        Self { view: View::new(groups, atoms), nodes, spots }
    }

    /// The control or picture that an element is a part of.
    pub fn whole_of(&self, node: usize) -> Option<usize> {
        let atoms = &self.spots[node].atoms;
        (atoms.len() == 1 && self.nodes[atoms.start] < node).then_some(atoms.start)
    }

    /// Whether an element is a record, or a wrapper of one.
    pub fn is_record(&self, node: usize) -> bool {
        let group = &self.view.groups[self.spots[node].group];
        group.kind == GroupKind::Record && group.atoms == self.spots[node].atoms
    }

    /// One byte for the texts of some atoms together, without their numbers. It shows a change, and gives no text away.
    pub fn check_of(&self, tree: &Tree<'_>, atoms: &[usize]) -> Option<u8> {
        let whole = |&atom: &usize| {
            let (start, own) = (self.words(atom), &tree.node(self.nodes[atom]).text);
            folded(
                &if start.chars().count() >= LONGEST_TEXT - 1 { own } else { start }.replace(REDACTED, "0"),
            )
        };
        let digest = digest(&[&atoms.iter().map(whole).collect::<Vec<_>>().join("\n")]);
        u8::from_str_radix(digest.get(..2)?, 16).ok().filter(|_| !atoms.is_empty())
    }

    pub fn words(&self, atom: usize) -> &str {
        self.view.atoms[atom].text.words().unwrap_or_default()
    }
}

/// The atoms, the element of each, and the atoms of each element.
fn atoms_of(tree: &Tree<'_>) -> (Vec<Atom>, Vec<usize>, Vec<Range<usize>>) {
    let count = tree.scene.nodes.len();
    let (mut atoms, mut nodes, mut spans) = (Vec::new(), Vec::new(), vec![0..0; count]);
    let mut add = |node: usize, role: Role, text: &str| {
        let text = Text::Words(clip(text, LONGEST_TEXT));
        atoms.push(Atom {
            role,
            text,
            mark: if role.is_control() { mark_of(tree, node) } else { Mark::None },
            ..Atom::default()
        });
        nodes.push(node);
        atoms.len()
    };
    let role_of_text = |holder: usize| {
        let mut around = std::iter::once(holder).chain(tree.ancestors(holder).take(3));
        let is_heading = |up: usize| tree.role(up) == Role::Heading || tree.node(up).tag == "legend";
        if around.any(is_heading) { Role::Heading } else { Role::Content }
    };
    // Words for a screen reader are kept in a box of one pixel.
    let is_unseen = |up: usize| {
        let rect = tree.node(up).rect;
        (rect.width.round(), rect.height.round()) == (1.0, 1.0)
    };
    let says = |holder: usize, text: &str| {
        let mut around = std::iter::once(holder).chain(tree.ancestors(holder).take(3));
        !text.trim().is_empty() && tree.is_on_page(holder) && !around.any(is_unseen)
    };
    let title = tree.scene.nodes.first().and_then(|root| root.attribute(SCREEN_TITLE));
    let (mut open, mut node, mut total) =
        (Vec::new(), 0, title.map_or(0, |title| add(0, Role::Heading, title)));
    loop {
        while let Some(done) = open.pop_if(|&mut last| tree.subtree(last).end <= node) {
            spans[done].end = total;
            let tail = &tree.node(done).tail;
            if let Some(parent) = tree.parent(done).filter(|&parent| says(parent, tail)) {
                total = add(parent, role_of_text(parent), tail);
            }
        }
        if node >= count {
            return (atoms, nodes, spans);
        }
        open.push(node);
        spans[node].start = if node == 0 { 0 } else { total };
        if let Some(role) = role_as_atom(tree, node) {
            let name = tree.name(node);
            total = add(
                node,
                role,
                if name.is_shown || name.label.contains(char::is_alphanumeric) || name.hint.is_empty() {
                    &name.label
                } else {
                    &name.hint
                },
            );
            spans[tree.subtree(node)].fill(total - 1..total);
            node = tree.subtree(node).end;
            continue;
        }
        if says(node, &tree.node(node).text) {
            total = add(node, role_of_text(node), &tree.node(node).text);
        }
        node += 1;
    }
}

fn mark_of(tree: &Tree<'_>, control: usize) -> Mark {
    let is_all_of = |up: usize| tree.role(up) == Role::Heading && tree.text(up) == tree.text(control);
    match () {
        () if tree.is_chosen(control) => Mark::Chosen,
        () if tree.ancestors(control).take(2).any(is_all_of) && tree.name(control).is_shown => Mark::Title,
        () if !tree.name(control).is_shown => Mark::Icon,
        () => Mark::None,
    }
}

/// The role of an element that a user takes for one thing, whatever it holds.
fn role_as_atom(tree: &Tree<'_>, node: usize) -> Option<Role> {
    let (element, role, inside) = (tree.node(node), tree.role(node), tree.subtree(node));
    if node == 0 || !tree.is_on_page(node) {
        return None;
    }
    let is_native = matches!(element.tag.as_str(), "select" | "textarea" | "svg") || element.is_editor();
    let holds_control =
        || inside.clone().skip(1).any(|inner| tree.role(inner).is_control() && tree.is_on_page(inner));
    let is_one =
        is_native || (inside.len() <= MOST_IN_CONTROL && (element.tag.contains('-') || !holds_control()));
    if role.is_control() || role == Role::Image {
        return is_one.then_some(role);
    }
    // A style sheet draws these: an icon, a dot, a bar.
    let is_empty = inside.len() == 1 && element.text.trim().is_empty();
    let is_drawn = is_empty
        && element.attribute("class").is_some()
        && element.rect.width.min(element.rect.height) >= 2.0
        && element.rect.width.max(element.rect.height) <= 64.0
        && !matches!(element.tag.as_str(), "td" | "th");
    (is_drawn || (is_empty && element.tag.contains('-') && !tree.name(node).label.is_empty()))
        .then_some(Role::Image)
}

struct Names<'a> {
    describer: &'a Describer<'a>,
    /// A page has few distinct names, and the patterns are slow.
    is_generated: RefCell<HashMap<&'a str, bool>>,
}

impl Names<'_> {
    /// Adds the names that someone chose for an element.
    fn add(&self, node: usize, names: &mut String) {
        let (element, settings) = (self.describer.tree.node(node), self.describer.settings);
        if element.attributes.is_empty() || element.is(States::HIDDEN) {
            return;
        }
        let keys = settings.attributes.test_ids.iter().map(String::as_str).chain(["id", ACCESSIBILITY_ID]);
        let keys = keys.filter_map(|key| Some(("#", element.attribute(key)?)));
        let others = [("=", "name"), ("/", "href")].into_iter();
        let others =
            others.filter_map(|(mark, name)| Some((mark, element.attribute(name)?.split('?').next()?)));
        let mut room = MOST_NAMES.saturating_sub(names.matches(' ').count());
        for (mark, name) in keys.chain(others).chain(element.classes().map(|class| (".", class))) {
            let mut known = self.is_generated.borrow_mut();
            let is_made_up = *known.entry(name).or_insert_with(|| self.describer.is_generated(name));
            let is_plain = (2..=LONGEST_NAME).contains(&name.len()) && !name.contains([' ', '[']);
            if is_plain && !is_made_up && (room > 0 || mark != ".") {
                names.extend([if names.is_empty() { "" } else { " " }, mark, name]);
                room = room.saturating_sub(1);
            }
        }
    }
}
