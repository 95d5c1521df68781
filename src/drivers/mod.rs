//! What stands between a test and its driver. It translates, and decides nothing.

mod appium;
mod document;
#[cfg(feature = "cli")]
pub(crate) mod playwright;
pub(crate) mod webdriver;
