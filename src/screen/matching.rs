//! Runs one search over one screenshot.

use std::sync::LazyLock;

use image::RgbImage;
use locum_strategies::page::geometry::{Rect, in_reading_order};
use locum_strategies::vision::{self, Control, Detector, Memory, ReadError, Reading};

use super::search::{ScreenSearch, Side, Sought, Target};
use super::{ScreenError, captions};
use crate::Config;
use crate::detection::Detection;
use crate::drivers::webdriver::page_image::PageImage;

/// The pixel ratios that a picture is taken to come from, when its own is not given.
const USUAL_RATIOS: [f32; 5] = [1.0, 1.25, 1.5, 2.0, 3.0];
/// Ink may overhang a box, or be rounded out of it, by this much.
const OVERHANG: f32 = 2.0;

/// Little changes between two looks at a screen, so most lines need not be read again.
static MEMORY: LazyLock<Memory> = LazyLock::new(Memory::default);

/// The words on a screenshot.
pub(crate) fn read(image: &RgbImage, config: &Config) -> Result<Reading, ReadError> {
    MEMORY.read_screen(image, &config.settings().strategies.ocr.languages)
}

/// One place that matches, in page coordinates.
#[derive(Clone, Debug)]
pub(super) struct Occurrence {
    /// Empty for a picture or a control.
    pub text: String,
    pub rect: Rect,
    /// The part to click. The middle of a text that wraps may lie between its lines.
    pub core: Rect,
}

/// What a search found on a screenshot.
pub(super) struct SearchResult {
    pub page: PageImage,
    /// What `places` are places of: the search, or a landmark that is missing or is not unique.
    pub subject: String,
    /// In reading order.
    pub places: Vec<Occurrence>,
    /// With no places, the text that is most like the subject.
    pub nearest: Option<String>,
    /// Whether a landmark matched several places, so that the search has no answer.
    pub undecided: bool,
}

impl SearchResult {
    /// `container` is the box of the search's element.
    pub fn new(
        page: PageImage,
        search: &ScreenSearch,
        container: Option<Rect>,
        config: &Config,
    ) -> Result<Self, ScreenError> {
        let mut matcher = Matcher { page: &page, search, config, reading: None, controls: None };
        let (scroll, visible) = (page.viewport.scroll, page.viewport.visible());
        let region = search.region.map(|region| region.shifted(scroll.0, scroll.1));
        let in_bounds = |place: Rect| {
            [Some(visible), region, container]
                .iter()
                .flatten()
                .all(|bound| bound.grown(OVERHANG).contains(place))
        };
        if matches!(search.target.0, Sought::Control(_)) {
            // The landmarks are read better once the controls are known.
            matcher.controls(|_| false)?;
        }
        let mut landmarks = Vec::new();
        for (side, target) in &search.landmarks {
            // A landmark is sought inside the bounds first, and may also be a heading outside them.
            let (mut places, mut nearest) = matcher.find(target, &in_bounds)?;
            if places.is_empty() {
                (places, nearest) = matcher.find(target, &|place| visible.grown(OVERHANG).contains(place))?;
            }
            let [landmark] = &places[..] else {
                return Ok(Self {
                    subject: target.to_string(),
                    undecided: !places.is_empty(),
                    page,
                    places,
                    nearest,
                });
            };
            landmarks.push((*side, landmark.rect));
        }
        let allowed =
            |place| in_bounds(place) && landmarks.iter().all(|&(side, landmark)| side.holds(place, landmark));
        let (mut places, nearest) = matcher.find(&search.target, &allowed)?;
        if matches!(&search.target.0, Sought::Control(class) if captions::is_captioned(class)) {
            for &(_, caption) in landmarks.iter().filter(|(side, _)| *side != Side::Near) {
                places.retain(|place| matcher.adjoins(place.rect, caption));
            }
        }
        Ok(Self { page, subject: search.to_string(), places, nearest, undecided: false })
    }
}

/// Reads the screen and detects its controls once each, and only where they are sought.
struct Matcher<'a> {
    page: &'a PageImage,
    search: &'a ScreenSearch,
    config: &'a Config,
    reading: Option<Reading>,
    controls: Option<Vec<Control>>,
}

impl Matcher<'_> {
    /// The places of `target` that are `allowed`, or else the nearest text.
    fn find(
        &mut self,
        target: &Target,
        allowed: &dyn Fn(Rect) -> bool,
    ) -> Result<(Vec<Occurrence>, Option<String>), ScreenError> {
        let page = self.page;
        let allowed = |in_image| allowed(page.page_rect(in_image));
        let place =
            |text, rect, core| Occurrence { text, rect: page.page_rect(rect), core: page.page_rect(core) };
        let boxes = match &target.0 {
            Sought::Text(text) => {
                let reading = match &mut self.reading {
                    Some(reading) => reading,
                    unread => {
                        let all = read(&page.image, self.config)?;
                        unread.insert(
                            self.controls
                                .as_ref()
                                .map(|seen| captions::without_ticks(&all, seen))
                                .unwrap_or(all),
                        )
                    }
                };
                let mut found = reading.find(text);
                found.retain(|found| (found.whole || self.search.partial) && allowed(found.rect));
                let nearest = found.is_empty().then(|| reading.nearest(text, allowed)).flatten();
                let places = found.into_iter().map(|found| place(found.text, found.rect, found.core));
                return Ok((places.collect(), nearest.map(vision::Phrase::text)));
            }
            Sought::Image(bytes) => self.pictures(bytes)?,
            Sought::Control(class) => {
                known("control", class, Detection::of(self.config)?.detector.classes())?;
                self.controls(|control| control.class == *class)?
            }
            Sought::Icon(name) => {
                known("icon", name, &Detector::icon_names()?)?;
                self.controls(|control| control.name.as_ref() == Some(name))?
            }
        };
        let found = in_reading_order(boxes, |&rect| rect).into_iter().filter(|&rect| allowed(rect));
        Ok((found.map(|rect| place(String::new(), rect, rect)).collect(), None))
    }

    fn controls(&mut self, is_wanted: impl Fn(&Control) -> bool) -> Result<Vec<Rect>, ScreenError> {
        let controls = match &mut self.controls {
            Some(controls) => controls,
            unseen => {
                let ratio = self.page.density() * self.page.units_per_point;
                unseen.insert(Detection::of(self.config)?.controls(&self.page.image, ratio)?)
            }
        };
        Ok(controls.iter().filter(|control| is_wanted(control)).map(|control| control.rect).collect())
    }

    fn adjoins(&self, control: Rect, caption: Rect) -> bool {
        let others = self
            .controls
            .iter()
            .flatten()
            .filter(|other| other.class != vision::ICON)
            .map(|other| other.rect);
        let words = self.reading.iter().flat_map(Reading::words).filter(|word| captions::is_wording(word));
        let obstacles = others.chain(words.map(|word| word.rect)).map(|rect| self.page.page_rect(rect));
        let in_points = |rect: Rect| rect.scaled(1.0 / self.page.units_per_point);
        captions::adjoins(in_points(control), in_points(caption), obstacles.map(in_points))
    }

    fn pictures(&self, bytes: &[u8]) -> Result<Vec<Rect>, ScreenError> {
        let picture = vision::decode(bytes).map_err(|error| ScreenError::Invalid(error.to_string()))?;
        if picture.pixels().all(|pixel| Some(pixel) == picture.pixels().next()) {
            return Err(ScreenError::Invalid(
                "the picture is all one colour; include the edge of what it shows".into(),
            ));
        }
        let density = self.page.density();
        let mut zooms: Vec<f32> = match self.search.image_ratio {
            Some(ratio) => vec![density / ratio],
            None => USUAL_RATIOS.iter().map(|ratio| density / ratio).chain([1.0]).collect(),
        };
        zooms.sort_by(f32::total_cmp);
        zooms.dedup_by(|one, other| (*one - *other).abs() < 0.01);
        let found = vision::find_picture(&self.page.image, &picture, &zooms)?;
        Ok(found.into_iter().map(|(rect, _)| rect).collect())
    }
}

/// A search for what the detector does not know would pass every check for absence.
fn known(what: &str, given: &str, names: &[impl std::borrow::Borrow<str>]) -> Result<(), ScreenError> {
    if names.iter().any(|name| name.borrow() == given) {
        return Ok(());
    }
    Err(ScreenError::Invalid(format!(
        "the detector knows no {what} {given:?}; it knows {}",
        names.join(", ")
    )))
}
