//! A frame of Playwright's as the engine's [`Page`].

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use async_trait::async_trait;
use image::RgbImage;
use locum_strategies::locator::Locator;
use locum_strategies::locator::playwright::adopted;
use locum_strategies::vision::{decode, flatten};
use serde_json::{Value, json};

use super::arm;
use super::devtools::Reach;
use super::objects::Window;
use super::tap::Tap;
use crate::drivers::document::{Document, argument, random_name, script};
use crate::drivers::webdriver::references::{elements_in, reference, references};
use crate::drivers::webdriver::screenshot::from_base64;
use crate::drivers::webdriver::wire::{ELEMENT, parse_json};
use crate::engine::{
    Capture, ChosenNodes, Element, EncodedImage, Extent, Fault, FindRequest, Page, QuickCheck, Resolution,
    Scripts, Traffic, Watch,
};

/// Each suggestion that is tried is a call.
const MOST_TRIED: usize = 16;

/// The document that one hop of a selector searches.
pub(super) struct FramePage<'a> {
    pub tap: &'a Tap,
    pub window: &'a Window,
    /// The frame in which the selector starts.
    pub frame: &'a str,
    /// The hops that lead from there to this document.
    pub way: Vec<String>,
}

struct Png(String);

impl EncodedImage for Png {
    fn pixels(&self) -> Option<RgbImage> {
        Some(flatten(&decode(&from_base64(&self.0).ok()?).ok()?))
    }
}

impl<'a> FramePage<'a> {
    /// A window's own document.
    pub fn of(tap: &'a Tap, window: &'a Window) -> Self {
        Self { tap, window, frame: &window.main_frame, way: Vec::new() }
    }

    async fn ask(&self, guid: &str, method: &str, params: Value) -> Result<Value, Fault> {
        if self.window.open_dialogs.load(Relaxed) > 0 {
            return Err(Fault::Dialog);
        }
        self.tap.ask(guid, method, params).await
    }

    fn selector(&self, last: &str) -> String {
        arm::through(self.way.iter().map(String::as_str).chain([last]))
    }

    /// Runs a script, whose `this` is what `selector` matches.
    async fn evaluate(&self, selector: Option<&str>, script: &str, given: Value) -> Result<Value, Fault> {
        let call = json!({ "given": given, "key": ELEMENT, "start": random_name() }).to_string();
        let (parameters, found) = if selector.is_some() { ("found, call", ", found") } else { ("call", "") };
        let named = include_str!("../scripts/named.js");
        let expression =
            format!("({parameters}) => {{{named} return named(function () {{{script}}}, call{found}); }}");
        let mut params = json!({ "expression": expression, "isFunction": true, "arg": { "value": { "s": call }, "handles": [] } });
        let method = match selector {
            Some(selector) => {
                params["selector"] = self.selector(selector).into();
                "evalOnSelectorAll"
            }
            None => "evaluateExpression",
        };
        let result = self.ask(self.frame, method, params).await?;
        parse_json(result["value"]["s"].as_str().ok_or(Fault::Navigated)?.as_bytes()).map_err(Fault::from)
    }

    /// All that a locator matches.
    pub async fn matches(&self, locator: &Locator) -> Result<Vec<Element>, Fault> {
        Ok(elements_in(&self.evaluate(Some(&adopted(locator).value), "return this", json!([])).await?))
    }

    /// Whether a selector matches. It is quicker than a find, and the page cannot see it.
    pub async fn has(&self, selector: &str) -> Result<bool, Fault> {
        let counted =
            self.ask(self.frame, "queryCount", json!({ "selector": self.selector(selector) })).await?;
        Ok(counted["value"].as_f64().is_some_and(|count| count > 0.0))
    }

    /// Whether a user could operate an element now.
    pub async fn is_ready(&self, element: &Element) -> bool {
        self.run(script!("ready"), json!([reference(element)])).await.is_ok_and(|ready| ready == true)
    }

    /// Tells an arm what to give. Unless the test's own matches `come_first`, they are held back.
    pub async fn bind(&self, arm: u64, stand_ins: &[Element], come_first: bool) -> Result<(), Fault> {
        self.run(script!("bind"), json!([arm, references(stand_ins), come_first])).await.map(drop)
    }

    fn reach(&self) -> Reach<'_> {
        let Window { devtools, context, guid, .. } = self.window;
        Reach { devtools, tap: self.tap, context: &context.guid, page: guid }
    }
}

#[async_trait]
impl Document for FramePage<'_> {
    async fn run(&self, script: &str, arguments: Value) -> Result<Value, Fault> {
        if self.way.is_empty() {
            return self.evaluate(None, script, arguments).await;
        }
        // Where the frame has gone, the script would run in the one around it.
        let guarded = format!("if (!this.length) return {{ has_no_frame: true }}; {script}");
        let result = self.evaluate(Some(arm::ROOT), &guarded, arguments).await?;
        if result["has_no_frame"] == true { Err(Fault::Navigated) } else { Ok(result) }
    }

    async fn devtools(&self, command: &str, parameters: Value) -> Result<Option<Value>, Fault> {
        Ok(self.reach().send(command, parameters).await)
    }
}

#[async_trait]
impl Page for FramePage<'_> {
    async fn find(&self, request: &FindRequest) -> Result<Vec<Element>, Fault> {
        let mut all = self.matches(&request.locator).await?;
        all.truncate(if request.plural { usize::MAX } else { 1 });
        Ok(all)
    }

    async fn check(
        &self,
        request: &FindRequest,
        matches: &[Element],
        pin: Option<u64>,
    ) -> Result<QuickCheck, Fault> {
        let arguments = json!([argument(request), references(matches), pin]);
        let mut check: QuickCheck = <dyn Document>::result(self, script!("check"), arguments).await?;
        // A frame of another origin may not read the window's address.
        if check.address.is_empty() {
            check.address = self.window.addresses_since(0).pop().unwrap_or_default();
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
        let mut capture = <dyn Document>::capture(self, request, references(matches), private).await?;
        Arc::make_mut(&mut capture.scene).is_pierced = true;
        Ok(capture)
    }

    async fn screenshot(&self, _: Extent) -> Result<Box<dyn EncodedImage>, Fault> {
        // To hide the caret, Playwright would change the page's styles.
        let taken =
            self.ask(&self.window.guid, "screenshot", json!({ "type": "png", "caret": "initial" })).await?;
        Ok(Box::new(Png(taken["binary"].as_str().unwrap_or_default().to_owned())))
    }

    async fn scripts(&self) -> Result<Scripts, Fault> {
        self.window.script_files.of(self).await
    }

    /// Only Playwright can run its selectors, so they are tried here, and not by the script.
    async fn resolve(&self, request: &FindRequest, chosen: ChosenNodes<'_>) -> Result<Resolution, Fault> {
        if chosen.pin.is_some() && !self.matches(&request.locator).await?.is_empty() {
            return Ok(Resolution::Arrived);
        }
        let suggestions = chosen.suggestions;
        let mut resolution =
            <dyn Document>::resolve(self, request, ChosenNodes { suggestions: &[], ..chosen }).await?;
        if let Resolution::Found { elements, suggestion, .. } = &mut resolution {
            let last = suggestions.last().filter(|_| suggestions.len() > MOST_TRIED);
            for one in suggestions.iter().take(MOST_TRIED).chain(last) {
                if self.matches(&one.locator).await.is_ok_and(|found| found == *elements) {
                    *suggestion = Some(one.locator.clone());
                    break;
                }
            }
        }
        Ok(resolution)
    }

    async fn watch(&self, traffic: &Arc<Traffic>, watch: Watch) -> bool {
        self.reach().watch(traffic, watch).await
    }
}
