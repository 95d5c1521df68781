//! Every command works on the project that 0.1.0 wrote.

use locum::Mode;
use serde_json::{Value, json};
use thirtyfour::prelude::*;

use crate::frozen;
use crate::harness::{Outcome, Project, Rig, assert_is, capabilities, fixture, refusal};

/// The signals of its last run: the locator, the outcome and the verdict.
const SIGNALS: [(&str, &str, Option<&str>); 9] = [
    ("#save", "healed", None),
    (".basket-item", "healed", None),
    ("#dismiss", "healed", None),
    ("pay", "healed", None),
    ("#update", "healed", Some("accepted")),
    ("#ask", "healed", Some("rejected")),
    ("#tools", "drifted", None),
    ("#invite", "ambiguous", None),
    ("#export", "gone", None),
];
const VERDICTS: u64 = 20;

fn id(project: &Project, locator: &str) -> String {
    project.signal(locator)["id"].as_str().expect("an id").to_owned()
}

fn verdicts_read(project: &Project) -> Option<u64> {
    let study = frozen::json(project, "tune");
    Some(study["fitted"]["verdicts"].as_u64()? + study["held_out"]["verdicts"].as_u64()?)
}

#[test]
fn it_reports_every_signal_and_changes_no_file() {
    let project = frozen::project();
    let before = project.files("");
    assert_eq!(project.signals().len(), SIGNALS.len());
    for (locator, outcome, verdict) in SIGNALS {
        let signal = project.signal(locator);
        assert_eq!((&signal["outcome"], &signal["verdict"]), (&json!(outcome), &json!(verdict)), "{locator}");
    }
    // A gate refuses to judge a run with a damaged line.
    frozen::run(&project, "report --run recorded --max-heals 0").success();
    let html = frozen::run(&project, "report --format html --max-heals 6").success();
    assert!(html.contains("data:image/") && !html.contains("damaged"));
    assert!(project.files("") == before);
}

#[test]
fn it_explains_every_signal() {
    let project = frozen::project();
    for (locator, outcome, _) in SIGNALS {
        let explain = format!("explain {}", id(&project, locator));
        assert_eq!(frozen::json(&project, &explain)["decision"]["outcome"], outcome, "{locator}");
        assert!(frozen::run(&project, &explain).success().contains(locator));
    }
}

#[test]
fn it_replays_every_case_and_the_plain_ones_come_out_the_same() {
    let replay = frozen::json(&frozen::project(), "replay");
    assert_eq!(replay["replayed"], SIGNALS.len());
    let plain = ["#save", ".basket-item", "pay", "#export"];
    for change in replay["changes"].as_array().unwrap() {
        if plain.iter().any(|&locator| change["locator"]["value"] == locator) {
            assert_eq!(change["changed"], "link", "{change:#}");
        }
    }
}

#[test]
fn it_tunes_on_every_verdict() {
    assert_eq!(verdicts_read(&frozen::project()), Some(VERDICTS));
}

#[test]
fn cases_and_verdicts_open_after_settings_were_added_and_removed() {
    let project = frozen::project();
    let mut edited = 0;
    for (path, bytes) in project.files(".locum") {
        let Ok(mut case) = serde_json::from_slice::<Value>(&bytes) else { continue };
        let Some(settings) = case.get_mut("settings") else { continue };
        settings["gate"].as_object_mut().unwrap().remove("margin").unwrap();
        settings.as_object_mut().unwrap().remove("runs").unwrap();
        settings["gate"]["unknown"] = json!(1);
        settings["unknown"] = json!({ "weight": 1 });
        project.write(path, case.to_string());
        edited += 1;
    }
    assert!(edited > VERDICTS);
    assert_eq!(frozen::json(&project, "replay")["replayed"], SIGNALS.len());
    assert_eq!(verdicts_read(&project), Some(VERDICTS));
}

#[test]
fn it_fixes_the_source_and_carries_the_baseline() {
    let project = frozen::project();
    let count =
        || project.baselines().keys().filter(|path| path.extension().is_some_and(|it| it != "view")).count();
    let before = count();
    let fixed = frozen::run(&project, &format!("fix --write {}", id(&project, "#save")));
    assert_eq!(fixed.code, Some(0), "{fixed:?}");
    let source = project.read("suite.py");
    assert!(source.contains("save-button") && !source.contains("\"#save\""), "{source}");
    let baselines = project.baselines();
    assert!(baselines.keys().any(|path| path.to_string_lossy().contains("save-button")));
    assert_eq!(count(), before);
}

#[test]
fn its_heals_take_new_verdicts() {
    let project = frozen::project();
    frozen::run(&project, "accept --all").success();
    for locator in ["#save", ".basket-item", "#dismiss", "pay"] {
        assert_eq!(project.signal(locator)["verdict"], "accepted", "{locator}");
    }
}

/// `tests/appium/test_stored.py` does the same for its native baseline.
#[tokio::test]
async fn its_baselines_heal_in_a_browser_and_stay_as_they_are() -> Outcome {
    let rig = Rig::new();
    frozen::copy_into(&rig.project);
    let before = rig.project.baselines();
    rig.site.show_folder(fixture("format-1/site/new"));
    let proxy = rig.proxy(Mode::Heal);
    // The optional element heals only in the test that found it.
    let mut wanted = capabilities(1.0);
    wanted.set("locum:test", "first_visit")?;
    let driver = rig.connect(proxy.url(), wanted).await?;

    assert_is(&driver, &driver.find(By::Css("#save")).await?, "#save-button").await?;
    assert_is(&driver, &driver.find(By::Css("#dismiss")).await?, "#dismiss-button").await?;
    let items = driver.find_all(By::Css(".basket-item")).await?;
    assert_eq!(items.len(), 3);
    for (number, item) in (1..).zip(&items) {
        assert_is(&driver, item, &format!("li:nth-child({number})")).await?;
    }
    driver.goto(rig.site.url("/account.html")).await?;
    refusal(&driver, By::Css("#export")).await?;
    driver.enter_frame(0).await?;
    // A person rejected this heal.
    refusal(&driver, By::Css("#ask")).await?;
    driver.quit().await?;

    assert_eq!(rig.project.signals().len(), 5);
    assert!(rig.project.baselines() == before);
    Ok(())
}
