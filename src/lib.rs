//! Self-healing locators for WebDriver tests that refuse rather than guess.

mod capture;
#[doc(hidden)]
pub mod cli;
mod config;
mod doctor;
mod error;
mod files;
mod fix;
mod journal;
mod key;
mod middleware;
#[cfg(test)]
mod properties;
mod proxy;
mod report;
mod review;
pub mod screen;
mod source;
mod store;
mod tune;
mod wire;
mod wrap;

pub use config::{Config, ConfigBuilder, Override};
pub use error::Error;
pub use locum_strategies::settings::{Mode, Settings};
pub use wrap::{pause, resume, wrap, wrap_with};
