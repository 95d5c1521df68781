//! Where to look when nothing in view fits a clause.

use locum_strategies::page::text::{is_destructive, mean_the_same};

use super::goal::Places;
use super::moves::Move;
use super::naming::Naming;
use super::page::Seen;
use super::rules::{Reader, Ruling, clicks, one_of, starts_with};
use crate::operator::control::{Control, Kind};
use crate::operator::step::{Action, Key};

/// The most tabs that are looked behind for one clause.
const MOST_TABS: usize = 6;

impl Reader {
    /// A way to more controls that changes nothing in the application, as a person would try.
    pub(super) fn stuck<'a>(&self, seen: &Seen<'a>) -> Ruling<'a> {
        let (goal, progress) = (&self.goal, &self.progress);
        let untried = |is_it: &dyn Fn(&Control) -> bool| {
            seen.all(|one| is_it(one) && !progress.touched.contains(&one.in_full()))
        };
        let among: Places =
            goal.unused().chain(goal.subject.iter().copied().filter(|_| goal.has("it its them"))).collect();
        let in_the_row = |rule, controls: Vec<&'a Control>| {
            let moves = controls.into_iter().filter_map(|control| {
                let mut row = Naming::default();
                goal.add_row(control, &among, &mut row);
                row.has_row.then(|| Move {
                    score: row.score,
                    subject: row.rest.clone(),
                    ..Move::new(rule, Action::Click, control).using(row.rest)
                })
            });
            let Ruling::Do(one) = one_of(moves.collect())? else { return None };
            Some(one)
        };
        let greets =
            goal.used.is_empty() || seen.controls.iter().all(|one| one.is_new) && self.ordered.is_none();
        let greets = greets && seen.controls.iter().all(|one| one.is_in_dialog && !one.kind.is_input());
        let closer = || {
            clicks("dialog in the way", untried(&|one| greets && mean_the_same(one.name(), "close"))).pop()
        };
        let is_change =
            goal.has("to") && !goal.verb().is_some_and(|verb| is_destructive(&goal.words[verb].key));
        let editor = || {
            in_the_row(
                "the row's editor",
                untried(&|one| {
                    is_change
                        && one.is_in_row
                        && one.kind.is_pressed()
                        && starts_with(one, |word| word.is("edit pencil"))
                }),
            )
        };
        let menu = || in_the_row("behind a menu", untried(&|one| one.is_in_row && one.opens_menu));
        // A list that has no role is known by the text before it.
        let list = || {
            let is_captioned = |one: &Control| {
                goal.pair(&one.caption, &among).filter(|it| it.is_whole && goal.has("choose select pick set"))
            };
            let [list] = untried(&|one| {
                one.kind.is_pressed() && !one.is_destructive && is_captioned(one).is_some()
            })[..] else {
                return None;
            };
            Some(Move::new("named list", Action::Click, list).using(is_captioned(list)?.label))
        };
        // From the last, so that it ends on the first.
        let tabs = untried(&|one| one.kind == Kind::Tab && one.is_on == Some(false) && !one.is_destructive);
        let tab =
            || clicks("behind a tab", tabs).pop().filter(|_| seen.of_kind(Kind::Tab).len() <= MOST_TABS);
        let back = progress
            .menu
            .clone()
            .map(|row| Move::new("back out", Action::Press(Key::Escape), None).using(row));
        let way = (!progress.has_acted)
            .then(|| back.or_else(closer).or_else(editor).or_else(menu).or_else(list).or_else(tab))
            .flatten();
        let names_a_field = || {
            seen.controls.iter().any(|one| {
                one.kind.takes_text()
                    && goal.naming(one).is_some_and(|it| {
                        it.is_whole && it.label.iter().any(|at| goal.open().any(|open| open == *at))
                    })
            })
        };
        match way {
            _ if (goal.has("type enter write set search") || progress.has_filled) && names_a_field() => {
                Ruling::Unsure
            }
            way => Ruling::NoMatch(way),
        }
    }
}
