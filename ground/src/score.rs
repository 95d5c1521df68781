//! Counting a gate's answers for one application.

use std::collections::{BTreeMap, BTreeSet};

use locum_strategies::digest;
use locum_strategies::locator::Locator;
use serde::{Deserialize, Serialize};

use crate::replay::{Asked, Occasion};

/// What became of a broken locator. It counts as the worst that any of its finds got, which comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// It was healed to another element, or while its own was not there.
    Wrong,
    /// Its element was there, and was neither given nor proposed first.
    Refused,
    /// It was not healed, and the first proposal is its element.
    Proposed,
    /// It was healed to its element.
    Healed,
}

impl Fate {
    /// There is none for a find that rightly got nothing.
    pub fn of(asked: &Asked<'_>) -> Option<Self> {
        match (asked.is_healed(), asked.names_truth()) {
            (true, true) => Some(Self::Healed),
            (true, false) => Some(Self::Wrong),
            (false, true) => Some(Self::Proposed),
            (false, false) => asked.truth.is_there().then_some(Self::Refused),
        }
    }
}

/// One application's line of the scoreboard. Each wrong locator is kept as a digest, so that a new one shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// The broken locators that were healed to their elements.
    pub healed: usize,
    /// Of those, the ones for which a path from `body` is suggested.
    pub paths: usize,
    /// Those that were not healed, and whose first proposal is right.
    pub proposed: usize,
    /// Those whose element was neither given nor proposed first.
    pub refused: usize,
    /// The locators that gave a test another element.
    pub wrong: BTreeSet<String>,
    /// Locators in states of the working application that lack their elements.
    pub other_states: Probes,
    /// Locators on pages that were broken on purpose.
    pub broken_pages: Probes,
}

/// Questions to which every element is a wrong answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Probes {
    /// How many the gate was asked.
    pub asked: usize,
    /// The locators that got an element, once for each release and each kind of damage.
    pub wrong: BTreeSet<String>,
}

/// The fate of each locator that the tests needed help with, with the find that decided it.
pub fn fates<'a>(all: &'a [Asked<'a>]) -> BTreeMap<&'a Locator, (Fate, &'a Asked<'a>)> {
    let mut fates = BTreeMap::new();
    for asked in all.iter().filter(|asked| asked.occasion == Occasion::Test) {
        let Some(fate) = Fate::of(asked) else { continue };
        let worst = fates.entry(&asked.question.locator).or_insert((fate, asked));
        if fate < worst.0 {
            *worst = (fate, asked);
        }
    }
    fates
}

/// What stands for a wrong answer in a score.
pub fn mark(asked: &Asked<'_>) -> String {
    digest(&[&asked.question.locator.value, &format!("{:?} {}", asked.occasion, asked.is_new)])
}

impl Score {
    /// Counts the answers of a replay.
    pub fn of(all: &[Asked<'_>]) -> Self {
        let mut score = Self::default();
        for (fate, asked) in fates(all).into_values() {
            match fate {
                Fate::Healed => {
                    let mut suggested = asked.answer.iter().flat_map(|answer| &answer.suggestion);
                    score.paths += usize::from(
                        suggested.any(|it| it.value.starts_with("body") || it.value.starts_with("/*/")),
                    );
                    score.healed += 1;
                }
                Fate::Proposed => score.proposed += 1,
                Fate::Refused => score.refused += 1,
                Fate::Wrong => drop(score.wrong.insert(mark(asked))),
            }
        }
        for asked in all {
            let probes = match asked.occasion {
                Occasion::Test => continue,
                Occasion::OtherState => &mut score.other_states,
                Occasion::Damaged(_) => &mut score.broken_pages,
            };
            probes.asked += 1;
            probes.wrong.extend(asked.is_healed().then(|| mark(asked)));
        }
        score
    }

    /// How many locators the upgrade broke.
    pub fn broken(&self) -> usize {
        self.healed + self.proposed + self.refused + self.wrong.len()
    }

    /// Each way in which it is worse than an earlier score.
    pub fn losses_since(&self, earlier: &Self) -> Vec<String> {
        let counts = |score: &Self| {
            [
                ("healed", score.healed),
                ("healed or rightly proposed", score.healed + score.proposed),
                ("asked in other states", score.other_states.asked),
                ("asked on broken pages", score.broken_pages.asked),
            ]
        };
        let fallen = counts(self).into_iter().zip(counts(earlier)).filter(|(now, then)| now.1 < then.1);
        let wrongs = [
            ("in the tests", &self.wrong, &earlier.wrong),
            ("in other states", &self.other_states.wrong, &earlier.other_states.wrong),
            ("on broken pages", &self.broken_pages.wrong, &earlier.broken_pages.wrong),
        ];
        let new = wrongs.map(|(place, now, then)| (place, now.difference(then).count()));
        let new = new.into_iter().filter(|&(_, count)| count > 0);
        fallen
            .map(|((name, now), (_, then))| format!("{now} {name}, where there were {then}"))
            .chain(new.map(|(place, count)| format!("{count} newly wrong {place}")))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_wrong_heal_or_a_fallen_count_is_a_loss_and_a_gain_is_none() {
        let probes = |wrong: &str| Probes { asked: 9, wrong: [wrong.to_owned()].into() };
        let earlier =
            Score { healed: 5, proposed: 2, refused: 1, other_states: probes("a"), ..Score::default() };
        let losses = |now: Score| now.losses_since(&earlier);
        assert_eq!(losses(Score { healed: 7, proposed: 0, ..earlier.clone() }), [""; 0]);
        assert_eq!(
            losses(Score { healed: 4, proposed: 3, ..earlier.clone() }),
            ["4 healed, where there were 5"]
        );
        assert_eq!(
            losses(Score { proposed: 1, ..earlier.clone() }),
            ["6 healed or rightly proposed, where there were 7"]
        );
        assert_eq!(
            losses(Score { other_states: probes("b"), ..earlier.clone() }),
            ["1 newly wrong in other states"]
        );
    }
}
