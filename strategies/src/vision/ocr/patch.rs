//! Patches of pixels that touch, and whether they are convex. No letter is, but its holes are.

use super::area::Area;

pub struct Patch {
    limits: Area,
    members: Vec<bool>,
}

impl Patch {
    /// The pixels within `limits` that are reached from `seed` through those that `belongs` accepts.
    pub fn grow(limits: Area, seed: (i32, i32), belongs: impl Fn((i32, i32)) -> bool) -> Self {
        let mut patch = Self { limits, members: vec![false; limits.size() as usize] };
        let mut reached = vec![seed];
        while let Some((x, y)) = reached.pop() {
            if limits.contains(Area::pixel(x, y)) && !patch.has((x, y)) && belongs((x, y)) {
                patch.members[limits.index(x, y)] = true;
                reached.extend([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
            }
        }
        patch
    }

    /// `place` must be within the limits.
    pub fn has(&self, (x, y): (i32, i32)) -> bool {
        self.members[self.limits.index(x, y)]
    }

    /// Whether the patch about reaches each side of `area`, has a convex outline, and fills `percent` of it.
    pub fn is_convex_across(&self, area: Area, percent: i32) -> bool {
        let Area { left, top, right, bottom } = self.limits;
        let span = |y| Area::around((left..right).map(|x| (x, y)).filter(|&place| self.has(place)));
        let spans: Vec<Area> = (top..bottom).filter_map(span).collect();
        let bulges = |(first, last): (usize, usize)| {
            let (upper, middle, lower) = (spans[first], spans[(first + last) / 2], spans[last]);
            2 * middle.left <= upper.left + lower.left + 2
                && 2 * middle.right >= upper.right + lower.right - 2
        };
        let filled = self.members.iter().filter(|&&member| member).count() as i32;
        spans.iter().copied().reduce(Area::union).is_some_and(|whole| whole.grown(2).contains(area))
            && 100 * filled >= percent * spans.iter().map(|span| span.width()).sum::<i32>()
            && (0..spans.len())
                .flat_map(|first| (first..spans.len()).step_by(2).map(move |last| (first, last)))
                .all(bulges)
    }
}
