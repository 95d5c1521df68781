//! Finds and clicks through a driver. The extension trait and the proxy's strategies share it.

use std::sync::Arc;

use image::{RgbImage, imageops};
use locum_strategies::digest;
use locum_strategies::page::geometry::Rect;
use locum_strategies::page::scene::Secrets;
use locum_strategies::vision::mark;
use serde_json::Value;

use super::matching::{Occurrence, SearchResult};
use super::pointer::{self, Pointer};
use super::search::ScreenSearch;
use super::selector::{self, Using};
use super::{ScreenError, keyboard};
use crate::drivers::webdriver::kind::DriverKind;
use crate::drivers::webdriver::page_image::{EncodedPageImage, PageImage};
use crate::drivers::webdriver::viewport::Viewport;
use crate::drivers::webdriver::wire::Wire;
use crate::{Config, files};

/// A match whose middle is further than this from where it was has moved.
const STILL: f32 = 3.0;

/// The side, in CSS pixels, of the squares to which a stored screenshot is reduced. No text survives that.
const SQUARE: f32 = 24.0;

/// A match, and the search that gave it.
#[derive(Clone, Debug)]
pub(super) struct FoundMatch {
    pub search: Arc<ScreenSearch>,
    pub occurrence: Occurrence,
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
    driver: DriverKind,
}

/// The box of the one place in an image that fits a search, which is JSON as the proxy takes it.
pub(crate) fn locate(image: RgbImage, json: &str, config: Config) -> Result<Rect, ScreenError> {
    let (search, nth) = selector::parse(Using::of_search(json)?, json)?;
    search.check()?;
    let result = SearchResult::new(PageImage::alone(image), &search, None, &config)?;
    let found = Finder::new(config, &Value::Null).pick(
        result,
        &Arc::new(search),
        nth.map_or(Pick::Single, Pick::Nth),
    )?;
    Ok(found.first().map(|one| one.occurrence.core).unwrap_or_default())
}

/// The screen's layout alone. A search has no tree, and so cannot tell which parts show secrets.
fn unreadable(page: &PageImage) -> RgbImage {
    let (width, height) = page.image.dimensions();
    let squares = |pixels: u32| pixels.div_ceil(((SQUARE * page.density()) as u32).max(1));
    let small = imageops::thumbnail(&page.image, squares(width), squares(height));
    RgbImage::from_fn(width, height, |x, y| {
        let at = |pixel: u32, of: u32, all: u32| (u64::from(pixel) * u64::from(of) / u64::from(all)) as u32;
        *small.get_pixel(at(x, small.width(), width), at(y, small.height(), height))
    })
}

impl Finder {
    pub fn new(config: Config, capabilities: &Value) -> Self {
        Self { config, driver: DriverKind::of(capabilities) }
    }

    /// Looks once. The list is never empty: with no match, the error is [`ScreenError::NotFound`].
    pub async fn find(
        &self,
        wire: &dyn Wire,
        search: &Arc<ScreenSearch>,
        pick: Pick,
    ) -> Result<Vec<FoundMatch>, ScreenError> {
        self.pick(self.run_search(wire, search).await?, search, pick)
    }

    fn pick(
        &self,
        result: SearchResult,
        search: &Arc<ScreenSearch>,
        pick: Pick,
    ) -> Result<Vec<FoundMatch>, ScreenError> {
        let count = result.places.len();
        if result.undecided || pick == Pick::Single && count > 1 {
            return Err(self.ambiguous(result));
        }
        let SearchResult { subject, places, nearest, .. } = result;
        let nearest = nearest.map(|text| Secrets::new(self.config.settings()).scrub(&text));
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
                Ok(picked.map(|occurrence| FoundMatch { search: Arc::clone(search), occurrence }).collect())
            }
        }
    }

    /// Where the pointer must go for a match, and how far it may stray.
    pub async fn aim(&self, wire: &dyn Wire, found_match: &FoundMatch) -> Result<(Rect, Rect), ScreenError> {
        let (core, viewport) = self.confirm(wire, found_match).await?;
        if !self.driver.shows_app(wire).await && Viewport::has_backdrop(wire, core.centre()).await? {
            let message = format!(
                "{} is behind a backdrop, which would take the click; wait for it to go",
                found_match.search
            );
            return Err(ScreenError::Driver { code: "element click intercepted".into(), message });
        }
        Ok((viewport.for_pointer(core)?, viewport.for_pointer(viewport.visible())?))
    }

    /// Searches again, and gives the part to click if the match is where it was.
    ///
    /// Its pixels alone would not do: when a row goes, the next row's button takes their place.
    async fn confirm(
        &self,
        wire: &dyn Wire,
        found_match: &FoundMatch,
    ) -> Result<(Rect, Viewport), ScreenError> {
        let result = self.run_search(wire, &found_match.search).await?;
        let (x, y) = found_match.occurrence.core.centre();
        let is_same =
            |place: &&Occurrence| (place.core.centre().0 - x).hypot(place.core.centre().1 - y) <= STILL;
        let same = result.places.iter().find(is_same).filter(|_| !result.undecided);
        let place = same.ok_or_else(|| ScreenError::Stale(found_match.search.to_string()))?;
        Ok((place.core, result.page.viewport))
    }

    pub async fn is_displayed(&self, wire: &dyn Wire, found_match: &FoundMatch) -> Result<bool, ScreenError> {
        match self.confirm(wire, found_match).await {
            Err(ScreenError::Stale(_)) => Ok(false),
            confirmed => confirmed.map(|_| true),
        }
    }

    pub async fn click(&self, wire: &dyn Wire, found_match: &FoundMatch) -> Result<(), ScreenError> {
        let pointer = if self.driver.has_touch { Pointer::Finger } else { Pointer::Mouse };
        let (mut target, bounds) = self.aim(wire, found_match).await?;
        let mut path = Vec::new();
        // A finger does not hover, so it has no path.
        if let Some(seed) = found_match.search.curve.filter(|_| pointer == Pointer::Mouse) {
            path = pointer::curve(seed, target, bounds);
            let approach: Vec<_> = path.drain(..pointer::approach(&path, target)).collect();
            wire.post::<Value>("actions", &pointer.travel(&approach)).await?;
            // On its way, the pointer may have opened a menu over the target.
            target = self.aim(wire, found_match).await?.0;
        }
        path.push(target.centre());
        wire.post::<Value>("actions", &pointer.click(&path)).await?;
        Ok(())
    }

    /// Clicks a match, so that it has the focus, and types.
    pub async fn send_keys(
        &self,
        wire: &dyn Wire,
        found_match: &FoundMatch,
        text: &str,
    ) -> Result<(), ScreenError> {
        self.click(wire, found_match).await?;
        // The click left the caret in the middle of any text. A phone's keyboard has no key to move it.
        let to_end = (!self.driver.shows_app(wire).await).then_some(keyboard::END);
        wire.post::<Value>(
            "actions",
            &keyboard::typing(&String::from_iter(to_end.into_iter().chain(text.chars()))),
        )
        .await?;
        Ok(())
    }

    async fn run_search(
        &self,
        wire: &dyn Wire,
        search: &Arc<ScreenSearch>,
    ) -> Result<SearchResult, ScreenError> {
        search.check()?;
        let container = match &search.within {
            Some(element) => Some(wire.get(&format!("element/{element}/rect")).await?),
            None => None,
        };
        let encoded = EncodedPageImage::take(wire, self.driver).await?;
        let (search, config) = (Arc::clone(search), self.config.clone());
        let work = tokio::task::spawn_blocking(move || {
            SearchResult::new(encoded.decode()?, &search, container, &config)
        });
        work.await.map_err(|error| ScreenError::Unreadable(error.to_string()))?
    }

    fn ambiguous(&self, result: SearchResult) -> ScreenError {
        let places: Vec<Rect> = result.places.iter().map(|place| place.rect).collect();
        let boxes: Vec<Rect> = places.iter().map(|&place| result.page.image_rect(place)).collect();
        let mut image = unreadable(&result.page);
        mark(&mut image, boxes);
        // The same failure has the same name, so repeated runs do not fill the folder.
        let name = files::name(&result.subject, &digest(&[&result.subject, &format!("{places:?}")]));
        let path = self.config.dir().join("screens").join(name + ".png");
        let written = files::prepare(self.config.dir())
            .and_then(|()| files::write(&path, &files::png(&image, files::Compression::Fast)));
        ScreenError::Ambiguous { wanted: result.subject, places, screenshot: written.ok().map(|()| path) }
    }
}
