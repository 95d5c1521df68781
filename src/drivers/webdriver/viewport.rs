//! Where the current frame lies in the window, and the way between its coordinates and the window's.

use locum_strategies::page::geometry::Rect;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::screenshot::ScreenshotError;
use crate::drivers::webdriver::wire::Wire;

const MEASURE: &str = concat!(include_str!("../scripts/viewport.js"), "return measure(...arguments)");
const BACKDROP: &str = concat!(include_str!("../scripts/backdrop.js"), "return backdrop(...arguments)");

/// Where the current frame lies. "Page" coordinates are those of its elements' rects.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewport {
    /// The page coordinates of the corner of the frame's viewport.
    pub scroll: (f32, f32),
    pub(super) placement: Placement,
    /// The standard measures pointer actions in the current frame. Chromium's driver does not.
    points_in_outermost: bool,
}

/// A frame's viewport in an outer one. `viewport.js` works it out, and describes the fields.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Placement {
    origin: (f32, f32),
    pub scale: f32,
    shown: [f32; 4],
    pub outer: (f32, f32),
}

/// What `viewport.js` gives.
#[derive(Deserialize)]
struct Measured {
    placement: Placement,
    /// Whether `placement` is in the outermost viewport.
    complete: bool,
    scroll: (f32, f32),
    blink: bool,
    child: Value,
    index: Option<u32>,
}

impl Viewport {
    /// An app's screen, which has no frames and does not scroll.
    pub(super) fn of_app(width: f32, height: f32) -> Self {
        let placement = Placement {
            origin: (0.0, 0.0),
            scale: 1.0,
            shown: [0.0, 0.0, width, height],
            outer: (width, height),
        };
        Self { scroll: (0.0, 0.0), placement, points_in_outermost: true }
    }

    pub(super) async fn of_page(wire: &dyn Wire) -> Result<Self, ScreenshotError> {
        let own: Measured = wire.execute(MEASURE, json!([null, null])).await?;
        let (scroll, points_in_outermost) = (own.scroll, own.blink);
        let mut left = Vec::new();
        let placement = climb(own, wire, &mut left).await;
        for frame in left.into_iter().rev() {
            wire.post::<Value>("frame", &json!({ "id": frame })).await?;
        }
        Ok(Self { scroll, placement: placement?, points_in_outermost })
    }

    /// Whether a see-through layer lies over this point of a page.
    pub async fn has_backdrop(wire: &dyn Wire, (x, y): (f32, f32)) -> Result<bool, ScreenshotError> {
        Ok(wire.execute(BACKDROP, json!([x, y])).await?)
    }

    /// The part of the page that is on the screen.
    pub fn visible(&self) -> Rect {
        let [x, y, width, height] = self.placement.shown;
        self.page_rect(Rect::new(x, y, width, height))
    }

    pub(super) fn page_rect(&self, in_outermost: Rect) -> Rect {
        let Placement { origin, scale, .. } = self.placement;
        in_outermost.shifted(-origin.0, -origin.1).scaled(1.0 / scale).shifted(self.scroll.0, self.scroll.1)
    }

    pub(super) fn outermost_rect(&self, in_page: Rect) -> Rect {
        let Placement { origin, scale, .. } = self.placement;
        in_page.shifted(-self.scroll.0, -self.scroll.1).scaled(scale).shifted(origin.0, origin.1)
    }

    /// A box on the page, as pointer actions from the origin `viewport` measure it.
    pub fn for_pointer(&self, in_page: Rect) -> Result<Rect, ScreenshotError> {
        if self.points_in_outermost {
            return Ok(self.outermost_rect(in_page));
        }
        // Firefox adds the frame's corner and ignores its scale, which the standard does not settle.
        if self.placement.scale != 1.0 {
            return Err(ScreenshotError::FrameScaled);
        }
        Ok(in_page.shifted(-self.scroll.0, -self.scroll.1))
    }
}

/// A frame cannot see a parent of another origin, so the driver goes up. `left` is the way back.
async fn climb(
    mut at: Measured,
    wire: &dyn Wire,
    left: &mut Vec<Value>,
) -> Result<Placement, ScreenshotError> {
    while !at.complete {
        let index = at.index.ok_or(ScreenshotError::FrameUnreachable)?;
        wire.post::<Value>("frame/parent", &json!({})).await?;
        at = wire.execute(MEASURE, json!([at.placement, index])).await?;
        if at.child.is_null() {
            return Err(ScreenshotError::FrameDetached);
        }
        left.push(at.child.take());
    }
    Ok(at.placement)
}
