//! Paying a heal off: rewriting its locator in the sources, and moving its baseline along.

mod annotate;
mod moves;
mod obstacle;
mod patch;
mod plan;
mod planner;
pub(crate) mod prune;
mod search;
mod target;
mod uses;

pub(crate) use annotate::annotate;
pub(crate) use plan::Plan;
pub(crate) use planner::{Change, Skipped};
pub(crate) use uses::Weak;
