//! The real `locum` command, run in a temporary project without a browser.

#[path = "../support/project.rs"]
pub mod harness;

mod usage;
