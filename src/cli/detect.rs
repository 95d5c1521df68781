//! `locum detect`: the controls in an image.

use std::process::ExitCode;

use image::RgbImage;
use locum_strategies::page::geometry::{Rect, in_reading_order};
use locum_strategies::vision::{Control, ReadError};
use serde_json::{Value, json};

use super::CommandResult;
use super::image_file::{ImageArgs, found_json};
use super::settings::OutputFormat;
use super::signals::print;
use crate::Config;
use crate::detection::Detection;

/// The narrowest phone, in CSS pixels.
const NARROWEST: f32 = 320.0;
/// A wider screenshot may come from a dense display.
const WIDEST_PLAIN: u32 = 1600;

/// Find the buttons, fields, checkboxes and icons in a screenshot
#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum detect screen.png
  locum detect screen.png --highlight found.png
  locum detect phone.png --pixel-ratio 3 --format json")]
pub(super) struct Args {
    #[command(flatten)]
    image: ImageArgs,
    /// The image's pixels for each CSS pixel. Without it, a large or upright image is tried at 1, 2 and 3
    #[arg(long, value_name = "RATIO", value_parser = ratio)]
    pixel_ratio: Option<f32>,
    /// How to print them
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let image = self.image.open()?;
        let detection = Detection::of(&Config::load()?)?;
        let controls = match self.pixel_ratio {
            Some(ratio) => detection.controls(&image, ratio)?,
            None => at_the_likeliest_ratio(&detection, &image)?,
        };
        let controls = in_reading_order(controls, |control| control.rect);
        self.image.highlight(image, controls.iter().map(|control| control.rect))?;
        print(|out| match self.format {
            OutputFormat::Json => {
                writeln!(out, "{}", json!({ "controls": Value::from_iter(controls.iter().map(as_json)) }))
            }
            OutputFormat::Text => controls.iter().try_for_each(|control| {
                let Control { class, rect: Rect { x, y, width, height }, confidence, name } = control;
                let name = name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
                writeln!(out, "{x:.0},{y:.0}\t{width:.0}x{height:.0}\t{confidence:.2}\t{class}{name}")
            }),
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

fn ratio(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|ratio| (0.25..=8.0).contains(ratio)).ok_or("it must be a number from 0.25 to 8")
}

/// The network is surest of controls at the size that it was trained on.
fn at_the_likeliest_ratio(detection: &Detection, image: &RgbImage) -> Result<Vec<Control>, ReadError> {
    let may_be_dense = image.width() > WIDEST_PLAIN || image.height() > image.width();
    let sureness =
        |controls: &[Control]| controls.iter().map(|one| one.confidence - detection.confidence).sum::<f32>();
    let mut best = detection.controls(image, 1.0);
    for ratio in
        [2.0, 3.0].into_iter().filter(|ratio| may_be_dense && image.width() as f32 / ratio >= NARROWEST)
    {
        let found = detection.controls(image, ratio);
        if best
            .as_ref()
            .map_or(true, |best| found.as_ref().is_ok_and(|found| sureness(found) > sureness(best)))
        {
            best = found;
        }
    }
    best
}

fn as_json(control: &Control) -> Value {
    let mut item = found_json(control.rect, control.confidence);
    item["class"] = control.class.as_str().into();
    if let Some(name) = &control.name {
        item["name"] = name.as_str().into();
    }
    item
}
