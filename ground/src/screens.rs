//! An application's screens as files, for training the detector.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use anyhow::{Context, Result};

use crate::pack::{Pack, Source};

/// Writes each distinct screenshot as `NUMBER.png`, with its scene as `NUMBER.json`.
pub fn unpack(name: &str, folder: &Path) -> Result<()> {
    let source = Source::all()?.into_iter().find(|source| source.name == name);
    let pack = Pack::read(&source.with_context(|| format!("there is no application {name}"))?)?;
    std::fs::create_dir_all(folder)?;
    let (mut seen, hasher) = (HashSet::new(), RandomState::new());
    for page in 0..pack.pages.len() {
        let picture = pack.picture(page);
        if seen.insert(hasher.hash_one(picture.as_raw())) {
            picture.save(folder.join(format!("{page}.png")))?;
            std::fs::write(folder.join(format!("{page}.json")), serde_json::to_vec(&pack.scene(page, 0))?)?;
        }
    }
    Ok(())
}
