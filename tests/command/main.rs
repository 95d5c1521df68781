//! The real `locum` command, run in a temporary project without a browser.

#[path = "../support/project.rs"]
pub mod harness;
#[path = "../support/mock/mod.rs"]
pub mod mock;

mod detect;
mod dialogs;
mod fix_chains;
mod fix_forms;
mod fix_places;
mod fixes;
mod misses;
mod overview;
mod proxy;
mod read;
mod reports;
mod run;
mod runs;
mod settings;
#[cfg(unix)]
mod stand_ins;
mod store_faults;
mod upstream_faults;
mod usage;
mod workflow;
