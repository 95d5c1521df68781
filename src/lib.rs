//! Self-healing locators for WebDriver tests that refuse rather than guess.

#[doc(hidden)]
pub mod cli;
mod capture;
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
mod source;
pub mod screen;
mod store;
mod tune;
mod wire;
mod wrap;

pub use config::{Config, ConfigBuilder, Override};
pub use error::Error;
pub use locum_strategies::settings::{Mode, Settings};
pub use wrap::{pause, resume, wrap, wrap_with};
