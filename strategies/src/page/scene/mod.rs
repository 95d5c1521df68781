//! What is on screen now: a tree that is the same for a web page and a native app.

mod aria;
mod items;
mod names;
mod private;
mod role;
mod secrets;
mod states;
mod surroundings;
mod texts;
mod tree;
mod typed;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(crate) use items::{Row, names_a_dialog};
pub use role::Role;
pub use secrets::{REDACTED, Secrets};
pub(crate) use tree::Name;
pub use tree::Tree;
pub(crate) use tree::clip;
pub use typed::Typed;

use crate::is_default;
use crate::page::geometry::Rect;

/// The most elements in a scene. Healing declines on a larger one.
pub const MAX_NODES: usize = 50_000;
/// The deepest nesting in a scene. Healing declines on a deeper one.
pub const MAX_DEPTH: usize = 1_000;

/// What starts the name of an attribute that is in no markup: one as an app's driver gave it, or one of
/// the control inside a custom element.
pub(crate) const RAW: char = '@';
pub(crate) use crate::settings::ACCESSIBILITY_ID;
/// The attribute of a scene's root that holds the title of an app's screen.
pub(crate) const SCREEN_TITLE: &str = "@screen";

/// A page or a screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// What kind of application this is.
    pub platform: Platform,
    /// The elements in document order. The first is never a candidate.
    pub nodes: Vec<Node>,
    /// The element or shadow root that the find searched in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub root: usize,
    /// The width of the whole screen, in the units of the nodes' boxes: CSS pixels or points.
    pub screen_width: f32,
    /// The screen's pixels for each CSS pixel, where a page has told it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pixel_ratio: Option<f32>,
    /// The part of the screen that shows these nodes. It is empty where that is not known.
    pub viewport: Rect,
    /// How far the page is scrolled, right and down.
    pub scroll: (f32, f32),
    /// Boxes that pictures must blank, besides those of private nodes.
    pub private: Vec<Rect>,
    /// What the style sheets make of the names in the locator.
    #[serde(default, skip_serializing_if = "is_default")]
    pub styles: Styles,
    /// Whether the document is still being read.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_loading: bool,
    /// Whether the find searches open shadow trees too, as Playwright's do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_pierced: bool,
}

/// What a page's style sheets make of some classes and ids.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Styles {
    /// For each name that a rule holds, such as `.active`: the elements whose style it would change, unless that is all.
    pub rules: BTreeMap<String, Option<Vec<usize>>>,
    /// Whether a sheet could not be read, as one of another origin cannot.
    pub has_unread: bool,
}

/// What kind of application a scene shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    /// A document in a browser or a web view.
    #[default]
    Web,
    /// An app described by XCUITest.
    Ios,
    /// An app described by UiAutomator2.
    Android,
}

/// One element. The capture script sends its fields as an array, in this order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Node {
    /// The index of its parent, which comes before it. The root is its own parent.
    pub parent: usize,
    /// Its tag, or its native class.
    pub tag: String,
    /// What it is for, where the platform says so. Otherwise its tag and attributes tell.
    #[serde(skip_serializing_if = "is_default")]
    pub role: Option<Role>,
    /// Its attributes. A field's value is never among them.
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: BTreeMap<String, String>,
    /// Its text before its first child.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    /// Its parent's text between it and its next sibling.
    #[serde(skip_serializing_if = "is_default")]
    pub tail: String,
    /// Its box, from the screen's top left corner.
    #[serde(skip_serializing_if = "is_default")]
    pub rect: Rect,
    /// Its states.
    #[serde(skip_serializing_if = "is_default")]
    pub states: States,
}

impl Node {
    pub(crate) fn role_or_tag(&self) -> &str {
        self.attribute("role").filter(|role| !role.is_empty()).unwrap_or(&self.tag)
    }

    /// The value of one attribute.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).map(String::as_str)
    }

    /// Its classes.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.attribute("class").unwrap_or_default().split_whitespace()
    }

    /// Whether it stands for the shadow root of its parent.
    pub(crate) fn is_shadow_root(&self) -> bool {
        self.tag == "#shadow-root"
    }

    /// Whether it is a rich editor, whose text is what a user typed.
    pub(crate) fn is_editor(&self) -> bool {
        self.attribute("contenteditable").is_some_and(|value| value != "false")
    }

    /// Whether it is in any of these states.
    pub fn is(&self, states: States) -> bool {
        self.states.0 & states.0 != 0
    }
}

/// A set of states. The capture script uses the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct States(pub u16);

impl States {
    /// Not rendered.
    pub const HIDDEN: Self = Self(1);
    /// Takes no input.
    pub const DISABLED: Self = Self(2);
    /// Ticked or selected.
    pub const CHECKED: Self = Self(4);
    /// Has the keyboard's focus.
    pub const FOCUSED: Self = Self(8);
    /// Under the pointer.
    pub const HOVERED: Self = Self(16);
    /// Holds a value that fails validation.
    pub const INVALID: Self = Self(32);
    /// Shows what a user typed, or another secret. Pictures blank it.
    pub const PRIVATE: Self = Self(64);
}

impl std::ops::BitOr for States {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Scene {
    /// Whether all of an element is on the screen.
    pub fn shows(&self, node: usize) -> bool {
        let Some(node) = self.nodes.get(node) else { return false };
        let sizable = node.rect.width >= 4.0 && node.rect.height >= 4.0;
        sizable && !node.is(States::HIDDEN) && self.viewport.grown(1.0).contains(node.rect)
    }

    /// An element's box, from the page's top left corner.
    pub fn place(&self, node: usize) -> Rect {
        self.nodes[node].rect.shifted(self.scroll.0, self.scroll.1)
    }

    /// The scene as it would be if one element and all inside it were removed.
    pub fn without(&self, node: usize) -> Self {
        let mut scene = self.clone();
        if node == 0 || node >= self.nodes.len() {
            return scene;
        }
        let tree = Tree::new(self);
        let removed = tree.subtree(node);
        let parent = tree.parent(node).unwrap_or_default();
        let tail = &self.nodes[node].tail;
        match tree.children(parent).take_while(|&sibling| sibling < node).last() {
            Some(sibling) => scene.nodes[sibling].tail.push_str(tail),
            None => scene.nodes[parent].text.push_str(tail),
        }
        scene.nodes.drain(removed.clone());
        let moved = |index: usize| if index >= removed.end { index - removed.len() } else { index };
        scene.root = if removed.contains(&scene.root) { 0 } else { moved(scene.root) };
        for styled in scene.styles.rules.values_mut().flatten() {
            *styled = styled.iter().copied().filter(|index| !removed.contains(index)).map(moved).collect();
        }
        for later in scene.nodes.iter_mut().filter(|later| later.parent >= removed.end) {
            later.parent -= removed.len();
        }
        scene
    }
}
