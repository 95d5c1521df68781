//! From the network's cells to one box for each control.
//!
//! Every cell inside a control describes it. The surest suppresses the others, which still have a say in its edges.

use super::{Control, ICON};
use crate::page::geometry::Rect;

/// The network answers once for each square of this many pixels.
pub(super) const STRIDE: usize = 8;
/// A cell with less confidence is background.
const LEAST_CONFIDENCE: f32 = 0.3;
/// More than any screen has. It bounds the work on a model that sees controls everywhere.
const MOST_CONTROLS: usize = 3000;
/// Two boxes that share more than this of the smaller are one thing.
const SHARED: f32 = 0.55;
/// Two parts of one long control have their tops and bottoms within this many pixels.
const IN_LINE: f32 = 4.0;
/// Neighbours that touch overlap by less than this many pixels.
const TOUCHING: f32 = 16.0;

/// A cell with this confidence is believed when it says that its control ends within `NEAR_END` pixels.
const SURE: f32 = 0.5;
const NEAR_END: f32 = 14.0;

/// The network's answer: four planes of distances to the edges, then one of confidence for each class.
struct Cells<'a> {
    planes: Vec<&'a [f32]>,
    columns: usize,
}

impl Cells<'_> {
    /// A cell's likeliest class, and its confidence.
    fn best(&self, at: usize) -> Option<(usize, f32)> {
        self.planes
            .iter()
            .skip(4)
            .map(|plane| plane[at])
            .enumerate()
            .max_by(|one, other| one.1.total_cmp(&other.1))
    }

    fn sighting(&self, at: usize) -> Option<Sighting> {
        let (class, confidence) = self.best(at).filter(|&(_, confidence)| confidence >= LEAST_CONFIDENCE)?;
        let distances @ [left, top, right, bottom] = std::array::from_fn(|edge| self.planes[edge][at]);
        let [x, y] = [at % self.columns, at / self.columns].map(|cell| (cell as f32 + 0.5) * STRIDE as f32);
        // A cell knows a near edge far better than a distant one.
        let weights = distances.map(|distance| (confidence / (distance + STRIDE as f32)).powi(2));
        let rect = Rect::new(x - left, y - top, left + right, top + bottom);
        rect.area().is_normal().then_some(Sighting { class, rect, confidence, cell: at, weights })
    }

    /// Whether one control ends and another starts between two cells' columns, in the first one's row.
    fn are_parted(&self, one: usize, other: usize) -> bool {
        let level = one - one % self.columns + other % self.columns;
        let is_near = |edge: usize, at: usize| {
            self.planes[edge][at] < NEAR_END && self.best(at).is_some_and(|(_, confidence)| confidence > SURE)
        };
        let mut after_an_end = (one.min(level)..=one.max(level)).skip_while(|&at| !is_near(2, at)).skip(2);
        after_an_end.any(|at| is_near(0, at))
    }

    /// The mean confidence in its class of the cells in a box.
    fn support(&self, one: &Sighting) -> Option<f32> {
        let within = |start: f32, end: f32| {
            (start / STRIDE as f32).round() as usize..(end / STRIDE as f32).round() as usize
        };
        let (rows, columns) = (within(one.rect.y, one.rect.bottom()), within(one.rect.x, one.rect.right()));
        let rows = self.planes.get(4 + one.class)?.chunks(self.columns).take(rows.end).skip(rows.start);
        let inside: Vec<f32> =
            rows.flat_map(|row| row.iter().take(columns.end).skip(columns.start)).copied().collect();
        (!inside.is_empty()).then(|| inside.iter().sum::<f32>() / inside.len() as f32)
    }
}

/// What some cells say of one control.
pub(super) struct Sighting {
    pub class: usize,
    pub rect: Rect,
    pub confidence: f32,
    /// The surest of them.
    cell: usize,
    /// For the left, top, right and bottom edges: how much has been said of each.
    weights: [f32; 4],
}

impl Sighting {
    fn edges(&self) -> [f32; 4] {
        [self.rect.x, self.rect.y, self.rect.right(), self.rect.bottom()]
    }

    fn is_same(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.rect, other.rect);
        let Some(shared) = ours.intersection(theirs).filter(|_| self.class == other.class) else {
            return false;
        };
        let is_in_line = (ours.y - theirs.y).abs().max((ours.bottom() - theirs.bottom()).abs()) < IN_LINE;
        shared.area() > SHARED * ours.area().min(theirs.area()) || (is_in_line && shared.width > TOUCHING)
    }

    fn absorb(&mut self, other: &Self) {
        let (ours, theirs) = (self.edges(), other.edges());
        let [left, top, right, bottom] = std::array::from_fn(|edge| {
            self.weights[edge] += other.weights[edge];
            ours[edge] + (theirs[edge] - ours[edge]) * other.weights[edge] / self.weights[edge]
        });
        self.rect = Rect::new(left, top, right - left, bottom - top);
    }
}

/// One sighting for each control, the surest first.
pub(super) fn merge(cells: &[f32], rows: usize, columns: usize) -> Vec<Sighting> {
    let cells = Cells { planes: cells.chunks_exact(rows * columns).collect(), columns };
    let sightings = (0..rows * columns).filter_map(|at| cells.sighting(at)).collect();
    // The two halves of a long field meet only once each has grown.
    let mut controls = suppress(&cells, suppress(&cells, sightings));
    // One sure cell does not make a control of a box whose other cells see none.
    for one in &mut controls {
        one.confidence =
            cells.support(one).map_or(one.confidence, |support| (support * one.confidence).sqrt());
    }
    controls.sort_by(|one, other| other.confidence.total_cmp(&one.confidence));
    controls
}

fn suppress(cells: &Cells<'_>, mut sightings: Vec<Sighting>) -> Vec<Sighting> {
    sightings.sort_by(|one, other| other.confidence.total_cmp(&one.confidence));
    let mut kept: Vec<Sighting> = Vec::new();
    for sighting in sightings {
        let is_its =
            |surer: &&mut Sighting| surer.is_same(&sighting) && !cells.are_parted(surer.cell, sighting.cell);
        if let Some(surer) = kept.iter_mut().find(is_its) {
            surer.absorb(&sighting);
        } else if kept.len() < MOST_CONTROLS {
            kept.push(sighting);
        }
    }
    kept
}

/// Of two classes in one place, keeps the surer. Only an icon can be inside another control.
pub(super) fn without_doubles(surest_first: impl Iterator<Item = Control>) -> Vec<Control> {
    let is_double = |one: &Control, other: &Control| {
        let shared = one.rect.intersection(other.rect).map_or(0.0, Rect::area);
        let areas = (one.rect.area(), other.rect.area());
        let has_icon = one.class == ICON || other.class == ICON;
        shared > SHARED * if has_icon { areas.0.max(areas.1) * SHARED } else { areas.0.min(areas.1) }
    };
    let mut kept: Vec<Control> = Vec::new();
    for control in surest_first {
        if !kept.iter().any(|surer| is_double(surer, &control)) {
            kept.push(control);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    const COLUMNS: usize = 100;

    /// The boxes from one row of cells, each given as its column and its distances to the left and right.
    fn spans(seen: &[(usize, f32, f32)]) -> Vec<(i32, i32)> {
        let mut cells = vec![0.0; 5 * COLUMNS];
        for &(column, left, right) in seen {
            for (plane, value) in [left, 4.0, right, 20.0, 0.9].into_iter().enumerate() {
                cells[plane * COLUMNS + column] = value;
            }
        }
        let span = |one: &Sighting| (one.rect.x.round() as i32, one.rect.right().round() as i32);
        let mut spans: Vec<_> = merge(&cells, 1, COLUMNS).iter().map(span).collect();
        spans.sort_unstable();
        spans
    }

    #[test]
    fn the_ends_of_a_long_field_make_one_box_with_the_edge_that_each_is_near() {
        assert_eq!(spans(&[(0, 4.0, 450.0), (99, 450.0, 4.0)]), [(0, 800)]);
    }

    #[test]
    fn buttons_that_touch_stay_apart() {
        assert_eq!(spans(&[(2, 20.0, 42.0), (10, 26.0, 36.0)]), [(0, 62), (58, 120)]);
    }

    #[test]
    fn fields_side_by_side_stay_apart_though_each_overrates_its_length() {
        assert_eq!(
            spans(&[(0, 4.0, 260.0), (24, 196.0, 4.0), (27, 4.0, 196.0), (51, 260.0, 4.0)]),
            [(0, 200), (216, 416)]
        );
    }

    #[test]
    fn a_cell_with_no_numbers_gives_no_box() {
        assert_eq!(spans(&[(2, f32::NAN, 4.0), (9, f32::INFINITY, 4.0), (20, -9.0, 4.0)]), []);
    }
}
