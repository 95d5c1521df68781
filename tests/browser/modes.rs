//! The four modes, and the switches that turn locum off for some steps, a browser, a locator or a page.

use locum::Mode;
use thirtyfour::prelude::*;

use crate::harness::{Finished, Outcome, Rig, assert_is, capabilities, page, refusal, start_browser};

const BEFORE: &str =
    "<h1>Profile</h1><button id=save>Save changes</button><button id=leave name=out>Sign out</button>";
const AFTER: &str = "<h1>Profile</h1><button data-testid=keep-profile>Save changes</button><button class=exit name=out>Sign out</button>";

/// A project with baselines for both buttons, whose site has since lost their ids.
async fn released() -> Outcome<Rig> {
    let rig = Rig::new();
    rig.record(page(BEFORE), &["#save", "#leave"]).await?;
    rig.site.show(page(AFTER));
    Ok(rig)
}

#[tokio::test]
async fn strict_fails_and_names_the_fix() -> Outcome {
    let rig = released().await?;
    let driver = rig.wrapped(Mode::Strict).await?;
    let message = refusal(&driver, By::Css("#save")).await?;
    assert!(message.contains("keep-profile"), "{message}");
    assert!(driver.find_all(By::Css("#leave")).await?.is_empty());
    driver.quit().await?;
    assert_eq!(rig.project.outcomes(), ["healed"; 2]);
    Ok(())
}

#[tokio::test]
async fn record_never_heals_and_only_record_refreshes_a_baseline() -> Outcome {
    let rig = released().await?;
    let recorded = rig.project.baselines();
    rig.record(page(BEFORE), &["#save", "#leave"]).await?;
    assert!(rig.project.baselines() == recorded, "the same page was recorded differently");

    rig.site.show(page(
        "<h1>Profile</h1><button id=save>Publish</button><button class=exit name=out>Sign out</button>",
    ));
    for mode in [Mode::Heal, Mode::Record] {
        let driver = rig.wrapped(mode).await?;
        driver.find(By::Css("#save")).await?;
        assert_eq!(driver.find(By::Css("#leave")).await.is_ok(), mode == Mode::Heal);
        driver.quit().await?;
        let has_new_label = |file: &Vec<u8>| String::from_utf8_lossy(file).to_lowercase().contains("publish");
        assert_eq!(rig.project.baselines().values().any(has_new_label), mode == Mode::Record);
    }
    Ok(())
}

#[tokio::test]
async fn off_as_a_mode_or_a_capability_heals_nothing_and_writes_nothing() -> Outcome {
    let rig = released().await?;
    let files = rig.project.files("");
    let driver = rig.wrapped(Mode::Off).await?;
    driver.find(By::Tag("h1")).await?;
    refusal(&driver, By::Css("#save")).await?;
    driver.quit().await?;
    assert!(rig.project.files("") == files, "a file was written");

    // chromedriver does not give a capability back, so only the proxy can see it.
    let (proxy, recorded, mut opted_out) =
        (rig.proxy(Mode::Heal), rig.project.baselines(), capabilities(1.0));
    opted_out.set("locum:mode", "off")?;
    let driver = rig.connect(proxy.url(), opted_out).await?;
    driver.find(By::Tag("h1")).await?;
    refusal(&driver, By::Css("#save")).await?;
    driver.quit().await?;
    assert!(rig.project.baselines() == recorded && rig.project.signals().is_empty());
    Ok(())
}

#[tokio::test]
async fn a_pause_lasts_until_the_resume() -> Outcome {
    let rig = released().await?;
    let recorded = rig.project.baselines();
    let driver = rig.wrapped(Mode::Heal).await?;

    locum::pause(&driver).await?;
    driver.refresh().await?;
    driver.find(By::Tag("h1")).await?;
    refusal(&driver, By::Css("#save")).await?;
    assert!(rig.project.signals().is_empty());

    locum::resume(&driver).await?;
    assert_is(&driver, &driver.find(By::Css("#save")).await?, "[data-testid]").await?;
    driver.quit().await?;
    assert!(rig.project.baselines() == recorded, "a paused find was recorded");
    Ok(())
}

#[tokio::test]
async fn ignored_locators_and_pages_are_neither_healed_nor_recorded() -> Outcome {
    let rig = released().await?;
    let recorded = rig.project.baselines();
    rig.project.write("locum.toml", "[ignore]\nlocators = ['#sa*', 'h1']\npages = ['/admin/*']\n");
    let driver = rig.wrapped(Mode::Heal).await?;

    driver.find(By::Css("h1")).await?;
    refusal(&driver, By::Css("#save")).await?;
    assert_is(&driver, &driver.find(By::Css("#leave")).await?, ".exit").await?;
    driver.goto(rig.site.url("/admin/users")).await?;
    driver.find(By::Css(".exit")).await?;
    driver.quit().await?;

    assert_eq!(rig.project.outcomes(), ["healed"]);
    assert!(rig.project.baselines() == recorded, "an ignored find was recorded");
    Ok(())
}

/// The test runs itself again as a user's test: with plain `wrap`, in the project, its output captured.
#[tokio::test]
async fn plain_wrap_follows_the_environment_and_sums_up_past_the_test_runners_capture() -> Outcome {
    const NAME: &str = "modes::plain_wrap_follows_the_environment_and_sums_up_past_the_test_runners_capture";
    if let (Ok(server), Ok(site)) = (std::env::var("WEBDRIVER_URL"), std::env::var("SITE_UNDER_TEST")) {
        let driver = locum::wrap(start_browser(&server, capabilities(1.0)).await?).await?;
        driver.goto(site).await?;
        refusal(&driver, By::Css("#never-recorded")).await?;
        driver.find(By::Css("#save")).await?;
        return Ok(driver.quit().await?);
    }
    let rig = released().await?;
    let run = |mode| -> Outcome<Finished> {
        let mut test = rig.project.program(std::env::current_exe()?);
        test.args(["--exact", NAME]).env("LOCUM_MODE", mode).env("LOCUM_RUN", rig.next_run());
        test.envs(std::env::var("LOCUM_TEST_BROWSER").map(|browser| ("LOCUM_TEST_BROWSER", browser)));
        Ok(Finished::of(
            test.env("WEBDRIVER_URL", rig.driver.url()).env("SITE_UNDER_TEST", rig.site.url("/")),
        ))
    };

    let healed = run("heal")?;
    for part in ["#save", "keep-profile", "no baseline", "locum report"] {
        assert!(healed.stderr.contains(part), "{part} is not in {healed:#?}");
    }
    assert!(healed.success().contains("1 passed"));
    assert!(run("strict")?.failure(101).contains("keep-profile"));
    Ok(())
}
