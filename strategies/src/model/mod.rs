//! The types that everything else shares. Nothing here imports another part of the crate.

pub mod baseline;
pub mod case;
pub mod decision;
pub mod description;
pub mod doubts;
pub mod geometry;
pub mod locator;
pub mod page_reader;
pub mod picture;
pub mod scene;
pub mod settings;
pub mod text;
pub mod view;

use sha2::{Digest, Sha256};

/// Twelve hex digits that stand for a list of texts, the same on every system.
pub fn digest(parts: &[&str]) -> String {
    let hash = parts.iter().fold(Sha256::new(), |hash, part| hash.chain_update(part).chain_update([0xff]));
    hash.finalize().iter().take(6).map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
