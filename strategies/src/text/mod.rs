//! Comparing text as a reader would.

mod normalise;

pub use normalise::{normalise, squash, words};
