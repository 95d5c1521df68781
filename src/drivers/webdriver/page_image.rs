//! A screenshot with no scene: its pixels, and where the page lies in them.

use image::RgbImage;
use locum_strategies::page::geometry::Rect;
use serde::Deserialize;

use super::kind::DriverKind;
use super::screenshot::{EncodedScreenshot, ScreenshotError};
use super::viewport::Viewport;
use crate::drivers::webdriver::wire::Wire;
use crate::engine::{Extent, shows_only};

/// A [`PageImage`] that is yet to be decoded.
pub(crate) struct EncodedPageImage {
    screenshot: EncodedScreenshot,
    viewport: Viewport,
    is_app: bool,
    pixel_ratio: Option<f32>,
}

impl EncodedPageImage {
    pub async fn take(wire: &dyn Wire, driver: DriverKind) -> Result<Self, ScreenshotError> {
        #[derive(Deserialize)]
        struct Window {
            width: f32,
            height: f32,
        }
        let is_app = driver.shows_app(wire).await;
        let viewport = if is_app {
            let Window { width, height } = wire.get("window/rect").await?;
            Viewport::of_app(width, height)
        } else {
            Viewport::of_page(wire).await?
        };
        let pixel_ratio = driver.pixel_ratio.filter(|_| is_app);
        Ok(Self {
            screenshot: EncodedScreenshot::take(wire, Extent::Viewport).await?,
            viewport,
            is_app,
            pixel_ratio,
        })
    }

    pub fn decode(self) -> Result<PageImage, ScreenshotError> {
        let image = self.screenshot.decode()?;
        let window @ (width, height) = self.viewport.placement.outer;
        let ratio = image.width() as f32 / width;
        let shown = image.height() as f32 / ratio;
        // Android's window leaves out the system's bars, which its screenshot shows.
        let (fits, viewport) = if self.is_app {
            ((shown > width) == (height > width), Viewport::of_app(width, shown))
        } else {
            (shows_only(&image, window), self.viewport)
        };
        if !fits {
            return Err(ScreenshotError::Misfit { image: image.dimensions(), window });
        }
        // Android's driver counts pixels, and iOS's counts points.
        let units_per_point = self.pixel_ratio.map_or(1.0, |pixels| pixels / ratio);
        Ok(PageImage { image, viewport, units_per_point, ratio })
    }
}

/// A screenshot, and where the page lies in it.
pub(crate) struct PageImage {
    pub image: RgbImage,
    pub viewport: Viewport,
    /// The page's units for one CSS pixel, or for one point of an app.
    pub units_per_point: f32,
    /// The screenshot's pixels for one of the outermost viewport's.
    ratio: f32,
}

impl PageImage {
    /// An image that is all of a page, at one pixel for each of the page's.
    pub fn alone(image: RgbImage) -> Self {
        let viewport = Viewport::of_app(image.width() as f32, image.height() as f32);
        Self { image, viewport, units_per_point: 1.0, ratio: 1.0 }
    }

    /// The screenshot's pixels for one of the page's.
    pub fn density(&self) -> f32 {
        self.ratio * self.viewport.placement.scale
    }

    pub fn page_rect(&self, in_image: Rect) -> Rect {
        self.viewport.page_rect(in_image.scaled(1.0 / self.ratio))
    }

    pub fn image_rect(&self, in_page: Rect) -> Rect {
        self.viewport.outermost_rect(in_page).scaled(self.ratio)
    }
}
