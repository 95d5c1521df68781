//! locum in a real browser: Chromium, or Firefox when `LOCUM_TEST_BROWSER` is `firefox`.

pub mod harness;

mod changes;
mod commands;
mod committed;
mod controls;
mod css_claims;
mod dialogs;
mod finds;
mod frames;
mod html_report;
mod lifecycle;
mod modes;
mod other_origins;
mod page_faults;
mod proxied;
mod rig;
mod screen;
mod secrets;
mod shared_run;
mod side_channel;
mod transparency;
mod tuning;
mod verdicts;
mod waits;
mod whole_loop;
