//! Splits a large screen into overlapping tiles, and shares work among threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use image::RgbImage;

use super::area::Area;
use super::{lines, marks};
use crate::geometry::suppress_overlaps;

/// Tiles are as wide as the screen, so that no line is cut in its length.
const TILE_HEIGHT: u32 = 1200;
/// A line this near a cut may have lost its accents or its tails.
const CUT_MARGIN: u32 = 20;
/// Enough for the tallest line to lie whole in one of two tiles.
const OVERLAP: u32 = marks::TALLEST + 2 * CUT_MARGIN;
/// Each thread may start an engine, which costs more than it saves beyond this.
const MOST_THREADS: usize = 4;

/// The lines of text on a screen. One that two tiles found is given once, and so is read once.
pub fn find_lines(image: &RgbImage) -> Vec<Area> {
    let screen = Area::of(image);
    let tops = (0..screen.bottom.saturating_sub(OVERLAP).max(1)).step_by((TILE_HEIGHT - OVERLAP) as usize);
    let tiles: Vec<Area> =
        tops.map(|top| Area { top, bottom: screen.bottom.min(top + TILE_HEIGHT), ..screen }).collect();
    let found = in_parallel(&tiles, |&tile| {
        let mut lines = lines::join(marks::find(image, tile));
        lines.retain(|line| {
            (tile.top == 0 || line.top >= tile.top + CUT_MARGIN)
                && (tile.bottom == screen.bottom || line.bottom + CUT_MARGIN <= tile.bottom)
        });
        lines
    });
    suppress_overlaps(found.concat(), 0.5, |line| (line.rect(), line.width() as f32))
}

/// Maps `items` on several threads, and keeps their order.
pub fn in_parallel<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS).min(items.len());
    let next = AtomicUsize::new(0);
    let share = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let mut done = thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(share)).collect();
        let mut done = share();
        for other in others {
            done.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, result)| result).collect()
}
