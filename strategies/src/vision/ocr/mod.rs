//! From pixels to words: shapes, runs, ink, Tesseract.

mod area;
mod badge;
mod colour;
mod engine;
mod ink;
mod line;
mod memory;
mod patch;
mod runs;
mod shapes;

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use image::{GrayImage, RgbImage};

use self::area::Area;
use self::engine::Engine;
pub use self::memory::Memory;
use self::runs::InkRun;
use super::{ReadError, Reading, Word};
use crate::page::geometry::suppress_overlaps;

/// The rows that one tile answers for. It also sees enough of its neighbours to finish any letter.
const TILE_HEIGHT: i32 = 1024;
/// Each thread has an engine, which takes about 30 MB.
const MOST_THREADS: usize = 4;

/// Reads a small picture, such as a button or a caption, on this thread. The words come in reading order.
///
/// `languages` are Tesseract's names, such as `eng` and `deu`. None means English.
pub fn read_crop(image: &RgbImage, languages: &[String]) -> Result<Vec<Word>, ReadError> {
    Ok(read(image, languages, &Memory::default(), 1)?.words().cloned().collect())
}

/// Reads a whole screen, on several threads. `languages` are as for [`read_crop`].
pub fn read_screen(image: &RgbImage, languages: &[String]) -> Result<Reading, ReadError> {
    Memory::default().read_screen(image, languages)
}

fn all_threads() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS)
}

fn read(
    image: &RgbImage,
    languages: &[String],
    memory: &Memory,
    threads: usize,
) -> Result<Reading, ReadError> {
    if image.is_empty() {
        return Ok(Reading::default());
    }
    let tops: Vec<i32> = (0..image.height() as i32).step_by(TILE_HEIGHT as usize).collect();
    let runs = thread::scope(|scope| {
        // An engine takes as long to start as the runs take to find. If it fails, it fails again below.
        if threads > 1 {
            scope.spawn(|| Engine::with(languages, |_| Ok(())));
        }
        share(&tops, threads, |tops| Ok(tops.flat_map(|&top| runs_in_tile(image, top)).collect()))
    })?;
    let runs = suppress_overlaps(runs, 0.5, |run| (run.area.rect(), run.area.width() as f32));
    let words = share(&runs, threads, |runs| {
        Engine::with(languages, |engine| {
            let mut recognise = |line: &GrayImage| memory.recall(line, languages, || engine.read_line(line));
            let mut words = Vec::new();
            for run in runs {
                words.extend(line::read(&mut recognise, image, run)?);
            }
            Ok(words)
        })
    })?;
    Ok(Reading::new(suppress_overlaps(words, 0.5, |word| (word.rect, word.confidence))))
}

fn runs_in_tile(image: &RgbImage, top: i32) -> Vec<InkRun> {
    let whole = Area::of_size(image.dimensions());
    let own = Area { top, bottom: top + TILE_HEIGHT, ..whole };
    let mut runs = runs::find(image, shapes::find(image, own.grown(shapes::TALLEST_LETTER).within(whole)));
    runs.retain(|run| run.area.shared_rows(own) > 0);
    runs
}

/// Runs `work` on up to `threads` threads, which draw their items from one queue.
fn share<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&mut dyn Iterator<Item = &T>) -> Result<Vec<R>, ReadError> + Sync,
) -> Result<Vec<R>, ReadError> {
    let taken = AtomicUsize::new(0);
    let work = || work(&mut std::iter::from_fn(|| items.get(taken.fetch_add(1, Ordering::Relaxed))));
    thread::scope(|scope| {
        let others: Vec<_> = (1..threads.min(items.len())).map(|_| scope.spawn(work)).collect();
        let mut results = work()?;
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(results)
    })
}
