//! Mending a suite after a redesign: what its steps say of each guess, and what to try next.
//!
//! The engine makes the guesses. This module reads them from the journal, with the tests' results.

mod attempt;
mod brief;
mod lists;
mod need;
mod record;
mod rounds;
mod text;

pub(crate) use attempt::TestName;
pub(crate) use brief::Brief;
pub(crate) use lists::Lists;
pub(crate) use rounds::Rounds;
