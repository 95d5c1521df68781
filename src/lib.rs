//! Self-healing locators for WebDriver tests that refuse rather than guess.
//!
//! ```no_run
//! # use thirtyfour::prelude::*;
//! # async fn test() -> WebDriverResult<()> {
//! let driver = WebDriver::new("http://localhost:9515", DesiredCapabilities::chrome()).await?;
//! let driver = locum::wrap(driver).await?;
//!
//! // While this matches, locum records what it means. When it misses, locum looks for that element.
//! driver.find(By::Id("buy")).await?.click().await?;
//! driver.quit().await
//! # }
//! ```
//!
//! A find that matches leaves a baseline under `.locum/baselines/`, which you commit. A find that
//! misses gets the recorded element if it is still there and cannot be taken for another. Otherwise it
//! fails as usual, with the reason. Either way it leaves a signal, which `locum report` shows and
//! `locum fix` turns into a change to the test.
//!
//! | `LOCUM_MODE` | Does |
//! | --- | --- |
//! | `heal` (default) | heals, and records what has no baseline |
//! | `strict` | fails, with the suggested locator in the message |
//! | `record` | refreshes the baselines, and never heals |
//! | `off` | nothing |
//!
//! - [`wrap`] takes its settings from `locum.toml` and the environment, and [`wrap_with`] from a [`Config`].
//! - [`start`] starts the browser too, and then no dialog of a page can be lost to locum's own commands.
//! - [`pause`] and [`resume`] leave some steps to the driver alone.
//! - [`screen`] finds, clicks and waits by text or picture, where there is no locator.
//!
//! # Features
//!
//! | Feature | Links | Adds |
//! | --- | --- | --- |
//! | `opencv` (default) | OpenCV 4 | healing an element that moved by its picture, and finding by picture |
//! | `tesseract` (default) | Tesseract 5 | healing by painted text, and finding by text |
//! | `detector` (default) | | healing an icon that was redrawn, and finding a control by its kind |
//! | `vision` (default) | | all three of those |
//! | `cli` (default) | | the `locum` command. A suite does not need it. |

// The command reads what the library writes, and both halves of a format stay in one file.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod config;
mod detection;
#[cfg(feature = "cli")]
mod doctor;
mod drivers;
mod engine;
mod error;
mod files;
mod http_client;
mod language_model;
#[cfg(feature = "cli")]
mod mend;
#[cfg(feature = "cli")]
mod operator;
#[cfg(test)]
mod properties;
#[cfg(feature = "cli")]
mod report;
pub mod screen;
mod text;

pub use config::{Config, ConfigBuilder, Override};
pub use drivers::webdriver::thirtyfour::{pause, resume, start, start_with, wrap, wrap_with};
pub use error::Error;
pub use locum_strategies::settings::{Mode, Settings};
