//! Redraws a run of text as Tesseract's network wants it: dark on white, 36 pixels high.

use std::ops::Range;

use image::{GrayImage, Luma, RgbImage};

use super::area::Area;
use super::colour;
use super::runs::{Cluster, InkRun};

const LINE_HEIGHT: u32 = 36;
/// The least amount of ink that counts towards a box.
const INKED: f32 = 0.25;
/// Blank columns before and after the text.
const MARGIN: f32 = 2.0;
/// The row that the tall letters are centred on, which leaves room for those that descend.
const MIDDLE: f32 = 14.5;

/// How much ink, from 0 to 1, is on each pixel of a run. Nothing else of the screen is left.
pub struct Ink {
    area: Area,
    amounts: Vec<f32>,
    /// The first row under the letters that do not descend.
    baseline: i32,
}

/// How large to draw a run.
#[derive(Clone, Copy)]
pub struct Size {
    /// The height of its tall letters, in pixels.
    pub ascent: f32,
    /// How many times as wide as is true.
    pub stretch: f32,
}

/// A redrawn line, and the way back from it to the screen.
pub struct Drawing {
    pub image: GrayImage,
    left: f32,
    zoom: f32,
}

impl Ink {
    pub fn lift(image: &RgbImage, run: &InkRun) -> Self {
        let area = run.area.grown(1);
        let mut ink = Self { area, amounts: vec![0.0; area.size() as usize], baseline: 0 };
        for cluster in &run.clusters {
            ink.add(image, cluster);
        }
        ink.erase_underline();
        ink.baseline = ink.find_baseline();
        ink.part(area.left, area.right).unwrap_or(ink)
    }

    /// The ink between two columns, as a run of its own.
    pub fn part(&self, left: i32, right: i32) -> Option<Self> {
        let area = self.extent(left, right)?.grown(1);
        let amounts = area.pixels().map(|(x, y)| self.amount(x, y)).collect();
        let mut part = Self { area, amounts, baseline: 0 };
        part.baseline = part.find_baseline();
        Some(part)
    }

    /// The pieces between the gaps that are wide enough to be spaces.
    pub fn pieces(&self) -> Vec<Self> {
        let gaps = self.gaps();
        let widest = gaps.iter().map(Range::len).max().unwrap_or(0);
        let space = (widest * 3 / 4).max((self.baseline - self.area.top) as usize * 3 / 10).max(3);
        let spaces = gaps.iter().filter(|gap| gap.len() >= space).map(|gap| gap.end);
        let cuts: Vec<i32> = [self.area.left].into_iter().chain(spaces).chain([self.area.right]).collect();
        cuts.windows(2).filter_map(|pair| self.part(pair[0], pair[1])).collect()
    }

    /// The blank columns between inked ones.
    fn gaps(&self) -> Vec<Range<i32>> {
        let inked: Vec<i32> =
            (self.area.left..self.area.right).filter(|&x| self.extent(x, x + 1).is_some()).collect();
        inked.windows(2).map(|pair| pair[0] + 1..pair[1]).filter(|gap| !gap.is_empty()).collect()
    }

    /// The box around the ink between two columns.
    fn extent(&self, left: i32, right: i32) -> Option<Area> {
        Area::around(Area { left, right, ..self.area }.pixels().filter(|&(x, y)| self.amount(x, y) > INKED))
    }

    /// Ink is the part of a colour that leads from the background to the cluster's strongest colour.
    fn add(&mut self, image: &RgbImage, cluster: &Cluster) {
        let offset = |place| {
            let colour = colour::at(image, place);
            [0, 1, 2].map(|channel| f32::from(colour[channel]) - f32::from(cluster.background[channel]))
        };
        let dot = |a: [f32; 3], b: [f32; 3]| 0.3 * a[0] * b[0] + 0.55 * a[1] * b[1] + 0.15 * a[2] * b[2];
        let strongest = cluster.area.pixels().map(offset).max_by(|&a, &b| dot(a, a).total_cmp(&dot(b, b)));
        let strongest = strongest.unwrap_or_default();
        let full = dot(strongest, strongest).max(1.0);
        for (x, y) in cluster.area.grown(1).within(Area::of_size(image.dimensions())).pixels() {
            let amount = (dot(offset((x, y)), strongest) / full - 0.04) / 0.96;
            let index = self.area.index(x, y);
            self.amounts[index] = self.amounts[index].max(amount.min(1.0));
        }
    }

    fn erase_underline(&mut self) {
        let (width, height) = (self.area.width() as usize, self.area.height() as usize);
        for row in self.amounts.chunks_mut(width).skip(height * 2 / 3) {
            let is_solid = |stretch: &[f32]| {
                stretch.windows(2).filter(|pair| (pair[0] - pair[1]).abs() < 0.02).count() * 10
                    >= stretch.len() * 7
            };
            let stretches = || row.split(|&amount| amount < 0.15);
            if stretches().any(|stretch| 2 * stretch.len() >= 3 * height && is_solid(stretch)) {
                for stretch in row.split_mut(|&amount| amount < 0.15) {
                    if 2 * stretch.len() >= height && is_solid(stretch) {
                        stretch.fill(0.0);
                    }
                }
            }
        }
    }

    /// The row where the ink thins most, in the lower part.
    fn find_baseline(&self) -> i32 {
        let rows: Vec<f32> =
            self.amounts.chunks(self.area.width() as usize).map(|row| row.iter().sum()).collect();
        let thinning = |row: usize| rows[row - 1].sqrt() - rows[row].sqrt();
        let lower = (rows.len() * 3 / 5).max(1)..rows.len();
        self.area.top + lower.max_by(|&a, &b| thinning(a).total_cmp(&thinning(b))).unwrap_or(0) as i32
    }

    fn amount(&self, x: i32, y: i32) -> f32 {
        if !self.area.contains(Area::pixel(x, y)) {
            return 0.0;
        }
        self.amounts[self.area.index(x, y)]
    }

    pub fn draw(&self, Size { ascent, stretch }: Size) -> Drawing {
        let above = (self.baseline - self.area.top - 1).max(1) as f32;
        let below = (self.area.bottom - 1 - self.baseline).max(1) as f32;
        let base = MIDDLE + ascent / 2.0;
        let rise = (ascent / above).min((LINE_HEIGHT as f32 - base) / below);
        let zoom = rise * stretch;
        let left = (self.area.left + 1) as f32 - MARGIN / zoom;
        let width = ((self.area.width() - 2) as f32 * zoom + 2.0 * MARGIN) as u32;
        let top = self.baseline as f32 - base / rise;
        let rows: Vec<Vec<f32>> = (0..LINE_HEIGHT)
            .map(|y| {
                let taps = taps(top + (y as f32 + 0.5) / rise, rise);
                let blend = |x| taps.iter().map(|&(y, weight)| weight * self.amount(x, y)).sum();
                (self.area.left..self.area.right).map(blend).collect()
            })
            .collect();
        let mut image = GrayImage::new(width, LINE_HEIGHT);
        for x in 0..width {
            let taps = taps(left + (x as f32 + 0.5) / zoom, zoom);
            for (y, row) in rows.iter().enumerate() {
                let at = |x: i32| row.get((x - self.area.left) as usize).unwrap_or(&0.0);
                let amount: f32 = taps.iter().map(|&(x, weight)| weight * at(x)).sum();
                image.put_pixel(x, y as u32, Luma([(255.0 * (1.0 - amount)) as u8]));
            }
        }
        Drawing { image, left, zoom }
    }

    /// The ink of each word that was read in `drawing`, given the column where Tesseract has it start.
    ///
    /// Tesseract's own boxes often cut a letter off, or run on to the end of a later word.
    pub fn locate(&self, drawing: &Drawing, starts: impl Iterator<Item = f32>) -> Vec<Option<Area>> {
        let gaps = self.gaps();
        let reach = self.area.height() * 2 / 3;
        let cut = |start: f32| {
            let start = (drawing.left + start / drawing.zoom).round() as i32;
            let distance = |gap: &Range<i32>| (gap.start - start).max(start - gap.end).max(0);
            let near = gaps.iter().filter(|gap| distance(gap) <= reach);
            near.max_by_key(|gap| 3 * gap.len() as i32 - distance(gap)).map_or(start, |gap| gap.end)
        };
        let cuts: Vec<i32> =
            [self.area.left].into_iter().chain(starts.skip(1).map(cut)).chain([self.area.right]).collect();
        cuts.windows(2).map(|pair| self.extent(pair[0], pair[1])).collect()
    }

    /// Whether `word` begins with a short, level stroke at half height.
    pub fn starts_with_dash(&self, word: Area) -> bool {
        let is_off_centre = |y: i32| !(3..8).contains(&(10 * (y - word.top) / word.height()));
        let holds_only_a_dash = |&x: &i32| {
            self.extent(x, x + 1).is_some_and(|ink| {
                4 * ink.height() <= word.height() + 2
                    && !is_off_centre(ink.top)
                    && !is_off_centre(ink.bottom - 1)
            })
        };
        let length = (word.left..word.right).take_while(holds_only_a_dash).count() as i32;
        length >= (word.height() / 4).max(2)
            && self.extent(word.left + length, word.left + length + 1).is_none()
    }
}

/// The pixels around `place`, with their weights in a Catmull-Rom resampling.
fn taps(place: f32, zoom: f32) -> Vec<(i32, f32)> {
    let spread = (1.0 / zoom).max(1.0);
    let weight = |distance: f32| match distance.abs() / spread {
        t if t < 1.0 => 1.5 * t.powi(3) - 2.5 * t.powi(2) + 1.0,
        t if t < 2.0 => -0.5 * t.powi(3) + 2.5 * t.powi(2) - 4.0 * t + 2.0,
        _ => 0.0,
    };
    ((place - 2.0 * spread).round() as i32..(place + 2.0 * spread).round() as i32)
        .map(|pixel| (pixel, weight(pixel as f32 + 0.5 - place) / spread))
        .collect()
}
