//! What can go wrong in locum itself.

use std::path::{Path, PathBuf};

/// A fault in locum's settings or files.
///
/// Only starting up returns one. Once tests run, a fault is a warning, and the driver's own
/// answer goes through.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings are not valid.
    #[error("{0}")]
    Settings(String),
    /// A file or folder could not be used.
    #[error("cannot use {path}: {source}; check its permissions and the free space, or set LOCUM_DIR")]
    #[non_exhaustive]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
    /// A stored file is not what locum wrote.
    #[error("{path} is damaged: {cause}; {}", remedy_for_damage(path))]
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A stored file is from a later release of locum.
    #[error("{path} has format version {version}, which this locum cannot read; upgrade locum")]
    #[non_exhaustive]
    Newer {
        /// The file.
        path: PathBuf,
        /// Its format version.
        version: u32,
    },
}

/// Only baselines are committed.
fn remedy_for_damage(path: &Path) -> &'static str {
    let is_in = |folder: &str| path.ancestors().skip(1).take(2).any(|up| up.ends_with(folder));
    if is_in("baselines") {
        "restore it from version control, or delete it and record again"
    } else if is_in("reviews") {
        "delete it, and give that verdict again"
    } else {
        "run the tests again"
    }
}

impl Error {
    pub(crate) fn file(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::File { path: path.to_owned(), source }
    }

    pub(crate) fn damaged(path: &Path, cause: impl ToString) -> Self {
        Self::Damaged { path: path.to_owned(), cause: cause.to_string() }
    }
}
