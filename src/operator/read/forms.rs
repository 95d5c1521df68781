//! What a goal leaves unsaid about a form or a question: which button sends it, and which field a text is for.

use locum_strategies::page::text::mean_the_same;

use super::goal::NEGATIONS;
use super::moves::Move;
use super::page::Seen;
use super::rules::{Reader, Ruling, clicks, one_of, starts_with};
use super::words::{Word, lists, split};
use crate::operator::control::{Control, Kind};

/// First words of a button that sends a form which is no `<form>`.
const SENDS: &str = "submit send save add create apply ok continue next confirm search register go";

impl Reader {
    /// The buttons that send the form which was filled in, or that answer yes to a question which has just appeared.
    pub(super) fn senders<'a>(&self, seen: &Seen<'a>) -> Vec<Move<'a>> {
        let buttons = seen.all(|one| {
            let is_its =
                self.filled.as_ref().map_or(one.is_new || one.is_in_dialog, |filled| one.is_with(filled));
            is_its
                && matches!(one.kind, Kind::Button | Kind::Item)
                && one.is_worded
                && !one.is_in_row
                && !starts_with(one, Word::declines)
        });
        let those = |is_it: &dyn Fn(&Control) -> bool| {
            buttons.iter().copied().filter(|one| is_it(one)).collect::<Vec<_>>()
        };
        let choices = [
            those(&|one| self.filled.is_some() && one.submits).into_iter().take(1).collect(),
            those(&|one| {
                starts_with(one, |word| {
                    word.sends() || lists(SENDS, &word.key) || mean_the_same(&word.key, "log in")
                })
            }),
            those(&|one| one.kind == Kind::Button && (self.filled.is_none() || one.is_in_dialog)),
        ];
        let chosen = choices.into_iter().find(|buttons| !buttons.is_empty()).unwrap_or_default();
        clicks(if self.filled.is_some() { "the form's button" } else { "answer" }, chosen)
    }

    /// Sends the form, or answers the question, that an order or `--until` still waits for.
    pub(super) fn conclude<'a>(&self, seen: &Seen<'a>) -> Option<Ruling<'a>> {
        if self.until == Some(false) && self.goal.clause.is_empty()
            || (self.ordered.is_none() && self.until != Some(true))
        {
            return None;
        }
        // A switch that stands alone is in no form.
        self.filled
            .iter()
            .all(|it| it.kind.takes_text() || it.is_in_dialog || it.form.is_some())
            .then_some(())?;
        let mut senders = self.senders(seen);
        if self.filled.is_none() {
            let is_question = !seen.all(|one| one.is_new && starts_with(one, Word::declines)).is_empty()
                && seen.all(|one| one.is_new && one.kind.is_input() && !one.is_browsers()).is_empty();
            let repeats = |word: &Word| {
                self.ordered
                    .iter()
                    .flat_map(|label| split(label))
                    .any(|said| mean_the_same(&said.key, &word.key))
            };
            senders.retain(|one| {
                is_question
                    && one.control.is_some_and(|button| {
                        starts_with(button, |word| word.is("ok yes confirm") || repeats(word))
                    })
            });
        }
        senders
            .iter_mut()
            .for_each(|one| one.is_asked_for = self.ordered.is_some() && !self.progress.is_helped);
        one_of(senders)
    }

    /// What the clause says with no label: yes, no, or a text that only one field is left for.
    pub(super) fn implied<'a>(&self, seen: &Seen<'a>) -> Option<Ruling<'a>> {
        let goal = &self.goal;
        let answer = goal
            .open()
            .next()
            .filter(|_| !goal.has(NEGATIONS) && goal.open().skip(1).all(|at| !goal.words[at].is_name));
        let answers = match answer.map(|at| &goal.words[at]) {
            Some(word) if word.sends() => self.senders(seen),
            Some(word) if word.declines() && goal.open().count() == 1 => clicks(
                "answer",
                seen.all(|one| {
                    one.kind.is_pressed()
                        && (one.is_new || one.is_in_dialog)
                        && starts_with(one, Word::declines)
                }),
            ),
            _ => Vec::new(),
        };
        let answers = answers.into_iter().map(|one| Move { is_asked_for: true, ..one.using(answer) });
        let is_free = |one: &Control| !self.progress.touched.contains(&one.in_full());
        let is_of_form = |one: &Control| {
            self.ordered.is_some()
                && (one.is_new || self.filled.as_ref().is_some_and(|filled| one.is_with(filled)))
        };
        let typed = || {
            let run = goal.only_text(seen)?;
            let is_bare = goal.verb().is_some_and(|verb| {
                goal.words[verb].is("type enter write") && run == (verb + 1..goal.clause.end)
            });
            let mut fields = seen.all(|one| {
                is_free(one)
                    && one.kind == Kind::Field
                    && (is_bare || (is_of_form(one) && one.is_empty && !one.is_search))
            });
            if is_bare && fields.iter().any(|one| one.is_focused) {
                fields.retain(|one| one.is_focused);
            }
            let text = goal.written(run.clone());
            let is_sure = is_bare || (!seen.has_text(text) && text.parse::<f64>().is_err());
            let [field] = fields[..] else { return None };
            goal.typing("the one field", field, run).filter(|_| is_sure).map(Ruling::Do)
        };
        let listed = || {
            let lists = seen.all(|one| {
                is_free(one) && is_of_form(one) && one.kind == Kind::Dropdown && one.options.is_empty()
            });
            one_of(clicks("named list", lists)).filter(|_| self.unknown().next().is_some())
        };
        one_of(answers.collect()).or_else(typed).or_else(listed)
    }
}
