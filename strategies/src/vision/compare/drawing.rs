//! What is drawn on an element, apart from its background and its border.

use image::imageops::{self, FilterType};
use image::{GrayImage, Luma, Rgb, RgbImage};

/// A smaller difference from the background is shading, not ink.
const FAINT: u8 = 40;
/// The height at which two drawings are compared.
const SIDE: u32 = 20;

/// The largest difference between two colours in any channel.
fn distance(one: Rgb<u8>, other: Rgb<u8>) -> u8 {
    (0..3).map(|channel| one[channel].abs_diff(other[channel])).max().unwrap_or_default()
}

/// An element's drawing. Light on dark gives the same as dark on light.
pub(crate) struct Ink {
    /// The drawing, cut to its extent. A flat element has none.
    pub drawing: Option<GrayImage>,
    paper: Rgb<u8>,
    /// The ink's mean colour.
    colour: Rgb<u8>,
}

impl Ink {
    pub fn of(face: &RgbImage) -> Self {
        let paper = commonest(face);
        let all = Self::map(face, paper);
        let inner = without_frame(&all);
        // An icon that fills its box touches the edge, as a border does.
        let map = if extent(&inner).is_some() || !marks_middle(&all) { inner } else { all };
        let (mut sums, mut total) = ([0_u64; 3], 0);
        for (pixel, strength) in face.pixels().zip(map.pixels()).filter(|(_, strength)| strength[0] > FAINT) {
            let weight = u64::from(strength[0]).pow(2);
            (0..3).for_each(|channel| sums[channel] += weight * u64::from(pixel[channel]));
            total += weight;
        }
        let drawing = extent(&map)
            .map(|(x, y, width, height)| imageops::crop_imm(&map, x, y, width, height).to_image());
        Self { drawing, paper, colour: Rgb(sums.map(|sum| (sum / total.max(1)) as u8)) }
    }

    /// How far each pixel of `image` is from this element's background.
    pub fn map_of(&self, image: &RgbImage) -> GrayImage {
        Self::map(image, self.paper)
    }

    fn map(image: &RgbImage, paper: Rgb<u8>) -> GrayImage {
        GrayImage::from_fn(image.width(), image.height(), |x, y| {
            Luma([distance(*image.get_pixel(x, y), paper)])
        })
    }

    /// How alike two elements look, from 0 to 1.
    pub fn likeness(&self, other: &Self) -> f32 {
        match (&self.drawing, &other.drawing) {
            (None, None) => (1.0 - f32::from(distance(self.paper, other.paper)) / 128.0).max(0.0),
            (Some(ours), Some(theirs)) => {
                let hue = hue_gap(self.colour, other.colour).max(hue_gap(self.paper, other.paper));
                shape_likeness(ours, theirs) * (1.0 - (hue - 40.0).clamp(0.0, 120.0) / 240.0)
            }
            _ => 0.0,
        }
    }
}

/// How far apart two colours are, leaving out how light they are.
fn hue_gap(one: Rgb<u8>, other: Rgb<u8>) -> f32 {
    let gaps = [0, 1, 2].map(|channel| f32::from(one[channel]) - f32::from(other[channel]));
    gaps.into_iter().fold(f32::MIN, f32::max) - gaps.into_iter().fold(f32::MAX, f32::min)
}

fn shape_likeness(ours: &GrayImage, theirs: &GrayImage) -> f32 {
    // A pixel of padding keeps the rounding of thin strokes from deciding.
    let aspect = |image: &GrayImage| (image.width() + 2) as f32 / (image.height() + 2) as f32;
    let proportion = aspect(ours).min(aspect(theirs)) / aspect(ours).max(aspect(theirs));
    let width = ((SIDE as f32 * aspect(ours)) as u32).clamp(SIDE / 2, SIDE * 12);
    let [ours, theirs] = [ours, theirs].map(|image| {
        let small = imageops::blur(&imageops::resize(image, width, SIDE, FilterType::Triangle), 0.8);
        let strongest = f32::from(small.iter().copied().max().unwrap_or_default().max(1));
        small.iter().map(|&value| f32::from(value) / strongest).collect::<Vec<_>>()
    });
    let mut columns = vec![(0.0, 0.0); width as usize];
    for (index, (one, other)) in ours.iter().zip(&theirs).enumerate() {
        let (differing, inked) = &mut columns[index % width as usize];
        *differing += (one - other).powi(2);
        *inked += one.max(*other).powi(2);
    }
    // The worst square decides, or one changed letter would be lost in a long label.
    let squares = columns.windows(width.min(SIDE) as usize).map(|square| {
        let (differing, inked) =
            square.iter().fold((0.0, 0.0), |sum, column| (sum.0 + column.0, sum.1 + column.1));
        1.0 - 3.0 * differing / f32::max(inked, SIDE as f32)
    });
    squares.fold(1.0, f32::min).max(0.0) * (proportion / 0.88).min(1.0)
}

fn commonest(image: &RgbImage) -> Rgb<u8> {
    let bin = |pixel: &Rgb<u8>| pixel.0.iter().fold(0, |bin, &channel| bin * 16 + usize::from(channel / 16));
    let mut counts = vec![0_u32; 4096];
    image.pixels().for_each(|pixel| counts[bin(pixel)] += 1);
    // A drawing may cover most of its box, and still leave the edge to the background.
    let on_edge = |x, y| x < 2 || y < 2 || x + 2 >= image.width() || y + 2 >= image.height();
    let edge = image.enumerate_pixels().filter(|&(x, y, _)| on_edge(x, y));
    edge.for_each(|(_, _, pixel)| counts[bin(pixel)] += 1);
    image.pixels().max_by_key(|pixel| counts[bin(pixel)]).copied().unwrap_or(Rgb([0; 3]))
}

/// The map without the ink that touches its edge: borders, and the corners of round buttons.
fn without_frame(map: &GrayImage) -> GrayImage {
    let mut map = map.clone();
    let (width, height) = map.dimensions();
    let on_edge = |&(x, y): &(u32, u32)| x == 0 || y == 0 || x + 1 == width || y + 1 == height;
    let mut open: Vec<_> = map.enumerate_pixels().map(|(x, y, _)| (x, y)).filter(on_edge).collect();
    while let Some((x, y)) = open.pop() {
        let Some(pixel) = map.get_pixel_mut_checked(x, y) else { continue };
        let strength = std::mem::take(&mut pixel[0]);
        if strength > FAINT / 2 {
            let around = |at: u32| at.saturating_sub(1)..=at + 1;
            open.extend(around(x).flat_map(|x| around(y).map(move |y| (x, y))));
        }
    }
    map
}

fn marks_middle(map: &GrayImage) -> bool {
    let middle = |at: u32, side: u32| (side / 4..side - side / 4).contains(&at);
    map.enumerate_pixels()
        .any(|(x, y, value)| value[0] > FAINT && middle(x, map.width()) && middle(y, map.height()))
}

fn extent(map: &GrayImage) -> Option<(u32, u32, u32, u32)> {
    let strongest = map.iter().copied().max()?;
    let inked = map.enumerate_pixels().filter(|(_, _, value)| value[0] > FAINT.max(strongest / 3));
    let corners = inked.map(|(x, y, _)| (x, y, x, y));
    let (left, top, right, bottom) =
        corners.reduce(|a, b| (a.0.min(b.0), a.1.min(b.1), a.2.max(b.2), a.3.max(b.3)))?;
    Some((left, top, right - left + 1, bottom - top + 1))
}
