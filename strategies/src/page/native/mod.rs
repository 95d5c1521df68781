//! Native apps: scenes from Appium's page source.
//!
//! A view is put in the terms that the gate knows from the web. Its identifier is its `id`, a
//! list's cell has the `role` of a row, and words that it does not paint are its `aria-label`.
//! What the driver itself matches on is kept under names that start with `@`. Those serve claims
//! and suggestions, and are in no baseline.

pub(crate) mod android;
pub(crate) mod ios;
mod source;
mod view;

pub(crate) use android::short_id;
pub use source::SourceError;
pub(crate) use view::is_identifier;

use crate::page::geometry::{DEVICE_RATIOS, Rect};
use crate::page::scene::{ACCESSIBILITY_ID, Node, Platform, RAW, REDACTED, Role, SCREEN_TITLE, Scene, Tree};

/// What a UiAutomator2 session says of its device. XCUITest's source needs none of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Display {
    /// Pixels for each unit of the scene, or 0 if unknown. A baseline so serves at another density.
    pub density: f32,
    /// The whole display in pixels, either way round, or zeros. The source leaves out the system's bars.
    pub size: (f32, f32),
}

/// One whole screen of an app.
#[derive(Clone, Debug)]
pub struct Layout {
    scene: Scene,
    /// The driver's units for each of the scene's.
    density: f32,
}

impl Layout {
    /// Reads page source in either dialect.
    pub fn parse(source: &str, display: Display) -> Result<Self, SourceError> {
        let elements = source::read(source)?;
        let platform = source::dialect(&elements)?;
        let is_scaled = platform == Platform::Android && DEVICE_RATIOS.contains(&display.density);
        let density = if is_scaled { display.density } else { 1.0 };
        let views = match platform {
            Platform::Android => android::views(&elements, Display { density, ..display }),
            _ => ios::views(&elements),
        };
        Ok(Self { scene: view::scene(platform, &elements, views), density })
    }

    /// The whole screen.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The scene of a find under one view. A node's index there is its index here, less `root`.
    pub fn within(&self, root: usize) -> Scene {
        let private = self.scene.nodes.iter().filter(|node| view::is_blanked(node)).map(|node| node.rect);
        let unlisted = self.active_dialog().into_iter().flat_map(|dialog| self.scene.viewport.around(dialog));
        Scene { root, private: private.chain(unlisted).collect(), ..self.scene.clone() }
    }

    /// UiAutomator2 lists only the active window, so nothing is known of the fields that show around a dialog.
    fn active_dialog(&self) -> Option<Rect> {
        let is_dialog = |node: &&Node| node.attribute("role") == Some("dialog") && node.rect.area() > 0.0;
        let dialog = self.scene.nodes.iter().find(is_dialog)?;
        (self.scene.platform == Platform::Android).then_some(dialog.rect)
    }

    /// Whether a view has the box that *Get Element Rect* gave.
    pub fn is_at(&self, node: usize, reported: Rect) -> bool {
        let Some(rect) = self.scene.nodes.get(node).map(|node| node.rect.scaled(self.density)) else {
            return false;
        };
        // The source and the command round a fraction of a point in their own ways.
        let ours = [rect.x, rect.y, rect.width, rect.height];
        let theirs = [reported.x, reported.y, reported.width, reported.height];
        ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() <= 1.01)
    }

    /// The attributes to ask the driver for, in turn, to tell views with one box apart.
    pub fn telling_attributes(&self) -> &'static [&'static str] {
        match self.scene.platform {
            Platform::Android => &["class", "resource-id", "content-desc"],
            _ => &["type", "name"],
        }
    }

    /// What *Get Element Attribute* says of a view. It is empty where the driver has no value.
    pub fn attribute(&self, node: usize, name: &str) -> &str {
        self.scene.nodes.get(node).and_then(|node| raw(node, name)).unwrap_or_default()
    }

    /// The attribute that holds a control's words, and those words. What other views show is data.
    pub fn caption(&self, node: usize) -> Option<(&'static str, &str)> {
        let name = if self.scene.platform == Platform::Ios { "label" } else { "text" };
        let (view, words) = (self.scene.nodes.get(node)?, self.attribute(node, name));
        (Role::of(view).is_pressed() && !words.is_empty() && !words.contains(REDACTED))
            .then_some((name, words))
    }

    /// Marks as private the views that a selector of the form `#id` names, and gives their texts.
    ///
    /// Other views may repeat those texts, so the caller treats them as secrets.
    pub fn conceal(&mut self, selectors: &[String]) -> Vec<String> {
        let is_named = |id: &str| selectors.iter().any(|selector| selector.strip_prefix('#') == Some(id));
        let tree = Tree::new(&self.scene);
        let ids = |node| ["id", ACCESSIBILITY_ID].map(|name| tree.node(node).attribute(name));
        let named = tree.elements().filter(|&node| ids(node).into_iter().flatten().any(is_named));
        let private: Vec<usize> = named.flat_map(|node| tree.subtree(node)).collect();
        private.into_iter().flat_map(|node| view::blank(&mut self.scene.nodes[node])).collect()
    }

    /// A view's class, and how many views of that class come before it.
    pub fn place(&self, node: usize) -> (&str, usize) {
        let tag = &self.scene.nodes[node].tag;
        (tag, self.scene.nodes[1..node].iter().filter(|earlier| earlier.tag == *tag).count())
    }

    /// Whether a later layout has the same views at the same places, in the same rows.
    pub fn still_has(&self, later: &Self, nodes: &[usize]) -> bool {
        let (then, now) = (Tree::new(&self.scene), Tree::new(&later.scene));
        nodes.iter().all(|&node| {
            let is_same = |view: &Node| view.rect == then.node(node).rect;
            later.scene.nodes.get(node).is_some_and(is_same)
                && self.place(node) == later.place(node)
                && self.caption(node) == later.caption(node)
                && then.owner(node) == now.owner(node)
        })
    }
}

/// Whether a scene's boxes can be placed on a screenshot of this size, and so its fields blanked.
///
/// They cannot where an app has a window of its own, or the screenshot did not turn with the device.
pub fn is_depicted(scene: &Scene, width: u32, height: u32) -> bool {
    let skew = (width as f32 / scene.screen_width) / (height as f32 / scene.viewport.bottom());
    match scene.platform {
        Platform::Web => true,
        // Android's source may leave out the bar at the bottom, which moves nothing.
        Platform::Android if height > width => (0.8..=1.02).contains(&skew),
        _ => (0.98..=1.02).contains(&skew),
    }
}

/// One attribute of a view, as the driver gave it.
pub(crate) fn raw<'a>(node: &'a Node, name: &str) -> Option<&'a str> {
    node.attribute(&format!("{RAW}{name}"))
}
