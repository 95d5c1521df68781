//! Finding and clicking by text and by picture, on an application that is one canvas.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use locum::screen::{ScreenError, ScreenQuery, ScreenQueryable, Target};
use locum::{Config, Mode};
use serde_json::json;
use thirtyfour::prelude::*;

use crate::harness::{Browser, Outcome, Rig, Site, capabilities, fixture, script, send};

const PATIENCE: Duration = Duration::from_secs(60);
const INTERVAL: Duration = Duration::from_millis(50);

async fn sketch(rig: &Rig, server: &str, ratio: f32) -> Outcome<WebDriver> {
    rig.site.show_folder(fixture("canvas"));
    let driver = rig.connect(server, capabilities(ratio)).await?;
    driver.set_window_rect(0, 0, 800, 620).await?;
    driver.refresh().await?;
    Ok(driver)
}

async fn names(driver: &WebDriver, list: &str) -> Outcome<Vec<String>> {
    Ok(serde_json::from_value(script(driver, &format!("return sketch.{list}")).await?)?)
}

/// What was hit since the last time of asking.
async fn hits(driver: &WebDriver) -> Outcome<Vec<String>> {
    names(driver, "hits.splice(0)").await
}

async fn icon_base64(driver: &WebDriver, name: &str, ratio: u32) -> Outcome<String> {
    Ok(driver.execute("return sketch.picture(...arguments)", [json!(name), json!(ratio)]).await?.convert()?)
}

async fn icon(driver: &WebDriver, name: &str, ratio: u32) -> Outcome<Target> {
    Ok(Target::image(BASE64_STANDARD.decode(icon_base64(driver, name, ratio).await?)?))
}

/// A query for every control, with the name that the page gives its hit.
async fn every_control(driver: &WebDriver, cut_at: u32) -> Outcome<Vec<(String, ScreenQuery)>> {
    let mut queries = Vec::new();
    for label in names(driver, "labels").await? {
        queries.push((label.clone(), driver.on_screen(label)));
    }
    for name in names(driver, "icons").await? {
        queries.push((name.clone(), driver.on_screen(icon(driver, &name, cut_at).await?)));
    }
    for row in names(driver, "rows").await? {
        queries.push((format!("Delete {row}"), driver.on_screen("Delete").right_of(row)));
    }
    Ok(queries)
}

async fn a_hundred_clicks(ratio: u32) -> Outcome {
    let rig = Rig::new();
    let driver = sketch(&rig, rig.driver.url(), ratio as f32).await?;
    let (mut tried, mut missed) = (0, Vec::new());
    for cut_at in 1..=3 {
        script(&driver, &format!("sketch.shuffle({})", 10 * ratio + cut_at)).await?;
        for (name, query) in every_control(&driver, cut_at).await? {
            tried += 1;
            match query.nowait().click().await {
                Ok(()) => assert_eq!(hits(&driver).await?, [name]),
                Err(error) => missed.push(format!("{name}: {error}")),
            }
        }
    }
    println!("{} of {tried} clicks landed at ratio {ratio}: {missed:#?}", tried - missed.len());
    assert!(tried >= 100 && 50 * missed.len() <= tried, "{missed:#?}");
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn a_hundred_clicks_land_at_ratio_1() -> Outcome {
    a_hundred_clicks(1).await
}

#[tokio::test]
async fn a_hundred_clicks_land_at_ratio_2() -> Outcome {
    a_hundred_clicks(2).await
}

#[tokio::test]
async fn what_is_gone_or_not_unique_is_never_clicked() -> Outcome {
    let rig = Rig::new();
    let driver = sketch(&rig, rig.driver.url(), 1.0).await?;
    let config = Config::builder().dir(rig.project.dir()).build()?;
    let gone = [
        "Save",
        "Plan A",
        "Layer 13",
        "Layer 1",
        "Fill",
        "add",
        "zoom-out",
        "red-flag",
        "Delete Invoice 104",
    ];
    let first_row = driver.on_screen("Edit").right_of("Invoice 104").single().await?;
    script(&driver, &format!("sketch.shuffle(1, [...{}, 'Invoice 104'])", json!(gone))).await?;
    for (name, query) in
        every_control(&driver, 2).await?.into_iter().filter(|(name, _)| gone.contains(&&**name))
    {
        let outcome = query.nowait().click().await;
        assert!(matches!(outcome, Err(ScreenError::NotFound { .. })), "{name}: {outcome:?}");
    }
    assert!(matches!(first_row.click().await, Err(ScreenError::Stale(_))));
    assert!(!first_row.is_displayed().await?);

    let missing = driver.on_screen("Open recents").nowait().single().await.unwrap_err().to_string();
    assert!(missing.ends_with(r#"the nearest text is "Open recent""#), "{missing}");
    for query in [driver.on_screen("Edit"), driver.on_screen("Delete").right_of("Edit")] {
        let Err(ScreenError::Ambiguous { places, screenshot: Some(path), .. }) =
            query.config(config.clone()).click().await
        else {
            panic!("three matches were not an error");
        };
        let marked = image::open(path)?.into_rgb8();
        assert_eq!(places.len(), 3);
        // A row through a text would change its colour at each stroke.
        let (row, marks) = (places[0].centre().1 as u32, 4 * places.len() as u32);
        let changes =
            (1..marked.width()).filter(|&x| marked.get_pixel(x, row) != marked.get_pixel(x - 1, row));
        assert!(changes.count() as u32 <= marked.width() / 24 + marks);
        assert!(places.iter().all(|at| marked.get_pixel(at.x as u32, at.y as u32 - 2).0 == [230, 0, 160]));
    }
    assert_eq!(hits(&driver).await?, [""; 0]);
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn a_search_narrows_and_waits_and_the_pointer_can_travel() -> Outcome {
    let rig = Rig::new();
    let driver = sketch(&rig, rig.driver.url(), 1.0).await?;
    let edits = driver.on_screen("Edit").all().await?;
    assert_eq!(
        edits.iter().map(|edit| (edit.rect().y - 280.0) as u32 / 30).collect::<Vec<_>>(),
        [0, 1, 2, 3]
    );
    edits[2].click().await?;
    driver.on_screen("Edit").nth(2).click().await?;
    driver.on_screen("Edit").region(0.0, 340.0, 760.0, 30.0).click().await?;
    let third = hits(&driver).await?;
    assert!(third[0].starts_with("Edit") && third == [third[0].as_str(); 3], "{third:?}");
    assert_eq!(driver.on_screen("save").partial().all().await?.len(), 3);

    script(&driver, "sketch.moves.length = 0").await?;
    driver.on_screen("Undo").curve(7).click().await?;
    assert_eq!(hits(&driver).await?, ["Undo"]);
    assert!(script(&driver, "return sketch.moves.length").await?.as_u64() >= Some(12));

    let undo = driver.on_screen("Undo").wait(PATIENCE, INTERVAL);
    assert!(matches!(undo.clone().nowait().wait_until_absent().await, Err(ScreenError::StillThere(_))));
    script(&driver, "setTimeout(sketch.shuffle, 700, 2, ['Undo'])").await?;
    undo.wait_until_absent().await?;
    assert!(!undo.clone().nowait().exists().await?);
    script(&driver, "setTimeout(sketch.shuffle, 700, 3)").await?;
    undo.click().await?;
    assert_eq!(hits(&driver).await?, ["Undo"]);
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn a_click_lands_in_scrolled_and_scaled_frames_of_any_origin() -> Outcome {
    let (rig, middle, inner) = (Rig::new(), Site::start(), Site::start());
    inner.show_folder(fixture("canvas"));
    let holding = |source: &str, style: &str| {
        format!(
            "<!doctype html><body style='margin:0;width:3000px;height:3000px;font:15px sans-serif'>\
             <div id=own style='position:absolute;left:150px;top:530px'>Cancel</div><iframe src='{source}' \
             style='position:absolute;left:140px;top:570px;border:7px solid grey;padding:5px;{style}'></iframe>\
             <script>scrollTo(100, 500)</script>"
        )
    };
    middle.show(holding(&inner.url("/"), "width:780px;height:330px"));
    let plain = "width:900px;height:520px";
    let scaled = format!("{plain};transform:scale(0.9);transform-origin:0 0");
    let follows_scale = Browser::chosen() == Browser::Chromium;
    let style = if follows_scale { &scaled } else { plain };
    rig.site.show_pages([
        ("/", holding(&middle.url("/"), style)),
        ("/near", holding("/far", &scaled)),
        ("/far", holding("", "")),
    ]);
    let driver = locum::wrap_with(
        rig.connect(rig.driver.url(), capabilities(2.0)).await?,
        Config::builder().dir(rig.project.dir()).build()?,
    )
    .await?;

    assert_eq!(driver.on_screen("Cancel").all().await?.len(), 3);
    let own = driver.find(By::Id("own")).await?;
    assert!((own.on_screen("Cancel").single().await?.rect().x - 150.0).abs() < 3.0);
    driver.enter_frame(0).await?;
    driver.enter_frame(0).await?;
    script(&driver, "scrollTo(0, 6)").await?;
    driver.on_screen("Cancel").click().await?;
    driver.on_screen(icon(&driver, "zoom-in", 1).await?).image_ratio(1.0).curve(3).click().await?;
    assert_eq!(hits(&driver).await?, ["Cancel", "zoom-in"]);

    driver.goto(rig.site.url("/near")).await?;
    driver.enter_frame(0).await?;
    script(&driver, "own.onclick = () => own.remove()").await?;
    let clicked = driver.on_screen("Cancel").click().await;
    if follows_scale {
        clicked?;
    } else {
        assert!(clicked.unwrap_err().to_string().contains("search from the page that holds it"));
        driver.enter_default_frame().await?;
        driver.find(By::Tag("iframe")).await?.on_screen("Cancel").click().await?;
        driver.enter_frame(0).await?;
    }
    assert_eq!(script(&driver, "return document.querySelectorAll('#own').length").await?, 0);
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn the_proxy_answers_the_two_strategies() -> Outcome {
    let rig = Rig::new();
    let proxy = rig.proxy(Mode::Heal);
    let driver = sketch(&rig, proxy.url(), 2.0).await?;
    let find = async |path, using, value: String| {
        send(&driver, path, json!({ "using": using, "value": value })).await
    };
    let element = |reference| WebElement::from_json(reference, driver.handle().clone());

    let save = element(find("element", "-locum text", "save AS".into()).await?)?;
    assert_eq!(save.text().await?, "Save as");
    let rect = save.rect().await?;
    assert!((25.0..70.0).contains(&rect.width) && (72.0..264.0).contains(&rect.y), "{rect:?}");
    assert!(save.is_displayed().await?);
    save.click().await?;
    let edit = json!({ "text": "Edit", "right_of": "Invoice 1048" }).to_string();
    element(find("element", "-locum text", edit).await?)?.click().await?;
    let bin = element(find("element", "-locum image", icon_base64(&driver, "bin", 1).await?).await?)?;
    driver.action_chain().double_click_element(&bin).perform().await?;
    assert_eq!(hits(&driver).await?, ["Save as", "Edit Invoice 1048", "bin", "bin"]);

    assert_eq!(find("element", "-locum text", "Edit".into()).await?["error"], "invalid selector");
    assert_eq!(find("elements", "-locum text", "Edit".into()).await?.as_array().map(Vec::len), Some(4));
    assert_eq!(find("element", "-locum text", "Quit".into()).await?["error"], "no such element");
    assert_eq!(find("elements", "-locum text", "Quit".into()).await?, json!([]));
    assert_eq!(find("elements", "-locum image", "AAAA".into()).await?["error"], "invalid selector");
    assert!(save.clear().await.unwrap_err().to_string().contains("found on the screen"));

    script(&driver, "sketch.shuffle(1, ['Save as']); setTimeout(sketch.shuffle, 3000, 2)").await?;
    let as_selenium_asks = json!({ "script": "/* isDisplayed */return true", "args": [save.to_json()?] });
    assert_eq!(send(&driver, "execute/sync", as_selenium_asks).await?, false);
    driver.set_implicit_wait_timeout(PATIENCE).await?;
    element(find("element", "-locum text", "Save as".into()).await?)?.click().await?;
    assert_eq!(hits(&driver).await?, ["Save as"]);
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn a_click_on_text_behind_a_backdrop_fails_and_one_on_its_dialog_lands() -> Outcome {
    let rig = Rig::new();
    rig.site.show(crate::harness::page(
        "<button>Save changes</button><div style='position:fixed;inset:0;background:rgba(0,0,0,.2)'></div>
        <div style='position:fixed;top:300px;left:300px;background:#fff;padding:40px'>
        <button onclick=\"document.title = 'hit'\">Continue</button></div>",
    ));
    let driver = rig.bare().await?;
    let error = driver.on_screen("Save changes").click().await.expect_err("a click on the backdrop");
    assert!(error.to_string().contains("behind a backdrop"), "{error}");
    driver.on_screen("Continue").click().await?;
    assert_eq!(driver.title().await?, "hit");
    Ok(driver.quit().await?)
}
