//! Which words of a clause are a text to type. Where it is not plain where a text starts and ends, there is none.

use std::ops::Range;

use super::goal::{Goal, TYPING};
use super::naming::Naming;
use super::page::Seen;
use crate::operator::control::{Control, Kind};

/// Words of a request to sign in that are neither the user nor the password.
const CREDENTIALS: &str = "user username name email login account password token using /";
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

type Run = Range<usize>;

impl Goal {
    /// The text that starts at a word: a quotation, or all up to a word of grammar or another field's label.
    fn run_from(&self, start: usize, seen: &Seen<'_>) -> Run {
        let first = &self.words[start];
        let ends = |&at: &usize| {
            let word = &self.words[at];
            let is_label =
                seen.is_input_label(word) && (at + 1 < self.clause.end || first.is_name != word.is_name);
            let is_sort = first.is_name && !word.is_name && start > 0 && self.words[start - 1].is("the");
            match first.is_literal {
                true => word.span != first.span,
                false => {
                    word.is_grammar() || word.is_literal || self.used.contains(&at) || is_label || is_sort
                }
            }
        };
        start..(start + 1..self.clause.end).find(ends).unwrap_or(self.clause.end)
    }

    /// Whether what follows a text is about something else, and so no more of it. In "Lord of the Rings" it is not.
    fn ends_surely(&self, run: &Run, seen: &Seen<'_>) -> bool {
        let is_known = |at: usize| self.used.contains(&at) || seen.shows(&self.words[at]);
        let mut rest = (run.end..self.clause.end).filter(|&at| !self.words[at].is("please"));
        let next = &self.words[self.clause_at(self.clause.end)];
        let may_go_on = !self.starts_sentence(self.clause.end)
            && next
                .iter()
                .all(|word| !word.is_plain() && !word.is_name && !seen.shows(word) && !word.sends());
        match rest.clone().next() {
            _ if self.words[run.start].is_literal => true,
            None => !may_go_on,
            Some(_) => {
                rest.any(|at| !self.words[at].is_grammar() && (is_known(at) || self.words[at].is_plain()))
            }
        }
    }

    /// Each text that the clause has left, in order.
    pub(super) fn runs(&self, seen: &Seen<'_>) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        for at in self.open().filter(|&at| Some(at) != self.verb()) {
            let is_given =
                at > self.clause.start && self.words[at - 1].is("type enter write called named titled");
            if (self.words[at].is_name || is_given) && runs.last().is_none_or(|last| last.end <= at) {
                runs.push(self.run_from(at, seen));
            }
        }
        runs
    }

    /// The one text that the clause has left, if it is sure.
    pub(super) fn only_text(&self, seen: &Seen<'_>) -> Option<Run> {
        let [run] = <[Run; 1]>::try_from(self.runs(seen)).ok()?;
        self.ends_surely(&run, seen).then_some(run)
    }

    /// The text that the clause gives for a field that it names.
    pub(super) fn text_for(&self, field: &Control, naming: &Naming, seen: &Seen<'_>) -> Option<Run> {
        let own = || naming.label.iter().copied().filter(|at| self.clause.contains(at));
        let (first, last, taken) = (own().min()?, own().max()?, naming.places());
        let is_taken = |at: usize| taken.contains(&at) || self.used.contains(&at);
        let fits = |run: &Run| {
            let is_number =
                self.written(run.clone()).parse::<f64>().is_ok() || self.words[run.start].is_literal;
            !run.clone().any(is_taken) && (field.kind != Kind::Number || is_number)
        };
        let is_skipped = |at: usize| is_taken(at) || self.words[at].is("the field box input");
        // "Type York into City", and "8 guests".
        let before = || {
            let edge = (self.clause.start..first)
                .rev()
                .find(|&at| !is_skipped(at) && !self.words[at].is("for of"))?;
            let verb = self.verb().filter(|&verb| verb + 1 < edge && self.words[verb].is_verb());
            let is_joint = self.words[edge].is("into in as under") || self.words[edge + 1].is("for");
            let end = if self.words[edge].is_grammar() { edge } else { edge + 1 };
            let whole =
                verb.filter(|&verb| is_joint && self.words[verb].is(TYPING)).map(|verb| verb + 1..end);
            let whole = whole.filter(|run| {
                let is_one_text = self.words[run.clone()].iter().all(|word| !word.is_literal);
                is_one_text && !self.words[run.start].is_grammar()
            });
            let named = self.runs(seen).into_iter().find(|run| run.end == end);
            let is_count = |run: &Run| self.written(run.clone()).parse::<f64>().is_ok() && end == first;
            // After "and" there is no verb: "type Di into Name and di into User".
            let bare = Some(self.run_from(self.clause.start, seen)).filter(|run| {
                run.end == end && !self.words[run.start].is_plain() && self.words[edge].is("into as")
            });
            whole.or(named.filter(|run| is_joint || is_count(run))).or(bare).filter(fits)
        };
        // "Set City to York", "city York", and "search for mugs".
        let after = || {
            let is_joint = |at: usize| self.words[at].is("to is as with of for by be down");
            let mut rest = last + 1..self.clause.end;
            let is_passed = |at: usize| field.is_search && seen.is_vocabulary(&self.words[at]);
            let joint = rest.clone().rfind(|&at| {
                is_joint(at)
                    && (last + 1..at).all(|at| {
                        is_skipped(at) || is_joint(at) || is_passed(at) || self.words[at].is_plain()
                    })
            });
            let start = match joint {
                Some(joint) if field.is_search => {
                    (joint + 1..rest.end).find(|&at| !self.words[at].is("the a an"))?
                }
                Some(joint) => Some(joint + 1).filter(|start| rest.contains(start))?,
                None => rest.find(|&at| !is_skipped(at))?,
            };
            let run = self.run_from(start, seen);
            (!self.words[start].is_grammar() && self.ends_surely(&run, seen)).then_some(run).filter(fits)
        };
        before().or_else(after)
    }

    /// The user, if there is one, and the password of a request to sign in.
    pub(super) fn credentials(&self) -> Option<(Option<Run>, Run)> {
        let is_label = |at: usize| self.words[at].is(CREDENTIALS) || self.words[at].is_grammar();
        let after = self.saying("log in")? + 1;
        let mut given: Vec<Run> = Vec::new();
        for at in (after..self.clause.end).filter(|&at| !is_label(at)) {
            match given.last_mut() {
                Some(last) if self.words[last.start].span == self.words[at].span => last.end = at + 1,
                _ => given.push(at..at + 1),
            }
        }
        let follows = |run: &Run, list| {
            (after..run.start).rev().take_while(|&at| is_label(at)).any(|at| self.words[at].is(list))
        };
        let is_password = |run: &Run| follows(run, "password token");
        match &given[..] {
            [one] if is_password(one) || (follows(one, "with") && self.words[one.start].is_literal) => {
                Some((None, one.clone()))
            }
            [password, user] if is_password(password) && follows(user, "as user username email") => {
                Some((Some(user.clone()), password.clone()))
            }
            [user, password] if !is_password(user) && follows(password, "password token with using /") => {
                Some((Some(user.clone()), password.clone()))
            }
            _ => None,
        }
    }
}

/// A date as a date field holds it. "3/4/2027" is read differently from place to place, and so is none.
pub(super) fn iso_date(text: &str) -> Option<String> {
    let text = text.to_lowercase();
    let month = MONTHS.iter().position(|month| text.contains(month)).map(|index| index as u32 + 1);
    let numbers: Vec<u32> =
        text.split(|letter: char| !letter.is_ascii_digit()).flat_map(str::parse).collect();
    let (year, month, day) = match (&numbers[..], month) {
        (&[year, month, day], None) | (&[day, year], Some(month)) => (year, month, day),
        _ => return None,
    };
    let is_date = (1000..10_000).contains(&year) && (1..=12).contains(&month) && (1..=31).contains(&day);
    is_date.then(|| format!("{year}-{month:02}-{day:02}"))
}
