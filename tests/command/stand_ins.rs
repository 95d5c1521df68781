//! A suite that starts its own driver: which one it gets, and that nothing is left running.

use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::harness::{Finished, Project};

fn write_program(project: &Project, name: &str, text: &str) {
    project.write(name, format!("#!/bin/sh\n{text}\n"));
    std::fs::set_permissions(project.path().join(name), PermissionsExt::from_mode(0o700))
        .expect("a file of ours");
}

fn eventually(mut is_done: impl FnMut() -> bool) -> bool {
    (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        is_done()
    })
}

fn listens(port: &str) -> bool {
    TcpStream::connect(format!("127.0.0.1:{}", port.trim())).is_ok()
}

fn kill(signal: &str, id: &str) {
    Finished::of(Command::new("sh").args(["-c", &format!("kill -s {signal} {id}")])).success();
}

/// `locum run` around a suite that starts its driver with one variable. Gives the stand-in's id, and the real driver's port.
fn start(project: &Project) -> (Child, String, String) {
    let real = which::which("chromedriver").expect("chromedriver");
    let notes =
        format!("export -p >environment; echo \"${{1#--port=}}\" >port; exec {} \"$@\"", real.display());
    write_program(project, "driver", &notes);
    let port = TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).expect("a port").port();
    let suite = format!("env -i OWN=1 \"$SE_CHROMEDRIVER\" --port={port} >/dev/null & echo $!; read -r line");
    let mut command = project.command(&["run", "--", "sh", "-c", &suite]);
    command
        .env("SE_CHROMEDRIVER", project.path().join("driver"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let (mut locum, mut id) = (command.stderr(Stdio::null()).spawn().expect("locum"), String::new());
    BufReader::new(locum.stdout.as_mut().expect("a pipe")).read_line(&mut id).expect("an id");
    assert!(eventually(|| listens(&port.to_string())), "the stand-in did not start");
    (locum, id, project.read("port"))
}

#[test]
fn a_driver_gets_the_environment_that_its_suite_gives_it_and_ends_with_the_run() {
    let project = Project::new();
    let (mut locum, _, port) = start(&project);
    let environment = project.read("environment");
    assert!(environment.contains("OWN=") && !environment.contains("LOCUM"), "{environment}");
    assert!(listens(&port));
    locum.wait().unwrap();
    assert!(eventually(|| !listens(&port)));
    assert_eq!(project.locum(&["runs"]).success().lines().count(), 1, "the stand-in joins the run");
}

#[test]
fn no_driver_outlives_a_kill_of_its_stand_in_or_of_the_run() {
    for (signal, is_for_the_run) in [("KILL", false), ("HUP", false), ("KILL", true)] {
        let project = Project::new();
        let (mut locum, stand_in, port) = start(&project);
        kill(signal, &if is_for_the_run { locum.id().to_string() } else { stand_in });
        assert!(eventually(|| !listens(&port)), "{signal}, {is_for_the_run}");
        locum.wait().unwrap();
    }
}

/// What a client of this language hears from Selenium Manager, when it asks for an old browser.
fn asks_for_a_version(project: &Project, language: &str, first: &str) -> Finished {
    let question = format!("--browser chrome --browser-version 120 --language-binding {language}");
    let client = format!("{first}\n\"$SE_MANAGER_PATH\" {question} >answer; exit $?");
    let mut command = project.command(&["run", "--", "/bin/sh", "-c", &client]);
    for name in ["SE_MANAGER_PATH", "SE_CACHE_PATH", "GRADLE_USER_HOME", "NUGET_PACKAGES"] {
        command.env_remove(name);
    }
    Finished::of(command.env("HOME", project.path()).env("PATH", project.path().join("bin")))
}

#[test]
fn each_languages_own_selenium_manager_chooses_the_driver() {
    let manager = r#"echo "{\"result\": {\"message\": \"version $4\"}}""#;
    let system = std::env::consts::OS;
    let mut jar = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (folder, text) in [("windows", "exit 1"), (system, manager)] {
        let name = format!("org/openqa/selenium/manager/{folder}/selenium-manager");
        jar.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        write!(jar, "#!/bin/sh\n{text}\n").unwrap();
    }
    let jar = jar.finish().unwrap().into_inner();
    let maven = ".m2/repository/org/seleniumhq/selenium/selenium-manager/4.30.0/selenium-manager-4.30.0.jar";
    let nuget = format!(".nuget/packages/selenium.webdriver/4.30.0/manager/{system}/selenium-manager");
    let mut cases = vec![
        ("java", maven.to_owned(), ""),
        ("ruby", format!("gem/bin/manager/{system}/selenium-manager"), ""),
        ("csharp", nuget, ""),
    ];
    cases.extend(cfg!(target_os = "linux").then(|| ("java", "lib/all.jar".to_owned(), "exec 7<lib/all.jar")));
    for (language, place, first) in cases {
        let project = Project::new();
        write_program(&project, "bin/ruby", "echo \"$HOME/gem\"");
        if language == "java" {
            project.write(&place, &jar)
        } else {
            write_program(&project, &place, manager)
        }
        asks_for_a_version(&project, language, first).success();
        let answer: Value = serde_json::from_str(&project.read("answer")).unwrap();
        assert_eq!(answer["result"]["message"], "version 120", "{place}");
    }
}

#[test]
fn without_selenium_manager_no_other_version_is_passed_off() {
    let project = Project::new();
    let real = which::which("chromedriver").unwrap();
    write_program(&project, "bin/chromedriver", &format!("exec {} \"$@\"", real.display()));
    let said = asks_for_a_version(&project, "java", "").failure(2);
    assert!(said.contains("version 120") && said.contains("SE_MANAGER_PATH"), "{said}");
}
