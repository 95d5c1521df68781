//! How fit a suggestion is to be committed. The two locators alone tell, so any journal can be graded.

use serde::Serialize;

use super::cause::causes_of;
use super::outline::Outline;
use crate::locator::{Axis, Comparison, Locator, Step, Test};
use crate::page::text::tokens;

/// The attributes by which the platform tells a state.
pub(super) const STATES: [&str; 5] =
    ["aria-selected", "aria-current", "aria-pressed", "aria-checked", "aria-expanded"];

/// How well a suggestion can be expected to last, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    /// It names a key, or is the user's own locator in the new release's spelling.
    Strong,
    /// It rests on a wording, a class, an address or a caption.
    Fair,
    /// It has a [`Weakness`], and a person should write a better one.
    Weak,
}

/// Why a suggestion is weak.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Weakness {
    /// It counts elements, or walks down from the root.
    Path,
    /// The old locator asked for the state that this word names, and it does not.
    LostState(String),
}

impl Grade {
    /// The grade of `new` as a replacement for `old`.
    pub fn of(old: &Locator, new: &Locator) -> Self {
        if Weakness::of(old, new).is_some() {
            return Self::Weak;
        }
        let causes = causes_of(old, new);
        let is_respelt = !causes.is_empty() && causes.iter().all(|cause| cause.is_respelling);
        let is_keyed = matches!(new.using.as_str(), "id" | "accessibility id")
            || Outline::of(new).is_some_and(|outline| outline.pick.is_none() && names_a_key(outline.last()));
        if is_respelt || is_keyed { Self::Strong } else { Self::Fair }
    }
}

impl Weakness {
    /// What makes `new` a weak replacement for `old`, if anything does.
    pub fn of(old: &Locator, new: &Locator) -> Option<Self> {
        let before = Outline::of(old);
        if Outline::of(new).is_some_and(|now| is_path(&now, before.as_ref())) {
            return Some(Self::Path);
        }
        let (before, said) = (before?, tokens(&new.value));
        // A release may have another word for the same state.
        let asked = Outline::of(new).map_or(0, |now| now.states().count());
        let is_kept = asked >= before.states().count() || STATES.iter().any(|name| new.value.contains(name));
        before
            .states()
            .map(|(_, state)| state)
            .find(|state| !is_kept && !said.contains(state))
            .map(Self::LostState)
    }
}

/// Whether `old` asks for a state, and `new` asks for it by the same word.
pub fn keeps_state(old: &Locator, new: &Locator) -> bool {
    let states = |locator| {
        Outline::of(locator).iter().flat_map(Outline::states).map(|(_, word)| word).collect::<Vec<_>>()
    };
    let (then, now) = (states(old), states(new));
    !then.is_empty() && then == now
}

/// One count that the user wrote, such as a row's second cell, makes no path.
fn is_path(now: &Outline<'_>, before: Option<&Outline<'_>>) -> bool {
    let own_counts =
        before.filter(|before| before.steps.len() == now.steps.len()).map_or(0, Outline::positions);
    let says_something = |step: &Step| step.tests().any(|test| !matches!(test, Test::Position(_)));
    let walks = now.pick.is_some() || now.steps.iter().any(|step| step.axis == Axis::Child);
    let picks_anew =
        now.pick.is_some_and(|place| place > 1) && now.pick != before.and_then(|before| before.pick);
    now.positions() > own_counts.min(1) || picks_anew || (walks && !now.steps.iter().any(says_something))
}

fn names_a_key(step: &Step) -> bool {
    let whole = step.conditions().filter(|condition| condition.comparison == Comparison::Equals);
    // A key such as `b2` says nothing, and was most likely counted out.
    let mut names = whole
        .filter(|one| !tokens(&one.value).is_empty() || !one.value.contains(char::is_numeric))
        .filter_map(|one| one.attribute_name());
    names.any(|name| matches!(name, "id" | "name" | "resource-id") || name.starts_with("data-"))
}

impl std::fmt::Display for Grade {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

impl std::fmt::Display for Weakness {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Path => formatter.write_str("it is a path of positions"),
            Self::LostState(state) => write!(formatter, "it no longer asks for the state `{state}`"),
        }
    }
}
