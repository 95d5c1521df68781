//! The rules that rule a candidate out, whatever it looks like.

use super::claims::Asserted;
use super::veto;
use crate::evidence::likeness::{Lookalike, PreparedDescription, lookalikes};
use crate::model::baseline::Variant;
use crate::model::case::Case;
use crate::model::decision::{Rule, Veto};
use crate::model::description::{Describer, ElementDescription};
use crate::model::scene::Platform;
use crate::model::settings::{AttributeKind, Attributes};
use crate::model::text::Wording;

/// How many of the page's other baselines, the most alike first, count as rivals.
const MOST_NEIGHBOURS: usize = 32;
/// The likeness of the text around an element, from which two addresses show one view.
const SAME_VIEW: f32 = 0.5;
/// A smaller difference in likeness is rounding.
const EPSILON: f32 = 1e-4;

/// Holds one recorded element against the live ones.
pub(super) struct Examiner<'a> {
    pub case: &'a Case,
    pub variant: &'a Variant,
    pub describer: &'a Describer<'a>,
    pub target: PreparedDescription,
    /// The elements that were most like the target when it was recorded.
    pub rivals: Vec<PreparedDescription>,
    neighbours: Vec<PreparedDescription>,
    pub lookalikes: Vec<Lookalike>,
    pub asserted: Asserted<'a>,
}

impl<'a> Examiner<'a> {
    pub fn new(case: &'a Case, variant: &'a Variant, describer: &'a Describer<'a>) -> Self {
        let settings = describer.settings;
        let prepared =
            |description: &ElementDescription| PreparedDescription::new(description.clone(), settings);
        let target = prepared(&variant.element);
        let others = case.neighbours.iter().filter(|other| variant.element.role.may_become(other.role));
        let others = others.filter(|other| !is_same_element(&variant.element, other, &settings.attributes));
        let mut neighbours: Vec<_> =
            others.map(prepared).map(|other| (target.likeness(&other, settings).whole, other)).collect();
        neighbours.sort_by(|one, other| other.0.total_cmp(&one.0));
        Self {
            rivals: variant.rivals.iter().map(prepared).collect(),
            neighbours: neighbours.into_iter().take(MOST_NEIGHBOURS).map(|(_, other)| other).collect(),
            lookalikes: lookalikes(describer, &target),
            asserted: Asserted::new(&case.locator, &variant.element, describer),
            case,
            variant,
            describer,
            target,
        }
    }

    pub fn examine(&self, seen: &Lookalike) -> Result<(), Veto> {
        // The markup of an icon may be rewritten whole.
        let is_its_picture = self.target.description.is_nameless()
            && self.target.description.role.is_pressed()
            && self.variant.picture.is_some()
            && seen.prepared.description.is_nameless();
        if seen.likeness.whole < self.describer.settings.gate.likeness && !is_its_picture {
            return Err(veto(Rule::Likeness, "it is too unlike the recorded element"));
        }
        self.not_rejected(seen)?;
        self.same_meaning(seen)?;
        self.same_state(seen)?;
        self.same_view(seen)?;
        self.same_owner(seen)?;
        self.no_rival(seen)?;
        // A selector that still matches has not lost a condition.
        if self.case.matched.is_none() {
            self.asserted.holds_for(seen.node).map_err(|reason| veto(Rule::Claim, reason))?;
        }
        self.not_one_of_many(seen)
    }

    pub fn not_rejected(&self, seen: &Lookalike) -> Result<(), Veto> {
        let live = &seen.prepared.description;
        let keys = &self.describer.settings.attributes;
        // A rejection outlasts a change of ids, and never spreads to another label or row.
        let is_it = |rejected: &ElementDescription| {
            let same_words =
                Wording::new(&rejected.label).without_data() == seen.prepared.label.without_data();
            let same_place = rejected.position == live.position || rejected.anchor(keys) == live.anchor(keys);
            (&rejected.tag, &rejected.glyph, &rejected.owner) == (&live.tag, &live.glyph, &live.owner)
                && same_words
                && same_place
        };
        match self.case.baseline.rejected.iter().any(is_it) {
            true => Err(veto(Rule::Rejected, "that heal was rejected")),
            false => Ok(()),
        }
    }

    fn same_state(&self, seen: &Lookalike) -> Result<(), Veto> {
        let (then, now) = (&self.target.description, &seen.prepared.description);
        if now.hidden && !then.hidden {
            Err(veto(Rule::State, "it is hidden"))
        } else if now.disabled && !then.disabled {
            Err(veto(Rule::State, "it is disabled or busy"))
        } else {
            Ok(())
        }
    }

    /// With no route in the address, only the text around an element says that this is its view.
    fn same_view(&self, seen: &Lookalike) -> Result<(), Veto> {
        match self.case.borrowed && seen.likeness.context < SAME_VIEW {
            true => Err(veto(
                Rule::Screen,
                "it was recorded under a hash route, and this seems to be another view",
            )),
            false => Ok(()),
        }
    }

    pub fn kind(&self, attribute: &str) -> AttributeKind {
        self.describer.settings.attributes.kind(attribute)
    }

    fn no_rival(&self, seen: &Lookalike) -> Result<(), Veto> {
        let (settings, live) = (self.describer.settings, &seen.prepared.description);
        let taken_by = self.describer.tree.node(seen.node).taken_by.as_ref();
        if taken_by.is_some_and(|anchor| *anchor != self.target.description.anchor(&settings.attributes)) {
            return Err(veto(Rule::Rival, "another locator, for another element, was healed to it"));
        }
        let keeps_key =
            |of: &PreparedDescription, not: &PreparedDescription, wanted: fn(AttributeKind) -> bool| {
                of.description.attributes.iter().any(|(name, value)| {
                    let is_theirs =
                        live.attribute(name) == Some(value) && not.description.attribute(name) != Some(value);
                    is_theirs && wanted(self.kind(name))
                })
            };
        let wins = |rival: &&PreparedDescription| {
            let lead = rival.likeness(&seen.prepared, settings).unplaced - seen.likeness.unplaced;
            // A few shared words do not outweigh a key.
            let is_outweighed = || {
                let by_key =
                    match (rival.is_namesake(&seen.prepared), self.target.is_namesake(&seen.prepared)) {
                        (false, _) => keeps_key(&self.target, rival, AttributeKind::is_key),
                        // Among namesakes, an id may only count their places.
                        (true, true) => {
                            keeps_key(&self.target, rival, |kind| kind == AttributeKind::Destination)
                        }
                        (true, false) => false,
                    };
                by_key && !keeps_key(rival, &self.target, AttributeKind::is_key)
            };
            (lead > EPSILON && !is_outweighed())
                || (lead > -EPSILON && keeps_key(rival, &self.target, AttributeKind::is_hook))
        };
        match self.rivals.iter().chain(&self.neighbours).find(wins) {
            Some(rival) => Err(veto(
                Rule::Rival,
                format!("it is more like {}, which is another element", rival.description),
            )),
            None => Ok(()),
        }
    }

    /// A plural find that matched one element may be a list, which has since grown.
    fn not_one_of_many(&self, seen: &Lookalike) -> Result<(), Veto> {
        // The rows of an app share their ids, as those of a page share their classes.
        let in_app = self.describer.tree.scene.platform != Platform::Web;
        if !self.case.plural
            || self.variant.others_on_path > 0
            || (!in_app && self.asserted.names_one_element())
        {
            return Ok(());
        }
        let (tree, node) = (&self.describer.tree, self.describer.tree.node(seen.node));
        let alike = |other: usize| match in_app {
            true => {
                tree.node(other).attribute("id") == node.attribute("id")
                    && self.asserted.holds_for(other).is_ok()
            }
            false => node.classes().next().is_some() && tree.node(other).classes().eq(node.classes()),
        };
        match tree.on_same_path(seen.node).any(alike) {
            true => Err(veto(Rule::List, "it is now one of a list, and only one was recorded")),
            false => Ok(()),
        }
    }
}

/// Whether two baselines, of different locators, describe one element.
fn is_same_element(one: &ElementDescription, other: &ElementDescription, keys: &Attributes) -> bool {
    one.identity(keys) == other.identity(keys)
        && (&one.label, &one.owner, one.position) == (&other.label, &other.owner, other.position)
}
