//! The weighted longest common subsequence of two paths.

use super::Mean;
use crate::model::description::{Path, Step};
use crate::model::settings::{AttributeWeights, Lcs};

/// How alike two paths are, from 0 to 1.
///
/// Ancestors are paired in order so that the sum of their likeness is greatest, and near ones count
/// most. An added wrapper or a dropped ancestor so costs its own weight, and no more. `position` is
/// what an ancestor's place among its siblings counts for.
pub fn align(old: &Path, new: &Path, lcs: &Lcs, position: f32) -> f32 {
    let weights = &lcs.attributes;
    let decays = || std::iter::successors(Some(1.0), |weight| Some(weight * lcs.decay));
    let total: f32 = decays().take(old.0.len()).chain(decays().take(new.0.len())).sum();
    if total == 0.0 {
        return 1.0;
    }
    let mut best = vec![0.0_f32; new.0.len() + 1];
    for (ours, our_weight) in old.0.iter().rev().zip(decays()) {
        let mut diagonal = 0.0;
        for (column, (theirs, their_weight)) in new.0.iter().rev().zip(decays()).enumerate() {
            let paired =
                diagonal + (our_weight + their_weight) * step_likeness(ours, theirs, weights, position);
            diagonal = best[column + 1];
            best[column + 1] = paired.max(diagonal).max(best[column]);
        }
    }
    best[new.0.len()] / total
}

fn step_likeness(ours: &Step, theirs: &Step, weights: &AttributeWeights, position: f32) -> f32 {
    let mut mean = Mean::default().with(weights.tag, f32::from(ours.tag == theirs.tag));
    if !ours.id.is_empty() && ours.id == theirs.id {
        mean = mean.with(weights.id, 1.0);
    } else if !ours.id.is_empty() || !theirs.id.is_empty() {
        mean = mean.with(weights.id / 4.0, 0.0);
    }
    let classes = ours.classes.len() + theirs.classes.len();
    if classes > 0 {
        let shared = ours.classes.iter().filter(|class| theirs.classes.contains(class)).count();
        let share = if ours.classes.is_empty() || theirs.classes.is_empty() { 0.5 } else { 1.0 };
        mean = mean.with(weights.class * share, (2.0 * shared as f32 / classes as f32).min(1.0));
    }
    // A shared place means nothing between ancestors that share nothing else.
    if mean.sum > 0.0 {
        mean.with(position, f32::from(ours.position == theirs.position)).value()
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::settings::Settings;

    const OLD: &str = "main form.review fieldset.body";

    fn score(new: &str, adjust: impl Fn(&mut AttributeWeights)) -> f32 {
        let mut lcs = Settings::default().strategies.lcs;
        adjust(&mut lcs.attributes);
        align(&OLD.to_owned().into(), &new.to_owned().into(), &lcs, lcs.attributes.position)
    }

    #[test]
    fn added_wrappers_cost_less_than_another_branch() {
        let wrapped = score("main div.grid form.review div.row fieldset.body", |_| ());
        assert!((score(OLD, |_| ()) - 1.0).abs() < 1e-6);
        assert!((0.7..1.0).contains(&wrapped), "{wrapped}");
        assert!(wrapped > score("main form.search fieldset.terms", |_| ()));
    }

    #[test]
    fn a_dropped_ancestor_leaves_the_rest_aligned() {
        // Of the weights 1, 0.8, 0.64 and 1, 0.8, only the fieldset's 1 is unpaired.
        assert!((score("main form.review", |_| ()) - 3.24 / 4.24).abs() < 1e-6);
    }

    #[test]
    fn order_counts() {
        assert!(score("fieldset.body form.review main", |_| ()) < 0.45);
    }

    #[test]
    fn a_weight_flips_the_winner() {
        let (same_tags, same_classes) = ("main form.x fieldset.y", "main div.review div.body");
        assert!(score(same_classes, |_| ()) > score(same_tags, |_| ()));
        assert!(
            score(same_classes, |weights| weights.tag = 5.0) < score(same_tags, |weights| weights.tag = 5.0)
        );
    }
}
