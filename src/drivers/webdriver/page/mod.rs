//! Scenes from a document, through a few scripts.

mod devtools;
mod script_files;

use std::hash::{BuildHasher, RandomState};

use async_trait::async_trait;
use locum_strategies::locator::named_in_styles;
use locum_strategies::page::scene::{MAX_DEPTH, MAX_NODES};
use serde::Deserialize;
use serde_json::{Value, json};

use self::devtools::{DevTools, SelectedFrame};
use self::script_files::ScriptFiles;
use super::{Capture, ChosenNodes, FindRequest, QuickCheck, Resolution, Scripts, Surface};
use crate::drivers::webdriver::wire::{Fault, Wire};

/// The function `$name`, from the file of that name, as the body of a WebDriver script, after any files that it needs.
macro_rules! script {
    ($name:literal $(, $needed:literal)*) => {
        concat!(
            include_str!("state.js"),
            $(include_str!($needed),)*
            include_str!(concat!($name, ".js")),
            "return ",
            $name,
            "(...arguments)"
        )
    };
}

/// The driver looks each element of a script's arguments up, so a script is given only a few.
const MOST_CHECKED: usize = 8;

/// A browser's page, or a web view.
#[derive(Default)]
pub(crate) struct Web {
    devtools: DevTools,
    script_files: ScriptFiles,
    is_firefox: bool,
}

impl Web {
    pub fn new(capabilities: &Value) -> Self {
        let is_firefox = capabilities.get("moz:geckodriverVersion").is_some();
        Self { devtools: DevTools::of(capabilities), is_firefox, ..Self::default() }
    }

    /// The DevTools command that checks a find if it matches. It needs nothing of the driver's answer.
    pub fn check_of_a_match(&self, request: &FindRequest) -> Option<Value> {
        let arguments = json!([argument(request), if request.plural { MOST_CHECKED } else { 1 }]);
        request.root.is_null().then(|| self.devtools.script_command(script!("check"), &arguments))?
    }

    /// Notes that the test has selected a frame. The next check finds out which.
    pub fn changed_frame(&self) {
        self.devtools.set_frame(SelectedFrame::Unknown);
    }

    /// Notes that the test has opened an address, which selects the top frame.
    pub fn navigated(&self) {
        self.devtools.set_frame(SelectedFrame::Top);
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

/// The page's own `Math.random` may be seeded, and a call would shift its sequence.
fn random_name() -> String {
    format!("{:x}", RandomState::new().hash_one(()))
}

fn argument(request: &FindRequest) -> Value {
    let FindRequest { locator, root, plural, keyed, counts_places, test_ids } = request;
    json!({ "locator": locator, "root": root, "plural": plural, "keyed": keyed, "counts_places": counts_places, "test_ids": test_ids })
}

#[async_trait]
impl Surface for Web {
    fn pictures_whole_pages(&self) -> bool {
        self.is_firefox
    }

    async fn check(
        &self,
        wire: &dyn Wire,
        request: &FindRequest,
        matches: &[Value],
    ) -> Result<QuickCheck, Fault> {
        let first = &matches[..matches.len().min(MOST_CHECKED)];
        if !first.is_empty()
            && let Some(command) = self.check_of_a_match(request)
            && let Some(check) = self.devtools.execute(wire, &command).await?
        {
            return Ok(check);
        }
        let mut check: QuickCheck =
            match wire.execute(script!("check"), json!([argument(request), first])).await {
                // The match has already been replaced, and it still counts as one.
                Err(fault) if fault.is("stale element reference") && !first.is_empty() => {
                    let request = FindRequest { root: Value::Null, ..request.clone() };
                    wire.execute(script!("check"), json!([argument(&request), []])).await?
                }
                check => check?,
            };
        self.devtools.set_frame(if check.frame.is_some() {
            SelectedFrame::Inner
        } else {
            SelectedFrame::Top
        });
        // A frame of another origin may not read the window's address.
        if check.address.is_empty() {
            check.address = wire.get("url").await?;
        }
        Ok(check)
    }

    async fn shows(&self, wire: &dyn Wire, document: &str) -> Result<bool, Fault> {
        wire.execute(script!("shows"), json!([document])).await
    }

    async fn capture(
        &self,
        wire: &dyn Wire,
        request: &FindRequest,
        matches: &[Value],
        private: &[String],
    ) -> Result<Capture, Fault> {
        let names = if matches.is_empty() { named_in_styles(&request.locator) } else { Vec::new() };
        let limits = json!({
            "revision": random_name(), "nodes": MAX_NODES, "depth": MAX_DEPTH, "private": private, "names": names, "test_ids": request.test_ids,
        });
        let matches = if matches.len() > MOST_CHECKED {
            json!({ "locator": request.locator, "count": matches.len() })
        } else {
            json!(matches)
        };
        // One string crosses the driver much faster than the objects in it.
        let text: String = wire
            .execute(
                script!("capture", "viewport.js", "shadow.js", "styled.js"),
                json!([request.root, matches, limits]),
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

    async fn scripts(&self, wire: &dyn Wire) -> Result<Scripts, Fault> {
        #[derive(Deserialize)]
        struct InDocument {
            inline: String,
            has_files: bool,
        }
        let InDocument { inline, has_files } = wire.execute(script!("scripts"), json!([])).await?;
        let mut texts = vec![inline.into()];
        let is_all = !has_files || self.script_files.read(&self.devtools, wire, &mut texts).await?;
        Ok(Scripts { texts, is_all })
    }

    async fn resolve(
        &self,
        wire: &dyn Wire,
        request: &FindRequest,
        chosen: ChosenNodes<'_>,
    ) -> Result<Resolution, Fault> {
        let ChosenNodes { capture, nodes, suggestions, is_heal, if_changed } = chosen;
        let chosen = json!({
            "revision": capture.revision, "nodes": nodes, "suggestions": suggestions, "is_heal": is_heal, "if_changed": if_changed,
        });
        wire.execute(script!("resolve"), json!([argument(request), chosen])).await
    }
}
