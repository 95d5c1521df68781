//! The HTML report of a real run, opened from its file in a real browser.

use locum::Mode;
use serde_json::json;
use thirtyfour::prelude::*;

use crate::harness::{Outcome, Rig, capabilities, page, refusal, script};

/// A label that would run, or end an attribute, if it were ever taken for markup.
const LABEL: &str = "\"'&gt;&lt;img src=x onerror=ran=1&gt;";

/// The colour under the middle of the left edge of a mark, a little way in.
const COLOUR_UNDER: &str = "
    const mark = document.querySelector(arguments[0]), image = mark.parentElement.querySelector('img');
    mark.scrollIntoView();
    return image.decode().then(() => {
        const pen = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext('2d');
        pen.drawImage(image, 0, 0);
        const colour = pen.getImageData(mark.offsetLeft + 4, mark.offsetTop + mark.offsetHeight / 2, 1, 1);
        return [mark.offsetWidth, ...colour.data.slice(0, 3).map((part) => Math.round(part / 255))];
    })";

#[tokio::test]
async fn the_report_shows_marks_filters_and_obeys_keys() -> Outcome {
    let rig = Rig::new();
    let save =
        |id| format!("<button id={id} style='width:400px;background:#00f;color:#fff'>{LABEL}</button>");
    let old = format!("{}<p><button id=cancel>Cancel</button><button id=drop>Delete</button>", save("save"));
    rig.record(page(&old), &["#save", "#drop"]).await?;
    rig.site.show(page(&format!(
        "<p style='height:300px'></p>{}<p><button id=cancel>Cancel</button>",
        save("save-button")
    )));
    // Two pixels for each unit of a box, as on a phone's screen.
    let driver = rig.wrapped_with(Mode::Heal, capabilities(2.0)).await?;
    driver.find(By::Css("#save")).await?;
    refusal(&driver, By::Css("#drop")).await?;
    driver.quit().await?;
    rig.project.write("tests/shop.rs", "By::Css(\"#save\")");
    rig.project.locum(&["report", "--format", "html", "--output", "report.html"]).success();

    let driver = rig.bare().await?;
    driver.goto(format!("file://{}", rig.project.path().join("report.html").display())).await?;
    let card = driver.find(By::Css("article.healed")).await?;
    let text = card.text().await?;
    for expected in
        ["#save-button", "tests/shop.rs:1", "id save became save-button", "\"'><img src=x onerror=ran=1>"]
    {
        assert!(text.contains(expected), "{text}");
    }
    let foreign = "return [window.ran, document.querySelectorAll('img:not([src^=\"data:\"])').length,
        performance.getEntriesByType('resource').length]";
    assert_eq!(script(&driver, foreign).await?, json!([null, 0, 0]));
    for mark in [".healed .before .mark", ".healed .after .mark.chosen"] {
        assert_eq!(
            *driver.execute(COLOUR_UNDER, [mark.into()]).await?.json(),
            json!([400, 0, 0, 1]),
            "{mark}"
        );
    }

    let press = |keys: &'static str| driver.action_chain().send_keys(keys);
    let table = card.find(By::Css("table")).await?;
    assert!(!table.is_displayed().await?);
    press("jjkje").perform().await?;
    assert!(driver.active_element().await? == card, "the refusal comes first, then the heal");
    assert!(table.text().await?.contains("chosen"));

    let background = "return getComputedStyle(document.body).backgroundColor";
    let light = script(&driver, background).await?;
    press("t").perform().await?;
    assert_ne!(script(&driver, background).await?, light);

    let shown =
        "return [...document.querySelectorAll('article:not([hidden]) .locator')].map((it) => it.textContent)";
    press("/shop.rs").perform().await?;
    assert_eq!(script(&driver, shown).await?, json!(["#save"]));
    driver.find(By::Css("input[value=healed]")).await?.click().await?;
    assert_eq!(script(&driver, shown).await?, json!([]));
    assert!(driver.find(By::Id("nothing")).await?.is_displayed().await?);
    Ok(driver.quit().await?)
}
