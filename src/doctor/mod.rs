//! Checks of all that healing depends on. Each uses the real thing, and leaves nothing behind.

mod driver;

use std::path::Path;

use locum_strategies::model::baseline::Baseline;
use locum_strategies::model::settings::Settings;

use crate::{Config, Error, files};
pub(crate) use driver::examine as examine_driver;

/// The most damaged baselines that are named.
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
        Ok(config) => vec![("settings", describe(config)), ("store", store(config.dir()))],
        Err(error) => vec![
            ("settings", Health::Failed(error.to_string())),
            ("store", Health::Lacking("not checked; mend the settings first".into())),
        ],
    };
    checks.extend([("opencv", opencv()), ("tesseract", tesseract(&settings))]);
    checks
}

fn describe(config: &Config) -> Health {
    let source = config.file().map_or("the defaults".into(), |file| file.display().to_string());
    Health::Fine(format!("{source}, in {} mode", format!("{:?}", config.settings().mode).to_lowercase()))
}

fn store(dir: &Path) -> Health {
    let baselines = dir.join("baselines");
    let pages = files::list(&baselines).into_iter().filter(|page| page.is_dir());
    let paths: Vec<_> = pages.flat_map(|page| crate::store::json_files(&page)).collect();
    let unwritable = [dir, &dir.join("runs"), &baselines].into_iter().find_map(|dir| try_writing(dir).err());
    let unreadable = paths.iter().filter_map(|path| files::read::<Baseline>(path).err());
    let mut faults: Vec<_> =
        unwritable.into_iter().chain(unreadable).map(|error| error.to_string()).collect();
    if faults.len() > MOST_NAMED {
        let more = faults.drain(MOST_NAMED..).count();
        faults.push(format!("and {more} more"));
    }
    match (faults.is_empty(), paths.len()) {
        (false, _) => Health::Failed(faults.join("\n")),
        (true, 0) => Health::Lacking(format!(
            "{} has no baselines yet; run the tests with LOCUM_MODE=record while they pass, and commit it",
            dir.display()
        )),
        (true, count) => {
            Health::Fine(format!("{}, with {}", dir.display(), crate::text::counted(count, "baseline")))
        }
    }
}

/// Writes a nameless file in `dir`, or in the folder where `dir` would be made.
fn try_writing(dir: &Path) -> Result<(), Error> {
    let nearest = dir.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."));
    let written =
        tempfile::tempfile_in(nearest).and_then(|mut file| std::io::Write::write_all(&mut file, &[0; 4096]));
    written.map_err(Error::file(dir))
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
