//! The elements that the recording itself points at, for a repair to try after the gate's own proposals.

use super::Subject;
use crate::align::CLOSE;
use crate::baseline::Use;

/// A longer text is a box's, and the box is known by what it holds.
const MOST_ATOMS: usize = 3;

impl Subject<'_> {
    /// One element, and why.
    pub(super) fn nominee(&self) -> Option<(usize, &'static str)> {
        match self.used {
            _ if !self.case.nominates => None,
            Use::Operated => {
                let left_over = || {
                    Some((
                        self.control_left_over()?,
                        "the place of the old control, as the only new one there",
                    ))
                };
                self.caption_turned_control()
                    .map(|node| (node, "the text that was beside the old control"))
                    .or_else(left_over)
            }
            _ if self.case.baseline.list => None,
            _ => self.bearer_of_the_answer().map(|node| (node, "the text that the test read before")),
        }
    }

    /// The only element whose text is what a read answered. Of an element and its wrappers, that is the innermost.
    fn bearer_of_the_answer(&self) -> Option<usize> {
        let (tree, trace) = (self.page.tree(), &self.case.baseline.trace);
        let says_it = |&node: &usize| {
            (1..=MOST_ATOMS).contains(&self.page.live.spots[node].atoms.len())
                && tree.is_searched(node)
                && tree.is_on_page(node)
                && trace.has_said(&tree.text(node))
        };
        let all: Vec<usize> = tree.elements().filter(says_it).collect();
        let only = all.last().copied().filter(|&last| all.iter().all(|&other| tree.nested(other, last)))?;
        // What showed that text while recording too is another element.
        self.page.live.spots[only].atoms.clone().all(|atom| self.was_no_other(atom)).then_some(only)
    }

    fn was_no_other(&self, atom: usize) -> bool {
        let is_another = |old: usize| !self.spot.atoms.contains(&old) && self.alignment.reads_same[old];
        !self.alignment.source(atom).is_some_and(is_another)
    }

    /// The text nearest to the recorded control, if that has become a control itself.
    fn caption_turned_control(&self) -> Option<usize> {
        let (alignment, live) = (self.alignment, &self.page.live);
        let nearest = *alignment.old.neighbours(self.spot, 1).first()?;
        let now = alignment.partner[nearest].filter(|_| !alignment.old.atoms[nearest].role.is_control())?;
        let is_pressed = live.view.atoms[now].role.is_pressed() && self.variant.element.role.is_pressed();
        Some(live.nodes[now]).filter(|&node| is_pressed && self.page.tree().is_searched(node))
    }

    /// The only control of its kind, in the box that its neighbours went to, that was no other element.
    fn control_left_over(&self) -> Option<usize> {
        let (alignment, live) = (self.alignment, &self.page.live);
        let kept =
            alignment.old.neighbours(self.spot, CLOSE).into_iter().filter(|&atom| alignment.reads_same[atom]);
        let nearest: Vec<usize> = kept.filter_map(|atom| alignment.partner[atom]).take(2).collect();
        let is_left_over = |&atom: &usize| {
            self.variant.element.role.may_become(live.view.atoms[atom].role)
                && live.view.atoms[atom].role.is_control()
                && self.page.tree().is_searched(live.nodes[atom])
                && self.was_no_other(atom)
        };
        let boxes =
            live.view.around(live.view.atoms[*nearest.first()?].group).map(|group| &live.view.groups[group]);
        let mut boxes = boxes.filter(|group| nearest.iter().all(|atom| group.atoms.contains(atom))).take(2);
        let left = boxes.find_map(|group| {
            Some(group.atoms.clone().filter(is_left_over).take(2).collect::<Vec<_>>())
                .filter(|left| !left.is_empty())
        })?;
        let [only] = left[..] else { return None };
        Some(live.nodes[only])
    }
}
