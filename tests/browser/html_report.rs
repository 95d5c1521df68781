//! The HTML report of a real run, opened from its file in a real browser.

use locum::Mode;
use serde_json::json;
use thirtyfour::prelude::*;

use crate::harness::{Browser, Finished, Outcome, Rig, assert_is, capabilities, page, refusal, script};

/// A label that would run, or end an attribute, if it were ever taken for markup.
const LABEL: &str = "\"'&gt;&lt;img src=x onerror=ran=1&gt;";
const CATCH_COPIES: &str = "navigator.clipboard.writeText = async (text) => { window.copied = text }";
const SHOWN: &str =
    "return [...document.querySelectorAll('article:not([hidden]) .locator')].map((it) => it.textContent)";

async fn open_report(rig: &Rig) -> Outcome<WebDriver> {
    rig.project.locum(&["report", "--format", "html", "--output", "report.html"]).success();
    let driver = rig.bare().await?;
    driver.goto(format!("file://{}", rig.project.path().join("report.html").display())).await?;
    Ok(driver)
}

async fn shown(driver: &WebDriver, selector: &str) -> Outcome<WebElement> {
    let element = driver.find(By::Css(selector)).await?;
    // A card takes its true height only once it has been in view.
    let centre = "const centre = () => arguments[0].scrollIntoView({ block: 'center' }); centre();
        return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(centre()))))";
    driver.execute(centre, [element.to_json()?]).await?;
    Ok(element)
}

async fn click(driver: &WebDriver, selector: &str) -> Outcome {
    Ok(shown(driver, selector).await?.click().await?)
}

async fn text(driver: &WebDriver, selector: &str) -> Outcome<String> {
    Ok(shown(driver, selector).await?.text().await?)
}

async fn press(driver: &WebDriver, keys: impl Into<TypingData>) -> Outcome {
    Ok(driver.action_chain().send_keys(keys.into()).perform().await?)
}

async fn copy(driver: &WebDriver, button: &str) -> Outcome<String> {
    script(driver, CATCH_COPIES).await?;
    click(driver, button).await?;
    Ok(script(driver, "return copied").await?.as_str().unwrap_or_default().to_owned())
}

fn run_in_shell(rig: &Rig, command: &str) -> String {
    let command = command.replacen("locum ", concat!(env!("CARGO_BIN_EXE_locum"), " "), 1);
    Finished::of(rig.project.program("sh").args(["-c", &command])).failure(0)
}

fn card(rig: &Rig, locator: &str) -> String {
    format!("[id='{}']", rig.project.signal(locator)["id"].as_str().expect("an id"))
}

/// A mark's width on the screen, and the colours there at these distances to the right of its left edge.
async fn seen(driver: &WebDriver, mark: &str, distances: &[f64]) -> Outcome<(f64, Vec<[u8; 3]>)> {
    let rect = shown(driver, &format!("{mark} rect")).await?;
    let place = "const box = arguments[0].getBBox(), at = arguments[0].getScreenCTM();
        return [at.e + at.a * box.x, at.f + at.d * (box.y + box.height / 2), at.a * box.width]";
    let [left, middle, width]: [f64; 3] = driver.execute(place, [rect.to_json()?]).await?.convert()?;
    let screen = image::load_from_memory(&driver.screenshot_as_png().await?)?.into_rgb8();
    let colour =
        |distance: &f64| screen.get_pixel((left + distance) as u32, middle as u32).0.map(|part| part / 128);
    Ok((width.round(), distances.iter().map(colour).collect()))
}

/// Clicks the middle of an element of the saved page in the enlarged picture.
async fn point_at(driver: &WebDriver, card: &str, name: &str) -> Outcome {
    let place = "const [x, y, width, height] = JSON.parse(document.querySelector(arguments[0]).dataset.choices)
            .find((choice) => choice[3].startsWith(arguments[1]))[2];
        const at = new DOMPoint(x + width / 2, y + height / 2).matrixTransform(document.querySelector('#stage svg').getScreenCTM());
        return [Math.round(at.x), Math.round(at.y)]";
    let [x, y]: [i64; 2] = driver.execute(place, [card.into(), name.into()]).await?.convert()?;
    Ok(driver.action_chain().move_to(x, y).click().perform().await?)
}

#[tokio::test]
async fn a_card_shows_before_and_now_in_their_surroundings_and_at_one_scale() -> Outcome {
    let rig = Rig::new();
    let form = |id, gap| {
        let (green, field) = (
            "display:inline-block;width:60px;height:30px;background:#0f0",
            "width:60px;height:30px;border:0;padding:0;background:#f00",
        );
        page(&format!(
            "<p style='height:{gap}px'></p><div style='display:flex;gap:20px;margin-left:40px'>\
             <button id={id} style='width:240px;border:0;background:#00f;color:#00f'>{LABEL}</button>\
             <i style='{green}'></i><input value=secret style='{field}'></div><p><button id=cancel>Cancel</button>"
        ))
    };
    rig.record(form("save", 10), &["#save"]).await?;
    rig.site.show(form("save-button", 300));
    // Two pixels for each unit of a box, as on a phone's screen.
    let driver = rig.wrapped_with(Mode::Heal, capabilities(2.0)).await?;
    driver.find(By::Css("#save")).await?;
    driver.quit().await?;
    rig.project.write("tests/shop.rs", "find(By::Css(\"#save\")).send_keys(\"hunter2\");");

    let driver = open_report(&rig).await?;
    let told = text(&driver, "article").await?;
    for expected in [
        "tests/shop.rs:1",
        "find(By::Css(\"#save\")).send_keys(\"…\");",
        "By::Css(\"#save-button\")",
        "id save became save-button",
        "\"'><img src=x onerror=ran=1>",
        "While recording: the test looked for it, and did not click or read it",
    ] {
        assert!(told.contains(expected), "{expected}: {told}");
    }
    assert!(text(&driver, "#about").await?.contains("run run-2") && !text(&driver, "time").await?.is_empty());
    let foreign =
        "return [window.ran, document.images.length, performance.getEntriesByType('resource').length]";
    assert_eq!(script(&driver, foreign).await?, json!([null, 0, 0]));
    for mark in [".before .mark", ".now .mark"] {
        // The outline, the button, the square beside it, and the field, which is blank.
        let colours = vec![[1, 0, 1], [0, 0, 1], [0, 1, 0], [1, 1, 1]];
        assert_eq!(seen(&driver, mark, &[0.0, 12.0, 294.0, 374.0]).await?, (246.0, colours), "{mark}");
    }
    click(&driver, ".before .picture").await?;
    assert!(driver.find(By::Css("#stage svg")).await?.rect().await?.width > 800.0);
    press(&driver, Key::Escape).await?;
    let next = copy(&driver, "#next .copy").await?;
    driver.quit().await?;

    // A machine that has only what was committed.
    let mut kept =
        rig.project.files(".locum").into_keys().filter(|it| it.to_string_lossy().contains("surroundings"));
    kept.try_for_each(|file| std::fs::remove_file(rig.project.path().join(file)))?;
    let driver = open_report(&rig).await?;
    assert_eq!(seen(&driver, ".before .mark", &[12.0]).await?, (246.0, vec![[0, 0, 1]]));
    assert!(text(&driver, ".around").await?.contains("this element · Cancel"));
    driver.quit().await?;
    // A later run must not take the place of the page's own.
    rig.wrapped(Mode::Heal).await?.quit().await?;
    run_in_shell(&rig, &next);
    assert!(rig.project.read("tests/shop.rs").contains("#save-button"));
    Ok(())
}

/// A run with twins for `#later`, no heal of `#drop`, and heals of `#help` and two tabs.
async fn redesigned() -> Outcome<Rig> {
    let rig = Rig::new();
    let basket = |buttons: &str, help: &str, tab: &str, end: &str| {
        page(&format!(
            "<nav><a {tab}=news href=/news>News</a> <a {tab}=jobs href=/jobs>Jobs</a></nav><h1>Basket</h1><p>Three items</p>\
             <div>{buttons}</div><p>Free delivery</p><p><a id={help} href=/faq>Read the questions</a></p>{end}"
        ))
    };
    let all = ["#later", "#drop", "#help", "[data-test-id=news]", "[data-test-id=jobs]"];
    let old = basket(
        "<button id=later>Keep it</button>",
        "help",
        "data-test-id",
        "<button id=drop>Delete</button>",
    );
    rig.record(old, &all).await?;
    let twins = "<button data-kind=a>Keep it</button> <button data-kind=b>Keep it</button>";
    rig.site.show(basket(twins, "faq", "data-testid", "<aside><b id=bin>Throw away</b></aside>"));
    let driver = rig.wrapped(Mode::Heal).await?;
    for locator in all {
        assert_eq!(driver.find(By::Css(locator)).await.is_ok(), !["#later", "#drop"].contains(&locator));
    }
    driver.quit().await?;
    rig.project.write("tests/shop.rs", all.map(|it| format!("find(By::Css(\"{it}\"));\n")).concat());
    Ok(rig)
}

#[tokio::test]
async fn verdicts_survive_a_reload_and_one_command_applies_them_to_that_run() -> Outcome {
    let rig = redesigned().await?;
    let [later, drop, help] = ["#later", "#drop", "#help"].map(|locator| card(&rig, locator));
    let second = rig.project.signal("#later")["runners_up"][0]["value"].as_str().unwrap().to_owned();
    let driver = open_report(&rig).await?;
    assert_eq!(text(&driver, "#count").await?, "0 of 2 judged");
    click(&driver, &format!("{later} .now + .now .right")).await?;
    click(&driver, &format!("{help} .wrong")).await?;
    assert!(text(&driver, ".reason").await?.contains("data-test-id became data-testid"));
    click(&driver, "[data-all=right]").await?;
    click(&driver, &format!("{drop} button.point")).await?;
    point_at(&driver, &drop, "b#bin").await?;
    driver.find(By::Id("take")).await?.click().await?;

    driver.refresh().await?;
    assert_eq!(text(&driver, "#count").await?, "2 of 2 judged, and 3 more");
    assert!(text(&driver, &drop).await?.contains("It is b#bin \"Throw away\""));
    let command = copy(&driver, "#bar .copy").await?;
    driver.quit().await?;
    rig.wrapped(Mode::Heal).await?.quit().await?;
    run_in_shell(&rig, &command);
    let (written, baselines) = (rig.project.read("tests/shop.rs"), rig.project.baselines());
    let locators: Vec<_> = written.lines().filter_map(|line| line.split('"').nth(1)).collect();
    assert_eq!(locators, [&second, "#bin", "#help", "[data-testid=news]", "[data-testid=jobs]"]);
    run_in_shell(&rig, &command);
    assert!(rig.project.read("tests/shop.rs") == written && rig.project.baselines() == baselines);

    let report = rig.project.locum(&["report", "--run", "run-2"]).success();
    assert!(report.contains("rejected  #help") && report.contains("written   #drop"), "{report}");
    let driver = rig.wrapped(Mode::Heal).await?;
    refusal(&driver, By::Css("#help")).await?;
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn the_keyboard_alone_judges_and_filters() -> Outcome {
    let rig = redesigned().await?;
    let [later, drop] = ["#later", "#drop"].map(|locator| card(&rig, locator));
    let driver = open_report(&rig).await?;
    script(&driver, CATCH_COPIES).await?;
    press(&driver, "/").await?;
    press(&driver, "terminal").await?;
    assert_eq!(script(&driver, SHOWN).await?, json!([]), "advice is not searched");
    press(&driver, Key::Escape + "/").await?;
    press(&driver, "keep").await?;
    assert_eq!(script(&driver, SHOWN).await?, json!(["#later"]));
    click(&driver, "#clear").await?;
    assert_eq!(script(&driver, "return document.querySelectorAll('article[hidden]').length").await?, 0);

    script(&driver, "scrollTo(0, 0)").await?;
    press(&driver, "jp").await?;
    assert!(driver.find(By::Id("viewer")).await?.is_displayed().await?);
    driver.active_element().await?.send_keys("b#bin").await?;
    press(&driver, Key::Tab + Key::Enter).await?;
    assert!(text(&driver, &drop).await?.contains("It is b#bin"));

    shown(&driver, &format!("{later} .now + .now .picture")).await?.focus().await?;
    press(&driver, "yc").await?;
    let command = script(&driver, "return copied").await?;
    assert!(command.as_str().is_some_and(|it| it.contains(":2 --point ")), "{command}");
    script(&driver, "document.body.style.paddingBottom = '200vh'; scrollTo(0, 1e6)").await?;
    press(&driver, "nc").await?;
    assert_eq!(script(&driver, "return copied").await?, command, "a card out of sight takes no key");
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn the_page_fits_a_phone() -> Outcome {
    let rig = redesigned().await?;
    let later = card(&rig, "#later");
    let driver = open_report(&rig).await?;
    // No browser's window is this narrow.
    rig.project.write("phone.html", "<iframe src=report.html style='width:360px;height:640px'></iframe>");
    driver.goto(format!("file://{}", rig.project.path().join("phone.html").display())).await?;
    driver.enter_frame(0).await?;
    click(&driver, &format!("{later} .right")).await?;
    let sizes = format!(
        "const width = (it) => Math.round(it.getBoundingClientRect().width), bar = document.querySelector('#bar');
        return [document.documentElement.scrollWidth <= innerWidth, bar.offsetHeight < 60, bar.scrollWidth <= innerWidth,
            new Set([...document.querySelectorAll(\"{later} .picture\")].map(width)).size]"
    );
    assert_eq!(script(&driver, &sizes).await?, json!([true, true, true, 1]));
    assert_eq!(text(&driver, "#count").await?, "1 of 2 judged");
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn pointing_at_one_item_chooses_its_list_and_a_typed_locator_stays_text() -> Outcome {
    let rig = Rig::new();
    let shop = |list: &str, end: &str| {
        page(&format!("<h1>Fruit</h1>{list}<footer><p>Closed on Sundays</p>{end}</footer>"))
    };
    rig.site
        .show(shop("<ul><li class=fruit>Apple<li class=fruit>Pear</ul>", "<button id=drop>Delete</button>"));
    let driver = rig.wrapped(Mode::Record).await?;
    driver.find_all(By::Css(".fruit")).await?;
    driver.find(By::Css("#drop")).await?;
    driver.quit().await?;
    let cards = ["Fig", "Kiwi", "Lime"].map(|name| format!("<p class=card>{name}</p>")).concat();
    rig.site.show(shop(&format!("<section>{cards}</section>"), "<b title=\"it's $HOME\">Bin</b>"));
    let driver = rig.wrapped(Mode::Heal).await?;
    assert!(driver.find_all(By::Css(".fruit")).await?.is_empty());
    refusal(&driver, By::Css("#drop")).await?;
    driver.quit().await?;
    rig.project.write("tests/shop.rs", "find_all(By::Css(\".fruit\"));");

    let ([fruit, drop], driver) = ([".fruit", "#drop"].map(|it| card(&rig, it)), open_report(&rig).await?);
    assert_eq!(driver.find_all(By::Css(format!("{fruit} .before .mark"))).await?.len(), 2);
    click(&driver, &format!("{fruit} button.point")).await?;
    point_at(&driver, &fruit, "p.card \"Kiwi").await?;
    assert_eq!(driver.find(By::Id("take")).await?.text().await?, "It is these 3");
    driver.find(By::Id("take")).await?.click().await?;
    click(&driver, &format!("{drop} summary")).await?;
    shown(&driver, &format!("{drop} .own input"))
        .await?
        .send_keys("b[title=\"it's $HOME\"]" + Key::Enter)
        .await?;
    let said = run_in_shell(&rig, &copy(&driver, "#bar .copy").await?);
    driver.quit().await?;
    assert!(said.contains("Next: locum repair --write"), "{said}");

    let (written, driver) = (rig.project.read("tests/shop.rs"), rig.wrapped(Mode::Heal).await?);
    assert_eq!(driver.find_all(By::Css(written.split('"').nth(1).unwrap())).await?.len(), 3, "{written}");
    assert_is(&driver, &driver.find(By::Css("#drop")).await?, "footer b").await?;
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn a_run_with_no_tests_is_no_all_clear() -> Outcome {
    let rig = Rig::new();
    rig.wrapped(Mode::Heal).await?.quit().await?;
    let driver = open_report(&rig).await?;
    let told = text(&driver, "header").await?;
    assert!(told.contains("nothing was checked") && told.contains("locum doctor"), "{told}");
    driver.quit().await?;

    rig.record(page("<button id=save>Save</button>"), &["#save"]).await?;
    let driver = open_report(&rig).await?;
    assert!(
        text(&driver, "body").await?.ends_with("\nAll clear: 1 locator was checked, and none is broken.")
    );
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn what_a_screenshot_cannot_show_is_drawn_from_the_html_and_the_page_is_left_alone() -> Outcome {
    let rig = Rig::new();
    let form = |suffix: &str| {
        page(&format!(
            "<p>Sent to ann@example.org <button id=resend{suffix}>Send again</button></p><p style='height:3000px'></p>\
             <label>Street <input id=street{suffix} value=hunter2 style='width:200px;background:#f00'></label>\
             <script>events = []; onresize = onscroll = (event) => events.push(event.type)</script>"
        ))
    };
    rig.record(form(""), &["#resend", "#street"]).await?;
    rig.site.show(form("-field"));
    let driver = rig.wrapped(Mode::Heal).await?;
    script(&driver, "return new Promise((done) => setTimeout(() => done(events = []), 300))").await?;
    driver.find(By::Css("#resend")).await?;
    driver.find(By::Css("#street")).await?;
    let events = "return new Promise((done) => setTimeout(() => done(events), 300))";
    assert_eq!(script(&driver, events).await?, json!([]));
    driver.quit().await?;

    let ([resend, street], driver) =
        (["#resend", "#street"].map(|it| card(&rig, it)), open_report(&rig).await?);
    let html = rig.project.read("report.html");
    assert!(html.contains(">Street</text>") && !html.contains("hunter2") && !html.contains("ann@"));
    assert!(text(&driver, &format!("{street} .before")).await?.contains("drawn from the HTML"));
    let is_drawn = text(&driver, &format!("{street} .now")).await?.contains("drawn from the HTML");
    assert_eq!(is_drawn, Browser::chosen() != Browser::Firefox);
    assert_eq!(seen(&driver, &format!("{street} .now .mark"), &[20.0]).await?.1, [[1, 1, 1]]);
    for side in [".before", ".now"] {
        let label = shown(&driver, &format!("{resend} {side} .picture text")).await?;
        assert_eq!(label.prop("textContent").await?.as_deref(), Some("Send again"), "a mask covers it");
    }
    Ok(driver.quit().await?)
}
