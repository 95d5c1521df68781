//! Fitting the weights of the doubts to cases whose answers are known.

use std::collections::BTreeMap;

use crate::decision::{Decision, Rule};
use crate::doubts::{Doubt, Doubts};
use crate::settings::Settings;

const STEPS: usize = 600;
const RATE: f32 = 0.03;
/// How sharply the loss turns at the bar.
const SHARPNESS: f32 = 9.0;
/// How far past the bar a wrong element should stay, and how far short of it a right one.
const MARGINS: (f32, f32) = (0.15, 0.05);

/// What a fit weighs against each other.
#[derive(Clone, Copy)]
pub struct Balance {
    /// How many right examples one wrong one is as bad as.
    pub wrong_cost: f32,
    /// How strongly a weight is drawn to its start, against one example.
    pub pull: f32,
}

/// What the gate observed of its leading candidate, where no veto had settled it.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    /// The candidate's doubts.
    pub doubts: Doubts,
    /// Whether it was the element.
    pub is_right: bool,
    /// How much it counts, which is less where one locator gave many.
    pub share: f32,
}

impl Example {
    /// The example that a decision gives, unless no weight could change it. `is_right` judges the leader's elements.
    pub fn of(decision: &Decision, is_right: impl FnOnce(&[usize]) -> bool) -> Option<Self> {
        let leader = decision.candidates.first()?;
        let evidence = leader.evidence.as_ref()?;
        let is_open = evidence.vetoes.is_empty() && !matches!(decision.rule, Rule::Worked | Rule::Variants);
        let proposed = decision.proposal.as_ref().map(|proposal| &proposal.nodes[..]);
        let nodes = Some(&decision.nodes[..]).filter(|nodes| !nodes.is_empty()).or(proposed);
        is_open.then(|| Self {
            doubts: evidence.doubts.clone(),
            share: 1.0,
            is_right: is_right(nodes.unwrap_or(&[leader.node])),
        })
    }
}

/// The weights that keep the wrong examples under the bar of `start`, and as many right ones as they can over it.
///
/// A weight that no example speaks of stays as it is in
/// `start`, and none falls below 0. The same examples always give the same weights.
pub fn fit(examples: &[&Example], start: &Settings, balance: Balance) -> BTreeMap<String, f32> {
    let weight = |doubt: &Doubt| start.doubts.get(doubt.name()).copied().unwrap_or_default();
    let first: Vec<f32> = Doubt::ALL.iter().map(weight).collect();
    let budget = -start.gate.confidence.clamp(0.01, 1.0).ln();
    let (mut weights, mut spread) = (first.clone(), vec![0.0_f32; first.len()]);
    for step in 0..STEPS {
        let mut slope: Vec<f32> =
            weights.iter().zip(&first).map(|(now, first)| balance.pull * (now - first)).collect();
        for Example { doubts, is_right, share } in examples {
            let cost: f32 =
                doubts.0.iter().map(|(&doubt, strength)| weights[doubt as usize] * strength).sum();
            let logistic = |past: f32| 1.0 / (1.0 + (-SHARPNESS * past).exp());
            let pull = if *is_right {
                // One that is far past the bar is lost, and must not drag the weights after it.
                let past = cost - (budget - MARGINS.1);
                SHARPNESS * logistic(past) / (1.0 + (past.max(0.0) / 0.25).powi(2))
            } else {
                -balance.wrong_cost * SHARPNESS * logistic(budget + MARGINS.0 - cost).powi(2)
            };
            doubts.0.iter().for_each(|(&doubt, strength)| slope[doubt as usize] += share * pull * strength);
        }
        let rate = RATE * (1.0 - step as f32 / STEPS as f32);
        for ((weight, spread), slope) in weights.iter_mut().zip(&mut spread).zip(slope) {
            *spread = 0.9 * *spread + 0.1 * slope * slope;
            *weight = (*weight - rate * slope / (spread.sqrt() + 0.01)).clamp(0.0, Settings::HEAVIEST_DOUBT);
        }
    }
    Doubt::ALL
        .iter()
        .zip(weights)
        .map(|(doubt, weight)| (doubt.name().to_owned(), (weight * 20.0).round() / 20.0))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_rises_for_wrong_examples_falls_for_right_ones_and_else_stays() {
        let example =
            |doubt, is_right| Example { doubts: Doubts([(doubt, 1.0)].into()), is_right, share: 1.0 };
        let mut start = Settings::default();
        start.doubts.extend([("taken".to_owned(), 0.0), ("reworded".to_owned(), 0.8)]);
        let (wrong, right) = (example(Doubt::Taken, false), example(Doubt::Reworded, true));
        let fitted = fit(&[&wrong, &right, &right, &right], &start, Balance { wrong_cost: 20.0, pull: 0.6 });
        let budget = -start.gate.confidence.ln();
        assert!(fitted["taken"] > budget && fitted["reworded"] < budget, "{fitted:?}");
        assert_eq!(fitted["twin"], start.doubts["twin"]);
    }
}
