//! Healing and searches of the screen take the same driver and the same screenshot in the same way.

use std::io::Cursor;
use std::sync::Arc;

use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use http::Method;
use image::{ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use locum_strategies::locator::Locator;
use locum_strategies::page::geometry::Rect;
use locum_strategies::page::scene::Scene;
use serde_json::{Value, json};

use super::kind::DriverKind;
use super::page::Web;
use super::page_image::EncodedPageImage;
use super::wire::Wire;
use crate::drivers::appium::Device;
use crate::drivers::webdriver::wire::Answer;
use crate::engine::{Capture, Extent, Fault, SceneScreenshot};

/// A driver without contexts, whose viewport is 200 by 100.
struct Driver {
    screenshot: String,
}

#[async_trait]
impl Wire for Driver {
    async fn send(&self, _: Method, path: &str, _: Option<&Value>) -> Result<Answer, Fault> {
        let placement =
            json!({ "origin": [0, 0], "scale": 1, "shown": [0, 0, 200, 100], "outer": [200, 100] });
        Ok(match path {
            "screenshot" => Answer::success(json!(self.screenshot)),
            "execute/sync" => Answer::success(
                json!({ "placement": placement, "complete": true, "scroll": [0, 0], "blink": true, "child": null }),
            ),
            _ => Answer::failure(404, "unknown command", path),
        })
    }
}

/// A black dot on a transparent ground.
fn base64_png(width: u32, height: u32) -> String {
    let mut image = RgbaImage::new(width, height);
    image.put_pixel(0, 0, Rgba([0, 0, 0, 255]));
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).expect("a PNG");
    BASE64_STANDARD.encode(png.into_inner())
}

/// The pixels that healing gets, and those that a search gets.
async fn images(screenshot: String) -> [Option<RgbImage>; 2] {
    let driver = Driver { screenshot };
    let scene =
        Scene { screen_width: 200.0, viewport: Rect::new(0.0, 0.0, 200.0, 100.0), ..Scene::default() };
    let capture = Capture { scene: Arc::new(scene), window: Some((200.0, 100.0)), ..Capture::default() };
    let healing = SceneScreenshot::take(&Web::default().on(&driver), Extent::Viewport, &capture)
        .await
        .expect("an answer");
    let search = EncodedPageImage::take(&driver, DriverKind::of(&json!({}))).await.expect("an answer");
    [healing.screen().map(|screen| screen.image().clone()), search.decode().ok().map(|page| page.image)]
}

#[tokio::test]
async fn a_transparent_screenshot_in_indented_lines_is_read_over_white() {
    let mut text = base64_png(400, 200);
    text.insert_str(40, "\r\n  ");
    for image in images(text).await {
        let image = image.expect("an image");
        assert_eq!([image[(0, 0)], image[(9, 9)]], [Rgb([0; 3]), Rgb([255; 3])]);
    }
}

#[tokio::test]
async fn a_screenshot_that_shows_more_than_the_viewport_is_not_used() {
    assert_eq!(images(base64_png(400, 260)).await.map(|image| image.is_some()), [false; 2]);
}

#[tokio::test]
async fn capabilities_tell_an_app_from_a_page() {
    let driver = Driver { screenshot: String::new() };
    for (capabilities, expected) in [
        (json!({ "platformName": "linux", "browserName": "chrome" }), "page, mouse"),
        (json!({ "platformName": "android", "browserName": "chrome" }), "page, touch"),
        (json!({ "platformName": "Android" }), "app, touch"),
        (json!({ "platformName": "Windows", "app": "Calculator" }), "app, mouse"),
        (
            json!({ "platformName": "mac", "browserName": "Safari", "automationName": "Safari" }),
            "page, mouse",
        ),
        (json!({ "platformName": "linux", "automationName": "" }), "page, mouse"),
    ] {
        let kind = DriverKind::of(&capabilities);
        let shows_app = kind.shows_app(&driver).await;
        let shown = if shows_app { "app" } else { "page" };
        let pointer = if kind.has_touch { "touch" } else { "mouse" };
        assert_eq!(format!("{shown}, {pointer}"), expected, "{capabilities}");
        let device = Device::of(&capabilities);
        let healed_as_app = match &device {
            Some(device) => {
                device.page(&driver, &Locator::new("id", "save")).await.is_some_and(|page| page.is_slow())
            }
            None => false,
        };
        assert_eq!(healed_as_app, shows_app, "{capabilities}");
    }
}
