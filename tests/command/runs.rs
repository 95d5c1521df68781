//! Journals as a run of tests leaves them, for the commands that read one.

use serde_json::{Value, json};

use crate::harness::Project;

pub fn css(value: &str) -> Value {
    json!({"using": "css selector", "value": value})
}

/// One line of a journal, in the test "checks out".
pub fn event(page: &str, locator: &str, event: Value) -> Value {
    json!({"version": 1, "at": 1, "key": {"page": page, "locator": css(locator)}, "test": "checks out", "event": event})
}

pub fn matched(page: &str, locator: &str) -> Value {
    event(page, locator, json!("matched"))
}

pub fn decided(page: &str, locator: &str, outcome: &str, suggestion: Option<&str>) -> Value {
    let finding = json!({
        "outcome": outcome, "strategy": suggestion.map(|_| "lcs"), "confidence": 0.75, "rule": "confidence",
        "reason": "the gate says so", "suggestion": suggestion.map(css), "changes": ["moved 40 px down"], "case": null,
    });
    event(page, locator, json!({"decided": finding}))
}

pub fn healed(page: &str, locator: &str, suggestion: &str) -> Value {
    decided(page, locator, "healed", Some(suggestion))
}

pub fn gone(page: &str, locator: &str) -> Value {
    decided(page, locator, "gone", None)
}

pub fn lines(events: &[Value]) -> String {
    events.iter().map(|event| format!("{event}\n")).collect()
}

/// A project whose only run has these events.
pub fn project_with(events: &[Value]) -> Project {
    let project = Project::new();
    project.write(".locum/runs/only/1-a.jsonl", lines(events));
    project
}
