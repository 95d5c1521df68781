//! A document as the engine's [`Page`], through a few scripts.

mod devtools;

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};

use self::devtools::DevTools;
use super::frame::SelectedFrame;
use super::kind::DriverKind;
use super::references::{self, references};
use super::screenshot::EncodedScreenshot;
use super::side_channel::SideChannel;
use super::wire::Wire;
use crate::drivers::document::{Document, ScriptFiles, argument, script};
use crate::engine::{
    Capture, ChosenNodes, Element, EncodedImage, Extent, Fault, FindRequest, Page, QuickCheck, Resolution,
    Scripts, Traffic, Watch,
};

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

#[async_trait]
impl Document for WebPage<'_> {
    async fn run(&self, script: &str, arguments: Value) -> Result<Value, Fault> {
        self.wire.execute(script, arguments).await
    }

    async fn devtools(&self, command: &str, parameters: Value) -> Result<Option<Value>, Fault> {
        self.web.devtools.send(self.wire, command, parameters).await
    }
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
        <dyn Document>::shows(self, document).await
    }

    async fn capture(
        &self,
        request: &FindRequest,
        matches: &[Element],
        private: &[String],
    ) -> Result<Capture, Fault> {
        let matches = if matches.len() > MOST_CHECKED {
            json!({ "locator": request.locator, "count": matches.len() })
        } else {
            references(matches)
        };
        <dyn Document>::capture(self, request, matches, private).await
    }

    async fn scripts(&self) -> Result<Scripts, Fault> {
        self.web.script_files.of(self).await
    }

    async fn resolve(&self, request: &FindRequest, chosen: ChosenNodes<'_>) -> Result<Resolution, Fault> {
        <dyn Document>::resolve(self, request, chosen).await
    }
}
