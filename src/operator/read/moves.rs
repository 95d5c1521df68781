//! What a clause could mean for one control. The control's role says what is done to it.

use std::ops::Range;

use locum_strategies::page::text::{asks_to_destroy, is_destructive};

use super::goal::{Goal, NEGATIONS, Places, TYPING};
use super::naming::Naming;
use super::page::Seen;
use super::values::iso_date;
use super::words::{SAME, split};
use crate::operator::control::{Control, Kind};
use crate::operator::step::{Action, Check};

const ON: &str = "enable activate";
const OFF: &str = "off disable deactivate untick uncheck deselect unselect stop hide no not don't without";

/// Something that could be done next.
#[derive(Clone, Default)]
pub(in crate::operator) struct Move<'a> {
    /// There is none where the page is as the clause wants it already.
    pub action: Option<Action>,
    pub control: Option<&'a Control>,
    pub rule: &'static str,
    /// Whether the page may stay as it is. The test then leaves the step out.
    pub may_do_nothing: bool,
    /// The words that it accounts for, and those of them that name a row or are typed.
    pub(super) words: Places,
    pub(super) subject: Places,
    pub(super) score: i32,
    /// Whether the user asked for it, should it look destructive.
    pub is_asked_for: bool,
}

impl<'a> Move<'a> {
    pub(super) fn new(rule: &'static str, action: Action, control: impl Into<Option<&'a Control>>) -> Self {
        Self { action: Some(action), control: control.into(), rule, ..Self::default() }
    }

    pub fn waiting(check: Check) -> Self {
        Self::new("wait", Action::Wait(check), None)
    }

    pub(super) fn kind(&self) -> Kind {
        self.control.map_or(Kind::Text, |control| control.kind)
    }

    pub(super) fn using(mut self, words: impl IntoIterator<Item = usize>) -> Self {
        self.words.extend(words);
        self
    }
}

impl Goal {
    /// The words that say which way a switch is to go: "on" after "turn", or "enable".
    pub(super) fn switching(&self) -> impl Iterator<Item = usize> {
        let is_turned = self.has("turn switch toggle");
        self.unused().filter(move |&at| {
            self.words[at].is(ON) || self.words[at].is(OFF) || (is_turned && self.words[at].is("on"))
        })
    }

    pub(super) fn typing<'a>(
        &self,
        rule: &'static str,
        field: &'a Control,
        run: Range<usize>,
    ) -> Option<Move<'a>> {
        let text = self.written(run.clone());
        let action =
            if field.kind == Kind::Date { Action::Date(iso_date(text)?) } else { Action::Type(text.into()) };
        Some(Move { subject: run.clone().collect(), ..Move::new(rule, action, field).using(run) })
    }

    /// Whether the clause allows a control that looks destructive.
    pub(super) fn allows(&self, control: &Control) -> bool {
        let is_named =
            self.pair(control.name(), &Vec::from_iter(self.clause.clone())).is_some_and(|it| it.is_whole);
        !control.is_destructive
            || ((is_named || asks_to_destroy(self.said(), control.name())) && !self.has(NEGATIONS))
    }

    pub(super) fn move_on<'a>(&self, control: &'a Control, seen: &Seen<'_>) -> Option<Move<'a>> {
        let naming = self.naming(control);
        let Naming { score, has_row, .. } = naming.clone().unwrap_or_default();
        let named = naming.as_ref().map(Naming::places).unwrap_or_default();
        let others = || self.open().filter(|at| !named.contains(at));
        let click = |rule| Move::new(rule, Action::Click, control);
        let mut one = match control.kind {
            Kind::Dropdown if !control.options.is_empty() => {
                let free: Places =
                    self.unused().filter(|&at| !named.contains(&at) && Some(at) != self.verb()).collect();
                let options = control.options.iter().filter_map(|text| Some((self.pair(text, &free)?, text)));
                let (option, text) =
                    options.filter(|(option, _)| option.is_whole).max_by_key(|(option, _)| option.score)?;
                let is_said = naming.is_some() || option.label.iter().any(|&at| !self.words[at].is_plain());
                let choice = Move::new("named option", Action::Choose(text.clone()), control);
                is_said.then(|| Move { score: option.score - 1, ..choice.using(option.label) })?
            }
            _ if naming.is_none() => return None,
            Kind::Dropdown if others().next().is_some() => Move { score: SAME - 1, ..click("named list") },
            Kind::Checkbox | Kind::Radio => {
                let turns: Places = self.switching().filter(|at| !named.contains(at)).collect();
                let flips = turns.is_empty() && self.has("click tap press toggle");
                let wanted = !turns.iter().any(|&at| self.words[at].is(OFF));
                // Part of "Hide solved" says its opposite. And pixels do not say whether a box is ticked.
                let is_inverted = split(&control.label.to_lowercase())
                    .iter()
                    .any(|word| word.is(OFF) && !self.has(&word.key));
                if !flips
                    && (is_inverted || (!wanted && (control.is_on.is_none() || control.kind == Kind::Radio)))
                {
                    return None;
                }
                let action = (flips || control.is_on != Some(wanted)).then_some(Action::Click);
                Move { action, score: SAME / 2 * turns.len() as i32, ..click("named box").using(turns) }
            }
            kind if kind.takes_text() => self.move_on_field(control, naming.as_ref()?, seen)?,
            kind => {
                let naming = naming.as_ref()?;
                let is_unknown = |at: usize| self.words[at].is_name || !seen.shows(&self.words[at]);
                let has_own_verb = self.verb().is_some_and(|verb| others().any(|at| at == verb));
                let is_negated = others().any(|at| self.words[at].is(NEGATIONS));
                // "Edit product" is not "Add product", and "delete Bob" is not a click on his name's text.
                let is_another = (kind == Kind::Button && has_own_verb && !self.has("add create new"))
                    || (!naming.is_whole
                        && !naming.has_head
                        && others().any(|at| is_unknown(at) || has_own_verb))
                    || (kind == Kind::Text && (has_own_verb || others().any(is_unknown)))
                    || (control.is_destructive && others().any(is_unknown));
                if is_another || is_negated {
                    return None;
                }
                // In "open the churn experiment", the last word says what churn is.
                let (first, last) = (*named.iter().min()?, *named.iter().max()?);
                let describes = |&at: &usize| {
                    let is_beside = at + 1 == first || at == last + 1;
                    let has_article = self.words[at.min(first).saturating_sub(1)].is("the");
                    is_beside
                        && has_article
                        && !has_row
                        && !is_unknown(at)
                        && !is_destructive(&self.words[at].key)
                };
                let turns = self.switching().filter(|&at| kind == Kind::Button && !self.words[at].is(OFF));
                let action = (control.is_on != Some(true) || kind != Kind::Tab).then_some(Action::Click);
                let score = if kind == Kind::Text || action.is_none() { -SAME / 2 } else { 0 };
                Move {
                    action,
                    score,
                    ..click("named control").using(others().filter(describes).chain(turns))
                }
            }
        };
        let subject = if has_row {
            naming.map(|naming| naming.rest)
        } else {
            one.subject.is_empty().then(|| named.clone())
        };
        one.subject.extend(subject.into_iter().flatten());
        Some(Move { score: one.score + score, is_asked_for: self.allows(control), ..one.using(named) })
    }

    fn move_on_field<'a>(&self, field: &'a Control, naming: &Naming, seen: &Seen<'_>) -> Option<Move<'a>> {
        let is_explicit = self.has(TYPING) || self.has("set fill");
        let searches = self.saying("search").filter(|_| field.is_search);
        let is_own_label =
            naming.label.iter().all(|&at| !self.words[at].is_plain() && !self.used.contains(&at));
        let Some(run) = self.text_for(field, naming, seen) else {
            let is_all = self.has("click tap") && self.open().all(|at| naming.label.contains(&at));
            return is_all
                .then(|| Move { score: -SAME / 2, ..Move::new("named control", Action::Click, field) });
        };
        let is_for_a_name = naming
            .label
            .iter()
            .any(|&at| self.words[at].is("called named titled") || !self.words[at].is_plain());
        // After a word of the application's own, as in "filter for price over 65", more is a condition and no text.
        let is_own = |at: usize| !self.words[at].is_literal && seen.is_vocabulary(&self.words[at]);
        let is_condition = is_own(run.start) && self.open().any(|at| at > run.start && !is_own(at));
        // "Add the product Rice" is not for the field "Find a product", and "rename Tea" does not give a new name.
        let is_sure = match field.is_search {
            true => is_explicit || (searches.is_some() && !is_condition),
            false => {
                is_explicit
                    || (is_for_a_name && !seen.has_text(self.written(run.clone())))
                    || (is_own_label && naming.is_whole && !self.has("rename"))
            }
        };
        let score =
            SAME * self.words[run.clone()].iter().filter(|word| !word.is_plain()).count().clamp(1, 3) as i32;
        let rule = if searches.is_some() && !is_explicit { "search" } else { "named field" };
        self.typing(rule, field, run).filter(|_| is_sure).map(|one| Move { score, ..one.using(searches) })
    }
}
