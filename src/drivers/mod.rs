//! What stands between a test and its driver. It translates, and decides nothing.

pub(crate) mod webdriver;
