//! A page as the reader of a goal needs it: its controls, and which words it shows.

use std::collections::HashSet;

use locum_strategies::page::text::words;

use super::words::{Word, stem};
use crate::operator::control::{Control, Kind};

pub(in crate::operator) struct Seen<'a> {
    pub(super) controls: &'a [Control],
    /// The stems of the words: of all, of those outside rows, which are the application's own, and of inputs' labels.
    stems: [HashSet<String>; 3],
}

impl<'a> Seen<'a> {
    pub fn new(controls: &'a [Control]) -> Self {
        let stems = |is_wanted: fn(&Control) -> bool| {
            let texts = controls.iter().filter(|one| is_wanted(one)).flat_map(|one| {
                let heading = one.context.iter().filter(|_| !one.is_in_row && !one.kind.is_input());
                [&one.label, &one.hint].into_iter().chain(heading)
            });
            texts.flat_map(|text| words(text)).map(|word| stem(&word).to_owned()).collect()
        };
        let is_field = |one: &Control| one.kind.is_input() && !one.is_search;
        Self { controls, stems: [stems(|_| true), stems(|one| !one.is_data()), stems(is_field)] }
    }

    fn has(&self, set: usize, word: &Word) -> bool {
        word.key.split(' ').all(|part| self.stems[set].contains(stem(part)))
    }

    pub(super) fn shows(&self, word: &Word) -> bool {
        self.has(0, word)
    }

    pub(super) fn is_vocabulary(&self, word: &Word) -> bool {
        self.has(1, word)
    }

    pub(super) fn is_input_label(&self, word: &Word) -> bool {
        self.has(2, word)
    }

    /// Whether a text is one that the page has already, such as a row's name or a list's choice.
    pub(super) fn has_text(&self, text: &str) -> bool {
        let texts =
            self.controls.iter().flat_map(|one| one.options.iter().chain([&one.label]).chain(&one.context));
        let text = words(text);
        texts.into_iter().any(|shown| words(shown) == text)
    }

    pub(super) fn all(&self, is_wanted: impl Fn(&Control) -> bool) -> Vec<&'a Control> {
        self.controls.iter().filter(|control| is_wanted(control)).collect()
    }

    pub(super) fn of_kind(&self, kind: Kind) -> Vec<&'a Control> {
        self.all(|control| control.kind == kind)
    }
}
