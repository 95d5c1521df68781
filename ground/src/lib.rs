//! The proving ground: suites across real upgrades, kept as scenes with their truth, and replayed with no browser.
//!
//! A [pack](pack::Pack) holds one application or one table of scenarios. [`replay`] records its old release as the
//! engine would, and asks a [gate](gates::Gate) each question of the new one. [`score`] counts the answers.

pub mod defaults;
pub mod gates;
pub mod pack;
pub mod parallel;
pub mod replay;
pub mod rows;
pub mod score;
pub mod scoreboard;
pub mod screens;
pub mod suite;

use std::path::{Path, PathBuf};

/// A file of the repository.
pub fn in_repository(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}
