//! A scene, indexed for walking.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use super::{Node, Platform, Role, Scene, States, Styles};
use crate::page::text::squash;

/// Well below what a picture scores against a copy of itself that lies a fraction of a pixel aside, which is about 0.7.
const BLURRED: f32 = 0.4;

/// The most characters kept of any one text.
pub(crate) const TEXT_LIMIT: usize = 120;

/// Tags that do not break a line, so that their text joins its neighbours' without a space.
const INLINE: [&str; 13] =
    ["b", "i", "u", "s", "em", "strong", "mark", "sub", "sup", "abbr", "wbr", "font", "bdi"];

/// A run of text in document order.
pub(super) struct TextRun<'a> {
    pub text: &'a str,
    /// The element whose own text it is.
    pub holder: usize,
    /// Whether it continues the word before it.
    joined: bool,
}

/// What the children of one element have in common.
#[derive(Clone, Debug, Default)]
pub(super) struct Family {
    /// How many children are of each kind.
    pub kinds: HashMap<String, usize>,
    /// How many children hold each text.
    pub texts: HashMap<String, usize>,
}

/// What a person would call an element.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Name {
    /// What it says, or what its label says.
    pub label: String,
    /// A second name that it carries, such as a tooltip.
    pub hint: String,
    /// Which icon it shows, as far as the markup tells.
    pub glyph: String,
    /// Whether the label is on show as words. A sign such as a cross is a picture.
    pub is_shown: bool,
}

/// A scene with its structure and text indexed. Elements are named by their index in the scene.
pub struct Tree<'a> {
    /// The scene itself.
    pub scene: &'a Scene,
    parents: Vec<usize>,
    ends: Vec<usize>,
    /// Each element's index among its siblings of the same tag, and among all its siblings, with their numbers.
    places: Vec<[(usize, usize); 2]>,
    shadow_roots: Vec<Option<usize>>,
    roles: Vec<Role>,
    pub(super) runs: Vec<TextRun<'a>>,
    pub(super) spans: Vec<Range<usize>>,
    pub(super) by_id: HashMap<&'a str, usize>,
    pub(super) labels: HashMap<&'a str, usize>,
    pub(super) names: Vec<OnceCell<Name>>,
    pub(super) families: Vec<OnceCell<Family>>,
    pub(super) headings: Vec<usize>,
}

impl<'a> Tree<'a> {
    /// Indexes a scene. A node whose parent is not one of the open elements goes under the root.
    pub fn new(scene: &'a Scene) -> Self {
        let count = scene.nodes.len();
        let mut tree = Self {
            scene,
            parents: vec![0; count],
            ends: vec![count; count],
            places: vec![[(0, 1); 2]; count],
            shadow_roots: vec![None; count],
            roles: scene.nodes.iter().map(Role::of).collect(),
            runs: Vec::new(),
            spans: vec![0..0; count],
            by_id: HashMap::new(),
            labels: HashMap::new(),
            names: vec![OnceCell::new(); count],
            families: vec![OnceCell::new(); count],
            headings: Vec::new(),
        };
        let mut open: Vec<usize> = Vec::new();
        let mut siblings: HashMap<(usize, &str), usize> = HashMap::new();
        let (mut joined, mut children) = (false, vec![0; count]);
        for (index, node) in scene.nodes.iter().enumerate() {
            while let Some(done) = open.pop_if(|&mut last| last != node.parent && last != 0) {
                tree.close(done, index, &mut joined);
            }
            tree.parents[index] = open.last().copied().unwrap_or_default();
            tree.shadow_roots[index] = if node.is_shadow_root() && !scene.is_pierced {
                Some(index)
            } else {
                tree.shadow_roots[tree.parents[index]]
            };
            if index > 0 && !node.is_shadow_root() {
                let seen = siblings.entry((tree.parents[index], &node.tag)).or_default();
                let all = &mut children[tree.parents[index]];
                tree.places[index] = [(*seen, 0), (*all, 0)];
                (*seen, *all) = (*seen + 1, *all + 1);
            }
            tree.spans[index].start = tree.runs.len();
            tree.add_run(&node.text, index, index, &mut joined);
            if let Some(id) = node.attribute("id") {
                tree.by_id.entry(id).or_insert(index);
            }
            if let Some(id) = node.attribute("for") {
                tree.labels.entry(id).or_insert(index);
            }
            if (tree.roles[index] == Role::Heading || node.tag == "legend") && !node.is(States::HIDDEN) {
                tree.headings.push(index);
            }
            open.push(index);
        }
        while let Some(done) = open.pop() {
            tree.close(done, count, &mut joined);
        }
        for (index, node) in scene.nodes.iter().enumerate().skip(1).filter(|(_, node)| !node.is_shadow_root())
        {
            let parent = tree.parents[index];
            tree.places[index][0].1 = siblings.get(&(parent, node.tag.as_str())).copied().unwrap_or(1);
            tree.places[index][1].1 = children[parent];
        }
        tree
    }

    fn close(&mut self, node: usize, end: usize, joined: &mut bool) {
        self.ends[node] = end;
        self.spans[node].end = self.runs.len();
        self.add_run(&self.node(node).tail, self.parents[node], node, joined);
    }

    fn add_run(&mut self, text: &'a str, holder: usize, after_edge_of: usize, joined: &mut bool) {
        *joined &= INLINE.contains(&self.node(after_edge_of).tag.as_str());
        if !text.trim().is_empty() {
            self.runs.push(TextRun { text, holder, joined: *joined });
            *joined = true;
        } else if !text.is_empty() {
            *joined = false;
        }
    }

    /// One element.
    pub fn node(&self, node: usize) -> &'a Node {
        &self.scene.nodes[node]
    }

    /// Every element but the root.
    pub fn elements(&self) -> Range<usize> {
        1..self.scene.nodes.len()
    }

    /// What an element is for.
    pub fn role(&self, node: usize) -> Role {
        self.roles[node]
    }

    /// An element's parent.
    pub fn parent(&self, node: usize) -> Option<usize> {
        (node > 0).then(|| self.parents[node])
    }

    /// An element's ancestors, nearest first, ending with the root.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(node), |&node| self.parent(node))
    }

    /// An element and everything inside it.
    pub fn subtree(&self, node: usize) -> Range<usize> {
        node..self.ends[node]
    }

    /// An element's children.
    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let inside = move |child: usize| (child < self.ends[node]).then_some(child);
        std::iter::successors(inside(node + 1), move |&child| inside(self.ends[child]))
    }

    /// An element's place among its siblings of the same tag, from 1.
    pub fn position(&self, node: usize) -> usize {
        self.places[node][0].0 + 1
    }

    /// An element's index among its siblings of the same tag, and how many they are.
    pub(crate) fn place_among_namesakes(&self, node: usize) -> (usize, usize) {
        self.places[node][0]
    }

    /// The same among all its siblings.
    pub(crate) fn place_among_siblings(&self, node: usize) -> (usize, usize) {
        self.places[node][1]
    }

    pub(crate) fn next_sibling(&self, node: usize) -> Option<usize> {
        Some(self.ends[node])
            .filter(|next| self.parent(node).is_some_and(|up| self.subtree(up).contains(next)))
    }

    /// The shadow root that an element is in, or that it is, where the find stops at those.
    pub(crate) fn shadow_root_of(&self, node: usize) -> Option<usize> {
        self.shadow_roots.get(node).copied().flatten()
    }

    /// Whether the find could have given this element.
    pub fn is_searched(&self, node: usize) -> bool {
        let root = self.scene.root.min(self.ends.len().saturating_sub(1));
        node > root && node < self.ends[root] && self.shadow_roots[node] == self.shadow_roots[root]
    }

    /// The elements that the find searched as a scene of their own, with the index of each, unless that is all.
    pub fn searched_part(&self) -> Option<(Scene, Vec<usize>)> {
        let root = self.scene.root;
        let indices: Vec<usize> =
            (0..self.ends.len()).filter(|&node| node == root || self.is_searched(node)).collect();
        if indices.len() == self.ends.len() {
            return None;
        }
        let moved = |&node: &usize| Node {
            parent: indices.binary_search(&self.parents[node]).unwrap_or_default(),
            ..self.node(node).clone()
        };
        let (nodes, private) = (indices.iter().map(moved).collect(), self.scene.private.clone());
        Some((Scene { nodes, root: 0, private, styles: Styles::default(), ..*self.scene }, indices))
    }

    /// The element that has the same tags and positions on its way from the top as one of another scene.
    pub(crate) fn at_path_of(&self, other: &Tree<'_>, node: usize) -> Option<usize> {
        let path: Vec<usize> = std::iter::once(node).chain(other.ancestors(node)).collect();
        path.into_iter().rev().skip(1).try_fold((!self.ends.is_empty()).then_some(0)?, |parent, step| {
            let is_it = |&child: &usize| {
                (&self.node(child).tag, self.position(child)) == (&other.node(step).tag, other.position(step))
            };
            self.children(parent).find(is_it)
        })
    }

    /// Whether one element is the other, or holds it.
    pub fn nested(&self, one: usize, other: usize) -> bool {
        self.subtree(one).contains(&other) || self.subtree(other).contains(&one)
    }

    /// How alike two elements that bear one drawing are sure to look, from 0 to 1. Only a lower score shows two drawings.
    pub(crate) fn least_likeness(&self, one: usize, other: usize) -> f32 {
        let ratio = self.scene.pixel_ratio.unwrap_or(1.0);
        let is_whole = |length: f32| (length - length.round()).abs() < 0.05;
        let is_in_step = |apart: f32| is_whole(apart) && is_whole(apart * ratio);
        let (ours, theirs) = (self.node(one).rect, self.node(other).rect);
        let is_scaled = ratio != 1.0;
        let is_picture = |inner| matches!(self.node(inner).tag.as_str(), "canvas" | "img" | "svg");
        if self.scene.platform != Platform::Web
            || (is_in_step(ours.x - theirs.x) && (!is_scaled || is_in_step(ours.y - theirs.y)))
        {
            1.0
        } else if self.subtree(other).any(is_picture) {
            // Scaling a crop to CSS pixels blurs it, by where it lies among the screen's own.
            if is_scaled { BLURRED } else { 1.0 }
        } else {
            // A font is drawn differently at each fraction of a pixel, and a stylesheet can put its signs anywhere.
            0.0
        }
    }

    /// The distinct tags of an element's children, in order.
    pub fn shape(&self, node: usize) -> String {
        let mut tags: Vec<&str> = Vec::new();
        for child in self.children(node).take(24) {
            let tag = self.node(child).tag.as_str();
            if !tags.contains(&tag) && !matches!(tag, "br" | "wbr") {
                tags.push(tag);
            }
        }
        tags.join(" ")
    }

    /// The text that an element shows, or would show if it were not hidden.
    pub fn text(&self, node: usize) -> String {
        self.text_where(node, |holder| self.shown_with(holder, node))
    }

    /// Whether `other` is on show whenever `node` is.
    pub(super) fn shown_with(&self, other: usize, node: usize) -> bool {
        self.node(node).is(States::HIDDEN) || !self.node(other).is(States::HIDDEN)
    }

    /// The text inside `node` that belongs to the holders which `keep` accepts.
    pub(super) fn text_where(&self, node: usize, keep: impl Fn(usize) -> bool) -> String {
        let mut text = String::new();
        for run in self.runs[self.spans[node].clone()].iter().take(TEXT_LIMIT) {
            if text.len() > 4 * TEXT_LIMIT {
                break;
            }
            if keep(run.holder) {
                text.push_str(if run.joined { "" } else { " " });
                text.push_str(run.text);
            }
        }
        clip(&text, TEXT_LIMIT)
    }
}

/// `text` with its white space squashed, cut to `limit` characters.
pub(crate) fn clip(text: &str, limit: usize) -> String {
    let mut clipped = squash(text);
    if let Some((end, _)) = clipped.char_indices().nth(limit) {
        clipped.truncate(end);
    }
    clipped.truncate(clipped.trim_end().len());
    clipped
}
