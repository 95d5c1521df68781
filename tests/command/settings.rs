//! `locum init` and `locum config`, and what every command does with bad settings.

use serde_json::{Value, json};

use crate::harness::{Finished, Project};

fn shown(command: &mut std::process::Command) -> Value {
    serde_json::from_str(&Finished::of(command.args(["--format", "json"])).success()).expect("JSON")
}

#[test]
fn init_prints_every_default() {
    let project = Project::new();
    let defaults = shown(&mut project.command(&["config"]))["settings"].clone();
    assert!(project.locum(&["init"]).success().starts_with("Wrote locum.toml."));
    assert!(project.read(".locum/.gitignore").contains("!/baselines/"));
    project.write("locum.toml", project.locum(&["init", "--print"]).success());
    let written = shown(&mut project.command(&["config"]));
    for (key, default) in defaults.as_object().unwrap() {
        let setting = &written["settings"][key];
        assert_eq!((&setting["value"], &default["source"]), (&default["value"], &json!("default")));
        assert!(setting["source"].as_str().unwrap().starts_with("locum.toml:"), "{key}: {setting}");
    }
}

#[test]
fn the_examples_in_the_written_file_work() {
    let project = Project::new();
    let text = project.locum(&["init", "--print"]).success();
    let (defaults, examples) = text.split_once("# A profile holds").unwrap();
    project.write("locum.toml", format!("{defaults}#{}", examples.replace("\n#   ", "\n")));
    for page in ["/checkout", "checkout/", "https://shop.test/checkout"] {
        let arguments = ["config", "--changed", "--profile=ci", "--page", page, "--locator=#pay"];
        let changed = shown(&mut project.command(&arguments));
        let keys: Vec<_> = changed["settings"].as_object().unwrap().keys().collect();
        assert_eq!(keys, ["gate.confidence", "mode", "runs.keep"], "{page}");
    }
}

#[test]
fn init_leaves_a_file_that_is_there() {
    let project = Project::new();
    project.write("locum.toml", "mode = 'strict'");
    assert!(project.locum(&["init"]).success().contains("left as it is"));
    assert_eq!(project.read("locum.toml"), "mode = 'strict'");
}

#[test]
fn config_says_where_each_value_came_from() {
    let project = Project::new();
    let text = "gate.margin = 0.11\n[profiles.ci]\nmode = 'strict'\n[[overrides]]\npage = '/pay*'\ngate.likeness = 0.5";
    project.write("locum.toml", text);
    let mut command =
        project.command(&["config", "--changed", "--page", "/payment", "--set", "runs.keep=77"]);
    let config = shown(command.env("LOCUM_PROFILE", "ci").env("LOCUM_GATE_BUDGET_MS", "5"));
    assert_eq!(
        config["settings"],
        json!({
            "gate.budget_ms": { "value": 5, "source": "LOCUM_GATE_BUDGET_MS" },
            "gate.margin": { "value": 0.11, "source": "locum.toml:1" },
            "gate.likeness": { "value": 0.5, "source": "locum.toml:6, override" },
            "mode": { "value": "strict", "source": "locum.toml:3, profile ci" },
            "runs.keep": { "value": 77, "source": "--set" },
        })
    );
    let printed = project.locum(&["config"]).success();
    assert!(
        printed
            .lines()
            .any(|line| line.starts_with("gate.margin = 0.11") && line.ends_with("# locum.toml:1"))
    );
    assert!(printed.contains("[[overrides]]\npage = [\"/pay*\"]\ngate.likeness = 0.5"), "{printed}");
}

#[test]
fn the_file_is_found_from_a_folder_below() {
    let project = Project::new();
    project.write("locum.toml", "mode = 'strict'");
    project.write("crates/app/Cargo.toml", "");
    let config = shown(project.command(&["config"]).current_dir(project.path().join("crates/app")));
    assert_eq!(config["settings"]["mode"]["value"], "strict");
    assert_eq!(config["dir"], json!(project.path().canonicalize().unwrap().join(".locum")));
}

#[test]
fn commands_refuse_to_start_on_bad_settings() {
    let project = Project::new();
    project.write("locum.toml", "[strategies.ocr]\nwieght = 1");
    let message =
        "locum.toml:2: `strategies.ocr.wieght` is not a setting; did you mean `strategies.ocr.weight`?";
    for command in ["init", "config", "report", "replay", "tune", "explain 0", "accept --all"] {
        let arguments: Vec<_> = command.split(' ').collect();
        assert_eq!(project.locum(&arguments).failure(2), format!("locum: {message}\n"), "{command}");
    }
    assert_eq!(project.files("").len(), 1);
}

#[test]
fn with_nothing_saved_the_tuning_commands_say_what_to_do() {
    let project = Project::new();
    assert!(project.locum(&["tune", "--write"]).failure(1).contains("too little to learn from: 0 verdicts"));
    assert!(project.locum(&["replay"]).failure(2).contains("run the tests first"));
    assert!(project.locum(&["replay", "--set", "gate.margin"]).failure(2).contains("KEY=VALUE"));
    assert!(project.locum(&["explain", "abc"]).failure(2).contains("`locum report`"));
    assert!(project.files("").is_empty());
}

#[test]
fn init_sets_nothing_so_that_later_defaults_reach_the_project() {
    let project = Project::new();
    project.locum(&["init"]).success();
    let written = project.read("locum.toml");
    assert!(written.contains("\n#margin = "), "{written}");
    assert!(!project.locum(&["config"]).success().contains("locum.toml:"));
}

#[test]
fn doctor_fails_an_xpath_among_the_selectors_to_redact() {
    let (project, driver) = (Project::new(), crate::mock::Stage::default().serve());
    project.write("locum.toml", "redact.selectors = ['.card', '//td[2]']");
    let doctor = project.locum(&["doctor", "--upstream", &driver.url()]);
    assert!(doctor.code == Some(1) && doctor.stdout.contains("`//td[2]` in redact.selectors"), "{doctor:?}");
}

#[test]
fn the_manual_names_every_setting() {
    let manual = include_str!("../../docs/settings.md");
    let settings = shown(&mut Project::new().command(&["config"]));
    for key in settings["settings"].as_object().unwrap().keys() {
        // `locum init` explains each doubt.
        let key = if key.starts_with("doubts.") { "doubts" } else { key };
        for part in key.split('.').filter(|part| *part != "strategies") {
            let is_named = manual.contains(&format!("`{part}`")) || manual.contains(&format!(".{part}`"));
            assert!(is_named, "docs/settings.md lacks `{part}` of `{key}`");
        }
    }
}
