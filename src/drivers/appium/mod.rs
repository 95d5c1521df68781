//! Scenes from an app, through Appium's page source.
//!
//! Every command is slow on a device, and page source is the slowest. A find that passes and has
//! a baseline sends none.

mod locate;
mod resolve;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use http::Method;
use locum_strategies::locator::Locator;
use locum_strategies::locator::native::is_followed;
use locum_strategies::page::geometry::Rect;
use locum_strategies::page::native::{Display, Layout, SourceError};

use serde_json::{Value, json};

use super::webdriver::kind::{DriverKind, capability_text};
use super::webdriver::page::Web;
use super::webdriver::references;
use super::webdriver::screenshot::EncodedScreenshot;
use super::webdriver::wire::{Command, Wire};
use crate::engine::{
    Capture, ChosenNodes, Element, EncodedImage, Extent, Fault, FindRequest, Page, QuickCheck, Resolution,
};

/// How each dialect tells of a secure field: an attribute, and its value.
const SECURE: [(&str, &str); 2] = [("password", "true"), ("type", "XCUIElementTypeSecureTextField")];

/// An Appium session, which may change between an app and its web views.
pub(crate) struct Device {
    /// Stands for the address of each of the app's screens.
    address: String,
    display: Display,
    kind: DriverKind,
    web_view: Web,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Whether the context is the app's. It is asked again after whatever could change it.
    is_native: Option<bool>,
    /// Whether its page source is in a dialect that locum does not read.
    is_foreign: bool,
    /// Counts the commands that could change the screen.
    actions: u64,
    /// The latest capture, and the root of its search.
    latest: Option<(Arc<Layout>, usize)>,

    /// The test's implicit wait, while locum has it off.
    owed_wait: Option<u64>,
    /// Which of [`SECURE`] the driver last understood.
    secure_dialect: usize,
}

impl Device {
    /// The device that these capabilities tell of, if they are Appium's.
    pub fn of(capabilities: &Value) -> Option<Self> {
        let kind = Some(DriverKind::of(capabilities)).filter(|kind| kind.is_appium)?;
        let text = |name: &str| capability_text(capabilities, name);
        // The path of `app` changes with each build, so it cannot name the app.
        let app = ["locum:app", "bundleId", "appPackage"].into_iter().find_map(text);
        let platform = text("platformName").unwrap_or_default().to_lowercase();
        let size = text("deviceScreenSize").and_then(|size| size.split_once('x'));
        let size = size.and_then(|(width, height)| Some((width.parse().ok()?, height.parse().ok()?)));
        let density = kind.pixel_ratio.unwrap_or_default();
        Some(Self {
            address: format!("app:{platform}{}", app.map(|app| format!("/{app}")).unwrap_or_default()),
            display: Display { density, size: size.unwrap_or_default() },
            kind,
            web_view: Web::default(),
            state: Mutex::default(),
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The page of the present context, unless locum can do nothing for this find.
    pub async fn page<'a>(&'a self, wire: &'a dyn Wire, locator: &Locator) -> Option<Box<dyn Page + 'a>> {
        if !self.is_native(wire).await {
            return Some(Box::new(self.web_view.on(wire)));
        }
        (is_followed(locator) && !self.state().is_foreign).then_some(Box::new(Screen { device: self, wire }))
    }

    async fn is_native(&self, wire: &dyn Wire) -> bool {
        if let Some(known) = self.state().is_native {
            return known;
        }
        let is_native = self.kind.shows_app(wire).await;
        *self.state().is_native.insert(is_native)
    }

    /// Sees a command before the driver does. It gives back text that is meant for a secure field.
    pub async fn watch<'a>(&self, command: Command<'a>, wire: &dyn Wire) -> Option<&'a str> {
        // A heal that was cut short may have left the wait off.
        let _ = self.restore_wait(wire).await;
        let route = command.route();
        if command.method == Method::GET || matches!(route.last(), Some(&"element" | &"elements")) {
            return None;
        }
        self.state().actions += 1;
        let is_mobile = command.body["script"].as_str().is_some_and(|script| script.starts_with("mobile:"));
        match route[..] {
            // Afterwards is too late: a line break can submit the form and take the field away.
            ["element", field, "value"]
                if self.is_native(wire).await && self.is_secure(wire, field).await =>
            {
                return command.body["text"].as_str();
            }
            // Stopping or starting an app can close its web view.
            ["context"] | ["appium", ..] => self.state().is_native = None,
            ["execute", _] if is_mobile => self.state().is_native = None,
            _ => {}
        }
        None
    }

    async fn is_secure(&self, wire: &dyn Wire, field: &str) -> bool {
        let first = self.state().secure_dialect;
        for dialect in [first, 1 - first] {
            let (name, secure) = SECURE[dialect];
            if let Ok(value) = wire.get::<String>(&format!("element/{field}/attribute/{name}")).await {
                self.state().secure_dialect = dialect;
                return value == secure;
            }
        }
        false
    }

    /// Turns the implicit wait off, so that locum's own finds do not wait it out again.
    async fn suspend_wait(&self, wire: &dyn Wire) -> Result<(), Fault> {
        let timeouts = wire.get::<Value>("timeouts").await.unwrap_or_default();
        let Some(wait) = timeouts["implicit"].as_f64().filter(|&wait| wait >= 1.0) else { return Ok(()) };
        self.state().owed_wait = Some(wait as u64);
        wire.post::<Value>("timeouts", &json!({ "implicit": 0 })).await.map(drop)
    }

    async fn restore_wait(&self, wire: &dyn Wire) -> Result<(), Fault> {
        let Some(wait) = self.state().owed_wait else { return Ok(()) };
        wire.post::<Value>("timeouts", &json!({ "implicit": wait })).await?;
        self.state().owed_wait = None;
        Ok(())
    }

    async fn layout(&self, wire: &dyn Wire) -> Result<Layout, Fault> {
        let source: String = wire.get("source").await?;
        Layout::parse(&source, self.display).map_err(|error| {
            self.state().is_foreign |= error == SourceError::UnknownDialect;
            Fault::Page(error.to_string())
        })
    }
}

/// The screen that an app shows now.
struct Screen<'a> {
    device: &'a Device,
    wire: &'a dyn Wire,
}

#[async_trait]
impl Page for Screen<'_> {
    fn is_slow(&self) -> bool {
        true
    }

    async fn find(&self, request: &FindRequest) -> Result<Vec<Element>, Fault> {
        references::find(self.wire, request.root.as_ref(), &request.locator, request.plural).await
    }

    async fn check(&self, _: &FindRequest, _: &[Element], _: Option<u64>) -> Result<QuickCheck, Fault> {
        Ok(QuickCheck { address: self.device.address.clone(), ..QuickCheck::default() })
    }

    async fn capture(
        &self,
        request: &FindRequest,
        matches: &[Element],
        private: &[String],
    ) -> Result<Capture, Fault> {
        let mut layout = self.device.layout(self.wire).await?;
        let root = locate::root(self.wire, &layout, request.root.as_ref()).await?;
        let nodes = locate::nodes(self.wire, &layout, root, matches).await?;
        let secrets = layout.conceal(private);
        let (scene, mut state) = (Arc::new(layout.within(root)), self.device.state());
        state.latest = Some((Arc::new(layout), root));
        let document = format!("screen {}", state.actions);
        Ok(Capture { scene, revision: document.clone(), document, nodes, secrets, ..Capture::default() })
    }

    async fn screenshot(&self, extent: Extent) -> Result<Box<dyn EncodedImage>, Fault> {
        Ok(Box::new(EncodedScreenshot::take(self.wire, extent).await?))
    }

    async fn resolve(&self, request: &FindRequest, chosen: ChosenNodes<'_>) -> Result<Resolution, Fault> {
        let Self { device, wire } = *self;
        let Some((layout, root)) = device.state().latest.clone() else { return Ok(Resolution::Changed) };
        device.suspend_wait(wire).await?;
        let resolution =
            resolve::Resolver { device, wire, request, layout: &layout, root }.resolve(&chosen).await;
        device.restore_wait(wire).await?;
        resolution
    }

    /// Appium gives a view a new id at each find, so only its box tells. One of a screen that was left has none.
    async fn is_another(&self, element: &Element, earlier: &[Element]) -> bool {
        let [earlier] = earlier else { return false };
        let boxes: [Option<Rect>; 2] =
            [locate::rect(self.wire, earlier).await.ok(), locate::rect(self.wire, element).await.ok()];
        matches!(boxes, [Some(then), Some(now)] if then != now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn capabilities_name_the_app_and_never_its_build() {
        let address = |capabilities| Device::of(&capabilities).map(|device| device.address);
        assert_eq!(address(json!({ "browserName": "chrome", "platformName": "linux" })), None);
        for (capabilities, expected) in [
            (json!({ "platformName": "iOS", "appium:bundleId": "com.shop" }), "app:ios/com.shop"),
            (json!({ "platformName": "Android", "app": "/ci/shop-1.2.apk" }), "app:android"),
            (
                json!({ "platformName": "Android", "appPackage": "com.shop.beta", "locum:app": "shop" }),
                "app:android/shop",
            ),
        ] {
            assert_eq!(address(capabilities).as_deref(), Some(expected));
        }
    }
}
