//! The baselines on disk: one JSON file for each key, a PNG for each picture, and one file for each view.
//!
//! Those that `record` made are committed. What the other modes learn is kept apart, where git does not look.

mod learnt;
mod surroundings;
mod upkeep;
mod views;

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use locum_strategies::baseline::{Baseline, Variant};
use locum_strategies::digest;
use locum_strategies::key::Key;
use locum_strategies::page::scene::Secrets;
use locum_strategies::trace::Observation;
use serde::{Deserialize, Serialize};

pub(crate) use learnt::NewKeys;
pub(crate) use surroundings::Surroundings;

use crate::Error;
use crate::files::{self, Versioned};

/// The baselines under one locum folder. Nothing is read until a key is asked for.
#[derive(Clone, Debug)]
pub(crate) struct Store {
    dir: PathBuf,
}

/// Where a baseline is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shelf {
    Committed,
    Learnt,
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

    /// locum's folder.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    fn folder(&self, shelf: Shelf) -> PathBuf {
        self.dir.join(if shelf == Shelf::Committed { "baselines" } else { "learnt" })
    }

    fn path_on(&self, shelf: Shelf, key: &Key) -> PathBuf {
        let page = self.folder(shelf).join(files::name(&key.page, &digest(&[&key.page])[..8]));
        page.join(files::name(&key.locator.value, &key.id()) + ".json")
    }

    /// The shelf of a key's baseline. A committed one comes first.
    pub fn shelf(&self, key: &Key) -> Option<Shelf> {
        [Shelf::Committed, Shelf::Learnt].into_iter().find(|&shelf| self.path_on(shelf, key).exists())
    }

    /// The file that holds a key's baseline, if it has one.
    pub fn path(&self, key: &Key) -> PathBuf {
        self.path_on(self.shelf(key).unwrap_or(Shelf::Committed), key)
    }

    /// A key's baseline, without its views and the images of its pictures.
    pub fn peek(&self, key: &Key) -> Result<Option<Baseline>, Error> {
        peek(&self.path(key), key)
    }

    /// A key's baseline, whole. A picture or a view whose file is lost or damaged stays empty.
    pub fn load(&self, key: &Key) -> Result<Option<Baseline>, Error> {
        load(&self.path(key), key)
    }

    /// Changes a key's baseline where it is, or else an empty one that is to be committed.
    pub fn update(&self, key: &Key, change: impl FnOnce(&mut Baseline)) -> Result<(), Error> {
        self.update_on(self.shelf(key).unwrap_or(Shelf::Committed), key, change)
    }

    /// Changes a key's baseline on one shelf, while other processes wait their turn. A committed one replaces a learnt one.
    ///
    /// Nothing is written if nothing changed, and a file that cannot be read is left as it is.
    pub fn update_on(
        &self,
        shelf: Shelf,
        key: &Key,
        change: impl FnOnce(&mut Baseline),
    ) -> Result<(), Error> {
        let (_turn, path) = (self.lock()?, self.path_on(shelf, key));
        let before = load(&path, key)?.unwrap_or_default();
        let mut baseline = before.clone();
        change(&mut baseline);
        if shelf == Shelf::Committed && !baseline.variants.is_empty() {
            remove(&self.path_on(Shelf::Learnt, key), key)?;
        }
        if baseline == before {
            return Ok(());
        }
        // Pictures and views go first, so that a crash never leaves a baseline without them.
        for variant in &baseline.variants {
            let is_stored = before
                .variants
                .iter()
                .any(|old| old.picture == variant.picture && old.element == variant.element);
            if let Some(picture) =
                variant.picture.as_ref().filter(|picture| !is_stored && !picture.image.is_empty())
            {
                files::write(
                    &picture_path(&path, variant),
                    &files::png(&picture.image, files::Compression::Small),
                )?;
            }
        }
        views::write(&path, &baseline)?;
        let stored = Versioned::new(StoredBaseline { key: key.clone(), baseline: baseline.clone() });
        let json = serde_json::to_string_pretty(&stored).map_err(|error| Error::damaged(&path, error))?;
        files::write(&path, (json + "\n").as_bytes())?;
        drop_unused(&path, &before, &baseline)
    }

    /// Adds what came of a key's element to its committed baseline, if it has one.
    pub fn observe(
        &self,
        key: &Key,
        observation: Observation,
        is_new: bool,
        secrets: &Secrets,
    ) -> Result<(), Error> {
        let Some(known) = peek(&self.path_on(Shelf::Committed, key), key)? else { return Ok(()) };
        let mut learnt = known.clone();
        learnt.observe(observation.clone(), is_new);
        // Most are known, and loading a baseline whole is slow.
        if learnt == known {
            return Ok(());
        }
        self.update_on(Shelf::Committed, key, |baseline| {
            baseline.observe(observation, is_new);
            baseline.trace.redact(secrets);
        })
    }

    fn lock(&self) -> Result<File, Error> {
        files::prepare(&self.dir)?;
        let path = self.dir.join("lock");
        File::create(&path).and_then(|file| file.lock().map(|()| file)).map_err(Error::file(&path))
    }

    /// For a key with no baseline and no hash route, the same key under the only route that has one.
    pub fn under_route(&self, key: &Key) -> Option<Key> {
        if key.page.contains('#') || self.shelf(key).is_some() {
            return None;
        }
        // Names start with the words of the page and of the locator, so few files need reading.
        let (page, locator) = (files::slug(&key.page), files::slug(&key.locator.value));
        let starts_with = |path: &PathBuf, slug: &str| {
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(slug))
        };
        let paths = self
            .page_folders()
            .filter(|folder| starts_with(folder, &page))
            .flat_map(|folder| json_files(&folder));
        let named = paths.filter(|path| starts_with(path, &locator));
        let mut routed = named
            .filter_map(|path| files::read::<Key>(&path).ok())
            .filter(|other| other.without_route() == *key);
        routed.next().filter(|_| routed.next().is_none())
    }

    fn page_folders(&self) -> impl Iterator<Item = PathBuf> + use<> {
        [Shelf::Committed, Shelf::Learnt].map(|shelf| files::list(&self.folder(shelf))).into_iter().flatten()
    }
}

fn peek(path: &Path, key: &Key) -> Result<Option<Baseline>, Error> {
    match files::read::<StoredBaseline>(path) {
        Ok(stored) if stored.key.id() != key.id() => Err(misplaced(path, &stored.key)),
        Ok(stored) => Ok(Some(stored.baseline)),
        Err(Error::File { source, .. }) if source.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

fn load(path: &Path, key: &Key) -> Result<Option<Baseline>, Error> {
    let Some(mut baseline) = peek(path, key)? else { return Ok(None) };
    for variant in &mut baseline.variants {
        let file = picture_path(path, variant);
        if let Some(picture) = &mut variant.picture {
            let image = std::fs::read(file).ok().and_then(|bytes| files::decode(&bytes).ok());
            picture.image = Arc::new(image.unwrap_or_default());
        }
    }
    views::load(path, &mut baseline);
    Ok(Some(baseline))
}

/// Deletes a baseline, with all that only it used.
fn remove(path: &Path, key: &Key) -> Result<(), Error> {
    let Some(baseline) = peek(path, key)? else { return Ok(()) };
    std::fs::remove_file(path).map_err(Error::file(path))?;
    drop_unused(path, &baseline, &Baseline::default())?;
    // This fails, as it should, while the page has other baselines.
    let _ = path.parent().map(std::fs::remove_dir);
    Ok(())
}

/// Deletes the pictures and views that the baseline at `path` had, and that nothing uses now.
fn drop_unused(path: &Path, before: &Baseline, now: &Baseline) -> Result<(), Error> {
    let pictures = |baseline: &Baseline| -> Vec<PathBuf> {
        baseline.variants.iter().filter(|it| it.picture.is_some()).map(|it| picture_path(path, it)).collect()
    };
    let kept = pictures(now);
    let mut dropped = pictures(before).into_iter().filter(|old| !kept.contains(old) && old.exists());
    dropped.try_for_each(|old| std::fs::remove_file(&old).map_err(Error::file(&old)))?;
    views::drop_unused(path, before, now)
}

fn picture_path(baseline: &Path, variant: &Variant) -> PathBuf {
    let stored = variant.picture.as_ref().map(|picture| picture.name.clone()).filter(|name| is_digest(name));
    baseline.with_extension(stored.unwrap_or_else(|| variant.element.picture_name_in_format_1()) + ".png")
}

/// A baseline may be edited by hand, and must never name a file elsewhere.
fn is_digest(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|digit| digit.is_ascii_hexdigit())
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
