//! A miss that the test asserts. It is never healed, but its locator may be dead, and then the assertion cannot fail.

use locum_strategies::decision::Outcome;
use locum_strategies::settings::Mode;

use super::fault::Fault;
use super::find::Find;
use super::journal::Event;
use super::page::{IfChanged, Resolution};
use super::state::SessionState;

impl Find<'_> {
    pub async fn absent(&self, state: &mut SessionState) -> Result<(), Fault> {
        if self.mode == Mode::Record || self.worked_here {
            return Ok(());
        }
        let history = state.history(&self.key);
        if std::mem::replace(&mut history.is_absence_noted, true) {
            return Ok(());
        }
        let is_signalled = history.finding.is_some();
        self.note(Event::AssertedAbsent)?;
        // An element that was only ever on show is looked for by the tests that expect it.
        let store = &self.shared.store;
        let was_hidden =
            store.peek(&self.key)?.is_some_and(|it| it.variants.iter().any(|one| !one.was_always_shown()));
        if !was_hidden || is_signalled {
            return Ok(());
        }
        let decided = self.decide(store.load(&self.key)?.unwrap_or_default(), &[]).await?;
        if let Some(decided) = decided.filter(|decided| decided.decision().outcome == Outcome::Healed)
            && let Resolution::Found { suggestion, .. } =
                self.resolve(&decided, IfChanged::Proceed, None).await?
        {
            self.signal(state, decided, suggestion).await?;
        }
        Ok(())
    }
}
