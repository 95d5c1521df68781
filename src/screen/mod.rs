//! Finds, clicks and waits for what has no locator, by its text, its picture or its look.
//!
//! ```no_run
//! use locum::screen::{ScreenQueryable, Target};
//! # async fn test(driver: thirtyfour::WebDriver) -> thirtyfour::error::WebDriverResult<()> {
//! driver.on_screen("Edit").right_of("Invoice 1042").click().await?;
//! driver.on_screen(Target::image(std::fs::read("icons/save.png")?)).click().await?;
//! driver.on_screen(Target::control("field")).below("Email").send_keys("ann@example.org").await?;
//! driver.on_screen("Saving").wait_until_absent().await?;
//! # Ok(()) }
//! ```
//!
//! Other clients reach the same through the proxy, as the strategies `-locum text`, `-locum image`,
//! `-locum control` and `-locum icon`.

pub(crate) mod captions;
mod commands;
mod error;
mod finder;
pub(crate) mod keyboard;
mod matching;
pub(crate) mod pointer;
mod query;
mod search;
mod selector;

pub(crate) use commands::ScreenCommands;
pub use error::ScreenError;
pub(crate) use finder::locate;
pub use locum_strategies::page::geometry::Rect;
pub(crate) use matching::read;
pub use query::{ScreenMatch, ScreenQuery, ScreenQueryable};
pub use search::Target;
