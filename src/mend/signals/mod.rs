//! What a run came to, read from its journals. Every command that follows a run starts from these types.

mod absence;
mod decided_by;
mod error;
mod place;
mod repair;
mod run;
mod signal;
mod source_line;
mod spelling;
mod standing;
mod suite_command;
mod tally;
mod verdict;

pub(crate) use decided_by::DecidedBy;
pub(crate) use error::RunError;
pub(crate) use place::Place;
pub(crate) use repair::{RepairRecord, RepairedTest};
pub(crate) use run::Run;
pub(crate) use signal::Signal;
pub(crate) use source_line::source_line;
pub(crate) use spelling::{Respelling, Writing};
pub(crate) use standing::Standing;
pub(crate) use suite_command::keep_suite_command;
pub(crate) use verdict::Verdict;
