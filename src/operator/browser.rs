//! A headless browser of the operator's own. It acts with the commands that a written test sends.

use std::time::{Duration, Instant};

use async_trait::async_trait;
use http::Method;
use locum_strategies::locator::Locator;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use super::step::{Action, Check, Claim, Target};
use super::variables::Variables;
use crate::Config;
use crate::drivers::webdriver::proxy::{Upstream, start_headless};
use crate::drivers::webdriver::wire::{Answer, Command, ELEMENT, Wire};
use crate::engine::{CallStack, Fault};
use crate::screen::ScreenCommands;
use crate::screen::keyboard::typing;

/// The size of the window, here and in the tests that are written.
pub(super) const WINDOW: (u32, u32) = (1280, 900);
/// How far one step of scrolling goes: most of a screen.
pub(super) const SCROLL: u32 = WINDOW.1 * 2 / 3;
/// How long a page is given to show what is wanted, here and in those tests.
pub(super) const PATIENCE: Duration = Duration::from_secs(20);
pub(super) const POLL: Duration = Duration::from_millis(100);
/// Gives a date field its value, in a way that a framework notices.
pub(super) const SET_DATE: &str = "const [field, date] = arguments; \
    Reflect.set(HTMLInputElement.prototype, 'value', date, field); \
    for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true }));";
const COMMAND_TIMEOUT: Duration = Duration::from_secs(90);
/// A page has settled once it has not changed for this long. One with a clock never does.
const QUIET: Duration = Duration::from_millis(500);
const LONGEST_SETTLING: Duration = Duration::from_secs(5);
/// Control or Command with A, and then the key that lets go of it. A framework does not notice Element Clear.
const SELECT_ALL: &str = if cfg!(target_os = "macos") { "\u{e03d}a\u{e000}" } else { "\u{e009}a\u{e000}" };

/// What tells whether the page has changed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Pulse {
    Moving,
    Still(i64),
    /// The browser's own dialog is open, and says this.
    Dialog(String),
}

pub(super) struct Browser {
    session: Session,
    screen: ScreenCommands,
}

struct Session {
    upstream: Upstream,
    id: String,
}

#[async_trait]
impl Wire for Session {
    async fn send(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Answer, Fault> {
        self.upstream.wire(COMMAND_TIMEOUT).send(method, &format!("session/{}/{path}", self.id), body).await
    }
}

/// It answers searches of the screen, as the proxy does.
#[async_trait]
impl Wire for Browser {
    async fn send(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Answer, Fault> {
        let stack = &CallStack::Unknown;
        let command =
            Command { method: &method, path, body: body.unwrap_or(&Value::Null), caller: None, stack };
        match self.screen.answer(command, &self.session).await {
            Some(answer) => Ok(answer),
            None => self.session.send(method, path, body).await,
        }
    }
}

impl Browser {
    pub async fn start(upstream: Upstream, config: &Config) -> Result<Self, Fault> {
        let (id, capabilities) = start_headless(&upstream.wire(COMMAND_TIMEOUT)).await?;
        Ok(Self {
            session: Session { upstream, id },
            screen: ScreenCommands::new(config.clone(), &capabilities),
        })
    }

    pub async fn open(&self, address: &Url) -> Result<(), Fault> {
        self.post("window/rect", json!({ "width": WINDOW.0, "height": WINDOW.1 })).await?;
        self.post("url", json!({ "url": address.as_str() })).await.map(drop)
    }

    pub async fn quit(self) {
        // A browser that has crashed is gone already.
        let _ = self.session.send(Method::DELETE, "", None).await;
    }

    pub fn wire(&self) -> &dyn Wire {
        self
    }

    pub async fn post(&self, path: &str, body: Value) -> Result<Value, Fault> {
        self.wire().post(path, &body).await
    }

    /// Something about an element, such as its `text`.
    pub async fn ask(&self, element: &Value, what: &str) -> Result<Value, Fault> {
        self.wire().get(&path_of(element, what)).await
    }

    /// Calls a function of `pointer.js` or `state.js`.
    pub async fn call<T: DeserializeOwned>(
        &self,
        function: &'static str,
        arguments: Value,
    ) -> Result<T, Fault> {
        let functions = concat!(include_str!("../drivers/scripts/state.js"), include_str!("pointer.js"));
        self.wire().execute(&format!("{functions}return {function}(...arguments)"), arguments).await
    }

    /// Does something in a frame, and comes back to the top unless a dialog has opened.
    pub async fn within<T>(
        &self,
        frames: &[Locator],
        work: impl Future<Output = Result<T, Fault>>,
    ) -> Result<T, Fault> {
        let done = async {
            for frame in frames {
                self.post("frame", json!({ "id": self.post("element", json!(frame)).await? })).await?;
            }
            work.await
        };
        let done = done.await;
        if !frames.is_empty() {
            let _ = self.post("frame", json!({ "id": null })).await;
        }
        done
    }

    pub async fn pulse(&self) -> Result<Pulse, Fault> {
        match self.call::<Option<i64>>("pulse", json!([])).await {
            Err(fault) if fault.is("unexpected alert open") => {
                Ok(Pulse::Dialog(self.wire().get("alert/text").await?))
            }
            // The document was unloaded under the script.
            Err(fault) if fault.is("javascript error") || fault.is("timeout") => Ok(Pulse::Moving),
            digest => Ok(digest?.map_or(Pulse::Moving, Pulse::Still)),
        }
    }

    /// The page's pulse once it has stopped changing. `watch` is called at each change on the way.
    pub async fn settled(&self, mut watch: impl AsyncFnMut()) -> Result<Pulse, Fault> {
        let (started, mut changed, mut pulse) = (Instant::now(), Instant::now(), Pulse::Moving);
        while (changed.elapsed() < QUIET || pulse == Pulse::Moving) && started.elapsed() < LONGEST_SETTLING {
            let now = self.pulse().await?;
            if now != pulse || now == Pulse::Moving {
                watch().await;
                (changed, pulse) = (Instant::now(), now);
            }
            tokio::time::sleep(POLL).await;
        }
        Ok(pulse)
    }

    /// Whether the page changes within this time.
    pub async fn changes_from(&self, pulse: &Pulse, time: Duration) -> Result<bool, Fault> {
        within_time(time, async || Ok(self.pulse().await? != *pulse)).await
    }

    pub async fn act(
        &self,
        variables: &Variables,
        action: &Action,
        target: Option<&Target>,
    ) -> Result<(), Fault> {
        let Some(target) = target else {
            match action {
                Action::Press(key) => self.post("actions", typing(key.code())).await?,
                Action::Scroll => self.wire().execute("scrollBy(0, arguments[0])", json!([SCROLL])).await?,
                Action::Dismiss => self.post("alert/dismiss", json!({})).await?,
                Action::Accept(text) => {
                    if let Some(text) = text {
                        self.post("alert/text", json!({ "text": variables.expand(text) })).await?;
                    }
                    self.post("alert/accept", json!({})).await?
                }
                _ => Value::Null,
            };
            // A dialog that a frame opened has kept the driver there.
            return self.post("frame", json!({ "id": null })).await.map(drop).or(Ok(()));
        };
        let work = async {
            let mut element = self.post("element", json!(target.locator)).await?;
            match action {
                Action::Type(text) => {
                    let keys = [if target.is_on_screen() { "" } else { SELECT_ALL }, &variables.expand(text)]
                        .concat();
                    return self.post(&path_of(&element, "value"), json!({ "text": keys })).await;
                }
                Action::Date(date) => return self.wire().execute(SET_DATE, json!([element, date])).await,
                Action::Choose(text) => {
                    let option =
                        "return [...arguments[0].options].find((option) => option.text === arguments[1])";
                    element = self.wire().execute(option, json!([element, text])).await?;
                }
                _ => {}
            }
            self.post(&path_of(&element, "click"), json!({})).await
        };
        self.within(&target.frames, work).await.map(drop)
    }

    /// Whether a check holds now. It sends no find, so that one which the test does not keep leaves no baseline.
    pub async fn holds(&self, variables: &Variables, Check { target, that }: &Check) -> Result<bool, Fault> {
        let work = async {
            if target.is_on_screen() {
                return Ok(self.post("elements", json!(target.locator)).await? != json!([]));
            }
            let find = "((locator) => matchesOf(locator, document))";
            for element in self.call::<Vec<Value>>(find, json!([target.locator])).await? {
                let holds = match that {
                    Claim::Shows(text) | Claim::Lacks(text) | Claim::Paints(text) => self
                        .ask(&element, "text")
                        .await?
                        .as_str()
                        .is_some_and(|it| it.contains(&variables.expand(text))),
                    Claim::Holds(text) => self.ask(&element, "property/value").await? == **text,
                    Claim::Ticked(is_on) => {
                        let is_marked = self.ask(&element, "attribute/aria-checked").await? == "true";
                        (is_marked || self.ask(&element, "selected").await? == true) == *is_on
                    }
                };
                if holds {
                    return Ok(!matches!(that, Claim::Lacks(_)));
                }
            }
            Ok(matches!(that, Claim::Lacks(_)))
        };
        self.within(&target.frames, work)
            .await
            .or_else(|fault| if is_too_early(&fault) { Ok(false) } else { Err(fault) })
    }
}

fn path_of(element: &Value, what: &str) -> String {
    format!("element/{}/{what}", element[ELEMENT].as_str().unwrap_or_default())
}

/// Whether a test would try again.
pub(super) fn is_too_early(fault: &Fault) -> bool {
    let codes = [
        "element click intercepted",
        "element not interactable",
        "no such alert",
        "no such frame",
        "unexpected alert open",
        "javascript error",
    ];
    fault.is_missing_element() || codes.iter().any(|code| fault.is(code))
}

/// Whether an attempt succeeds within this time.
pub(super) async fn within_time(
    time: Duration,
    mut attempt: impl AsyncFnMut() -> Result<bool, Fault>,
) -> Result<bool, Fault> {
    let started = Instant::now();
    loop {
        match attempt().await {
            Ok(true) => return Ok(true),
            Err(fault) if !is_too_early(&fault) => return Err(fault),
            _ if started.elapsed() > time => return Ok(false),
            _ => tokio::time::sleep(POLL).await,
        }
    }
}
