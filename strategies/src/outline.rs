//! A page in a few lines, for a reader who cannot see it.

use crate::align::PreparedScene;
use crate::page::view::Spot;

/// How many controls and texts an outline has.
const LINES: usize = 60;

impl PreparedScene<'_> {
    /// The controls and texts around an element, which is marked with `>`, or else the first of the page.
    pub fn outline(&self, around: Option<usize>) -> Vec<String> {
        let (view, top) = (&self.live.view, Spot::default());
        let spot = around.and_then(|node| self.live.spots.get(node)).unwrap_or(&top);
        let line = |at: usize| {
            let (atom, mark) = (&view.atoms[at], if spot.atoms.contains(&at) { "> " } else { "" });
            let (tag, words) = (&self.tree().node(self.live.nodes[at]).tag, self.live.words(at));
            format!("{mark}{tag} {words:?} {}", atom.names).trim_end().to_owned()
        };
        view.near(spot, LINES).take(2 * LINES).map(line).collect()
    }
}
