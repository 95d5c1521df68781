//! The last resorts for an element that has nothing lasting to be known by.

use super::Context;
use super::mark::{Mark, name_test};
use crate::locator::{Comparison, Condition, Locator, css_identifier};
use crate::settings::SuggestionLanguage;

impl Context<'_> {
    /// Its id even with a number in it, its place in the nearest box that has a mark, and its place in the page.
    pub fn last_resorts(&self) -> Vec<Locator> {
        let (node, last) = (self.node, self.request.nodes.last().copied().unwrap_or_default());
        let by_id = |node: usize| {
            let id = self.tree().node(node).attribute("id").filter(|id| !self.describer.is_generated(id))?;
            Some(self.mark(node, &Condition::attribute("id", Comparison::Equals, id)))
        };
        let sole = |node: usize, marks: Vec<Mark>| marks.into_iter().find(|mark| mark.matches == [node]);
        let own = sole(last, by_id(node).into_iter().collect()).and_then(|mark| self.locator(&mark));
        let marked =
            |up: usize| Some((up, sole(up, self.box_marks(up).into_iter().chain(by_id(up)).collect())?));
        let in_box = self
            .boxes(usize::MAX)
            .filter(|&up| self.tree().subtree(up).contains(&last))
            .find_map(marked)
            .map(|(up, mark)| self.path(up, Some(&mark)));
        own.into_iter().chain(in_box).chain([self.path(0, None)]).collect()
    }

    /// The way down from a box, which is the root of the search unless it has a mark.
    fn path(&self, from: usize, mark: Option<&Mark>) -> Locator {
        let tree = self.tree();
        let mut nodes: Vec<usize> =
            std::iter::once(self.node).chain(tree.ancestors(self.node)).filter(|&up| up > from).collect();
        nodes.reverse();
        // The members of a list have no one place, unless it is the same in each of their rows.
        let place = |node: usize| {
            let level = tree.ancestors(self.node).position(|up| up == node).map_or(0, |up| up + 1);
            let kin = |&member: &usize| std::iter::once(member).chain(tree.ancestors(member)).nth(level);
            let is_shared = self
                .request
                .nodes
                .iter()
                .filter_map(kin)
                .all(|other| tree.position(other) == tree.position(node));
            (is_shared && tree.place_among_namesakes(node).1 > 1).then(|| tree.position(node))
        };
        if self.language == SuggestionLanguage::Xpath || mark.is_some_and(|mark| mark.css.is_none()) {
            let step = |node| {
                format!(
                    "/{}{}",
                    name_test(tree, node),
                    place(node).map(|place| format!("[{place}]")).unwrap_or_default()
                )
            };
            let root = if self.request.scoped { "." } else { "/*" };
            let start = mark.map_or(root.to_owned(), |mark| format!("{}{}", self.root(), mark.xpath));
            return Locator::xpath(start + &nodes.into_iter().map(step).collect::<String>());
        }
        let step = |node: usize| {
            css_identifier(&tree.node(node).tag)
                + &place(node).map(|place| format!(":nth-of-type({place})")).unwrap_or_default()
        };
        let scope = (self.request.scoped && !self.is_in_shadow_root()).then(|| ":scope".to_owned());
        let start = mark.map_or(scope, |mark| mark.css.clone());
        Locator::css(start.into_iter().chain(nodes.into_iter().map(step)).collect::<Vec<_>>().join(" > "))
    }
}
