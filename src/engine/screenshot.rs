//! A screenshot, decoded only when it is needed, and shared while it still tells the truth.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use image::RgbImage;
use locum_strategies::page::geometry::Rect;
use locum_strategies::page::native::is_depicted;
use locum_strategies::page::picture::Screenshot;
use locum_strategies::page::scene::{Node, Scene, States};

use super::fault::Fault;
use super::page::{Capture, EncodedImage, Extent, Page};

/// A screenshot may differ from the viewport by this part of its height, through rounding.
const MISFIT: f32 = 0.02;
/// Fonts and images load without a change to the tree.
const LONGEST_REUSE: Duration = Duration::from_secs(5);
/// What these show can change at any time.
const PAINTED: [&str; 2] = ["canvas", "video"];

/// A screenshot of one scene.
pub(crate) struct SceneScreenshot {
    encoded: Box<dyn EncodedImage>,
    window: Option<(f32, f32)>,
    scene: Arc<Scene>,
    taken: Instant,
    screen: OnceLock<Option<Arc<Screenshot>>>,
}

impl SceneScreenshot {
    pub async fn take(page: &dyn Page, extent: Extent, capture: &Capture) -> Result<Self, Fault> {
        let (encoded, scene) = (page.screenshot(extent).await?, Arc::clone(&capture.scene));
        Ok(Self { encoded, window: capture.window, scene, taken: Instant::now(), screen: OnceLock::new() })
    }

    /// The picture of a whole page at `scale` pixels for each unit, with only `part` of it left to see.
    pub fn page(&self, scale: f32, part: Rect) -> Option<Screenshot> {
        let image = self.encoded.pixels()?;
        // A wider page may reach to the left of its origin, and then its fields could not be blanked.
        let fits = image.width() as f32 / scale <= self.scene.screen_width + 1.0;
        fits.then(|| Screenshot::of_whole_page(image, scale, &self.scene, Some(part)))
    }

    /// The picture, with all that is private blanked. The first call takes some milliseconds.
    pub fn screen(&self) -> Option<Arc<Screenshot>> {
        let decode = || {
            let image = self.encoded.pixels()?;
            // Where the boxes cannot be placed on it, its fields cannot be blanked.
            let fits = self.window.is_none_or(|window| shows_only(&image, window))
                && is_depicted(&self.scene, image.width(), image.height());
            fits.then(|| Arc::new(Screenshot::new(image, &self.scene)))
        };
        self.screen.get_or_init(decode).clone()
    }

    /// Whether a region of a later scene of the same document looks as it does here.
    pub fn still_shows(&self, scene: &Scene, region: Rect) -> bool {
        let frame = |scene: &Scene| (scene.viewport, scene.scroll, scene.screen_width);
        self.taken.elapsed() < LONGEST_REUSE
            && frame(scene) == frame(&self.scene)
            && !drawn_in(scene, region).any(|(node, _)| PAINTED.contains(&node.tag.as_str()))
            && drawn_in(scene, region).map(looks).eq(drawn_in(&self.scene, region).map(looks))
    }
}

/// Whether an image shows a browser's viewport of this size, and no more. A phone's also shows its bars.
pub(crate) fn shows_only(image: &RgbImage, (width, height): (f32, f32)) -> bool {
    let shown = image.height() as f32 * width / image.width() as f32;
    (shown - height).abs() <= MISFIT * height + 1.0
}

fn drawn_in(scene: &Scene, region: Rect) -> impl Iterator<Item = (&Node, Rect)> {
    let shown = scene.nodes.iter().filter(|node| !node.is(States::HIDDEN));
    shown.filter_map(move |node| Some((node, node.rect.intersection(region)?)))
}

fn looks((node, part): (&Node, Rect)) -> impl PartialEq {
    (part, &node.tag, &node.attributes, &node.text, &node.tail, node.is(States::CHECKED))
}
