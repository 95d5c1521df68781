//! Finds the shapes that may be letters, by their edges, which have no colour and no polarity.

use image::RgbImage;

use super::area::Area;
use super::colour;
use super::patch::Patch;

/// Anything taller is a drawing.
pub const TALLEST_LETTER: i32 = 200;
/// The step in a colour channel, between neighbouring pixels, that makes an edge.
const FAINT: u8 = 20;
/// A step that shading and grid lines seldom reach.
const STRONG: u8 = 72;
/// A straight edge this long, on a frame, belongs to no letter that touches the frame.
const RULE: i32 = 16;

/// The boxes of the letters in `tile`, and of whatever else is small. Letters that touch share one.
pub fn find(image: &RgbImage, tile: Area) -> Vec<Area> {
    let mut edges = Edges::new(image, tile);
    let mut shapes = edges.shapes(0..edges.across.len() as u32, FAINT);
    shapes.sort_by_key(|shape| shape.area.left);
    let (mut letters, mut frames, mut tangles) = (Vec::new(), Vec::new(), Vec::new());
    for (index, shape) in shapes.iter().enumerate() {
        let is_framed_text =
            |inner: &Shape| edges.frames(shape.area, inner.area) && !is_hole(image, shape.area, inner.area);
        let mut inner = shapes[index + 1..].iter().take_while(|other| other.area.left < shape.area.right);
        if edges.is_tangle(image, shape) {
            tangles.push(shape);
        } else if inner.any(is_framed_text) {
            frames.push(shape);
        } else {
            letters.push(shape.area);
        }
    }
    let (in_words, frames): (Vec<_>, Vec<_>) = frames
        .into_iter()
        .partition(|frame| letters.iter().any(|&letter| is_next_letter(frame.area, letter)));
    letters.extend(in_words.iter().map(|shape| shape.area));
    for shape in tangles.into_iter().chain(frames) {
        letters.extend(untangle(image, &mut edges, shape));
    }
    letters
}

/// A large dotted zero, or two large letters that touch, can enclose something as a frame does.
fn is_next_letter(shape: Area, letter: Area) -> bool {
    let (low, high) = (shape.height().min(letter.height()), shape.height().max(letter.height()));
    low >= 20
        && shape.width() <= 3 * shape.height()
        && 3 * high <= 4 * low
        && 3 * shape.shared_rows(letter) >= 2 * low
        && (-2..=low / 4).contains(&shape.gap(letter))
}

/// A letter that touches a frame comes free when the frame's straight edges go. One that lies on a
/// photograph or a grid comes free when the faint edges go.
fn untangle(image: &RgbImage, edges: &mut Edges, tangle: &Shape) -> Vec<Area> {
    let (mut letters, mut pixels) = (Vec::new(), tangle.pixels.clone());
    edges.erase_rules(&pixels);
    for strength in [FAINT, STRONG] {
        for piece in edges.shapes(std::mem::take(&mut pixels).into_iter(), strength) {
            if edges.is_tangle(image, &piece) {
                pixels.extend(piece.pixels);
            } else if tangle.area.grown(-1).contains(piece.area) && piece.is_letter_like(image) {
                letters.push(piece.area);
            }
        }
    }
    letters
}

/// Whether a large shape has too little ink for a letter, as a curve or a shadow has, or too much.
fn is_drawing(image: &RgbImage, area: Area) -> bool {
    if area.height() < 24 || 2 * area.width() < area.height() {
        return false;
    }
    let outside = colour::around(image, area);
    let inked = area.pixels().filter(|&place| colour::is_ink(image, place, outside)).count() as i32;
    !(12..90).contains(&(100 * inked / area.size()))
}

/// Whether `inner` is the hole of a large letter: a convex patch of the colour outside `outer`.
fn is_hole(image: &RgbImage, outer: Area, inner: Area) -> bool {
    let outside = colour::around(image, outer);
    let full = colour::strongest(image, outer, outside);
    let is_clear = |place| colour::difference(colour::at(image, place), outside) < full / 2;
    let ((x, y), step) = (inner.centre(), inner.height() / 4);
    [y, y - step, y + step]
        .into_iter()
        .any(|y| Patch::grow(inner, (x, y), is_clear).is_convex_across(inner, 70))
}

/// Edge pixels that touch.
struct Shape {
    /// The ink that the edges enclose.
    area: Area,
    pixels: Vec<u32>,
}

impl Shape {
    /// Not a round corner or a speck, which is all that a bare frame leaves.
    fn is_letter_like(&self, image: &RgbImage) -> bool {
        let (width, height) = (self.area.width(), self.area.height());
        height >= 5
            && self.pixels.len() as i32 >= 2 * (width + height)
            && colour::is_on_one_colour(image, self.area)
    }
}

/// How much each pixel of a tile differs from the next one across, and the next one down.
struct Edges {
    across: Vec<u8>,
    down: Vec<u8>,
    unclaimed: Vec<bool>,
    /// The tile with a blank pixel on every side, so that each edge has eight neighbours.
    padded: Area,
}

impl Edges {
    fn new(image: &RgbImage, tile: Area) -> Self {
        let padded = tile.grown(1);
        let size = padded.size() as usize;
        let mut edges =
            Self { across: vec![0; size], down: vec![0; size], unclaimed: vec![false; size], padded };
        for (x, y) in tile.pixels() {
            let (here, index) = (colour::at(image, (x, y)), padded.index(x, y));
            edges.across[index] = colour::difference(here, colour::at(image, (x + 1, y)));
            edges.down[index] = colour::difference(here, colour::at(image, (x, y + 1)));
        }
        edges
    }

    /// Groups those of `pixels` whose edge is above `strength`.
    fn shapes(&mut self, pixels: impl Iterator<Item = u32> + Clone, strength: u8) -> Vec<Shape> {
        for pixel in pixels.clone().map(|pixel| pixel as usize) {
            self.unclaimed[pixel] = self.across[pixel].max(self.down[pixel]) > strength;
        }
        pixels.filter_map(|pixel| self.flood(pixel)).collect()
    }

    fn flood(&mut self, start: u32) -> Option<Shape> {
        std::mem::take(&mut self.unclaimed[start as usize]).then_some(())?;
        let stride = self.padded.width();
        let place = |pixel: u32| {
            Area::pixel(self.padded.left + pixel as i32 % stride, self.padded.top + pixel as i32 / stride)
        };
        let (mut pixels, mut area, mut visited) = (vec![start], place(start), 0);
        while let Some(&pixel) = pixels.get(visited) {
            visited += 1;
            area = area.union(place(pixel));
            for step in [-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1] {
                let neighbour = pixel.wrapping_add_signed(step);
                if std::mem::take(&mut self.unclaimed[neighbour as usize]) {
                    pixels.push(neighbour);
                }
            }
        }
        // An edge is marked on the pixel before it, so the first row and column are not yet ink.
        area.left += i32::from(area.width() > 1 && area.left > 0);
        area.top += i32::from(area.height() > 1 && area.top > 0);
        Some(Shape { area, pixels })
    }

    /// Whether `inner` is as large as a letter, and has edges on all four sides that lie within `outer`.
    fn frames(&self, outer: Area, inner: Area) -> bool {
        let has_edge = |area: Area| {
            let mut indices = area.pixels().map(|(x, y)| self.padded.index(x, y));
            indices.any(|index| self.across[index].max(self.down[index]) > FAINT)
        };
        let (x, y) = inner.centre();
        let (column, row) =
            (Area { left: x, right: x + 1, ..outer }, Area { top: y, bottom: y + 1, ..outer });
        let sides = [
            Area { top: outer.top - 1, bottom: inner.top - 1, ..column },
            Area { top: inner.bottom, ..column },
            Area { left: outer.left - 1, right: inner.left - 1, ..row },
            Area { left: inner.right, ..row },
        ];
        inner.height() >= 7
            && inner.width() >= 3
            && outer.grown(-2).contains(inner)
            && sides.into_iter().all(has_edge)
    }

    fn is_tangle(&self, image: &RgbImage, shape: &Shape) -> bool {
        shape.area.height() > TALLEST_LETTER || self.is_box(shape) || is_drawing(image, shape.area)
    }

    /// Whether a shape is wide, and straight at top and bottom or very long at the top.
    fn is_box(&self, shape: &Shape) -> bool {
        let area = shape.area;
        let longest = |y: i32| {
            let row = &self.down[self.padded.index(area.left, y)..self.padded.index(area.right, y)];
            // Small letters blur into one long edge too, but its strength varies.
            let even = row.chunk_by(|&one, &next| one.min(next) > FAINT && one.abs_diff(next) <= FAINT / 2);
            even.map(<[u8]>::len).max().unwrap_or(0) as i32
        };
        let (top, bottom) = (
            longest(area.top - 1).max(longest(area.top)),
            longest(area.bottom - 1).max(longest(area.bottom - 2)),
        );
        area.height() >= 8
            && 10 * area.width() >= 11 * area.height()
            && (top.min(bottom) >= RULE.max(area.width() / 2) || top >= 4 * area.height())
    }

    fn erase_rules(&mut self, pixels: &[u32]) {
        for (edges, step) in [(&mut self.down, 1), (&mut self.across, self.padded.width() as usize)] {
            for &start in pixels {
                let start = start as usize;
                if edges[start - step] <= FAINT {
                    let length =
                        edges[start..].iter().step_by(step).take_while(|&&edge| edge > FAINT).count();
                    if length >= RULE as usize {
                        edges[start..].iter_mut().step_by(step).take(length).for_each(|edge| *edge = 0);
                    }
                }
            }
        }
    }
}
