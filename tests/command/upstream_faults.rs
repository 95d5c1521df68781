//! Drivers and grids that are far away, guarded, or failing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use base64::prelude::{BASE64_STANDARD, Engine};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde_json::json;

use crate::harness::{Finished, Project};
use crate::mock::{Mock, Reply, Running, Stage};
use crate::proxy::{proxy, spied};

/// Records one button, releases, and gives what its broken locator then finds.
fn record_and_break(proxy: &Running, stage: &Stage, headers: &str, base: &str) -> String {
    let open = || {
        let mut client = proxy.client();
        client.headers = headers.into();
        let id = client.send(&format!("POST {base}/session"), "{}").json()["value"]["sessionId"].clone();
        client.session = format!("{base}/session/{}", id.as_str().expect("a session"));
        client
    };
    let mut client = open();
    assert_eq!(client.find("#btn-export"), "export");
    client.quit();
    stage.release();
    open().find("#btn-export")
}

#[test]
fn a_base_path_may_be_given_to_the_proxy_the_client_or_both() {
    for (ours, theirs) in [("/wd/hub", ""), ("/wd/hub/", "/wd/hub"), ("", "/wd/hub")] {
        let (project, stage) = (Project::new(), Stage::default());
        let served = stage.clone();
        let (upstream, asked) = spied(move |request| served.answer(request));
        let proxy = proxy(&project, &format!("{}{ours}", upstream.url()), &[]);
        assert_eq!(record_and_break(&proxy, &stage, "", theirs), "export");
        asked.try_iter().for_each(|one| assert!(one.asked().contains(" /wd/hub/session"), "{}", one.asked()));
    }
}

#[test]
fn credentials_reach_the_upstream_and_no_log_or_file() {
    let token = BASE64_STANDARD.encode("ann:hunter/2");
    let header = format!("Authorization: Basic {token}\r\n");
    for (in_url, in_header) in [("ann:hunter%2F2@", ""), ("", &*header)] {
        let (project, stage) = (Project::new(), Stage::default());
        let (served, wanted) = (stage.clone(), format!("Basic {token}"));
        let upstream = Mock::start(move |request| {
            let mut request = request.clone();
            let is_known =
                request.header("authorization") == Some(&wanted) && request.asked().contains("?key=hunter3");
            request.head[0] = request.head[0].replace("?key=hunter3", "");
            match request.asked() {
                _ if !is_known => Reply::http(401, "", "who?"),
                "GET /status" => Reply::Drop(Vec::new()),
                _ => served.answer(&request),
            }
        });
        let proxy = proxy(&project, &format!("http://{in_url}{}/?key=hunter3", upstream.address()), &[]);
        assert_eq!(record_and_break(&proxy, &stage, in_header, ""), "export");
        let mut client = proxy.client();
        client.headers = in_header.into();
        let failure = client.send("GET /status", "");
        assert_eq!(failure.status(), 502);
        let said = proxy.end("TERM").1;
        let files = project.files("").into_values().map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        for text in files.chain([said, failure.text()]) {
            assert!(!text.contains("hunter") && !text.contains(&token), "{text}");
        }
    }
}

#[test]
fn https_works_with_a_trusted_certificate_and_only_then() {
    let (project, stage) = (Project::new(), Stage::default());
    for name in ["own", "other"] {
        let make = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN={name} -keyout {name}.key \
             -out {name}.pem -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
        );
        Finished::of(project.program("openssl").args(make.split(' '))).success();
    }
    let certificate = CertificateDer::from_pem_file(project.path().join("own.pem")).unwrap();
    let key = PrivateKeyDer::from_pem_file(project.path().join("own.key")).unwrap();
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let builder = rustls::ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let tls = builder.unwrap().with_no_client_auth().with_single_cert(vec![certificate], key);
    let (tls, served) = (Arc::new(tls.unwrap()), stage.clone());
    let layer = move |stream| {
        rustls::StreamOwned::new(rustls::ServerConnection::new(Arc::clone(&tls)).unwrap(), stream)
    };
    let upstream = Mock::start_over(layer, move |request| served.answer(request));
    let trusting = |file| {
        let mut command =
            project.command(&["proxy", "--upstream", &format!("https://{}", upstream.address())]);
        Running::start(command.env("SSL_CERT_FILE", file).env_remove("SSL_CERT_DIR"))
    };
    assert_eq!(record_and_break(&trusting("own.pem"), &stage, "", ""), "export");
    let refused = trusting("other.pem").client().send("GET /status", "");
    assert!(refused.status() == 502 && refused.text().contains("certificate"), "{}", refused.text());
}

#[test]
fn a_loopback_driver_is_reached_without_the_systems_http_proxy_or_certificates() {
    let (project, upstream) = (Project::new(), Stage::default().serve());
    let gateway = Mock::start(|_| Reply::http(503, "", "not this way"));
    let mut command = project.command(&["proxy", "--upstream", &upstream.url()]);
    command.envs(["http_proxy", "HTTP_PROXY", "ALL_PROXY"].map(|name| (name, gateway.url())));
    command.envs([("NO_PROXY", ""), ("no_proxy", ""), ("SSL_CERT_FILE", "none"), ("SSL_CERT_DIR", "none")]);
    assert_eq!(Running::start(&mut command).client().send("GET /status", "").status(), 200);
}

#[test]
fn an_answer_that_is_not_json_goes_through_as_it_is() {
    let stage = Stage::default();
    let upstream = Mock::start(move |request| match request.json()["value"].as_str() {
        Some("#gateway") => Reply::http(504, "Content-Type: text/html\r\n", b"<h1>\xff late</h1>"),
        Some("#chunks") => {
            Reply::Send(b"HTTP/1.1 200 X\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{\"\r\n0\r\n\r\n".into())
        }
        Some("#moved") => Reply::http(307, "Location: /elsewhere\r\n", ""),
        _ => stage.answer(request),
    });
    let project = Project::new();
    let proxy = proxy(&project, &upstream.url(), &[]);
    let mut client = proxy.client().open();
    for (selector, status, body) in
        [("#gateway", 504, &b"<h1>\xff late</h1>"[..]), ("#chunks", 200, b"{\""), ("#moved", 307, b"")]
    {
        let answer = client.try_find(selector).unwrap();
        assert_eq!((answer.status(), &answer.body[..]), (status, body));
    }
    assert_eq!(proxy.stop(), [""; 0]);
}

#[test]
fn a_dropped_connection_is_a_webdriver_error_and_the_command_is_not_repeated() {
    let stage = Stage::default();
    let (upstream, asked) = spied(move |request| match request.asked() {
        "POST /session/s0/element/e/click" => Reply::Drop(Vec::new()),
        "GET /session/s0/source" => Reply::Drop(b"HTTP/1.1 200 X\r\nContent-Length: 99\r\n\r\n{".into()),
        _ => stage.answer(request),
    });
    let project = Project::new();
    let proxy = proxy(&project, &upstream.url(), &[]);
    let mut client = proxy.client().open();
    for line in ["POST /session/s0/element/e/click", "GET /session/s0/source"] {
        let answer = client.send(line, "");
        assert_eq!((answer.status(), &answer.json()["value"]["error"]), (502, &json!("unknown error")));
        assert!(answer.text().contains(&upstream.url()));
        assert_eq!(asked.try_iter().filter(|request| request.asked() == line).count(), 1);
    }
    assert_eq!(client.find("#btn-export"), "export");
}

/// Fails each command of locum's own in turn, while it records and while it heals.
fn survives(fault: &Reply, errands: &[&'static str]) {
    for &errand in errands {
        let (project, stage, is_failing) =
            (Project::new(), Stage::default(), Arc::new(AtomicBool::new(false)));
        let (served, failing, fault) = (stage.clone(), Arc::clone(&is_failing), fault.clone());
        let upstream = Mock::start(move |request| match Stage::errand(request) == Some(errand) {
            true if failing.load(Ordering::Relaxed) => fault.clone(),
            _ => served.answer(request),
        });
        let recorder = proxy(&project, &upstream.url(), &[]);
        assert_eq!(recorder.client().open().find("#btn-export"), "export");
        recorder.stop();
        let proxy = proxy(&project, &upstream.url(), &["--own-timeout", "2"]);
        is_failing.store(true, Ordering::Relaxed);
        assert_eq!(proxy.client().open().find("#btn-print"), "print", "{errand}");
        stage.release();
        let answer = proxy.client().open().try_find("#btn-export").expect("an answer").json();
        // Without a screenshot, the tree may still be enough.
        if !(errand == "screenshot" && project.outcomes() == ["healed"]) {
            assert_eq!(
                answer["value"],
                json!({ "error": "no such element", "message": "none", "stacktrace": "" }),
                "{errand}"
            );
            assert_eq!(project.outcomes(), [""; 0], "{errand}");
        }
        let warnings = proxy.stop();
        assert_eq!(warnings.len(), 1, "{errand}: {warnings:?}");
    }
}

const ERRANDS: [&str; 4] = ["check", "capture", "screenshot", "resolve"];

#[test]
fn a_dropped_command_of_its_own_is_one_warning() {
    survives(&Reply::Drop(Vec::new()), &ERRANDS);
}

#[test]
fn an_unreadable_answer_to_a_command_of_its_own_is_one_warning() {
    survives(&Reply::http(200, "", "<html>"), &ERRANDS);
}

#[test]
fn a_command_of_its_own_that_hangs_is_one_warning() {
    survives(&Reply::Send(Vec::new()), &["capture"]);
}

#[test]
fn a_command_of_the_tests_that_hangs_holds_up_nothing_else() {
    let stage = Stage::default();
    let (upstream, asked) = spied(move |request| match request.asked() {
        "POST /session/s0/url" => Reply::Send(Vec::new()),
        _ => stage.answer(request),
    });
    let project = Project::new();
    let proxy = proxy(&project, &upstream.url(), &[]);
    let (mut stuck, mut other) = (proxy.client().open(), proxy.client());
    other.session.clone_from(&stuck.session);
    let waiting = std::thread::spawn(move || stuck.try_send("POST /session/s0/url", "{}"));
    asked.iter().find(|request| request.asked().ends_with("/url"));
    assert_eq!(other.find("#btn-export"), "export");
    assert_eq!(proxy.stop(), [""; 0]);
    assert!(waiting.join().unwrap().is_none());
    assert!(!project.learnt().is_empty());
}
