//! The decision core of locum. **It is internal**: depend on the `locum` crate.
//!
//! Any item here may change or go in any release, and `locum` pins this crate's exact version. Only
//! what `locum` itself exports is promised to keep working.
//!
//! Nothing here knows of browsers, files, clocks or async. A decision is a function of a
//! baseline, a scene and the settings, so any decision can be replayed offline.
//!
//! [`record`] turns an element that a locator found into a [baseline]. When the
//! locator later misses, [`chain::decide`] aligns the recorded view with the page, has each link score the
//! candidates, and one gate decides.

mod align;
pub mod baseline;
pub mod case;
pub mod chain;
mod changes;
pub mod decision;
mod digest;
pub mod doubts;
pub mod fit;
mod gate;
pub mod key;
mod links;
pub mod locator;
#[cfg(test)]
mod native_tests;
mod outline;
pub mod page;
pub mod page_reader;
pub mod pattern;
#[cfg(test)]
mod properties;
pub mod record;
mod rule;
pub mod settings;
pub mod suggest;
pub mod trace;
pub mod vision;

pub use align::PreparedScene;
pub use changes::changes;
pub use digest::digest;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
