//! Keeping dialogs where the driver still closes them: after `wrap`, or with BiDi on, and with no DevTools socket.
//!
//! There a passing find gets no command of locum's own, as the test may be about to wait for a dialog. The find is
//! followed up just before the test's next command, which would close that dialog anyway.

use http::Method;
use locum_strategies::key::Key;

use super::wire::Command;
use crate::engine::{Caller, Element, FindRequest};

/// A find that passed, and is yet to be followed up.
pub(super) struct PassedFind {
    pub request: FindRequest,
    pub caller: Option<Caller>,
    pub matches: Vec<Element>,
    /// Those that it may have. Only a command could tell the page.
    pub keys: Vec<Key>,
}

/// What a test's command does to an open dialog.
#[derive(PartialEq)]
pub(super) enum Effect {
    Closes,
    /// Nothing, and the page stays in reach.
    Keeps,
    /// Nothing, but after it the page is out of reach, or locum is paused.
    Leaves,
}

impl Effect {
    pub fn of(command: Command<'_>) -> Self {
        match command.route()[..] {
            [""] => Self::Leaves,
            ["window"] if command.method == Method::POST => Self::Leaves,
            ["window"] if command.method == Method::GET => Self::Keeps,
            ["alert" | "timeouts" | "se" | "log", ..] | ["window", "handles"] => Self::Keeps,
            _ if command.pauses().is_some() => Self::Leaves,
            _ => Self::Closes,
        }
    }
}
