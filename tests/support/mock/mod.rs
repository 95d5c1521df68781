//! The real `locum proxy` between a plain client and a driver that misbehaves on request.

mod client;
mod message;
mod server;
mod stage;

pub use client::{Client, Running};
pub use message::Message;
pub use server::{Mock, Reply};
pub use stage::{LABELS, Stage};
