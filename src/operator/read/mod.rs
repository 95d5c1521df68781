//! Reading a goal against the page, a step at a time. It is pure.
//!
//! A step accounts for some words of a clause. The clause is done when no word that matters is left.

mod forms;
mod goal;
mod moves;
mod naming;
mod offers;
mod page;
mod rules;
#[cfg(test)]
mod tests;
mod values;
mod ways;
mod words;

pub(super) use self::goal::Goal;
pub(super) use self::moves::Move;
pub(super) use self::page::Seen;
pub(super) use self::rules::{Reader, Ruling};
