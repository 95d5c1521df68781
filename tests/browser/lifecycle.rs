//! A wrapped driver is still the user's driver: it ends, leaks and is configured as before.

use std::sync::Arc;
use std::time::Duration;

use locum::Mode;
use serde_json::json;
use thirtyfour::extensions::query::ElementPollerNoWait;
use thirtyfour::manager::BrowserKind;
use thirtyfour::prelude::*;

use crate::harness::{Browser, Counter, Outcome, Rig, capabilities, page, script};

fn address(driver: &WebDriver) -> String {
    format!("{}session/{}", driver.server_url(), driver.session_id())
}

/// Asks the server itself, past thirtyfour and locum.
async fn is_alive(session: &str) -> bool {
    reqwest::get(format!("{session}/title")).await.is_ok_and(|reply| reply.status().is_success())
}

/// A wrapped browser that has found one element, and the address of its session.
async fn after_one_find(rig: &Rig, mode: Mode) -> Outcome<(WebDriver, String)> {
    rig.site.show(page("<button id=save>Save</button>"));
    let driver = rig.wrapped(mode).await?;
    driver.find(By::Id("save")).await?;
    let session = address(&driver);
    assert!(is_alive(&session).await);
    Ok((driver, session))
}

#[tokio::test]
async fn quit_ends_the_session_for_every_clone() -> Outcome {
    let rig = Rig::new();
    let (driver, session) = after_one_find(&rig, Mode::Heal).await?;
    let clone = driver.clone();
    driver.quit().await?;
    assert!(!is_alive(&session).await);
    assert!(!rig.project.learnt().is_empty());
    assert!(clone.title().await.is_err());
    Ok(clone.quit().await?)
}

#[tokio::test]
async fn dropping_the_last_clone_ends_the_session_and_keeps_the_baseline() -> Outcome {
    let rig = Rig::new();
    let (driver, session) = after_one_find(&rig, Mode::Record).await?;
    drop(driver.clone());
    assert!(is_alive(&session).await);
    drop(driver);
    assert!(!rig.project.baselines().is_empty());
    assert!(!is_alive(&session).await);
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn dropping_ends_the_session_with_thirtyfours_own_client_too() -> Outcome {
    let rig = Rig::new();
    let driver = WebDriver::new(rig.driver.url(), capabilities(1.0)).await?;
    let driver = locum::wrap_with(driver, rig.config(Mode::Heal)).await?;
    let session = address(&driver);
    assert!(is_alive(&session).await);
    drop(driver);
    assert!(!is_alive(&session).await);
    Ok(())
}

#[test]
fn a_driver_that_outlives_its_runtime_still_ends_its_session() -> Outcome {
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build();
    let rig = Rig::new();
    let (driver, session) = runtime()?.block_on(after_one_find(&rig, Mode::Record))?;
    drop(driver);
    assert!(!rig.project.baselines().is_empty());
    assert!(!runtime()?.block_on(is_alive(&session)));
    Ok(())
}

#[tokio::test]
async fn leak_leaves_the_browser_open_and_keeps_the_baseline() -> Outcome {
    let rig = Rig::new();
    let (driver, session) = after_one_find(&rig, Mode::Heal).await?;
    driver.leak()?;
    let was_alive = is_alive(&session).await;
    reqwest::Client::new().delete(&session).send().await?;
    assert!(was_alive);
    assert!(!rig.project.learnt().is_empty());
    Ok(())
}

#[tokio::test]
async fn the_session_its_timeouts_and_the_drivers_config_carry_over() -> Outcome {
    let (rig, counter) = (Rig::new(), Counter::default());
    let builder = WebDriver::builder(rig.driver.url(), capabilities(1.0)).client(counter.clone());
    let bare = builder.poller(Arc::new(ElementPollerNoWait)).user_agent("the-suite/1").await?;
    bare.set_script_timeout(Duration::from_secs(77)).await?;
    let (session, granted, timeouts) =
        (address(&bare), json!(bare.capabilities()), bare.get_timeouts().await?);

    let driver = locum::wrap_with(bare, rig.config(Mode::Heal)).await?;
    assert_eq!((address(&driver), json!(driver.capabilities())), (session, granted));
    assert_eq!(json!(driver.get_timeouts().await?), json!(timeouts));

    driver.goto(rig.site.url("/")).await?;
    driver.find(By::Tag("header")).await?;
    assert!(!driver.query(By::Id("absent")).exists().await?);
    let sent = counter.take();
    assert_eq!(sent.iter().filter(|sent| sent.name == "elements").count(), 1, "the poller changed");
    assert!(
        sent.iter().all(|sent| sent.user_agent.as_ref().is_some_and(|it| it == "the-suite/1")),
        "{sent:?}"
    );
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn a_managed_chromedriver_serves_cdp_and_heals_and_ends_with_its_driver() -> Outcome {
    let rig = Rig::new();
    rig.record(page("<button id=save>Save</button>"), &["#save"]).await?;
    rig.site.show(page("<button id=keep>Save</button>"));
    let managed = WebDriver::managed(Browser::Chromium.capabilities(1.0));
    let managed = managed.offline().driver_binary(BrowserKind::Chrome, "chromedriver").await?;
    let driver = locum::wrap_with(managed, rig.config(Mode::Heal)).await?;
    let status = format!("{}status", driver.server_url());

    driver.cdp().send_raw("Emulation.setUserAgentOverride", json!({"userAgent": "through-cdp"})).await?;
    driver.goto(rig.site.url("/")).await?;
    assert_eq!(script(&driver, "return navigator.userAgent").await?, "through-cdp");
    assert_eq!(driver.find(By::Css("#save")).await?.id().await?.as_deref(), Some("keep"));

    reqwest::get(&status).await?;
    driver.quit().await?;
    for _ in 0..600 {
        if reqwest::get(&status).await.is_err() {
            return Ok(());
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    panic!("the managed chromedriver still runs");
}
