//! A page in a few lines, for a reader who cannot see it.

use crate::align::PreparedScene;
use crate::baseline::Variant;
use crate::page::view::Spot;

/// How many controls and texts an outline has.
const LINES: usize = 60;

/// How many controls and texts around a recorded element are named.
const NEIGHBOURS: usize = 10;

impl Variant {
    /// The labels and headings that stood before it and after it, in reading order.
    pub fn words_around(&self) -> [Vec<&str>; 2] {
        let around = self.sightings.iter().find_map(|sighting| {
            let (view, spot) = (sighting.view.as_deref()?, sighting.spots.first()?);
            let near = view.near(spot, NEIGHBOURS);
            let sides = [near.start..spot.atoms.start, spot.atoms.end..near.end];
            Some(sides.map(|side| {
                let words = side.filter_map(|atom| view.atoms.get(atom)?.text.words());
                words.filter(|words| !words.is_empty()).collect()
            }))
        });
        around.unwrap_or_default()
    }
}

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
