//! `locum read`: the words in an image.

use std::process::ExitCode;

use locum_strategies::page::geometry::Rect;
use locum_strategies::vision::{self, Phrase, Reading};
use serde_json::{Value, json};

use super::CommandResult;
use super::image_file::{ImageArgs, found_json};
use super::settings::OutputFormat;
use super::signals::print;
use crate::Config;

/// Read the words in a screenshot
///
/// With --find, the exit code is 1 if the text is not there.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum read screen.png
  locum read screen.png --find 'Save as' --highlight found.png
  locum read screen.png --format json")]
pub(super) struct Args {
    #[command(flatten)]
    image: ImageArgs,
    /// Print only the places where this text stands
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = some_text)]
    find: Option<String>,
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
    let image = args.image.open()?;
    let reading = vision::read_screen(&image, &Config::load()?.settings().strategies.ocr.languages)?;
    let items = items(&reading, args.find.as_deref());
    args.image.highlight(image, items.iter().map(|item| item.rect))?;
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

pub(super) fn some_text(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("the text to find is empty") } else { Ok(text.into()) }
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
        let mut item = found_json(self.rect, self.confidence);
        item["text"] = self.text.as_str().into();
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
