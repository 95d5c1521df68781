//! Saved cases: all that a decision was made from, so that it can be shown and replayed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::RgbImage;
use locum_strategies::case::Case;
use locum_strategies::decision::Decision;
use locum_strategies::page::picture::Screenshot;
use locum_strategies::page::view::View;
use locum_strategies::page_reader::SavedPage;
use locum_strategies::settings::Settings;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::files::{self, Versioned};
use locum_strategies::key::Key;

/// One decision, with its inputs. They were redacted before it was made.
#[derive(Clone, Debug)]
pub(crate) struct SavedCase {
    pub key: Key,
    pub case: Case,
    /// The settings that were in force for this key.
    pub settings: Settings,
    /// The screenshot, if one was taken, what the page's scripts held, and where the time budget ran out.
    pub screenshots: SavedPage,
    /// A picture of the whole page, for a report to show what was below the fold. No link sees it.
    pub page: Option<Screenshot>,
    pub decision: Decision,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    key: Key,
    case: Case,
    /// For each variant, its picture as PNG in Base64, or nothing.
    pictures: Vec<String>,
    /// The baseline's views, by name.
    #[serde(default)]
    views: BTreeMap<String, Arc<View>>,
    #[serde(deserialize_with = "super::stored_settings::deserialize")]
    settings: Settings,
    turns: Option<usize>,
    #[serde(default)]
    scripts: BTreeMap<String, bool>,
    decision: Decision,
}

const PAGE_EXTENSION: &str = "page.png";

/// The file of the case with this name, in a run's folder. Its screenshot is a PNG beside it.
fn path(run: &Path, name: &str) -> PathBuf {
    run.join("cases").join(name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-") + ".json")
}

impl SavedCase {
    /// Writes it into a run's folder, and gives the number of bytes written.
    pub fn write(self, run: &Path, name: &str) -> Result<usize, Error> {
        let Self { key, case, settings, screenshots, page, decision } = self;
        let path = path(run, name);
        let mut picture_bytes = 0;
        for (screen, extension) in [(screenshots.screen.as_deref(), "png"), (page.as_ref(), PAGE_EXTENSION)] {
            let Some(png) = screen.map(|screen| files::png(screen.image(), files::Compression::Fast)) else {
                continue;
            };
            files::write(&path.with_extension(extension), &png)?;
            picture_bytes += png.len();
        }
        let images = case.baseline.variants.iter().map(|variant| variant.picture.as_ref());
        let encoded =
            images.map(|picture| picture.map(|picture| files::png(&picture.image, files::Compression::Fast)));
        let pictures = encoded.map(|png| BASE64_STANDARD.encode(png.unwrap_or_default())).collect();
        let stored = Versioned::new(Stored {
            key,
            views: case.baseline.views(),
            case,
            pictures,
            settings,
            turns: screenshots.turns,
            scripts: screenshots.scripts,
            decision,
        });
        let json = serde_json::to_vec(&stored).map_err(|error| Error::damaged(&path, error))?;
        files::write(&path, &json).map(|()| json.len() + picture_bytes)
    }

    /// Reads the case with this name from a run's folder.
    pub fn read(run: &Path, name: &str) -> Result<Self, Error> {
        let path = path(run, name);
        let Stored { key, mut case, pictures, views, settings, turns, scripts, decision } =
            files::read(&path)?;
        case.baseline.load_views(|name| views.get(name).cloned());
        if decision
            .offered()
            .chain(decision.candidates.iter().map(|one| one.node))
            .any(|node| node >= case.scene.nodes.len())
        {
            return Err(Error::damaged(&path, "its decision names an element that its scene lacks"));
        }
        for (variant, encoded) in case.baseline.variants.iter_mut().zip(pictures) {
            let image = BASE64_STANDARD.decode(encoded).ok().and_then(|png| files::decode(&png).ok());
            if let Some((picture, image)) = variant.picture.as_mut().zip(image) {
                picture.image = Arc::new(image);
            }
        }
        let screen =
            image(&path.with_extension("png"))?.map(|image| Arc::new(Screenshot::new(image, &case.scene)));
        let page = image(&path.with_extension(PAGE_EXTENSION))?.zip(screen.as_ref());
        let page =
            page.map(|(image, screen)| Screenshot::of_whole_page(image, screen.scale(), &case.scene, None));
        Ok(Self { key, case, settings, screenshots: SavedPage { screen, turns, scripts }, page, decision })
    }
}

fn image(png: &Path) -> Result<Option<RgbImage>, Error> {
    let decode = |bytes: Vec<u8>| files::decode(&bytes).map_err(|error| Error::damaged(png, error));
    png.exists().then(|| std::fs::read(png).map_err(Error::file(png)).and_then(decode)).transpose()
}
