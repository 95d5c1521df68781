//! Finds the marks that may be letters: connected edges, without the frames and rules around them.

use image::{Rgb, RgbImage};

use super::area::Area;

/// The least step in a colour channel between neighbouring pixels that is an edge.
const EDGE: u8 = 24;
/// The tallest letter, in pixels.
pub const TALLEST: u32 = 200;
/// The shortest straight edge of a frame that is taken for a rule.
const RULE: u32 = 14;

/// Edge pixels side by side in one row.
#[derive(Clone, Copy)]
struct Run {
    y: u32,
    left: u32,
    right: u32,
}

/// Runs that touch each other, from the top down.
struct Shape {
    area: Area,
    runs: Vec<Run>,
}

/// The boxes of the letters, or clumps of letters, inside `tile`.
pub fn find(image: &RgbImage, tile: Area) -> Vec<Area> {
    let shapes = connect(edges(image, tile));
    let mut marks = Vec::new();
    for (index, shape) in shapes.iter().enumerate() {
        let below = shapes[index + 1..].iter().take_while(|other| other.area.top < shape.area.bottom);
        if is_frame(image, shape, below.map(|other| other.area)) {
            // Letters that touch a frame are still letters.
            let pieces = connect(without_rules(shape)).into_iter();
            marks.extend(pieces.filter(is_dense).map(|piece| piece.area));
        } else {
            marks.push(shape.area);
        }
    }
    marks.retain(|mark| mark.height() <= TALLEST);
    // An edge is noted on the pixel after the step, so a shape ends one pixel past its ink.
    let ink = |mark: Area| Area { right: mark.right - 1, bottom: mark.bottom - 1, ..mark };
    marks.into_iter().filter(|mark| mark.width() > 1 && mark.height() > 1).map(ink).collect()
}

fn step(one: &[u8], other: &[u8]) -> u8 {
    one[0].abs_diff(other[0]).max(one[1].abs_diff(other[1])).max(one[2].abs_diff(other[2]))
}

fn edges(image: &RgbImage, tile: Area) -> Vec<Run> {
    let row = |y: u32| {
        let start = 3 * (y as usize * image.width() as usize + tile.left as usize);
        &image.as_raw()[start..start + 3 * tile.width() as usize]
    };
    let mut runs = Vec::new();
    for y in tile.top..tile.bottom {
        let (here, above) = (row(y), row(y.saturating_sub(1)));
        let mut before = here;
        let flags = here.chunks_exact(3).zip(above.chunks_exact(3)).map(|(pixel, above)| {
            step(pixel, std::mem::replace(&mut before, pixel)).max(step(pixel, above)) >= EDGE
        });
        push_runs(&mut runs, y, tile.left, flags);
    }
    runs
}

fn push_runs(runs: &mut Vec<Run>, y: u32, left: u32, flags: impl Iterator<Item = bool>) {
    for (x, _) in (left..).zip(flags).filter(|&(_, set)| set) {
        match runs.last_mut() {
            Some(run) if run.y == y && run.right == x => run.right += 1,
            _ => runs.push(Run { y, left: x, right: x + 1 }),
        }
    }
}

/// Joins runs, given in reading order, into shapes, ordered by their tops.
fn connect(runs: Vec<Run>) -> Vec<Shape> {
    fn root(parents: &mut [usize], mut index: usize) -> usize {
        while parents[index] != index {
            parents[index] = parents[parents[index]];
            index = parents[index];
        }
        index
    }
    let mut parents: Vec<usize> = (0..runs.len()).collect();
    let mut first = 0;
    for (index, run) in runs.iter().enumerate() {
        while runs[first].y + 1 < run.y || (runs[first].y < run.y && runs[first].right <= run.left) {
            first += 1;
        }
        for above in (first..index).take_while(|&above| runs[above].y < run.y && runs[above].left < run.right) {
            let (one, other) = (root(&mut parents, above), root(&mut parents, index));
            parents[one.max(other)] = one.min(other);
        }
    }
    let mut shapes: Vec<Shape> = Vec::new();
    let mut places = vec![0; runs.len()];
    for (index, &run) in runs.iter().enumerate() {
        let area = Area { left: run.left, top: run.y, right: run.right, bottom: run.y + 1 };
        let root = root(&mut parents, index);
        if root == index {
            places[index] = shapes.len();
            shapes.push(Shape { area, runs: Vec::new() });
        }
        let shape = &mut shapes[places[root]];
        shape.area = shape.area.union(area);
        shape.runs.push(run);
    }
    shapes
}

/// Whether a shape is a border, a rule or a badge. A large letter also has shapes inside it, but
/// those are holes, through which the background shows.
fn is_frame(image: &RgbImage, shape: &Shape, others: impl Iterator<Item = Area>) -> bool {
    let area = shape.area;
    if area.height() > TALLEST || (area.height() >= RULE && is_box(shape)) {
        return true;
    }
    let beside = |area: Area| image.get_pixel(area.left.saturating_sub(1), area.top.midpoint(area.bottom));
    let alike = |one: &Rgb<u8>, other: &Rgb<u8>| step(&one.0, &other.0) < 2 * EDGE;
    let is_hole = |inner: Area| {
        let middle = image.get_pixel(inner.left.midpoint(inner.right), inner.top.midpoint(inner.bottom));
        alike(middle, beside(area)) && !alike(beside(inner), beside(area))
    };
    area.height() >= RULE
        && others.filter(|&inner| inner.height() >= 7 && area.surrounds(inner)).any(|inner| !is_hole(inner))
}

/// Whether a shape is hollow, and straight along its top or bottom for longer than a letter is.
fn is_box(shape: &Shape) -> bool {
    let area = shape.area;
    let least = area.width().saturating_sub(area.height()).max(2 * area.height());
    !is_dense(shape) && shape.runs.iter().any(|run| run.right - run.left >= least)
}

/// Letters fill much of their box with edges. Curves and corners do not.
fn is_dense(shape: &Shape) -> bool {
    let edges: u32 = shape.runs.iter().map(|run| run.right - run.left).sum();
    edges as f32 >= 0.3 * shape.area.rect().area()
}

fn without_rules(shape: &Shape) -> Vec<Run> {
    let area = shape.area;
    let width = area.width() as usize;
    let mut set = vec![false; width * area.height() as usize];
    let at = |x: u32, y: u32| (y - area.top) as usize * width + (x - area.left) as usize;
    for run in shape.runs.iter().filter(|run| run.right - run.left < 3 * RULE) {
        set[at(run.left, run.y)..at(run.right, run.y)].fill(true);
    }
    for run in &shape.runs {
        for x in run.left..run.right {
            if run.y == area.top || !set[at(x, run.y - 1)] {
                let length = (run.y..area.bottom).take_while(|&y| set[at(x, y)]).count() as u32;
                if length >= (area.height() / 2).clamp(RULE, 2 * RULE) {
                    (run.y..run.y + length).for_each(|y| set[at(x, y)] = false);
                }
            }
        }
    }
    let mut runs = Vec::new();
    for run in &shape.runs {
        push_runs(&mut runs, run.y, run.left, set[at(run.left, run.y)..at(run.right, run.y)].iter().copied());
    }
    runs
}
