//! Deciding saved cases again, with no browser: to explain a decision, to try other settings, and
//! to fit the weights to a project's verdicts.

mod cached_case;
mod edit;
mod evaluate;
mod example;
mod explain;
mod fit;
mod replay;
mod sensitivity;
#[cfg(test)]
mod tests;
mod tunable;

pub(crate) use edit::write_values;
pub(crate) use evaluate::{FitResult, hold_out, too_few};
pub(crate) use example::{Example, WRONG_COST};
pub(crate) use explain::Explanation;
pub(crate) use replay::Replay;
