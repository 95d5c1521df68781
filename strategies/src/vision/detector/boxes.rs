//! From the network's cells to one box for each control.
//!
//! Every cell inside a control describes it. The surest suppresses the others, which still have a say in its edges.

use super::{Control, ICON};
use crate::model::geometry::Rect;

/// The network answers once for each square of this many pixels.
pub(super) const STRIDE: usize = 8;
/// A cell with less confidence is background.
const LEAST_CONFIDENCE: f32 = 0.1;
/// More than any screen has. It bounds the work on a model that sees controls everywhere.
const MOST_CONTROLS: usize = 3000;
/// Two boxes that share more than this of the smaller are one thing.
const SHARED: f32 = 0.55;
/// Two parts of one long control have their tops and bottoms within this many pixels.
const IN_LINE: f32 = 4.0;
/// Neighbours that touch overlap by less than this many pixels.
const TOUCHING: f32 = 16.0;

/// What some cells say of one control.
pub(super) struct Sighting {
    pub class: usize,
    pub rect: Rect,
    pub confidence: f32,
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

/// `cells` has four planes of distances to the edges, then one of confidence for each class.
pub(super) fn merge(cells: &[f32], rows: usize, columns: usize) -> Vec<Sighting> {
    let planes: Vec<&[f32]> = cells.chunks_exact(rows * columns).collect();
    let sighting = |at: usize| {
        let scores = planes.iter().skip(4).map(|plane| plane[at]).enumerate();
        let (class, confidence) = scores.max_by(|one, other| one.1.total_cmp(&other.1))?;
        let distances @ [left, top, right, bottom] = std::array::from_fn(|edge| planes[edge][at]);
        let [x, y] = [at % columns, at / columns].map(|cell| (cell as f32 + 0.5) * STRIDE as f32);
        // A cell knows a near edge far better than a distant one.
        let weights = distances.map(|distance| (confidence / (distance + STRIDE as f32)).powi(2));
        let rect = Rect::new(x - left, y - top, left + right, top + bottom);
        (confidence >= LEAST_CONFIDENCE && rect.area().is_normal()).then_some(Sighting {
            class,
            rect,
            confidence,
            weights,
        })
    };
    let mut sightings: Vec<_> = (0..rows * columns).filter_map(sighting).collect();
    sightings.sort_by(|one, other| other.confidence.total_cmp(&one.confidence));
    // The two halves of a long field meet only once each has grown.
    suppress(suppress(sightings))
}

fn suppress(surest_first: Vec<Sighting>) -> Vec<Sighting> {
    let mut kept: Vec<Sighting> = Vec::new();
    for sighting in surest_first {
        if let Some(surer) = kept.iter_mut().find(|surer| surer.is_same(&sighting)) {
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
        merge(&cells, 1, COLUMNS).iter().map(span).collect()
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
    fn a_cell_with_no_numbers_gives_no_box() {
        assert_eq!(spans(&[(2, f32::NAN, 4.0), (9, f32::INFINITY, 4.0), (20, -9.0, 4.0)]), []);
    }
}
