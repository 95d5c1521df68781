//! What locum knows of test runners: how to run only some tests, and how each test ended.

mod cargo;
mod junit;
mod log;
mod pytest;
mod results;

pub(crate) use cargo::CargoCommand;
pub(crate) use log::RawLog;
pub(crate) use pytest::PytestPlugin;
pub(crate) use results::{ResultSources, TestResults};
