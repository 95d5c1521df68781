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
    /// Masks each place that `find` gives in the running text, and marks the elements that showed it.
    pub(super) fn mask_texts(&mut self, find: impl Fn(&str) -> Vec<Range<usize>>) {
        let (whole, pieces) = self.running_text();
        // Backwards, so that an edit moves no place that is yet to be edited.
        for span in find(&whole).into_iter().rev() {
            let first = pieces.partition_point(|piece| piece.span.end <= span.start);
            let covered = pieces[first..].iter().take_while(|piece| piece.span.start < span.end);
            for (index, Piece { node, is_tail, span: own }) in covered.enumerate() {
                let part = span.start.max(own.start) - own.start..span.end.min(own.end) - own.start;
                self.text_mut(*node, *is_tail).replace_range(part, if index == 0 { REDACTED } else { "" });
                self.mark_private(*node, *is_tail);
            }
        }
        // A text may be one on its own, and run into its neighbour's.
        for Piece { node, is_tail, .. } in pieces {
            let text = self.text_mut(node, is_tail);
            let places = find(text);
            places.iter().rev().for_each(|place| text.replace_range(place.clone(), REDACTED));
            if !places.is_empty() {
                self.mark_private(node, is_tail);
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
