//! Which frame the test has selected.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use http::Method;
use serde_json::Value;

use super::wire::{Answer, Command};

/// Whether a session is known to be outside any frame. DevTools can serve it only then. Its clones are one.
#[derive(Clone, Default)]
pub(crate) struct SelectedFrame(Arc<AtomicBool>);

impl SelectedFrame {
    pub fn is_top(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// Notes what a script or an element's id has shown.
    pub fn set_top(&self, is_top: bool) {
        self.0.store(is_top, Relaxed);
    }

    /// Notes what a test's command selects.
    pub fn follow(&self, command: Command<'_>, answer: &Answer) {
        match command.path {
            _ if command.method == Method::GET => {}
            "window" | "url" | "refresh" | "back" | "forward" => self.set_top(answer.is_success()),
            "frame" | "frame/parent" => {
                self.set_top(answer.is_success() && command.body.get("id").is_some_and(Value::is_null));
            }
            _ => {}
        }
    }
}
