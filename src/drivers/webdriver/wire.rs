//! WebDriver commands and answers, whoever carries them.

use std::sync::LazyLock;

use async_trait::async_trait;
use bytes::Bytes;
use http::Method;
use regex::bytes::{Captures, Regex};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::engine::{CallStack, Caller, Fault};

/// The key of an element reference.
pub(crate) const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";
/// The key of a shadow root reference.
pub(crate) const SHADOW_ROOT: &str = "shadow-6066-11e4-a52e-4f735466cecf";

/// The script that turns locum off for the steps that follow.
pub(super) const PAUSE: &str = "locum:pause";
/// The script that turns it on again.
pub(super) const RESUME: &str = "locum:resume";

/// The path of chromedriver's command that passes one on to DevTools.
pub(crate) const DEVTOOLS: &str = "goog/cdp/execute";

/// Reads a browser's JSON. A page's text may hold half a surrogate pair, which JSON can spell and Rust cannot.
pub(crate) fn parse_json<T: DeserializeOwned>(json: &[u8]) -> serde_json::Result<T> {
    static ESCAPE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\(?:ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(?<half>ud[89a-f][0-9a-f]{2})|\\)")
            .ok()
    });
    serde_json::from_slice(json).or_else(|error| {
        let whole = |found: &Captures<'_>| found.name("half").map_or(&found[0], |_| &br"\ufffd"[..]).to_vec();
        serde_json::from_slice(&ESCAPE.as_ref().ok_or(error)?.replace_all(json, whole))
    })
}

/// A command that the test sent to one session.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Command<'a> {
    pub method: &'a Method,
    /// What follows `/session/{id}/`, such as `element`. It is empty for the session itself.
    pub path: &'a str,
    /// Null where there is none, or it is not JSON.
    pub body: &'a Value,
    /// Where in the suite it came from, if the client says.
    pub caller: Option<&'a Caller>,
    pub stack: &'a CallStack,
}

impl<'a> Command<'a> {
    pub fn route(&self) -> Vec<&'a str> {
        self.path.split('/').collect()
    }

    /// Whether it turns locum off, if it is one of the two scripts that turn it off and on.
    pub fn pauses(&self) -> Option<bool> {
        let script = self.body["script"].as_str().filter(|_| self.path.starts_with("execute/"))?.trim();
        [PAUSE, RESUME].contains(&script).then_some(script == PAUSE)
    }
}

/// A driver's answer, or one given in its place.
#[derive(Clone, Debug)]
pub(crate) struct Answer {
    pub status: u16,
    pub body: Bytes,
}

#[derive(Deserialize)]
struct Envelope<T> {
    value: T,
}

#[derive(Deserialize)]
struct ErrorBody {
    error: String,
    #[serde(default)]
    message: String,
}

impl Answer {
    pub fn success(value: Value) -> Self {
        Self { status: 200, body: json!({ "value": value }).to_string().into() }
    }

    /// `code` is one of WebDriver's, such as `no such element`.
    pub fn failure(status: u16, code: &str, message: &str) -> Self {
        let body = json!({ "value": { "error": code, "message": message, "stacktrace": "" } });
        Self { status, body: body.to_string().into() }
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Whether the driver refused the command because a dialog was open.
    pub fn has_met_dialog(&self) -> bool {
        !self.is_success() && self.value::<()>().is_err_and(|fault| fault.is("unexpected alert open"))
    }

    /// Its `value`, or the error that it reports.
    pub fn value<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        if self.is_success() {
            return Ok(parse_json::<Envelope<T>>(&self.body)?.value);
        }
        let ErrorBody { error, message } = parse_json::<Envelope<ErrorBody>>(&self.body)?.value;
        Err(Fault::of_driver(&error, &message))
    }
}

/// The codes that only say that the page has moved on.
const TRANSIENT: [&str; 6] = [
    "detached shadow root",
    "no such element",
    "no such frame",
    "no such window",
    "stale element reference",
    "unexpected alert open",
];

impl Fault {
    /// `code` is one of WebDriver's.
    pub fn of_driver(code: &str, message: &str) -> Self {
        Self::Driver {
            code: code.to_owned(),
            message: message.to_owned(),
            is_transient: TRANSIENT.contains(&code),
        }
    }

    /// Whether an element is not in the page, or no longer.
    pub fn is_missing_element(&self) -> bool {
        self.is("no such element") || self.is("stale element reference")
    }

    /// Whether the driver answered with this error code.
    pub fn is(&self, error: &str) -> bool {
        matches!(self, Self::Driver { code, .. } if code == error)
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        // The whole message can quote what the page holds.
        Self::Unreadable(format!("{:?} error at byte {}", error.classify(), error.column()))
    }
}

/// How locum sends commands of its own to the session that a test is using.
#[async_trait]
pub(crate) trait Wire: Send + Sync {
    /// `path` is what follows `/session/{id}/`.
    async fn send(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Answer, Fault>;

    /// Whether the driver is on this machine, and so is a browser that it says is on "localhost".
    fn is_local(&self) -> bool {
        false
    }
}

impl dyn Wire + '_ {
    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Fault> {
        self.send(Method::GET, path, None).await?.value()
    }

    pub async fn post<T: DeserializeOwned>(&self, path: &str, body: &Value) -> Result<T, Fault> {
        self.send(Method::POST, path, Some(body)).await?.value()
    }

    /// Fails if a dialog is open. Unlike most commands, this one leaves it so.
    pub async fn check_for_dialog(&self) -> Result<(), Fault> {
        let answer = self.send(Method::GET, "alert/text", None).await?;
        if answer.value::<String>().is_ok() { Err(Fault::Dialog) } else { Ok(()) }
    }

    /// Runs a script. Text goes in `arguments`, never in the script.
    pub async fn execute<T: DeserializeOwned>(&self, script: &str, arguments: Value) -> Result<T, Fault> {
        self.post("execute/sync", &json!({ "script": script, "args": arguments })).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_surrogate_pair_is_replaced_and_all_else_is_kept() {
        let read: String = parse_json(br#""\ud83d \uD83D\uDE00 \udc00\ud83d\ude00 \\ud83d""#).unwrap();
        assert_eq!(read, "\u{fffd} 😀 \u{fffd}😀 \\ud83d");
    }
}
