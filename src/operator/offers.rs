//! The actions that a model may pick from, where the rules cannot decide.

use std::cmp::Reverse;

use locum_strategies::page::text::words;

use super::control::{Control, Kind, quoted};
use super::goal::values_in;
use super::rules::allows;
use super::step::{Action, Step};

/// A small model loses its way in a longer list.
const MOST: usize = 30;
/// Words that start alike for this long count as one, such as "order" and "orders".
const STEM: usize = 4;

/// One thing that could be done.
pub(super) struct Offer<'a> {
    pub description: String,
    pub action: Action,
    pub control: &'a Control,
}

/// An action in words.
pub(super) fn describe(action: &Action, control: Option<&str>) -> String {
    let control = control.unwrap_or_default();
    match action {
        Action::Click => format!("click {control}"),
        Action::Type(text) => format!("type {} into {control}", quoted(text)),
        Action::Choose(option) => format!("choose {} in {control}", quoted(option)),
        Action::Press(key) => format!("press {key:?}"),
        Action::Scroll => "scroll down".into(),
        Action::Wait(check) => format!("wait until {check}"),
    }
}

/// What is safe to do for a clause and has not been tried, nearest to its words first. Text to type is the clause's own.
pub(super) fn offers<'a>(
    clause: &str,
    until: &str,
    controls: &'a [Control],
    is_tried: impl Fn(&str) -> bool,
) -> Vec<Offer<'a>> {
    let values = values_in(clause);
    let mut offers = Vec::new();
    for control in controls
        .iter()
        .filter(|one| one.kind != Kind::Text && !one.name().is_empty() && !one.leaves && allows(clause, one))
    {
        let is_alike = |other: &&Control| other.kind == control.kind && other.name() == control.name();
        let is_twin = |other: &&Control| {
            is_alike(other) && (other.destination.is_none() || other.destination != control.destination)
        };
        let has_twin =
            controls.iter().filter(|other| !std::ptr::eq(*other, control)).any(|other| is_twin(&other));
        if has_twin
            && controls.iter().filter(is_alike).filter(|other| other.context == control.context).count() > 1
        {
            continue;
        }
        let name = if has_twin { control.in_full() } else { control.to_string() };
        let actions: Vec<Action> = match control.kind {
            kind if kind.takes_text() => values.iter().cloned().map(Action::Type).collect(),
            _ if control.options.is_empty() => vec![Action::Click],
            _ => control.options.iter().cloned().map(Action::Choose).collect(),
        };
        offers.extend(actions.into_iter().map(|action| Offer {
            description: describe(&action, Some(&name)),
            action,
            control,
        }));
    }
    let stems = |text: &str| {
        words(text)
            .into_iter()
            .filter(|word| word.len() >= STEM)
            .map(|word| word.chars().take(STEM).collect())
            .collect::<Vec<String>>()
    };
    let wanted = stems(&format!("{clause} {until}"));
    let mut seen = std::collections::HashSet::new();
    offers.retain(|offer| !is_tried(&offer.description) && seen.insert(offer.description.clone()));
    offers.sort_by_cached_key(|offer| {
        let option = if let Action::Choose(option) = &offer.action { option } else { "" };
        let shared = stems(&format!("{} {option}", offer.control.name()))
            .iter()
            .filter(|stem| wanted.contains(stem))
            .count();
        Reverse((shared, offer.control.is_new))
    });
    offers.truncate(MOST);
    offers
}

/// What a model is told, besides the offers.
pub(super) fn question(goal: &str, until: &str, steps: &[Step]) -> String {
    let done: String = steps.iter().map(|step| format!("\n- {}", step.description)).collect();
    let done = if done.is_empty() { " nothing" } else { &done };
    format!(
        "A tester is using a web page.\nGoal: {goal}\nIt is reached when the page shows: {until}\nDone so far:{done}\nWhich action comes next?"
    )
}
