//! Runs: how one is named, where it is kept, and for how long.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use locum_strategies::digest;

use crate::files;

/// Variables that name a run, the first that is set deciding. Each group names it together.
const NAMED_BY: [&[&str]; 8] = [
    &["LOCUM_RUN"],
    &["GITHUB_RUN_ID", "GITHUB_RUN_ATTEMPT"],
    &["CI_PIPELINE_ID"],
    &["BUILDKITE_BUILD_ID"],
    &["CIRCLE_WORKFLOW_ID"],
    &["BUILD_BUILDID"],
    &["BUILD_TAG"],
    &["NEXTEST_RUN_ID"],
];

/// The name of the run that this process is a part of.
pub(crate) fn current() -> String {
    static OWN: LazyLock<String> =
        LazyLock::new(|| cargo_test().unwrap_or_else(|| format!("local-{}", super::now())));
    let value = |name: &&str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let named = NAMED_BY.iter().find_map(|names| names.iter().map(value).collect::<Option<Vec<_>>>());
    named.map_or_else(|| OWN.clone(), |values| values.join("-"))
}

/// `cargo test` runs each test binary as its child, so its process names the run.
#[cfg(unix)]
fn cargo_test() -> Option<String> {
    let parent = std::os::unix::process::parent_id();
    std::env::var_os("CARGO")?;
    let Ok(status) = std::fs::read_to_string(format!("/proc/{parent}/stat")) else {
        // `cargo run` gives way to its program, whose parent is then the shell. Only tests are run from `deps`.
        let is_test = std::env::current_exe().ok()?.parent()?.ends_with("deps");
        return is_test.then(|| format!("cargo-{parent}"));
    };
    // Its start time tells it from an earlier process with the same number.
    let started = status.split_once("(cargo) ")?.1.split(' ').nth(19)?;
    Some(format!("cargo-{parent}-{started}"))
}

#[cfg(not(unix))]
fn cargo_test() -> Option<String> {
    None
}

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
    let started = |journal: PathBuf| journal.file_name()?.to_str()?.split('-').next()?.parse::<u64>().ok();
    let joined = |run: PathBuf| Some((super::journals(&run).filter_map(started).max()?, run));
    let mut runs: Vec<_> = files::list(&dir.join("runs")).into_iter().filter_map(joined).collect();
    runs.sort_by(|one, other| other.cmp(one));
    runs
}

/// Deletes all but the latest `keep` runs. Another process may be doing the same.
pub(crate) fn drop_old(dir: &Path, keep: usize) {
    for run in all(dir).into_iter().skip(keep.max(1)) {
        let _ = std::fs::remove_dir_all(run);
    }
}
