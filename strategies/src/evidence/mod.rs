//! Observing how each live element stands to a recorded one. Nothing here decides.

pub(crate) mod changes;
mod drift;
mod keys;
mod labels;
pub(crate) mod likeness;
mod locator;
pub(crate) mod members;
pub(crate) mod pictures;
mod places;
mod records;
mod renames;
mod rivals;

use std::cell::OnceCell;

use self::likeness::{Lookalike, PreparedDescription, PreparedScene, lookalikes};
use crate::model::baseline::Variant;
use crate::model::case::Case;
use crate::model::description::{Describer, ElementDescription};
use crate::model::evidence::{Evidence, Kind, Label, Likeness};
use crate::model::locator::Claims;
use crate::model::scene::{Platform, Role, Tree};
use crate::model::settings::AttributeKind;
use crate::model::surroundings::Surroundings;
use crate::parse;

pub(crate) use drift::match_is_recorded;
pub(crate) use locator::ScriptSearch;
pub use locator::meets_locator;

/// How many of the most alike are observed, and as many again that share a name or a key.
const SHORTLIST: usize = 32;
/// How much a box with nothing to read must overlap the recorded one to be in its place.
const SAME_BOX: f32 = 0.6;
/// How many elements of a box are searched for a rich editor.
const EDITOR_SIZE: usize = 200;
/// Boxes whose text is their contents, which come and go.
const CONTAINERS: [&str; 14] = [
    "form", "table", "tbody", "thead", "ul", "ol", "dl", "nav", "main", "header", "footer", "aside",
    "fieldset", "dialog",
];

/// Holds one recorded element against the live ones.
pub(crate) struct Observer<'a> {
    pub case: &'a Case,
    pub variant: &'a Variant,
    pub describer: &'a Describer<'a>,
    pub tree: &'a Tree<'a>,
    /// The recorded element.
    pub target: PreparedDescription,
    /// Every live element that could be it, the most alike first.
    pub lookalikes: Vec<Lookalike>,
    /// The elements that were most like it when it was recorded.
    rivals: Vec<PreparedDescription>,
    /// What the page's other locators mean.
    neighbours: OnceCell<Vec<PreparedDescription>>,
    /// The ways to meet the locator.
    claims: Vec<Claims>,
}

/// One candidate, with its surroundings and those of the recorded view that is most like them.
struct Pair<'a> {
    seen: &'a Lookalike,
    then: Surroundings,
    now: Surroundings,
}

impl<'a> Observer<'a> {
    pub fn new(case: &'a Case, variant: &'a Variant, scene: &'a PreparedScene<'a>) -> Self {
        let describer = &scene.describer;
        let prepare =
            |element: &ElementDescription| PreparedDescription::new(element.clone(), describer.settings);
        let target = prepare(&variant.element);
        let claims = match case.scene.platform {
            Platform::Web => parse::claims(&case.locator),
            platform => parse::native::claims(&case.locator, platform, &variant.element),
        };
        Self {
            lookalikes: lookalikes(scene, &target),
            rivals: variant.rivals.iter().map(prepare).collect(),
            neighbours: OnceCell::new(),
            tree: &describer.tree,
            case,
            variant,
            describer,
            target,
            claims,
        }
    }

    /// The lookalikes that are worth observing. A name, a key or a picture nominates one that the tree ranks low.
    pub fn shortlist(&self) -> Vec<&Lookalike> {
        // The label of a field that has gone is no field, and the box around a button is no second button.
        let then = self.target.description.role;
        let is_wrapper = |seen: &Lookalike| {
            let inside = self.tree.subtree(seen.node).skip(1).chain(self.tree.ancestors(seen.node));
            inside.take(SHORTLIST).any(|other| {
                then.may_become(self.tree.role(other))
                    && self.tree.name(other).label == seen.prepared.description.label
            })
        };
        let could_serve = |seen: &&Lookalike| {
            let now = seen.prepared.description.role;
            then.may_become(now)
                || self.kept_key(seen).is_some()
                || if then.is_input() { now.is_input() } else { !then.is_control() || !is_wrapper(seen) }
        };
        let is_nominated = |seen: &&Lookalike| match self.kind() {
            Kind::Icon => self.case.scene.shows(seen.node) && seen.prepared.description.label.is_empty(),
            _ => self.target.is_namesake(&seen.prepared) || self.kept_key(seen).is_some(),
        };
        let rest = self.lookalikes.iter().skip(SHORTLIST).filter(is_nominated);
        self.lookalikes.iter().take(SHORTLIST).chain(rest.take(SHORTLIST)).filter(could_serve).collect()
    }

    /// All that the tree says of a candidate. [`observe_locator`](Self::observe_locator) and the links add the rest.
    pub fn observe(&self, seen: &Lookalike) -> Evidence {
        let (then, now) = (&self.target.description, &seen.prepared.description);
        let bars = &self.describer.settings.gate;
        let mut evidence = Evidence {
            kind: if self.became_editor(seen.node) { Kind::Blank } else { self.kind() },
            label: self.label(seen),
            key: self.kept_key(seen),
            markup: self.kept_markup(seen),
            meets_locator: self.alone_meets_locator(seen.node),
            picture: self.icon(seen),
            likeness: match seen.likeness.whole {
                whole if whole < bars.likeness => Likeness::Low,
                whole if whole < bars.reworded => Likeness::Fair,
                _ => Likeness::High,
            },
            rejected: self.is_rejected(seen).then(|| "a person rejected that heal".to_owned()),
            hidden: (now.hidden && !then.hidden).then(|| "it is hidden".to_owned()),
            disabled: (now.disabled && !then.disabled).then(|| "it is disabled or busy".to_owned()),
            other_role: self.other_role(seen),
            one_of_many: self.one_of_many(seen),
            worked_here: self
                .case
                .worked_here
                .then(|| "the locator has matched since this page was opened".to_owned()),
            ..Evidence::default()
        };
        let pair = self.pair(seen);
        self.observe_place(&pair, &mut evidence);
        if evidence.kind == Kind::Member {
            // It was recognised as one of the recorded members, of which the rest is known only for the first.
            return Evidence { label: Label::Same, ..evidence };
        }
        self.observe_record(&pair, &mut evidence);
        evidence.other_key = self.other_key(&pair, &evidence);
        evidence.rival = self.rival(&pair, &evidence);
        evidence.match_stands =
            self.case.matched.and_then(|matched| self.match_stands(matched, seen, &evidence));
        evidence
    }

    fn pair<'s>(&self, seen: &'s Lookalike) -> Pair<'s> {
        let mut now = Surroundings::of(self.tree, seen.node);
        let views = &self.variant.surroundings;
        let fit =
            |then: &&Surroundings| (then.covers(&now), then.title == now.title, then.has_neighbours_in(&now));
        let then = views.iter().max_by_key(fit).cloned().unwrap_or_else(|| {
            // Like is compared with like.
            let then = Surroundings::from_description(&self.target.description);
            now.title.clone_from(&seen.prepared.description.heading);
            Surroundings { chosen: now.chosen.clone(), in_option: now.in_option, ..then }
        });
        Pair { seen, then, now }
    }

    fn kind(&self) -> Kind {
        let then = &self.target.description;
        if self.case.baseline.list {
            Kind::Member
        } else if CONTAINERS.contains(&then.tag.as_str()) && then.role == Role::Content {
            Kind::Container
        } else if !then.label.is_empty() {
            if self.is_operated() { Kind::Control } else { Kind::Text }
        } else if then.role.is_input() {
            Kind::Blank
        } else {
            Kind::Icon
        }
    }

    /// Whether a box that showed text is now a rich editor in the same place, whose text is never captured.
    fn became_editor(&self, node: usize) -> bool {
        let holds_editor =
            || self.tree.subtree(node).take(EDITOR_SIZE).any(|inner| self.tree.node(inner).is_editor());
        // Line numbers may stand beside an editor. Words of the box's own can be compared, as usual.
        self.target.description.role == Role::Content
            && !self.target.label.is_empty()
            && self.case.scene.place(node).iou(self.variant.place) >= SAME_BOX
            && holds_editor()
            && !self.tree.text(node).contains(char::is_alphabetic)
    }

    /// Whether a later step would show a wrong element up. Nothing checks a mere look.
    fn is_operated(&self) -> bool {
        self.target.description.role.is_control() || self.case.baseline.operated
    }

    fn attribute_kind(&self, attribute: &str) -> AttributeKind {
        self.describer.settings.attributes.kind(attribute)
    }

    fn other_role(&self, seen: &Lookalike) -> Option<String> {
        let (then, now) = (&self.target.description, &seen.prepared.description);
        let live = self.tree.node(seen.node);
        let takes_clicks = ["onclick", "tabindex"].iter().any(|name| live.attribute(name).is_some());
        let was_clicked = self.case.baseline.operated || then.attribute("onclick").is_some();
        let is_fit = then.role.may_become(now.role)
            || (!then.role.is_control() && now.role.is_pressed() && was_clicked)
            || (then.role.is_pressed() && now.role == Role::Content && takes_clicks)
            || self.became_editor(seen.node);
        (!is_fit).then(|| format!("it is {}, and the recorded element was {}", now.role, then.role))
    }

    /// A plural find that matched one element may be a list, which has since grown.
    fn one_of_many(&self, seen: &Lookalike) -> Option<String> {
        // The rows of an app share their ids, as those of a page share their classes.
        let in_app = self.case.scene.platform != Platform::Web;
        let may_be_list = self.case.plural && !self.case.baseline.list && self.variant.others_on_path == 0;
        if !may_be_list || (!in_app && self.locator_names_one_element()) {
            return None;
        }
        let node = self.tree.node(seen.node);
        let is_alike = |other: usize| {
            if in_app {
                self.tree.node(other).attribute("id") == node.attribute("id") && self.unmet(other).is_none()
            } else {
                node.classes().next().is_some() && self.tree.node(other).classes().eq(node.classes())
            }
        };
        let is_one_of_many = self.tree.on_same_path(seen.node).any(is_alike);
        is_one_of_many.then(|| "it is now one of a list, and only one was recorded".to_owned())
    }
}
