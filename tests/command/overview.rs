//! What a report opens with, what it advises, and which run it is of.

use serde_json::{Value, json};

use crate::harness::Project;
use crate::mock::{Running, Stage};
use crate::runs::{css, decided, event, gone, healed, lines, matched, project_with};

fn in_test(test: &str, mut line: Value) -> Value {
    line["test"] = test.into();
    line
}

fn proposed(locator: &str) -> Value {
    let mut line = gone("/", locator);
    line["event"]["decided"]["proposal"] = json!({
        "using": "xpath", "value": "//b", "nodes": [1], "summary": "b", "agreed": [], "unproved": [],
        "contradicted": false, "destructive": false,
    });
    line
}

fn with_results(events: &[Value], results: &[(&str, &str)]) -> Project {
    let project = project_with(events);
    let results: Vec<_> =
        results.iter().map(|(test, outcome)| json!({"test": test, "outcome": outcome})).collect();
    project.write(".locum/runs/only/results/1.jsonl", lines(&results));
    project
}

#[test]
fn every_format_opens_with_the_failed_tests_the_heals_and_the_next_command() {
    let events = [
        in_test("pays", proposed("#pay")),
        in_test("pays", healed("/", "#a", "#b")),
        in_test("looks", healed("/", "#a", "#b")),
    ];
    let project = with_results(&events, &[("pays", "failed"), ("looks", "passed"), ("sums", "failed")]);
    let id = project.signal("#pay")["id"].as_str().unwrap().to_owned();
    for format in ["json", "text", "markdown", "junit", "sarif", "html"] {
        let report = project.locum(&["report", "--format", format]).success();
        let opening = &report[..report.find(&id).unwrap()];
        for expected in [
            "1 test failed on a broken locator. 1 test passed after healing.",
            "pays",
            "1 test failed, and not on a locator that locum knows to be broken.",
            "locum repair --write -- pytest",
        ] {
            assert!(opening.contains(expected), "{format} lacks {expected}: {opening}");
        }
        assert!(report.contains(&format!("locum accept {id}")), "{format}");
    }
    assert_eq!(project.report()["overview"]["failed_tests"], json!([{"test": "pays", "locators": ["#pay"]}]));
}

#[test]
fn the_words_and_the_next_command_fit_what_happened() {
    let mut strict = healed("/", "#a", "#b");
    strict["event"]["decided"]["is_strict"] = true.into();
    let (failed, clear) = ("1 test failed on a broken locator.", "No test failed on a locator.");
    for (line, result, status, headline, next) in [
        (matched("/", "#a"), "passed", None, "All clear: 1 locator was checked", None),
        (healed("/", "#a", "#b"), "passed", Some("healed"), clear, Some("locum fix")),
        (strict, "failed", Some("healable"), failed, Some("locum fix")),
        (proposed("#a"), "failed", Some("proposed"), failed, Some("locum repair")),
        (proposed("#a"), "passed", Some("proposed"), clear, Some("LOCUM_MODE=record")),
        (gone("/", "#a"), "failed", Some("not found"), failed, Some("locum repair")),
        (decided("/", "#a", "drifted", Some("#b")), "passed", Some("drifted"), clear, Some("locum review")),
        (event("/", "#a", json!("no_baseline")), "failed", None, failed, Some("LOCUM_MODE=record")),
    ] {
        let project = with_results(&[line], &[("checks out", result)]);
        project.write("shop.js", "By.css('#a')");
        let report = project.report();
        let overview = &report["overview"];
        assert_eq!(report["signals"][0]["status"].as_str(), status, "{report}");
        assert!(overview["headline"].as_str().unwrap().starts_with(headline), "{report}");
        let command = overview["next"]["command"].as_str();
        assert_eq!(command.map(|command| &command[..next.unwrap().len()]), next, "{report}");
    }
}

#[test]
fn a_locator_of_another_kind_is_shown_as_its_source_needs_it() {
    let mut heal = healed("/", "#a", "#b");
    heal["event"]["decided"]["suggestion"] = json!({"using": "xpath", "value": "//a[.=\"Go\"]"});
    for (file, source, shown) in [
        ("a.rs", "find(By::Css(\"#a\"))", "By::XPath(\"//a[.='Go']\")"),
        ("a.py", "find(By.CSS_SELECTOR, '#a')", "By.XPATH, '//a[.=\"Go\"]'  ("),
        ("a.js", "find(By.css('#a'))", "By.xpath('//a[.=\"Go\"]')"),
        ("a.txt", "#a", "//a[.=\"Go\"]  (XPath"),
    ] {
        let project = project_with(&[heal.clone()]);
        project.write(file, source);
        let report = project.locum(&["report"]).success();
        assert!(report.contains(&format!("use     {shown}")), "{report}");
    }
}

#[test]
fn runs_are_listed_and_a_partial_one_points_to_the_whole() {
    let (first, second) = (in_test("first", healed("/", "#a", "#b")), in_test("second", gone("/", "#c")));
    let project = project_with(&[first.clone(), second]);
    project.write("shop.js", "By.css('#a')");
    project.write(".locum/runs/again-1a2b/2-a.jsonl", lines(&[first]));
    let listed = project.locum(&["runs"]).success();
    let names: Vec<_> = listed.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["again-1a2b", "only"]);
    assert!(listed.ends_with("2 tests, 2 locators. 2 broken locators: 1 not found, 1 healed.\n"), "{listed}");
    assert!(project.locum(&["report"]).success().contains("`locum report --run only`"));

    let whole = project.locum(&["report", "--run", "only", "--by", "test"]).success();
    assert!(whole.contains(" --run only` to put the new locator"), "{whole}");
    let order =
        ["== second", "not found #c", "== first", "healed    #a"].map(|part| whole.find(part).unwrap());
    assert!(order.is_sorted(), "{whole}");
}

#[test]
fn the_commands_in_a_report_of_artifacts_work_as_they_are_printed() {
    let project = Project::new();
    project.write("my shards/one/build-7/1-a.jsonl", lines(&[healed("/", "#a", "#b")]));
    project.write("more/build-7/2-a.jsonl", lines(&[healed("/", "#c", "#d")]));
    project.write("shop.js", "By.css('#a'); By.css('#c')");
    let report = |format| project.locum(&["report", "my shards", "more", "--format", format]).success();
    assert!(report("html").contains("--from more --from &#x27;my shards&#x27; --run build-7"));
    assert!(report("text").contains(" --from more --from 'my shards'` to put"));

    let json: Value = serde_json::from_str(&report("json")).unwrap();
    let words = shlex::split(json["overview"]["next"]["command"].as_str().unwrap()).unwrap();
    project.locum(&Vec::from_iter(words[1..].iter().map(String::as_str))).success();
    assert_eq!(project.read("shop.js"), "By.css('#b'); By.css('#d')");
}

#[test]
fn an_artifact_that_holds_a_recording_too_gives_the_latest_run_or_the_one_named() {
    let project = Project::new();
    project.write("artifact/recorded-0a1b2c3d/1-a.jsonl", lines(&[matched("/", "#a")]));
    project.write("artifact/upgraded-4e5f6a7b/2-a.jsonl", lines(&[healed("/", "#a", "#b")]));
    project.write("e2e/shop.js", "By.css('#a')");
    let recorded = project.locum(&["report", "artifact", "--run", "recorded-0a1b2c3d"]).success();
    assert!(recorded.starts_with("All clear"), "{recorded}");
    let comment = project.locum(&["report", "artifact", "--source", "e2e", "--format", "markdown"]).success();
    let next = "fix --write --from artifact --run upgraded-4e5f6a7b --source e2e";
    assert!(comment.contains(&format!("Next: `locum {next}`")), "{comment}");
    project.locum(&Vec::from_iter(next.split(' '))).success();
    assert_eq!(project.read("e2e/shop.js"), "By.css('#b')");
}

#[test]
fn what_only_a_person_can_change_has_its_reason_and_no_next_command() {
    let project = project_with(&[healed("/", "#a", "#b"), matched("/other", "#a")]);
    project.write("shop.js", "By.css('#a')");
    let report = project.locum(&["report"]).success();
    assert!(report.contains("but     it still works on /other") && !report.contains("Next"), "{report}");
}

#[test]
fn a_second_fix_knows_its_own_work_and_ends_with_what_is_left_by_hand() {
    let project = project_with(&[healed("/", "#a", "#b"), healed("/", "#far", "#near"), gone("/", "#lost")]);
    project.write("shop.js", "By.css('#a'); By.css('#lost')");
    project.locum(&["fix", "--write"]).success();
    let said = project.locum(&["fix", "--write"]).failure(0);
    assert!(
        said.contains("Fixed already: 1 locator.") && !said.contains("#a") && !said.contains("#lost"),
        "{said}"
    );
    assert!(
        said.ends_with("by hand:\n  skipped #far: it was not found in the sources; change it to #near\n"),
        "{said}"
    );
    assert_eq!(project.signal("#a")["suggestion"], css("#b"));
    assert!(project.signal("#a")["advice"].as_str().unwrap().starts_with("Nothing"));
}

#[test]
fn prune_keeps_the_baselines_of_a_test_that_was_left_out_or_cut_short() {
    let (project, upstream) = (Project::new(), Stage::default().serve());
    let run = |name: &str, tests: &[&str]| {
        let running =
            Running::start(project.command(&["proxy", "--upstream", &upstream.url()]).env("LOCUM_RUN", name));
        for test in tests {
            let mut client = running.client().open_with(json!({ "alwaysMatch": { "locum:test": test } }));
            client.find(&format!("#btn-{test}"));
        }
        running.stop();
    };
    run("whole", &["export", "print", "share"]);
    run("part", &["export", "print"]);
    assert!(project.locum(&["prune", "--write"]).failure(2).contains("lacks 1 test"));

    let listed = project.locum(&["runs"]).success();
    let results = format!(".locum/runs/{}/results/1.jsonl", listed.split(' ').next().unwrap());
    project.write(results, lines(&[json!({"test": "share", "outcome": "failed"})]));
    assert!(project.locum(&["prune", "--write"]).failure(2).contains("1 test failed"));
}
