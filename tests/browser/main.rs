//! locum in a real browser: Chromium, or Firefox when `LOCUM_TEST_BROWSER` is `firefox`.

pub mod harness;

mod rig;
mod tuning;
mod screen;
