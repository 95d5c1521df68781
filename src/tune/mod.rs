//! Deciding saved cases again, with no browser: to explain a decision, to try other settings, and
//! to fit the weights to a project's verdicts.

mod edit;
mod example;
mod explain;
mod fit;
mod knob;
mod lever;
mod rehearsal;
mod replay;
mod study;
#[cfg(test)]
mod tests;

pub(crate) use edit::write_values;
pub(crate) use example::{Example, WRONG_COST};
pub(crate) use explain::Explanation;
pub(crate) use fit::Step;
pub(crate) use replay::Replay;
pub(crate) use study::{Study, hold_out, too_few};
