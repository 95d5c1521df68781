//! Keeping locum's own commands off the driver, which dismisses an open dialog at the start of each.
//!
//! A Chromium on this machine takes them through its DevTools socket. Elsewhere they go to the driver: if that
//! still [closes dialogs](crate::drivers::webdriver::dialogs), each after asking whether one is open.

mod page;
mod socket;
mod values;
mod watcher;

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use http::Method;
use serde_json::Value;
use tokio::sync::Mutex;

use self::page::Page;
use self::socket::Socket;
use self::watcher::Watcher;
use super::frame::SelectedFrame;
use crate::drivers::webdriver::wire::{Answer, Command, DEVTOOLS, Wire};
use crate::engine::{Fault, Traffic, Watch};
use crate::http_client::is_loopback;

const LONGEST_CONNECT: Duration = Duration::from_secs(5);
/// A find that takes longer has waited, for an element or a page, and what was seen beside it is out of date.
const EARLY_ANSWER_LASTS: Duration = Duration::from_millis(100);

/// One browser's side channel.
pub(crate) struct SideChannel {
    /// Whether a command of locum's own could close a dialog.
    closes_dialogs: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The browser's DevTools server, until it proves to be out of reach.
    address: Option<String>,
    /// That of the current window.
    socket: Option<Socket>,
    frame: SelectedFrame,
    /// Whether the driver has given an element id that DevTools' ids can be read from.
    shares_ids: bool,
    early: Option<EarlyCommand>,
    /// That of the current window, once its requests were asked for.
    watcher: Option<Watcher>,
    /// The driver's error, if a command of locum's own has made it close a dialog.
    closed_dialog: Option<Answer>,
}

/// A DevTools command that was sent beside the test's own.
struct EarlyCommand {
    body: Value,
    id: u64,
    sent: Instant,
}

impl SideChannel {
    pub fn of(capabilities: &Value, closes_dialogs: bool, frame: SelectedFrame) -> Self {
        // Behind a Selenium grid, "localhost" is the node.
        let is_on_grid = capabilities.get("se:cdp").is_some();
        let address = ["goog:chromeOptions", "ms:edgeOptions"]
            .into_iter()
            .find_map(|options| capabilities.get(options)?.get("debuggerAddress")?.as_str())
            .filter(|address| {
                !is_on_grid && address.rsplit_once(':').is_some_and(|(host, _)| is_loopback(host))
            });
        Self {
            closes_dialogs,
            state: Mutex::new(State { address: address.map(str::to_owned), frame, ..State::default() }),
        }
    }

    pub fn driver_closes_dialogs(&self) -> bool {
        self.closes_dialogs
    }

    /// Whether a command of locum's own would now go to a driver that closes dialogs.
    pub async fn may_close_dialog(&self) -> bool {
        let state = self.state.lock().await;
        self.closes_dialogs && !(state.socket.is_some() && state.frame.is_top() && state.shares_ids)
    }

    /// The driver's error, if a command of locum's own has closed a dialog since this was last called.
    pub async fn take_closed_dialog(&self) -> Option<Answer> {
        self.state.lock().await.closed_dialog.take()
    }

    /// Connects to the current window, unless that is done or cannot be.
    pub async fn connect(&self, driver: &dyn Wire) {
        let mut state = self.state.lock().await;
        if state
            .socket
            .take_if(|socket| matches!(socket.check_for_dialog(), Err(Fault::Transport(_))))
            .is_some()
        {
            state.early = None;
        }
        let Some(address) = state.address.clone().filter(|_| state.socket.is_none() && driver.is_local())
        else {
            return;
        };
        let Ok(window) = driver.get::<String>("window").await else { return };
        let opened = tokio::time::timeout(LONGEST_CONNECT, Socket::open(&address, window)).await;
        state.socket = opened.ok().and_then(Result::ok);
        if state.socket.is_none() {
            tracing::debug!(
                "the browser's DevTools socket is out of reach, so the driver carries locum's commands"
            );
            state.address = None;
        } else if !state.shares_ids && driver.check_for_dialog().await.is_ok() {
            // A session's first find may miss, and then no answer has shown the form of the driver's ids.
            if let Ok(answer) = driver.send(Method::GET, "element/active", None).await {
                state.learn_from(&answer);
            }
        }
    }

    /// Sends now the DevTools command that locum expects to need once the test's own has been answered.
    pub async fn send_early(&self, body: Value) {
        let State { socket: Some(socket), early, .. } = &mut *self.state.lock().await else { return };
        *early = None;
        if socket.check_for_dialog().is_ok()
            && let Ok(id) = socket.post(body["cmd"].as_str().unwrap_or_default(), &body["params"]).await
        {
            *early = Some(EarlyCommand { body, id, sent: Instant::now() });
        }
    }

    /// Follows the window that a test's command selects, and the elements that it gets.
    pub async fn follow(&self, command: Command<'_>, answer: &Answer) {
        if command.method == Method::GET {
            return;
        }
        let mut state = self.state.lock().await;
        match command.path {
            "window" => (state.socket, state.early, state.watcher) = (None, None, None),
            path if path.ends_with("element") || path.ends_with("elements") => state.learn_from(answer),
            _ => {}
        }
    }

    /// Reports the current window's requests. Those of a frame may be another target's, and do not count as seen.
    pub async fn watch(&self, traffic: &Arc<Traffic>, watch: Watch) -> bool {
        let mut state = self.state.lock().await;
        if let Some(watcher) = &state.watcher
            && watcher.flush().await
        {
            return state.frame.is_top();
        }
        let (Some(address), Some(socket)) = (state.address.clone(), &mut state.socket) else { return false };
        // A page with a dialog open would not answer.
        if socket.check_for_dialog().is_err() {
            return false;
        }
        state.watcher = Watcher::start(address, socket.target.clone(), Arc::clone(traffic), watch).await;
        state.watcher.is_some() && state.frame.is_top()
    }

    /// The way for locum's own commands.
    pub fn beside<'a>(&'a self, driver: &'a dyn Wire) -> impl Wire + 'a {
        SideWire { channel: self, driver }
    }
}

impl State {
    fn learn_from(&mut self, answer: &Answer) {
        if let (Some(frame), Some(socket)) = (values::frame_in(&answer.body), &self.socket) {
            self.shares_ids = true;
            self.frame.set_top(frame == socket.target);
        }
    }

    /// A command's value, unless the driver must be asked.
    async fn serve(&mut self, driver: &dyn Wire, path: &str, body: &Value) -> Result<Option<Value>, Fault> {
        let Some(socket) = &mut self.socket else { return Ok(None) };
        let mut page = Page { socket, driver };
        let early = self
            .early
            .take()
            .filter(|early| early.body == *body && early.sent.elapsed() < EARLY_ANSWER_LASTS);
        if let Some(early) = early {
            return page.answer(early.id).await?.map(Some).ok_or(Fault::Navigated);
        }
        page.socket.check_for_dialog()?;
        match path {
            "screenshot" => page.screenshot().await,
            DEVTOOLS => {
                let result = page.call(body["cmd"].as_str().unwrap_or_default(), &body["params"]).await?;
                result.map(Some).ok_or(Fault::Navigated)
            }
            "execute/sync" if self.frame.is_top() && self.shares_ids => {
                page.execute(body["script"].as_str().unwrap_or_default(), &body["args"]).await
            }
            _ => Ok(None),
        }
    }
}

struct SideWire<'a> {
    channel: &'a SideChannel,
    driver: &'a dyn Wire,
}

#[async_trait]
impl Wire for SideWire<'_> {
    async fn send(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Answer, Fault> {
        let mut state = self.channel.state.lock().await;
        match state.serve(self.driver, path, body.unwrap_or(&Value::Null)).await {
            Ok(Some(value)) => return Ok(Answer::success(value)),
            Ok(None) => {}
            // The window may have been closed. The driver knows.
            Err(Fault::Transport(cause)) => {
                tracing::debug!("{cause}");
                state.socket = None;
            }
            Err(fault) => return Err(fault),
        }
        if self.channel.closes_dialogs {
            self.driver.check_for_dialog().await?;
        }
        let answer = self.driver.send(method, path, body).await?;
        if answer.has_met_dialog() {
            state.closed_dialog = self.channel.closes_dialogs.then_some(answer);
            return Err(Fault::Dialog);
        }
        // A driver answers so when a dialog cuts a script short. None of locum's scripts does.
        if path == "execute/sync" && answer.value::<()>().is_ok() {
            return Err(Fault::Dialog);
        }
        state.learn_from(&answer);
        Ok(answer)
    }
}
