//! The proxy's flags, routes, capabilities and scripts, as 0.1.0 had them.

use serde_json::json;

use crate::harness::Project;
use crate::mock::{Mock, Running, Stage};

const LIMITS: &str =
    "--allow-host locum.test --allow-origin http://app.test --max-body 1 --max-sessions 9 --own-timeout 60";

/// A proxy whose project recorded `#btn-export` before a release renamed it.
fn after_a_release(project: &Project) -> (Running, Mock) {
    let stage = Stage::default();
    let upstream = stage.serve();
    let start =
        || Running::start(project.command(&["proxy", "--upstream", &upstream.url()]).args(LIMITS.split(' ')));
    let recording = start();
    let mut client = recording.client().open();
    assert_eq!(client.find("#btn-export"), "export");
    client.quit();
    recording.stop();
    stage.release();
    (start(), upstream)
}

#[test]
fn capabilities_name_the_test_and_set_the_mode() {
    let project = Project::new();
    let (proxy, _upstream) = after_a_release(&project);
    let mut off = proxy.client().open_with(json!({ "firstMatch": [{ "locum:mode": "off" }] }));
    assert_eq!(off.find("#btn-export"), "no such element");
    let mut named = proxy.client().open_with(json!({ "alwaysMatch": { "locum:test": "exports" } }));
    assert_eq!(named.find("#btn-export"), "export");
    assert_eq!(project.signal("#btn-export")["tests"], json!(["exports"]));
}

#[test]
fn scripts_pause_and_resume_under_any_base_path() {
    let project = Project::new();
    let (proxy, _upstream) = after_a_release(&project);
    for base in ["", "/wd/hub"] {
        let mut client = proxy.client();
        let created = client.send(&format!("POST {base}/session"), r#"{"capabilities": {}}"#).json();
        client.session = format!("{base}/session/{}", created["value"]["sessionId"].as_str().unwrap());
        for (script, found) in [("locum:pause", "no such element"), ("locum:resume", "export")] {
            let body = json!({ "script": script, "args": [] }).to_string();
            assert_eq!(client.send(&format!("POST {}/execute/sync", client.session), body).status(), 200);
            assert_eq!(client.find("#btn-export"), found, "{script}");
        }
        client.quit();
    }
}

#[test]
fn flags_admit_a_host_and_an_origin() {
    let project = Project::new();
    let (proxy, _upstream) = after_a_release(&project);
    let mut client = proxy.client();
    (client.host, client.headers) = ("locum.test".into(), "Origin: http://app.test\r\n".into());
    assert_eq!(client.send("GET /status", "").status(), 200);
}
