//! The harness itself, so that the other tests mean what they say.

use thirtyfour::prelude::*;

use crate::harness::{Outcome, Rig, page, script};

#[tokio::test]
async fn a_release_replaces_the_page_and_the_pixel_ratio_is_real() -> Outcome {
    let rig = Rig::new();
    let driver = rig.connect(rig.driver.url(), crate::harness::capabilities(2.0)).await?;
    for release in ["Old", "New"] {
        rig.site.show(page(&format!("<h1>{release}</h1>")));
        driver.goto(rig.site.url("/any/path?at=all")).await?;
        assert_eq!(driver.find(By::Tag("h1")).await?.text().await?, release);
    }
    assert_eq!(script(&driver, "return devicePixelRatio").await?, 2);
    Ok(driver.quit().await?)
}
