//! What the drivers of browsers share: looking at a document through a few scripts, and at its requests through DevTools.

pub(super) mod requests;
mod script_files;

use std::hash::{BuildHasher, RandomState};

use async_trait::async_trait;
use locum_strategies::locator::{Locator, named_in_styles};
use locum_strategies::page::scene::{MAX_DEPTH, MAX_NODES};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub(super) use self::script_files::ScriptFiles;
use super::webdriver::references::{elements_in, reference};
use crate::engine::{Capture, ChosenNodes, Fault, FindRequest, Fingerprint, IfChanged, Resolution};

/// The function `$name`, from the file of that name, as the body of a script, after any files that it needs.
macro_rules! script {
    ($name:literal $(, $needed:literal)*) => {
        concat!(
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/drivers/scripts/state.js")),
            $(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/drivers/scripts/", $needed)),)*
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/drivers/scripts/", $name, ".js")),
            "return ",
            $name,
            "(...arguments)"
        )
    };
}
pub(super) use script;

/// The document that a find searches.
#[async_trait]
pub(super) trait Document: Sync {
    /// Runs the body of a function. An element goes in and comes out as its [`reference`].
    async fn run(&self, script: &str, arguments: Value) -> Result<Value, Fault>;

    /// The answer to a command of the DevTools protocol, unless the browser has none to give.
    async fn devtools(&self, command: &str, parameters: Value) -> Result<Option<Value>, Fault>;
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
pub(super) fn random_name() -> String {
    format!("{:x}", RandomState::new().hash_one(()))
}

/// A find, as the scripts take it.
pub(super) fn argument(request: &FindRequest) -> Value {
    let FindRequest { locator, root, plural, keyed, counts_places, test_ids, .. } = request;
    json!({ "locator": locator, "root": root.as_ref().map(reference), "plural": plural, "keyed": keyed, "counts_places": counts_places, "test_ids": test_ids })
}

impl dyn Document + '_ {
    pub async fn result<T: DeserializeOwned>(&self, script: &str, arguments: Value) -> Result<T, Fault> {
        Ok(serde_json::from_value(self.run(script, arguments).await?)?)
    }

    pub async fn shows(&self, document: &str) -> Result<bool, Fault> {
        self.result(script!("shows"), json!([document])).await
    }

    /// `matches` are references, or else how `capture.js` is to find them again.
    pub async fn capture(
        &self,
        request: &FindRequest,
        matches: Value,
        private: &[String],
    ) -> Result<Capture, Fault> {
        let names = if matches == json!([]) { named_in_styles(&request.locator) } else { Vec::new() };
        let limits = json!({
            "revision": random_name(), "nodes": MAX_NODES, "depth": MAX_DEPTH, "private": private, "names": names, "test_ids": request.test_ids,
        });
        let arguments = json!([request.root.as_ref().map(reference), matches, limits]);
        // One string crosses the driver much faster than the objects in it.
        let text: String =
            self.result(script!("capture", "viewport.js", "shadow.js", "styled.js"), arguments).await?;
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

    pub async fn resolve(&self, request: &FindRequest, chosen: ChosenNodes<'_>) -> Result<Resolution, Fault> {
        let ChosenNodes { capture, nodes, suggestions, row, pin, if_changed } = chosen;
        let chosen = json!({
            "revision": capture.revision, "nodes": nodes, "suggestions": suggestions, "row": row, "pin": pin,
            "must_be_unchanged": if_changed == IfChanged::GiveUp,
        });
        Ok(match self.result(script!("resolve"), json!([argument(request), chosen])).await? {
            Resolved::Found { elements, suggestion, pinned } => {
                Resolution::Found { elements: elements_in(&elements), suggestion, pinned }
            }
            Resolved::Changed => Resolution::Changed,
            Resolved::Arrived => Resolution::Arrived,
        })
    }
}
