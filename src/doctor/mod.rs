//! Checks of all that healing depends on. Each uses the real thing, and leaves nothing behind.

mod driver;

use std::path::Path;

use locum_strategies::page::scene::{Secrets, Typed};
use locum_strategies::settings::Settings;
use locum_strategies::vision::ReadError;

use crate::detection::Detection;
use crate::engine::store::Store;
use crate::{Config, Error};
pub(crate) use driver::examine as examine_driver;

/// The most baselines that are named.
const MOST_NAMED: usize = 10;

/// What a check found. Unless all is fine, the text holds the remedy.
pub(crate) enum Health {
    Fine(String),
    /// locum works, with less.
    Lacking(String),
    Failed(String),
}

/// Every check that needs no driver, by name.
pub(crate) fn examine_project() -> Vec<(&'static str, Health)> {
    let config = Config::load();
    let settings = config.as_ref().map(|config| config.settings().clone()).unwrap_or_default();
    let mut checks = match &config {
        Ok(config) => vec![("settings", describe(config)), ("store", store(config.dir(), &settings))],
        Err(error) => vec![
            ("settings", Health::Failed(error.to_string())),
            ("store", Health::Lacking("not checked; mend the settings first".into())),
        ],
    };
    checks.extend([("opencv", opencv()), ("tesseract", tesseract(&settings))]);
    checks.extend(config.iter().map(|config| ("detector", detector(config))));
    checks
}

fn describe(config: &Config) -> Health {
    let source = config.file().map_or("the defaults".into(), |file| file.display().to_string());
    let Settings { mode, redact, pages, .. } = config.settings();
    if let Some(selector) =
        redact.selectors.iter().find(|selector| !locum_strategies::locator::is_css(selector))
    {
        return Health::Failed(format!(
            "{source}: `{selector}` in redact.selectors is not a CSS selector, so nothing is recorded or healed; write it in CSS"
        ));
    }
    if let Some(pattern) =
        pages.patterns.iter().find(|it| !it.starts_with(['/', '*', '?']) && !it.starts_with("app:"))
    {
        return Health::Lacking(format!(
            "{source}: `{pattern}` in pages.patterns matches no page; give the path alone, from its first slash"
        ));
    }
    Health::Fine(format!("{source}, in {} mode", format!("{mode:?}").to_lowercase()))
}

fn store(dir: &Path, settings: &Settings) -> Health {
    let folders = [dir.to_owned(), dir.join("runs"), dir.join("baselines")];
    let unwritable = folders.iter().find_map(|dir| try_writing(dir).err());
    let mut faults: Vec<String> = unwritable.iter().map(Error::to_string).collect();
    let (secrets, mut private, mut count) = (Secrets::new(settings), Vec::new(), 0);
    for stored in Store::new(dir).all() {
        match stored {
            Ok((path, key, baseline)) => {
                let mut clean = baseline.clone();
                clean.redact(&key.secrets(secrets.clone(), &Typed::default()));
                clean.drop_older_data();
                private.extend((clean != baseline).then(|| path.display().to_string()));
                count += 1;
            }
            Err(error) => faults.push(error.to_string()),
        }
    }
    if !faults.is_empty() {
        Health::Failed(first_few(faults))
    } else if !private.is_empty() {
        Health::Lacking(format!(
            "these may hold a secret or the page's data; run the tests with LOCUM_MODE=record to clean them, and replace any key that was committed\n{}",
            first_few(private)
        ))
    } else if count == 0 {
        Health::Lacking(format!(
            "{} has no baselines yet; run the tests with LOCUM_MODE=record while they pass, and commit it",
            dir.display()
        ))
    } else {
        Health::Fine(format!("{}, with {}", dir.display(), crate::text::counted(count, "baseline")))
    }
}

fn first_few(mut lines: Vec<String>) -> String {
    if lines.len() > MOST_NAMED {
        let more = lines.drain(MOST_NAMED..).count();
        lines.push(format!("and {more} more"));
    }
    lines.join("\n")
}

/// Writes a nameless file in `dir`, or in the folder where `dir` would be made.
fn try_writing(dir: &Path) -> Result<(), Error> {
    let nearest = dir.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."));
    let written =
        tempfile::tempfile_in(nearest).and_then(|mut file| std::io::Write::write_all(&mut file, &[0; 4096]));
    written.map_err(Error::file(dir))
}

fn detector(config: &Config) -> Health {
    match Detection::of(config) {
        Ok(detection) => Health::Fine(format!("finds {}", detection.detector.classes().join(", "))),
        Err(ReadError::NotBuilt(_)) => Health::Lacking(
            "not in this build; to find controls by their look, install locum with the feature `detector`"
                .into(),
        ),
        Err(error) => Health::Failed(error.to_string()),
    }
}

#[cfg(feature = "opencv")]
fn opencv() -> Health {
    use image::{GrayImage, Luma, imageops};
    let screen = GrayImage::from_fn(64, 64, |x, y| Luma([(x * x * 7 + y * y * 13 + x * y) as u8]));
    let picture = imageops::crop_imm(&screen, 20, 30, 16, 16).to_image();
    let remedy = "reinstall OpenCV (on Debian, libopencv-dev), then locum";
    match locum_strategies::vision::match_template(&screen, &picture, 0.99) {
        Ok(places) if !places.is_empty() => Health::Fine("finds a picture".into()),
        Ok(_) => Health::Failed(format!("it missed a picture that was there; {remedy}")),
        Err(error) => Health::Failed(format!("{error}; {remedy}")),
    }
}

#[cfg(not(feature = "opencv"))]
fn opencv() -> Health {
    Health::Lacking(
        "not in this build; for the template link, install locum with the feature `opencv`".into(),
    )
}

#[cfg(feature = "tesseract")]
fn tesseract(settings: &Settings) -> Health {
    let (ocr, blank) = (&settings.strategies.ocr, image::RgbImage::new(32, 32));
    let start = |language| locum_strategies::vision::read_crop(&blank, std::slice::from_ref(language)).err();
    let faults: Vec<_> = ocr.languages.iter().filter_map(start).map(|error| error.to_string()).collect();
    if faults.is_empty() {
        Health::Fine(format!("reads {}", ocr.languages.join(", ")))
    } else if ocr.weight == 0.0 {
        Health::Lacking(format!("the ocr link is off. {}", faults.join("\n")))
    } else {
        Health::Failed(faults.join("\n"))
    }
}

#[cfg(not(feature = "tesseract"))]
fn tesseract(_: &Settings) -> Health {
    Health::Lacking("not in this build; for the ocr link, install locum with the feature `tesseract`".into())
}
