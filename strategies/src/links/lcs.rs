//! Where does the match of the whole page lead?

use super::{Link, Question, Scores};
use crate::decision::{Descriptor, Sees, Strategy};

/// A candidate that is this alike in the tree has the link's full support.
const FULL: f32 = 0.6;

/// Re-anchors by the tree alone, so it also sees what is off the screen.
pub(super) struct Lcs;

impl Link for Lcs {
    fn descriptor(&self) -> Descriptor {
        Descriptor { name: Strategy("lcs"), sees: Sees::Tree, missing_feature: None }
    }

    fn score(&self, question: &mut Question<'_>) -> Result<Scores, String> {
        Ok(question.candidates.iter().map(|&(node, likeness)| (node, (likeness / FULL).min(1.0))).collect())
    }
}
