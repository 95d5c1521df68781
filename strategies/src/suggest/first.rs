//! Locators that mean the first of several elements, as a single find does.

use super::Context;
use super::mark::Mark;
use super::outline::{Outline, Syntax};
use crate::locator::{Axis, Locator, Part, Step};
use crate::settings::SuggestionLanguage;

impl Context<'_> {
    /// Whether the old locator fitted other elements too, so that the test took the first of several.
    pub fn matched_several(&self) -> bool {
        let (Some(outline), Some(variant)) =
            (Outline::of(&self.request.case.locator), self.request.recorded())
        else {
            return false;
        };
        let (step, earlier) = (outline.last(), &outline.steps[..outline.steps.len() - 1]);
        let is_plain = step.conditions().count() == step.parts.len() && outline.pick.is_none();
        // A locator that names a row or a state told its element from the lookalikes by that.
        if self.request.case.plural || !is_plain || !earlier.iter().all(|step| is_any_box(&outline, step)) {
            return false;
        }
        variant.is_first_of_several
    }

    /// The first of a mark's matches, where the old locator too meant the first of several.
    pub fn first_of(&self, mark: &Mark) -> Option<Locator> {
        let counted = Outline::of(&self.request.case.locator).is_some_and(|old| old.positions() > 0);
        let is_first = mark.matches.len() > 1 && mark.matches.first() == Some(&self.node);
        let meant_first = (counted && self.row().is_some()) || self.matched_several();
        self.first(&format!("{}{}", self.root(), mark.xpath)).filter(|_| is_first && meant_first)
    }

    /// A locator for the first match of an outline, which has only tags and conditions.
    pub fn first_match(&self, outline: &Outline<'_>) -> Option<Locator> {
        if outline.syntax == Syntax::XPath {
            return self.first(outline.text);
        }
        let mut xpath = String::new();
        for step in &outline.steps {
            let axis = match step.axis {
                _ if xpath.is_empty() => self.root(),
                Axis::Child => "/",
                Axis::Descendant => "//",
                _ => return None,
            };
            let all = Mark { xpath: step.tag.as_deref().unwrap_or("*").to_owned(), ..Mark::any(self.tree()) };
            xpath.extend([
                axis,
                &step.conditions().fold(all, |mark, one| mark.with(self.tree(), one, self.quote)).xpath,
            ]);
        }
        self.first(&xpath)
    }

    fn first(&self, xpath: &str) -> Option<Locator> {
        let may_pick = !self.request.case.plural && self.language != SuggestionLanguage::Css;
        may_pick.then(|| Locator::xpath(format!("({xpath})[1]")))
    }
}

/// Whether a step names a kind of box, and no row or state.
pub(super) fn is_any_box(outline: &Outline<'_>, step: &Step) -> bool {
    let names_box = |part: &Part| {
        part.named()
            .is_some_and(|named| named.condition.is_class() || named.condition.attribute_name() == Some("id"))
    };
    step.parts.iter().all(|part| names_box(part) && outline.state(step, part).is_none())
}
