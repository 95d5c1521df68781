//! locum in a real browser: Chromium, or Firefox when `LOCUM_TEST_BROWSER` is `firefox`.

pub mod harness;

mod changes;
mod commands;
mod finds;
mod lifecycle;
mod modes;
mod rig;
mod tuning;
mod screen;
mod waits;
mod page_faults;
mod proxied;
mod html_report;
mod rig;
mod verdicts;
mod whole_loop;
