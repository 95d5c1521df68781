//! A box of whole pixels.

use crate::page::geometry::Rect;

/// `right` and `bottom` lie just outside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Area {
    pub fn of_size((width, height): (u32, u32)) -> Self {
        Self { left: 0, top: 0, right: width as i32, bottom: height as i32 }
    }

    pub fn of_rect(rect: Rect) -> Self {
        Self {
            left: rect.x as i32,
            top: rect.y as i32,
            right: rect.right() as i32,
            bottom: rect.bottom() as i32,
        }
    }

    pub fn pixel(x: i32, y: i32) -> Self {
        Self { left: x, top: y, right: x + 1, bottom: y + 1 }
    }

    /// The box around some pixels.
    pub fn around(pixels: impl Iterator<Item = (i32, i32)>) -> Option<Self> {
        pixels.map(|(x, y)| Self::pixel(x, y)).reduce(Self::union)
    }

    pub fn size(self) -> i32 {
        self.width() * self.height()
    }

    pub fn centre(self) -> (i32, i32) {
        ((self.left + self.right) / 2, (self.top + self.bottom) / 2)
    }

    /// The place of one of its pixels in a list of them all, row by row.
    pub fn index(self, x: i32, y: i32) -> usize {
        ((y - self.top) * self.width() + x - self.left) as usize
    }

    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// The part inside `limits`. Its width or height is negative if the two are apart.
    pub fn within(self, limits: Self) -> Self {
        Self {
            left: self.left.max(limits.left),
            top: self.top.max(limits.top),
            right: self.right.min(limits.right),
            bottom: self.bottom.min(limits.bottom),
        }
    }

    pub fn grown(self, by: i32) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    pub fn contains(self, other: Self) -> bool {
        other.within(self) == other
    }

    /// The columns between the two. Negative if they share some.
    pub fn gap(self, other: Self) -> i32 {
        -self.within(other).width()
    }

    /// The rows that both cover. Negative if there are rows between them.
    pub fn shared_rows(self, other: Self) -> i32 {
        self.within(other).height()
    }

    pub fn pixels(self) -> impl Iterator<Item = (i32, i32)> + Clone {
        (self.top..self.bottom).flat_map(move |y| (self.left..self.right).map(move |x| (x, y)))
    }

    pub fn rect(self) -> Rect {
        Rect::new(self.left as f32, self.top as f32, self.width() as f32, self.height() as f32)
    }
}
