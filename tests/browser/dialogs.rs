//! A dialog that opens while locum is at work must still be there for the test.
//!
//! `LOCUM_TEST_TRIES=200` makes a measurement of it.

use std::time::{Duration, Instant};

use locum::Mode;
use thirtyfour::prelude::*;

use crate::harness::{Browser, Dice, Outcome, Rig, capabilities, page, script};

/// With no side channel, only this keeps every dialog. `LOCUM_TEST_PROMPTS=default` measures without it.
fn keeping_dialogs() -> thirtyfour::Capabilities {
    let mut wanted = serde_json::to_value(capabilities(1.0)).expect("an object");
    if Browser::chosen() == Browser::Firefox && std::env::var_os("LOCUM_TEST_PROMPTS").is_none() {
        wanted["unhandledPromptBehavior"] = "ignore".into();
    }
    serde_json::from_value(wanted).expect("an object")
}

fn asking(key: &str) -> String {
    let rows: String =
        (0..150).map(|row| format!("<tr><td>Order {row}<td><a href=/o/{row}>Open</a>")).collect();
    page(&format!("<button id={key}-export>Export</button><table>{rows}</table>"))
}

/// How many dialogs were lost, of those that the test's own find left alone.
async fn lost(rig: &Rig, mode: Mode) -> Outcome<usize> {
    let tries = std::env::var("LOCUM_TEST_TRIES").map_or(Ok(15), |tries| tries.parse())?;
    let driver = rig.wrapped_with(mode, keeping_dialogs()).await?;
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
        let started = Instant::now();
        let mut accepted = driver.accept_alert().await;
        while accepted.is_err() && started.elapsed() < Duration::from_secs(3) {
            accepted = driver.accept_alert().await;
        }
        // The dialog came before the find, so the bare driver loses it too.
        if found.is_err_and(|error| error.to_string().to_lowercase().contains("alert open")) {
            continue;
        }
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

#[tokio::test]
async fn no_dialog_is_lost_while_recording() -> Outcome {
    let rig = Rig::new();
    rig.site.show(asking("qa"));
    assert_eq!(lost(&rig, Mode::Record).await?, 0);
    assert!(!rig.project.baselines().is_empty());
    Ok(())
}

#[tokio::test]
async fn no_dialog_is_lost_while_healing() -> Outcome {
    let rig = Rig::new();
    rig.record(asking("qa"), &["#qa-export"]).await?;
    rig.site.show(asking("js"));
    assert_eq!(lost(&rig, Mode::Heal).await?, 0);
    Ok(())
}
