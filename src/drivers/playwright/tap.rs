//! The line to the tap in Playwright's process, which holds the client's calls and their replies until it is told what to do.
//!
//! Each line is JSON. `locum_playwright.cjs` is the other end.

use std::collections::HashMap;
use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::engine::Fault;

/// Even a large page on a busy machine answers sooner.
const PATIENCE: Duration = Duration::from_secs(15);
/// Words of an error which says only that the page has moved on.
const PASSING: [&str; 7] =
    ["closed", "destroyed", "detached", "navigat", "find frame", "Timeout", "Cannot find context"];

/// What the tap says.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Heard {
    /// The client has made a call, which waits to be sent.
    Call(Call),
    /// The server has answered a call: the client's, or one of locum's own.
    Reply { number: String, message: Value },
    /// The server has told the client of something.
    Event(Message),
}

#[derive(Deserialize)]
pub(super) struct Call {
    pub number: String,
    pub message: Message,
    #[serde(default)]
    pub sender: Sender,
}

/// A call or an event of Playwright's protocol.
#[derive(Deserialize)]
pub(super) struct Message {
    /// The object that it is for, or from.
    pub guid: String,
    pub method: String,
    #[serde(default)]
    pub params: Value,
    #[serde(default)]
    pub metadata: Value,
}

/// What the hooks know of the test that made a call.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Sender {
    pub test: Option<String>,
    /// Each line as `file:line`, the innermost first.
    pub stack: Vec<String>,
    pub is_teardown: bool,
}

/// The server's reply to a call, once it comes.
pub(super) type Awaited = oneshot::Receiver<Value>;

#[derive(Default)]
pub(super) struct Tap {
    awaited: Mutex<HashMap<String, oneshot::Sender<Value>>>,
    asked: AtomicU64,
}

impl Tap {
    fn awaited(&self) -> MutexGuard<'_, HashMap<String, oneshot::Sender<Value>>> {
        self.awaited.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(line: &Value) {
        // A tap that has gone closes this process's input too.
        let _ = std::io::stdout().write_all(format!("{line}\n").as_bytes());
    }

    fn expect(&self, number: &str) -> Awaited {
        let (give, given) = oneshot::channel();
        self.awaited().insert(number.to_owned(), give);
        given
    }

    pub fn replied(&self, number: &str, message: Value) {
        if let Some(give) = self.awaited().remove(number) {
            let _ = give.send(message);
        }
    }

    /// No more replies will come.
    pub fn hang_up(&self) {
        self.awaited().clear();
    }

    /// Lets a call go to the server, with these of its parameters changed.
    pub fn send(&self, call: &Call, changed: &Value) -> Awaited {
        let reply = self.expect(&call.number);
        Self::write(&json!({ "send": call.number, "params": changed }));
        reply
    }

    /// Answers a call: with the server's reply, or with `instead`.
    pub fn deliver(&self, call: &Call, instead: Option<Value>) {
        self.awaited().remove(&call.number);
        Self::write(&json!({ "deliver": call.number, "message": instead }));
    }

    /// Makes a call of locum's own, which the client never hears of.
    pub fn post(&self, guid: &str, method: &str, mut params: Value) -> Awaited {
        let number = format!("own {}", self.asked.fetch_add(1, Relaxed));
        let (reply, timeout) = (self.expect(&number), PATIENCE.as_millis());
        // Before 1.62, a timeout is a parameter.
        params["timeout"] = json!(timeout);
        let metadata = json!({ "internal": true, "timeout": timeout });
        let message = json!({ "guid": guid, "method": method, "params": params, "metadata": metadata });
        Self::write(&json!({ "ask": number, "message": message }));
        reply
    }

    /// The same, with its result.
    pub async fn ask(&self, guid: &str, method: &str, params: Value) -> Result<Value, Fault> {
        let reply = tokio::time::timeout(PATIENCE, self.post(guid, method, params)).await;
        let mut reply = reply.ok().and_then(Result::ok).ok_or(Fault::Navigated)?;
        if reply["error"].is_null() {
            return Ok(reply["result"].take());
        }
        let text = |name: &str| reply["error"]["error"][name].as_str().unwrap_or_default().to_owned();
        let (code, message) = (text("name"), text("message"));
        Err(Fault::Driver { is_transient: PASSING.iter().any(|word| message.contains(word)), code, message })
    }
}

/// A reply that fails a call.
pub(super) fn failure(reason: &str) -> Value {
    let message = format!("locum: {}", crate::engine::printable(reason));
    json!({ "error": { "error": { "name": "Error", "message": message, "stack": "" } }, "errorDetails": { "customErrorMessage": message } })
}
