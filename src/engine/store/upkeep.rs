//! Listing and removing baselines, which only commands do.

use std::path::PathBuf;

use locum_strategies::baseline::Baseline;

use super::{Shelf, Store, StoredBaseline, json_files, misplaced};
use crate::{Error, files};
use locum_strategies::key::Key;

impl Store {
    /// Every key that has a baseline, with whether that holds an element.
    pub fn keys(&self) -> Result<Vec<(Key, bool)>, Error> {
        let paths = self.page_folders().flat_map(|page| json_files(&page));
        let stored = paths.map(|path| files::read::<StoredBaseline>(&path));
        stored.map(|stored| stored.map(|stored| (stored.key, !stored.baseline.variants.is_empty()))).collect()
    }

    /// Every file of a baseline with what it holds, or why it cannot be used.
    pub fn all(&self) -> impl Iterator<Item = Result<(PathBuf, Key, Baseline), Error>> {
        let pages = self.page_folders();
        pages.flat_map(|page| json_files(&page)).map(|path| {
            let StoredBaseline { key, baseline } = files::read(&path)?;
            if path.file_name() == self.path(&key).file_name() {
                Ok((path, key, baseline))
            } else {
                Err(misplaced(&path, &key))
            }
        })
    }

    /// Deletes a key's baseline with its pictures, views and surroundings.
    pub fn remove(&self, key: &Key) -> Result<(), Error> {
        let _turn = self.lock()?;
        // Most keys have none on this machine.
        let _ = std::fs::remove_dir_all(super::surroundings::folder(&self.dir, key));
        [Shelf::Committed, Shelf::Learnt]
            .into_iter()
            .try_for_each(|shelf| super::remove(&self.path_on(shelf, key), key))
    }
}
