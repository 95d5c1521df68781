//! Every setting of 0.1.0, by each way of giving it.

use locum::{Config, Mode, Settings};
use serde_json::{Value, json};

use crate::frozen;
use crate::harness::{Finished, Project};

const SETTINGS: &str = include_str!("settings.toml");
/// The settings and tables that have lost their use. They are accepted, with one warning.
const RETIRED: [&str; 7] = [
    "gate.reworded",
    "gate.overrule",
    "gate.rivals",
    "lcs.sole_bearer",
    "lcs.decay",
    "lcs.parts",
    "lcs.attributes",
];

/// Each setting's full name, and its value in TOML.
fn assignments() -> impl Iterator<Item = (&'static str, &'static str)> {
    frozen::entries(SETTINGS).map(|line| line.split_once(" = ").expect("KEY = VALUE"))
}

fn parsed(value: &str) -> toml::Value {
    value.parse().expect("a TOML value")
}

#[track_caller]
fn assert_all_in_force(config: &mut std::process::Command) {
    let finished = Finished::of(config.args(["--format", "json"]));
    assert_eq!(finished.stderr.matches("no longer have any effect").count(), 1, "{}", finished.stderr);
    let shown: Value = serde_json::from_str(&finished.success()).expect("JSON");
    for (key, value) in assignments().filter(|(key, _)| !RETIRED.iter().any(|gone| key.contains(gone))) {
        assert_eq!(shown["settings"][key]["value"], json!(parsed(value)), "{key}");
    }
}

#[test]
fn each_is_read_from_the_file_and_from_a_profile() {
    let project = Project::new();
    project.write("locum.toml", SETTINGS);
    assert_all_in_force(&mut project.command(&["config"]));
    project.write("locum.toml", format!("[profiles.ci]\n{SETTINGS}"));
    assert_all_in_force(&mut project.command(&["config", "--profile", "ci"]));
}

#[test]
fn those_that_decide_are_read_from_an_override() {
    let decides = |key: &str| {
        ["mode", "gate", "strategies", "attributes", "suggestions"].iter().any(|it| key.starts_with(it))
    };
    let (inside, outside): (Vec<_>, Vec<_>) = frozen::entries(SETTINGS).partition(|line| decides(line));
    let (inside, outside, project) = (inside.join("\n"), outside.join("\n"), Project::new());
    project
        .write("locum.toml", format!("{outside}\n[[overrides]]\npage = '/p*'\nlocator = ['#?']\n{inside}"));
    assert_all_in_force(&mut project.command(&["config", "--page", "/pay", "--locator", "#a"]));
}

#[test]
fn each_has_a_variable() {
    let variable =
        |(key, value): (&str, _)| (format!("LOCUM_{}", key.replace('.', "_").to_uppercase()), value);
    assert_all_in_force(Project::new().command(&["config"]).envs(assignments().map(variable)));
}

#[test]
fn each_can_be_set_on_the_command_line() {
    let arguments = assignments().map(|(key, value)| format!("--set={key}={value}"));
    assert_all_in_force(Project::new().command(&["config"]).args(arguments));
}

#[test]
fn each_can_be_set_in_code_and_is_a_field_of_its_type() {
    let builder =
        assignments().fold(Config::builder(), |builder, (key, value)| builder.set(key, parsed(value)));
    let settings: Settings = builder.build().unwrap().settings().clone();
    assert_eq!(settings.mode, Mode::Strict);
    assert_eq!(settings.gate.confidence, 0.11_f32);
    assert_eq!(settings.gate.margin, 0.12_f32);
    assert_eq!(settings.gate.likeness, 0.13_f32);
    assert_eq!(settings.gate.budget_ms, 4000_u64);
    assert_eq!(settings.strategies.pixel.weight, 0.16_f32);
    assert_eq!(settings.strategies.pixel.threshold, 0.17_f32);
    assert_eq!(settings.strategies.template.weight, 0.18_f32);
    assert_eq!(settings.strategies.template.threshold, 0.19_f32);
    assert_eq!(settings.strategies.ocr.weight, 0.2_f32);
    assert_eq!(settings.strategies.ocr.threshold, 0.21_f32);
    assert_eq!(settings.strategies.lcs.weight, 0.22_f32);
    assert_eq!(settings.strategies.lcs.threshold, 0.23_f32);
    assert_eq!(settings.strategies.ocr.languages, ["eng", "deu"]);
    assert_eq!(settings.attributes.test_ids, ["data-e2e"]);
    assert_eq!(Vec::<String>::from(settings.attributes.generated.clone()), ["^auto-"]);
    assert_eq!(
        json!(settings.suggestions.prefer),
        json!(["class", "link", "text", "label", "name", "id", "test_id"])
    );
    assert_eq!(settings.pages.patterns, ["/users/*"]);
    assert_eq!(settings.pages.query_keys, ["view"]);
    assert_eq!(settings.ignore.locators, ["#ad"]);
    assert_eq!(settings.ignore.pages, ["/debug"]);
    assert_eq!(Vec::<String>::from(settings.redact.patterns.clone()), ["secret"]);
    assert_eq!(settings.redact.selectors, [".card"]);
    assert_eq!(settings.runs.keep, 5_usize);
    assert_eq!(settings.runs.scenes_megabytes, 60_u64);
}

/// A program may keep `Settings` as its own data, so a setting that is added needs `#[serde(default)]`.
#[test]
fn all_of_them_are_enough_to_make_settings() {
    let settings: locum::Settings = toml::from_str(SETTINGS).expect("no newer setting is required");
    assert_ne!(settings, locum::Settings::default());
}
