//! One file for each application or table. Its pages are nearly alike, so each part of them is stored once.

mod pictures;
mod scenes;
mod scripts;
mod thawed;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use image::RgbImage;
use locum_strategies::digest;
use locum_strategies::page::scene::{Node, Scene};
use serde::{Deserialize, Serialize};

use self::pictures::{PackedPicture, Strips};
use self::scenes::{Elements, PackedScene};
use self::scripts::Scripts;
use crate::in_repository;
use crate::suite::Suite;

const FOLDER: &str = "ground/scenes";
const REMAKE: &str = "tests/acceptance/thaw.py";
const COMPRESSION: i32 = 19;
/// Repeats are found this far apart, as a power of two.
const WINDOW: u32 = 27;

/// What a pack was made of. Its folder in the repository says which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A live application.
    Open,
    /// A live application of which only the totals may be seen, and which no fit may use.
    Sealed,
    /// A small application that a component library draws.
    Library,
    /// A table of scenarios.
    Table,
}

/// Where a pack comes from: an application's truth, or a table.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source {
    /// Which kind it is.
    pub kind: Kind,
    /// The name of the application or the table.
    pub name: String,
    path: PathBuf,
}

impl Source {
    /// Every application and table of the repository.
    pub fn all() -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for (kind, folder) in [
            (Kind::Open, "fixtures/upgrades"),
            (Kind::Sealed, "fixtures/sealed"),
            (Kind::Library, "fixtures/libraries"),
            (Kind::Table, "tests/acceptance/scenarios"),
        ] {
            for entry in std::fs::read_dir(in_repository(folder)).context(folder)? {
                let place = entry?.path();
                let name = place.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                let path = if kind == Kind::Table { place } else { place.join("truth.json") };
                if path.is_file() && path.extension().is_some_and(|extension| extension == "json") {
                    all.push(Self { kind, name, path });
                }
            }
        }
        all.sort();
        Ok(all)
    }

    fn pack_path(&self) -> PathBuf {
        in_repository(FOLDER).join(&self.name).with_extension("zst")
    }

    /// Its layout and its line ends do not count.
    fn digest(&self) -> Result<String> {
        let json: serde_json::Value = serde_json::from_slice(&std::fs::read(&self.path)?)?;
        Ok(digest(&[&json.to_string()]))
    }
}

/// The pages and suites of one application or table.
#[derive(Serialize, Deserialize)]
pub struct Pack {
    source_digest: String,
    /// An application has one, and a table one for each row.
    pub suites: Vec<Suite>,
    /// The pages that the suites name by index.
    pub pages: Vec<Page>,
    elements: Elements,
    strips: Strips,
    scripts: Scripts,
}

/// One state of a page, as the capture saw it before anything was masked.
#[derive(Serialize, Deserialize)]
pub struct Page {
    /// Its address.
    pub address: String,
    /// The values of its password fields, and its tokens.
    pub secrets: Vec<String>,
    scene: PackedScene,
    picture: PackedPicture,
    /// The indices of its scripts, unless it has none.
    scripts: Option<Vec<usize>>,
}

impl Pack {
    /// Reads the pack of a source, which must not have changed since.
    pub fn read(source: &Source) -> Result<Self> {
        let remedy = || format!("run `{REMAKE} {}` to make its scenes again", source.name);
        let read = || {
            Ok::<Self, anyhow::Error>(rmp_serde::from_slice(&zstd::decode_all(File::open(
                source.pack_path(),
            )?)?)?)
        };
        let pack =
            read().with_context(|| format!("the scenes of {} cannot be read; {}", source.name, remedy()))?;
        ensure!(pack.source_digest == source.digest()?, "{} has changed; {}", source.name, remedy());
        Ok(pack)
    }

    /// Packs a folder that `thaw.py` filled, and gives the size of the file.
    pub fn write_from(folder: &Path) -> Result<u64> {
        let is_named = |source: &Source| folder.ends_with(&source.name);
        let source =
            Source::all()?.into_iter().find(is_named).context("no application or table has its name")?;
        let pack = thawed::pack(folder, source.digest()?)?;
        let mut file = zstd::Encoder::new(Vec::new(), COMPRESSION)?;
        file.long_distance_matching(true)?;
        file.window_log(WINDOW)?;
        file.write_all(&rmp_serde::to_vec_named(&pack)?)?;
        let bytes = file.finish()?;
        std::fs::write(source.pack_path(), &bytes)?;
        Ok(bytes.len() as u64)
    }

    /// The scene of a find in one element of a page.
    pub fn scene(&self, page: usize, root: usize) -> Scene {
        Scene { root, ..self.pages[page].scene.unpack(&self.elements) }
    }

    /// One element of a page, without its parent and its box.
    pub fn element(&self, page: usize, node: usize) -> Node {
        self.pages[page].scene.subtree(&self.elements, node).next().cloned().unwrap_or_default()
    }

    /// The first of the texts in one element of a page.
    pub fn text(&self, page: usize, node: usize) -> String {
        self.pages[page]
            .scene
            .subtree(&self.elements, node)
            .take(50)
            .map(|inner| inner.text.as_str())
            .collect()
    }

    /// A page's screenshot.
    pub fn picture(&self, page: usize) -> RgbImage {
        self.pages[page].picture.unpack(&self.strips)
    }

    /// Whether a page's scripts hold a value. That is known for the names in the pack's scenes and locators.
    pub fn scripts_hold(&self, page: usize, value: &str) -> Option<bool> {
        self.pages[page].scripts.as_ref().map_or(Some(false), |names| self.scripts.hold(names, value))
    }
}
