//! Finds and clicks through a driver. The extension trait and the proxy's strategies share it.

use std::sync::Arc;

use locum_strategies::digest;
use locum_strategies::model::geometry::Rect;
use locum_strategies::vision::mark;
use serde_json::Value;

use super::ScreenError;
use super::pointer::{self, Pointer};
use super::search::Search;
use super::survey::{Place, Survey};
use super::view::{Capture, Layout, Platform};
use crate::wire::Wire;
use crate::{Config, files};

/// A match whose middle is further than this from where it was has moved.
const STILL: f32 = 3.0;

/// A match, and the search that gave it.
#[derive(Clone, Debug)]
pub(super) struct Sighting {
    pub search: Arc<Search>,
    pub place: Place,
}

/// Which of the matches are wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pick {
    Single,
    Nth(usize),
    All,
}

#[derive(Clone, Debug)]
pub(super) struct Finder {
    config: Config,
    platform: Platform,
}

impl Finder {
    pub fn new(config: Config, capabilities: &Value) -> Self {
        Self { config, platform: Platform::of(capabilities) }
    }

    /// Looks once. The list is never empty: with no match, the error is [`ScreenError::NotFound`].
    pub async fn find(
        &self,
        wire: &dyn Wire,
        search: &Arc<Search>,
        pick: Pick,
    ) -> Result<Vec<Sighting>, ScreenError> {
        let survey = self.survey(wire, search).await?;
        let count = survey.places.len();
        if survey.undecided || pick == Pick::Single && count > 1 {
            return Err(self.ambiguous(survey));
        }
        let Survey { subject, places, nearest, .. } = survey;
        let (skipped, taken) = if let Pick::Nth(index) = pick { (index, 1) } else { (0, count) };
        match count {
            0 => Err(ScreenError::NotFound { wanted: subject, nearest }),
            _ if count <= skipped => {
                let wanted =
                    format!("match {skipped} of {subject} (counting from 0, the last is {})", count - 1);
                Err(ScreenError::NotFound { wanted, nearest })
            }
            _ => {
                let picked = places.into_iter().skip(skipped).take(taken);
                Ok(picked.map(|place| Sighting { search: Arc::clone(search), place }).collect())
            }
        }
    }

    /// Where the pointer must go for a match, and how far it may stray.
    pub async fn aim(&self, wire: &dyn Wire, sighting: &Sighting) -> Result<(Rect, Rect), ScreenError> {
        let (core, layout) = self.confirm(wire, sighting).await?;
        Ok((layout.for_pointer(core)?, layout.for_pointer(layout.visible)?))
    }

    /// Searches again, and gives the part to click if the match is where it was.
    ///
    /// Its pixels alone would not do: when a row goes, the next row's button takes their place.
    async fn confirm(&self, wire: &dyn Wire, sighting: &Sighting) -> Result<(Rect, Layout), ScreenError> {
        let survey = self.survey(wire, &sighting.search).await?;
        let (x, y) = sighting.place.core.centre();
        let is_same = |place: &&Place| (place.core.centre().0 - x).hypot(place.core.centre().1 - y) <= STILL;
        let same = survey.places.iter().find(is_same).filter(|_| !survey.undecided);
        let place = same.ok_or_else(|| ScreenError::Stale(sighting.search.to_string()))?;
        Ok((place.core, survey.view.layout))
    }

    pub async fn is_displayed(&self, wire: &dyn Wire, sighting: &Sighting) -> Result<bool, ScreenError> {
        match self.confirm(wire, sighting).await {
            Err(ScreenError::Stale(_)) => Ok(false),
            confirmed => confirmed.map(|_| true),
        }
    }

    pub async fn click(&self, wire: &dyn Wire, sighting: &Sighting) -> Result<(), ScreenError> {
        let pointer = if self.platform.touch { Pointer::Finger } else { Pointer::Mouse };
        let (mut target, bounds) = self.aim(wire, sighting).await?;
        let mut path = Vec::new();
        // A finger does not hover, so it has no path.
        if let Some(seed) = sighting.search.curve.filter(|_| pointer == Pointer::Mouse) {
            path = pointer::curve(seed, target, bounds);
            let approach: Vec<_> = path.drain(..pointer::approach(&path, target)).collect();
            wire.post::<Value>("actions", &pointer.travel(&approach)).await?;
            // On its way, the pointer may have opened a menu over the target.
            target = self.aim(wire, sighting).await?.0;
        }
        path.push(target.centre());
        wire.post::<Value>("actions", &pointer.click(&path)).await?;
        Ok(())
    }

    async fn survey(&self, wire: &dyn Wire, search: &Arc<Search>) -> Result<Survey, ScreenError> {
        search.check()?;
        let container = match &search.within {
            Some(element) => Some(wire.get(&format!("element/{element}/rect")).await?),
            None => None,
        };
        let capture = Capture::take(wire, self.platform).await?;
        let (search, languages) =
            (Arc::clone(search), self.config.settings().strategies.ocr.languages.clone());
        let work = tokio::task::spawn_blocking(move || {
            Survey::new(capture.decode()?, &search, container, &languages)
        });
        work.await.map_err(|error| ScreenError::Unreadable(error.to_string()))?
    }

    fn ambiguous(&self, survey: Survey) -> ScreenError {
        let places: Vec<Rect> = survey.places.iter().map(|place| place.rect).collect();
        let boxes: Vec<Rect> = places.iter().map(|&place| survey.view.image_rect(place)).collect();
        let mut image = survey.view.image;
        mark(&mut image, boxes);
        // The same failure has the same name, so repeated runs do not fill the folder.
        let name = files::name(&survey.subject, &digest(&[&survey.subject, &format!("{places:?}")]));
        let path = self.config.dir().join("screens").join(name + ".png");
        let written =
            files::prepare(self.config.dir()).and_then(|()| files::write(&path, &files::png(&image, false)));
        ScreenError::Ambiguous { wanted: survey.subject, places, screenshot: written.ok().map(|()| path) }
    }
}
