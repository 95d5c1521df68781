//! What a page or an app's screen shows: as it was captured, and as a user sees it.

pub mod description;
pub mod geometry;
pub mod native;
pub mod picture;
pub mod scene;
mod scripts;
pub mod text;
pub mod view;

pub use scripts::script_holds;
