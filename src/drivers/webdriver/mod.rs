//! WebDriver: its commands become the engine's events, and the engine's verdicts become its answers.
//!
//! A test's commands arrive through [`thirtyfour`] or the proxy, and both hand them to a [`session::Session`].

mod dialogs;
mod events;
mod frame;
pub(crate) mod kind;
pub(crate) mod page;
pub(crate) mod page_image;
mod postponed;
#[cfg(feature = "cli")]
pub(crate) mod proxy;
pub(crate) mod references;
pub(crate) mod screenshot;
mod session;
mod side_channel;
#[cfg(feature = "cli")]
pub(crate) mod stand_in;
#[cfg(test)]
mod tests;
pub(crate) mod thirtyfour;
pub(crate) mod viewport;
pub(crate) mod wire;
