//! Tags, nesting and order are mostly a locator's way to an element. This finds where they are what it asserts.

use super::meets::{has_tag, meets, meets_all};
use crate::evidence::Observer;
use crate::model::evidence::{Evidence, Kind, Label, Place};
use crate::model::locator::{Compound, Test};

/// Tags that say what a text is on the page. Within a row, tags and roles stand for each other.
const TEXT_KINDS: [&[&str]; 3] = [
    &["h1", "h2", "h3", "h4", "h5", "h6", "heading"],
    &["td", "th", "cell", "gridcell", "columnheader", "rowheader"],
    &["li", "listitem", "option", "menuitem", "treeitem"],
];
/// Tags that say how a text is set, which is what a test of an editor looks for.
const FORMATS: [&[&str]; 8] =
    [&["strong", "b"], &["em", "i"], &["ol"], &["code", "pre"], &["blockquote"], &["u"], &["sub"], &["sup"]];
/// Tags that do something which no other tag can.
const MEDIA: [&str; 4] = ["video", "audio", "canvas", "iframe"];
/// Types that take the same input, so that a release may change one for another.
const TYPE_FAMILIES: [&[&str]; 2] =
    [&["text", "email", "tel", "url", "search", "number"], &["submit", "button", "image"]];
/// Tags and roles, other than headings, whose words name something.
const CAPTIONS: [&str; 10] =
    ["label", "legend", "caption", "th", "dt", "a", "button", "summary", "tab", "menuitem"];
/// Parts of a page between which an element moves with its state.
const REGIONS: [&str; 6] = ["aside", "nav", "header", "footer", "thead", "tfoot"];

fn names_a_text(step: &Compound) -> bool {
    step.tests.iter().any(|test| matches!(test, Test::Text(..)))
}

impl Observer<'_> {
    /// What a candidate fails of the order, the nesting or the tag that a locator asserts.
    pub(super) fn unmet_structure(
        &self,
        steps: &[Compound],
        node: usize,
        evidence: &Evidence,
    ) -> Option<String> {
        let (subject, leading) = steps.split_last()?;
        if self.is_no_longer_a_link(subject, node) {
            return Some("it leads nowhere, and the locator asks for a link".to_owned());
        }
        if let Some(kind) = self.lost_type(subject, node).or_else(|| self.lost_medium(subject, node)) {
            return Some(format!("it is no {kind}, which the locator asks for"));
        }
        if self.has_left_its_anchor(leading, node, evidence) {
            return Some("it is not beside the element that the locator starts from".to_owned());
        }
        if self.has_other_capitals(subject, node, evidence) {
            return Some("its text has other capitals than the locator asks for".to_owned());
        }
        if self.is_out_of_order(subject, leading, node, evidence) {
            return Some("it is not at the place that the locator asks for".to_owned());
        }
        let tag = self.lost_format(steps, node).or_else(|| self.lost_kind(subject, node, evidence));
        tag.or_else(|| self.left_box(leading, node, evidence))
            .map(|tag| format!("it is not in the <{tag}> that the locator names"))
    }

    /// A test that looks for a link and never follows it asserts that there is something to follow.
    fn is_no_longer_a_link(&self, subject: &Compound, node: usize) -> bool {
        let has_address = |up: usize| self.tree.node(up).attribute("href").is_some();
        let is_known_unused = !self.case.baseline.operated && !self.variant.surroundings.is_empty();
        subject.tag.as_deref() == Some("a")
            && is_known_unused
            && self.target.description.attribute("href").is_some_and(|address| address.len() > 2)
            && !self.tree.ancestors(node).chain(self.tree.subtree(node)).any(has_address)
    }

    /// The type that the locator names, where the same tag now takes another kind of input.
    fn lost_type<'t>(&self, subject: &'t Compound, node: usize) -> Option<&'t str> {
        let element = self.tree.node(node);
        let live = element.attribute("type").filter(|_| element.tag == self.target.description.tag)?;
        subject.tests.iter().find_map(|test| match test {
            Test::Attribute(name, _, wanted) if name == "type" && !meets(self.tree, test, node) => {
                let has_both = |family: &&[&str]| family.contains(&live) && family.contains(&wanted.as_str());
                (!TYPE_FAMILIES.iter().any(has_both)).then_some(wanted.as_str())
            }
            _ => None,
        })
    }

    fn lost_medium<'t>(&self, subject: &'t Compound, node: usize) -> Option<&'t str> {
        subject.tag.as_deref().filter(|tag| MEDIA.contains(tag) && self.tree.node(node).tag != *tag)
    }

    /// Whether the element that the locator steps sideways from is there, and this one belongs with another of its kind.
    fn has_left_its_anchor(&self, leading: &[Compound], node: usize, evidence: &Evidence) -> bool {
        let tree = self.tree;
        let Some(step) = leading.iter().rfind(|step| step.precedes_next && step.tag.is_some()) else {
            return false;
        };
        let of_its_kind = |&other: &usize| has_tag(tree, step, other) && !tree.nested(other, node);
        let is_anchor = |other: usize| meets_all(tree, &step.tests, other);
        if !tree.elements().filter(of_its_kind).any(is_anchor) {
            return false;
        }
        let nearest = tree
            .ancestors(node)
            .map(|up| tree.subtree(up))
            .find(|all| all.clone().any(|one| of_its_kind(&one)));
        // A field's label may move behind it. A text that stands before its heading is under another.
        let mut anchors = nearest.into_iter().flatten().filter(of_its_kind).filter(|&other| is_anchor(other));
        !anchors.any(|anchor| anchor < node || evidence.kind != Kind::Text)
    }

    /// A caption's capitals are style. Those of any other text that the test looks for are data.
    fn has_other_capitals(&self, subject: &Compound, node: usize, evidence: &Evidence) -> bool {
        let text = self.tree.text(node);
        let differs = |test: &Test| match test {
            Test::Text(_, wanted) => {
                !text.contains(wanted) && text.to_lowercase().contains(&wanted.to_lowercase())
            }
            _ => false,
        };
        let is_caption = self.is_in(TEXT_KINDS[0], node) || self.is_in(&CAPTIONS, node);
        evidence.kind == Kind::Text && !is_caption && subject.tests.iter().any(differs)
    }

    /// A key or a text finds an element by itself, so a place beside it is a condition.
    fn is_out_of_order(
        &self,
        subject: &Compound,
        leading: &[Compound],
        node: usize,
        evidence: &Evidence,
    ) -> bool {
        let is_key = |test: &Test| match test {
            Test::Attribute(name, _, value) => {
                self.attribute_kind(name).is_hook()
                    || (name.starts_with("data-") && !value.is_empty() && self.tree.is_record(node))
            }
            _ => false,
        };
        let names_it = names_a_text(subject) || subject.tests.iter().any(is_key);
        let is_met = has_tag(self.tree, subject, node) && meets_all(self.tree, &subject.tests, node);
        let counts = |step: &Compound| step.tests.contains(&Test::Position);
        let counts_records = |step: &Compound| {
            counts(step)
                && self
                    .tree
                    .ancestors(node)
                    .any(|up| step.tag.is_some() && has_tag(self.tree, step, up) && self.tree.is_record(up))
        };
        let follows_a_record =
            self.tree.is_record(node) && leading.last().is_some_and(|step| !step.holds_next);
        let asks_a_place = counts(subject) || follows_a_record || leading.iter().any(counts_records);
        let has_moved =
            evidence.place != Place::Same || self.target.description.position != self.tree.position(node);
        names_it && is_met && asks_a_place && has_moved && self.variant.twins == 0
    }

    fn is_in(&self, kinds: &[&str], node: usize) -> bool {
        std::iter::once(node).chain(self.tree.ancestors(node)).map(|up| self.tree.node(up)).any(|element| {
            kinds.contains(&element.tag.as_str())
                || element.attribute("role").is_some_and(|role| kinds.contains(&role))
        })
    }

    /// A format that the locator names, where the element now has another or none.
    fn lost_format<'t>(&self, steps: &'t [Compound], node: usize) -> Option<&'t str> {
        let is_lost = |tag: &&str| FORMATS.iter().any(|tags| tags.contains(tag) && !self.is_in(tags, node));
        // An `<i>` or a `<b>` with no text of its own is an icon or a badge.
        let formats = steps.iter().filter(|step| names_a_text(step) || step.tag.as_deref() == Some("ol"));
        formats.filter_map(|step| step.tag.as_deref()).find(is_lost).filter(|_| !self.is_operated())
    }

    /// The same words stand in many places, so a heading or a cell that is now none must have stayed in its own.
    fn lost_kind<'t>(&self, subject: &'t Compound, node: usize, evidence: &Evidence) -> Option<&'t str> {
        let tag = subject.tag.as_deref()?;
        let is_lost = TEXT_KINDS.iter().any(|kinds| kinds.contains(&tag) && !self.is_in(kinds, node));
        // A paragraph is no mere box: it says that its text is nothing special.
        let is_in_place = evidence.place == Place::Same && self.tree.node(node).tag != "p";
        let has_stayed = evidence.label != Label::Missing && (is_in_place || !names_a_text(subject));
        (evidence.kind == Kind::Text && is_lost && !has_stayed).then_some(tag)
    }

    /// A region that is still on the page without the element, or a level of a nested list that it has left.
    fn left_box<'t>(&self, leading: &'t [Compound], node: usize, evidence: &Evidence) -> Option<&'t str> {
        let tags = || leading.iter().filter(|step| step.holds_next).filter_map(|step| step.tag.as_deref());
        let around =
            |tag: &str| self.tree.ancestors(node).filter(|&up| self.tree.node(up).tag == tag).count();
        tags().find(|&tag| match around(tag) {
            0 => {
                REGIONS.contains(&tag)
                    && evidence.place != Place::Same
                    && self
                        .tree
                        .elements()
                        .any(|other| self.tree.node(other).tag == tag && self.tree.is_on_page(other))
            }
            levels => matches!(tag, "ul" | "ol") && levels < tags().filter(|&other| other == tag).count(),
        })
    }
}
