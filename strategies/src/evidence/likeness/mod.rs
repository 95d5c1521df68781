//! How alike two elements are in the tree.

mod alignment;
mod attributes;

use std::cell::OnceCell;
use std::collections::HashSet;
use std::rc::Rc;

pub(crate) use alignment::align;

use crate::model::description::{Describer, ElementDescription};
use crate::model::scene::{Role, Scene};
use crate::model::settings::Settings;
use crate::model::text::{Wording, overlap};
use attributes::Attributes;

/// How alike two elements are, from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Likeness {
    /// Everything counted.
    pub whole: f32,
    /// Without their places among siblings, which any reordering changes.
    pub unplaced: f32,
    /// Their attributes and ancestors alone.
    pub structure: f32,
    /// The text around them alone.
    pub context: f32,
}

/// A description, prepared for many comparisons.
#[derive(Clone, Debug)]
pub(crate) struct PreparedDescription {
    pub description: ElementDescription,
    pub label: Wording,
    pub hint: Wording,
    pub glyph: Vec<String>,
    attributes: Attributes,
    /// The text before, after and above it, and its owner's.
    context: [Wording; 4],
}

/// A weighted mean that is built up term by term.
#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f32,
    weight: f32,
}

impl Mean {
    fn with(self, weight: f32, value: f32) -> Self {
        Self { sum: self.sum + weight * value, weight: self.weight + weight }
    }

    fn value(self) -> f32 {
        if self.weight > 0.0 { self.sum / self.weight } else { 0.0 }
    }
}

impl PreparedDescription {
    pub fn new(description: ElementDescription, settings: &Settings) -> Self {
        let around = [&description.before, &description.after, &description.heading];
        let [before, after, heading] = around.map(|text| Wording::new(text).without_data());
        Self {
            label: Wording::new(&description.label),
            hint: Wording::new(&description.hint),
            glyph: description.glyph.split_whitespace().map(str::to_owned).collect(),
            attributes: Attributes::new(&description, settings),
            context: [before, after, heading, Wording::new(&description.owner.join(" "))],
            description,
        }
    }

    /// How alike a live element is to this recorded one.
    pub fn likeness(&self, live: &Self, settings: &Settings) -> Likeness {
        let lcs = &settings.strategies.lcs;
        let (name_share, name) = self.name_likeness(live);
        let context = self.context_likeness(live);
        let words = Mean::default()
            .with(lcs.parts.name * name_share, name)
            .with(lcs.parts.context * context.weight.min(1.0), context.value());
        let attributes = self.attributes.likeness(&live.attributes, &lcs.attributes);
        let same_place = f32::from(self.description.position == live.description.position);
        let with_structure = |mean: Mean, position: f32| {
            let path = align(&self.description.path, &live.description.path, lcs, position);
            mean.with(lcs.parts.attributes, attributes.with(position, same_place).value())
                .with(lcs.parts.path, path)
        };
        let structure = with_structure(Mean::default(), 0.0);
        Likeness {
            whole: with_structure(words, lcs.attributes.position).value(),
            unplaced: words.with(structure.weight, structure.value()).value(),
            structure: structure.value(),
            context: if context.weight > 0.0 { context.value() } else { 1.0 },
        }
    }

    /// How much the names count, from 0 to 1, and how alike they are.
    fn name_likeness(&self, live: &Self) -> (f32, f32) {
        // What an editor holds is never captured, so it neither agrees nor differs.
        if self.description.role == Role::Content && live.description.attribute("contenteditable").is_some() {
            return (0.0, 0.0);
        }
        let glyph = overlap(&self.glyph, &live.glyph);
        if self.label.is_empty() {
            return match (self.glyph.is_empty(), live.description.is_nameless()) {
                (true, true) => (0.0, 0.0),
                (true, false) => (0.3, 0.0),
                // Markup is a poor witness that two icons differ.
                (false, _) => (0.4 + 0.6 * glyph, glyph),
            };
        }
        let mut label = self.label.similarity(&live.label);
        if !self.description.role.is_control() && self.label.numbers().next().is_some() {
            label = label.max(0.9 * self.label.without_data().similarity(&live.label.without_data()));
        }
        for (ours, theirs) in [(&self.label, &live.hint), (&self.hint, &live.label), (&self.hint, &live.hint)]
        {
            if !ours.is_empty() {
                label = label.max(0.8 * ours.similarity(theirs));
            }
        }
        let both_icons = !self.glyph.is_empty() && !live.glyph.is_empty();
        (1.0, if both_icons { 0.9 * label + 0.1 * glyph } else { label })
    }

    fn context_likeness(&self, live: &Self) -> Mean {
        let pairs = self.context.iter().zip(&live.context).zip([1.0, 1.0, 1.0, 2.0]);
        pairs.fold(Mean::default(), |mean, ((ours, theirs), weight)| {
            match (ours.is_empty(), theirs.is_empty()) {
                (true, true) => mean,
                (false, false) => mean.with(weight, ours.similarity(theirs)),
                _ => mean.with(weight / 2.0, 0.0),
            }
        })
    }

    /// Whether the two have the same label, or with none the same icon.
    pub fn is_namesake(&self, other: &Self) -> bool {
        self.label == other.label && (!self.label.is_empty() || self.glyph == other.glyph)
    }

    /// Whether nothing but ids and positions tells the two apart.
    pub fn is_twin(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.description, &other.description);
        let steps = |description: &ElementDescription| description.path.0.len();
        let same_steps =
            || ours.path.0.iter().zip(&theirs.path.0).all(|(a, b)| a.tag == b.tag && a.classes == b.classes);
        self.is_namesake(other)
            && (&ours.tag, &ours.glyph, &ours.hint) == (&theirs.tag, &theirs.glyph, &theirs.hint)
            && (ours.disabled, ours.hidden, ours.dialog) == (theirs.disabled, theirs.hidden, theirs.dialog)
            && (&ours.owner, &ours.heading) == (&theirs.owner, &theirs.heading)
            && (!self.label.is_bare_value() || ours.before == theirs.before)
            && self.attributes.equal_but_for_hooks(&other.attributes)
            && steps(ours) == steps(theirs)
            && same_steps()
    }
}

/// A scene that describes each element once, however many locators are asked for in it.
pub struct PreparedScene<'a> {
    pub(crate) describer: Describer<'a>,
    elements: Vec<OnceCell<Rc<PreparedDescription>>>,
}

impl<'a> PreparedScene<'a> {
    /// Indexes a scene.
    pub fn new(scene: &'a Scene, settings: &'a Settings) -> Self {
        Self {
            describer: Describer::new(scene, settings),
            elements: vec![OnceCell::new(); scene.nodes.len()],
        }
    }

    fn element(&self, node: usize) -> Rc<PreparedDescription> {
        let prepare = || PreparedDescription::new(self.describer.describe(node), self.describer.settings);
        Rc::clone(self.elements[node].get_or_init(|| Rc::new(prepare())))
    }
}

/// A live element, and how alike it is to a recorded one.
pub(crate) struct Lookalike {
    pub node: usize,
    pub prepared: Rc<PreparedDescription>,
    pub likeness: Likeness,
}

/// Every element that could do the recorded one's job, the most alike first.
pub(crate) fn lookalikes(scene: &PreparedScene<'_>, recorded: &PreparedDescription) -> Vec<Lookalike> {
    let describer = &scene.describer;
    let (tree, target) = (&describer.tree, &recorded.description);
    let nominated = nominated(describer, target);
    let could_be = |node: &usize| target.role.may_become(tree.role(*node)) || nominated.contains(node);
    let look = |node| {
        let prepared = scene.element(node);
        Lookalike { node, likeness: recorded.likeness(&prepared, describer.settings), prepared }
    };
    let mut all: Vec<_> = tree.elements().filter(could_be).map(look).collect();
    all.sort_by(|one, other| other.likeness.whole.total_cmp(&one.likeness.whole));
    all
}

/// The elements of any role that bear the recorded label or a recorded test id, or may have become it.
fn nominated(describer: &Describer<'_>, target: &ElementDescription) -> HashSet<usize> {
    let (tree, keys) = (&describer.tree, &describer.settings.attributes);
    let hooks: Vec<&String> = target
        .attributes
        .iter()
        .filter(|(name, _)| keys.kind(name).is_hook())
        .map(|(_, value)| value)
        .collect();
    let is_label = |text: &str| !target.label.is_empty() && text.trim_start().starts_with(&target.label);
    let is_icon = target.label.is_empty() && !target.role.is_input() && target.role != Role::Content;
    let mut nominated = HashSet::new();
    for node in tree.elements() {
        let element = tree.node(node);
        let is_named = element
            .attributes
            .values()
            .any(|value| hooks.contains(&value) || (is_label(value) && *value == target.label));
        if is_named
            || (is_icon && tree.role(node).is_pressed())
            || (target.role == Role::Content && element.is_editor())
        {
            nominated.insert(node);
        }
        if is_label(&element.text) {
            let around = std::iter::once(node).chain(tree.ancestors(node).take(3));
            nominated.extend(around.filter(|&up| up > 0 && tree.name(up).label == target.label));
        }
    }
    nominated
}
