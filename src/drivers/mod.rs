//! What stands between a test and its driver. It translates, and decides nothing.

mod appium;
pub(crate) mod webdriver;
