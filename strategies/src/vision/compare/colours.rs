//! Whether an element has changed its colours, as it does to show a state.

use image::RgbImage;

/// Another font or a fraction of a pixel moves a mean colour by less than this, in any channel.
const NOTICEABLE: f32 = 18.0;

pub(crate) fn is_recoloured(then: &RgbImage, now: &RgbImage) -> bool {
    let mean = |image: &RgbImage, channel: usize| {
        image.pixels().map(|pixel| f32::from(pixel[channel])).sum::<f32>()
            / image.pixels().len().max(1) as f32
    };
    (0..3).any(|channel| (mean(then, channel) - mean(now, channel)).abs() > NOTICEABLE)
}
