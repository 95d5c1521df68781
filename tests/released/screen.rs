//! Searches of the screen as 0.1.0 had them: `locum::screen`, and the proxy's locator strategies.

use std::path::PathBuf;
use std::time::Duration;

use locum::Mode;
use locum::screen::{Rect, ScreenError, ScreenMatch, ScreenQuery, ScreenQueryable, Target};
use serde_json::{Value, json};
use thirtyfour::prelude::*;

use crate::harness::{Outcome, Rig, capabilities, script};
use crate::library::{assert_round_trip, is_error, is_shareable};
use crate::mock::Client;

/// "Open" stands on each side of "Middle". A click leaves its element's id in the title.
const PAGE: &str =
    "<!doctype html><style>body{font:20px 'Liberation Sans'}p{position:absolute;margin:0}</style>
<body onclick='document.title = event.target.id'><p id=above style='left:300px;top:60px'>Open</p>
<p id=left_of style='left:100px;top:200px'>Open</p><p style='left:300px;top:200px'>Middle</p>
<p id=right_of style='left:500px;top:200px'>Open</p><p id=below style='left:300px;top:340px'>Open</p>
<p style='left:300px;top:380px'>Last line</p><p id=mark style='left:600px;top:60px;width:30px;height:30px;
border:5px solid #fff;background:conic-gradient(#c00 25%,#06c 0 60%,#fc0 0)'></p>";

async fn clicked(driver: &WebDriver) -> Outcome<Value> {
    script(driver, "const id = document.title; document.title = ''; return id").await
}

#[test]
fn a_rect_keeps_its_fields_and_methods() {
    const RECT: Rect = Rect::new(1.0, 2.0, 4.0, 6.0);
    let (copy, large) = (RECT, RECT.grown(1.0));
    assert_eq!(copy, Rect { x: 1_f32, y: 2_f32, width: 4_f32, height: 6_f32 });
    assert_eq!((RECT.right(), RECT.bottom(), RECT.centre(), RECT.area()), (5.0, 8.0, (3.0, 5.0), 24.0));
    assert_eq!(RECT.shifted(1.0, 2.0).scaled(2.0), Rect::new(4.0, 8.0, 8.0, 12.0));
    assert_eq!((RECT.intersection(large), RECT.union(large), RECT.iou(large)), (Some(RECT), large, 0.5));
    assert!(large.contains(RECT) && Rect::default().area() == 0.0);
    assert_round_trip(&RECT);
}

#[test]
fn an_error_can_be_taken_apart_or_passed_on() {
    is_shareable::<(Target, ScreenQuery, ScreenMatch)>();
    is_error::<ScreenError>();
    let variants: [fn(String) -> ScreenError; 4] =
        [ScreenError::StillThere, ScreenError::Stale, ScreenError::Invalid, ScreenError::Unreadable];
    for error in variants.map(|variant| variant("Save".to_owned())) {
        assert!(WebDriverError::from(error).to_string().contains("Save"));
    }
    assert!(Target::from(String::from("Save")).to_string().contains("Save"));
}

#[tokio::test]
async fn every_method_of_a_query_and_of_a_match_works() -> Outcome {
    let rig = Rig::new();
    rig.site.show(PAGE);
    let driver = rig.bare().await?;
    let query = |target: Target| driver.on_screen(target).config(rig.config(Mode::Heal)).nowait();
    let open = || query("Open".into());
    let mark = driver.find(By::Id("mark")).await?.screenshot_as_png().await?;
    for (query, id) in [
        (open().left_of("Middle"), "left_of"),
        (open().right_of("Middle"), "right_of"),
        (open().above("Middle"), "above"),
        (open().below(Target::text("Middle")), "below"),
        (open().near("Last line").curve(7), "below"),
        (open().nth(1).wait(Duration::from_secs(60), Duration::from_millis(50)), "left_of"),
        (open().region(450.0, 150.0, 200.0, 100.0), "right_of"),
        (query(Target::image(&mark)).image_ratio(1.0), "mark"),
    ] {
        query.click().await?;
        assert_eq!(clicked(&driver).await?, id);
    }
    let all: Vec<ScreenMatch> = open().all().await?;
    assert_eq!(all.len(), 4);
    assert!(query("Last".into()).partial().exists().await?);
    query("Close".into()).wait_until_absent().await?;

    let element = driver.find(By::Id("above")).await?;
    let found: ScreenMatch = element.on_screen("Open").config(rig.config(Mode::Heal)).single().await?;
    assert!(found.text() == "Open" && found.is_displayed().await?);
    assert!(Rect::new(295.0, 55.0, 70.0, 35.0).contains(found.rect()));
    found.click().await?;
    assert_eq!(clicked(&driver).await?, "above");

    let Err(ScreenError::NotFound { wanted, nearest, .. }) = query("Muddled".into()).single().await else {
        panic!("not NotFound")
    };
    assert_eq!((wanted.contains("Muddled"), nearest.as_deref()), (true, Some("Middle")));
    let Err(ScreenError::Ambiguous { wanted, places, screenshot, .. }) = open().single().await else {
        panic!("not Ambiguous")
    };
    let (places, screenshot): (Vec<Rect>, Option<PathBuf>) = (places, screenshot);
    assert!(wanted.contains("Open") && places.len() == 4 && screenshot.is_some_and(|path| path.exists()));
    driver.refresh().await?;
    let Err(ScreenError::Driver { code, message, .. }) = element.on_screen("Open").single().await else {
        panic!("not Driver")
    };
    assert!(code == "stale element reference" && !message.is_empty(), "{code}");
    Ok(driver.quit().await?)
}

#[tokio::test]
async fn the_proxy_takes_every_key_of_a_search_and_answers_for_its_element() -> Outcome {
    let rig = Rig::new();
    rig.site.show(PAGE);
    let proxy = rig.proxy(Mode::Heal);
    let driver = rig.connect(proxy.url(), capabilities(1.0)).await?;
    let mark = driver.find(By::Id("mark")).await?.screenshot_as_png_base64().await?;
    let above = driver.find(By::Id("above")).await?.element_id();
    let mut client = Client::connect(proxy.url().trim_start_matches("http://"));
    let mut send = |method: &str, path: &str, body: Value| {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let answer = client.send(&format!("{method} /session/{}/{path}", driver.session_id()), body);
        assert_eq!(answer.status(), 200, "{path}: {}", answer.text());
        answer.json()["value"].take()
    };
    let text = |options: Value| json!({ "using": "-locum text", "value": options.to_string() });
    let image = |value: String| json!({ "using": "-locum image", "value": value });
    let path =
        |found: Value| format!("element/{}", found["element-6066-11e4-a52e-4f735466cecf"].as_str().unwrap());
    let region = json!({ "x": 450, "y": 150, "width": 200, "height": 100 });
    for (locator, id) in [
        (text(json!({ "text": "Open", "left_of": "Middle" })), "left_of"),
        (text(json!({ "text": "Open", "right_of": "Middle" })), "right_of"),
        (text(json!({ "text": "Open", "above": "Middle" })), "above"),
        (text(json!({ "text": "Open", "below": "Middle" })), "below"),
        (text(json!({ "text": "Open", "near": "Last", "partial": true, "curve": 7 })), "below"),
        (text(json!({ "text": "Open", "nth": 1 })), "left_of"),
        (text(json!({ "text": "Open", "region": region })), "right_of"),
        (text(json!({ "text": "Open", "left_of": { "image": mark }, "image_ratio": 1 })), "above"),
        (image(json!({ "image": mark, "image_ratio": 1 }).to_string()), "mark"),
        (image(mark.clone()), "mark"),
    ] {
        let element = path(send("POST", "element", locator));
        send("POST", &format!("{element}/click"), json!({}));
        assert_eq!(clicked(&driver).await?, id);
    }
    let open = json!({ "using": "-locum text", "value": "Open" });
    for (route, count) in [("elements".to_owned(), 4), (format!("element/{above}/elements"), 1)] {
        assert_eq!(send("POST", &route, open.clone()).as_array().map(Vec::len), Some(count));
    }
    let found = send("POST", &format!("element/{above}/element"), open);
    let element = path(found.clone());
    for (route, expected) in [("text", json!("Open")), ("displayed", json!(true)), ("enabled", json!(true))] {
        assert_eq!(send("GET", &format!("{element}/{route}"), Value::Null), expected);
    }
    let rect = serde_json::from_value(send("GET", &format!("{element}/rect"), Value::Null))?;
    assert!(Rect::new(295.0, 55.0, 70.0, 35.0).contains(rect));
    let steps = json!([
        { "type": "pointerMove", "origin": found, "x": 0, "y": 0 },
        { "type": "pointerDown", "button": 0 },
        { "type": "pointerUp", "button": 0 },
    ]);
    send("POST", "actions", json!({ "actions": [{ "type": "pointer", "id": "mouse", "actions": steps }] }));
    assert_eq!(clicked(&driver).await?, "above");
    Ok(driver.quit().await?)
}
