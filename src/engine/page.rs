//! All that the engine can ask of what a driver shows.

use std::sync::Arc;

use async_trait::async_trait;
use image::RgbImage;
use locum_strategies::locator::Locator;
use locum_strategies::page::scene::{Scene, Secrets};
use locum_strategies::page::script_holds;
use locum_strategies::suggest::Suggestion;
use serde::Deserialize;

use super::event::{Element, FindRequest};
use super::fault::Fault;
use super::quick_name::QuickName;
use super::traffic::Traffic;

/// A browser's page or an app's screen. No method may change it.
#[async_trait]
pub(crate) trait Page: Send + Sync {
    /// Whether a capture takes so long that a locator with a baseline must never wait for one.
    fn is_slow(&self) -> bool {
        false
    }

    /// Whether it can take a screenshot of [`Extent::WholePage`].
    fn pictures_whole_pages(&self) -> bool {
        false
    }

    /// What the test would get from its driver. A miss has no elements.
    async fn find(&self, request: &FindRequest) -> Result<Vec<Element>, Fault>;

    /// Runs after every find, so it must be quick. After a miss, `pin` may name an element to report on.
    async fn check(
        &self,
        request: &FindRequest,
        matches: &[Element],
        pin: Option<u64>,
    ) -> Result<QuickCheck, Fault>;

    /// Whether the driver still shows the document of a capture, where that is quick to tell.
    async fn shows(&self, _document: &str) -> Result<bool, Fault> {
        Ok(true)
    }

    /// `private` holds selectors of elements whose text must not be captured.
    async fn capture(
        &self,
        request: &FindRequest,
        matches: &[Element],
        private: &[String],
    ) -> Result<Capture, Fault>;

    async fn screenshot(&self, extent: Extent) -> Result<Box<dyn EncodedImage>, Fault>;

    /// The scripts that the page has loaded. An app has none.
    async fn scripts(&self) -> Result<Scripts, Fault> {
        Ok(Scripts::none())
    }

    /// Turns nodes of the latest capture into elements.
    async fn resolve(&self, request: &FindRequest, chosen: ChosenNodes<'_>) -> Result<Resolution, Fault>;

    /// Reports the page's requests to `traffic` from now on, and all so far before it returns. Says whether it can.
    async fn watch(&self, _traffic: &Arc<Traffic>, _watch: Watch) -> bool {
        false
    }

    /// Whether an element is known to be none of some earlier ones.
    async fn is_another(&self, element: &Element, earlier: &[Element]) -> bool {
        !earlier.contains(element)
    }
}

/// What a driver is to do with a page's requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Watch {
    See,
    /// Also fail each that [`Traffic::admits`] refuses, before it leaves the browser.
    Guard,
}

/// How much a screenshot shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    Viewport,
    WholePage,
}

/// A screenshot as the driver sent it. Decoding takes some milliseconds, so it is left to another thread.
pub(crate) trait EncodedImage: Send + Sync {
    fn pixels(&self) -> Option<RgbImage>;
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
    /// The [`Capture::document`] that is shown, once it has been captured.
    pub document: Option<String>,
    /// The [`Capture::revision`] that the page still is in, if it is known to be in one.
    pub revision: Option<String>,
    /// The first match's node in that revision's scene, where the scene still shows it truly.
    pub node: Option<usize>,
    /// The node of the element that the find searched in.
    pub root: Option<usize>,
    /// The pinned element as it is now, if it is still under the find's root.
    pub pinned: Option<Fingerprint>,
}

/// Enough of an element to tell whether it has changed. It holds the page's text, and is never stored.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub(crate) struct Fingerprint {
    /// The path and the hash of the address.
    pub route: String,
    /// Its id and test ids.
    pub keys: Vec<String>,
    /// Its markup and state, its row's text, and the classes around it.
    pub rest: String,
    /// How often its document has changed.
    pub changes: u64,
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
    /// How often the document had changed, where that is counted.
    pub changes: Option<u64>,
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
    pub texts: Vec<Arc<str>>,
    /// Whether every one could be read.
    pub is_all: bool,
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
    /// The row that the first stands in. A change there is a change of the element.
    pub row: Option<usize>,
    /// If the test is to get them, and not only to hear of them: the number to keep the first under.
    pub pin: Option<u64>,
    pub if_changed: IfChanged,
}

/// What to do with chosen nodes whose text has changed since the capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IfChanged {
    GiveUp,
    Proceed,
}

/// What became of chosen nodes on the live page.
#[derive(Debug)]
pub(crate) enum Resolution {
    /// The elements, the first suggestion that matches exactly them, and the first as it was pinned.
    Found { elements: Vec<Element>, suggestion: Option<Locator>, pinned: Option<Fingerprint> },
    /// They have gone or changed since the capture.
    Changed,
    /// The locator that missed now matches: its element was only late.
    Arrived,
}
