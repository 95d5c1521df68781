//! The steps that a model may pick from, where the rules cannot read a clause. They are all safe to take.

use std::cmp::Reverse;

use super::moves::Move;
use super::naming::Naming;
use super::page::Seen;
use super::rules::Reader;
use crate::operator::control::{Control, Kind};
use crate::operator::step::Action;

/// A small model loses its way in a longer list.
const MOST: usize = 24;

impl Reader {
    /// Each with its description, nearest to the clause's words first. A text to type is the clause's own.
    pub fn offers<'a>(&self, seen: &Seen<'a>) -> Vec<(String, Move<'a>)> {
        let goal = &self.goal;
        let (among, runs) = (Vec::from_iter(goal.clause.clone()), goal.runs(seen));
        let mut offers = Vec::new();
        let is_offered = |one: &Control| {
            let is_new = !self.progress.touched.contains(&one.in_full())
                && (one.kind != Kind::Tab || one.is_on != Some(true));
            is_new && one.kind != Kind::Text && !one.name().is_empty() && !one.leaves && goal.allows(one)
        };
        for control in seen.all(is_offered) {
            let mut naming = goal.pair(control.name(), &among).unwrap_or_default();
            goal.add_row(control, &among, &mut naming);
            let has_twin =
                seen.all(|other| other.kind == control.kind && other.name() == control.name()).len() > 1;
            if control.is_in_row && has_twin && !naming.has_row {
                continue;
            }
            let act = |action| Move::new("model", action, control);
            let choose = |text: &String| {
                let Naming { label, score, .. } = goal.pair(text, &among).unwrap_or_default();
                Move { score, ..act(Action::Choose(text.clone())).using(label) }
            };
            let moves: Vec<Move<'a>> = match control.kind {
                // A secret goes only where the goal puts it.
                Kind::Password => Vec::new(),
                kind if kind.takes_text() => {
                    runs.iter().filter_map(|run| goal.typing("model", control, run.clone())).collect()
                }
                _ if control.options.is_empty() => vec![act(Action::Click).using(goal.switching())],
                _ => control.options.iter().map(choose).collect(),
            };
            let name = if has_twin { control.in_full() } else { control.to_string() };
            offers.extend(moves.into_iter().filter_map(|one| {
                let description = one.action.as_ref()?.described(&name);
                Some((
                    description,
                    Move {
                        score: one.score + naming.score,
                        is_asked_for: true,
                        ..one.using(naming.places())
                    },
                ))
            }));
        }
        offers
            .sort_by_key(|(_, one)| Reverse((one.score, one.control.is_some_and(|control| control.is_new))));
        let mut listed = std::collections::HashSet::new();
        offers.retain(|(description, _)| listed.insert(description.clone()));
        offers.truncate(MOST);
        offers
    }
}
