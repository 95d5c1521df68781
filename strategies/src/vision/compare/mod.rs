//! Comparing two pictures. There are two questions, and each has one answer here.
//!
//! A [`Pattern`] says whether a place shows the very same picture, colours and all. An [`Ink`] says
//! whether two elements bear the same drawing, at any size and in any theme.

mod colours;
mod drawing;
mod pattern;

pub(crate) use colours::is_recoloured;
pub(crate) use drawing::Ink;
pub(crate) use pattern::Pattern;
