//! The text that a scene shows, and which element holds a part of it.

use std::ops::Range;

use locum_strategies::page::scene::{Node, Scene, States};
use regex::{Regex, RegexBuilder};

pub(super) fn shows_text(node: &Node) -> bool {
    !node.is(States::HIDDEN) && (node.tag != "details" || node.attribute("open").is_some())
}

/// All the text that a scene shows, with a line break at each edge of an element, and each element's part of it.
pub(super) struct Texts(String, Vec<Range<usize>>);

impl Texts {
    pub fn of(scene: &Scene) -> Self {
        let (mut text, mut spans, mut open) = (String::new(), Vec::<Range<usize>>::new(), Vec::new());
        let shown = |holder: usize, text| if shows_text(&scene.nodes[holder]) { text } else { "" };
        for next in 0..=scene.nodes.len() {
            let node = scene.nodes.get(next);
            while let Some(closed) =
                open.pop_if(|last: &mut usize| Some(*last) != node.map(|node| node.parent))
            {
                spans[closed].end = text.len();
                text.extend(["\n", shown(scene.nodes[closed].parent.min(closed), &scene.nodes[closed].tail)]);
            }
            spans.push(text.len()..text.len());
            text.extend(["\n", node.map_or("", |node| shown(next, &node.text))]);
            open.push(next);
        }
        Self(text, spans)
    }

    pub fn whole(&self) -> &str {
        &self.0
    }

    /// The smallest element around each place that has the text, and not as a part of a longer word or number.
    pub fn holders<'a>(&'a self, wanted: &'a Regex) -> impl Iterator<Item = usize> {
        let is_edge = |at: usize| {
            let sides = [self.0[..at].chars().next_back(), self.0[at..].chars().next()];
            !sides.iter().all(|side| side.is_some_and(|letter| letter.is_ascii_alphanumeric()))
        };
        let places =
            wanted.find_iter(&self.0).filter(move |found| is_edge(found.start()) && is_edge(found.end()));
        places.filter_map(|found| {
            self.1.iter().rposition(|span| span.start <= found.start() && found.end() <= span.end)
        })
    }
}

/// It matches a text in any capitals, and across elements.
pub(super) fn pattern(text: &str) -> Option<Regex> {
    let letters =
        |word: &str| word.chars().map(|it| regex::escape(&it.to_string())).collect::<Vec<_>>().join("\n*");
    let words: Vec<String> = text.split_whitespace().map(letters).collect();
    RegexBuilder::new(&words.join(r"\s+")).case_insensitive(true).build().ok()
}
