//! What kind of thing a session drives, as its capabilities tell.

use locum_strategies::page::geometry::DEVICE_RATIOS;
use serde_json::Value;

use crate::drivers::webdriver::wire::Wire;

/// Capabilities that only Appium and the services built on it answer with.
const APPIUM_ONLY: [&str; 5] = ["automationName", "app", "appPackage", "bundleId", "deviceName"];
const PHONES: [&str; 2] = ["android", "ios"];
/// How the names of desktop platforms start. Services add a version, as in `Windows 11`.
const DESKTOPS: [&str; 3] = ["mac", "win", "linux"];

/// What kind of thing a session drives.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DriverKind {
    pub is_appium: bool,
    pub has_touch: bool,
    pub is_firefox: bool,
    /// Whether it is chromedriver, which passes commands on to DevTools.
    pub is_chromium: bool,
    /// A device's pixels for one point, where its driver tells a plausible number.
    pub pixel_ratio: Option<f32>,
    has_browser: bool,
}

impl DriverKind {
    pub fn of(capabilities: &Value) -> Self {
        let has = |name| capability_text(capabilities, name).is_some();
        let platform = capability_text(capabilities, "platformName").unwrap_or_default().to_lowercase();
        let is_phone = PHONES.contains(&platform.as_str());
        let is_desktop = DESKTOPS.iter().any(|name| platform.starts_with(name));
        let has_browser = has("browserName");
        let is_prefixed =
            capabilities.as_object().is_some_and(|all| all.keys().any(|name| name.starts_with("appium:")));
        let is_appium = is_prefixed || APPIUM_ONLY.into_iter().any(has) || is_phone && !has_browser;
        Self {
            is_appium,
            has_touch: is_phone || is_appium && !is_desktop,
            is_firefox: has("moz:geckodriverVersion"),
            is_chromium: capabilities.get("goog:chromeOptions").is_some(),
            pixel_ratio: pixel_ratio(capabilities),
            has_browser,
        }
    }

    /// Whether the session is in an app's own views now, and not in a web page.
    ///
    /// A driver that has no contexts stays in what it started with.
    pub async fn shows_app(self, wire: &dyn Wire) -> bool {
        self.is_appium
            && wire.get::<String>("context").await.map_or(!self.has_browser, |name| name == "NATIVE_APP")
    }
}

fn pixel_ratio(capabilities: &Value) -> Option<f32> {
    let given = capability(capabilities, "pixelRatio")?;
    let ratio = given.as_f64().or_else(|| given.as_str()?.parse().ok())? as f32;
    DEVICE_RATIOS.contains(&ratio).then_some(ratio)
}

/// A capability, with or without Appium's prefix.
fn capability<'a>(capabilities: &'a Value, name: &str) -> Option<&'a Value> {
    let given = |name: &str| capabilities.get(name).filter(|value| !value.is_null());
    given(name).or_else(|| given(&format!("appium:{name}")))
}

/// A capability that is a text. An empty one is not set.
pub(crate) fn capability_text<'a>(capabilities: &'a Value, name: &str) -> Option<&'a str> {
    capability(capabilities, name)?.as_str().filter(|text| !text.is_empty())
}
