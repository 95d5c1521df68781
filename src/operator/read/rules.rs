//! The next step: the best that the clause's words name, or else what the steps so far leave to be done.

use std::collections::HashSet;

use locum_strategies::page::text::{is_destructive, mean_the_same};

use super::goal::{Goal, NEGATIONS, Places};
use super::moves::Move;
use super::naming::Naming;
use super::page::Seen;
use super::words::{Word, split};
use crate::operator::control::{Control, Kind};
use crate::operator::step::{Action, Key};

pub(in crate::operator) enum Ruling<'a> {
    Do(Move<'a>),
    /// The page is to show this text.
    Wait(String),
    Ambiguous(Vec<&'a Control>),
    /// Nothing fits. If the page stays so, this may bring something into view.
    NoMatch(Option<Move<'a>>),
    /// The clause gives a text, and it is not plain where that starts and ends, or which field it is for.
    Unsure,
    NotSignedIn,
    Done,
}

/// What the latest step has begun.
#[derive(Clone, Default, PartialEq)]
enum Begun {
    #[default]
    Nothing,
    List,
    /// A field got this text, and may offer it as a choice, or want Enter.
    Typing(String, bool),
    Password(String),
    SigningIn,
    SignedIn,
}

/// What has happened within one clause.
#[derive(Clone, Default)]
pub(super) struct Progress {
    /// The controls that it has acted on or looked behind.
    pub touched: HashSet<String>,
    /// Whether it has done more than lead to another page or tab.
    pub(super) has_acted: bool,
    pub has_filled: bool,
    /// Whether a model has read it.
    pub is_helped: bool,
    /// What it has pressed, and the words that named the row whose menu it has just opened.
    opener: Option<String>,
    pub(super) menu: Option<Places>,
    /// Its words that are the application's own, as against its data.
    shown: HashSet<usize>,
}

#[derive(Clone, Default)]
pub(in crate::operator) struct Reader {
    pub(super) goal: Goal,
    pub(super) progress: Progress,
    begun: Begun,
    /// The input that was filled in last, until its form is sent.
    pub(super) filled: Option<Control>,
    /// The label that a verb of the goal has pressed. "Add" and "delete" mean their form or their question too.
    pub(super) ordered: Option<String>,
    /// Whether `--until` will tell if the goal was reached, and whether that text is yet to come.
    pub until: Option<bool>,
}

pub(super) fn one_of<'a>(mut moves: Vec<Move<'a>>) -> Option<Ruling<'a>> {
    let key = |one: &Move<'_>| (one.score, one.control.is_some_and(|control| control.is_new));
    let best = moves.iter().map(key).max()?;
    moves.retain(|one| key(one) == best);
    // Moves for other words are no rivals, and get their turn.
    let first = moves.iter().map(|one| one.words.clone()).min_by_key(|words| words.iter().copied().min())?;
    moves.retain(|one| one.words == first || one.words.iter().any(|at| first.contains(at)));
    let controls: Vec<&Control> = moves.iter().filter_map(|one| one.control).collect();
    let leads_alike =
        controls.iter().all(|one| one.destination.is_some() && one.destination == controls[0].destination);
    Some(if moves.len() == 1 || leads_alike {
        Ruling::Do(moves.swap_remove(0))
    } else {
        Ruling::Ambiguous(controls)
    })
}

pub(super) fn starts_with(control: &Control, is_it: impl Fn(&Word) -> bool) -> bool {
    split(&control.name().to_lowercase()).first().is_some_and(is_it)
}

pub(super) fn clicks<'a>(rule: &'static str, controls: Vec<&'a Control>) -> Vec<Move<'a>> {
    controls.into_iter().map(|one| Move::new(rule, Action::Click, one)).collect()
}

impl Reader {
    pub fn new(goal: Goal) -> Self {
        Self { goal, ..Self::default() }
    }

    pub fn clause(&self) -> &str {
        self.goal.said()
    }

    /// Rules on the next step. Clauses that need none are passed.
    pub fn rule<'a>(&mut self, seen: &Seen<'a>) -> Ruling<'a> {
        loop {
            let Self { goal, progress, .. } = self;
            progress.shown.extend(goal.clause.clone().filter(|&at| seen.is_vocabulary(&goal.words[at])));
            if let Some(ruling) = self.go_on(seen) {
                return ruling;
            }
            if self.goal.clause.is_empty() {
                return self.conclude(seen).unwrap_or(Ruling::Done);
            }
            self.run_on(seen);
            let ruling =
                self.without_a_label(seen).or_else(|| self.named(seen)).or_else(|| self.implied(seen));
            // What "add a product called Rice" began is finished before the goal turns to something else.
            let stays = matches!(&ruling, Some(Ruling::Do(one)) if one.control.is_none_or(|control| {
                control.is_new || self.filled.as_ref().is_some_and(|filled| control.is_with(filled))
            }));
            if !stays
                && self.progress.touched.is_empty()
                && self.goal.open().next().is_some()
                && let Some(ruling) = self.conclude(seen).filter(|_| {
                    self.ordered.is_some()
                        && (ruling.is_some() || self.goal.starts_sentence(self.goal.clause.start))
                })
            {
                return ruling;
            }
            match ruling {
                Some(ruling) => return ruling,
                None if !self.is_accounted_for(seen) => return self.stuck(seen),
                None => self.next_clause(),
            }
        }
    }

    pub fn next_clause(&mut self) {
        self.goal.next_clause();
        self.progress = Progress::default();
    }

    /// Notes a move that was made.
    pub fn made(&mut self, one: &Move<'_>) {
        let is_ordered = self
            .goal
            .verb()
            .is_some_and(|verb| one.words.contains(&verb) && !self.goal.words[verb].is_plain());
        self.goal.used.extend(&one.words);
        if !one.subject.is_empty() {
            self.goal.subject.clone_from(&one.subject);
        }
        let is_option = self.begun == Begun::List || one.rule == "suggestion";
        self.begun = match (one.rule, &one.action, std::mem::take(&mut self.begun)) {
            ("user", ..) => self
                .goal
                .credentials()
                .map_or(Begun::Nothing, |(_, run)| Begun::Password(self.goal.written(run).into())),
            ("password", ..) => Begun::SigningIn,
            (_, _, Begun::SigningIn) => Begun::SignedIn,
            (_, Some(Action::Click), _)
                if one.kind() == Kind::Dropdown && self.goal.open().next().is_some()
                    || one.rule == "named list" =>
            {
                Begun::List
            }
            (rule, Some(Action::Type(text)), _) => {
                Begun::Typing(text.clone(), rule == "search" || one.kind() == Kind::Picker)
            }
            _ => Begun::Nothing,
        };
        // With no `--until`, only a word of the goal can show that the model has understood.
        let is_grounded = self.until.is_some() || one.words.iter().any(|&at| !self.goal.words[at].is_plain());
        self.progress.is_helped |= one.rule == "model" && is_grounded;
        if one.action.is_some() || one.kind() != Kind::Tab {
            self.progress.touched.insert(one.control.map(Control::in_full).unwrap_or_default());
        }
        self.progress.menu = (one.rule == "behind a menu").then(|| one.words.clone());
        if one.rule == "back out" {
            self.goal.used.retain(|at| !one.words.contains(at));
        }
        if one.kind().is_input() && self.ordered.is_none() {
            self.ordered = self.progress.opener.take();
        }
        self.progress.has_acted |= !matches!(
            one.rule,
            "on the way" | "behind a tab" | "behind a menu" | "back out" | "dialog in the way"
        );
        self.progress.has_filled |= one.kind().is_input();
        match one.control {
            Some(input) if input.kind.is_input() => {
                self.filled = Some(input.clone()).filter(|_| one.rule != "search")
            }
            Some(_) if is_option => {}
            Some(button) if one.action.is_none() => self.ordered = is_ordered.then(|| button.name().into()),
            Some(button) => {
                let opens = is_ordered
                    || matches!(one.rule, "model" | "the row's editor")
                    || self.goal.has("make want need like");
                self.progress.opener = Some(button.name().into()).filter(|_| one.rule != "behind a tab");
                let is_answer =
                    self.filled.take().is_some_and(|filled| button.is_with(&filled)) || one.rule == "answer";
                self.ordered = (opens && !is_answer).then(|| button.name().into());
            }
            None => {}
        }
    }

    /// "Save and continue" is one label.
    fn run_on(&mut self, seen: &Seen<'_>) {
        let goal = &self.goal;
        let ends = seen.controls.iter().filter(|one| one.label.contains([',', ' '])).filter_map(|control| {
            let label = split(&control.label);
            let is_there = |&at: &usize| {
                goal.words[at..]
                    .iter()
                    .take(label.len())
                    .map(|word| &word.key)
                    .eq(label.iter().map(|word| &word.key))
            };
            Some(goal.unused().find(is_there)? + label.len()).filter(|&end| end > goal.clause.end)
        });
        if let Some(end) = ends.max() {
            self.goal.clause.end = self.goal.clause_at(end - 1).end;
        }
    }

    /// Finishes what the latest step began.
    fn go_on<'a>(&mut self, seen: &Seen<'a>) -> Option<Ruling<'a>> {
        let passwords = seen.of_kind(Kind::Password);
        let ruling = match &self.begun {
            Begun::Nothing => None,
            Begun::List => {
                let free = Vec::from_iter(self.goal.unused());
                let options =
                    seen.all(|one| one.is_new && !one.kind.takes_text()).into_iter().filter_map(|option| {
                        let Naming { label, score, .. } = self.goal.pair(option.name(), &free)?;
                        let score = score - i32::from(option.kind == Kind::Text);
                        Some(Move { score, ..Move::new("named option", Action::Click, option).using(label) })
                    });
                one_of(options.collect()).or(Some(Ruling::NoMatch(None)))
            }
            Begun::Typing(text, wants_enter) => {
                let offered = seen.all(|one| {
                    one.is_new && one.kind == Kind::Option && one.label.eq_ignore_ascii_case(text)
                });
                let next = &self.goal.words[self.goal.clause_at(self.goal.clause.end)];
                let is_told = next.iter().any(|word| word.is("press hit"))
                    && next.iter().any(|word| word.is("enter return"));
                let enter =
                    Move { may_do_nothing: true, ..Move::new("Enter", Action::Press(Key::Enter), None) };
                one_of(clicks("suggestion", offered))
                    .or((*wants_enter && !is_told).then_some(Ruling::Do(enter)))
            }
            Begun::Password(text) => Some(passwords.first().map_or(Ruling::NoMatch(None), |&field| {
                Ruling::Do(
                    Move::new("password", Action::Type(text.clone()), field).using(self.goal.clause.clone()),
                )
            })),
            Begun::SigningIn => one_of(self.senders(seen)).or(Some(Ruling::NoMatch(None))),
            Begun::SignedIn => passwords.first().map(|_| Ruling::NotSignedIn),
        };
        if ruling.is_none() {
            self.begun = Begun::Nothing;
        }
        ruling
    }

    /// Keys, waiting, scrolling and signing in, for which the goal names no control.
    fn without_a_label<'a>(&self, seen: &Seen<'a>) -> Option<Ruling<'a>> {
        let goal = &self.goal;
        let all = |one: Move<'a>| Some(Ruling::Do(one.using(goal.clause.clone())));
        if goal.saying("log in").is_some()
            && let Some(password) = seen.controls.iter().position(|one| one.kind == Kind::Password)
        {
            let is_user = |one: &&Control| one.kind == Kind::Field && one.is_with(&seen.controls[password]);
            return match (goal.credentials(), seen.controls[..password].iter().rfind(is_user)) {
                (Some((Some(user), _)), Some(field)) => {
                    Some(Ruling::Do(Move { words: Vec::new(), ..goal.typing("user", field, user)? }))
                }
                (Some((None, text)), _) => all(goal.typing("password", &seen.controls[password], text)?),
                _ => goal.open().nth(1).map(|_| Ruling::Unsure),
            };
        }
        let verb = goal.verb().filter(|verb| !goal.used.contains(verb))?;
        let mut object = (verb + 1..goal.clause.end)
            .filter(|&at| !goal.words[at].is("for until to down the key appear appears"));
        let (first, last) = (object.next(), object.next_back());
        let object = first.map(|first| first..last.unwrap_or(first) + 1);
        let text = goal.written(object.clone().unwrap_or_default());
        match goal.words[verb].key.as_str() {
            "press" | "hit" => all(Move::new("named key", Action::Press(Key::named(text)?), None)),
            "wait" => object.map(|_| Ruling::Wait(text.into())),
            // A driver scrolls to what it clicks, so only what has yet to load needs a step.
            "scroll" if object.is_some() && goal.open().all(|at| seen.shows(&goal.words[at])) => {
                all(Move { subject: object?.collect(), ..Move::default() })
            }
            "scroll" if object.is_some() => Some(Ruling::Do(Move::new("scroll", Action::Scroll, None))),
            "scroll" => all(Move::new("scroll", Action::Scroll, None)),
            _ => None,
        }
    }

    /// The move that accounts for most, unless another must come before it.
    fn named<'a>(&self, seen: &Seen<'a>) -> Option<Ruling<'a>> {
        let (goal, progress) = (&self.goal, &self.progress);
        let is_fresh = |one: &Move<'_>| {
            !progress.has_acted && goal.open().next().is_none()
                || goal.unused().any(|at| one.words.contains(&at))
        };
        let is_in_turn = |control: &&Control| {
            // Once it has acted, a clause's other words describe: "hide solved tickets" is not for the tab "Tickets".
            let follows = control.kind.is_input()
                || (control.is_new && control.kind != Kind::Text && goal.open().next().is_some());
            (!progress.has_acted || follows) && !progress.touched.contains(&control.in_full())
        };
        let all = seen.controls.iter().filter(is_in_turn).filter_map(|control| goal.move_on(control, seen));
        let mut moves: Vec<Move<'a>> = all
            .filter(is_fresh)
            .filter(|one| !progress.has_acted || one.words.iter().any(|&at| !goal.words[at].is_plain()))
            .collect();
        if goal.saying("log in").is_some() && goal.credentials().is_some() {
            moves.retain(|one| one.control.is_some_and(|control| mean_the_same(control.name(), "log in")));
            moves.iter_mut().for_each(|one| (one.rule, one.words) = ("on the way", Vec::new()));
        }
        let best = |is_wanted: &dyn Fn(&Move<'_>) -> bool| {
            moves.iter().filter(|one| is_wanted(one)).max_by_key(|one| one.score)
        };
        let fill = best(&|one| one.kind().is_input());
        let is_apart = |one: &Move<'_>, other: &Move<'_>| {
            one.words.iter().all(|at| goal.words[*at].is_plain() || !other.words.contains(at))
        };
        let is_ordered = |one: &Move<'_>| {
            goal.verb().is_some_and(|verb| one.words.contains(&verb) && !goal.words[verb].is_plain())
        };
        // In "search for Bob in Users" the place comes first, and in "add a user called Bob" the button.
        let leader = best(&|_| true)?;
        let place = best(&|one| {
            let mut before = (goal.clause.start..one.words.iter().copied().min().unwrap_or_default()).rev();
            let is_introduced = before
                .find(|&at| !goal.words[at].is("the"))
                .is_some_and(|at| goal.words[at].is("in on under"));
            matches!(one.kind(), Kind::Tab | Kind::Link)
                && is_introduced
                && is_apart(one, leader)
                && leader.subject.iter().all(|at| !one.words.contains(at))
                && one.control.is_some_and(|it| !it.is_in_row)
        });
        if let Some(place) = place {
            return Some(Ruling::Do(Move { rule: "on the way", may_do_nothing: true, ..place.clone() }));
        }
        if let Some(fill) = fill
            && let Some(button) =
                best(&|one| one.kind().is_pressed() && is_ordered(one) && is_apart(one, fill))
        {
            let sends_it = button.control.zip(fill.control).is_some_and(|(button, input)| {
                button.is_with(input)
                    && !button.is_in_row
                    && (button.submits || button.rect.y > input.rect.bottom())
            });
            let tied = moves.iter().filter(|one| one.score == button.score && one.kind().is_pressed());
            return one_of(
                tied.map(|one| Move { action: one.action.clone().filter(|_| !sends_it), ..one.clone() })
                    .collect(),
            );
        }
        for one in moves.iter_mut().filter(|one| matches!(one.kind(), Kind::Tab | Kind::Link)) {
            if goal.open().chain(goal.switching()).any(|at| {
                !one.words.contains(&at) && (!progress.shown.contains(&at) || Some(at) == goal.verb())
            }) {
                one.rule = "on the way";
            }
        }
        one_of(moves)
    }

    /// The words that are left and that the application does not use.
    pub(super) fn unknown(&self) -> impl Iterator<Item = usize> {
        let is_known = |at: &usize| self.progress.shown.contains(at) && !self.goal.words[*at].is_name;
        self.goal.open().filter(move |at| {
            !is_known(at) && Some(*at) != self.goal.verb() && !self.goal.words[*at].is("new")
        })
    }

    /// Whether the words that are left only describe. A name never does, nor does a verb that no label has said.
    fn is_accounted_for(&self, seen: &Seen<'_>) -> bool {
        let (goal, progress) = (&self.goal, &self.progress);
        let matters = |at: usize| {
            let (word, is_verb) = (&goal.words[at], Some(at) == goal.verb());
            let is_excused = progress.has_filled || progress.is_helped || self.until == Some(false);
            let is_title = seen.is_vocabulary(word)
                && !word.is_literal
                && !word.key.contains(char::is_numeric)
                && at > goal.clause.start
                && goal.words[at - 1].is("in on the");
            (word.is_name && !is_title)
                || word.is(NEGATIONS)
                || (is_verb && (!is_excused || is_destructive(&word.key)))
        };
        // What goes into a form must all be read, as nothing else would show that a part is missing.
        let unknown = self.unknown().count()
            * if progress.has_filled && self.ordered.is_some() { goal.words.len() } else { 1 };
        let explained =
            goal.clause.clone().filter(|&at| goal.used.contains(&at) && !goal.words[at].is_plain()).count();
        let is_mostly_read = unknown <= explained || progress.is_helped || self.until.is_some();
        let is_done = progress.has_acted || (explained > 0 && goal.open().all(|at| Some(at) != goal.verb()));
        goal.unused().all(|at| goal.words[at].is_grammar() && !goal.words[at].is("on back"))
            || (is_done && is_mostly_read && goal.switching().next().is_none() && !goal.open().any(matters))
    }
}
