//! Observing how a live element stands to a recorded one. Nothing here decides.

pub(crate) mod changes;
pub(crate) mod likeness;
