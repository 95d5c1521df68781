//! The detector that a project's settings name.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use image::RgbImage;
use locum_strategies::vision::{Control, Detector, ReadError};

use crate::Config;

/// Far above what `training/` makes, and refused before it is read whole.
const MOST_MEGABYTES: u64 = 200;

static LOADED: Mutex<BTreeMap<PathBuf, Arc<Detector>>> = Mutex::new(BTreeMap::new());

/// A model, and the confidence from which its boxes count.
pub(crate) struct Detection {
    pub detector: Arc<Detector>,
    pub confidence: f32,
}

impl Detection {
    /// Each model is loaded once, at its first use.
    pub fn of(config: &Config) -> Result<Self, ReadError> {
        let settings = &config.settings().detector;
        let detector = if settings.model.is_empty() {
            Detector::built_in()?
        } else {
            let path = config.file().and_then(Path::parent).unwrap_or(Path::new("")).join(&settings.model);
            let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
            match loaded.get(&path) {
                Some(detector) => Arc::clone(detector),
                None => Arc::clone(loaded.entry(path.clone()).or_insert(Arc::new(load(&path)?))),
            }
        };
        Ok(Self { detector, confidence: settings.confidence })
    }

    /// The controls in an image that has `ratio` pixels for each CSS pixel.
    pub fn controls(&self, image: &RgbImage, ratio: f32) -> Result<Vec<Control>, ReadError> {
        self.detector.detect(image, ratio, self.confidence)
    }
}

fn load(path: &Path) -> Result<Detector, ReadError> {
    let faulty = |cause: &dyn std::fmt::Display| ReadError::Model(format!("{}: {cause}", path.display()));
    let (mut bytes, most) = (Vec::new(), MOST_MEGABYTES << 20);
    let read = std::fs::File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes));
    if read.map_err(|error| faulty(&error))? as u64 > most {
        return Err(faulty(&format_args!("it is over {MOST_MEGABYTES} MB")));
    }
    Detector::new(bytes).map_err(|error| match error {
        ReadError::Model(cause) => faulty(&cause),
        other => other,
    })
}
