//! The colours of ink and of what it is written on.

use image::RgbImage;

use super::area::Area;

pub type Colour = [u8; 3];

/// A place outside the image has the colour of the nearest one inside.
pub fn at(image: &RgbImage, (x, y): (i32, i32)) -> Colour {
    let inside = |place: i32, extent: u32| (place.max(0) as u32).min(extent - 1);
    image.get_pixel(inside(x, image.width()), inside(y, image.height())).0
}

/// The difference in the channel that differs most.
pub fn difference(one: Colour, other: Colour) -> u8 {
    one[0].abs_diff(other[0]).max(one[1].abs_diff(other[1])).max(one[2].abs_diff(other[2]))
}

fn ring(area: Area) -> impl Iterator<Item = (i32, i32)> {
    let ring = area.grown(1);
    let rows = (ring.left..ring.right).flat_map(move |x| [(x, ring.top), (x, area.bottom)]);
    rows.chain((area.top..area.bottom).flat_map(move |y| [(ring.left, y), (area.right, y)]))
}

/// The median colour just outside `area`.
pub fn around(image: &RgbImage, area: Area) -> Colour {
    let mut colours: Vec<Colour> = ring(area).map(|place| at(image, place)).collect();
    let middle = colours.len() / 2;
    *colours.select_nth_unstable_by_key(middle, |colour| colour.map(u16::from).iter().sum::<u16>()).1
}

/// Whether most of what is just outside `area` has one colour.
pub fn is_on_one_colour(image: &RgbImage, area: Area) -> bool {
    let background = around(image, area);
    3 * ring(area).filter(|&place| is_ink(image, place, background)).count() <= ring(area).count()
}

pub fn is_ink(image: &RgbImage, place: (i32, i32), background: Colour) -> bool {
    difference(at(image, place), background) >= 40
}

/// How many times row `y` of `area` crosses ink.
pub fn strokes(image: &RgbImage, area: Area, y: i32, background: Colour) -> usize {
    let inked = |x| x >= area.left && is_ink(image, (x, y), background);
    (area.left..area.right).filter(|&x| inked(x) && !inked(x - 1)).count()
}

/// The greatest difference from `background` in `area`.
pub fn strongest(image: &RgbImage, area: Area, background: Colour) -> u8 {
    area.pixels().map(|place| difference(at(image, place), background)).max().unwrap_or(0)
}
