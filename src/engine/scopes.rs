//! Which locators found each element that the test holds.

use std::collections::HashMap;
use std::sync::Arc;

use locum_strategies::locator::Locator;

use super::event::Element;

/// Elements are forgotten after between this many and twice as many later ones.
const GENERATION: usize = 10_000;

/// The elements and shadow roots that one session's finds have returned.
#[derive(Default)]
pub(super) struct Scopes {
    recent: HashMap<Element, Origin>,
    older: HashMap<Element, Origin>,
}

#[derive(Clone)]
struct Origin {
    locators: Arc<[Locator]>,
    is_password: bool,
}

impl Scopes {
    /// The locators that lead to a root. The page itself has none.
    pub fn of(&self, root: Option<&Element>) -> Vec<Locator> {
        let Some(root) = root else { return Vec::new() };
        // A script, or the focus, can hand the test an element too.
        self.origin(root).map_or_else(|| vec![Locator::new("element", "")], |origin| origin.locators.to_vec())
    }

    fn origin(&self, element: &Element) -> Option<&Origin> {
        self.recent.get(element).or_else(|| self.older.get(element))
    }

    pub fn is_password(&self, element: &Element) -> bool {
        self.origin(element).is_some_and(|origin| origin.is_password)
    }

    /// Notes what a find returned. `passwords` holds indices of `elements`.
    pub fn found(&mut self, elements: &[Element], locators: Vec<Locator>, passwords: &[usize]) {
        let locators: Arc<[Locator]> = locators.into();
        for (index, element) in elements.iter().enumerate() {
            if self.recent.len() >= GENERATION {
                self.older = std::mem::take(&mut self.recent);
            }
            // A field stays one when a button makes it show its text.
            let is_password = passwords.contains(&index) || self.is_password(element);
            self.recent.insert(element.clone(), Origin { locators: Arc::clone(&locators), is_password });
        }
    }

    pub fn entered(&mut self, host: &Element, root: &Element) {
        let mut locators = self.of(Some(host));
        locators.push(Locator::new("shadow root", ""));
        self.found(std::slice::from_ref(root), locators, &[]);
    }
}
