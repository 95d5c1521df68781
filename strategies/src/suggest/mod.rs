//! Locators that would find a chosen element, the one most fit to commit first.

mod anchors;
mod cause;
mod edit;
mod features;
mod first;
mod fresh;
mod grade;
mod lasting;
mod mark;
mod native;
mod outline;
mod path;
mod playwright;

use std::sync::Arc;

use serde::Serialize;

pub use cause::causes;
pub use grade::{Grade, Weakness, keeps_state};
use lasting::Lasting;
use outline::Outline;

use crate::baseline::{Baseline, Use, Variant};
use crate::case::Case;
use crate::locator::{Locator, xpath_string};
use crate::page::description::Describer;
use crate::page::scene::{Platform, REDACTED, Scene, Tree};
use crate::settings::SuggestionLanguage;

/// What locators are wanted for.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The locator that broke, its baseline and the scene.
    pub case: &'a Case,
    /// The index of the baseline's variant that the elements stand for.
    pub variant: usize,
    /// The chosen elements.
    pub nodes: &'a [usize],
    /// Whether the find was under a parent.
    pub scoped: bool,
    /// What the locator will be offered as.
    pub purpose: Purpose,
}

/// What a locator will be offered as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A replacement for the old locator. If that took the first of several matches, so may this one.
    Heal,
    /// A name for a candidate, which must match it alone.
    Proposal,
}

/// A locator to try on the live page.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Suggestion {
    /// The locator.
    #[serde(flatten)]
    pub locator: Locator,
    /// Whether it may match more elements after the chosen one.
    pub first_suffices: bool,
}

impl Suggestion {
    fn exact(locator: Locator) -> Self {
        Self { locator, first_suffices: false }
    }
}

impl<'a> Request<'a> {
    fn recorded(&self) -> Option<&'a Variant> {
        self.case.baseline.variants.get(self.variant)
    }

    /// Whether the test clicks the element or types into it, and so does not only read it.
    fn is_operated(&self) -> bool {
        self.recorded().map_or(self.case.baseline.operated, |variant| {
            self.case.baseline.use_of(variant) == Use::Operated
        })
    }
}

/// Locators to try for the chosen elements, best first. The last is their path.
///
/// The caller keeps the first that matches these elements on the live page. `describer` is of the case's scene.
pub fn suggestions(describer: &Describer<'_>, request: &Request<'_>) -> Vec<Suggestion> {
    // A locator is written for what its find searches, and not for the whole page.
    if let Some((scene, indices)) = describer.tree.searched_part() {
        let nodes: Vec<usize> =
            request.nodes.iter().filter_map(|node| indices.binary_search(node).ok()).collect();
        return suggestions(
            &Describer::new(&scene, describer.settings),
            &Request { nodes: &nodes, ..*request },
        );
    }
    let Some(&node) = request.nodes.first() else { return Vec::new() };
    let lasting = Lasting::new(describer, request, node);
    let mut all = if request.case.locator.using == crate::locator::playwright::USING {
        Context::new(describer, request, lasting, node).for_playwright()
    } else if describer.tree.scene.platform == Platform::Web {
        Context::new(describer, request, lasting, node).suggestions()
    } else {
        native::suggestions(describer, request, &lasting).into_iter().map(Suggestion::exact).collect()
    };
    all.retain(|suggestion| !suggestion.locator.value.contains(REDACTED));
    all
}

/// Locators to try for a control that has none yet, best first. `describer` is of `scene`.
pub fn new_locators(describer: &Describer<'_>, scene: &Arc<Scene>, node: usize) -> Vec<Suggestion> {
    let element = describer.describe(node);
    // A person would write its words, and then its row's if they must, so those are no data here.
    let own = Some(&element.label).filter(|label| !label.is_empty() && !element.role.is_input());
    let naming = |row: Option<&String>| {
        let steps = row.into_iter().chain(own).map(|text| format!("//*[.={}]", xpath_string(text)));
        let operated = Baseline { operated: true, ..Baseline::default() };
        let case = Case::new(Locator::xpath(steps.collect::<String>()), operated, Arc::clone(scene));
        let request =
            Request { case: &case, variant: 0, nodes: &[node], scoped: false, purpose: Purpose::Proposal };
        let context = Context::new(describer, &request, Lasting::new(describer, &request, node), node);
        (context.fresh(), context.last_resorts())
    };
    let (mut alone, paths) = naming(None);
    // Words that were put forward in this way would otherwise come before a test id.
    let test_ids = &describer.settings.attributes.test_ids;
    alone.sort_by_key(|locator| !test_ids.iter().any(|name| locator.value.starts_with(&format!("[{name}="))));
    let all = alone.into_iter().chain(element.owner.iter().flat_map(|row| naming(Some(row)).0)).chain(paths);
    all.filter(|locator| !locator.value.contains(REDACTED)).map(Suggestion::exact).collect()
}

/// What the ways of making a web locator share.
struct Context<'a> {
    describer: &'a Describer<'a>,
    request: &'a Request<'a>,
    lasting: Lasting<'a>,
    /// The first of the chosen elements.
    node: usize,
    language: SuggestionLanguage,
    /// The quote for CSS strings.
    quote: char,
}

impl<'a> Context<'a> {
    fn new(
        describer: &'a Describer<'a>,
        request: &'a Request<'a>,
        lasting: Lasting<'a>,
        node: usize,
    ) -> Self {
        // Single quotes need no escape in the strings of any language. A client, not the user, quotes an id or a name.
        let old = &request.case.locator;
        let is_of_client =
            ["[id=", "[name="].iter().any(|start| old.value.trim_start_matches('*').starts_with(start));
        let quote =
            if old.using == "css selector" && old.value.contains('"') && !is_of_client { '"' } else { '\'' };
        let language = describer.settings.suggestions.language;
        let mut context = Self { describer, request, lasting, node, language, quote };
        if context.is_in_shadow_root() {
            context.language = SuggestionLanguage::Css;
        } else if old.using == "xpath"
            && language == SuggestionLanguage::Any
            && Outline::of_each_branch(old).len() > 1
        {
            context.language = SuggestionLanguage::Xpath;
        }
        context
    }

    fn suggestions(&self) -> Vec<Suggestion> {
        let old = &self.request.case.locator;
        let may_edit = match self.language {
            SuggestionLanguage::Css => old.using == "css selector",
            SuggestionLanguage::Xpath => old.using == "xpath",
            SuggestionLanguage::Any => true,
        };
        let edits = if may_edit { self.least_edits() } else { Vec::new() };
        let fresh = self.fresh().into_iter().filter_map(|locator| self.beside_other_branches(locator));
        let mut all: Vec<Suggestion> = edits.into_iter().chain(fresh.map(Suggestion::exact)).collect();
        // An edit keeps the user's anchor, and comes first unless the element has a key that it lacks.
        let has_key = |suggestion: &Suggestion| Grade::of(old, &suggestion.locator) == Grade::Strong;
        let is_anchored = Outline::of(old).is_none_or(|outline| outline.steps.len() > 1);
        all.sort_by_cached_key(|one| {
            (Weakness::of(old, &one.locator).is_some(), !is_anchored && !has_key(one))
        });
        all.extend(self.last_resorts().into_iter().map(Suggestion::exact));
        all
    }

    /// A union keeps its branches, which are for other pages or releases.
    fn beside_other_branches(&self, new: Locator) -> Option<Locator> {
        let old = &self.request.case.locator;
        if Outline::of_each_branch(old).len() < 2 {
            return Some(new);
        }
        let joint = if old.using == "xpath" { " | " } else { ", " };
        (new.using == old.using).then(|| Locator::new(&old.using, [old.value.trim(), &new.value].join(joint)))
    }

    fn tree(&self) -> &'a Tree<'a> {
        &self.describer.tree
    }

    /// XPath cannot search a shadow root, and `:scope` cannot name one.
    fn is_in_shadow_root(&self) -> bool {
        self.tree().node(0).is_shadow_root()
    }

    /// The nearest boxes around the chosen element, but for the root of the search and the page's body.
    fn boxes(&self, reach: usize) -> impl Iterator<Item = usize> + use<'a> {
        let tree = self.tree();
        tree.ancestors(self.node).filter(move |&up| up > 0 && tree.node(up).tag != "body").take(reach)
    }
}
