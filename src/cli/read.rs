//! `locum read`: the words in an image.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use image::RgbImage;
use locum_strategies::model::geometry::Rect;
use locum_strategies::vision::{self, Phrase, Reading};
use serde_json::{Value, json};

use super::CommandResult;
use super::settings::OutputFormat;
use super::signals::print;
use crate::{Config, files};

/// The largest file that is opened. No screenshot comes near it.
const MOST_MEGABYTES: u64 = 300;

/// Read the words in a screenshot
///
/// With --find, the exit code is 1 if the text is not there.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum read screen.png
  locum read screen.png --find 'Save as' --highlight found.png
  locum read screen.png --format json")]
pub(super) struct Args {
    /// A PNG, a JPEG or a WebP
    image: PathBuf,
    /// Print only the places where this text stands
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = some_text)]
    find: Option<String>,
    /// Write a copy of the image, with a frame around each word or match
    #[arg(long, value_name = "OUT.png")]
    highlight: Option<PathBuf>,
    /// How to print them
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

/// A word, or a match.
struct Item {
    text: String,
    rect: Rect,
    confidence: f32,
    /// For a match, whether it is a whole phrase.
    whole: Option<bool>,
}

pub(super) fn run(args: Args) -> CommandResult {
    let mut image = open(&args.image).map_err(|cause| format!("{}: {cause}", args.image.display()))?;
    if let Some(out) = &args.highlight
        && out.canonicalize().is_ok_and(|out| args.image.canonicalize().is_ok_and(|image| image == out))
    {
        return Err("--highlight would overwrite the image; name another file".into());
    }
    let reading = vision::read_screen(&image, &Config::load()?.settings().strategies.ocr.languages)?;
    let items = items(&reading, args.find.as_deref());
    if let Some(out) = &args.highlight {
        vision::mark(&mut image, items.iter().map(|item| item.rect));
        std::fs::write(out, files::png(&image, files::Compression::Fast))
            .map_err(|error| format!("cannot write {}: {error}", out.display()))?;
    }
    let output = match (args.format, &args.find) {
        (OutputFormat::Json, _) => {
            format!("{}\n", json!({ "words": items.iter().map(Item::json).collect::<Vec<_>>() }))
        }
        (OutputFormat::Text, Some(_)) => items.iter().map(Item::line).collect(),
        (OutputFormat::Text, None) => {
            let line = |line: &vision::Line| {
                line.phrases.iter().map(Phrase::text).collect::<Vec<_>>().join("\t") + "\n"
            };
            reading.lines.iter().map(line).collect()
        }
    };
    print(|out| out.write_all(output.as_bytes()))?;
    let Some(missing) = args.find.filter(|_| items.is_empty()) else { return Ok(ExitCode::SUCCESS) };
    let nearest = reading
        .nearest(&missing, |_| true)
        .map(|phrase| format!("; the nearest text is {:?}", phrase.text()));
    eprintln!("locum: {missing:?} is not in the image{}", nearest.unwrap_or_default());
    Ok(ExitCode::FAILURE)
}

fn some_text(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("the text to find is empty") } else { Ok(text.into()) }
}

fn open(path: &Path) -> Result<RgbImage, Box<dyn std::error::Error>> {
    use std::io::Read;
    let (file, most) = (std::fs::File::open(path)?, MOST_MEGABYTES << 20);
    let mut bytes = Vec::new();
    // A pipe has no length, so the read is limited too.
    if file.metadata()?.len() > most || file.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(format!("the file is over {MOST_MEGABYTES} MB: crop the image").into());
    }
    Ok(vision::flatten(&vision::decode(&bytes)?))
}

fn items(reading: &Reading, wanted: Option<&str>) -> Vec<Item> {
    let word = |word: &vision::Word| Item {
        text: word.text.clone(),
        rect: word.rect,
        confidence: word.confidence,
        whole: None,
    };
    let matched = |found: vision::Occurrence| Item {
        text: found.text,
        rect: found.rect,
        confidence: found.confidence,
        whole: Some(found.whole),
    };
    match wanted {
        Some(wanted) => reading.find(wanted).into_iter().map(matched).collect(),
        None => reading.words().map(word).collect(),
    }
}

impl Item {
    fn json(&self) -> Value {
        let [x, y, width, height] =
            [self.rect.x, self.rect.y, self.rect.width, self.rect.height].map(|at| at as i64);
        let confidence = (f64::from(self.confidence) * 100.0).round() / 100.0;
        let mut item = json!({ "text": self.text, "x": x, "y": y, "width": width, "height": height, "confidence": confidence });
        if let Some(whole) = self.whole {
            item["whole"] = whole.into();
        }
        item
    }

    fn line(&self) -> String {
        let Rect { x, y, width, height } = self.rect;
        let part = if self.whole == Some(false) { "\t(part of a longer phrase)" } else { "" };
        format!("{x},{y}\t{width}x{height}\t{}{part}\n", self.text)
    }
}
