//! Boxes, and the suppression of overlapping ones.

use serde::{Deserialize, Serialize};

/// The pixel ratios that a real device can have.
pub const DEVICE_RATIOS: std::ops::RangeInclusive<f32> = 0.5..=8.0;

/// An axis-aligned box. The holder says in which pixels it is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// The extent to the right.
    pub width: f32,
    /// The extent downwards.
    pub height: f32,
}

impl Rect {
    /// A box from its top left corner and its size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    /// The right edge.
    pub fn right(self) -> f32 {
        self.x + self.width
    }

    /// The bottom edge.
    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    /// The middle, as `(x, y)`.
    pub fn centre(self) -> (f32, f32) {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    /// Width times height.
    pub fn area(self) -> f32 {
        self.width.max(0.0) * self.height.max(0.0)
    }

    /// The same box, moved.
    pub fn shifted(self, right: f32, down: f32) -> Self {
        Self { x: self.x + right, y: self.y + down, ..self }
    }

    /// The same box in pixels that are `factor` times as many.
    pub fn scaled(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor, self.width * factor, self.height * factor)
    }

    /// The box with a margin on every side. A negative margin shrinks it.
    pub fn grown(self, margin: f32) -> Self {
        let (width, height) = (self.width + 2.0 * margin, self.height + 2.0 * margin);
        Self::new(self.x - margin, self.y - margin, width.max(0.0), height.max(0.0))
    }

    /// The part that both boxes cover.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let width = self.right().min(other.right()) - x;
        let height = self.bottom().min(other.bottom()) - y;
        (width > 0.0 && height > 0.0).then_some(Self::new(x, y, width, height))
    }

    /// The smallest box around both.
    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self::new(x, y, self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y)
    }

    /// Four boxes that cover all of this one but `inner`.
    pub fn around(self, inner: Self) -> [Self; 4] {
        [
            Self { width: inner.x - self.x, ..self },
            Self { height: inner.y - self.y, ..self },
            Self { x: inner.right(), ..self },
            Self { y: inner.bottom(), ..self },
        ]
    }

    /// Whether `other` lies wholly inside this box.
    pub fn contains(self, other: Self) -> bool {
        self.x <= other.x
            && self.y <= other.y
            && self.right() >= other.right()
            && self.bottom() >= other.bottom()
    }

    /// Whether a point lies in this box.
    pub fn holds(self, (x, y): (f32, f32)) -> bool {
        self.contains(Self::new(x, y, 0.0, 0.0))
    }

    /// Intersection over union: 1 for equal boxes, 0 for boxes apart.
    pub fn iou(self, other: Self) -> f32 {
        self.intersection(other).map_or(0.0, |both| both.area() / (self.area() + other.area() - both.area()))
    }
}

/// Non-maximum suppression: of items whose boxes overlap by more than `iou`, keeps the best.
///
/// The result is ordered by falling score, and equal scores keep their order.
pub fn suppress_overlaps<T>(mut items: Vec<T>, iou: f32, place: impl Fn(&T) -> (Rect, f32)) -> Vec<T> {
    items.sort_by(|a, b| place(b).1.total_cmp(&place(a).1));
    let mut kept: Vec<T> = Vec::new();
    for item in items {
        if kept.iter().all(|better| place(better).0.iou(place(&item).0) <= iou) {
            kept.push(item);
        }
    }
    kept
}

/// Row by row from the top, and each row from the left.
pub fn in_reading_order<T>(mut items: Vec<T>, place: impl Fn(&T) -> Rect) -> Vec<T> {
    items.sort_by(|one, other| place(one).y.total_cmp(&place(other).y));
    for row in items.chunk_by_mut(|upper, lower| place(lower).y - place(upper).y < place(upper).height / 2.0)
    {
        row.sort_by(|one, other| place(one).x.total_cmp(&place(other).x));
    }
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlap_is_intersection_over_union() {
        let square = Rect::new(0.0, 0.0, 10.0, 10.0);
        assert_eq!(square.iou(square), 1.0);
        assert_eq!(square.iou(square.shifted(5.0, 0.0)), 50.0 / 150.0);
        assert_eq!(square.iou(square.shifted(10.0, 0.0)), 0.0);
    }

    #[test]
    fn suppression_keeps_the_best_of_each_cluster() {
        let at = |x, score| (Rect::new(x, 0.0, 10.0, 10.0), score);
        let kept = suppress_overlaps(vec![at(0.0, 0.8), at(1.0, 0.9), at(40.0, 0.7)], 0.3, |&item| item);
        assert_eq!(kept, [at(1.0, 0.9), at(40.0, 0.7)]);
    }
}
