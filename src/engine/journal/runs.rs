//! Runs: where one is kept, and for how long.

use std::path::{Path, PathBuf};

use locum_strategies::digest;

use crate::files;

/// The folder of the run with this name, in locum's folder `dir`.
pub(crate) fn folder(dir: &Path, name: &str) -> PathBuf {
    dir.join("runs").join(files::name(name, &digest(&[name])[..8]))
}

/// The folders of the runs in locum's folder `dir`. The one that a process last joined comes first.
pub(crate) fn all(dir: &Path) -> Vec<PathBuf> {
    with_times(dir).into_iter().map(|(_, run)| run).collect()
}

/// The same, each after when it was last joined, in milliseconds since 1970.
pub(crate) fn with_times(dir: &Path) -> Vec<(u64, PathBuf)> {
    in_folder(&dir.join("runs"))
}

/// The same for the runs that lie directly in a folder.
pub(crate) fn in_folder(folder: &Path) -> Vec<(u64, PathBuf)> {
    let started = |journal: PathBuf| journal.file_name()?.to_str()?.split('-').next()?.parse::<u64>().ok();
    let joined = |run: PathBuf| Some((super::journals(&run).filter_map(started).max()?, run));
    let mut runs: Vec<_> = files::list(folder).into_iter().filter_map(joined).collect();
    runs.sort_by(|one, other| other.cmp(one));
    runs
}

/// Deletes all but the latest `keep` runs. Another process may be doing the same.
pub(crate) fn drop_old(dir: &Path, keep: usize) {
    for run in all(dir).into_iter().skip(keep.max(1)) {
        let _ = std::fs::remove_dir_all(run);
    }
}
