//! The DevTools socket changes nothing that a page can do, and keeps serving. Firefox has none, and must heal all the same.

use locum::Mode;
use thirtyfour::prelude::*;

use crate::harness::{Browser, Counter, Outcome, Rig, assert_is, capabilities, page, script};

async fn counted(rig: &Rig) -> Outcome<(WebDriver, Counter)> {
    let counter = Counter::with_side_channel();
    let bare = WebDriver::builder(rig.driver.url(), capabilities(1.0)).client(counter.clone()).await?;
    let driver = locum::wrap_with(bare, rig.config(Mode::Heal)).await?;
    driver.goto(rig.site.url("/")).await?;
    Ok((driver, counter))
}

/// Heals `#save`, and asserts that the driver ran no script for that.
async fn heals_beside_the_driver(driver: &WebDriver, counter: &Counter) -> Outcome {
    counter.take();
    let healed = driver.find(By::Css("#save")).await?;
    let sent = counter.take_names();
    assert_eq!(sent.contains(&"sync".to_owned()), Browser::chosen() == Browser::Firefox, "{sent:?}");
    assert_is(driver, &healed, "button").await
}

#[tokio::test]
async fn half_a_surrogate_pair_in_an_answer_does_not_lose_the_socket() -> Outcome {
    let rig = Rig::new();
    let half = r"<script>document.title = document.querySelector('button').title = '\ud83d'</script>";
    rig.record(page(&format!("<button id=save>Save</button>{half}")), &["#save"]).await?;
    rig.site.show(page(&format!("<button id=save-button>Save</button>{half}")));
    let (driver, counter) = counted(&rig).await?;
    heals_beside_the_driver(&driver, &counter).await?;
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn a_page_is_still_prerendered_and_heals_once_it_is_shown() -> Outcome {
    let rig = Rig::new();
    let first = page(
        r#"<a id=next href=/next>Next</a><script type=speculationrules>{"prerender": [{"urls": ["/next"]}]}</script>"#,
    );
    let next = |id: &str| {
        page(&format!(
            "<button id={id}>Save</button><script>localStorage.early = document.prerendering</script>"
        ))
    };
    rig.site.show(next("save"));
    let driver = rig.wrapped(Mode::Record).await?;
    driver.goto(rig.site.url("/next")).await?;
    driver.find(By::Css("#save")).await?;
    driver.quit().await?;

    rig.site.show_pages([("/", first), ("/next", next("save-button"))]);
    let (driver, counter) = counted(&rig).await?;
    let link = driver.find(By::Css("#next")).await?;
    if Browser::chosen() == Browser::Chromium {
        let wait =
            "const timer = setInterval(() => localStorage.early && arguments[0](clearInterval(timer)), 50)";
        driver.execute_async(wait, []).await?;
        assert_eq!(script(&driver, "return localStorage.early").await?, "true");
    }
    link.click().await?;
    while script(&driver, "return location.pathname").await? != "/next" {}
    heals_beside_the_driver(&driver, &counter).await?;
    Ok(driver.quit().await?)
}
