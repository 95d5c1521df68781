//! Joins marks into lines of text.

use super::area::Area;

/// The lowest line that can be read, in pixels.
const LOWEST: u32 = 6;

/// Joins marks that sit side by side at one size. The lines come from the top down.
pub fn join(mut marks: Vec<Area>) -> Vec<Area> {
    // Letters gather first, so that dots and commas find whole words to belong to.
    marks.sort_by_key(|mark| mark.left);
    let (letters, dots): (Vec<Area>, Vec<Area>) = marks.into_iter().partition(|mark| mark.height() >= LOWEST);
    let mut lines = gather(letters, continues);
    for dot in dots {
        if let Some(line) = lines.iter_mut().filter(|line| belongs(dot, **line)).min_by_key(|line| line.gap(dot)) {
            *line = line.union(dot);
        }
    }
    let mut lines = gather(lines, continues);
    lines.sort_by_key(|line| (line.top, line.left));
    lines
}

fn gather(mut marks: Vec<Area>, joins: fn(Area, Area) -> bool) -> Vec<Area> {
    marks.sort_by_key(|mark| mark.left);
    let mut lines: Vec<Area> = Vec::new();
    for mark in marks {
        match lines.iter_mut().filter(|line| joins(**line, mark)).max_by_key(|line| line.shared_rows(mark)) {
            Some(line) => *line = line.union(mark),
            None => lines.push(mark),
        }
    }
    lines
}

fn continues(line: Area, mark: Area) -> bool {
    let (low, high) = (line.height().min(mark.height()), line.height().max(mark.height()));
    let is_hole = line.surrounds(mark) && line.height() <= 6 * mark.height() && mark.width() < line.height();
    is_hole || (10 * line.shared_rows(mark) >= 7 * low && 10 * high <= 22 * low && 10 * line.gap(mark) <= 8 * high)
}

/// Whether a small mark is a line's punctuation or accent.
fn belongs(dot: Area, line: Area) -> bool {
    let reach = line.height() / 3;
    let beside = dot.shared_rows(line) > 0 && line.gap(dot) <= line.height() / 2;
    let over = line.gap(dot) == 0 && dot.top < line.top && dot.bottom + reach >= line.top;
    dot.width() <= line.height() && (beside || over)
}
