//! What a run came to, read from its journals. Every command that follows a run starts from these types.

mod absence;
mod decided_by;
mod error;
mod place;
mod run;
mod signal;
mod spelling;
mod tally;
mod verdict;

pub(crate) use decided_by::DecidedBy;
pub(crate) use error::RunError;
pub(crate) use place::Place;
pub(crate) use run::Run;
pub(crate) use signal::Signal;
pub(crate) use spelling::{Respelling, Writing};
pub(crate) use verdict::Verdict;
