//! What the default settings keep out of the files that a team commits.

use locum::Mode;
use thirtyfour::prelude::*;

use crate::harness::{Outcome, Rig, assert_is, page};

const SECRETS: [&str; 11] = [
    "headerword",
    "propword",
    "clickword",
    "copyword",
    "sessionword",
    "qZrTnBwLxKdPmVsH",
    "sk_live_abcdefghijkl",
    "ann@",
    "bob@",
    "4111 1111",
    "Lovelace",
];

fn account(key: &str) -> String {
    page(&format!(
        r#"<h1>Account</h1><input id=name oninput="echo.textContent = 'Hello, ' + value"><p id=echo></p>
        <p>Key sk_live_abcdefghijkl</p>
        <button id={key}-copy hx-headers='{{"X-Pass": "headerword"}}' data-props='{{"pass": "propword"}}'
          onclick="void('clickword')" data-clipboard-text=copyword>Copy the key</button>
        <p>Card <b>4111 1111</b> <b>1111 1111</b></p>
        <a id=link href="/login/qZrTnBwLxKdPmVsH;jsessionid=sessionword">Sign in</a>
        <table><tr><td>ann@shop.test<td><button id={key}-first>Remove</button>
        <tr><td>bob@shop.test<td><button id={key}-second>Remove</button></table>"#
    ))
}

fn leaks(rig: &Rig) -> Vec<&'static str> {
    let files = rig.project.baselines();
    SECRETS
        .into_iter()
        .filter(|secret| files.values().any(|bytes| String::from_utf8_lossy(bytes).contains(secret)))
        .collect()
}

async fn record(rig: &Rig) -> Outcome {
    rig.site.show(account("qa"));
    let driver = rig.wrapped(Mode::Record).await?;
    driver.find(By::Css("#name")).await?.send_keys("Ada Lovelace").await?;
    for selector in ["#echo", "#qa-copy", "#link", "#qa-second"] {
        driver.find(By::Css(selector)).await?;
    }
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn no_secret_is_stored_or_pictured_and_a_row_is_still_known_by_its_address() -> Outcome {
    let rig = Rig::new();
    record(&rig).await?;
    assert_eq!(leaks(&rig), [""; 0]);
    let pictures =
        rig.project.baselines().into_keys().filter(|path| path.extension().is_some_and(|it| it == "png"));
    let read: String =
        pictures.map(|path| rig.project.locum(&["read", &path.to_string_lossy()]).success()).collect();
    assert!(read.contains("Copy") && !read.contains("Lovelace"), "{read}");

    rig.site.show(account("js"));
    let driver = rig.wrapped(Mode::Heal).await?;
    assert_is(&driver, &driver.find(By::Css("#qa-second")).await?, "#js-second").await?;
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn doctor_names_a_baseline_with_a_secret_which_still_heals_and_which_record_cleans() -> Outcome {
    let rig = Rig::new();
    record(&rig).await?;
    let is_it = |path: &std::path::PathBuf| {
        path.to_string_lossy().contains("qa-second") && path.extension().is_some_and(|it| it == "json")
    };
    let path = rig.project.baselines().into_keys().find(is_it).expect("a baseline");
    // As format 1 stored it.
    let mut stored: serde_json::Value = serde_json::from_str(&rig.project.read(&path))?;
    let variant = stored["variants"][0].as_object_mut().expect("a variant");
    variant.remove("sightings");
    variant["element"]["owner"] = serde_json::json!(["bob@shop.test"]);
    variant["element"]["before"] = "bob@shop.test".into();
    stored["version"] = 1.into();
    rig.project.write(&path, stored.to_string());
    let doctor = || rig.project.locum(&["doctor", "--upstream", rig.driver.url()]).stdout;
    assert!(doctor().contains("may hold a secret") && doctor().contains("qa-second"), "{}", doctor());

    rig.site.show(account("js"));
    let driver = rig.wrapped(Mode::Heal).await?;
    let healed =
        async { assert_is(&driver, &driver.find(By::Css("#qa-second")).await?, "#js-second").await }.await;
    driver.quit().await?;

    record(&rig).await?;
    assert_eq!(leaks(&rig), [""; 0]);
    assert!(!doctor().contains("may hold a secret"), "{}", doctor());
    healed
}
