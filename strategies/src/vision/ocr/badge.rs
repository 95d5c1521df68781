//! Text on a badge so tight that the two have one outline.

use std::collections::BTreeMap;

use image::RgbImage;

use super::area::Area;
use super::colour::{self, Colour};
use super::patch::Patch;
use super::runs::{Cluster, InkRun};

/// What is enclosed by the commonest colour of the thing in `area`, if that could be text.
pub fn inscription(image: &RgbImage, area: Area) -> Option<InkRun> {
    let outside = colour::around(image, area);
    let mut counts: BTreeMap<Colour, i32> = BTreeMap::new();
    for place in area.pixels().filter(|&place| colour::is_ink(image, place, outside)) {
        *counts.entry(colour::at(image, place)).or_default() += 1;
    }
    let (plate, count) = counts.into_iter().max_by_key(|&(_, count)| count)?;
    (count >= 40).then_some(())?;

    let is_open = |(x, y)| !area.contains(Area::pixel(x, y)) || colour::is_ink(image, (x, y), plate);
    let surroundings = Patch::grow(area.grown(1), (area.left - 1, area.top - 1), is_open);
    let is_enclosed = |&place: &(i32, i32)| is_open(place) && !surroundings.has(place);
    let letters = Area::around(area.pixels().filter(is_enclosed)).filter(|letters| letters.height() >= 6)?;
    // The holes of letters are all of one piece, or have no unbroken plate above them.
    let is_covered = (letters.left..letters.right).all(|x| !is_open((x, letters.top - 1)));
    (is_covered && 4 * letters.pixels().filter(is_enclosed).count() as i32 <= 3 * letters.size())
        .then(|| InkRun { area: letters, clusters: vec![Cluster { area: letters, background: plate }] })
}
