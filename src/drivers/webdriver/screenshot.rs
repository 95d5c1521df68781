//! The driver's screenshot: taking it, decoding it, and whether it shows what was measured.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use http::Method;
use image::RgbImage;
use locum_strategies::vision::{ReadError, decode, flatten};

use crate::drivers::webdriver::wire::{Answer, Wire};
use crate::engine::{EncodedImage, Extent, Fault};

/// Why the screen's pixels could not be had, or could not be placed on the page.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ScreenshotError {
    #[error(transparent)]
    Driver(#[from] Fault),
    #[error(transparent)]
    Base64(#[from] base64::DecodeError),
    #[error(transparent)]
    Image(#[from] ReadError),
    #[error(
        "the screenshot, {} by {}, does not show just the viewport, {} by {}, so a click could miss; on a phone, \
         switch to the NATIVE_APP context",
        image.0, image.1, window.0, window.1
    )]
    Misfit { image: (u32, u32), window: (f32, f32) },
    #[error("this frame has another origin and lies in a shadow root; search from the page that holds it")]
    FrameUnreachable,
    #[error("the current frame has left its page")]
    FrameDetached,
    #[error(
        "this frame is scaled, so a click could miss in this browser; search from the page that holds it"
    )]
    FrameScaled,
}

/// A screenshot as the driver sent it.
pub(crate) struct EncodedScreenshot(Answer);

impl EncodedScreenshot {
    /// That of an element would scroll the page, so this is the window's.
    pub async fn take(wire: &dyn Wire, extent: Extent) -> Result<Self, Fault> {
        let path = match extent {
            Extent::Viewport => "screenshot",
            // Firefox draws it aside. Chromium's would send the page a `resize` event, and take its scroll bars away.
            Extent::WholePage => "moz/screenshot/full",
        };
        wire.send(Method::GET, path, None).await.map(Self)
    }

    pub fn decode(&self) -> Result<RgbImage, ScreenshotError> {
        let text: Cow<'_, str> = self.0.value()?;
        Ok(flatten(&decode(&from_base64(&text)?)?))
    }
}

impl EncodedImage for EncodedScreenshot {
    fn pixels(&self) -> Option<RgbImage> {
        self.decode().ok()
    }
}

/// Some drivers and encoders break Base64 into lines.
pub(crate) fn from_base64(text: &str) -> Result<Vec<u8>, base64::DecodeError> {
    BASE64_STANDARD.decode(text.split_ascii_whitespace().collect::<String>())
}
