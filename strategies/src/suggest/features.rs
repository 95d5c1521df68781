//! What one element can be known by.

use super::Context;
use super::lasting::WORDED;
use super::mark::Mark;
use crate::locator::{Comparison, Condition, Reading, Subject};
use crate::page::scene::Row;
use crate::page::text::{is_state_word, tokens};
use crate::settings::SuggestionKind;

/// How many of an element's classes are tried.
const MOST_CLASSES: usize = 3;
/// How many conditions of an ancestor are tried.
const MOST_OF_BOX: usize = 2;
/// Tags that say what part of a page they are.
const LANDMARKS: [&str; 8] = ["form", "dialog", "nav", "main", "header", "footer", "aside", "table"];

impl Context<'_> {
    /// The conditions that may name the chosen element: first what the locator named, then as preferred.
    pub fn own_conditions(&self) -> Vec<Condition> {
        let prefer = self.describer.settings.suggestions.prefer.iter();
        let names_one = |kind| matches!(kind, SuggestionKind::Id | SuggestionKind::Text);
        let kinds = prefer.copied().filter(|&kind| !(self.request.case.plural && names_one(kind)));
        let mut all: Vec<Condition> = kinds.flat_map(|kind| self.conditions(self.node, kind)).collect();
        all.extend(self.data_attributes(self.node));
        all.retain(|condition| self.lasting.is_shared(&condition.subject) && !self.names_the_row(condition));
        let fits_all = |one: &Condition| {
            self.request.nodes.iter().all(|&node| one.holds(self.tree(), node) == Some(true))
        };
        all.retain(fits_all);
        all.sort_by_key(|condition| !self.lasting.arguments.contains(&condition.value));
        all
    }

    /// The marks of another element than the chosen one. Its text is its contents, so that is not among them.
    pub fn box_marks(&self, node: usize) -> Vec<Mark> {
        let kinds =
            [SuggestionKind::TestId, SuggestionKind::Id, SuggestionKind::Label, SuggestionKind::Class];
        let conditions = kinds.into_iter().flat_map(|kind| self.conditions(node, kind));
        let is_in_row = self.row().is_some_and(|row| self.tree().subtree(row).contains(&node));
        let conditions = conditions.filter(|condition| !(is_in_row && self.names_the_row(condition)));
        let element = self.tree().node(node);
        let role = element.attribute("role").filter(|role| !matches!(*role, "" | "none" | "presentation"));
        let role = role.map(|role| Condition::attribute("role", Comparison::Equals, role));
        let mut marks: Vec<Mark> = conditions.take(MOST_OF_BOX).map(|one| self.mark(node, &one)).collect();
        marks.extend(role.map(|role| Mark::any(self.tree()).with(self.tree(), &role, self.quote)));
        marks.extend(LANDMARKS.contains(&element.tag.as_str()).then(|| Mark::tag(self.tree(), node)));
        marks
    }

    /// A condition, with the element's tag. In CSS, a key goes without.
    pub fn mark(&self, node: usize, condition: &Condition) -> Mark {
        let attributes = &self.describer.settings.attributes;
        let is_hook = condition.attribute_name().is_some_and(|name| attributes.kind(name).is_hook());
        let tag = Mark::tag(self.tree(), node);
        let all = if is_hook { Mark { xpath: tag.xpath, ..Mark::any(self.tree()) } } else { tag };
        all.with(self.tree(), condition, self.quote)
    }

    pub fn conditions(&self, node: usize, kind: SuggestionKind) -> Vec<Condition> {
        let (tree, element) = (self.tree(), self.tree().node(node));
        let by = |name: &str| self.attribute(node, name);
        match kind {
            SuggestionKind::TestId => {
                self.describer.settings.attributes.test_ids.iter().filter_map(|name| by(name)).collect()
            }
            SuggestionKind::Id => by("id").into_iter().collect(),
            SuggestionKind::Name => by("name").into_iter().collect(),
            SuggestionKind::Label => WORDED.into_iter().chain(["for"]).filter_map(by).collect(),
            SuggestionKind::Link => {
                element.attribute("href").map_or(Vec::new(), |href| self.lasting.address(href))
            }
            SuggestionKind::Class => {
                let tells_state = |class: &&str| {
                    tokens(class)
                        .last()
                        .is_some_and(|word| is_state_word(word) && !self.lasting.is_named(word))
                };
                let mut classes: Vec<&str> = self
                    .lasting_classes(node)
                    .filter(|class| !tells_state(class) && *class != element.tag)
                    .collect();
                classes
                    .sort_by_cached_key(|class| (!self.lasting.is_named(class), self.bearers(class).count()));
                classes.into_iter().take(MOST_CLASSES).map(Condition::class).collect()
            }
            SuggestionKind::Text if tree.role(node).is_input() || self.lasting.is_read() => Vec::new(),
            SuggestionKind::Text => self.text(node).into_iter().collect(),
        }
    }

    /// A condition on as much of an attribute as lasts.
    pub fn attribute(&self, node: usize, name: &str) -> Option<Condition> {
        let value = self.tree().node(node).attribute(name)?;
        if WORDED.contains(&name) {
            return self.lasting.phrase(Subject::Attribute(name.to_owned()), value);
        }
        self.lasting.is_identifier(value).then(|| Condition::attribute(name, Comparison::Equals, value))
    }

    /// A condition on as much of an element's text as lasts.
    pub fn text(&self, node: usize) -> Option<Condition> {
        self.lasting.phrase(Subject::Text(Reading::Trimmed), &Reading::Trimmed.of(self.tree(), node)?)
    }

    pub fn lasting_classes(&self, node: usize) -> impl Iterator<Item = &str> {
        // A utility class such as `md:w-1/2` says nothing of which element this is.
        let is_name =
            |class: &str| class.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
        self.tree()
            .node(node)
            .classes()
            .filter(move |class| is_name(class) && self.lasting.is_identifier(class))
    }

    /// The elements that have a class.
    pub fn bearers(&self, class: &str) -> impl Iterator<Item = usize> {
        self.tree().elements().filter(move |&node| self.tree().node(node).classes().any(|own| own == class))
    }

    /// The application's own hooks, such as `data-command`.
    fn data_attributes(&self, node: usize) -> Vec<Condition> {
        let test_ids = &self.describer.settings.attributes.test_ids;
        let is_hook = |(name, value): &(&String, &String)| {
            let tells_state = tokens(name).iter().chain(&tokens(value)).any(|word| is_state_word(word));
            let is_flag = matches!(value.as_str(), "true" | "false");
            let is_plain = name.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '-');
            name.starts_with("data-") && is_plain && !test_ids.contains(name) && !tells_state && !is_flag
        };
        let hooks = self.tree().node(node).attributes.iter().filter(is_hook);
        hooks.filter_map(|(name, _)| self.attribute(node, name)).collect()
    }

    /// The row of a table, or the article, that the chosen element is in.
    pub fn row(&self) -> Option<usize> {
        let is_row = |&node: &usize| matches!(self.tree().row_kind(node), Some(Row::OfTable | Row::Article));
        std::iter::once(self.node).chain(self.tree().ancestors(self.node)).find(is_row).filter(|&row| row > 0)
    }

    /// Whether words or an address set the element's row apart from the others, and so are its data.
    pub fn names_the_row(&self, condition: &Condition) -> bool {
        let (tree, Some(row)) = (self.tree(), self.row()) else { return false };
        let is_content = match condition.attribute_name() {
            Some("href") => condition.comparison == Comparison::Equals,
            Some(name) => WORDED.contains(&name),
            None => condition.is_text(),
        };
        let is_heading = tree.children(row).all(|cell| {
            tree.node(cell).tag == "th" || tree.node(cell).attribute("role") == Some("columnheader")
        });
        let rows = tree.subtree(tree.parent(row).unwrap_or_default());
        let mut others = rows.skip(1).filter(|other| !tree.subtree(row).contains(other)).peekable();
        is_content
            && !is_heading
            && !self.lasting.is_named(&condition.value)
            && others.peek().is_some()
            && !others.any(|other| condition.holds(tree, other) == Some(true))
    }
}
