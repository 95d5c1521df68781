//! The name of the run that this process is a part of.

use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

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

pub(super) fn current() -> String {
    static OWN: LazyLock<String> = LazyLock::new(|| {
        cargo_test()
            .unwrap_or_else(|| format!("local-{}", UNIX_EPOCH.elapsed().unwrap_or_default().as_millis()))
    });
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
