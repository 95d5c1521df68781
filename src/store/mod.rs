//! The baselines on disk: one JSON file for each key, with a PNG for each picture.

mod upkeep;

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use locum_strategies::digest;
use locum_strategies::model::baseline::{Baseline, Variant};
use locum_strategies::model::description::ElementDescription;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::files::{self, Versioned};
use locum_strategies::key::Key;

/// The baselines under one locum folder. Nothing is read until a key is asked for.
#[derive(Clone, Debug)]
pub(crate) struct Store {
    dir: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct StoredBaseline {
    #[serde(flatten)]
    key: Key,
    #[serde(flatten)]
    baseline: Baseline,
}

impl Store {
    /// The store in locum's folder `dir`.
    pub fn new(dir: &Path) -> Self {
        Self { dir: dir.to_owned() }
    }

    fn page_folder(&self, key: &Key) -> PathBuf {
        self.dir.join("baselines").join(files::name(&key.page, &digest(&[&key.page])[..8]))
    }

    /// The file that holds a key's baseline, if it has one.
    pub fn path(&self, key: &Key) -> PathBuf {
        self.page_folder(key).join(files::name(&key.locator.value, &key.id()) + ".json")
    }

    fn picture_path(&self, key: &Key, variant: &Variant) -> PathBuf {
        // A baseline may be edited by hand, and must never name a file elsewhere.
        let is_name = |name: &String| !name.is_empty() && name.chars().all(|digit| digit.is_ascii_hexdigit());
        let stored = variant.picture.as_ref().map(|picture| picture.name.clone()).filter(is_name);
        let name = stored.unwrap_or_else(|| variant.element.picture_name_in_format_1());
        self.path(key).with_extension(name + ".png")
    }

    /// A key's baseline, without the images of its pictures.
    pub fn peek(&self, key: &Key) -> Result<Option<Baseline>, Error> {
        match files::read::<StoredBaseline>(&self.path(key)) {
            Ok(stored) if stored.key.id() != key.id() => Err(misplaced(&self.path(key), &stored.key)),
            Ok(stored) => Ok(Some(stored.baseline)),
            Err(Error::File { source, .. }) if source.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// A key's baseline, whole. A picture whose image is lost or damaged stays empty.
    pub fn load(&self, key: &Key) -> Result<Option<Baseline>, Error> {
        let mut baseline = self.peek(key)?;
        for variant in baseline.iter_mut().flat_map(|baseline| &mut baseline.variants) {
            let path = self.picture_path(key, variant);
            if let Some(picture) = &mut variant.picture {
                let image = std::fs::read(path).ok().and_then(|bytes| files::decode(&bytes).ok());
                picture.image = Arc::new(image.unwrap_or_default());
            }
        }
        Ok(baseline)
    }

    /// Changes a key's baseline, or an empty one, while other processes wait their turn.
    ///
    /// Nothing is written if nothing changed, and a file that cannot be read is left as it is.
    pub fn update(&self, key: &Key, change: impl FnOnce(&mut Baseline)) -> Result<(), Error> {
        let _turn = self.lock()?;
        let before = self.load(key)?.unwrap_or_default();
        let mut baseline = before.clone();
        change(&mut baseline);
        if baseline == before {
            return Ok(());
        }
        // Pictures go first, so that a crash never leaves a baseline without them.
        for variant in &baseline.variants {
            let is_stored = before
                .variants
                .iter()
                .any(|old| old.picture == variant.picture && old.element == variant.element);
            if let Some(picture) =
                variant.picture.as_ref().filter(|picture| !is_stored && !picture.image.is_empty())
            {
                files::write(
                    &self.picture_path(key, variant),
                    &files::png(&picture.image, files::Compression::Small),
                )?;
            }
        }
        let kept = self.pictures(key, &baseline);
        let path = self.path(key);
        let stored = Versioned::new(StoredBaseline { key: key.clone(), baseline });
        let json = serde_json::to_string_pretty(&stored).map_err(|error| Error::damaged(&path, error))?;
        files::write(&path, (json + "\n").as_bytes())?;
        let mut dropped =
            self.pictures(key, &before).into_iter().filter(|old| !kept.contains(old) && old.exists());
        dropped.try_for_each(|old| std::fs::remove_file(&old).map_err(Error::file(&old)))
    }

    fn pictures(&self, key: &Key, baseline: &Baseline) -> Vec<PathBuf> {
        let pictured = baseline.variants.iter().filter(|variant| variant.picture.is_some());
        pictured.map(|variant| self.picture_path(key, variant)).collect()
    }

    fn lock(&self) -> Result<File, Error> {
        files::prepare(&self.dir)?;
        let path = self.dir.join("lock");
        File::create(&path).and_then(|file| file.lock().map(|()| file)).map_err(Error::file(&path))
    }

    /// For a key with no baseline and no hash route, the same key under the only route that has one.
    pub fn under_route(&self, key: &Key) -> Option<Key> {
        if key.page.contains('#') || self.path(key).exists() {
            return None;
        }
        // Names start with the words of the page and of the locator, so few files need reading.
        let (page, locator) = (files::slug(&key.page), files::slug(&key.locator.value));
        let starts_with = |path: &PathBuf, slug: &str| {
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(slug))
        };
        let folders = files::list(&self.dir.join("baselines")).into_iter();
        let paths =
            folders.filter(|folder| starts_with(folder, &page)).flat_map(|folder| json_files(&folder));
        let named = paths.filter(|path| starts_with(path, &locator));
        let mut routed = named
            .filter_map(|path| files::read::<Key>(&path).ok())
            .filter(|other| other.without_route() == *key);
        routed.next().filter(|_| routed.next().is_none())
    }

    /// The elements that the other locators of a key's page and scope mean.
    pub fn neighbours(&self, key: &Key) -> Vec<ElementDescription> {
        /// The little of a baseline that is needed here, which is much quicker to read.
        #[derive(Deserialize)]
        struct Neighbour {
            page: String,
            frame: Option<String>,
            #[serde(default)]
            scope: Vec<locum_strategies::model::locator::Locator>,
            #[serde(default)]
            list: bool,
            variants: Vec<Element>,
        }
        #[derive(Deserialize)]
        struct Element {
            element: ElementDescription,
        }
        let own = self.path(key);
        let paths = json_files(&self.page_folder(key)).filter(|path| *path != own);
        // A damaged one is reported when its own locator is used.
        let others = paths.filter_map(|path| files::read::<Neighbour>(&path).ok());
        let here = others.filter(|other| {
            !other.list && (&other.page, &other.frame, &other.scope) == (&key.page, &key.frame, &key.scope)
        });
        here.flat_map(|other| other.variants).map(|variant| variant.element).collect()
    }
}

/// A file that was copied over another would heal its locator to the other's element.
fn misplaced(path: &Path, key: &Key) -> Error {
    Error::damaged(
        path,
        format!("it holds the baseline of another locator, {} on {}", key.locator, key.location()),
    )
}

pub(crate) fn json_files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files::list(folder)
        .into_iter()
        .filter(|path| path.extension().is_some_and(|extension| extension == "json"))
}
