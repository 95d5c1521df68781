//! Noting the lines that a find came from, so that `locum fix` can change the one that ran.

use std::backtrace::Backtrace;
use std::collections::HashSet;
use std::path::Path;

use locum_strategies::key::Key;

use super::event::CallStack;
use super::journal::stacks::{self, FindStack, Frame};
use super::participant::Participant;

/// The most frames of one stack that are kept.
pub(crate) const MOST_FRAMES: usize = 32;
/// A test that makes up its locators could use any number of them.
const MOST_STACKS: usize = 10_000;

/// The stacks that one test has had written down.
#[derive(Default)]
pub(super) struct NotedStacks(HashSet<(Key, Vec<Frame>)>);

impl NotedStacks {
    /// Reading a process's symbols is slow, so that is done only for a find that `is_broken`.
    pub fn note(&mut self, participant: &Participant, key: &Key, stack: &CallStack, is_broken: bool) {
        let mut frames = match stack {
            CallStack::Sent(frames) => frames.clone(),
            CallStack::InProcess if is_broken => own_frames(&Backtrace::force_capture().to_string()),
            _ => return,
        };
        if frames.is_empty() || self.0.len() >= MOST_STACKS || !self.0.insert((key.clone(), frames.clone())) {
            return;
        }
        // The run may be read on another machine.
        let project = participant.config.project().canonicalize().unwrap_or_default();
        for frame in &mut frames {
            let path = Path::new(&frame.file).canonicalize().unwrap_or_else(|_| frame.file.clone().into());
            frame.file = path.strip_prefix(&project).unwrap_or(&path).to_string_lossy().replace('\\', "/");
        }
        if let Err(error) = stacks::write(&participant.shared.run, &FindStack { key: key.clone(), frames }) {
            participant.warn_of(&error);
        }
    }
}

/// The frames of a printed backtrace that are neither Rust's nor a dependency's.
fn own_frames(backtrace: &str) -> Vec<Frame> {
    let places = backtrace.lines().filter_map(|line| line.trim_start().strip_prefix("at "));
    let frames = places.filter_map(|place| {
        // The column is left out on some systems.
        let last = Frame::parse(place.trim_start_matches("./"))?;
        Some(Frame::parse(&last.file).unwrap_or(last))
    });
    let foreign = ["/rustc/", "/rustlib/", "/registry/src/", "/git/checkouts/"];
    frames.filter(|frame| !foreign.iter().any(|part| frame.file.contains(part))).take(MOST_FRAMES).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backtrace_gives_the_lines_of_the_suite() {
        let backtrace = "   0: thirtyfour::find::{{closure}}\n      at /home/a/.cargo/registry/src/x/find.rs:9:1\n\
            1: shop::click::{{closure}}\n      at ./tests/shop.rs:12:40\n   2: no_symbols\n\
            3: shop::pays::{{closure}}\n      at C:\\shop\\tests\\pay.rs:7\n\
            4: core::future::poll\n      at /rustc/abc/library/core/src/future.rs:133:9\n";
        let frame = |file: &str, line| Frame { file: file.to_owned(), line };
        assert_eq!(own_frames(backtrace), [frame("tests/shop.rs", 12), frame("C:/shop/tests/pay.rs", 7)]);
    }
}
