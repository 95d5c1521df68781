//! The pictures of a signal. Boxes are in the scene's units, CSS pixels or points, whatever the
//! screenshot's resolution, so an element is the same size before and after.

use base64::prelude::{BASE64_STANDARD, Engine};
use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;
use locum_strategies::model::geometry::Rect;
use locum_strategies::model::picture::Picture;
use serde::Serialize;

use crate::files;
use crate::journal::saved::SavedCase;

/// The least that is shown of the screen around an element.
const WINDOW: (f32, f32) = (560.0, 200.0);
/// The room that is kept around a marked box.
const MARGIN: f32 = 24.0;
/// A picture whose PNG is larger than this shows a photograph, which JPEG stores in less.
const LARGEST_PNG: usize = 24_000;

/// An image with boxes drawn over it.
#[derive(Serialize)]
pub(super) struct Figure {
    /// A `data:` address.
    source: String,
    width: u32,
    height: u32,
    outlines: Vec<Outline>,
}

#[derive(Serialize)]
struct Outline {
    /// `chosen`, `rival`, `matched` or `recorded`.
    kind: &'static str,
    /// Its row in the table of candidates.
    number: Option<usize>,
    /// Its left, top, width and height, in percent of the image.
    percent: [f32; 4],
}

/// The recorded picture, with its element marked.
pub(super) fn before(picture: &Picture) -> Option<Figure> {
    let whole = Rect::new(0.0, 0.0, picture.image.width() as f32, picture.image.height() as f32);
    figure(&picture.image, outline("recorded", None, picture.element, whole).into_iter().collect())
}

/// The screen around the chosen element or, after a refusal, around the place where it was.
pub(super) fn after(saved: &SavedCase) -> Option<Figure> {
    let SavedCase { case, decision, screenshots, .. } = saved;
    let (screen, scene) = (screenshots.screen.as_ref()?, &case.scene);
    let shown = Rect::new(0.0, 0.0, screen.image().width() as f32, screen.image().height() as f32);
    let shown = shown.scaled(1.0 / screen.scale()).intersection(scene.viewport)?;
    let rect = |node: usize| scene.nodes.get(node).map(|node| node.rect);
    let old = case.baseline.variants.get(decision.variant).filter(|_| decision.outcome.is_refusal());
    let old = old.map(|variant| variant.place.shifted(-scene.scroll.0, -scene.scroll.1));
    let standing = decision.candidates.iter().filter(|one| decision.nodes.is_empty() && one.veto.is_none());
    let central = decision.nodes.iter().copied().chain(standing.map(|one| one.node)).chain(case.matched);
    let focus = central
        .filter_map(rect)
        .chain(old)
        .filter_map(|rect| rect.intersection(shown))
        .reduce(Rect::union)?;
    let window = window(focus.grown(MARGIN), shown);

    let number = |node: usize| decision.candidates.iter().position(|one| one.node == node).map(|row| row + 1);
    let rivals = decision.candidates.iter().map(|one| one.node).filter(|node| !decision.nodes.contains(node));
    let nodes = (rivals.map(|node| ("rival", node)))
        .chain(case.matched.map(|node| ("matched", node)))
        .chain(decision.nodes.iter().map(|&node| ("chosen", node)));
    let outlines = nodes.filter_map(|(kind, node)| outline(kind, number(node), rect(node)?, window));
    let outlines = old.and_then(|old| outline("recorded", None, old, window)).into_iter().chain(outlines);
    figure(&screen.crop(window)?, outlines.collect())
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

fn outline(kind: &'static str, number: Option<usize>, rect: Rect, window: Rect) -> Option<Outline> {
    let inside = rect.intersection(window)?.shifted(-window.x, -window.y);
    let share = |length: f32, whole: f32| (length / whole * 10_000.0).round() / 100.0;
    let (across, down) = (window.width, window.height);
    let percent = [
        share(inside.x, across),
        share(inside.y, down),
        share(inside.width, across),
        share(inside.height, down),
    ];
    Some(Outline { kind, number, percent })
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
