//! Which live elements could be the recorded one, and how alike each is.

use std::collections::{BTreeMap, BTreeSet};

use super::binding::bind;
use super::label::SAME;
use super::verdict::PLAUSIBLE;
use super::{Contender, Subject};
use crate::baseline::Use;
use crate::page::scene::{Role, States};
use crate::page::text::Terms;
use crate::settings::AttributeKind;

/// What likeness is made of.
const CONTENTS: f32 = 0.24;
const LABEL: f32 = 0.2;
const NAMES: f32 = 0.13;
const NEIGHBOURS: f32 = 0.14;
const ROLE: f32 = 0.08;
const TAG: f32 = 0.03;
const SIZE: f32 = 0.03;
const LEAF: f32 = 0.06;
const LOCATOR: f32 = 0.09;

/// The share of what is lacking that a kept id or test id makes up for.
const HOOK: f32 = 0.35;

/// How many boxes around the partners of its atoms are tried, and how many elements inside one.
const MOST_AROUND: usize = 12;
const MOST_INSIDE: usize = 12;
/// How many elements are tried for their names alone.
const MOST_BY_NAME: usize = 4;
/// How many different things are judged.
const MOST_THINGS: usize = 8;

impl<'a> Subject<'a> {
    /// The likest first. Of an element and its wrappers, only the likest is among them.
    pub(super) fn candidates(&'a self) -> Vec<Contender<'a>> {
        let (tree, spots) = (self.page.tree(), &self.page.live.spots);
        let may_be = |&node: &usize| {
            // A styled switch hides its real box to tick in a point.
            let is_point = tree.node(node).rect.area() <= 1.0 && tree.subtree(node).len() == 1;
            let had_size = self.variant.place.area() > 1.0 && !self.variant.element.hidden;
            tree.is_searched(node)
                && !(is_point && had_size)
                && (self.variant.element.hidden || !tree.node(node).is(States::HIDDEN))
        };
        let nominees = self.nominees().into_iter().filter(may_be);
        let mut all: Vec<_> = nominees.map(|node| self.contender(node)).collect();
        // A box and its wrapper may differ only in their children.
        let has_other_shape = |one: &Contender<'_>| tree.shape(one.node) != self.variant.element.shape;
        all.sort_by(|one, other| {
            other
                .likeness
                .total_cmp(&one.likeness)
                .then(other.distinction.total_cmp(&one.distinction))
                .then_with(|| has_other_shape(one).cmp(&has_other_shape(other)))
        });
        let mut things: Vec<Contender<'_>> = Vec::new();
        for one in all {
            let is_same_thing = |better: &Contender<'_>| {
                let (ours, theirs) = (&spots[one.node].atoms, &spots[better.node].atoms);
                tree.nested(one.node, better.node)
                    && (ours == theirs || self.spot.atoms.len() <= 1 || things.len() > 1)
            };
            if things.len() < MOST_THINGS && !things.iter().any(is_same_thing) {
                things.push(one);
            }
        }
        // One that is only hidden is the best reason for a refusal.
        let is_hidden_twin = |&node: &usize| {
            let element = &self.variant.element;
            tree.node(node).is(States::HIDDEN)
                && tree.node(node).tag == element.tag
                && tree.is_searched(node)
                && tree.name(node).label == self.said
        };
        let is_another = |best: &Contender<'_>| {
            best.likeness < PLAUSIBLE || (best.label == Some(0.0) && self.kept_key(best.node).is_none())
        };
        if self.label.is_some() && !self.variant.element.hidden && things.first().is_none_or(is_another) {
            let hidden = tree.elements().find(is_hidden_twin).map(|node| self.contender(node));
            things.splice(0..0, hidden);
        }
        things
    }

    /// The first of the recorded element's atoms that has words, or else its first.
    pub(super) fn telling_atom(&self) -> Option<usize> {
        let mut atoms = self.spot.atoms.clone();
        atoms.clone().find(|&atom| self.alignment.terms(atom).reading.is_some()).or(atoms.next())
    }

    fn nominees(&self) -> BTreeSet<usize> {
        let (tree, live, alignment) = (self.page.tree(), &self.page.live, &self.alignment);
        let mut votes: BTreeMap<usize, usize> = BTreeMap::new();
        let partners: Vec<usize> =
            self.spot.atoms.clone().filter_map(|atom| alignment.partner[atom]).collect();
        for holder in partners.iter().map(|&atom| live.nodes[atom]) {
            std::iter::once(holder)
                .chain(tree.ancestors(holder))
                .for_each(|up| *votes.entry(up).or_default() += 1);
        }
        let most = votes.into_iter().filter(|&(_, count)| 3 * count >= partners.len()).map(|(node, _)| node);
        let is_near_size = |&node: &usize| live.spots[node].atoms.len() <= 2 * self.spot.atoms.len() + 2;
        let is_large = self.spot.atoms.len() > 1;
        let mut nominees: BTreeSet<usize> =
            most.rev().filter(|node| is_large || is_near_size(node)).take(2 * MOST_AROUND).collect();
        if let Some(atom) = self.telling_atom().filter(|_| self.spot.atoms.len() <= 3) {
            let hint = Terms::new(&self.variant.element.hint, "", "").reading;
            let by_hint =
                hint.map_or(&[][..], |hint| self.page.index().bearers(hint)).iter().take(MOST_BY_NAME);
            for holder in alignment.partner[atom]
                .iter()
                .chain(&alignment.alternatives[atom])
                .chain(by_hint)
                .map(|&one| live.nodes[one])
            {
                nominees.extend(
                    std::iter::once(holder).chain(tree.ancestors(holder).take(4)).filter(is_near_size),
                );
                let inside =
                    tree.subtree(holder).skip(1).filter(|&inner| live.spots[inner] == live.spots[holder]);
                let (said, rest): (Vec<usize>, Vec<usize>) =
                    inside.partition(|&inner| self.label_likeness(inner) == Some(1.0));
                nominees.extend(said.into_iter().chain(rest).take(MOST_INSIDE));
            }
        }
        // The alignment knows nothing of what shows nothing, and little of a box whose contents are all data.
        if !self
            .spot
            .atoms
            .clone()
            .any(|atom| alignment.terms(atom).reading.is_some() && alignment.reads_same[atom])
        {
            nominees.extend(self.page.named_like(&self.names, &self.variant.element, MOST_BY_NAME));
        }
        nominees
    }

    pub(super) fn contender(&'a self, node: usize) -> Contender<'a> {
        let (tree, element, spot) = (self.page.tree(), &self.variant.element, &self.page.live.spots[node]);
        let bindings = self.aligned.branches.iter().map(|branch| bind(branch, tree, node)).enumerate();
        let (branch, binding) =
            bindings.min_by(|one, other| one.1.cost.total_cmp(&other.1.cost)).unwrap_or_default();
        let (went_in, came_from) = self.contents(spot);
        let neighbours = self.neighbours_kept(spot);
        let names = self.page.index().cosine(&self.names, self.page.names_of(node));
        let label = self.label_likeness(node);
        let contents = went_in * (0.4 + 0.6 * came_from) * if label == Some(0.0) { 0.7 } else { 1.0 };
        let role = match self.roles(node) {
            (then, now) if then == now => 1.0,
            (then, now) if then.may_become(now) => 0.7,
            (Role::Content | Role::Image, now) if now.is_pressed() && self.used == Use::Operated => 0.7,
            (then, now) => 0.3 * f32::from(then.is_input() == now.is_input()),
        };
        let is_one_atom = self.spot.atoms.len() == 1;
        let says =
            if (self.used == Use::Operated || element.role.is_pressed()) && self.is_renumbered(node, label) {
                Some(0.6)
            } else {
                label
            };
        // A part stands better for a part, and for nothing else.
        let role =
            role * if self.variant.is_part == self.page.live.whole_of(node).is_some() { 1.0 } else { 0.6 };
        let apart_from_pairing = LABEL * says.unwrap_or(if is_one_atom { 0.5 } else { contents })
            + NAMES * names
            + NEIGHBOURS * neighbours.unwrap_or(0.5)
            + ROLE * role
            + TAG * f32::from(element.tag == tree.node(node).tag)
            + LEAF
                * f32::from(
                    element.shape.is_empty() == (tree.subtree(node).len() == 1) || element.role.is_control(),
                )
            + LOCATOR / (1.0 + binding.cost);
        // One that says the same is always worth a look.
        let least = if says.is_some_and(|says| says > SAME) && self.said.contains(char::is_alphabetic) {
            PLAUSIBLE
        } else {
            0.0
        };
        let likeness = apart_from_pairing + CONTENTS * contents + SIZE * self.size_likeness(node);
        let hook = HOOK * f32::from(self.hooks().any(|hook| self.has_hook(node, hook)));
        Contender {
            node,
            likeness: (likeness + hook * (1.0 - likeness)).max(least),
            // The alignment must give an atom to one of two twins, so its choice does not tell them apart.
            distinction: apart_from_pairing + hook + if is_one_atom { 0.0 } else { CONTENTS * contents },
            names,
            kept_names: self.page.index().rare_share(&self.names, self.page.names_of(node)),
            contents: (went_in, came_from),
            neighbours,
            label,
            branch,
            binding,
            ..Contender::default()
        }
    }

    /// The recorded element's role and a live one's. A part of a control has the control's.
    pub(super) fn roles(&self, node: usize) -> (Role, Role) {
        let own = self.spot.atoms.clone().next().filter(|_| self.variant.is_part);
        let then = own.map_or(self.variant.element.role, |atom| self.alignment.old.atoms[atom].role);
        let live = &self.page.live;
        (then, live.whole_of(node).map_or(self.page.tree().role(node), |atom| live.view.atoms[atom].role))
    }

    /// How alike an element's width and height are to the recorded ones.
    fn size_likeness(&self, node: usize) -> f32 {
        let (then, now) = (self.variant.place, self.page.tree().node(node).rect);
        let ratio = |one: f32, other: f32| (one.min(other) + 1.0) / (one.max(other) + 1.0);
        ((ratio(then.width, now.width) + ratio(then.height, now.height)) / 2.0).clamp(0.0, 1.0)
    }

    /// The recorded element's ids and test ids.
    pub(super) fn hooks(&self) -> impl Iterator<Item = &str> {
        let is_hook = |name: &str| self.settings().attributes.kind(name).is_hook() && !self.is_member;
        self.variant
            .element
            .attributes
            .iter()
            .filter(move |(name, _)| is_hook(name))
            .map(|(_, value)| value.as_str())
    }

    pub(super) fn has_hook(&self, node: usize, hook: &str) -> bool {
        let mut attributes = self.page.tree().node(node).attributes.iter();
        attributes.any(|(name, value)| value == hook && self.settings().attributes.kind(name).is_hook())
    }

    /// A key that was the recorded element's alone, and is this one's alone: the attribute, and its value.
    pub(super) fn kept_key(&self, node: usize) -> Option<(&str, &str)> {
        let (element, live) = (&self.variant.element, self.page.tree().node(node));
        let kind = |name: &str| self.settings().attributes.kind(name);
        element.attributes.iter().find_map(|(name, value)| {
            let is_key =
                kind(name).is_key() && value.chars().filter(|letter| letter.is_alphabetic()).count() > 1;
            let is_kept = live.attributes.iter().any(|(other, now)| {
                now == value && (other == name || (kind(other).is_hook() && kind(name).is_hook()))
            });
            // A link and its icon, or a menu and its copy for small screens, may share an address.
            let most = if kind(name) == AttributeKind::Destination && element.role == Role::Hyperlink {
                2
            } else {
                1
            };
            let is_sole = self.page.bearers_of(value.split('?').next().unwrap_or_default()) <= most;
            (is_key && is_kept && is_sole && !value.starts_with("javascript:"))
                .then_some((name.as_str(), value.as_str()))
        })
    }
}
