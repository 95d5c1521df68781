//! What locum does between a test and its driver. Both adapters call it in the same way.
//!
//! An adapter asks [`Session::before`], forwards the command if that gives no answer, and then
//! asks [`Session::after`]. With no answer from either, the driver's own goes through untouched.

use std::sync::Arc;

use serde_json::Value;

use crate::Config;
pub(crate) use crate::wire::{Answer, Command, Wire};

/// What the sessions of one process share.
pub(crate) struct Engine {}

impl Engine {
    /// Joins the run. A fault in the files is a warning.
    pub fn start(_config: Config) -> Arc<Self> {
        Arc::new(Self {})
    }

    /// Starts to follow one browser. `capabilities` holds the driver's, and the `locum:` ones asked for.
    pub fn session(self: &Arc<Self>, _capabilities: &Value, _test: Option<String>) -> Session {
        Session {}
    }
}

/// One browser or device.
pub(crate) struct Session {}

impl Session {
    /// The answer to a command that is meant for locum itself.
    pub async fn before(&self, _command: Command<'_>, _wire: &dyn Wire) -> Option<Answer> {
        None
    }

    /// The answer to give in place of the driver's.
    pub async fn after(&self, _command: Command<'_>, _answer: &Answer, _wire: &dyn Wire) -> Option<Answer> {
        None
    }

    /// Blocks until all that this session learned is on disk. Call it before Delete Session is
    /// answered, and when the process stops.
    pub fn close(&self) {}
}
