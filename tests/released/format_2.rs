//! Every command works on the project of format 2.

use locum::Mode;
use serde_json::{Value, json};
use thirtyfour::prelude::*;

use crate::frozen;
use crate::harness::{Outcome, Project, Rig, assert_is, capabilities, fixture, refusal};

const REPAIR: &str = "repair-1798777925869-5336-626efaac";
/// The signals of its last run: the locator, the outcome and the verdict.
const SIGNALS: [(&str, &str, Option<&str>); 7] = [
    ("#bob .edit", "healed", None),
    ("#write", "healed", None),
    ("#confirm", "healed", None),
    ("#resend", "healed", None),
    ("#keep", "gone", None),
    ("#invite", "ambiguous", Some("accepted")),
    ("#share", "gone", Some("rejected")),
];

fn project() -> Project {
    let project = Project::new();
    frozen::copy("format-2", &project);
    project
}

#[test]
fn it_reports_every_signal_with_its_proposals_and_changes_no_file() {
    let project = project();
    let before = project.files("");
    assert_eq!(project.signals().len(), SIGNALS.len());
    for (locator, outcome, verdict) in SIGNALS {
        let signal = project.signal(locator);
        assert_eq!((&signal["outcome"], &signal["verdict"]), (&json!(outcome), &json!(verdict)), "{locator}");
    }
    assert_eq!(project.signal("#keep")["proposal"]["value"], "#store");
    assert_eq!(project.signal("#invite")["suggestion"]["value"], "#second");
    // A gate refuses to judge a run with a damaged line.
    for run in ["recorded", REPAIR, "upgraded"] {
        let html =
            frozen::run(&project, &format!("report --run {run} --format html --max-heals 4")).success();
        assert!(html.contains("data:image/") == (run != "recorded") && !html.contains("damaged"), "{run}");
    }
    assert!(project.files("") == before);
}

#[test]
fn it_explains_and_replays_every_case() {
    let project = project();
    for (locator, outcome, _) in SIGNALS {
        let explain = format!("explain {}", project.signal(locator)["id"].as_str().unwrap());
        assert_eq!(frozen::json(&project, &explain)["decision"]["outcome"], outcome, "{locator}");
    }
    assert_eq!(frozen::json(&project, "replay")["replayed"], SIGNALS.len());
}

#[test]
fn it_writes_the_guess_that_its_repair_confirmed_and_the_runner_up_that_was_accepted() {
    let project = project();
    let report = frozen::json(&project, &format!("report --run {REPAIR}"));
    let is_it = |signal: &&Value| signal["locator"]["value"] == "#keep";
    assert_eq!(report["signals"].as_array().unwrap().iter().find(is_it).unwrap()["decided_by"], "test");
    frozen::run(&project, &format!("fix --write --run {REPAIR}")).success();
    frozen::run(&project, "fix --write").success();
    let source = project.read("test_club.py");
    for locator in ["#store", "#second", "#bob .edit-button", "#share"] {
        assert!(source.contains(&format!("\"{locator}\"")), "{locator}: {source}");
    }
}

#[tokio::test]
async fn its_baselines_with_digests_and_a_rows_data_heal_in_a_browser_and_stay_as_they_are() -> Outcome {
    let rig = Rig::new();
    frozen::copy("format-2", &rig.project);
    let before = rig.project.baselines();
    rig.site.show_folder(fixture("format-2/site/new"));
    let proxy = rig.proxy(Mode::Heal);
    let driver = rig.connect(proxy.url(), capabilities(1.0)).await?;
    let heals = async |locator: &str, truth: &str| {
        assert_is(&driver, &driver.find(By::Css(locator)).await?, truth).await
    };

    driver.goto(rig.site.url("/people.html")).await?;
    heals("#bob .edit", "#bob button").await?;
    heals("#write", "#write-button").await?;
    driver.goto(rig.site.url("/code.html")).await?;
    driver.find(By::Css("#code")).await?.send_keys("492817").await?;
    heals("#confirm", "#confirm-button").await?;
    heals("#resend", "#resend-button").await?;
    driver.goto(rig.site.url("/profile.html")).await?;
    // A person rejected this proposal.
    assert!(!refusal(&driver, By::Css("#share")).await?.contains("#publish"));
    driver.quit().await?;

    assert!(rig.project.baselines() == before);
    Ok(())
}

#[tokio::test]
async fn the_next_record_cleans_its_baselines_of_digests_and_of_a_rows_data() -> Outcome {
    let rig = Rig::new();
    frozen::copy("format-2", &rig.project);
    let data = regex::Regex::new(r"\[redacted\][a-z0-9]|Ann Lee|1991-11-02|900456|738214|492817")?;
    let holding_data = || -> Vec<_> {
        let files = rig.project.baselines().into_iter();
        files
            .filter(|(_, bytes)| data.is_match(&String::from_utf8_lossy(bytes)))
            .map(|(path, _)| path)
            .collect()
    };
    assert!(holding_data().len() >= 4);
    for (release, mode) in [("old", Mode::Record), ("new", Mode::Heal)] {
        rig.site.show_folder(fixture("format-2/site").join(release));
        let driver = rig.wrapped(mode).await?;
        driver.goto(rig.site.url("/people.html")).await?;
        assert_is(&driver, &driver.find(By::Css("#bob .edit")).await?, "#bob button").await?;
        driver.find(By::Css("#write")).await?.click().await?;
        driver.goto(rig.site.url("/code.html")).await?;
        driver.find(By::Css("#code")).await?.send_keys("492817").await?;
        driver.find(By::Css("#confirm")).await?.click().await?;
        assert_is(&driver, &driver.find(By::Css("#resend")).await?, "a").await?;
        driver.goto(rig.site.url("/profile.html")).await?;
        for selector in ["#keep", "#invite", "#share"].into_iter().filter(|_| mode == Mode::Record) {
            driver.find(By::Css(selector)).await?;
        }
        driver.quit().await?;
        assert!(holding_data().is_empty(), "{:#?}", holding_data());
    }
    Ok(())
}
