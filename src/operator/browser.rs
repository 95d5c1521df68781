//! A headless browser of the operator's own.

use std::time::{Duration, Instant};

use async_trait::async_trait;
use http::Method;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use crate::Config;
use crate::drivers::webdriver::proxy::{Upstream, start_headless};
use crate::drivers::webdriver::wire::{Answer, Command, Wire};
use crate::engine::{CallStack, Fault};
use crate::screen::ScreenCommands;

/// The size of the window, here and in the tests that are written.
pub(super) const WINDOW: (u32, u32) = (1280, 900);
/// How long a page is given to show what is wanted, here and in those tests.
pub(super) const PATIENCE: Duration = Duration::from_secs(20);
pub(super) const POLL: Duration = Duration::from_millis(100);
const COMMAND_TIMEOUT: Duration = Duration::from_secs(90);
/// A page has settled once it has not changed for this long. One with a clock never does.
const QUIET: Duration = Duration::from_millis(500);
const LONGEST_SETTLING: Duration = Duration::from_secs(5);

/// All that tells whether a step changed something. It is not redacted.
#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize)]
pub(super) struct PageState {
    pub address: String,
    is_loaded: bool,
    pub text: String,
    /// Its headings and messages.
    pub news: String,
    pub complaints: Vec<String>,
    digest: i64,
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
        let command = Command {
            method: &method,
            path,
            body: body.unwrap_or(&Value::Null),
            caller: None,
            stack: &CallStack::Unknown,
        };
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

    /// Calls a function of `page.js`.
    pub async fn call<T: DeserializeOwned>(
        &self,
        function: &'static str,
        arguments: Value,
    ) -> Result<T, Fault> {
        let functions = concat!(include_str!("../drivers/scripts/state.js"), include_str!("page.js"));
        self.wire().execute(&format!("{functions}return {function}(...arguments)"), arguments).await
    }

    pub async fn state(&self) -> Result<PageState, Fault> {
        match self.call("pageState", json!([])).await {
            // The document was unloaded under the script.
            Err(fault) if fault.is("javascript error") || fault.is("timeout") => Ok(PageState::default()),
            state => state,
        }
    }

    /// The page's state once it has stopped changing.
    pub async fn settled(&self) -> Result<PageState, Fault> {
        self.settled_watching(|_| {}).await
    }

    /// The same, and `watch` is shown each state on the way.
    pub async fn settled_watching(&self, mut watch: impl FnMut(&PageState)) -> Result<PageState, Fault> {
        let (started, mut changed, mut state) = (Instant::now(), Instant::now(), self.state().await?);
        watch(&state);
        while (changed.elapsed() < QUIET || !state.is_loaded) && started.elapsed() < LONGEST_SETTLING {
            tokio::time::sleep(POLL).await;
            let now = self.state().await?;
            if now != state {
                watch(&now);
                (changed, state) = (Instant::now(), now);
            }
        }
        Ok(state)
    }

    /// Whether the page leaves a state within this time.
    pub async fn changes_from(&self, state: &PageState, time: Duration) -> Result<bool, Fault> {
        let started = Instant::now();
        while self.state().await? == *state {
            if started.elapsed() > time {
                return Ok(false);
            }
            tokio::time::sleep(POLL).await;
        }
        Ok(true)
    }
}
