//! The HTML report of a real run, opened from its file in a real browser.

use locum::Mode;
use serde_json::json;
use thirtyfour::prelude::*;

use crate::harness::{Browser, Finished, Outcome, Rig, capabilities, page, refusal, script};

/// A label that would run, or end an attribute, if it were ever taken for markup.
const LABEL: &str = "\"'&gt;&lt;img src=x onerror=ran=1&gt;";

/// A mark's width, and the colour under the middle of its left edge, a little way in.
const COLOUR_UNDER: &str = "
    const mark = document.querySelector(arguments[0]), image = mark.parentElement.querySelector('img');
    mark.scrollIntoView();
    return image.decode().then(() => {
        const pen = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext('2d');
        pen.drawImage(image, 0, 0);
        const scale = image.naturalWidth / image.getBoundingClientRect().width, box = mark.getBoundingClientRect();
        const colour = pen.getImageData(mark.offsetLeft * scale + 5, (mark.offsetTop + box.height / 2) * scale, 1, 1);
        return [Math.round(box.width * scale), ...colour.data.slice(0, 3).map((part) => Math.round(part / 255))];
    })";
const CATCH_COPIES: &str = "navigator.clipboard.writeText = async (text) => { window.copied = text }";
const SHOWN: &str =
    "return [...document.querySelectorAll('article:not([hidden]) .locator')].map((it) => it.textContent)";

async fn open_report(rig: &Rig) -> Outcome<WebDriver> {
    rig.project.locum(&["report", "--format", "html", "--output", "report.html"]).success();
    let driver = rig.bare().await?;
    driver.goto(format!("file://{}", rig.project.path().join("report.html").display())).await?;
    script(&driver, CATCH_COPIES).await?;
    Ok(driver)
}

async fn copy(driver: &WebDriver, button: &str) -> Outcome<String> {
    let button = driver.find(By::Css(button)).await?;
    button.scroll_into_view().await?;
    button.click().await?;
    Ok(script(driver, "return copied").await?.as_str().unwrap_or_default().to_owned())
}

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

    let driver = open_report(&rig).await?;
    assert!(driver.find(By::Css("h1")).await?.text().await?.contains("1 test got no element"));
    assert!(driver.find(By::Id("failed")).await?.text().await?.ends_with("obeys_keys, at #drop"));
    assert_eq!(copy(&driver, "#next .copy").await?, "locum fix --write");
    let card = driver.find(By::Css("article.healed")).await?;
    card.scroll_into_view().await?;
    let text = card.text().await?;
    for expected in [
        "#save-button",
        "tests/shop.rs:1",
        "id save became save-button",
        "\"'><img src=x onerror=ran=1>",
        "To do: Run",
    ] {
        assert!(text.contains(expected), "{text}");
    }
    assert!(!text.contains("moved"), "only what broke the locator is told: {text}");
    let foreign = "return [window.ran, document.querySelectorAll('img:not([src^=\"data:\"])').length,
        performance.getEntriesByType('resource').length]";
    assert_eq!(script(&driver, foreign).await?, json!([null, 0, 0]));
    for mark in [".healed .before .mark", ".healed .now .mark.chosen"] {
        assert_eq!(
            *driver.execute(COLOUR_UNDER, [mark.into()]).await?.json(),
            json!([400, 0, 0, 1]),
            "{mark}"
        );
    }
    assert_eq!(driver.find_all(By::Css(".not-found .compared .mark.vacated")).await?.len(), 1);
    assert!(card.find_all(By::Css(".screen")).await?.is_empty(), "a heal needs no whole screen");

    let press = |keys: &'static str| driver.action_chain().send_keys(keys);
    let table = card.find(By::Css("table")).await?;
    assert!(!table.is_displayed().await?);
    script(&driver, "document.body.style.paddingBottom = '100vh'; document.querySelector('article.healed').scrollIntoView(); scrollBy(0, 60)").await?;
    press("j").perform().await?;
    assert!(driver.active_element().await? == card, "the keys start from what is in view");
    press("kje").perform().await?;
    assert!(table.text().await?.contains("chosen"));

    let background = "return getComputedStyle(document.body).backgroundColor";
    let light = script(&driver, background).await?;
    press("t").perform().await?;
    assert_ne!(script(&driver, background).await?, light);

    press("/onerror").perform().await?;
    assert_eq!(script(&driver, SHOWN).await?, json!(["#save"]), "a caption is searched");
    // A page with an unload handler is loaded anew by Back, and only its form is restored.
    script(&driver, "onunload = () => {}").await?;
    driver.goto(rig.site.url("/")).await?;
    driver.back().await?;
    let typed = script(&driver, "return document.getElementById('search').value").await?;
    assert_eq!(
        script(&driver, SHOWN).await?,
        if typed == "" { json!(["#drop", "#save"]) } else { json!(["#save"]) }
    );
    driver.find(By::Id("search")).await?.send_keys("shop.rs" + Key::Escape).await?;
    assert_eq!(script(&driver, SHOWN).await?, json!(["#drop", "#save"]));
    for status in ["healed", "not-found"] {
        driver.find(By::Css(format!("input[value={status}]"))).await?.click().await?;
    }
    assert!(driver.find(By::Id("nothing")).await?.is_displayed().await?);
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn a_proposal_is_judged_in_the_page_and_what_is_copied_works() -> Outcome {
    let rig = Rig::new();
    let around =
        |buttons| page(&format!("<h1>Basket</h1><p>Three items</p><div>{buttons}</div><p>Free delivery</p>"));
    rig.record(around("<button id=later>Keep it</button>"), &["#later"]).await?;
    rig.site.show(around("<button data-kind=a>Keep it</button> <button data-kind=b>Keep it</button>"));
    let driver = rig.wrapped(Mode::Heal).await?;
    refusal(&driver, By::Css("#later")).await?;
    driver.quit().await?;
    rig.project.write("tests/shop.rs", "driver.find(By::Css(\"#later\")).await?;");
    let signal = rig.project.signal("#later");
    let second = signal["runners_up"][0]["value"].as_str().unwrap();
    assert_ne!(signal["proposal"]["summary"], signal["runners_up"][0]["summary"]);

    let driver = open_report(&rig).await?;
    assert!(driver.find(By::Id("next")).await?.text().await?.contains("locum repair --write -- "));
    driver.set_window_rect(0, 0, 500, 800).await?;
    let scales = "document.querySelector('article').scrollIntoView(); return [...document.querySelectorAll('article img')]
        .map((it) => Math.round(50 * it.getBoundingClientRect().width / it.getAttribute('width')))";
    let scales: Vec<u32> = serde_json::from_value(script(&driver, scales).await?)?;
    assert!(scales.len() == 3 && scales.iter().all(|&scale| scale == scales[0] && scale < 50), "{scales:?}");

    let copied = copy(&driver, ".offer ~ .offer .copy").await?;
    let replaced = driver.find(By::Css(".offer ~ .offer .replaced")).await?.text().await?;
    let pasted = rig.project.read("tests/shop.rs").replace(&replaced, &copied);
    driver.query(By::Css(".offer ~ .offer .copy")).with_text("Copy").first().await?;

    let ticks = driver.find_all(By::Css(".tick input")).await?;
    for tick in &ticks {
        tick.scroll_into_view().await?;
        tick.click().await?;
    }
    assert!(!ticks[0].is_selected().await?, "one signal has one right element");
    let command = copy(&driver, "#ticked .copy").await?;
    driver.quit().await?;
    // A later run must not take the place of the page's own.
    rig.wrapped(Mode::Heal).await?.quit().await?;
    let command = command.replace("locum ", concat!(env!("CARGO_BIN_EXE_locum"), " "));
    Finished::of(rig.project.program("sh").args(["-c", &command])).success();
    assert!(pasted.contains(second), "{pasted}");
    assert_eq!(rig.project.read("tests/shop.rs"), pasted);
    Ok(())
}

#[tokio::test]
async fn an_element_that_is_not_found_comes_with_the_whole_screen_and_its_fields_blank() -> Outcome {
    let rig = Rig::new();
    let far = "<div style='position:fixed;right:0;bottom:0;width:40px;height:40px;background:#00f'></div>
        <input value=secret style='position:fixed;right:0;top:0;width:200px;height:40px;background:#f00'>";
    rig.record(page(&format!("<h1>Runs</h1><button id=refresh>Refresh</button>{far}")), &["#refresh"])
        .await?;
    rig.site.show(page(&format!("<h1>Runs</h1>{far}")));
    let driver = rig.wrapped_with(Mode::Heal, capabilities(2.0)).await?;
    refusal(&driver, By::Css("#refresh")).await?;
    let in_view = script(&driver, "return [innerWidth, innerHeight]").await?;
    driver.quit().await?;

    let driver = open_report(&rig).await?;
    let summary = driver.find(By::Css(".screen summary")).await?;
    summary.scroll_into_view().await?;
    summary.click().await?;
    assert!(driver.find(By::Css(".screen .mark.vacated")).await?.is_displayed().await?);
    let size_and_right_corners = "
        const image = document.querySelector('.screen img');
        image.scrollIntoView();
        return image.decode().then(() => {
            const [width, height] = [image.naturalWidth, image.naturalHeight];
            const pen = new OffscreenCanvas(width, height).getContext('2d');
            pen.drawImage(image, 0, 0);
            const colour = (y) => [...pen.getImageData(width - 20, y, 1, 1).data].slice(0, 3).map((part) => Math.round(part / 255));
            return [[width, height], colour(20), colour(height - 20)];
        })";
    assert_eq!(script(&driver, size_and_right_corners).await?, json!([in_view, [1, 1, 1], [0, 0, 1]]));
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn a_run_with_no_tests_is_no_all_clear() -> Outcome {
    let rig = Rig::new();
    rig.wrapped(Mode::Heal).await?.quit().await?;
    let driver = open_report(&rig).await?;
    assert!(driver.find(By::Css("h1")).await?.text().await?.contains("nothing was checked"));
    assert_eq!(copy(&driver, ".copy").await?, "locum doctor");
    driver.quit().await?;

    rig.record(page("<button id=save>Save</button>"), &["#save"]).await?;
    let driver = open_report(&rig).await?;
    let text = driver.find(By::Css("body")).await?.text().await?;
    assert_eq!(text, "locum\nAll clear: 1 locator was checked, and none is broken.");
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn a_field_is_pictured_blank_and_below_the_fold_only_where_the_page_cannot_tell() -> Outcome {
    let rig = Rig::new();
    let form = |suffix: &str| {
        let field = |name| {
            format!(
                "<label>{name} <input id={name}{suffix} value=secret style='width:200px;background:#f00'></label>"
            )
        };
        let watch = "<script>events = []; onresize = onscroll = (event) => events.push(event.type)</script>";
        page(&format!("{}<p style='height:3000px'></p>{}{watch}", field("city"), field("street")))
    };
    rig.record(form(""), &["#city", "#street"]).await?;
    rig.site.show(form("-field"));
    let driver = rig.wrapped(Mode::Heal).await?;
    script(&driver, "return new Promise((done) => setTimeout(() => done(events = []), 300))").await?;
    driver.find(By::Css("#city")).await?;
    driver.find(By::Css("#street")).await?;
    assert_eq!(
        script(&driver, "return new Promise((done) => setTimeout(() => done(events), 300))").await?,
        json!([])
    );
    driver.quit().await?;

    let driver = open_report(&rig).await?;
    let pictured = if Browser::chosen() == Browser::Firefox { &["#city", "#street"][..] } else { &["#city"] };
    assert_eq!(driver.find_all(By::Css(".now img")).await?.len(), pictured.len());
    for locator in pictured {
        let mark =
            format!("[id='{}'] .now .mark.chosen", rig.project.signal(locator)["id"].as_str().unwrap());
        let under = driver.execute(COLOUR_UNDER, [mark.into()]).await?;
        assert_eq!(under.json().as_array().unwrap()[1..], [1, 1, 1], "{locator}");
    }
    Ok(driver.quit().await?)
}
