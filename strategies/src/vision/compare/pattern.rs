//! Whether one place on a screen really shows a picture.
//!
//! Both are softened onto one grid, at the coarser of their resolutions, which removes what
//! anti-aliasing and scaling add. Then no cell may differ by much.

use image::{RgbImage, RgbaImage};

use crate::page::geometry::Rect;

/// The largest difference allowed in any cell, as a part of the picture's contrast.
#[cfg(feature = "opencv")]
const TOLERANCE: f32 = 0.22;
/// The softening, as a standard deviation in cells.
const SOFTNESS: f32 = 0.8;

/// Red, green and blue, already multiplied by the fourth: opacity from 0 to 1.
type Cell = [f32; 4];

pub struct Pattern {
    cells: Vec<Cell>,
    grid: (usize, usize),
}

impl Pattern {
    pub fn new(picture: &RgbaImage, zoom: f32) -> Self {
        let cells = |side: u32| ((side as f32 * zoom.min(1.0)).round() as usize).max(1);
        let grid = (cells(picture.width()), cells(picture.height()));
        let whole = Rect::new(0.0, 0.0, picture.width() as f32, picture.height() as f32);
        let cells = soften(whole, grid, picture.dimensions(), |x, y| {
            let [red, green, blue, alpha] = picture.get_pixel(x, y).0.map(f32::from);
            let opacity = alpha / 255.0;
            [red * opacity, green * opacity, blue * opacity, opacity]
        });
        Self { cells, grid }
    }

    /// A quick test of the mean colour, which needs no exact alignment.
    #[cfg(feature = "opencv")]
    pub fn has_the_colours_at(&self, screen: &RgbImage, place: Rect) -> bool {
        let seen = self.seen_at(screen, place);
        let (expected, seen) = (mean(self.expected(&seen).iter()), mean(seen.iter()));
        difference(&expected, &seen) < 32.0
    }

    /// Aligns `place`, which may be off by `slack` pixels, and gives it back with its likeness if it matches.
    #[cfg(feature = "opencv")]
    pub fn confirm(&self, screen: &RgbImage, mut place: Rect, slack: f32) -> Option<(Rect, f32)> {
        let expected = self.expected(&self.seen_at(screen, place));
        let error =
            |place| self.differences(&expected, &self.seen_at(screen, place)).map(|by| by * by).sum::<f32>();
        let (mut least, mut step) = (error(place), slack / 2.0);
        while step > 0.1 && least > 0.0 {
            for (right, down) in [(step, 0.0), (-step, 0.0), (0.0, step), (0.0, -step)] {
                for _ in 0..2 {
                    let moved = error(place.shifted(right, down));
                    if moved >= least {
                        break;
                    }
                    (least, place) = (moved, place.shifted(right, down));
                }
            }
            step /= 2.0;
        }
        let likeness = self.likeness_at(screen, place);
        (likeness >= 1.0 - TOLERANCE).then_some((place, likeness))
    }

    /// How alike the picture and exactly this place are, from 0 to 1. The worst cell decides.
    pub fn likeness_at(&self, screen: &RgbImage, place: Rect) -> f32 {
        let seen = self.seen_at(screen, place);
        let expected = self.expected(&seen);
        let worst = self.differences(&expected, &seen).fold(0.0, f32::max) / contrast(&expected).max(1.0);
        (1.0 - worst).max(0.0)
    }

    fn seen_at(&self, screen: &RgbImage, place: Rect) -> Vec<Cell> {
        soften(place, self.grid, screen.dimensions(), |x, y| {
            let [red, green, blue] = screen.get_pixel(x, y).0.map(f32::from);
            [red, green, blue, 1.0]
        })
    }

    /// The picture, laid over the colour that the screen has where the picture is clear.
    fn expected(&self, seen: &[Cell]) -> Vec<Cell> {
        let clearest = self.cells.iter().map(|cell| cell[3]).fold(1.0, f32::min);
        let behind = mean(
            seen.iter().zip(&self.cells).filter(|(_, cell)| cell[3] < clearest + 0.02).map(|pair| pair.0),
        );
        self.cells.iter().map(|cell| std::array::from_fn(|c| cell[c] + (1.0 - cell[3]) * behind[c])).collect()
    }

    /// The outermost cells are left out, since what lies beside the picture bleeds into them.
    fn differences<'a>(&self, one: &'a [Cell], other: &'a [Cell]) -> impl Iterator<Item = f32> + 'a {
        let (columns, rows) = self.grid;
        let inner = |cells: usize| if cells > 4 { 1..cells - 1 } else { 0..cells };
        inner(rows)
            .flat_map(move |y| inner(columns).map(move |x| y * columns + x))
            .map(|index| difference(&one[index], &other[index]))
    }
}

fn difference(one: &Cell, other: &Cell) -> f32 {
    (0..3).map(|channel| (one[channel] - other[channel]).abs()).fold(0.0, f32::max)
}

fn contrast(cells: &[Cell]) -> f32 {
    let extreme = |pick: fn(f32, f32) -> f32| {
        cells
            .iter()
            .copied()
            .reduce(|one, other| std::array::from_fn(|c| pick(one[c], other[c])))
            .unwrap_or_default()
    };
    difference(&extreme(f32::min), &extreme(f32::max))
}

fn mean<'a>(cells: impl Iterator<Item = &'a Cell>) -> Cell {
    let (sum, count) = cells.fold(([0.0; 4], 0.0), |(sum, count), cell| (add(sum, *cell, 1.0), count + 1.0));
    sum.map(|total| total / f32::max(count, 1.0))
}

fn add(sum: Cell, cell: Cell, weight: f32) -> Cell {
    [
        sum[0] + weight * cell[0],
        sum[1] + weight * cell[1],
        sum[2] + weight * cell[2],
        sum[3] + weight * cell[3],
    ]
}

/// Resamples `place`, in an image of `size`, onto a grid with a Gaussian kernel.
fn soften(
    place: Rect,
    grid: (usize, usize),
    size: (u32, u32),
    pixel: impl Fn(u32, u32) -> Cell,
) -> Vec<Cell> {
    let across = kernels(place.x, place.width, grid.0, size.0);
    let down = kernels(place.y, place.height, grid.1, size.1);
    let rows = || down.iter().flatten().map(|&(y, _)| y);
    let (top, bottom) = (rows().min().unwrap_or(0), rows().max().unwrap_or(0));
    let blend_row = |y| {
        let pixel = &pixel;
        across
            .iter()
            .map(move |taps| taps.iter().fold([0.0; 4], |sum, &(x, weight)| add(sum, pixel(x, y), weight)))
    };
    let narrowed: Vec<Cell> = (top..=bottom).flat_map(blend_row).collect();
    let blend = |taps: &[(u32, f32)], x: usize| {
        taps.iter()
            .fold([0.0; 4], |sum, &(y, weight)| add(sum, narrowed[(y - top) as usize * grid.0 + x], weight))
    };
    down.iter().flat_map(|taps| (0..grid.0).map(move |x| blend(taps, x))).collect()
}

/// For each cell along one side, its pixels and their weights. None lies outside that side or the image.
fn kernels(start: f32, length: f32, cells: usize, pixels: u32) -> Vec<Vec<(u32, f32)>> {
    let cell = length / cells as f32;
    let spread = SOFTNESS * cell;
    let inside = |pixel: i32| {
        let on_side = pixel.min((start + length).round() as i32 - 1).max(start.round() as i32);
        on_side.clamp(0, pixels as i32 - 1) as u32
    };
    let kernel = |index: usize| {
        let centre = start + (index as f32 + 0.5) * cell;
        let reach = (centre - 2.5 * spread).floor() as i32..(centre + 2.5 * spread).ceil() as i32;
        let weight = |pixel: i32| (-0.5 * ((pixel as f32 + 0.5 - centre) / spread).powi(2)).exp();
        let total: f32 = reach.clone().map(weight).sum();
        reach.map(|pixel| (inside(pixel), weight(pixel) / total)).collect()
    };
    (0..cells).map(kernel).collect()
}
