//! Everything that one decision is made from, but for the settings and the screenshot.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::baseline::Baseline;
use crate::locator::Locator;
use crate::page::scene::Scene;
use crate::page::view::View;

/// One question for the chain: which element of this scene does this locator mean?
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// The locator that the test used.
    pub locator: Locator,
    /// Whether the test asked for every match.
    pub plural: bool,
    /// What it meant when it last worked.
    pub baseline: Baseline,
    /// Whether that was under a hash route, and the address now has none to say which view this is.
    #[serde(default)]
    pub borrowed: bool,
    /// What is there now.
    pub scene: Arc<Scene>,
    /// The element that the locator still matches, where the question is whether it has drifted.
    pub matched: Option<usize>,
    /// Whether the locator has matched since the page was opened, so that its element may simply have gone.
    #[serde(default)]
    pub worked_here: bool,
    /// The recorded view of the page that the scene resembles most, with its name. It may be another locator's.
    #[serde(default)]
    pub likest_view: Option<(String, Arc<View>)>,
    /// Whether a refusal is also to propose what the recording points at, as a repair can try that.
    #[serde(default)]
    pub nominates: bool,
}

impl Case {
    /// The case of a single find that missed.
    pub fn new(locator: Locator, baseline: Baseline, scene: Arc<Scene>) -> Self {
        let (plural, borrowed, matched, worked_here, likest_view, nominates) = Default::default();
        Self { locator, plural, baseline, borrowed, scene, matched, worked_here, likest_view, nominates }
    }
}
