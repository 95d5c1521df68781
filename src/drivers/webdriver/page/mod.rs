//! A document as the engine's [`Page`], through a few scripts.

mod devtools;
mod script_files;

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use async_trait::async_trait;
use locum_strategies::locator::{Locator, named_in_styles};
use locum_strategies::page::scene::{MAX_DEPTH, MAX_NODES};
use serde::Deserialize;
use serde_json::{Value, json};

use self::devtools::DevTools;
use self::script_files::ScriptFiles;
use super::frame::SelectedFrame;
use super::kind::DriverKind;
use super::references::{self, elements_in, reference, references};
use super::screenshot::EncodedScreenshot;
use super::side_channel::SideChannel;
use super::wire::Wire;
use crate::engine::{
    Capture, ChosenNodes, Element, EncodedImage, Extent, Fault, FindRequest, Fingerprint, IfChanged, Page,
    QuickCheck, Resolution, Scripts, Traffic, Watch,
};

/// The function `$name`, from the file of that name, as the body of a WebDriver script, after any files that it needs.
macro_rules! script {
    ($name:literal $(, $needed:literal)*) => {
        concat!(
            include_str!("../../scripts/state.js"),
            $(include_str!(concat!("../../scripts/", $needed)),)*
            include_str!(concat!("../../scripts/", $name, ".js")),
            "return ",
            $name,
            "(...arguments)"
        )
    };
}

/// The driver looks each element of a script's arguments up, so a script is given only a few.
const MOST_CHECKED: usize = 8;

/// What is known of a browser, or a web view, from one find to the next.
#[derive(Default)]
pub(crate) struct Web {
    devtools: DevTools,
    script_files: ScriptFiles,
    is_firefox: bool,
}

impl Web {
    pub fn new(kind: DriverKind, frame: SelectedFrame) -> Self {
        Self {
            devtools: DevTools::new(kind.is_chromium, frame),
            is_firefox: kind.is_firefox,
            ..Self::default()
        }
    }

    /// The document that it shows now.
    pub fn on<'a>(&'a self, wire: &'a dyn Wire) -> impl Page + 'a {
        WebPage { web: self, wire, side_channel: None }
    }

    /// The same, where its requests may be seen.
    pub(super) fn beside<'a>(&'a self, wire: &'a dyn Wire, side_channel: &'a SideChannel) -> impl Page + 'a {
        WebPage { web: self, wire, side_channel: Some(side_channel) }
    }

    /// The DevTools command that checks a find if it matches. It needs nothing of the driver's answer.
    pub fn check_of_a_match(&self, request: &FindRequest) -> Option<Value> {
        let arguments = json!([argument(request), if request.plural { MOST_CHECKED } else { 1 }]);
        request.root.is_none().then(|| self.devtools.script_command(script!("check"), &arguments))?
    }
}

struct WebPage<'a> {
    web: &'a Web,
    wire: &'a dyn Wire,
    side_channel: Option<&'a SideChannel>,
}

/// What `resolve.js` gives.
#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
enum Resolved {
    Found { elements: Value, suggestion: Option<Locator>, pinned: Option<Fingerprint> },
    Changed,
    Arrived,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Captured {
    Whole(Box<Capture>),
    TooLarge,
    TooDeep,
    BadSelector(String),
}

/// The page's own `Math.random` may be seeded, and a call would shift its sequence.
fn random_name() -> String {
    format!("{:x}", RandomState::new().hash_one(()))
}

fn argument(request: &FindRequest) -> Value {
    let FindRequest { locator, root, plural, keyed, counts_places, test_ids, .. } = request;
    json!({ "locator": locator, "root": root.as_ref().map(reference), "plural": plural, "keyed": keyed, "counts_places": counts_places, "test_ids": test_ids })
}

#[async_trait]
impl Page for WebPage<'_> {
    fn pictures_whole_pages(&self) -> bool {
        self.web.is_firefox
    }

    async fn find(&self, request: &FindRequest) -> Result<Vec<Element>, Fault> {
        references::find(self.wire, request.root.as_ref(), &request.locator, request.plural).await
    }

    async fn watch(&self, traffic: &Arc<Traffic>, watch: Watch) -> bool {
        match self.side_channel {
            Some(side_channel) => side_channel.watch(traffic, watch).await,
            None => false,
        }
    }

    async fn screenshot(&self, extent: Extent) -> Result<Box<dyn EncodedImage>, Fault> {
        Ok(Box::new(EncodedScreenshot::take(self.wire, extent).await?))
    }

    async fn check(
        &self,
        request: &FindRequest,
        matches: &[Element],
        pin: Option<u64>,
    ) -> Result<QuickCheck, Fault> {
        let first = &matches[..matches.len().min(MOST_CHECKED)];
        if !first.is_empty()
            && let Some(command) = self.web.check_of_a_match(request)
            && let Some(check) = self.web.devtools.execute(self.wire, &command).await?
        {
            return Ok(check);
        }
        let mut check: QuickCheck = match self
            .wire
            .execute(script!("check"), json!([argument(request), references(first), pin]))
            .await
        {
            // The match has already been replaced, and it still counts as one.
            Err(fault) if fault.is("stale element reference") && !first.is_empty() => {
                let request = FindRequest { root: None, ..request.clone() };
                self.wire.execute(script!("check"), json!([argument(&request), []])).await?
            }
            check => check?,
        };
        self.web.devtools.frame.set_top(check.frame.is_none());
        // A frame of another origin may not read the window's address.
        if check.address.is_empty() {
            check.address = self.wire.get("url").await?;
        }
        Ok(check)
    }

    async fn shows(&self, document: &str) -> Result<bool, Fault> {
        self.wire.execute(script!("shows"), json!([document])).await
    }

    async fn capture(
        &self,
        request: &FindRequest,
        matches: &[Element],
        private: &[String],
    ) -> Result<Capture, Fault> {
        let names = if matches.is_empty() { named_in_styles(&request.locator) } else { Vec::new() };
        let limits = json!({
            "revision": random_name(), "nodes": MAX_NODES, "depth": MAX_DEPTH, "private": private, "names": names, "test_ids": request.test_ids,
        });
        let matches = if matches.len() > MOST_CHECKED {
            json!({ "locator": request.locator, "count": matches.len() })
        } else {
            references(matches)
        };
        // One string crosses the driver much faster than the objects in it.
        let text: String = self
            .wire
            .execute(
                script!("capture", "viewport.js", "shadow.js", "styled.js"),
                json!([request.root.as_ref().map(reference), matches, limits]),
            )
            .await?;
        let cause = match serde_json::from_str(&text)? {
            Captured::Whole(capture) => return Ok(*capture),
            Captured::TooLarge => {
                format!(
                    "the page has more than {MAX_NODES} elements; find a smaller parent first, then search in it"
                )
            }
            Captured::TooDeep => format!("the page is nested more than {MAX_DEPTH} levels deep"),
            Captured::BadSelector(selector) => {
                format!("`{selector}` in redact.selectors is not a CSS selector")
            }
        };
        Err(Fault::Page(cause))
    }

    async fn scripts(&self) -> Result<Scripts, Fault> {
        #[derive(Deserialize)]
        struct InDocument {
            inline: String,
            has_files: bool,
        }
        let InDocument { inline, has_files } = self.wire.execute(script!("scripts"), json!([])).await?;
        let mut texts = vec![inline.into()];
        let is_all =
            !has_files || self.web.script_files.read(&self.web.devtools, self.wire, &mut texts).await?;
        Ok(Scripts { texts, is_all })
    }

    async fn resolve(&self, request: &FindRequest, chosen: ChosenNodes<'_>) -> Result<Resolution, Fault> {
        let ChosenNodes { capture, nodes, suggestions, row, pin, if_changed } = chosen;
        let chosen = json!({
            "revision": capture.revision, "nodes": nodes, "suggestions": suggestions, "row": row, "pin": pin,
            "must_be_unchanged": if_changed == IfChanged::GiveUp,
        });
        Ok(match self.wire.execute(script!("resolve"), json!([argument(request), chosen])).await? {
            Resolved::Found { elements, suggestion, pinned } => {
                Resolution::Found { elements: elements_in(&elements), suggestion, pinned }
            }
            Resolved::Changed => Resolution::Changed,
            Resolved::Arrived => Resolution::Arrived,
        })
    }
}
