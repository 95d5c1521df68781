//! WebDriver's scripts and screenshots, done through a page's DevTools socket.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::socket::Socket;
use super::values::{from_serialised, literal};
use crate::drivers::webdriver::wire::Wire;
use crate::engine::Fault;

/// How often a wait asks the driver for a dialog that opened before the socket did.
const DIALOG_POLL: Duration = Duration::from_millis(500);
const LONGEST_COMMAND: Duration = Duration::from_secs(30);
/// A window in the background may draw nothing until the driver brings it forward.
const LONGEST_SCREENSHOT: Duration = Duration::from_secs(2);
/// The page's objects that answers refer to, which it keeps until they are released.
const GROUP: &str = "locum";
const STALE: &str = "stale element reference";

/// The current window's page.
pub(super) struct Page<'a> {
    pub socket: &'a mut Socket,
    pub driver: &'a dyn Wire,
}

impl Page<'_> {
    /// The result of a command that was posted, or none if the browser refused it.
    pub async fn answer(&mut self, id: u64) -> Result<Option<Value>, Fault> {
        let late = || Fault::Transport(format!("no answer in {} s", LONGEST_COMMAND.as_secs()));
        self.answer_within(id, LONGEST_COMMAND).await.unwrap_or_else(|| Err(late()))
    }

    async fn answer_within(&mut self, id: u64, time: Duration) -> Option<Result<Option<Value>, Fault>> {
        let started = Instant::now();
        while started.elapsed() < time {
            if let Ok(answer) = tokio::time::timeout(DIALOG_POLL, self.socket.answer(id)).await {
                return Some(answer);
            }
            if let Err(fault) = self.driver.check_for_dialog().await {
                return Some(Err(fault));
            }
        }
        None
    }

    pub async fn call(&mut self, method: &str, parameters: &Value) -> Result<Option<Value>, Fault> {
        let id = self.socket.post(method, parameters).await?;
        self.answer(id).await
    }

    /// The viewport as a PNG in Base64, unless the driver must take it.
    pub async fn screenshot(&mut self) -> Result<Option<Value>, Fault> {
        let id = self.socket.post("Page.captureScreenshot", &json!({ "optimizeForSpeed": true })).await?;
        let taken = self.answer_within(id, LONGEST_SCREENSHOT).await.transpose()?.flatten();
        Ok(taken.and_then(|mut taken| taken.get_mut("data").map(Value::take)))
    }

    /// What a script returns in the top frame, unless the driver must run it.
    pub async fn execute(&mut self, script: &str, arguments: &Value) -> Result<Option<Value>, Fault> {
        let mut nodes = Vec::new();
        let Some(arguments) = literal(arguments, &mut nodes) else { return Ok(None) };
        let mut objects = Vec::new();
        for node in nodes {
            let resolved =
                self.call("DOM.resolveNode", &json!({ "backendNodeId": node, "objectGroup": GROUP })).await?;
            objects
                .push(json!({ "objectId": resolved.ok_or_else(|| Fault::of_driver(STALE, ""))?["object"]["objectId"] }));
        }
        let run = format!("(function () {{{script}}})(...{arguments})");
        let (method, mut parameters) = match objects.first() {
            None => ("Runtime.evaluate", json!({ "expression": run })),
            Some(first) => {
                let function = format!(
                    "(...nodes) => {{ for (const node of nodes) if (!node.isConnected) throw '{STALE}'; return {run} }}"
                );
                let call = json!({ "functionDeclaration": function, "objectId": first["objectId"], "arguments": objects });
                ("Runtime.callFunctionOn", call)
            }
        };
        parameters["objectGroup"] = GROUP.into();
        parameters["serializationOptions"] =
            json!({ "serialization": "deep", "additionalParameters": { "maxNodeDepth": 0 } });
        let mut answer = self.call(method, &parameters).await?.ok_or(Fault::Navigated)?;
        self.socket.post("Runtime.releaseObjectGroup", &json!({ "objectGroup": GROUP })).await?;
        if let Some(thrown) = answer.pointer("/exceptionDetails/exception") {
            let code = if thrown["value"] == STALE { STALE } else { "javascript error" };
            return Err(Fault::of_driver(code, thrown["description"].as_str().unwrap_or_default()));
        }
        let serialised = answer.pointer_mut("/result/deepSerializedValue").map(Value::take);
        Ok(serialised.and_then(|serialised| from_serialised(serialised, &self.socket.target)))
    }
}
