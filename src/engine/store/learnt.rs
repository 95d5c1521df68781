//! The keys that a run was the first to record, and in which tests. All the run's processes share them.

use std::io::Write;
use std::path::{Path, PathBuf};

use locum_strategies::key::Key;

use super::{Shelf, Store};
use crate::Error;
use crate::files::{self, Versioned};

/// A file for each key, with a line for each test.
pub(crate) struct NewKeys(PathBuf);

#[derive(serde::Serialize, serde::Deserialize)]
struct Line {
    key: Key,
    test: Option<String>,
}

impl NewKeys {
    /// Those of the run with this folder.
    pub fn of(run: &Path) -> Self {
        Self(run.join("new"))
    }

    pub fn has(&self, key: &Key) -> bool {
        self.0.join(key.id()).exists()
    }

    pub fn add(&self, key: &Key, test: Option<&str>) -> Result<(), Error> {
        let (path, line) = (self.0.join(key.id()), Line { key: key.clone(), test: test.map(str::to_owned) });
        let append = || {
            std::fs::create_dir_all(&self.0)?;
            let line = serde_json::to_string(&Versioned::new(line))? + "\n";
            std::fs::File::options().create(true).append(true).open(&path)?.write_all(line.as_bytes())
        };
        append().map_err(Error::file(&path))
    }

    /// Drops each learnt baseline that a failed test had a part in: it may be of a broken page.
    pub fn drop_learnt(&self, store: &Store, has_failed: impl Fn(Option<&str>) -> bool) -> Result<(), Error> {
        for path in files::list(&self.0) {
            let text = std::fs::read_to_string(&path).unwrap_or_default();
            let mut lines = text.lines().filter_map(|line| files::parse::<Line>(line, &path).ok());
            if let Some(Line { key, .. }) = lines.find(|line| has_failed(line.test.as_deref())) {
                let _turn = store.lock()?;
                super::remove(&store.path_on(Shelf::Learnt, &key), &key)?;
            }
        }
        Ok(())
    }
}
