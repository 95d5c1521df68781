//! A signal's page before and now. Boxes are in the scene's units, so an element has the same size in both.

use locum_strategies::baseline::Variant;
use locum_strategies::digest;
use locum_strategies::page::geometry::Rect;
use locum_strategies::page::scene::{States, Tree};
use serde::Serialize;

use crate::engine::excerpt::{self, Excerpt, Photo};
use crate::engine::journal::saved::SavedCase;
use crate::engine::store::Surroundings;
use crate::files::Compression::Small;
use crate::mend::review;

/// The least and the most that a card shows of the page around an element.
const SMALLEST: (f32, f32) = (540.0, 230.0);
const LARGEST: (f32, f32) = (1_400.0, 460.0);
/// The room that is kept on each side of a marked box, across and down. A field's label may be beside it.
const MARGIN: (f32, f32) = (100.0, 40.0);
/// How far beyond the viewport the page is sketched, unless an element of interest lies further.
const REACH: f32 = 2_500.0;
/// How much of a picture of the whole page is shown around an element below the fold.
const BELOW_THE_FOLD: f32 = 320.0;
const MOST_MARKS: usize = 60;
const MOST_CHOICES: usize = 2_000;
const LONGEST_TEXT: usize = 40;

/// A drawing that the page holds once, and shows parts of.
#[derive(Serialize)]
pub(super) struct Screen {
    pub id: String,
    #[serde(flatten)]
    excerpt: Excerpt,
}

/// A part of a screen, with boxes marked on it.
#[derive(Serialize)]
pub(super) struct Figure {
    screen: String,
    /// All of the screen, and the part that the card shows.
    whole: Rect,
    view: Rect,
    marks: Vec<Rect>,
    /// What a drifted locator matches now.
    matched: Vec<Rect>,
    /// The label of an element that the picture has blanked.
    label: Option<String>,
    /// Whether the marked element is drawn from the HTML, and is in no screenshot.
    is_sketch: bool,
}

/// An element that a person can point at: its index, the number of its list, its box and its name.
#[derive(Serialize)]
pub(super) struct Choice(usize, usize, [i32; 4], String);

impl Screen {
    fn new(mut excerpt: Excerpt) -> Self {
        // A file may have been edited, and its Base64 goes into the page as it is.
        let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
        excerpt.photos.retain(|photo| photo.base64.bytes().all(is_base64));
        Self {
            id: format!("screen-{}", digest(&[&serde_json::to_string(&excerpt).unwrap_or_default()])),
            excerpt,
        }
    }

    /// What was around a recorded element, with its boxes. Where that was not kept, it is the element's own picture.
    pub fn before(variant: &Variant, surroundings: Option<Surroundings>) -> Option<(Self, Vec<Rect>)> {
        if let Some(Surroundings { excerpt, marks, .. }) = surroundings {
            return Some((Self::new(excerpt), marks));
        }
        let picture = variant.picture.as_ref()?;
        let area = Rect::new(0.0, 0.0, picture.image.width() as f32, picture.image.height() as f32);
        let photos = vec![Photo::encoded(&picture.image, area, Small)?];
        Some((Self::new(Excerpt { area, photos, sketch: Vec::new() }), vec![picture.element]))
    }

    /// The page as the decision saw it: all of it, or only what is near the `offered` boxes.
    pub fn now(saved: &SavedCase, offered: &[Rect], is_whole: bool) -> Self {
        let (scene, viewport) = (&saved.case.scene, saved.case.scene.viewport);
        let drawn = scene.nodes.iter().filter(|node| !node.is(States::HIDDEN) && node.rect.area() > 0.0);
        let across =
            if viewport.area() > 0.0 { viewport } else { Rect::new(0.0, 0.0, scene.screen_width, 0.0) };
        let reach = Rect { y: across.y - REACH, height: across.height + 2.0 * REACH, ..across };
        let page = drawn.filter_map(|node| node.rect.intersection(reach)).fold(across, Rect::union);
        let focus = offered.iter().copied().reduce(Rect::union);
        let whole = focus.map_or(page, |focus| page.union(focus));
        let near = focus.filter(|_| !is_whole).map(|focus| excerpt::window(focus, LARGEST, whole));
        let mut excerpt =
            Excerpt::new(scene, saved.screenshots.screen.as_deref(), near.unwrap_or(whole), Small);
        let beyond = offered.iter().filter(|rect| !viewport.holds(rect.centre()));
        let part = beyond.map(|rect| rect.grown(BELOW_THE_FOLD)).reduce(Rect::union);
        let below =
            saved.page.as_ref().zip(part).and_then(|(page, part)| Photo::of(page, part, scene.scroll, Small));
        excerpt.photos.splice(..0, below);
        Self::new(excerpt)
    }

    /// A part of this size around `marks`, or else around `place`.
    pub fn figure(&self, marks: &[Rect], place: Rect, size: (f32, f32)) -> Figure {
        let Excerpt { area, photos, .. } = &self.excerpt;
        let focus = marks.iter().copied().reduce(Rect::union).unwrap_or(place);
        let is_shown = |mark: &Rect| photos.iter().any(|photo| photo.area.intersection(*mark).is_some());
        let within =
            photos.iter().rev().map(|it| it.area).find(|it| it.holds(focus.centre())).unwrap_or(*area);
        Figure {
            screen: self.id.clone(),
            whole: *area,
            view: excerpt::window(with_margin(focus), size, within),
            marks: marks.iter().copied().take(MOST_MARKS).collect(),
            matched: Vec::new(),
            label: None,
            is_sketch: photos.is_empty() || !(marks.is_empty() || marks.iter().any(is_shown)),
        }
    }
}

impl Figure {
    pub fn labelled(self, label: Option<String>) -> Self {
        Self { label, ..self }
    }

    pub fn with_match(self, matched: Vec<Rect>) -> Self {
        Self { matched, ..self }
    }
}

fn with_margin(Rect { x, y, width, height }: Rect) -> Rect {
    Rect::new(x - MARGIN.0, y - MARGIN.1, width + 2.0 * MARGIN.0, height + 2.0 * MARGIN.1)
}

/// One size for all of a card's figures, so that they have one scale. It holds each of these groups of boxes if it can.
pub(super) fn common_size<'a>(all: impl Iterator<Item = &'a [Rect]>) -> (f32, f32) {
    let focuses = all.filter_map(|marks| marks.iter().copied().reduce(Rect::union)).map(with_margin);
    let (width, height) = focuses.fold(SMALLEST, |size, it| (size.0.max(it.width), size.1.max(it.height)));
    (width.min(LARGEST.0).round(), height.min(LARGEST.1).round())
}

/// The elements of a saved page that can be pointed at, those in view first.
pub(super) fn choices(saved: &SavedCase, tree: &Tree<'_>) -> Vec<Choice> {
    let mut all = review::choices(saved, tree);
    all.sort_by_key(|&(node, _)| tree.node(node).rect.intersection(tree.scene.viewport).is_none());
    all.truncate(MOST_CHOICES);
    let choice = |(node, list): (usize, usize)| {
        let element = tree.node(node);
        let id = element.attribute("id").map(|id| format!("#{id}"));
        let classes = || element.classes().take(2).map(|class| format!(".{class}")).collect();
        let told = ["aria-label", "title", "placeholder", "value", "alt", "name"];
        let text = Some(tree.text(node)).filter(|text| !text.is_empty());
        let text = text.or_else(|| told.iter().find_map(|name| Some(element.attribute(name)?.to_owned())));
        let text = text.map(|text| format!(" \"{}\"", text.chars().take(LONGEST_TEXT).collect::<String>()));
        let Rect { x, y, width, height } = element.rect;
        let name = format!("{}{}{}", element.tag, id.unwrap_or_else(classes), text.unwrap_or_default());
        Choice(node, list, [x, y, width, height].map(|length| length.round() as i32), name)
    };
    all.into_iter().map(choice).collect()
}
