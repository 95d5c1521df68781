//! The pictures of a signal. Boxes are in the scene's units, CSS pixels or points, whatever the
//! screenshot's resolution, so an element is the same size before and after.

use base64::prelude::{BASE64_STANDARD, Engine};
use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;
use locum_strategies::page::geometry::Rect;
use locum_strategies::page::picture::{Picture, Screenshot};
use serde::Serialize;

use crate::engine::journal::saved::SavedCase;
use crate::files;

/// The least that is shown of the screen around an element.
const WINDOW: (f32, f32) = (540.0, 150.0);
/// The room that is kept around a marked box.
const MARGIN: f32 = 24.0;
/// A picture whose PNG is larger than this shows a photograph, which JPEG stores in less.
const LARGEST_PNG: usize = 24_000;

/// An image with boxes drawn over it.
#[derive(Serialize)]
pub(super) struct Figure {
    /// A `data:` address.
    source: String,
    pub width: u32,
    height: u32,
    outlines: Vec<Outline>,
}

#[derive(Serialize)]
struct Outline {
    /// `chosen`, `matched`, `recorded` or `vacated`.
    kind: &'static str,
    /// Its left, top, width and height, in percent of the image.
    percent: [f32; 4],
}

/// The recorded picture, with its element marked.
pub(super) fn before(picture: &Picture) -> Option<Figure> {
    let whole = Rect::new(0.0, 0.0, picture.image.width() as f32, picture.image.height() as f32);
    figure(&picture.image, outline("recorded", picture.element, whole).into_iter().collect())
}

/// The screen around these elements or, with none, around the place where the recorded one was.
pub(super) fn after(saved: &SavedCase, nodes: &[usize]) -> Option<Figure> {
    let scene = &saved.case.scene;
    let in_view = || {
        let screen = saved.screenshots.screen.as_ref()?;
        around(saved, nodes, screen, extent(screen).intersection(scene.viewport)?, (0.0, 0.0))
    };
    in_view().or_else(|| {
        saved.page.as_ref().and_then(|page| around(saved, nodes, page, extent(page), scene.scroll))
    })
}

/// All that was in view, with the place where the recorded element was.
pub(super) fn whole_screen(saved: &SavedCase) -> Option<Figure> {
    let SavedCase { case, decision, .. } = saved;
    let screen = saved.screenshots.screen.as_ref()?;
    let shown = extent(screen).intersection(case.scene.viewport)?;
    let (right, down) = case.scene.scroll;
    let old =
        case.baseline.variants.get(decision.variant).map(|variant| variant.place.shifted(-right, -down));
    figure(&screen.crop(shown)?, old.and_then(|old| outline("vacated", old, shown)).into_iter().collect())
}

fn extent(screen: &Screenshot) -> Rect {
    Rect::new(0.0, 0.0, screen.image().width() as f32, screen.image().height() as f32)
        .scaled(1.0 / screen.scale())
}

/// `shown` is the part of `screen` that has the scene in it, and `shift` takes the scene's boxes there.
fn around(
    saved: &SavedCase,
    nodes: &[usize],
    screen: &Screenshot,
    shown: Rect,
    shift: (f32, f32),
) -> Option<Figure> {
    let SavedCase { case, decision, .. } = saved;
    let (right, down) = (shift.0 - case.scene.scroll.0, shift.1 - case.scene.scroll.1);
    let rect = |&node: &usize| case.scene.nodes.get(node).map(|node| node.rect.shifted(shift.0, shift.1));
    let old = case.baseline.variants.get(decision.variant).map(|variant| variant.place.shifted(right, down));
    let marked =
        nodes.iter().map(|node| ("chosen", node)).chain(case.matched.iter().map(|node| ("matched", node)));
    let marked: Vec<_> = marked.filter_map(|(kind, node)| Some((kind, rect(node)?))).collect();
    let central = marked.iter().map(|&(_, rect)| rect).chain(old.filter(|_| marked.is_empty()));
    let focus = central.filter(|rect| shown.holds(rect.centre())).filter_map(|rect| rect.intersection(shown));
    let window = window(focus.reduce(Rect::union)?.grown(MARGIN), shown);
    let vacated = old.filter(|&old| {
        decision.outcome.is_refusal() && marked.iter().all(|(_, rect)| rect.intersection(old).is_none())
    });
    let outlines = vacated.map(|old| ("vacated", old)).into_iter().chain(marked);
    figure(&screen.crop(window)?, outlines.filter_map(|(kind, rect)| outline(kind, rect, window)).collect())
}

/// A box of at least [`WINDOW`] around `focus`, as far as `shown` has room for it.
fn window(focus: Rect, shown: Rect) -> Rect {
    let width = focus.width.max(WINDOW.0).min(shown.width);
    let height = focus.height.max(WINDOW.1).min(shown.height);
    let (x, y) = focus.centre();
    let x = (x - width / 2.0).min(shown.right() - width).max(shown.x);
    let y = (y - height / 2.0).min(shown.bottom() - height).max(shown.y);
    Rect::new(x.round(), y.round(), width.floor(), height.floor())
}

fn outline(kind: &'static str, rect: Rect, window: Rect) -> Option<Outline> {
    let inside = rect.intersection(window)?.shifted(-window.x, -window.y);
    let share = |length: f32, whole: f32| (length / whole * 10_000.0).round() / 100.0;
    let (across, down) = (window.width, window.height);
    let percent = [
        share(inside.x, across),
        share(inside.y, down),
        share(inside.width, across),
        share(inside.height, down),
    ];
    Some(Outline { kind, percent })
}

fn figure(image: &RgbImage, outlines: Vec<Outline>) -> Option<Figure> {
    let (mut format, mut bytes) = ("png", files::png(image, files::Compression::Fast));
    let mut jpeg = Vec::new();
    if bytes.len() > LARGEST_PNG
        && image.write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, 80)).is_ok()
        && jpeg.len() < bytes.len()
    {
        (format, bytes) = ("jpeg", jpeg);
    }
    let source = format!("data:image/{format};base64,{}", BASE64_STANDARD.encode(bytes));
    (!image.is_empty()).then_some(Figure { source, width: image.width(), height: image.height(), outlines })
}
