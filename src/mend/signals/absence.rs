//! The assertions of absence that can no longer fail, as their locators would match nothing whatever the page showed.

use locum_strategies::key::Key;
use locum_strategies::locator::playwright::{USING, links};

use super::signal::Signal;

/// A passing assertion that a key's element is absent, with its line or else its test.
pub(super) type Absence = (Key, Option<String>);

/// Tells each signal of the assertions that broke with it.
pub(super) fn mark_dead(signals: &mut [Signal], absences: &[Absence]) {
    for signal in signals {
        let dead = absences.iter().filter(|(key, _)| *key == signal.key || is_in_lost_box(key, signal));
        let told = |(key, place): &Absence| {
            let place = place.as_deref().unwrap_or("a test");
            format!("{place} asserts that {} is absent, which can no longer fail", key.locator)
        };
        signal.dead_assertions = dead.map(told).collect();
        signal.dead_assertions.sort();
        signal.dead_assertions.dedup();
    }
}

/// Whether a chain starts as a signal's does, up to a link that the signal's new locator has dropped.
fn is_in_lost_box(key: &Key, signal: &Signal) -> bool {
    let Some(new) = signal.offer().filter(|new| new.using == USING && key.page == signal.key.page) else {
        return false;
    };
    let (old, new) = (links(&signal.key.locator.value), links(&new.value));
    let lost = old.iter().position(|link| !new.contains(link));
    lost.is_some_and(|lost| links(&key.locator.value).starts_with(&old[..=lost]))
}
