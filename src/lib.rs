//! Self-healing locators for WebDriver tests that refuse rather than guess.

#[doc(hidden)]
pub mod cli;
