//! A miss that leaves no signal is still no "All clear".

use serde_json::{Value, json};

use crate::harness::Project;
use crate::mock::{Client, Mock, Reply, Stage};
use crate::proxy::proxy;
use crate::runs::lines;

/// The project after one test that found `#btn-export` at first, and went on with `steps`.
fn after(ending: Option<&str>, steps: impl FnOnce(&mut Client, &Stage)) -> Project {
    let (project, stage) = (Project::new(), Stage::default());
    let served = stage.clone();
    let upstream = Mock::start(move |request| match Stage::errand(request) {
        Some("capture") if request.header("x-page") == Some("huge") => {
            Reply::value(200, "\"too_large\"".into())
        }
        None if request.text().contains("relative") => Reply::value(200, json!([])),
        _ => served.answer(request),
    });
    let recording = proxy(&project, &upstream.url(), &[]);
    assert_eq!(recording.client().open().find("#btn-print"), "print");
    recording.stop();

    let running = proxy(&project, &upstream.url(), &[]);
    let mut client = running.client().open_with(json!({ "alwaysMatch": { "locum:test": "exports" } }));
    assert_eq!(client.find("#btn-export,b"), "export");
    steps(&mut client, &stage);
    running.stop();
    let listed = project.locum(&["runs"]).success();
    let results: Vec<Value> =
        ending.iter().map(|outcome| json!({ "test": "exports", "outcome": outcome })).collect();
    let run = listed.split(' ').next().expect("a run");
    project.write(format!(".locum/runs/{run}/results/1.jsonl"), lines(&results));
    project
}

fn headline(project: &Project) -> String {
    project.report()["overview"]["headline"].as_str().expect("a headline").to_owned()
}

fn misses_what_has_matched(client: &mut Client, stage: &Stage) {
    stage.release();
    assert_eq!(client.find("#btn-export,b"), "no such element");
}

#[test]
fn a_miss_on_a_page_past_the_limit_is_named_and_fails_the_gate() {
    let project = after(Some("failed"), |client, stage| {
        stage.release();
        client.headers = "X-Page: huge\r\n".into();
        assert_eq!(client.find("#btn-print"), "no such element");
    });
    let report = project.locum(&["report", "--fail-on", "gone"]);
    assert!(
        report.stdout.starts_with("1 test failed on a broken locator.\n  exports, at #btn-print"),
        "{report:?}"
    );
    assert!(report.stdout.contains("more than 50000 elements"), "{report:?}");
    assert!(report.failure(1).contains("1 locator missed"));
}

#[test]
fn a_relative_locator_that_ends_a_failed_test_is_named() {
    let project = after(Some("failed"), |client, _| {
        let relative =
            json!({ "root": { "tag name": "input" }, "filters": [{ "kind": "below", "args": [] }] });
        let script = json!({ "script": "/* findElements */", "args": [{ "relative": relative }] });
        client.send(&format!("POST {}/execute/sync", client.session), script.to_string());
    });
    let failed = json!([{ "test": "exports", "locators": ["relative \"input (below)\""] }]);
    assert_eq!(project.report()["overview"]["failed_tests"], failed);
}

#[test]
fn a_locator_that_matched_and_then_missed_is_blamed_only_if_its_test_ended_there_and_did_not_pass() {
    for (ending, expected) in [
        (Some("failed"), "1 test could not find an element."),
        (None, "1 locator found nothing."),
        (Some("passed"), "All clear"),
    ] {
        let said = headline(&after(ending, misses_what_has_matched));
        assert!(said.starts_with(expected), "{ending:?}: {said}");
    }
    let went_on = after(Some("failed"), |client, stage| {
        misses_what_has_matched(client, stage);
        assert_eq!(client.find("#button-share"), "share");
    });
    assert_eq!(headline(&went_on), "No failure was traced to a locator.");
}

#[test]
fn the_parameters_in_a_tests_name_are_in_no_file_and_no_message() {
    let (project, stage) = (Project::new(), Stage::default());
    let running = proxy(&project, &stage.serve().url(), &[]);
    let mut client = running.client().open();
    client.find("#btn-export");
    client.quit();
    stage.release();
    let named = json!({ "alwaysMatch": { "locum:test": "SignsIn(\"ann\", \"plum-71\")" } });
    let (mut by_capability, mut by_header) = (running.client().open_with(named), running.client().open());
    by_header.headers = "Locum-Caller: test=test_a.py::test_in%5Bplum-71%5D\r\n".into();
    assert_eq!([by_capability.find("#btn-export"), by_header.find("#btn-export")], ["export"; 2]);
    let said = running.end("TERM").1;
    assert_eq!(
        project.signal("export")["tests"],
        json!(["SignsIn[redacted]", "test_a.py::test_in[redacted]"])
    );
    let files = project.files("").into_values().map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(!files.chain([said]).any(|text| text.contains("plum-71")));
}
