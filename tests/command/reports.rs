//! `locum report`: which signals a run has, its shards, and the CI gate.

use serde_json::{Value, json};

use crate::harness::Project;
use crate::runs::{css, decided, event, gone, healed, lines, matched, project_with};

#[test]
fn without_a_run_the_report_is_empty_and_nothing_is_written() {
    let project = Project::new();
    let report = project.report();
    assert_eq!((&report["signals"], &report["not_reached"]), (&json!([]), &json!([])));
    assert_eq!(report["overview"]["headline"], "No tests have run through locum here.");
    assert!(project.files("").is_empty());
}

#[test]
fn a_key_has_one_signal_whatever_the_order_of_its_events() {
    let (heal, refusal, hit) = (healed("/", "#a", "#b"), gone("/", "#a"), matched("/", "#a"));
    let (drift, unsure) = (decided("/", "#a", "drifted", Some("#b")), decided("/", "#a", "ambiguous", None));
    let elsewhere = matched("/other", "#a");
    let (absent, unknown) = (event("/", "#a", json!("absent")), event("/", "#a", json!("no_baseline")));
    for (one, other, expected) in [
        (&heal, &refusal, &["healed"][..]),
        (&heal, &hit, &["healed"]),
        (&refusal, &hit, &[]),
        (&unsure, &hit, &[]),
        (&refusal, &elsewhere, &["gone"]),
        (&refusal, &unsure, &["ambiguous"]),
        (&drift, &hit, &["drifted"]),
        (&drift, &refusal, &["drifted"]),
        (&absent, &unknown, &[]),
    ] {
        for events in [[one.clone(), other.clone()], [other.clone(), one.clone()]] {
            assert_eq!(project_with(&events).outcomes(), expected, "{events:#?}");
        }
    }
}

#[test]
fn a_signal_counts_its_heals_and_shows_the_least_sure() {
    let mut weaker = healed("/", "#a", "#b");
    weaker["test"] = json!("buys");
    weaker["event"]["decided"]["confidence"] = json!(0.625);
    let project = project_with(&[event("/", "#a", json!("suspect")), healed("/", "#a", "#b"), weaker]);
    project.write("tests/shop.rs", "\u{feff}// By::Css(\"#a\")\r\né(By::Css(\"#a\"));\r\n");
    project.write("node_modules/shop.js", "By.css('#a')");
    let signal = project.signal("#a");
    for (field, expected) in [
        ("count", json!(2)),
        ("tests", json!(["buys", "checks out"])),
        ("confidence", json!(0.625)),
        ("suspect", json!(true)),
        ("suggestion", css("#b")),
        ("sources", json!([{"file": "tests/shop.rs", "line": 2, "column": 11}])),
    ] {
        assert_eq!(signal[field], expected, "{field}");
    }
}

#[test]
fn the_latest_run_is_read_while_it_is_being_written() {
    let project = project_with(&[gone("/", "#old")]);
    project.write(".locum/runs/next/2-a.jsonl", lines(&[healed("/", "#a", "#b")]) + "{\"version\":1,\"at");
    assert_eq!(project.outcomes(), ["healed"]);
    assert_eq!(project.locum(&["report"]).stderr, "");
}

#[test]
fn shards_merge_to_the_same_report_in_any_order() {
    let project = Project::new();
    let shards: [&[Value]; 3] = [
        &[gone("/", "#late"), healed("/", "#a", "#b"), gone("/", "#lost")],
        &[matched("/", "#late"), healed("/", "#a", "#c")],
        &[gone("/", "#a"), healed("/cart", "#a", "#b")],
    ];
    for (name, events) in ["x", "y", "z"].iter().zip(shards) {
        project.write(format!("all/{name}/runs/ci/5-{name}.jsonl"), lines(events));
        project.write(format!("all/{name}/runs/stale/4-{name}.jsonl"), lines(&[gone("/", "#stale")]));
    }
    let report =
        |dirs: &[&str], format| project.locum(&[&["report", "--format", format], dirs].concat()).success();
    // The commands in a report repeat the folders as they were named.
    let flags = regex::Regex::new(r"( --from all[\w/&#;]*)+").unwrap();
    let but_for_flags = |dirs, format| flags.replace_all(&report(dirs, format), " --from DIR").into_owned();
    for format in ["json", "text", "markdown", "junit", "sarif", "html"] {
        let whole = report(&["all/x", "all/y", "all/z"], format);
        assert_eq!(report(&["all/z", "all/x", "all/y"], format), whole, "{format}");
        let whole = but_for_flags(&["all"], format);
        assert_eq!(but_for_flags(&["all/y/runs/ci", "all/z", "all/x", "all/x/"], format), whole, "{format}");
    }
    assert!(report(&["all"], "text").contains("2 broken locators: 1 not found, 1 healed."));
    assert!(project.locum(&["report", "all", "typo"]).failure(2).contains("typo holds no run"));
}

#[test]
fn the_gate_counts_signals_and_the_report_is_written_all_the_same() {
    let project = project_with(&[healed("/", "#a", "#b"), healed("/cart", "#a", "#b"), gone("/", "#c")]);
    for (flags, code) in [
        (&[][..], 0),
        (&["--max-heals", "2"], 0),
        (&["--max-heals", "1"], 1),
        (&["--fail-on", "drifted", "ambiguous", "suspect"], 0),
        (&["--fail-on", "drifted,gone"], 1),
    ] {
        project.locum(&[&["report", "--output", "out/report.txt"], flags].concat()).failure(code);
        assert_eq!(
            project.read("out/report.txt").matches("healed    #a").count(),
            1,
            "one entry for both pages"
        );
        project.write("out/report.txt", "");
    }
    assert!(project.locum(&["report", "--fail-on", "lost"]).failure(2).contains("'lost'"));
}

#[test]
fn the_gate_never_passes_for_want_of_evidence() {
    let project = Project::new();
    assert!(project.locum(&["report", "--max-heals", "0"]).failure(2).contains("no run to judge"));
    project.write(".locum/runs/only/1-a.jsonl", format!("{{\"version\n{}", lines(&[gone("/", "#a")])));
    assert_eq!(project.outcomes(), ["gone"]);
    assert!(project.locum(&["report", "--max-heals", "0"]).failure(2).contains("damaged"));
    project.write(".locum/runs/only/1-a.jsonl", "{\"version\":99}\n");
    assert!(project.locum(&["report"]).failure(2).contains("upgrade locum"));
}

#[test]
fn no_format_prints_a_control_or_loses_a_signal_without_a_source() {
    let project = project_with(&[healed("/", "#a\u{1b}[2J\u{9b}\r\u{202e}", "#b\n\0")]);
    let id = project.signal("#a")["id"].as_str().unwrap().to_owned();
    for format in ["json", "text", "markdown", "junit", "sarif", "html"] {
        let report = project.locum(&["report", "--format", format]).success();
        assert!(!report.contains(['\u{1b}', '\u{9b}', '\r', '\0', '\u{202e}']), "{format}");
        assert!(report.contains(&id), "{format}");
    }
    assert_eq!(project.signal("#a")["suggestion"], css("#b\n\0"));
}

#[test]
fn markdown_fits_a_comment_and_keeps_the_refusals() {
    let heals = (0..1000).map(|number| healed("/", &format!("#old-{number}"), "#new"));
    let project = project_with(&heals.chain([gone("/", "#zed")]).collect::<Vec<_>>());
    let report = project.locum(&["report", "--format", "markdown"]).success();
    assert!(report.len() < 65_536 && report.contains("#zed"));
    assert!(
        report
            .contains(&format!("{} more locators did not fit", 1000 - report.matches("**healed**").count()))
    );
}

#[test]
fn a_verdict_needs_a_heal_and_its_scene() {
    let project = project_with(&[healed("/", "#a", "#b"), gone("/", "#c")]);
    let id = |locator| project.signal(locator)["id"].as_str().unwrap().to_owned();
    assert!(project.locum(&["accept", "nonsense"]).failure(2).contains("no signal \"nonsense\""));
    assert!(project.locum(&["reject", &id("#c")]).failure(2).contains("has no proposal"));
    assert!(project.locum(&["accept", &id("#a")[..6]]).failure(2).contains("no saved scene"));
    assert!(project.locum(&["judge"]).failure(2).contains("--right"));
    assert!(project.locum(&["judge", "--point", "3"]).failure(2).contains("HTML report"));
    assert!(project.locum(&["judge", "--right", &id("#a"), "nonsense"]).failure(2).contains("nonsense"));
    assert!(project.baselines().is_empty());
}
