//! Chromium's DevTools protocol, through chromedriver.
//!
//! It runs a script in half the driver's own time, but only in the window's document, and with no elements.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::wire::{Fault, Wire};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SelectedFrame {
    Top,
    Inner,
    Unknown,
}

#[derive(Default)]
pub(super) struct DevTools {
    /// Whether the driver has the command. A grid may not pass it on.
    works: AtomicBool,
    /// Whether the session is known to be outside any frame.
    is_at_top: AtomicBool,
}

impl DevTools {
    pub fn of(capabilities: &Value) -> Self {
        Self { works: capabilities.get("goog:chromeOptions").is_some().into(), is_at_top: false.into() }
    }

    pub fn set_frame(&self, frame: SelectedFrame) {
        self.is_at_top.store(frame == SelectedFrame::Top, Relaxed);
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
        match wire.post("goog/cdp/execute", &json!({ "cmd": command, "params": parameters })).await {
            Err(fault @ Fault::Transport(_)) => Err(fault),
            answer => Ok(answer.ok()),
        }
    }

    /// What the script returns, or none if it must be run in the usual way.
    pub async fn execute<T: DeserializeOwned>(
        &self,
        wire: &dyn Wire,
        script: &str,
        arguments: &Value,
    ) -> Result<Option<T>, Fault> {
        if !self.works.load(Relaxed) || !self.is_at_top.load(Relaxed) {
            return Ok(None);
        }
        // JSON is a JavaScript literal, so its texts stay text.
        let expression = format!("(function () {{{script}}})(...{arguments})");
        let command = json!({ "cmd": "Runtime.evaluate", "params": { "expression": expression, "returnByValue": true } });
        match wire.post::<Value>("goog/cdp/execute", &command).await {
            Ok(mut answer) => {
                Ok(answer.pointer_mut("/result/value").and_then(|value| T::deserialize(value.take()).ok()))
            }
            Err(fault @ Fault::Transport(_)) => Err(fault),
            Err(fault) => {
                self.works.store(fault.is_passing(), Relaxed);
                Ok(None)
            }
        }
    }
}
