//! Wrapped drivers of one run share what they learn, as a proxy's sessions do, and keep their own settings.

use locum::{Config, Mode};
use serde_json::Value;
use thirtyfour::prelude::*;

use crate::harness::{Browser, Outcome, Rig, Server, assert_is, capabilities, page, refusal};

async fn join(rig: &Rig, run: &str, mode: Mode) -> Outcome<WebDriver> {
    join_through(&rig.driver, rig, run, mode).await
}

async fn join_through(server: &Server, rig: &Rig, run: &str, mode: Mode) -> Outcome<WebDriver> {
    let config = Config::builder().dir(rig.project.dir()).run(run).mode(mode).build()?;
    Ok(locum::wrap_with(rig.connect(server.url(), capabilities(1.0)).await?, config).await?)
}

/// One test of a run, which finds `#action` on this page.
async fn find_action(rig: &Rig, run: &str, html: &str) -> Outcome {
    rig.site.show(page(html));
    let driver = join(rig, run, Mode::Heal).await?;
    driver.find(By::Id("action")).await?;
    Ok(driver.quit().await?)
}

fn baselines(rig: &Rig) -> Vec<String> {
    let files = rig.project.learnt().into_iter();
    let json = files.filter(|(path, _)| path.extension().is_some_and(|it| it == "json"));
    json.map(|(_, bytes)| String::from_utf8_lossy(&bytes).into_owned()).collect()
}

#[tokio::test]
async fn the_run_that_first_records_a_locator_learns_its_variants_from_every_driver() -> Outcome {
    let rig = Rig::new();
    for (run, label, variants) in
        [("first", "Approve", 1), ("first", "Request access", 2), ("second", "Export", 2)]
    {
        find_action(&rig, run, &format!("<button id=action>{label}</button>")).await?;
        let baseline: Value = serde_json::from_str(&baselines(&rig)[0])?;
        assert_eq!(baseline["variants"].as_array().map(Vec::len), Some(variants), "after {label}");
    }
    Ok(())
}

#[tokio::test]
async fn a_password_typed_in_one_driver_is_kept_out_of_what_the_next_records() -> Outcome {
    let rig = Rig::new();
    rig.site.show(page("<input id=secret type=password>"));
    let driver = join(&rig, "one", Mode::Heal).await?;
    driver.find(By::Id("secret")).await?.send_keys("marmalade").await?;
    driver.quit().await?;
    find_action(&rig, "one", "<button id=action>Copy marmalade</button>").await?;
    let stored = baselines(&rig).concat();
    assert!(stored.contains("Copy") && !stored.contains("marmalade"), "{stored}");
    Ok(())
}

#[tokio::test]
async fn drivers_of_one_run_keep_their_own_settings() -> Outcome {
    let rig = Rig::new();
    rig.record(page("<button id=btn-save>Save</button>"), &["#btn-save"]).await?;
    rig.site.show(page("<button id=button-save>Save</button>"));
    // geckodriver serves one browser at a time.
    let (second, third) = (Browser::chosen().start_driver(), Browser::chosen().start_driver());
    let off = join(&rig, "one", Mode::Off).await?;
    let healing = join_through(&second, &rig, "one", Mode::Heal).await?;
    let strict = join_through(&third, &rig, "one", Mode::Strict).await?;
    assert_is(&healing, &healing.find(By::Css("#btn-save")).await?, "#button-save").await?;
    assert!(refusal(&strict, By::Css("#btn-save")).await?.contains("strict mode does not heal"));
    assert!(!refusal(&off, By::Css("#btn-save")).await?.contains("locum:"));
    for driver in [off, healing, strict] {
        driver.quit().await?;
    }
    Ok(())
}
