//! What both dialects say of a view, and how that becomes a scene.

use std::collections::BTreeMap;

use super::source::Element;
use super::{ACCESSIBILITY_ID, RAW, SCREEN_TITLE};
use crate::page::geometry::Rect;
use crate::page::scene::{Node, Platform, Role, Scene, Secrets, States, clip};
use crate::page::text::{normalise, tokens, words};

/// The most bytes of the text inside a view that are compared with its label.
const INNER_LIMIT: usize = 600;
/// The driver's attributes that can repeat what was typed.
const WORDED: [&str; 4] = ["label", "value", "text", "content-desc"];

/// One view, in terms that both dialects share.
#[derive(Debug, Default)]
pub(super) struct View {
    pub rect: Rect,
    pub role: Role,
    pub states: States,
    pub part: Option<Part>,
    /// The identifier or resource id that a developer gave it.
    pub id: String,
    /// The words that it paints.
    pub shown: String,
    /// Its accessibility label or content description.
    pub spoken: String,
    pub placeholder: String,
    /// What a field holds. It goes no further than this module.
    pub typed: String,
    pub secure: bool,
    /// The title that it gives the whole screen. The last such view counts.
    pub title: String,
    /// The driver's own attributes.
    pub raw: BTreeMap<&'static str, String>,
}

/// What a view is to the screen around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Row,
    Dialog,
    /// A tab bar or a keyboard, which is the same on many screens.
    Navigation,
}

impl View {
    /// Those of `names` that an element has a value for.
    pub fn raw_of(element: &Element, names: &[&'static str]) -> BTreeMap<&'static str, String> {
        let given = names.iter().filter(|name| element.attributes.contains_key(**name));
        given.map(|&name| (name, element.get(name).to_owned())).collect()
    }

    /// Drops each of its texts that `repeats` a field's value.
    fn forget(&mut self, repeats: impl Fn(&str) -> bool) {
        let repeats = |text: &str| !text.is_empty() && repeats(text);
        // Without an identifier, an iOS name is the label.
        let name_is_label = self.id.is_empty();
        self.raw.retain(|name, text| {
            !((WORDED.contains(name) || (*name == "name" && name_is_label)) && repeats(text))
        });
        for text in [&mut self.shown, &mut self.spoken, &mut self.title] {
            if repeats(text) {
                text.clear();
            }
        }
    }
}

/// The states that hold, as one set.
pub(crate) fn states(all: [(States, bool); 5]) -> States {
    all.into_iter().filter(|(_, holds)| *holds).fold(States::default(), |states, (state, _)| states | state)
}

/// Whether a label was written for code to find, as `login_button` was. Then it may be renamed.
///
/// In doubt it is words for people, which a heal must keep.
pub(crate) fn is_identifier(label: &str, beside_other_words: bool) -> bool {
    let one_piece = label.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-.:".contains(letter));
    let (lower, compound) = (label.starts_with(char::is_lowercase), tokens(label).len() > 1);
    one_piece && (label.contains('_') || (lower && compound) || (beside_other_words && (lower || compound)))
}

pub(crate) fn is_blanked(node: &Node) -> bool {
    node.is(States::PRIVATE) && !node.is(States::HIDDEN)
}

/// Makes a view private, and takes its words out of it.
pub(crate) fn blank(node: &mut Node) -> Vec<String> {
    node.states = node.states | States::PRIVATE;
    let name = (node.attribute("id") != super::raw(node, "name")).then_some("name");
    let raw = WORDED.into_iter().chain(name).map(|name| format!("{RAW}{name}"));
    let worded = raw.chain(["aria-label".to_owned()]).filter_map(|name| node.attributes.remove(&name));
    worded.chain([std::mem::take(&mut node.text)]).collect()
}

/// The scene of these views. The first is the root, and has the screen's box.
pub(crate) fn scene(platform: Platform, elements: &[Element], mut views: Vec<View>) -> Scene {
    let secrets = conceal(elements, &mut views);
    let shown = || views.iter().filter(|view| view.states.0 & States::HIDDEN.0 == 0);
    let title = shown().rfind(|view| !view.title.is_empty()).map(|view| clip(&view.title, 60));
    let mut nodes = vec![Node::default(); views.len()];
    // Children come last, so going backwards each view knows the text inside it.
    let mut inner = vec![String::new(); views.len()];
    for (index, view) in views.into_iter().enumerate().rev() {
        let (element, inside) = (&elements[index], std::mem::take(&mut inner[index]));
        let node = node(element, view, &inside);
        if !node.is(States::HIDDEN) {
            let around = &mut inner[element.parent];
            *around = clip(&format!("{} {inside} {around}", node.text), INNER_LIMIT);
        }
        nodes[index] = node;
    }
    nodes[0].attributes.extend(title.map(|title| (SCREEN_TITLE.to_owned(), title)));
    let viewport = nodes[0].rect;
    let mut scene = Scene { platform, nodes, screen_width: viewport.width, viewport, ..Scene::default() };
    scene.redact(&secrets);
    scene
}

/// Takes each field's value out of the views that repeat it, and returns those of secure fields.
///
/// A container's label is often all that is inside it, and a text view's children are its lines.
fn conceal(elements: &[Element], views: &mut [View]) -> Secrets {
    let mut secrets = Secrets::default();
    for field in 0..views.len() {
        let typed = std::mem::take(&mut views[field].typed);
        let typed = typed.trim();
        if typed.is_empty() {
            continue;
        }
        if views[field].secure && !typed.chars().all(|letter| "•●*".contains(letter)) {
            secrets.add(typed);
        }
        // One typed letter is in many a label, where it gives nothing away.
        let holds = |text: &str| match typed.chars().count() {
            ..3 => text.split([' ', ',']).any(|word| word == typed),
            _ => text.contains(typed),
        };
        let outer = std::iter::successors(Some(field), |&at| (at > 0).then(|| elements[at].parent));
        outer.for_each(|around| views[around].forget(holds));
        for inside in (field + 1..views.len()).take_while(|&inside| elements[inside].parent >= field) {
            views[inside].forget(|text| holds(text) || typed.contains(text.trim()));
        }
    }
    secrets
}

fn node(element: &Element, view: View, inside: &str) -> Node {
    let View { role, mut id, mut shown, mut spoken, .. } = view;
    let mut hook = String::new();
    let painted = if shown.is_empty() { inside } else { &shown };
    let other_words =
        painted.contains(char::is_alphabetic) && words(painted).concat() != words(&spoken).concat();
    if spoken != painted && is_identifier(&spoken, other_words) {
        // On iOS such a label is the name, which is the identifier where there is one.
        let is_name = id.is_empty() && view.raw.contains_key("name");
        *(if is_name { &mut id } else { &mut hook }) = std::mem::take(&mut spoken);
    }
    // A label is a view's text unless something else is. A row's label may be all that names it.
    let names_row = view.part == Some(Part::Row) && {
        let inside = words(inside);
        !words(&spoken).iter().any(|word| inside.contains(word))
    };
    let can_hold_text = !matches!(role, Role::Field | Role::Select | Role::Image);
    if shown.is_empty() && can_hold_text && (inside.is_empty() || names_row) {
        shown = std::mem::take(&mut spoken);
    }
    if normalise(&spoken) == normalise(&shown) || (can_hold_text && normalise(&spoken) == normalise(inside)) {
        spoken.clear();
    }
    // Compose draws a field's label inside it.
    if role == Role::Field && spoken.is_empty() && view.placeholder.is_empty() {
        spoken = inside.to_owned();
    }
    let part = view.part.map_or("", |part| match part {
        Part::Row => "row",
        Part::Dialog => "dialog",
        Part::Navigation => "navigation",
    });
    let neutral = [
        ("id", id),
        (ACCESSIBILITY_ID, hook),
        ("aria-label", spoken),
        ("placeholder", view.placeholder),
        ("role", part.to_owned()),
        ("type", if view.secure { "password" } else { "" }.to_owned()),
    ];
    let neutral = neutral.into_iter().filter(|(_, value)| !value.is_empty());
    let raw = view.raw.into_iter().map(|(name, value)| (format!("{RAW}{name}"), value));
    Node {
        parent: element.parent,
        tag: element.tag.clone(),
        role: Some(role),
        attributes: neutral.map(|(name, value)| (name.to_owned(), value)).chain(raw).collect(),
        text: shown,
        rect: view.rect,
        states: view.states,
        ..Node::default()
    }
}
