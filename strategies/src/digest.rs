//! Short names for what is stored.

use sha2::{Digest, Sha256};

/// Twelve hex digits that stand for a list of texts, the same on every system.
pub fn digest(parts: &[&str]) -> String {
    let hash = parts.iter().fold(Sha256::new(), |hash, part| hash.chain_update(part).chain_update([0xff]));
    hash.finalize().iter().take(6).map(|byte| format!("{byte:02x}")).collect()
}
