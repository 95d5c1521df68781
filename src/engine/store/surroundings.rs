//! What was around each recorded element, for a report to show. It has the page's data in it, so git ignores it.

use std::path::{Path, PathBuf};

use locum_strategies::digest;
use locum_strategies::key::Key;
use locum_strategies::page::description::ElementDescription;
use locum_strategies::page::geometry::Rect;
use locum_strategies::page::picture::Screenshot;
use locum_strategies::page::scene::Scene;
use serde::{Deserialize, Serialize};

use super::Store;
use crate::Error;
use crate::engine::excerpt::{self, Excerpt};
use crate::files::{self, Versioned};

/// How much of the page is kept on each side of an element, across and down.
const ROOM: (f32, f32) = (420.0, 240.0);
const MOST_MARKED: usize = 60;

#[derive(Serialize, Deserialize)]
pub(crate) struct Surroundings {
    pub excerpt: Excerpt,
    /// The boxes of the element, or of a list's members.
    pub marks: Vec<Rect>,
    /// Whether a mask hides the element.
    #[serde(default)]
    pub is_covered: bool,
}

impl Surroundings {
    fn new(scene: &Scene, screen: Option<&Screenshot>, nodes: &[usize]) -> Option<Self> {
        let marks = excerpt::boxes(scene, &nodes[..nodes.len().min(MOST_MARKED)]);
        let (focus, screen_area) = (marks.iter().copied().reduce(Rect::union)?, scene.viewport);
        let is_in_view = marks.iter().any(|mark| mark.intersection(screen_area).is_some());
        let size = |own: f32, room: f32, whole: f32| (own + 2.0 * room).min(whole.max(2.0 * room)).round();
        let size =
            (size(focus.width, ROOM.0, screen_area.width), size(focus.height, ROOM.1, screen_area.height));
        let within = if is_in_view { screen_area } else { screen_area.union(focus.grown(ROOM.1 / 2.0)) };
        Some(Self {
            excerpt: Excerpt::new(
                scene,
                screen,
                excerpt::window(focus, size, within),
                files::Compression::Fast,
            ),
            marks,
            is_covered: excerpt::is_covered(scene, nodes),
        })
    }

    /// Those of a recorded element, from locum's folder or a run's.
    pub fn read(dir: &Path, key: &Key, element: &ElementDescription) -> Option<Self> {
        files::read(&path(dir, key, element)).ok()
    }
}

pub(super) fn folder(dir: &Path, key: &Key) -> PathBuf {
    dir.join("surroundings").join(key.id())
}

fn path(dir: &Path, key: &Key, element: &ElementDescription) -> PathBuf {
    let ElementDescription { tag, label, heading, owner, .. } = element;
    let name = digest(&[tag, label, heading, &owner.concat(), element.attribute("id").unwrap_or_default()]);
    folder(dir, key).join(name + ".json")
}

impl Store {
    /// Keeps the surroundings of an element that was just found, if its baseline holds it, and drops those of any that it no longer does.
    pub fn keep_surroundings(
        &self,
        key: &Key,
        element: &ElementDescription,
        (scene, screen, nodes): (&Scene, Option<&Screenshot>, &[usize]),
    ) -> Result<(), Error> {
        let variants = self.peek(key)?.unwrap_or_default().variants;
        let kept: Vec<_> = variants.iter().map(|variant| path(&self.dir, key, &variant.element)).collect();
        // Any other file is one that another process is writing.
        let is_stale = |it: &PathBuf| it.extension() == Some("json".as_ref()) && !kept.contains(it);
        for stale in files::list(&folder(&self.dir, key)).into_iter().filter(is_stale) {
            // Another process may be doing the same.
            let _ = std::fs::remove_file(stale);
        }
        let path = path(&self.dir, key, element);
        let Some(surroundings) =
            kept.contains(&path).then(|| Surroundings::new(scene, screen, nodes)).flatten()
        else {
            return Ok(());
        };
        let json = serde_json::to_vec(&Versioned::new(surroundings));
        files::write(&path, &json.map_err(|error| Error::damaged(&path, error))?)
    }

    /// Copies a key's surroundings into a run's folder, where they outlast a fix. Gives the number of bytes.
    pub fn copy_surroundings(&self, key: &Key, run: &Path) -> Result<usize, Error> {
        let mut copied = 0;
        for file in files::list(&folder(&self.dir, key)) {
            let copy = folder(run, key).join(file.file_name().unwrap_or_default());
            if let Some(bytes) = (!copy.exists()).then(|| std::fs::read(&file).ok()).flatten() {
                files::write(&copy, &bytes)?;
                copied += bytes.len();
            }
        }
        Ok(copied)
    }
}
