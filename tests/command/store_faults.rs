//! Files that cannot be written, were damaged, or are written by many processes at once.

use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Barrier;

use serde_json::Value;

use crate::harness::{Finished, Project};
use crate::mock::{LABELS, Mock, Running, Stage};

const MISS: &str = "no such element";

/// A project and its application.
struct Team {
    project: Project,
    stage: Stage,
    driver: Mock,
}

impl Team {
    fn new() -> Self {
        let stage = Stage::default();
        Self { project: Project::new(), driver: stage.serve(), stage }
    }

    /// With a baseline for `#btn-export`, whose path is given.
    fn recorded() -> (Self, PathBuf) {
        let team = Self::new();
        assert_eq!(visit(team.proxy("record"), &["#btn-export"]), (vec!["export".into()], vec![]));
        let path = team.json_files().remove(0);
        (team, path)
    }

    fn json_files(&self) -> Vec<PathBuf> {
        self.project
            .baselines()
            .into_keys()
            .filter(|path| path.extension().is_some_and(|it| it == "json"))
            .collect()
    }

    fn file_of_kind(&self, extension: &str) -> PathBuf {
        let mut paths = self.project.baselines().into_keys();
        paths.find(|path| path.extension().is_some_and(|it| it == extension)).expect("such a file")
    }

    fn proxy(&self, mode: &str) -> Running {
        self.proxy_in(self.project.command(&[]), mode)
    }

    fn proxy_in(&self, mut locum: Command, mode: &str) -> Running {
        locum
            .args(["proxy", "--upstream", &self.driver.url()])
            .env("LOCUM_MODE", mode)
            .env("LOCUM_RUN", mode);
        Running::start(&mut locum)
    }

    /// `locum`, unable to write more than this many blocks of 512 bytes to a file. This binds root too.
    /// Past the limit a write fails, as on a full disk, or else the process is killed in the middle of it.
    fn limited(&self, blocks: u32, is_fatal: bool) -> Command {
        let trap = if is_fatal { "" } else { "trap '' XFSZ;" };
        let mut command = self.project.program("sh");
        command.args(["-c", &format!("{trap} ulimit -c 0; ulimit -f {blocks}; exec \"$0\" \"$@\"")]);
        command.arg(env!("CARGO_BIN_EXE_locum"));
        command
    }

    fn chmod(&self, change: &str, folder: &str) {
        Finished::of(self.project.program("chmod").args(["-R", change, folder])).success();
    }
}

/// Runs one browser, and gives what each selector found, and the proxy's warnings.
fn visit(proxy: Running, selectors: &[&str]) -> (Vec<String>, Vec<String>) {
    let mut client = proxy.client().open();
    let found = selectors.iter().map(|selector| client.find(selector)).collect();
    client.quit();
    (found, proxy.stop())
}

#[track_caller]
fn expect(visit: (Vec<String>, Vec<String>), found: &[&str], warning: &str) {
    assert_eq!(visit.0, found, "{:?}", visit.1);
    assert!(
        matches!(&visit.1[..], [one] if one.contains(warning)),
        "not one warning of {warning:?}: {:#?}",
        visit.1
    );
}

#[test]
fn a_read_only_folder_heals_nothing_as_no_heal_may_be_silent() {
    let (team, _) = Team::recorded();
    team.stage.release();
    team.chmod("a-w", ".locum");
    let visited = visit(
        team.proxy_in(team.project.unprivileged(), "heal"),
        &["#button-print", "#btn-export", "#button-share"],
    );
    let doctor = Finished::of(team.project.unprivileged().args(["doctor", "--upstream", &team.driver.url()]));
    team.chmod("u+w", ".locum");
    expect(visited, &["print", MISS, "share"], "Permission denied");
    assert!(doctor.code == Some(1) && doctor.stdout.contains("check its permissions"), "{doctor:?}");
}

#[test]
fn read_only_baselines_still_heal() {
    let (team, _) = Team::recorded();
    team.stage.release();
    team.chmod("a-w", ".locum/baselines");
    let selectors = ["#button-print", "#btn-export", "#button-share"];
    let [recorded, healed] =
        ["record", "heal"].map(|mode| visit(team.proxy_in(team.project.unprivileged(), mode), &selectors));
    team.chmod("u+w", ".locum");
    expect(recorded, &["print", MISS, "share"], "Permission denied");
    assert_eq!(healed, (vec!["print".into(), "export".into(), "share".into()], vec![]));
    assert_eq!(team.project.outcomes(), ["healed"]);
}

#[test]
fn a_full_disk_heals_nothing_and_leaves_no_broken_file() {
    let (team, _) = Team::recorded();
    let before = team.project.baselines();
    team.stage.release();
    let proxy = team.proxy_in(team.limited(0, false), "heal");
    expect(
        visit(proxy, &["#button-print", "#btn-export", "#button-share"]),
        &["print", MISS, "share"],
        "free space",
    );
    assert_eq!(team.project.baselines(), before);
    assert_eq!(team.project.outcomes(), [""; 0]);
}

#[test]
fn when_the_disk_fills_during_a_run_each_heal_that_was_given_is_in_the_report() {
    let team = Team::new();
    let selectors = LABELS.map(|label| format!("#btn-{label}"));
    let selectors: Vec<_> = selectors[..8].iter().map(String::as_str).collect();
    visit(team.proxy("record"), &selectors);
    team.stage.release();
    let (found, warnings) = visit(team.proxy_in(team.limited(3, false), "heal"), &selectors);
    let healed = found.iter().filter(|found| *found != MISS).count();
    assert!((1..8).contains(&healed), "{found:?}");
    assert_eq!(team.project.outcomes(), vec!["healed"; healed]);
    assert_eq!(warnings.len(), 1, "{warnings:#?}");
}

#[test]
fn a_baseline_that_cannot_be_read_is_named_once_and_never_overwritten() {
    let (team, path) = Team::recorded();
    let sound = team.project.read(&path);
    let damages: [(Vec<u8>, &str); 6] = [
        (sound[..sound.len() / 2].into(), "is damaged"),
        (Vec::new(), "is damaged"),
        (b"\xff\xfe{\0".into(), "is damaged"),
        (sound.replacen("\"variants\": [", "\"variants\": [7,", 1).into(), "is damaged"),
        (format!("<<<<<<< HEAD\n{sound}=======\n{sound}>>>>>>> main\n").into(), "merge conflict markers"),
        (sound.replacen("\"version\": ", "\"version\": 9", 1).into(), "upgrade locum"),
    ];
    for (mode, found) in [("record", "export"), ("heal", MISS)] {
        for (damaged, warning) in &damages {
            team.project.write(&path, damaged);
            expect(visit(team.proxy(mode), &["#btn-export"; 2]), &[found; 2], warning);
            assert_eq!(&team.project.baselines()[&path], damaged);
        }
        team.stage.release();
    }
}

#[test]
fn a_damaged_picture_or_neighbour_does_not_stop_a_heal() {
    let (team, path) = Team::recorded();
    team.project.write(team.file_of_kind("png"), "version https://git-lfs.github.com/spec/v1\n");
    team.project.write(path.with_file_name("other.json"), "{");
    team.stage.release();
    assert_eq!(visit(team.proxy("heal"), &["#btn-export"]).0, ["export"]);
}

#[test]
fn with_a_damaged_view_the_element_is_still_offered_and_record_mends_the_view() {
    let (team, _) = Team::recorded();
    let (sound, view) = (team.project.baselines(), team.file_of_kind("view"));
    team.project.write(&view, "{");
    visit(team.proxy("record"), &["#btn-export"]);
    assert!(team.project.baselines() == sound);
    team.project.write(&view, "{");
    team.stage.release();
    visit(team.proxy("heal"), &["#btn-export"]);
    let signal = team.project.signal("#btn-export");
    assert!(
        ["suggestion", "proposal"].iter().any(|it| signal[it]["value"] == "#button-export"),
        "{signal:#}"
    );
}

#[test]
fn a_checkout_with_crlf_and_a_byte_order_mark_heals_and_is_not_rewritten() {
    let (team, path) = Team::recorded();
    team.project.write(&path, format!("\u{feff}{}", team.project.read(&path).replace('\n', "\r\n")));
    let checkout = team.project.baselines();
    for mode in ["record", "heal"] {
        assert_eq!(visit(team.proxy(mode), &["#btn-export"]), (vec!["export".into()], vec![]));
        team.stage.release();
    }
    assert_eq!(team.project.outcomes(), ["healed"]);
    assert_eq!(team.project.baselines(), checkout);
}

#[test]
fn death_in_the_middle_of_a_write_leaves_the_old_baseline_whole() {
    let (team, path) = Team::recorded();
    let before = team.project.read(&path);
    // The locator is then missing in a record run, which rewrites its baseline to say so.
    team.stage.release();
    let proxy = team.proxy_in(team.limited(1, true), "record");
    let mut client = proxy.client().open();
    assert_eq!(client.find("#btn-export"), MISS);
    assert!(client.try_send(&format!("DELETE {}", client.session), "").is_none());
    assert_eq!(proxy.end("KILL").0.signal(), Some(libc::SIGXFSZ));
    assert_eq!(team.project.read(&path), before);
    assert_eq!(
        visit(team.proxy("heal"), &["#btn-export", "#button-print"]),
        (vec!["export".into(), "print".into()], vec![])
    );
    Finished::of(team.project.program("git").args(["init", "-q"])).success();
    let tracked =
        Finished::of(team.project.program("git").args(["ls-files", "--others", "--exclude-standard"]))
            .success();
    assert!(tracked.contains(".json") && !tracked.contains(".tmp"), "{tracked}");
}

#[test]
fn kill_9_loses_no_heal_that_was_given_and_leaves_no_lock_or_broken_file() {
    let team = Team::new();
    let selectors = LABELS.map(|label| format!("#btn-{label}"));
    for count in 1..=4 {
        let proxy = team.proxy("record");
        let mut client = proxy.client().open();
        selectors[..count * 4].iter().for_each(|selector| drop(client.find(selector)));
        proxy.end("KILL");
        for path in team.json_files() {
            serde_json::from_str::<Value>(&team.project.read(path)).unwrap();
        }
    }
    assert_eq!(visit(team.proxy("record"), &["#btn-export"]).1, [""; 0]);
    team.stage.release();
    let proxy = team.proxy("heal");
    assert_eq!(proxy.client().open().find("#btn-export"), "export");
    proxy.end("KILL");
    assert_eq!(team.project.outcomes(), ["healed"]);
}

#[test]
fn sixteen_processes_record_and_heal_in_one_folder_and_lose_nothing() {
    let team = Team::new();
    let together = |mode: &str| {
        let start = Barrier::new(LABELS.len());
        let work = |label: &str| {
            let proxy = team.proxy(mode);
            let mut client =
                proxy.client().open_with(serde_json::json!({ "alwaysMatch": { "locum:test": label } }));
            start.wait();
            assert_eq!(
                [client.find("#btn-export"), client.find(&format!("#btn-{label}"))],
                ["export", label]
            );
            client.quit();
            assert_eq!(proxy.stop(), [""; 0]);
        };
        std::thread::scope(|scope| LABELS.iter().for_each(|label| drop(scope.spawn(|| work(label)))));
    };
    together("record");
    assert_eq!(team.project.baselines().len(), 33, "a file and a picture for each, and one view");
    team.stage.release();
    together("heal");
    assert_eq!(team.project.outcomes(), ["healed"; 16]);
    let shared = team.project.signal("#btn-export").to_string();
    assert!(LABELS.iter().all(|test| shared.contains(&format!("\"{test}\""))), "{shared}");
}

#[test]
fn no_locator_address_or_run_name_writes_outside_or_makes_a_name_that_a_system_refuses() {
    let team = Team::new();
    let long = "long/".repeat(400);
    let hostile = [
        "../../../out",
        "..\\..\\OUT",
        "..\\..\\out",
        "%2e%2e%2fout",
        "CON",
        "nul.txt",
        "a:b*?\"<>|. ",
        "\0é日本",
        &long,
    ];
    let mut locum = team.project.command(&["proxy", "--upstream", &team.driver.url()]);
    let proxy = Running::start(locum.env("LOCUM_DIR", "a/b/c/d/store").env("LOCUM_RUN", "../../../out"));
    for text in hostile {
        team.stage.move_to(&format!("http://shop.test/{text}"));
        assert_eq!(proxy.client().open().find(&format!("#btn-export,{text}")), "export");
    }
    assert_eq!(proxy.stop(), [""; 0]);
    let files = team.project.files("");
    assert_eq!(
        files.keys().filter(|path| path.extension().is_some_and(|it| it == "json")).count(),
        hostile.len()
    );
    for path in files.keys() {
        let inside = path.strip_prefix("a/b/c/d/store").unwrap().to_str().unwrap();
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-./".contains(letter);
        assert!(inside.chars().all(is_plain) && inside.len() < 140, "{inside}");
        // What is committed must be one file on a disk that ignores letter case.
        assert!(!inside.starts_with("baselines") || inside == inside.to_lowercase(), "{inside}");
        let mut stems = inside.split('/').filter_map(|name| name.split('.').next());
        assert!(stems.all(|stem| !["con", "nul"].contains(&stem)), "{inside}");
    }
}

#[test]
fn a_baseline_that_was_copied_over_another_heals_nothing() {
    let (team, export) = Team::recorded();
    visit(team.proxy("record"), &["#btn-print"]);
    let print = team.json_files().into_iter().find(|path| *path != export).expect("a second baseline");
    team.project.write(&export, team.project.read(print));
    team.stage.release();
    expect(visit(team.proxy("heal"), &["#btn-export"]), &[MISS], "the baseline of another locator");
    let doctor = team.project.locum(&["doctor", "--upstream", &team.driver.url()]);
    assert!(doctor.stdout.contains("the baseline of another locator"), "{doctor:?}");
}

#[test]
fn the_gate_does_not_pass_a_run_whose_journal_was_lost_or_holds_no_find() {
    let (team, _) = Team::recorded();
    let gate = || team.project.locum(&["report", "--max-heals", "0"]);
    visit(team.proxy("heal"), &[]);
    assert!(gate().failure(2).contains("no find"));
    visit(team.proxy("heal"), &["#btn-export"]);
    gate().success();
    let mut journals = team.project.files(".locum/runs").into_keys();
    let idle = journals.find(|path| path.to_string_lossy().contains("heal")).expect("a journal");
    team.project.write(idle, "");
    assert!(gate().failure(2).contains("damaged journals"));
}

#[test]
fn a_damaged_verdict_is_a_warning_with_a_remedy_that_exists() {
    let (team, _) = Team::recorded();
    team.stage.release();
    visit(team.proxy("heal"), &["#btn-export"]);
    team.project.locum(&["accept", "--all"]).success();
    for path in team.project.files(".locum/reviews").into_keys() {
        team.project.write(path, "{");
    }
    for command in ["report", "fix", "replay", "prune"] {
        let finished = team.project.locum(&[command]);
        assert!(
            finished.stderr.contains("give that verdict again") && finished.code != Some(2),
            "{finished:?}"
        );
    }
}
