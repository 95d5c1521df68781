//! Listing and removing baselines, which only commands do.

use std::path::PathBuf;

use locum_strategies::model::baseline::Baseline;

use super::{Store, StoredBaseline, json_files, misplaced};
use crate::{Error, files};
use locum_strategies::key::Key;

impl Store {
    /// Every key that has a baseline, with whether that holds an element.
    pub fn keys(&self) -> Result<Vec<(Key, bool)>, Error> {
        let paths = files::list(&self.dir.join("baselines")).into_iter().flat_map(|page| json_files(&page));
        let stored = paths.map(|path| files::read::<StoredBaseline>(&path));
        stored.map(|stored| stored.map(|stored| (stored.key, !stored.baseline.variants.is_empty()))).collect()
    }

    /// Every file of a baseline with what it holds, or why it cannot be used.
    pub fn all(&self) -> impl Iterator<Item = Result<(PathBuf, Key, Baseline), Error>> {
        let pages = files::list(&self.dir.join("baselines")).into_iter();
        pages.flat_map(|page| json_files(&page)).map(|path| {
            let StoredBaseline { key, baseline } = files::read(&path)?;
            if path == self.path(&key) { Ok((path, key, baseline)) } else { Err(misplaced(&path, &key)) }
        })
    }

    /// Deletes a key's baseline and its pictures.
    pub fn remove(&self, key: &Key) -> Result<(), Error> {
        let _turn = self.lock()?;
        let Some(baseline) = self.peek(key)? else { return Ok(()) };
        for path in std::iter::once(self.path(key)).chain(self.pictures(key, &baseline)) {
            if path.exists() {
                std::fs::remove_file(&path).map_err(Error::file(&path))?;
            }
        }
        // This fails, as it should, while the page has other baselines.
        let _ = std::fs::remove_dir(self.page_folder(key));
        Ok(())
    }
}
