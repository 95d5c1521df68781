//! The decision core of locum.
//!
//! Nothing here knows of browsers, files, clocks or async. A decision is a function of a
//! baseline, a scene and the settings, so any decision can be replayed offline.
//!
//! [`record`] turns an element that a locator found into a [`baseline`]. When the locator later
//! misses, [`chain::decide`] asks each link for proposals, and one gate accepts or refuses.
//!
//! This crate serves the `locum` crate, which is the one to depend on.

pub mod baseline;
pub mod case;
pub mod chain;
pub mod changes;
pub mod decision;
mod gate;
pub mod geometry;
pub mod likeness;
mod links;
pub mod locator;
pub mod native;
pub mod picture;
pub mod description;
#[cfg(test)]
mod properties;
pub mod reader;
pub mod record;
pub mod scene;
pub mod settings;
pub mod suggest;
pub mod text;

use sha2::{Digest, Sha256};

/// Twelve hex digits that stand for a list of texts, the same on every system.
pub fn digest(parts: &[&str]) -> String {
    let hash = parts.iter().fold(Sha256::new(), |hash, part| hash.chain_update(part).chain_update([0xff]));
    hash.finalize().iter().take(6).map(|byte| format!("{byte:02x}")).collect()
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
