//! What follows a run: reading its signals, judging them, and changing tests and settings.

pub(crate) mod fix;
pub(crate) mod repair;
pub(crate) mod review;
pub(crate) mod runners;
pub(crate) mod signals;
pub(crate) mod source;
pub(crate) mod tune;
pub(crate) mod user_file;
