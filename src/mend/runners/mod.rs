//! What locum knows of test runners: how to run only some tests, and how each test ended.

mod cargo;
mod hooks;
mod junit;
mod log;
mod results;

pub(crate) use cargo::CargoCommand;
pub(crate) use hooks::Hooks;
pub(crate) use log::RawLog;
pub(crate) use results::{ResultSources, TestResults};
