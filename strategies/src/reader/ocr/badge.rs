//! Text on a badge so tight that the two have one outline.

use std::collections::BTreeMap;

use image::RgbImage;

use super::area::Area;
use super::colour::{self, Colour};
use super::runs::{Cluster, Run};

/// What is enclosed by the commonest colour of the thing in `area`, if that could be text.
pub fn inscription(image: &RgbImage, area: Area) -> Option<Run> {
    let outside = colour::around(image, area);
    let mut counts: BTreeMap<Colour, i32> = BTreeMap::new();
    for place in area.pixels().filter(|&place| colour::is_ink(image, place, outside)) {
        *counts.entry(colour::at(image, place)).or_default() += 1;
    }
    let (plate, count) = counts.into_iter().max_by_key(|&(_, count)| count)?;
    (count >= 40).then_some(())?;

    let padded = area.grown(1);
    let index = |(x, y): (i32, i32)| ((y - padded.top) * padded.width() + x - padded.left) as usize;
    let is_open = |(x, y)| !area.contains(Area::pixel(x, y)) || colour::is_ink(image, (x, y), plate);
    let mut enclosed: Vec<bool> = padded.pixels().map(is_open).collect();
    let mut reached = vec![(padded.left, padded.top)];
    while let Some((x, y)) = reached.pop() {
        if padded.contains(Area::pixel(x, y)) && std::mem::take(&mut enclosed[index((x, y))]) {
            reached.extend([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
        }
    }
    let letters = area.pixels().filter(|&place| enclosed[index(place)]).map(|(x, y)| Area::pixel(x, y));
    let letters = letters.reduce(Area::union).filter(|letters| letters.height() >= 6)?;
    let plate_between = letters.pixels().filter(|&place| !enclosed[index(place)]).count() as i32;
    // The holes of letters are all of one piece, or have no unbroken plate above them.
    let is_covered = (letters.left..letters.right).all(|x| !is_open((x, letters.top - 1)));
    (is_covered && 4 * plate_between >= letters.width() * letters.height())
        .then(|| Run { area: letters, clusters: vec![Cluster { area: letters, background: plate }] })
}
