//! Locators that are built anew, for an element whose old locator is beyond an edit.

use super::Context;
use super::grade::STATES;
use super::lasting::WORDED;
use super::mark::Mark;
use super::outline::Outline;
use crate::locator::{Axis, Comparison, Condition, Locator, Subject};
use crate::page::scene::Role;
use crate::page::text::{is_state_word, tokens};
use crate::settings::{SuggestionKind, SuggestionLanguage};

/// How many ancestors are tried as the box that makes a locator unique.
const REACH: usize = 8;
/// How many boxes around an element may say its state.
const STATE_REACH: usize = 2;
/// How many of the element's own marks are tried inside each box.
const MOST_INNER: usize = 3;
/// How many of the elements inside one are searched for a mark.
const MOST_HELD: usize = 12;
/// The page seldom disagrees with the scene, so it is given only a few.
const MOST_OFFERED: usize = 5;

impl Context<'_> {
    /// Locators that match exactly the chosen elements in the scene, best first.
    pub fn fresh(&self) -> Vec<Locator> {
        let (tree, node) = (self.tree(), self.node);
        let state = self.state();
        // A locator that knows its element by classes and a state means whichever is in that state.
        let is_by_state = Outline::of(&self.request.case.locator)
            .is_some_and(|old| old.last().conditions().all(Condition::is_class));
        let attributes = &self.describer.settings.attributes;
        let is_hook =
            |one: &Condition| one.attribute_name().is_some_and(|name| attributes.kind(name).is_hook());
        let own = self.own_conditions().into_iter().filter(|one| {
            state
                .as_ref()
                .is_none_or(|(_, state)| state != one && (one.is_class() || is_hook(one) || !is_by_state))
        });
        let (styles, names): (Vec<_>, Vec<_>) = own.partition(|one| self.is_style(one));
        let in_state = |mark: Mark| match &state {
            Some((bearer, state)) if *bearer == node => mark.with(tree, state, self.quote),
            Some((up, state)) => self.mark(*up, state).then(tree, Axis::Descendant, &mark),
            None => mark,
        };
        let marks =
            |all: Vec<Condition>| all.iter().map(|one| in_state(self.mark(node, one))).collect::<Vec<_>>();
        let (own, styles, tag) = (marks(names), marks(styles), in_state(Mark::tag(tree, node)));
        let inner: Vec<Mark> =
            own.iter().take(MOST_INNER).chain([&tag]).chain(styles.first()).cloned().collect();
        let is_single = !self.request.case.plural && !self.lasting.serves_rows();
        let control = self.boxes(3).find(|&up| tree.role(up).is_pressed());
        let of_control =
            control.into_iter().flat_map(|up| self.text(up).map(|text| (up, self.mark(up, &text))));
        let mut boxes: Vec<(usize, Mark)> = self
            .boxes(REACH)
            .flat_map(|up| self.box_marks(up).into_iter().map(move |mark| (up, mark)))
            .chain(of_control.filter(|_| !self.lasting.is_read()))
            .collect();
        boxes.sort_by_key(|(up, mark)| (mark.matches.len() > 1, Some(*up) != control));
        let boxes: Vec<&(usize, Mark)> = boxes.iter().collect();

        let by_argument =
            self.argument_anchors().into_iter().flat_map(|anchor| self.anchored(&anchor, &inner));
        let in_box = |marks: &'_ [Mark]| {
            let pairs = boxes.iter().flat_map(|(_, outer)| marks.iter().map(move |mark| (outer, mark)));
            pairs.map(|(outer, mark)| outer.then(tree, Axis::Descendant, mark)).collect::<Vec<_>>()
        };
        let by_caption = || {
            let captions =
                if is_single && tree.role(node) != Role::Heading { self.captions() } else { Vec::new() };
            captions.iter().flat_map(|anchor| self.anchored(anchor, &inner)).collect()
        };
        let as_child = || {
            let parents = boxes.iter().filter(|(up, _)| tree.parent(node) == Some(*up));
            parents.map(|(_, outer)| outer.then(tree, Axis::Child, &tag)).collect()
        };
        let (named, unnamed) = inner.split_at(own.len().min(MOST_INNER));
        let says_enough = self.request.scoped || tree.role(node) == Role::Heading;
        let tiers: [&dyn Fn() -> Vec<Mark>; 10] = [
            &|| own.clone(),
            &|| in_box(named),
            &by_caption,
            &|| if is_single { self.holding_marks(node) } else { Vec::new() },
            &|| in_box(unnamed),
            &|| styles.clone(),
            &|| if is_single { self.after_sibling(&tag) } else { Vec::new() },
            &as_child,
            &|| if is_single { self.by_worded_child(&tag) } else { Vec::new() },
            &|| says_enough.then(|| tag.clone()).into_iter().collect(),
        ];
        let all = by_argument.chain(tiers.iter().flat_map(|tier| tier()));
        let exact =
            all.filter(|mark| mark.matches == self.request.nodes).filter_map(|mark| self.locator(&mark));
        let mut locators: Vec<Locator> = exact.take(MOST_OFFERED).collect();
        if let Some(first) = own.iter().find_map(|mark| self.first_of(mark)) {
            // What the test meant is the first of its kind, and no box or caption that happens to hold it.
            let alone = own.iter().filter(|mark| mark.matches == self.request.nodes).count();
            locators.insert(alone.min(locators.len()), first);
        }
        locators
    }

    /// Which of the element and its boxes now says the state that the old locator asked for, and how.
    fn state(&self) -> Option<(usize, Condition)> {
        let (old, tree) = (Outline::of(&self.request.case.locator)?, self.tree());
        let (part, word) = old.states().last()?;
        let is_own = old.last().parts.iter().any(|own| own.span == part.span);
        let reach = if is_own { 0 } else { STATE_REACH };
        let by_attribute = |node: usize| {
            let (name, value) =
                STATES.into_iter().find_map(|name| Some((name, tree.node(node).attribute(name)?)))?;
            Some((node, Condition::attribute(name, Comparison::Equals, value)))
        };
        let line = || std::iter::once(self.node).chain(self.boxes(reach)).filter(|_| part.named().is_some());
        let by_class = |is_meant: &dyn Fn(&str) -> bool| {
            let mut classes =
                line().flat_map(|node| self.lasting_classes(node).map(move |class| (node, class)));
            let (node, class) =
                classes.find(|(_, class)| tokens(class).last().is_some_and(|last| is_meant(last)))?;
            Some((node, Condition::class(class)))
        };
        by_attribute(self.node)
            .or_else(|| by_class(&|last| last == word))
            .or_else(|| line().find_map(by_attribute))
            .or_else(|| by_class(&is_state_word))
    }

    /// Whether a class tells only a look: elements of other tags have it too, or it is an icon's.
    fn is_style(&self, condition: &Condition) -> bool {
        let tag = &self.tree().node(self.node).tag;
        let is_icon = tokens(&condition.value).last().is_some_and(|word| word == "icon");
        condition.subject == Subject::Class
            && !self.lasting.is_named(&condition.value)
            && (is_icon || self.bearers(&condition.value).any(|other| self.tree().node(other).tag != *tag))
    }

    /// An element by what it holds, as a label is known by its radio button.
    fn holding_marks(&self, node: usize) -> Vec<Mark> {
        let (tree, tag) = (self.tree(), Mark::tag(self.tree(), node));
        let kinds = [SuggestionKind::TestId, SuggestionKind::Id, SuggestionKind::Name, SuggestionKind::Label];
        let inside = tree
            .subtree(node)
            .skip(1)
            .filter(|_| tree.subtree(node).len() <= MOST_HELD && self.row().is_none());
        let conditions = inside.flat_map(|inner| {
            kinds.into_iter().flat_map(move |kind| self.conditions(inner, kind)).map(move |one| (inner, one))
        });
        conditions.map(|(inner, one)| tag.holding(tree, Axis::Descendant, &self.mark(inner, &one))).collect()
    }

    /// The chosen element by a child that has a tooltip or the like, whatever that says.
    fn by_worded_child(&self, tag: &Mark) -> Vec<Mark> {
        let tree = self.tree();
        let worded = |child: usize| {
            let name = WORDED.into_iter().find(|name| tree.node(child).attribute(name).is_some())?;
            Some(self.mark(child, &Condition::attribute(name, Comparison::Contains, "")))
        };
        let children = tree.children(self.node).take(MOST_HELD).filter_map(worded);
        children.map(|child| tag.holding(tree, Axis::Child, &child)).collect()
    }

    /// The chosen element as the one right after a sibling that has a mark.
    fn after_sibling(&self, tag: &Mark) -> Vec<Mark> {
        let tree = self.tree();
        let siblings = tree.children(tree.parent(self.node).unwrap_or_default());
        let Some(sibling) = siblings.take_while(|&sibling| sibling < self.node).last() else {
            return Vec::new();
        };
        let marks = self.box_marks(sibling).into_iter().chain(self.holding_marks(sibling));
        marks.map(|mark| mark.then(tree, Axis::NextSibling, tag)).collect()
    }

    pub fn locator(&self, mark: &Mark) -> Option<Locator> {
        let xpath = || Locator::xpath(format!("{}{}", self.root(), mark.xpath));
        // People who write XPath would not reach for `:has()`.
        let stays = self.request.case.locator.using == "xpath"
            && mark.css.as_ref().is_some_and(|css| css.contains(":has("));
        match self.language {
            SuggestionLanguage::Css => mark.css.as_ref().map(Locator::css),
            SuggestionLanguage::Any if !stays => Some(mark.css.as_ref().map_or_else(xpath, Locator::css)),
            _ => Some(xpath()),
        }
    }

    pub fn root(&self) -> &'static str {
        if self.request.scoped { ".//" } else { "//" }
    }
}
