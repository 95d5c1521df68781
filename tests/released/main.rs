//! What earlier releases offered and stored, which every later release keeps: see `docs/compatibility.md`.
//!
//! A failure here is a break for users. Mend the product, and leave the test and its lists as they are.

#[path = "../browser/harness/mod.rs"]
pub mod harness;
#[path = "../support/mock/mod.rs"]
pub mod mock;

mod commands;
mod environment;
mod format_2;
mod frozen;
mod json_fields;
mod library;
mod proxy;
mod screen;
mod settings;
mod stored_files;
