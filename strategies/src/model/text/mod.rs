//! Comparing text as a reader would.

mod identifier;
mod lexicon;
mod normalise;
mod wording;

pub(crate) use identifier::Identifier;
pub(crate) use lexicon::{are_opposites, is_date_word, is_elapsed_word, is_state_word, is_style_word};
pub use normalise::{normalise, squash, words};
pub(crate) use wording::{Relation, Wording, is_unspaced, overlap, tokens};
