//! The element that a locator is to find from now on, and the locators that would find it.

use std::cell::OnceCell;

use locum_strategies::key::Key;
use locum_strategies::locator::Locator;
use locum_strategies::page::description::Describer;
use locum_strategies::page::scene::{Platform, Tree};
use locum_strategies::settings::SuggestionLanguage;
use locum_strategies::suggest::{Purpose, Request, suggestions};

use crate::engine::journal::saved::SavedCase;
use crate::mend::signals::Signal;
use crate::mend::source::successors;

/// The most other locators that are tried in one language.
const MOST_ALTERNATIVES: usize = 40;

pub(super) struct Target<'a> {
    pub signal: &'a Signal,
    /// The locator that found it on the live page.
    pub suggestion: &'a Locator,
    /// The page as the decision saw it, once that is needed.
    saved: OnceCell<Option<SavedCase>>,
    alternatives: OnceCell<Vec<Locator>>,
}

impl<'a> Target<'a> {
    pub fn new(signal: &'a Signal, suggestion: &'a Locator) -> Self {
        Self { signal, suggestion, saved: OnceCell::new(), alternatives: OnceCell::new() }
    }

    fn saved(&self) -> Option<&SavedCase> {
        let read = || {
            let saved = self.signal.saved_choosing(Some(self.suggestion)).ok()?;
            let is_usable = saved.case.scene.platform == Platform::Web && !saved.decision.nodes.is_empty();
            is_usable.then(|| SavedCase { screenshots: Default::default(), page: None, ..saved })
        };
        self.saved.get_or_init(read).as_ref()
    }

    /// Whether a locator finds it and nothing else: as its suggestion does, or on the saved page.
    pub fn is_found_by(&self, locator: &Locator) -> bool {
        successors(self.suggestion).contains(locator)
            || self.saved().is_some_and(|saved| finds(saved, &Tree::new(&saved.case.scene), locator))
    }

    /// Other locators that find it on the saved page, best first, for a place that takes only one kind.
    pub fn alternatives(&self) -> &[Locator] {
        self.alternatives.get_or_init(|| self.saved().map(alternatives).unwrap_or_default())
    }
}

fn finds(saved: &SavedCase, tree: &Tree<'_>, locator: &Locator) -> bool {
    Key { locator: locator.clone(), ..saved.key.clone() }.matches(tree) == saved.decision.nodes
}

fn alternatives(saved: &SavedCase) -> Vec<Locator> {
    let SavedCase { key, case, decision, .. } = saved;
    let (variant, nodes, scoped) = (decision.variant, &decision.nodes[..], !key.scope.is_empty());
    let request = Request { case, variant, nodes, scoped, purpose: Purpose::Proposal };
    let (mut all, mut settings) = (Vec::new(), saved.settings.clone());
    for language in [settings.suggestions.language, SuggestionLanguage::Css, SuggestionLanguage::Xpath] {
        settings.suggestions.language = language;
        let suggested = suggestions(&Describer::new(&case.scene, &settings), &request);
        all.extend(suggested.into_iter().take(MOST_ALTERNATIVES).map(|one| one.locator));
    }
    // A helper may take a class or a name alone, where a suggestion has its tag too.
    let untagged = |one: &Locator| {
        let rest =
            one.value.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '-');
        (one.using == "css selector" && rest.starts_with(['.', '[', '#'])).then(|| Locator::css(rest))
    };
    all.extend(all.iter().filter_map(untagged).collect::<Vec<_>>());
    let (tree, mut seen) = (Tree::new(&case.scene), std::collections::HashSet::new());
    all.retain(|one| seen.insert(one.clone()) && finds(saved, &tree, one));
    all
}
