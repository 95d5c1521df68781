//! Comparing text as a reader would.

mod lexicon;
mod normalise;
mod wording;

pub(crate) use lexicon::{are_opposites, is_state_word};
pub use normalise::{normalise, squash, words};
pub(crate) use wording::{Relation, Wording, overlap, tokens};
