//! A dialog that opens while locum is at work must still be there for the test.
//!
//! `LOCUM_TEST_TRIES=200` makes a measurement of it.

use std::time::{Duration, Instant};

use locum::Mode;
use serde_json::{Value, json};
use thirtyfour::prelude::*;

use crate::harness::{Counter, Dice, Outcome, Rig, capabilities, page, script, send};

fn asking(key: &str) -> String {
    let rows: String =
        (0..150).map(|row| format!("<tr><td>Order {row}<td><a href=/o/{row}>Open</a>")).collect();
    page(&format!("<button id={key}-export>Export</button><table>{rows}</table>"))
}

/// How many dialogs were lost, of those that the test's own find left alone.
async fn lost(rig: &Rig, driver: WebDriver, mode: Mode) -> Outcome<usize> {
    let tries = std::env::var("LOCUM_TEST_TRIES").map_or(Ok(15), |tries| tries.parse())?;
    let (mut dice, mut counted, mut lost) = (Dice(1), 0, 0);
    for attempt in 0..20 * tries {
        // A new page each time, so that each find is recorded or healed anew.
        let letters: String =
            format!("{attempt}").bytes().map(|digit| char::from(digit + b'a' - b'0')).collect();
        driver
            .goto(rig.site.url(&if mode == Mode::Record { format!("/{letters}") } else { "/".into() }))
            .await?;
        script(
            &driver,
            &format!("setTimeout(() => window.answer = confirm('Sure?'), {})", 30 + dice.below(170)),
        )
        .await?;
        let found = driver.find(By::Css("#qa-export")).await;
        // The dialog came before the find, so the bare driver loses it too.
        if found.is_err_and(|error| error.to_string().to_lowercase().contains("alert open")) {
            continue;
        }
        let started = Instant::now();
        while driver.accept_alert().await.is_err() && started.elapsed() < Duration::from_secs(20) {}
        lost += usize::from(script(&driver, "return window.answer").await? != true);
        counted += 1;
        if counted == tries {
            break;
        }
    }
    assert_eq!(counted, tries);
    // On a busy machine a dialog may have cut every try short. This find shows that locum was at work.
    driver.refresh().await?;
    driver.find(By::Css("#qa-export")).await?;
    driver.quit().await?;
    Ok(lost)
}

/// Shows the release on which `mode` has work to do.
async fn prepare(mode: Mode) -> Outcome<Rig> {
    let rig = Rig::new();
    rig.site.show(asking("qa"));
    if mode == Mode::Heal {
        rig.record(asking("qa"), &["#qa-export"]).await?;
        rig.site.show(asking("js"));
    }
    Ok(rig)
}

async fn none_is_lost_through_the_proxy(mode: Mode) -> Outcome {
    let rig = prepare(mode).await?;
    let proxy = rig.proxy(mode);
    let driver = rig.connect(proxy.url(), capabilities(1.0)).await?;
    assert_eq!(lost(&rig, driver, mode).await?, 0);
    assert!(!rig.project.baselines().is_empty());
    Ok(())
}

#[tokio::test]
async fn no_dialog_is_lost_through_the_proxy_while_recording() -> Outcome {
    none_is_lost_through_the_proxy(Mode::Record).await
}

#[tokio::test]
async fn no_dialog_is_lost_through_the_proxy_while_healing() -> Outcome {
    none_is_lost_through_the_proxy(Mode::Heal).await
}

/// With no DevTools socket, as on a grid or in a frame.
async fn started(rig: &Rig, wanted: Capabilities, mode: Mode) -> Outcome<WebDriver> {
    let open = |wanted| WebDriver::builder(rig.driver.url(), wanted).client(Counter::default());
    Ok(locum::start_with(wanted, open, rig.config(mode)).await?)
}

#[tokio::test]
async fn no_dialog_is_lost_in_a_browser_that_locum_started() -> Outcome {
    let rig = prepare(Mode::Heal).await?;
    let driver = started(&rig, capabilities(1.0), Mode::Heal).await?;
    assert_eq!(lost(&rig, driver, Mode::Heal).await?, 0);
    Ok(())
}

/// All that a test sees of a dialog that it did not expect.
async fn unexpected(rig: &Rig, driver: WebDriver) -> Outcome<Value> {
    driver.goto(rig.site.url("/")).await?;
    driver.find(By::Css("button")).await?.click().await?;
    while driver.get_alert_text().await.is_err() {}
    let title = driver.title().await.map_err(|error| error.to_string().lines().take(3).collect::<String>());
    let answer = script(&driver, "return window.answer").await?;
    let seen = json!([driver.capabilities().get("unhandledPromptBehavior"), title, answer]);
    driver.quit().await?;
    Ok(seen)
}

#[tokio::test]
async fn an_unexpected_dialog_is_handled_as_the_bare_driver_handles_it() -> Outcome {
    let rig = Rig::new();
    rig.site.show(page("<button onclick=\"window.answer = confirm('Sure?')\">Ask</button>"));
    let proxy = rig.proxy(Mode::Heal);
    for behaviour in [None, Some("accept")] {
        let mut wanted = capabilities(1.0);
        behaviour.iter().try_for_each(|behaviour| wanted.set("unhandledPromptBehavior", behaviour))?;
        let bare = unexpected(&rig, rig.connect(rig.driver.url(), wanted.clone()).await?).await?;
        assert_eq!(bare[2], behaviour.is_some());
        assert_eq!(unexpected(&rig, rig.connect(proxy.url(), wanted.clone()).await?).await?, bare);
        assert_eq!(unexpected(&rig, started(&rig, wanted, Mode::Heal).await?).await?, bare);
    }
    Ok(())
}

#[tokio::test]
async fn after_wrap_a_passing_find_is_followed_up_only_once_its_dialog_is_answered() -> Outcome {
    let (rig, counter) = (Rig::new(), Counter::default());
    rig.record(asking("qa"), &["#qa-export"]).await?;
    let bare = WebDriver::builder(rig.driver.url(), capabilities(1.0)).client(counter.clone()).await?;
    let driver = locum::wrap_with(bare, rig.config(Mode::Heal)).await?;
    driver.goto(rig.site.url("/")).await?;
    counter.take();
    driver.find(By::Css("#qa-export")).await?;
    // This goes past locum, as a page's timer does.
    send(&driver, "execute/sync", json!({ "script": "window.answer = confirm('Sure?')", "args": [] }))
        .await?;
    driver.accept_alert().await?;
    assert_eq!(counter.take_names(), ["element", "accept"]);
    assert_eq!(script(&driver, "return window.answer").await?, true);
    assert_eq!(rig.project.report()["overview"]["locators_checked"], 1);
    Ok(driver.quit().await?)
}
