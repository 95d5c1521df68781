//! Scenes from a document, through four scripts.

mod devtools;

use async_trait::async_trait;
use locum_strategies::model::scene::{MAX_DEPTH, MAX_NODES};
use serde::Deserialize;
use serde_json::{Value, json};

use self::devtools::DevTools;
use super::{Capture, Choice, Glance, Resolution, Search, Surface};
use crate::wire::{Fault, Wire};

/// The function `$name`, from the file of that name, as the body of a WebDriver script.
macro_rules! script {
    ($name:literal) => {
        concat!(
            include_str!("state.js"),
            include_str!(concat!($name, ".js")),
            "return ",
            $name,
            "(...arguments)"
        )
    };
}

/// The driver looks each element of a script's arguments up, so a glance takes only a few.
const MOST_GLANCED: usize = 8;

/// A browser's page, or a web view.
#[derive(Default)]
pub(crate) struct Web {
    devtools: DevTools,
}

impl Web {
    pub fn new(capabilities: &Value) -> Self {
        Self { devtools: DevTools::of(capabilities) }
    }

    /// Notes that the test has selected a frame. The next glance finds out which.
    pub fn changed_frame(&self) {
        self.devtools.set_at_top(false);
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Captured {
    Whole(Box<Capture>),
    TooLarge,
    TooDeep,
    BadSelector(String),
}

fn argument(search: &Search) -> Value {
    json!({ "locator": search.locator, "root": search.root, "keyed": search.keyed })
}

#[async_trait]
impl Surface for Web {
    async fn glance(&self, wire: &dyn Wire, search: &Search, matches: &[Value]) -> Result<Glance, Fault> {
        let first = &matches[..matches.len().min(MOST_GLANCED)];
        if search.root.is_null() && !first.is_empty() {
            let arguments = json!([argument(search), first.len()]);
            if let Some(glance) = self.devtools.execute(wire, script!("glance"), &arguments).await? {
                return Ok(glance);
            }
        }
        let mut glance: Glance = match wire.execute(script!("glance"), json!([argument(search), first])).await
        {
            // The match has already been replaced, and it still counts as one.
            Err(fault) if fault.is("stale element reference") && !first.is_empty() => {
                let search = Search { root: Value::Null, ..search.clone() };
                wire.execute(script!("glance"), json!([argument(&search), []])).await?
            }
            glance => glance?,
        };
        self.devtools.set_at_top(glance.frame.is_none());
        // A frame of another origin may not read the window's address.
        if glance.address.is_empty() {
            glance.address = wire.get("url").await?;
        }
        Ok(glance)
    }

    async fn shows(&self, wire: &dyn Wire, document: &str) -> Result<bool, Fault> {
        wire.execute(script!("shows"), json!([document])).await
    }

    async fn capture(
        &self,
        wire: &dyn Wire,
        search: &Search,
        matches: &[Value],
        private: &[String],
    ) -> Result<Capture, Fault> {
        let limits = json!({ "nodes": MAX_NODES, "depth": MAX_DEPTH, "private": private });
        // One string crosses the driver much faster than the objects in it.
        let text: String = wire.execute(script!("capture"), json!([search.root, matches, limits])).await?;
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

    async fn resolve(
        &self,
        wire: &dyn Wire,
        search: &Search,
        choice: Choice<'_>,
    ) -> Result<Resolution, Fault> {
        let Choice { capture, nodes, suggestions, anchor, wary } = choice;
        let choice = json!({
            "revision": capture.revision, "nodes": nodes, "suggestions": suggestions, "anchor": anchor, "wary": wary,
        });
        wire.execute(script!("resolve"), json!([argument(search), choice])).await
    }
}
