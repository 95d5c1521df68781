//! Chromium's DevTools protocol, by chromedriver's command for it, which the side channel may answer.
//!
//! It runs a script in half the driver's own time, but only in the window's document, and with no elements.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::drivers::webdriver::frame::SelectedFrame;
use crate::drivers::webdriver::wire::{DEVTOOLS, Wire};
use crate::engine::Fault;

#[derive(Default)]
pub(super) struct DevTools {
    /// Whether the driver has the command. A grid may not pass it on.
    works: AtomicBool,
    pub frame: SelectedFrame,
}

impl DevTools {
    pub fn new(works: bool, frame: SelectedFrame) -> Self {
        Self { works: works.into(), frame }
    }

    /// The answer to a command of the DevTools protocol, unless the browser has none to give.
    pub async fn send<T: DeserializeOwned>(
        &self,
        wire: &dyn Wire,
        command: &str,
        parameters: Value,
    ) -> Result<Option<T>, Fault> {
        if !self.works.load(Relaxed) {
            return Ok(None);
        }
        match wire.post(DEVTOOLS, &json!({ "cmd": command, "params": parameters })).await {
            Err(fault @ (Fault::Transport(_) | Fault::Dialog)) => Err(fault),
            answer => Ok(answer.ok()),
        }
    }

    /// The command that runs a script, unless it must be run in the usual way.
    pub fn script_command(&self, script: &str, arguments: &Value) -> Option<Value> {
        (self.works.load(Relaxed) && self.frame.is_top()).then(|| {
            // JSON is a JavaScript literal, so its texts stay text.
            let expression = format!("(function () {{{script}}})(...{arguments})");
            json!({ "cmd": "Runtime.evaluate", "params": { "expression": expression, "returnByValue": true } })
        })
    }

    /// What the script of such a command returns, or none if it must be run in the usual way.
    pub async fn execute<T: DeserializeOwned>(
        &self,
        wire: &dyn Wire,
        command: &Value,
    ) -> Result<Option<T>, Fault> {
        match wire.post::<Value>(DEVTOOLS, command).await {
            Ok(mut answer) => {
                Ok(answer.pointer_mut("/result/value").and_then(|value| T::deserialize(value.take()).ok()))
            }
            Err(fault @ (Fault::Transport(_) | Fault::Dialog)) => Err(fault),
            Err(fault) => {
                self.works.store(fault.is_transient(), Relaxed);
                Ok(None)
            }
        }
    }
}
