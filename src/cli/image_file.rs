//! The image that a command is given, and its marked copy.

use std::io::Read;
use std::path::PathBuf;

use image::RgbImage;
use locum_strategies::page::geometry::Rect;
use locum_strategies::vision;
use serde_json::{Value, json};

use crate::files;

/// The largest file that is opened. No screenshot comes near it.
const MOST_MEGABYTES: u64 = 300;

#[derive(clap::Args)]
pub(super) struct ImageArgs {
    /// A PNG, a JPEG or a WebP
    image: PathBuf,
    /// Write a copy of the image, with a frame around each thing that was found
    #[arg(long, value_name = "OUT.png")]
    highlight: Option<PathBuf>,
}

impl ImageArgs {
    pub fn open(&self) -> Result<RgbImage, String> {
        let image = self.decode().map_err(|cause| format!("{}: {cause}", self.image.display()))?;
        if let Some(out) = &self.highlight
            && out.canonicalize().is_ok_and(|out| self.image.canonicalize().is_ok_and(|image| image == out))
        {
            return Err("--highlight would overwrite the image; name another file".into());
        }
        Ok(image)
    }

    fn decode(&self) -> Result<RgbImage, Box<dyn std::error::Error>> {
        let (file, most) = (std::fs::File::open(&self.image)?, MOST_MEGABYTES << 20);
        let mut bytes = Vec::new();
        // A pipe has no length, so the read is limited too.
        if file.metadata()?.len() > most || file.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
            return Err(format!("the file is over {MOST_MEGABYTES} MB: crop the image").into());
        }
        Ok(vision::flatten(&vision::decode(&bytes)?))
    }

    /// Writes the marked copy, if one was asked for.
    pub fn highlight(
        &self,
        mut image: RgbImage,
        boxes: impl IntoIterator<Item = Rect>,
    ) -> Result<(), String> {
        let Some(out) = &self.highlight else { return Ok(()) };
        vision::mark(&mut image, boxes);
        std::fs::write(out, files::png(&image, files::Compression::Fast))
            .map_err(|error| format!("cannot write {}: {error}", out.display()))
    }
}

pub(super) fn box_json(rect: Rect) -> Value {
    let [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(|at| at.round() as i64);
    json!({ "x": x, "y": y, "width": width, "height": height })
}

/// The fields that every word and control has.
pub(super) fn found_json(rect: Rect, confidence: f32) -> Value {
    let mut found = box_json(rect);
    found["confidence"] = ((f64::from(confidence) * 100.0).round() / 100.0).into();
    found
}
