//! Looking at what the driver shows, without disturbing it.
//!
//! Healing takes scenes from a [`Surface`], and a search of the screen takes a [`PageImage`].

mod driver_kind;
mod native;
mod page_image;
mod quick_name;
mod scene_screenshot;
mod screenshot;
#[cfg(test)]
mod tests;
mod viewport;
mod web;

use std::sync::Arc;

use async_trait::async_trait;
use locum_strategies::locator::Locator;
use locum_strategies::page::scene::{Scene, Secrets};
use locum_strategies::page::script_holds;
use locum_strategies::suggest::Suggestion;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use driver_kind::DriverKind;
pub(crate) use native::Device;
pub(crate) use page_image::{EncodedPageImage, PageImage};
pub(crate) use quick_name::QuickName;
pub(crate) use scene_screenshot::SceneScreenshot;
pub(crate) use screenshot::{ScreenshotError, from_base64};
pub(crate) use viewport::Viewport;
pub(crate) use web::Web;

use crate::drivers::webdriver::wire::{Fault, Wire};

/// One find, as a surface needs to know it.
#[derive(Clone, Debug)]
pub(crate) struct FindRequest {
    pub locator: Locator,
    /// Whether the test asked for every match.
    pub plural: bool,
    /// The element or shadow root to search under, as a reference. Null for the whole page.
    pub root: Value,
    /// Whether the locator is a key alone, and says nothing of its element's state or text.
    pub keyed: bool,
    /// Whether the locator counts places, and so may slide onto a neighbour.
    pub counts_places: bool,
    /// The attributes that exist for tests.
    pub test_ids: Vec<String>,
}

/// What one quick command tells after a find.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct QuickCheck {
    /// The address of the window's page.
    pub address: String,
    /// The address of the frame that is selected, if one is.
    pub frame: Option<String>,
    pub name: QuickName,
    /// Whether the first match is not rendered.
    pub hidden: bool,
    /// Whether the first match is the root, beyond it, or in `<head>`, where no scene describes it.
    pub is_outside_scene: bool,
    /// Which of the matches are password fields, by index.
    pub passwords: Vec<usize>,
    /// The [`Capture::revision`] that the page still is in, if it is known to be in one.
    pub revision: Option<String>,
    /// The first match's node in that revision's scene, where the scene still shows it truly.
    pub node: Option<usize>,
    /// The node of the element that the find searched in.
    pub root: Option<usize>,
    /// After a miss, the elements that this find was healed to, if they have not changed.
    pub healed: Vec<Value>,
    /// After a match, whether this find was healed to another element of this document.
    pub suspect: bool,
}

/// The scene of a find. It is not yet redacted.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Capture {
    pub scene: Arc<Scene>,
    /// The address of the document, where that can change.
    pub address: Option<String>,
    /// The size of a browser's outermost viewport, which its screenshot should show.
    pub window: Option<(f32, f32)>,
    /// Names the document.
    pub document: String,
    /// Names this capture of it.
    pub revision: String,
    /// The nodes of the matches. It is empty if one of them is not in the scene.
    pub nodes: Vec<usize>,
    /// What the page's password fields and hidden tokens hold.
    pub secrets: Vec<String>,
    /// Whether the document has a script or a template.
    pub has_scripts: bool,
    /// What was masked in the scene, besides the page's own secrets.
    #[serde(skip)]
    pub masked_by: Secrets,
}

/// The scripts and templates of a page. They are searched, and never stored.
#[derive(Debug, Default)]
pub(crate) struct Scripts {
    texts: Vec<Arc<str>>,
    /// Whether every one could be read.
    is_all: bool,
}

impl Scripts {
    /// Those of a page that has none.
    pub fn none() -> Self {
        Self { texts: Vec::new(), is_all: true }
    }

    /// Whether they hold a value. That they do not is known only if all were read.
    pub fn hold(&self, value: &str) -> Option<bool> {
        let is_held = self.texts.iter().any(|text| script_holds(text, value));
        (is_held || self.is_all).then_some(is_held)
    }
}

/// The nodes that a decision chose in the latest capture.
#[derive(Debug)]
pub(crate) struct ChosenNodes<'a> {
    pub capture: &'a Capture,
    pub nodes: &'a [usize],
    /// Locators that may match exactly these nodes, best first.
    pub suggestions: &'a [Suggestion],
    /// Whether the test is to get them, and not only to hear of them.
    pub is_heal: bool,
    pub if_changed: IfChanged,
}

/// What to do with chosen nodes whose text has changed since the capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum IfChanged {
    GiveUp,
    Proceed,
}

/// What became of chosen nodes on the live page.
#[derive(Debug, Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub(crate) enum Resolution {
    /// The elements, as references, and the first suggestion that matches exactly them.
    Found { elements: Vec<Value>, suggestion: Option<Locator> },
    /// They have gone or changed since the capture.
    Changed,
    /// The locator that missed now matches: its element was only late.
    Arrived,
}

/// One kind of application: a way to make scenes, and to turn their nodes back into elements.
#[async_trait]
pub(crate) trait Surface: Send + Sync {
    /// Whether a capture takes so long that a locator with a baseline must never wait for one.
    fn is_slow(&self) -> bool {
        false
    }

    /// Whether the browser can picture what is below the fold, and leave the page as it is.
    fn pictures_whole_pages(&self) -> bool {
        false
    }

    /// Runs after every find, so it must be quick. `matches` is empty after a miss.
    async fn check(
        &self,
        wire: &dyn Wire,
        request: &FindRequest,
        matches: &[Value],
    ) -> Result<QuickCheck, Fault>;

    /// Whether the driver still shows the document of a capture, where that is quick to tell.
    async fn shows(&self, _wire: &dyn Wire, _document: &str) -> Result<bool, Fault> {
        Ok(true)
    }

    /// `private` holds selectors of elements whose text must not be captured.
    async fn capture(
        &self,
        wire: &dyn Wire,
        request: &FindRequest,
        matches: &[Value],
        private: &[String],
    ) -> Result<Capture, Fault>;

    /// The scripts that the page has loaded. An app has none.
    async fn scripts(&self, _wire: &dyn Wire) -> Result<Scripts, Fault> {
        Ok(Scripts::none())
    }

    async fn resolve(
        &self,
        wire: &dyn Wire,
        request: &FindRequest,
        chosen: ChosenNodes<'_>,
    ) -> Result<Resolution, Fault>;
}
