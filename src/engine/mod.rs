//! What locum does while a test runs: it records, heals and guesses.
//!
//! A driver tells a [`Session`] of each find and each other [`Event`], and lends it a [`Page`] to look at. The engine
//! answers a find with a [`Verdict`], and knows nothing of any protocol.

mod absence;
mod asker;
mod call_stack;
mod consequences;
mod decide;
mod event;
pub(crate) mod excerpt;
mod fault;
mod find;
mod guessing;
mod heals;
mod hit;
mod illustrate;
pub(crate) mod journal;
mod live_page;
mod look;
mod lookup;
mod miss;
mod misses;
mod named;
mod optional;
mod ordering;
mod page;
mod participant;
mod quick_name;
mod reasons;
mod scopes;
mod screenshot;
mod session;
mod shared;
mod state;
mod steps;
pub(crate) mod store;
mod summary;
pub(crate) mod test_name;
#[cfg(test)]
mod tests;
mod traffic;
mod trial;
mod uses;
mod worker;

pub(crate) use call_stack::MOST_FRAMES;
pub(crate) use event::{CallStack, Caller, Element, Event, FindRequest, Intent, Verdict};
pub(crate) use fault::Fault;
pub(crate) use guessing::WITHHELD;
pub(crate) use page::{
    Capture, ChosenNodes, EncodedImage, Extent, Fingerprint, IfChanged, Page, QuickCheck, Resolution,
    Scripts, Watch,
};
pub(crate) use participant::{Participant, printable, without_secrets};
pub(crate) use screenshot::{SceneScreenshot, shows_only};
pub(crate) use session::Session;
pub(crate) use traffic::Traffic;
