//! The decision core of locum.
//!
//! Nothing here knows of browsers, files, clocks or async. A decision is a function of a
//! baseline, a scene and the settings, so any decision can be replayed offline.

pub mod geometry;
pub mod reader;
pub mod text;
