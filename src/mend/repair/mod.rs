//! Mending a suite after a redesign: what its tests say of each guess, and what to try next.
//!
//! The middleware makes the guesses. This module reads them from the journal, with the tests' results.

mod bearing;
mod lists;
mod rounds;
mod text;

pub(crate) use lists::Lists;
pub(crate) use rounds::{Rounds, TestName};
