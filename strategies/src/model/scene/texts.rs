//! A scene's texts as a reader sees them, where one word may be spread over several elements.

use std::ops::Range;

use super::{REDACTED, Scene, States};

/// Elements that do not part the text around them.
const INLINE: [&str; 16] = [
    "span", "b", "i", "u", "s", "em", "strong", "mark", "code", "kbd", "samp", "small", "font", "bdi", "wbr",
    "tt",
];

/// One node's text, or else its tail, and where that lies in the whole.
struct Piece {
    node: usize,
    is_tail: bool,
    span: Range<usize>,
}

impl Scene {
    /// Rewrites each text that `rewrite` has a replacement for, and marks the element that showed it.
    pub(super) fn rewrite_texts(&mut self, rewrite: impl Fn(&str) -> Option<String>) {
        for node in 0..self.nodes.len() {
            for is_tail in [false, true] {
                let text = self.text_mut(node, is_tail);
                if let Some(new) = Some(&*text).filter(|text| !text.is_empty()).and_then(|text| rewrite(text))
                {
                    *text = new;
                    self.mark_private(node, is_tail);
                }
            }
        }
    }

    /// Replaces each place that `find` gives in the running text, if several elements share it.
    pub(super) fn rewrite_split_texts(&mut self, find: impl Fn(&str) -> Vec<(Range<usize>, String)>) {
        let (whole, pieces) = self.running_text();
        let mut found = find(&whole);
        found.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
        found.dedup_by(|(later, _), (earlier, _)| {
            let overlaps = later.start < earlier.end;
            if overlaps {
                earlier.end = earlier.end.max(later.end);
            }
            overlaps
        });
        // Backwards, so that an edit moves no place that is yet to be edited.
        for (span, new) in found.into_iter().rev() {
            let first = pieces.partition_point(|piece| piece.span.end <= span.start);
            let covered =
                &pieces[first..first.max(pieces.partition_point(|piece| piece.span.start < span.end))];
            if covered.len() < 2 || whole[span.clone()].contains(REDACTED) {
                continue;
            }
            for (index, Piece { node, is_tail, span: own }) in covered.iter().enumerate() {
                let part = span.start.max(own.start) - own.start..span.end.min(own.end) - own.start;
                self.text_mut(*node, *is_tail).replace_range(part, if index == 0 { &new } else { "" });
                self.mark_private(*node, *is_tail);
            }
        }
    }

    /// All the text in document order, with a line break at each edge of a box.
    fn running_text(&self) -> (String, Vec<Piece>) {
        let (mut whole, mut pieces, mut open) = (String::new(), Vec::new(), Vec::new());
        let mut add = |node: usize, is_tail: bool| {
            let element = &self.nodes[node];
            if !INLINE.contains(&element.tag.as_str()) && !whole.ends_with('\n') {
                whole.push('\n');
            }
            let (start, text) = (whole.len(), if is_tail { &element.tail } else { &element.text });
            whole.push_str(text);
            pieces.extend((!text.is_empty()).then_some(Piece { node, is_tail, span: start..whole.len() }));
        };
        for (node, element) in self.nodes.iter().enumerate() {
            while let Some(closed) = open.pop_if(|last| *last != element.parent) {
                add(closed, true);
            }
            add(node, false);
            open.push(node);
        }
        open.into_iter().rev().for_each(|closed| add(closed, true));
        (whole, pieces)
    }

    fn text_mut(&mut self, node: usize, is_tail: bool) -> &mut String {
        let element = &mut self.nodes[node];
        if is_tail { &mut element.tail } else { &mut element.text }
    }

    pub(super) fn mark_private(&mut self, node: usize, is_tail: bool) {
        let shown_by = if is_tail { self.nodes[node].parent } else { node };
        if let Some(element) = self.nodes.get_mut(shown_by) {
            element.states = element.states | States::PRIVATE;
        }
    }
}
