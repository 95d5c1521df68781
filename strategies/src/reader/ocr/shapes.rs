//! Finds the shapes that may be letters, by their edges, which have no colour and no polarity.

use image::RgbImage;

use super::area::Area;
use super::colour;

/// Anything taller is a drawing.
pub const TALLEST_LETTER: i32 = 200;
/// A straight edge this long, on a frame, belongs to no letter that touches the frame.
const RULE: i32 = 16;

/// The boxes of the letters in `tile`, and of whatever else is small. Letters that touch share one.
pub fn find(image: &RgbImage, tile: Area) -> Vec<Area> {
    let mut edges = Edges::new(image, tile);
    let faint = 20.0 as u8;
    let mut letters = Vec::new();
    let mut shapes = edges.shapes(0..edges.across.len() as u32, faint);
    // A letter that touches a frame comes free when the frame's straight edges go. One that lies on a
    // photograph or a grid comes free when the faint edges go.
    for (pass, strength) in [faint, 72, u8::MAX].into_iter().enumerate() {
        shapes.sort_by_key(|shape| shape.area.left);
        let mut tangled = Vec::new();
        for (index, shape) in shapes.iter().enumerate() {
            let inner = shapes[index + 1..].iter().take_while(|other| other.area.left < shape.area.right);
            if shape.area.height() > TALLEST_LETTER
                || edges.is_box(shape, faint)
                || is_drawing(image, shape.area)
                || surrounds_text(image, shape.area, inner.map(|other| other.area))
            {
                tangled.extend(&shape.pixels);
            } else if pass == 0 || !shape.is_remnant() {
                letters.push(shape.area);
            }
        }
        edges.erase_rules(&tangled, faint);
        shapes = edges.shapes(tangled.into_iter(), strength);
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
    !(12..82).contains(&(100 * inked / (area.width() * area.height())))
}

/// Whether a shape has something inside it other than the holes of a large letter.
fn surrounds_text(image: &RgbImage, outer: Area, others: impl Iterator<Item = Area>) -> bool {
    let is_hole = |inner: Area| {
        let (outside, stroke) = (colour::around(image, outer), colour::around(image, inner));
        let clear = inner.pixels().filter(|&place| !colour::is_ink(image, place, outside)).count() as i32;
        5 * clear >= 2 * inner.width() * inner.height()
            && (inner.top..inner.bottom).all(|y| colour::strokes(image, inner, y, stroke) <= 1)
    };
    outer.height() >= 12
        && others
            .filter(|&inner| inner.height() >= 7 && inner.width() >= 3 && outer.grown(-2).contains(inner))
            .any(|inner| !is_hole(inner))
}

/// Edge pixels that touch.
struct Shape {
    /// The ink that the edges enclose.
    area: Area,
    pixels: Vec<u32>,
}

impl Shape {
    /// A round corner or a speck, which is all that a bare frame leaves.
    fn is_remnant(&self) -> bool {
        let (width, height) = (self.area.width(), self.area.height());
        height < 5 || (self.pixels.len() as i32) < 2 * (width + height)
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
        let size = (padded.width() * padded.height()) as usize;
        let mut edges =
            Self { across: vec![0; size], down: vec![0; size], unclaimed: vec![false; size], padded };
        for (x, y) in tile.pixels() {
            let (here, index) = (colour::at(image, (x, y)), edges.index(x, y));
            edges.across[index] = colour::difference(here, colour::at(image, (x + 1, y)));
            edges.down[index] = colour::difference(here, colour::at(image, (x, y + 1)));
        }
        edges
    }

    fn index(&self, x: i32, y: i32) -> usize {
        ((y - self.padded.top) * self.padded.width() + x - self.padded.left) as usize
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

    /// Whether a shape is wide, and straight at top and bottom or very long at the top.
    fn is_box(&self, shape: &Shape, faint: u8) -> bool {
        let area = shape.area;
        let longest = |y: i32| {
            let row = &self.down[self.index(area.left, y)..self.index(area.right, y)];
            row.split(|&edge| edge <= faint).map(<[u8]>::len).max().unwrap_or(0) as i32
        };
        let (top, bottom) = (
            longest(area.top - 1).max(longest(area.top)),
            longest(area.bottom - 1).max(longest(area.bottom - 2)),
        );
        area.height() >= 8
            && 10 * area.width() >= 11 * area.height()
            && (top.min(bottom) >= RULE.max(area.width() / 2) || top >= 4 * area.height())
    }

    fn erase_rules(&mut self, pixels: &[u32], faint: u8) {
        for (edges, step) in [(&mut self.down, 1), (&mut self.across, self.padded.width() as usize)] {
            for &start in pixels {
                let start = start as usize;
                if edges[start - step] <= faint {
                    let length =
                        edges[start..].iter().step_by(step).take_while(|&&edge| edge > faint).count();
                    if length >= RULE as usize {
                        edges[start..].iter_mut().step_by(step).take(length).for_each(|edge| *edge = 0);
                    }
                }
            }
        }
    }
}
