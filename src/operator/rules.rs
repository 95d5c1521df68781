//! The next action for one intent, from the controls in view. It is pure, and asks no model.

use locum_strategies::page::text::{asks_to_destroy, mean_the_same, words};

use super::control::{Control, Kind};
use super::goal::Intent;
use super::naming::{Fit, Named, essence, has_run, named};
use super::step::{Action, Key};

/// First words of a button that sends a form.
const SENDS: &str =
    "submit send save add create apply ok continue next confirm search log login sign register go";
/// A goal with one of these may name a thing in order to forbid it.
const NEGATIONS: &str = "not don't never without no avoid";

/// What the rules are given.
pub(super) struct Situation<'a> {
    pub controls: &'a [Control],
    /// All the text on show.
    pub text: &'a str,
    /// The field or box that was filled in last.
    pub filled: Option<&'a Control>,
    /// Whether the latest step, if there was one, led to another address.
    pub is_new_page: bool,
}

pub(super) enum Ruling<'a> {
    /// Do this, if there is anything to do, and then those.
    Do {
        rule: &'static str,
        action: Option<(Action, Option<&'a Control>)>,
        then: Vec<Intent>,
    },
    Ambiguous(Vec<&'a Control>),
    NoMatch,
}

impl<'a> Ruling<'a> {
    fn only(then: Vec<Intent>) -> Self {
        Self::Do { rule: "", action: None, then }
    }

    /// The action on the one control that there is.
    fn on(controls: Vec<&'a Control>, rule: &'static str, action: Action, then: Vec<Intent>) -> Self {
        match controls[..] {
            [] => Self::NoMatch,
            [control] => Self::Do { rule, action: Some((action, Some(control))), then },
            _ => Self::Ambiguous(controls),
        }
    }

    fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if matches!(self, Self::NoMatch) { other() } else { self }
    }
}

/// Whether the words of a goal allow a control that looks destructive.
pub(super) fn allows(clause: &str, control: &Control) -> bool {
    let said = words(clause);
    let is_negated = said.iter().any(|word| NEGATIONS.split(' ').any(|negation| negation == word));
    let is_asked_for = has_run(&said, &words(control.name())) || asks_to_destroy(clause, control.name());
    !control.is_destructive || (is_asked_for && !is_negated)
}

impl<'a> Situation<'a> {
    pub fn rule(&self, intent: &Intent) -> Ruling<'a> {
        self.directly(intent).or_else(|| self.close_a_greeting(intent))
    }

    /// A dialog that a page opens with, and that asks for nothing, is only in the way.
    fn close_a_greeting(&self, intent: &Intent) -> Ruling<'a> {
        let is_greeting =
            self.is_new_page && self.controls.iter().all(|one| one.is_in_dialog && !one.kind.takes_text());
        let closers =
            self.all(|one| is_greeting && one.kind.is_pressed() && mean_the_same(one.name(), "close"));
        Ruling::on(
            closers.into_iter().take(1).collect(),
            "dialog in the way",
            Action::Click,
            vec![intent.clone()],
        )
    }

    fn directly(&self, intent: &Intent) -> Ruling<'a> {
        let alone = |rule, action| Ruling::Do { rule, action: Some((action, None)), then: Vec::new() };
        match intent {
            Intent::Click(phrase) => self.click(phrase),
            Intent::Fill(readings) => self.fill(readings),
            Intent::Tick(phrase, wanted) => self.tick(phrase, *wanted),
            Intent::Press(key) => alone("named key", Action::Press(*key)),
            Intent::EnterIfNeeded => alone("search", Action::Press(Key::Enter)),
            Intent::SignIn { user, password } => self.sign_in(user.as_deref(), password),
            Intent::Password(password) => {
                let then = vec![Intent::Submit("sign in".into()), Intent::SignedIn];
                Ruling::on(
                    self.passwords().take(1).collect(),
                    "sign in",
                    Action::Type(password.clone()),
                    then,
                )
            }
            Intent::SignedIn if self.passwords().next().is_none() => Ruling::only(Vec::new()),
            Intent::Search(text) => self.search(text),
            Intent::Submit(word) => self.submit(word),
            Intent::SubmitIfNeeded => self.submit("submit"),
            // A driver scrolls to what it clicks, so only what has yet to load needs a step.
            Intent::Scroll(Some(phrase))
                if self.named(phrase, |_| true).is_some() || has_run(&words(self.text), &essence(phrase)) =>
            {
                Ruling::only(Vec::new())
            }
            Intent::Scroll(target) => {
                let then = target.iter().map(|_| intent.clone()).collect();
                Ruling::Do { rule: "scroll", action: Some((Action::Scroll, None)), then }
            }
            Intent::SignedIn | Intent::Wait(_) | Intent::Free => Ruling::NoMatch,
        }
    }

    fn all(&self, is_wanted: impl Fn(&Control) -> bool) -> Vec<&'a Control> {
        self.controls.iter().filter(|control| is_wanted(control)).collect()
    }

    fn passwords(&self) -> impl Iterator<Item = &'a Control> {
        self.controls.iter().filter(|control| control.kind == Kind::Password)
    }

    fn named(&self, phrase: &str, is_wanted: impl Fn(Kind) -> bool) -> Option<Named<'a>> {
        named(phrase, &self.all(|control| is_wanted(control.kind)), self.text)
    }

    fn those_named(&self, phrase: &str, is_wanted: impl Fn(Kind) -> bool) -> Vec<&'a Control> {
        self.named(phrase, is_wanted).map(|named| named.controls).unwrap_or_default()
    }

    fn click(&self, phrase: &str) -> Ruling<'a> {
        // A field is often named as its button is, and a click is for the button.
        let pressed = self.named(phrase, |kind| !kind.takes_text());
        let best =
            pressed.into_iter().chain(self.named(phrase, Kind::takes_text)).min_by_key(|named| named.fit);
        let controls = best.map(|named| named.controls).unwrap_or_default();
        Ruling::on(controls, "named control", Action::Click, Vec::new())
            .or_else(|| self.choose(self.all(|_| true), phrase))
    }

    /// The option of this name, in those of these controls that have one.
    fn choose(&self, mut lists: Vec<&'a Control>, wanted: &str) -> Ruling<'a> {
        let option =
            |list: &Control| list.options.iter().find(|option| words(option) == words(wanted)).cloned();
        lists.retain(|list| option(list).is_some());
        let Some(text) = lists.first().and_then(|list| option(list)) else { return Ruling::NoMatch };
        Ruling::on(lists, "named option", Action::Choose(text), Vec::new())
    }

    fn fill(&self, readings: &[(String, String)]) -> Ruling<'a> {
        if let [(field, value)] = readings
            && field.is_empty()
        {
            let focused = self.all(|control| control.kind.takes_text() && control.is_focused);
            let fields =
                if focused.is_empty() { self.all(|control| control.kind.takes_text()) } else { focused };
            return Ruling::on(fields, "focused field", Action::Type(value.clone()), Vec::new());
        }
        let holds_a_value = |kind: Kind| kind.takes_text() || kind == Kind::Dropdown;
        let fields = readings
            .iter()
            .filter_map(|(field, value)| Some((self.named(field, holds_a_value)?, field, value)));
        let Some((field, _, value)) =
            fields.min_by_key(|(named, field, _)| (named.fit, usize::MAX - field.len()))
        else {
            return readings
                .iter()
                .fold(Ruling::NoMatch, |ruling, (field, value)| ruling.or_else(|| self.open(field, value)));
        };
        match field.controls[0] {
            first if first.kind.takes_text() => {
                Ruling::on(field.controls, "named field", Action::Type(value.clone()), Vec::new())
            }
            first if first.options.is_empty() => Ruling::on(
                field.controls,
                "named list",
                Action::Click,
                vec![Intent::Click(format!("\"{value}\""))],
            ),
            _ => self.choose(field.controls, value),
        }
    }

    /// A choice among radio buttons, or in a list that has no role and opens on a click.
    fn open(&self, field: &str, value: &str) -> Ruling<'a> {
        let radios = self.named(&format!("\"{value}\""), |kind| kind == Kind::Radio);
        if let Some(radios) = radios.filter(|radios| radios.fit == Fit::Label) {
            return Ruling::on(radios.controls, "named option", Action::Click, Vec::new());
        }
        let captioned =
            self.all(|control| control.kind.is_pressed() && words(&control.caption) == words(field));
        let openers =
            if captioned.is_empty() { self.those_named(field, Kind::is_pressed) } else { captioned };
        Ruling::on(openers, "named list", Action::Click, vec![Intent::Click(format!("\"{value}\""))])
    }

    fn tick(&self, phrase: &str, wanted: bool) -> Ruling<'a> {
        match self.those_named(phrase, Kind::is_ticked) {
            boxes if boxes.len() == 1 && boxes[0].is_on == Some(wanted) => Ruling::only(Vec::new()),
            // Pixels do not say whether it is ticked, and a new form's boxes mostly are not.
            boxes if !wanted && boxes.iter().any(|one| one.is_on.is_none()) => Ruling::NoMatch,
            boxes => Ruling::on(boxes, "named box", Action::Click, Vec::new()),
        }
    }

    fn sign_in(&self, user: Option<&str>, password: &str) -> Ruling<'a> {
        let then = vec![Intent::Password(password.into())];
        let Some(at) = self.controls.iter().position(|control| control.kind == Kind::Password) else {
            let links = self.those_named("sign in", Kind::is_pressed);
            let again = vec![Intent::SignIn { user: user.map(Into::into), password: password.into() }];
            return Ruling::on(links, "sign in", Action::Click, again);
        };
        let Some(user) = user else { return Ruling::only(then) };
        let is_user =
            |control: &&Control| control.kind == Kind::Field && control.form == self.controls[at].form;
        Ruling::on(
            self.controls[..at].iter().rfind(is_user).into_iter().collect(),
            "sign in",
            Action::Type(user.into()),
            then,
        )
    }

    fn search(&self, text: &str) -> Ruling<'a> {
        let fields_with = |word: &str| {
            self.all(|control| {
                control.kind == Kind::Field
                    && [&control.label, &control.hint, &control.markup]
                        .iter()
                        .any(|name| name.to_lowercase().contains(word))
            })
        };
        let fields =
            ["search", "filter", "find"].into_iter().map(fields_with).find(|fields| !fields.is_empty());
        Ruling::on(
            fields.unwrap_or_default(),
            "search",
            Action::Type(text.into()),
            vec![Intent::EnterIfNeeded],
        )
    }

    fn submit(&self, word: &str) -> Ruling<'a> {
        let form = self.filled.and_then(|filled| filled.form);
        // A form's button comes after its fields.
        let is_its_button = |control: &Control| {
            control.kind.is_pressed()
                && self.filled.is_none_or(|filled| {
                    if form.is_some() { control.form == form } else { control.rect.bottom() > filled.rect.y }
                })
        };
        let sends = |control: &Control| {
            words(&control.label).first().is_some_and(|first| SENDS.split(' ').any(|word| word == first))
        };
        let choices = [
            self.all(|control| is_its_button(control) && mean_the_same(&control.label, word)),
            self.all(|control| form.is_some() && is_its_button(control) && control.submits)
                .into_iter()
                .take(1)
                .collect(),
            self.all(|control| {
                self.filled.is_some()
                    && is_its_button(control)
                    && control.kind != Kind::Link
                    && sends(control)
            }),
        ];
        let buttons = choices.into_iter().find(|buttons| !buttons.is_empty());
        Ruling::on(buttons.unwrap_or_default(), "the form's button", Action::Click, Vec::new())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_scrolled_only_to_what_it_has_yet_to_load() {
        let situation =
            Situation { controls: &[], text: "Shop\nTerms of sale", filled: None, is_new_page: true };
        let scrolls = |phrase: &str| {
            matches!(situation.rule(&Intent::Scroll(Some(phrase.into()))), Ruling::Do { action: Some(_), .. })
        };
        assert_eq!(["Terms", "the Terms of sale section", "Reviews"].map(scrolls), [false, false, true]);
    }

    #[test]
    fn a_destructive_control_needs_a_goal_that_asks_for_it() {
        for (goal, label, is_allowed) in [
            ("click Account", "Delete account", false),
            ("remove my account", "Delete account", true),
            ("tidy up, but do not delete anything", "Delete", false),
            ("sign out", "Delete account", false),
            ("click OK", "OK", true),
            ("finish the order", "OK", false),
        ] {
            let control = Control { label: label.into(), is_destructive: true, ..Control::default() };
            assert_eq!(allows(goal, &control), is_allowed, "{goal}: {label}");
        }
    }
}
