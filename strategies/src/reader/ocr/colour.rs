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

/// The median colour just outside `area`.
pub fn around(image: &RgbImage, area: Area) -> Colour {
    let ring = area.grown(1);
    let rows = (ring.left..ring.right).flat_map(|x| [(x, ring.top), (x, area.bottom)]);
    let columns = (area.top..area.bottom).flat_map(|y| [(ring.left, y), (area.right, y)]);
    let mut colours: Vec<Colour> = rows.chain(columns).map(|place| at(image, place)).collect();
    let middle = colours.len() / 2;
    *colours.select_nth_unstable_by_key(middle, |colour| colour.map(u16::from).iter().sum::<u16>()).1
}

pub fn is_ink(image: &RgbImage, place: (i32, i32), background: Colour) -> bool {
    difference(at(image, place), background) >= 40
}

/// How many times row `y` of `area` crosses ink.
pub fn strokes(image: &RgbImage, area: Area, y: i32, background: Colour) -> usize {
    let inked = |x| x >= area.left && is_ink(image, (x, y), background);
    (area.left..area.right).filter(|&x| inked(x) && !inked(x - 1)).count()
}
