//! The views of a page's baselines. Each is named by its digest, so it is stored once, and two branches never conflict over it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use locum_strategies::baseline::Baseline;
use locum_strategies::key::Key;
use locum_strategies::page::view::View;

use super::{Store, is_digest, json_files};
use crate::{Error, files};

/// A heal reads all the views of its page, and an application may have only one page.
const MOST_READ: usize = 500;

impl Store {
    /// The views in which any locator was found on a key's page, by name. One that is damaged is left out.
    ///
    /// Only those on its own shelf count, as heal mode may have learnt the release that broke the locator.
    pub fn views_of_page(&self, key: &Key) -> BTreeMap<String, Arc<View>> {
        let read = |path: PathBuf| Some((path.file_stem()?.to_str()?.to_owned(), files::read(&path).ok()?));
        files::list(&folder(&self.path(key))).into_iter().take(MOST_READ).filter_map(read).collect()
    }
}

/// `baseline` is the file of any baseline of the page.
fn folder(baseline: &Path) -> PathBuf {
    baseline.with_file_name("views")
}

fn path(baseline: &Path, name: &str) -> Option<PathBuf> {
    is_digest(name).then(|| folder(baseline).join(name).with_extension("view"))
}

fn names(baseline: &Baseline) -> BTreeSet<&str> {
    baseline
        .variants
        .iter()
        .flat_map(|variant| &variant.sightings)
        .map(|sighting| sighting.name.as_str())
        .collect()
}

pub(super) fn load(file: &Path, baseline: &mut Baseline) {
    baseline.load_views(|name| files::read(&path(file, name)?).ok().map(Arc::new));
}

pub(super) fn write(file: &Path, baseline: &Baseline) -> Result<(), Error> {
    let is_stored = |path: &Path| files::read::<serde::de::IgnoredAny>(path).is_ok();
    for (name, view) in baseline.views() {
        if let Some(path) = path(file, &name).filter(|path| !is_stored(path)) {
            files::write(
                &path,
                format!("{{\n\"version\": {},\n{}\n}}\n", files::VERSION, view.lines()).as_bytes(),
            )?;
        }
    }
    Ok(())
}

pub(super) fn drop_unused(file: &Path, before: &Baseline, now: &Baseline) -> Result<(), Error> {
    let mut unused = &names(before) - &names(now);
    let mut others = file.parent().into_iter().flat_map(json_files);
    while let Some(other) = others.next().filter(|_| !unused.is_empty()) {
        let text = std::fs::read(&other).map_err(Error::file(&other))?;
        unused.retain(|name| !String::from_utf8_lossy(&text).contains(name));
    }
    for path in unused.into_iter().filter_map(|name| path(file, name)).filter(|path| path.exists()) {
        std::fs::remove_file(&path).map_err(Error::file(&path))?;
        // This fails, as it should, while the page has other views.
        let _ = path.parent().map(std::fs::remove_dir);
    }
    Ok(())
}
