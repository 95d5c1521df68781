//! The gate's rules, on small pages and with no pictures.
//!
//! `it=""` marks what the locator found before a release, and what it must be healed to after.
//! Where nothing is marked after, it must be refused. Each row names the rule that must decide.

mod drift;
mod identity;
mod life;
mod lists;
mod page;
mod playwright;
mod proposals;
mod suggestions;
mod waits;
