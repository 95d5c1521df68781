//! The variables that 0.1.0 read and set, other than those of the settings.

use serde_json::json;

use crate::frozen;
use crate::harness::{Finished, Project};
use crate::mock::Stage;

/// Each group names a run, and beats those after it.
const RUN_NAMES: [&[&str]; 8] = [
    &["LOCUM_RUN"],
    &["GITHUB_RUN_ID", "GITHUB_RUN_ATTEMPT"],
    &["CI_PIPELINE_ID"],
    &["BUILDKITE_BUILD_ID"],
    &["CIRCLE_WORKFLOW_ID"],
    &["BUILD_BUILDID"],
    &["BUILD_TAG"],
    &["NEXTEST_RUN_ID"],
];

#[test]
fn variables_choose_the_file_the_profile_and_the_folder() {
    let project = Project::new();
    project.write("other.toml", "[profiles.ci]\nruns.keep = 2");
    let config = frozen::json(&project, "LOCUM_CONFIG=other.toml LOCUM_PROFILE=ci LOCUM_DIR=kept config");
    assert_eq!(config["settings"]["runs.keep"]["value"], 2);
    assert_eq!(config["dir"], json!(project.path().canonicalize().unwrap().join("kept")));
    for mode in ["heal", "strict", "record", "off"] {
        let config = frozen::json(&project, &format!("LOCUM_MODE={mode} config"));
        assert_eq!(config["settings"]["mode"]["value"], mode);
    }
}

/// What a command under `locum run` prints of these variables, a line for each.
fn seen_by_the_suite(script: &str, given: &[&str]) -> Vec<String> {
    let (project, upstream) = (Project::new(), Stage::default().serve());
    let mut command = project.command(&["run", "--", "sh", "-c", &format!("printf '%s\\n' {script}")]);
    for name in RUN_NAMES.concat() {
        command.env_remove(name);
    }
    command.env("LOCUM_UPSTREAM", upstream.url()).envs(given.iter().map(|name| (name, name)));
    Finished::of(&mut command).success().lines().map(str::to_owned).collect()
}

#[test]
fn run_gives_the_suite_the_proxy_and_the_folder() {
    let seen = seen_by_the_suite(r#""$LOCUM_URL" "$SELENIUM_REMOTE_URL" "$LOCUM_DIR""#, &[]);
    assert!(seen[0].starts_with("http://127.0.0.1:") && seen[1] == seen[0], "{seen:?}");
    assert!(seen[2].ends_with(".locum"), "{seen:?}");
}

#[test]
fn a_build_names_the_run() {
    for (index, names) in RUN_NAMES.iter().enumerate() {
        assert_eq!(seen_by_the_suite("$LOCUM_RUN", &RUN_NAMES[index..].concat())[0], names.join("-"));
    }
}
