//! The real `locum` command, run in a temporary project without a browser.

#[path = "../support/project.rs"]
pub mod harness;
#[path = "../support/mock/mod.rs"]
pub mod mock;

mod proxy;
mod settings;
mod fixes;
mod reports;
mod runs;
mod usage;
mod run;
mod store_faults;
mod upstream_faults;
