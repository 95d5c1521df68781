//! Who is asking: one test, in one browser of a run.

use std::sync::Arc;

use locum_strategies::key::Key;
use locum_strategies::settings::Mode;

use super::event::Caller;
use super::journal::Event;
use super::journal::guess::RepairOrders;
use super::participant::Participant;
use crate::Error;

#[derive(Clone, Copy)]
pub(super) struct Asker<'a> {
    pub participant: &'a Arc<Participant>,
    /// The test's name, where it has one.
    pub test: Option<&'a str>,
    pub caller: Option<&'a Caller>,
    /// The mode that the browser asked for, in place of the settings'.
    pub mode: Option<Mode>,
    /// In a repair, what may be guessed.
    pub orders: Option<&'a RepairOrders>,
}

impl Asker<'_> {
    /// Whether each step is looked at, which is so only while recording or repairing.
    pub fn follows_steps(&self) -> bool {
        self.orders.is_some() || self.mode.unwrap_or(self.participant.config.settings().mode) == Mode::Record
    }

    /// Whether the test is over, and this is its clean-up.
    pub fn is_tearing_down(&self) -> bool {
        self.caller.is_some_and(|caller| caller.is_teardown)
    }

    /// Writes to the journal.
    pub fn note(&self, key: &Key, event: Event) -> Result<(), Error> {
        self.participant.note(key, self.test, self.caller, event)
    }

    /// The same, where a fault is only a warning.
    pub fn note_or_warn(&self, key: &Key, event: Event) {
        if let Err(error) = self.note(key, event) {
            self.participant.warn_of(&error);
        }
    }
}
