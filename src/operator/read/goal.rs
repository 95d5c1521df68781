//! A goal as clauses of words, and which of those words the steps so far have accounted for.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::rc::Rc;

use super::words::{Word, closeness, split};
use crate::operator::OperateError;

/// In characters. A goal is a few sentences.
const LONGEST: usize = 4000;
pub(super) const TYPING: &str = "type enter write put";
pub(super) const NEGATIONS: &str = "not don't never without avoid except unless";

/// Words of the goal, by their places in it.
pub(super) type Places = Vec<usize>;

#[derive(Clone, Default)]
pub(in crate::operator) struct Goal {
    text: String,
    pub(super) words: Vec<Word>,
    /// The clause that is being read.
    pub(super) clause: Range<usize>,
    pub(super) used: BTreeSet<usize>,
    /// What "it" stands for.
    pub(super) subject: Places,
    /// For each word of a label, how closely each word of the goal says it. A page repeats its words.
    known: RefCell<HashMap<String, Rc<[i32]>>>,
}

impl Goal {
    pub fn new(text: &str) -> Result<Self, OperateError> {
        if text.chars().count() > LONGEST {
            return Err(OperateError::Goal(format!(
                "is over {LONGEST} characters long; split it into several"
            )));
        }
        let mut goal = Self { text: text.to_owned(), words: split(text), ..Self::default() };
        goal.next_clause();
        let empty = || OperateError::Goal("is empty; say what to do, such as \"click Reports\"".into());
        Some(goal).filter(|goal| !goal.clause.is_empty()).ok_or_else(empty)
    }

    /// Whether a sentence ends before this word. A comma or "and" ends only a clause, and a label may run on over it.
    pub(super) fn starts_sentence(&self, at: usize) -> bool {
        let stop = at.checked_sub(1).and_then(|before| self.words[before].stop);
        self.words.get(at).is_none_or(|word| word.is("then")) || stop.is_some_and(|stop| !",:".contains(stop))
    }

    /// The clause that starts at a word, or the first after it that says anything.
    pub(super) fn clause_at(&self, start: usize) -> Range<usize> {
        let count = self.words.len();
        let start = (start..count).find(|&at| !self.words[at].is("and then")).unwrap_or(count);
        let ends = |&at: &usize| {
            self.starts_sentence(at) || self.words[at].is("and") || self.words[at - 1].stop == Some(',')
        };
        start..(start + 1..count).find(ends).unwrap_or(count)
    }

    pub(super) fn next_clause(&mut self) {
        self.clause = self.clause_at(self.clause.end);
        // In "type salt and pepper into Note", and in "log in as ann, password {KEY}", the first piece is not all.
        while !self.starts_sentence(self.clause.end) {
            let next = self.clause_at(self.clause.end);
            let has =
                |clause: &Range<usize>, list| self.words[clause.clone()].iter().any(|word| word.is(list));
            let is_text = self.words[self.clause.start].is(TYPING)
                && !has(&self.clause, "into in as for")
                && has(&next, "into in as")
                && !self.words[next.start].is_verb();
            let is_sign_in = self.saying("log in").is_some() && has(&next, "password token username");
            if !is_text && !is_sign_in {
                break;
            }
            self.clause.end = next.end;
        }
    }

    pub(super) fn written(&self, words: Range<usize>) -> &str {
        let (first, last) = (self.words[words.clone()].first(), self.words[words].last());
        first.zip(last).map_or("", |(first, last)| &self.text[first.span.start..last.span.end])
    }

    /// The clause as its user wrote it, or the whole goal once all its clauses are read.
    pub(super) fn said(&self) -> &str {
        let Some(first) = self.words[self.clause.clone()].first() else { return &self.text };
        let end = self.words.get(self.clause.end).map_or(self.text.len(), |next| next.span.start);
        self.text[first.span.start..end].trim_end_matches([' ', ',', '.', ';', '\n', '\r'])
    }

    /// The clause's words that no step has accounted for.
    pub(super) fn unused(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.clause.clone().filter(|at| !self.used.contains(at))
    }

    /// Those of them that name something.
    pub(super) fn open(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.unused().filter(|&at| !self.words[at].is_plain())
    }

    pub(super) fn has(&self, list: &str) -> bool {
        self.words[self.clause.clone()].iter().any(|word| word.is(list))
    }

    /// The clause's first word of substance, unless that is a name. An order starts with its verb.
    pub(super) fn verb(&self) -> Option<usize> {
        let is_lead_in = |word: &Word| word.is_grammar() || word.is("want like need try let");
        self.clause.clone().find(|&at| !is_lead_in(&self.words[at])).filter(|&at| !self.words[at].is_name)
    }

    pub(super) fn closeness(&self, shown: &str) -> Rc<[i32]> {
        let each = || self.words.iter().map(|word| closeness(&word.key, shown)).collect();
        Rc::clone(self.known.borrow_mut().entry(shown.to_owned()).or_insert_with(each))
    }

    /// The unused word that means this.
    pub(super) fn saying(&self, meaning: &str) -> Option<usize> {
        self.unused().find(|&at| !self.words[at].is_literal && self.closeness(meaning)[at] > 0)
    }
}
