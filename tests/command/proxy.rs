//! The proxy as a server: what passes through it, what it refuses, and how it ends.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};

use serde_json::json;

use crate::harness::Project;
use crate::mock::{Message, Mock, Reply, Running, Stage};

/// Starts `locum proxy` in a project.
pub fn proxy(project: &Project, upstream: &str, options: &[&str]) -> Running {
    Running::start(project.command(&["proxy", "--upstream", upstream]).args(options))
}

/// An upstream that tells what it was asked.
pub fn spied(handler: impl Fn(&Message) -> Reply + Send + Sync + 'static) -> (Mock, Receiver<Message>) {
    let (tell, asked) = mpsc::channel();
    let mock = Mock::start(move |request| {
        let _ = tell.send(request.clone());
        handler(request)
    });
    (mock, asked)
}

#[test]
fn vendor_commands_and_uploads_pass_unchanged_over_one_connection() {
    let stage = Stage::default();
    let (upstream, asked) = spied(move |request| match request.asked() {
        "POST /session" => stage.answer(request),
        _ => Reply::http(207, "Set-Cookie: node=3\r\nKeep-Alive: timeout=9\r\n", &request.body),
    });
    let project = Project::new();
    let proxy = proxy(&project, &upstream.url(), &[]);
    let mut client = proxy.client().open();
    client.headers =
        "X-Team: a\r\nConnection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AA\r\n".into();
    let upload = format!("{{\"file\":\"{}\"}}", "UEsD".repeat(3_000_000));
    for (line, body) in [
        ("GET /status", ""),
        ("POST /session/s0/goog/cdp/execute", r#"{ "cmd": "x",  "big": 1e400 }"#),
        ("POST /session/s0/element/e/value", r#"{"text":"\ud800"}"#),
        ("POST /session/s0/element", "not JSON"),
        ("POST /session/s0/se/file", &upload),
        ("GET /session/s0/cookie/a%2Fb%20c?x=%26&y", ""),
        ("PUT /graphql", "{}"),
    ] {
        let answer = client.send(line, body);
        let request = asked.try_iter().last().unwrap();
        assert_eq!(request.asked(), line);
        assert!(request.body == body.as_bytes() && answer.body == body.as_bytes(), "{line}");
        assert_eq!((request.header("x-team"), request.header("http2-settings")), (Some("a"), None));
        assert_eq!(request.header("host"), Some(&*upstream.address().to_string()));
        assert_eq!((answer.status(), answer.header("set-cookie")), (207, Some("node=3")));
        assert_eq!(answer.header("keep-alive"), None);
    }
    assert_eq!(proxy.stop(), [""; 0]);
    assert!(upstream.connections() < 4, "{} connections for 8 requests", upstream.connections());
}

#[test]
fn a_websocket_is_joined_to_the_upstream() {
    let accept =
        b"HTTP/1.1 101 X\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: a\r\n\r\nhi";
    let (upstream, asked) = spied(|request| match request.asked() {
        "GET /session/s0/se/bidi" => Reply::Echo(accept.into()),
        _ => Reply::http(400, "", "no socket here"),
    });
    let project = Project::new();
    let proxy = proxy(&project, &upstream.url(), &[]);
    let mut client = proxy.client();
    client.headers = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Key: k\r\n".into();
    assert_eq!(client.send("GET /other", "").text(), "no socket here");
    let answer = client.send("GET /session/s0/se/bidi", "");
    assert_eq!((answer.status(), answer.header("sec-websocket-accept")), (101, Some("a")));
    let request = asked.try_iter().last().unwrap();
    assert_eq!(
        (request.header("upgrade"), request.header("sec-websocket-key")),
        (Some("websocket"), Some("k"))
    );
    client.stream.get_mut().write_all(b"\x81\x00\xff").unwrap();
    let mut heard = [0; 5];
    client.stream.read_exact(&mut heard).unwrap();
    assert_eq!(&heard, b"hi\x81\x00\xff");
    assert_eq!(proxy.stop(), [""; 0]);
}

#[test]
fn a_foreign_host_or_origin_is_refused_unless_allowed() {
    let (upstream, asked) = spied(|_| Reply::value(200, json!(null)));
    let project = Project::new();
    let allowed = ["--allow-host", "locum.test", "--allow-origin", "http://ide.test:3000"];
    for (options, status) in [(&[][..], 403), (&allowed, 200)] {
        let proxy = proxy(&project, &upstream.url(), options);
        let (mut named, mut from_page) = (proxy.client(), proxy.client());
        named.host = "locum.test:80".into();
        from_page.headers = "Origin: http://ide.test:3000\r\n".into();
        for (mut client, remedy) in [(named, "--allow-host"), (from_page, "--allow-origin")] {
            let answer = client.send("POST /session", "{}");
            assert_eq!(answer.status(), status);
            assert_eq!(answer.text().contains(remedy), status == 403);
            assert_eq!(asked.try_iter().count(), usize::from(status == 200));
        }
    }
}

#[test]
fn it_listens_on_loopback_unless_told_otherwise() {
    for subcommand in ["proxy", "run"] {
        let help = Project::new().locum(&[subcommand, "--help"]).success();
        assert!(help.split_whitespace().collect::<String>().contains("[default:127.0.0.1:"), "{help}");
    }
}

#[test]
fn a_body_past_the_bound_is_refused_whether_or_not_it_states_its_length() {
    let (upstream, asked) = spied(|_| Reply::value(200, json!(null)));
    let project = Project::new();
    let proxy = proxy(&project, &upstream.url(), &["--max-body", "1"]);
    let stated = proxy.client().send("POST /upload", vec![b'x'; 20_000_000]);
    let mut client = proxy.client();
    let chunks = format!("186a0\r\n{}\r\n", "x".repeat(100_000)).repeat(11);
    let request =
        format!("POST /upload HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n{chunks}");
    client.stream.get_mut().write_all(request.as_bytes()).unwrap();
    for answer in [stated, Message::read(&mut client.stream).unwrap()] {
        assert_eq!(answer.status(), 413);
        assert!(answer.text().contains("--max-body"));
    }
    assert_eq!(asked.try_iter().count(), 0);
    assert_eq!(proxy.client().send("POST /upload", vec![b'x'; 1_000_000]).status(), 200);
}

#[test]
fn a_bad_start_names_its_remedy_and_no_password() {
    let upstream = Stage::default().serve();
    let (url, taken) = (upstream.url(), upstream.address().to_string());
    for (upstream, listen, remedy) in [
        ("ann:hunter2@localhost", "127.0.0.1:0", "neither http:// nor https://"),
        ("http://ann:hunter2@", "127.0.0.1:0", "write it like"),
        ("http://localhost:1/hunter2@localhost", "127.0.0.1:0", "percent-encode"),
        (&url, &taken, "give --listen a free HOST:PORT"),
        (&url, "4455", "give --listen a free HOST:PORT"),
    ] {
        let said = Project::new().locum(&["proxy", "--upstream", upstream, "--listen", listen]).failure(2);
        assert!(said.contains(remedy) && !said.contains("hunter2"), "{said}");
    }
}

#[test]
fn a_signal_to_stop_leaves_all_that_open_sessions_learned_on_disk() {
    for signal in ["TERM", "INT"] {
        let (project, upstream) = (Project::new(), Stage::default().serve());
        let proxy = proxy(&project, &upstream.url(), &[]);
        let mut client = proxy.client().open();
        for label in ["export", "print", "share"] {
            assert_eq!(client.find(&format!("#btn-{label}")), label);
        }
        let (status, said) = proxy.end(signal);
        assert!(status.success(), "{status}: {said}");
        assert_eq!(project.learnt().len(), 7, "three files, their pictures and their view");
    }
}

#[test]
fn capabilities_name_the_test_and_its_mode_though_the_driver_drops_them() {
    let (project, stage) = (Project::new(), Stage::default());
    let proxy = proxy(&project, &stage.serve().url(), &[]);
    let mut client = proxy.client().open();
    client.find("#btn-export");
    client.quit();
    stage.release();
    let asked = json!({ "alwaysMatch": { "locum:test": "exports a list" }, "firstMatch": [{ "locum:mode": "strict" }] });
    let answer = proxy.client().open_with(asked).try_find("#btn-export").unwrap();
    assert_eq!(answer.status(), 404);
    assert!(answer.text().contains("#button-export"), "{}", answer.text());
    assert!(project.signal("export").to_string().contains("exports a list"));
}

#[test]
fn past_the_bound_on_sessions_the_idlest_passes_through_with_one_warning() {
    let (project, stage) = (Project::new(), Stage::default());
    let proxy = proxy(&project, &stage.serve().url(), &["--max-sessions", "2"]);
    let (mut busy, mut idle) = (proxy.client().open(), proxy.client().open());
    busy.find("#btn-export");
    busy.quit();
    let mut busy = proxy.client().open();
    stage.release();
    assert_eq!(idle.find("#btn-export"), "export", "a session that quit makes room");
    busy.find("#button-print");
    proxy.client().open();
    assert_eq!((&*busy.find("#btn-export"), &*idle.find("#btn-export")), ("export", "no such element"));
    assert_eq!([idle.find("#button-export"), idle.find("#button-print")], ["export", "print"]);
    let warnings = proxy.stop();
    assert!(matches!(&warnings[..], [one] if one.contains("--max-sessions")), "{warnings:?}");
}

#[test]
fn a_client_is_not_offered_a_way_past_the_proxy() {
    let granted =
        json!({ "appium:directConnectHost": "node.test", "directConnectPort": 443, "platformName": "iOS" });
    let upstream =
        Mock::start(move |_| Reply::value(200, json!({ "sessionId": "s", "capabilities": granted })));
    let project = Project::new();
    let answer = proxy(&project, &upstream.url(), &[]).client().send("POST /session", "{}");
    assert_eq!(answer.json()["value"]["capabilities"], json!({ "platformName": "iOS" }));
}
