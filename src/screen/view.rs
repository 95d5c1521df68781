//! One look at the screen, and the way from its pixels to the page and to the pointer.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::RgbImage;
use locum_strategies::model::geometry::Rect;
use locum_strategies::vision::{decode, flatten};
use serde::Deserialize;
use serde_json::{Value, json};

use super::ScreenError;
use crate::wire::Wire;

const MEASURE: &str = concat!(include_str!("view.js"), "return measure(...arguments)");
/// A screenshot may differ from the viewport by this part of its height, through rounding.
const MISFIT: f32 = 0.02;
/// A frame's scale may differ from 1 by this much, as its `offsetWidth` is rounded.
const UNSCALED: f32 = 0.005;

/// What kind of thing a session drives.
#[derive(Clone, Copy, Debug)]
pub(super) struct Platform {
    appium: bool,
    pub touch: bool,
}

impl Platform {
    pub fn of(capabilities: &Value) -> Self {
        let text =
            |name: &str| capabilities[name].as_str().or(capabilities[format!("appium:{name}")].as_str());
        let is_one_of = |names: &[&str]| {
            text("platformName").is_some_and(|ours| names.iter().any(|name| ours.eq_ignore_ascii_case(name)))
        };
        let is_phone = is_one_of(&["android", "ios"]);
        let has_browser = text("browserName").is_some_and(|name| !name.is_empty());
        let appium = text("automationName").is_some() || is_phone && !has_browser;
        Self { appium, touch: is_phone || appium && !is_one_of(&["mac", "macos", "windows", "linux"]) }
    }

    /// An Appium session can change between an app and its web views. A desktop one has no contexts.
    async fn is_native(self, wire: &dyn Wire) -> bool {
        self.appium && wire.get::<String>("context").await.ok().is_none_or(|name| name == "NATIVE_APP")
    }
}

/// Where the current frame lies. "Page" coordinates are those of its elements' rects.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    /// The part of the page that is on the screen.
    pub visible: Rect,
    /// The page coordinates of the corner of the frame's viewport.
    pub scroll: (f32, f32),
    /// That corner in the outermost viewport, and the size there of one of the frame's pixels.
    origin: (f32, f32),
    scale: f32,
    /// The outermost viewport, which is what a screenshot shows.
    outermost: (f32, f32),
    /// The standard measures pointer actions in the current frame. Chromium's driver does not.
    points_in_outermost: bool,
}

/// What `view.js` gives.
#[derive(Deserialize)]
struct Measured {
    size: (f32, f32),
    scroll: (f32, f32),
    blink: bool,
    child: Value,
    placements: Vec<Placement>,
    complete: bool,
    index: Option<u32>,
}

#[derive(Deserialize)]
struct Placement {
    x: f32,
    y: f32,
    scale: f32,
    outer: (f32, f32),
}

impl Layout {
    fn new(size: (f32, f32), scroll: (f32, f32), points_in_outermost: bool) -> Self {
        let visible = Rect::new(scroll.0, scroll.1, size.0, size.1);
        Self { visible, scroll, origin: (0.0, 0.0), scale: 1.0, outermost: size, points_in_outermost }
    }

    async fn of_page(wire: &dyn Wire) -> Result<Self, ScreenError> {
        let own: Measured = wire.execute(MEASURE, json!([null])).await?;
        let mut layout = Self::new(own.size, own.scroll, own.blink);
        let mut left = Vec::new();
        let climbed = layout.climb(own, wire, &mut left).await;
        for frame in left.into_iter().rev() {
            wire.post::<Value>("frame", &json!({ "id": frame })).await?;
        }
        climbed.map(|()| layout)
    }

    /// A frame cannot see a parent of another origin, so the driver goes up. `left` is the way back.
    async fn climb(
        &mut self,
        mut at: Measured,
        wire: &dyn Wire,
        left: &mut Vec<Value>,
    ) -> Result<(), ScreenError> {
        loop {
            at.placements.iter().for_each(|placement| self.place_in(placement));
            if at.complete {
                return Ok(());
            }
            let index = at.index.ok_or_else(|| {
                ScreenError::Unreadable(
                    "this frame has another origin and lies in a shadow root; search from the page that holds it".into(),
                )
            })?;
            wire.post::<Value>("frame/parent", &json!({})).await?;
            at = wire.execute(MEASURE, json!([index])).await?;
            if at.child.is_null() {
                return Err(ScreenError::Unreadable("the current frame has left its page".into()));
            }
            left.push(at.child.take());
        }
    }

    fn place_in(&mut self, &Placement { x, y, scale, outer }: &Placement) {
        self.origin = (x + self.origin.0 * scale, y + self.origin.1 * scale);
        self.scale *= scale;
        self.outermost = outer;
        let shown = self.page_rect(Rect::new(0.0, 0.0, outer.0, outer.1));
        self.visible = self.visible.intersection(shown).unwrap_or_default();
    }

    fn page_rect(&self, in_outermost: Rect) -> Rect {
        let in_frame = in_outermost.shifted(-self.origin.0, -self.origin.1).scaled(1.0 / self.scale);
        in_frame.shifted(self.scroll.0, self.scroll.1)
    }

    fn outermost_rect(&self, in_page: Rect) -> Rect {
        in_page
            .shifted(-self.scroll.0, -self.scroll.1)
            .scaled(self.scale)
            .shifted(self.origin.0, self.origin.1)
    }

    /// A box on the page, as pointer actions from the origin `viewport` measure it.
    pub fn for_pointer(&self, in_page: Rect) -> Result<Rect, ScreenError> {
        if self.points_in_outermost {
            return Ok(self.outermost_rect(in_page));
        }
        // Firefox adds the frame's corner and ignores its scale, which the standard does not settle.
        if (self.scale - 1.0).abs() > UNSCALED {
            return Err(ScreenError::Unreadable(
                "this frame is scaled, so a click could miss in this browser; search from the page that holds it"
                    .into(),
            ));
        }
        Ok(in_page.shifted(-self.scroll.0, -self.scroll.1))
    }
}

/// A screenshot that is yet to be decoded.
pub(super) struct Capture {
    pub layout: Layout,
    base64: String,
    native: bool,
}

impl Capture {
    pub async fn take(wire: &dyn Wire, platform: Platform) -> Result<Self, ScreenError> {
        #[derive(Deserialize)]
        struct Window {
            width: f32,
            height: f32,
        }
        let native = platform.is_native(wire).await;
        let layout = if native {
            let Window { width, height } = wire.get("window/rect").await?;
            Layout::new((width, height), (0.0, 0.0), true)
        } else {
            Layout::of_page(wire).await?
        };
        Ok(Self { layout, base64: wire.get("screenshot").await?, native })
    }

    pub fn decode(self) -> Result<View, ScreenError> {
        let bytes = from_base64(&self.base64).map_err(|error| ScreenError::Unreadable(error.to_string()))?;
        let image = flatten(&decode(&bytes)?);
        let (mut layout, (width, height)) = (self.layout, self.layout.outermost);
        let ratio = image.width() as f32 / width;
        let shown = image.height() as f32 / ratio;
        // Android's window leaves out the system's bars, which its screenshot shows.
        let fits = if self.native {
            (shown > width) == (height > width)
        } else {
            (shown - height).abs() <= MISFIT * height + 1.0
        };
        if !fits {
            let (across, down) = image.dimensions();
            return Err(ScreenError::Unreadable(format!(
                "the screenshot, {across} by {down}, does not show just the viewport, {width} by {height}, so a \
                 click could miss; on a phone, switch to the NATIVE_APP context"
            )));
        }
        if self.native {
            layout.visible.height = shown;
        }
        Ok(View { image, layout, ratio })
    }
}

/// Some drivers and encoders break base64 into lines.
pub(super) fn from_base64(text: &str) -> Result<Vec<u8>, base64::DecodeError> {
    BASE64_STANDARD.decode(text.split_ascii_whitespace().collect::<String>())
}

/// A screenshot, and where the page lies in it.
pub(super) struct View {
    pub image: RgbImage,
    pub layout: Layout,
    /// The screenshot's pixels for one of the outermost viewport's.
    ratio: f32,
}

impl View {
    /// The screenshot's pixels for one of the page's.
    pub fn density(&self) -> f32 {
        self.ratio * self.layout.scale
    }

    pub fn page_rect(&self, in_image: Rect) -> Rect {
        self.layout.page_rect(in_image.scaled(1.0 / self.ratio))
    }

    pub fn image_rect(&self, in_page: Rect) -> Rect {
        self.layout.outermost_rect(in_page).scaled(self.ratio)
    }
}
