//! `locum run`, `locum doctor`, and the habits that people expect of any command.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::harness::{Finished, Project};
use crate::mock::{Client, Mock, Reply, Stage};
use crate::proxy::spied;

/// `locum run` around a shell script.
fn run(project: &Project, upstream: &Mock, script: &str) -> Command {
    project.command(&["run", "--upstream", &upstream.url(), "--", "sh", "-c", script])
}

/// Finds one button as the suite, which never quits its browser, and ends that suite with this code.
fn suite(project: &Project, upstream: &Mock, code: u8) -> Finished {
    let mut command = run(project, upstream, &format!("echo $LOCUM_URL >&2; read -r line; exit {code}"));
    let mut locum =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("locum");
    let url = BufReader::new(locum.stderr.take().expect("a pipe"))
        .lines()
        .map_while(Result::ok)
        .next()
        .expect("an address");
    assert_eq!(Client::connect(url.trim_start_matches("http://")).open().find("#btn-export"), "export");
    let output = locum.wait_with_output().expect("an end");
    Finished {
        code: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into(),
        stderr: url,
    }
}

/// A project whose latest run has one heal, and what `locum run` printed of it.
fn healed() -> (Project, Finished) {
    let (project, stage) = (Project::new(), Stage::default());
    let upstream = stage.serve();
    assert!(!suite(&project, &upstream, 0).stdout.contains("export"));
    stage.release();
    let finished = suite(&project, &upstream, 7);
    (project, finished)
}

#[test]
fn run_heals_prints_the_report_and_exits_as_its_command_did_though_stderr_is_closed() {
    let (project, finished) = healed();
    assert_eq!(finished.code, Some(7));
    assert!(finished.stdout.contains("#button-export"), "{finished:?}");
    assert!(finished.stdout.ends_with("1 locator healed.\n"), "{finished:?}");
    assert_eq!(project.outcomes(), ["healed"]);
}

#[test]
fn run_warns_of_a_suite_that_never_used_the_proxy() {
    let (project, upstream) = (Project::new(), Stage::default().serve());
    let finished = Finished::of(&mut run(&project, &upstream, "true"));
    assert!(finished.stderr.contains("no find went through locum"), "{finished:?}");
}

#[test]
fn run_exits_as_a_shell_would() {
    let (project, upstream) = (Project::new(), Stage::default().serve());
    let shared = r#"[ "$LOCUM_URL" = "$SELENIUM_REMOTE_URL" ] && [ -n "$LOCUM_RUN" ] && cd / && [ -d "$LOCUM_DIR/runs" ]"#;
    Finished::of(&mut run(&project, &upstream, shared)).success();
    Finished::of(&mut run(&project, &upstream, "kill -9 $$")).failure(137);
    let said = project.locum(&["run", "--upstream", &upstream.url(), "--", "./no-such-suite"]).failure(127);
    assert!(said.contains("no-such-suite"), "{said}");
}

#[test]
fn run_passes_a_request_to_stop_on_and_waits_for_the_clean_up() {
    let (project, upstream) = (Project::new(), Stage::default().serve());
    let script = "trap 'exit 9' TERM; kill $PPID; for _ in $(seq 600); do sleep 0.1; done";
    Finished::of(&mut run(&project, &upstream, script)).failure(9);
}

#[test]
fn a_missing_driver_is_explained_and_a_failing_one_stops_the_command() {
    let project = Project::new();
    let said = Finished::of(project.command(&["run", "--", "/bin/sh", "-c", "exit 3"]).env("PATH", "none"))
        .failure(3);
    assert!(said.contains("install chromedriver"), "{said}");
    let said = project.locum(&["run", "--driver", "false", "--", "touch", "ran"]).failure(2);
    assert!(said.contains("cannot start false: it ended with"), "{said}");
    assert!(project.files("").is_empty());
}

#[test]
fn doctor_passes_a_sound_project_and_writes_nothing() {
    let (project, _) = healed();
    let before = project.files("");
    let printed = project.locum(&["doctor", "--upstream", &Stage::default().serve().url()]).success();
    for check in ["ok    settings", "ok    store", "with 1 baseline", "opencv", "tesseract", "ok    driver"] {
        assert!(printed.contains(check), "{printed}");
    }
    assert_eq!(project.files(""), before);
}

#[test]
fn doctor_gives_the_remedy_for_each_failure() {
    let ready = Reply::value(200, json!({ "ready": true }));
    let mut cases = vec![
        ("locum.toml", "[gate]\nmargn = 1", ready.clone(), "settings", "margin"),
        (
            ".locum/baselines/page/a.json",
            "<<<<<<< HEAD",
            ready.clone(),
            "store",
            "restore it from version control",
        ),
        (".locum", "a file", ready.clone(), "store", "set LOCUM_DIR"),
        ("none", "", Reply::Drop(Vec::new()), "driver", "correct --upstream"),
        ("none", "", Reply::http(401, "", ""), "driver", "USER:PASSWORD@"),
        ("none", "", Reply::http(200, "", "<html>"), "driver", "/wd/hub"),
    ];
    if cfg!(feature = "tesseract") {
        cases.push((
            "locum.toml",
            "strategies.ocr.languages = ['eng', 'zzz']",
            ready,
            "tesseract",
            "tesseract-ocr-zzz",
        ));
    }
    for (file, contents, reply, check, remedy) in cases {
        let project = Project::new();
        project.write(file, contents);
        let finished = project.locum(&["doctor", "--upstream", &Mock::start(move |_| reply.clone()).url()]);
        assert_eq!((finished.code, finished.stdout.matches("FAIL").count()), (Some(1), 1), "{finished:?}");
        assert!(
            finished.stdout.contains(&format!("FAIL  {check}")) && finished.stdout.contains(remedy),
            "{finished:?}"
        );
    }
}

#[test]
fn every_subcommand_has_examples_and_completions() {
    let project = Project::new();
    let help = project.locum(&["--help"]).success();
    assert!(help.contains("Examples:"));
    let listed = help.lines().take_while(|line| *line != "Options:");
    let names: Vec<_> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(names.contains(&"proxy"), "{help}");
    for name in names {
        let help = project.locum(&[name, "--help"]).success();
        assert!(
            help.split_once("Examples:").is_some_and(|(_, rest)| rest.contains(&format!("locum {name}"))),
            "{help}"
        );
    }
    project.write("locum.bash", project.locum(&["completions", "bash"]).success());
    let complete = ". ./locum.bash; COMP_WORDS=(locum proxy --ups); COMP_CWORD=2; _locum locum --ups proxy; echo $COMPREPLY";
    assert_eq!(Finished::of(project.program("bash").args(["-c", complete])).success(), "--upstream\n");
}

#[test]
fn no_color_and_a_closed_pipe_are_respected() {
    let (project, _) = healed();
    let upstream = Stage::default().serve().url();
    let doctor = ["doctor", "--upstream", &upstream];
    for arguments in [&["--help"][..], &["report"], &doctor] {
        // `script` gives the command a terminal.
        let line = format!("\"$BINARY\" {}", arguments.join(" "));
        let mut terminal = project.program("script");
        terminal
            .args(["-qec", &line, "/dev/null"])
            .env("BINARY", env!("CARGO_BIN_EXE_locum"))
            .env("TERM", "xterm");
        assert!(!Finished::of(&mut terminal).success().contains('\x1b'), "{arguments:?}");
        assert!(Finished::of(terminal.env_remove("NO_COLOR")).success().contains('\x1b'), "{arguments:?}");
    }
    for arguments in [
        &["--help"][..],
        &["report"],
        &["report", "--format", "json"],
        &["config"],
        &["completions", "zsh"],
        &doctor,
    ] {
        let closed = std::io::pipe().unwrap().1;
        let finished = Finished::of(project.command(arguments).stdout(closed));
        assert_eq!((finished.code, &*finished.stderr), (Some(0), ""), "{arguments:?}");
    }
}

/// What `locum run` says on stderr while a client does its work.
fn warnings(upstream: &Mock, work: impl FnOnce(Client)) -> String {
    let project = Project::new();
    let mut command = run(&project, upstream, "echo $LOCUM_URL; read -r line");
    command.env("LOCUM_MODE", "record").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (mut locum, mut url) = (command.spawn().expect("locum"), String::new());
    BufReader::new(locum.stdout.as_mut().expect("a pipe")).read_line(&mut url).expect("an address");
    work(Client::connect(url.trim().trim_start_matches("http://")));
    String::from_utf8_lossy(&locum.wait_with_output().expect("an end").stderr).into()
}

#[test]
fn run_names_the_true_cause_when_it_saw_no_find() {
    let bidi = json!({ "sessionId": "s", "capabilities": { "webSocketUrl": "ws://127.0.0.1:1/session/s" } });
    for (reply, cause) in [
        (Reply::value(200, bidi), "BiDi"),
        (Reply::http(404, "", ""), "/wd/hub"),
        (Reply::http(307, "Location: https://other.invalid/session\r\n", ""), "another address"),
    ] {
        let upstream = Mock::start(move |_| reply.clone());
        let said = warnings(&upstream, |mut client| drop(client.send("POST /session", "{}")));
        assert!(said.contains(cause) && !said.contains("LOCUM_URL"), "{said}");
    }
}

#[test]
fn run_counts_as_recorded_only_what_has_a_baseline() {
    let stage = Stage::default();
    let upstream = Mock::start(move |request| match Stage::errand(request) {
        Some("capture") => Reply::value(404, json!({ "error": "stale element reference", "message": "" })),
        _ => stage.answer(request),
    });
    let said = warnings(&upstream, |client| assert_eq!(client.open().find("#btn-export"), "export"));
    assert!(said.contains("recorded 0 locators") && said.contains("#btn-export matched on /tools"), "{said}");
}

#[test]
fn a_session_that_a_grid_has_queued_is_followed() {
    let stage = Stage::default();
    let upstream = Mock::start(move |request| match request.asked() {
        "POST /session" => Reply::http(303, "Location: /queue/1/session\r\n", ""),
        _ => stage.answer(request),
    });
    let said = warnings(&upstream, |client| assert_eq!(client.open().find("#btn-export"), "export"));
    assert!(said.contains("recorded 1 locator;"), "{said}");
}

#[test]
fn a_locator_that_is_recorded_on_two_pages_counts_once_as_in_the_report() {
    let stage = Stage::default();
    let said = warnings(&stage.serve(), |client| {
        let mut client = client.open();
        client.find("#btn-export");
        stage.move_to("http://shop.test/other");
        client.find("#btn-export");
    });
    assert!(said.contains("recorded 1 locator;"), "{said}");
}

#[test]
fn a_suite_goes_to_its_own_grid_and_one_that_has_none_is_given_none() {
    let (project, (grid, asked)) = (Project::new(), spied(|_| Reply::value(200, json!(null))));
    let mut command =
        project.command(&["run", "--", "sh", "-c", "echo \"$SELENIUM_REMOTE_URL\"; read -r line; exit 0"]);
    assert_eq!(Finished::of(&mut command).success(), "\n");

    command.env("SELENIUM_REMOTE_URL", format!("{}/wd/hub", grid.url()));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let (mut locum, mut url) = (command.spawn().unwrap(), String::new());
    BufReader::new(locum.stdout.as_mut().unwrap()).read_line(&mut url).unwrap();
    Client::connect(url.trim().trim_start_matches("http://")).send("POST /session", "{}");
    locum.wait().unwrap();
    assert!(!url.contains(&grid.url()));
    assert_eq!(asked.try_recv().unwrap().asked(), "POST /wd/hub/session");
}

#[test]
fn a_suite_that_passes_locum_by_hears_of_it_while_it_runs() {
    let (project, upstream) = (Project::new(), Stage::default().serve());
    let mut locum = run(&project, &upstream, "read -r line")
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let said = BufReader::new(locum.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    locum.wait().unwrap();
    assert!(said.contains("no find has gone through locum yet") && said.contains("PYTHONPATH"), "{said}");
}
