//! Appium locators that would find a healed view.
//!
//! A find is slow on a device, and one that misses waits out the implicit wait. So each locator is
//! tried on the scene first, and only those that match the very views are offered.

use super::Request;
use super::lasting::Lasting;
use crate::locator::{Locator, xpath_string};
use crate::page::description::Describer;
use crate::page::native::{raw, short_id};
use crate::page::scene::ACCESSIBILITY_ID;
use crate::page::scene::{Platform, REDACTED, Role, Tree, clip};
use crate::page::text::squash;
use crate::settings::SuggestionKind;

/// How many ancestors are tried as the box that makes a locator unique.
const REACH: usize = 8;
const LONGEST_VALUE: usize = 100;

/// Locators for these views, best first. For a single view, the last is its path.
pub(super) fn suggestions(
    describer: &Describer<'_>,
    request: &Request<'_>,
    lasting: &Lasting<'_>,
) -> Vec<Locator> {
    let Request { nodes, scoped, .. } = *request;
    let Some(&node) = nodes.first() else { return Vec::new() };
    let tree = &describer.tree;
    let root = if scoped { ".//" } else { "//" };
    let mut own = marks(describer, node);
    let is_read = |value: &str| lasting.is_read() && squash(value) == tree.text(node);
    own.retain(|mark| !mark.own.is_some_and(|(_, value)| is_read(value)));
    let finds_them =
        |test: &dyn Fn(usize) -> bool| tree.elements().filter(|&view| test(view)).eq(nodes.iter().copied());
    let plain = own.iter().filter(|mark| finds_them(&|view| mark.fits(tree, view)));
    let mut all: Vec<Locator> = plain.map(|mark| mark.locator(tree.scene.platform, root)).collect();
    for outer in boxes(describer, node, nodes.len() == 1) {
        let holders: Vec<usize> = tree.elements().filter(|&view| outer.fits(tree, view)).collect();
        let is_inside = |view: usize| tree.ancestors(view).any(|up| holders.binary_search(&up).is_ok());
        let inner = own
            .iter()
            .find(|mark| mark.tag.is_some() && finds_them(&|view| mark.fits(tree, view) && is_inside(view)));
        all.extend(inner.map(|inner| Locator::xpath(format!("{root}{}//{}", outer.step(), inner.step()))));
    }
    // A row with no id of its own is known by its text.
    if let Some(row) = row(tree, node).filter(|row| finds_them(&|view| row.fits(tree, view))) {
        all.push(Locator::xpath(format!("{root}{}", row.step())));
    }
    // A class is unique only until the screen gains another view of it.
    all.sort_by_key(|locator| locator.using == "class name");
    if nodes.len() == 1 {
        all.push(Locator::xpath(path(tree, node, scoped)));
    }
    all.retain(|locator| !locator.value.contains(REDACTED));
    all
}

/// What to know a view by.
#[derive(Clone, Default)]
struct Mark<'a> {
    tag: Option<&'a str>,
    /// One of the driver's attributes, and its value.
    own: Option<(&'static str, &'a str)>,
    /// The same, of views inside it.
    inside: Vec<(&'static str, &'a str)>,
}

impl Mark<'_> {
    fn fits(&self, tree: &Tree<'_>, node: usize) -> bool {
        let has = |view: usize, (name, value): (&str, &str)| raw(tree.node(view), name) == Some(value);
        self.tag.is_none_or(|tag| tag == tree.node(node).tag)
            && self.own.is_none_or(|own| has(node, own))
            && self.inside.iter().all(|&inner| tree.subtree(node).skip(1).any(|view| has(view, inner)))
    }

    fn step(&self) -> String {
        let test =
            |path: &str, (name, value): (&str, &str)| format!("{path}[@{name}={}]", xpath_string(value));
        let inside = self.inside.iter().map(|&inner| format!("[{}]", test(".//*", inner)));
        let own = self.own.map(|own| test("", own));
        self.tag.unwrap_or("*").to_owned() + &own.into_iter().chain(inside).collect::<String>()
    }

    /// The quickest of Appium's strategies that can say it.
    fn locator(&self, platform: Platform, root: &str) -> Locator {
        // Each of these languages escapes in its own way, and XPath needs no escapes.
        let is_plain = |value: &str| !value.contains(['"', '\\', '%']) && !value.contains(char::is_control);
        match (self.tag, self.own) {
            (None, Some(("name" | "content-desc", value))) => Locator::new("accessibility id", value),
            // The driver would put the app's package before an id that has none, as Compose's do.
            (None, Some(("resource-id", value))) if value.contains(":id/") => Locator::new("id", value),
            (Some(tag), None) => Locator::new("class name", tag),
            (tag, Some((name, value))) if platform == Platform::Ios && is_plain(value) => {
                let typed = tag.map(|tag| format!("type == \"{tag}\" AND ")).unwrap_or_default();
                Locator::new("-ios predicate string", format!("{typed}{name} == \"{value}\""))
            }
            (None, Some((name @ ("text" | "resource-id"), value))) if is_plain(value) => {
                let method = if name == "text" { "text" } else { "resourceId" };
                Locator::new("-android uiautomator", format!("new UiSelector().{method}(\"{value}\")"))
            }
            _ => Locator::xpath(format!("{root}{}", self.step())),
        }
    }
}

/// A view's marks in the order preferred, each without its class and with it, and then its class.
fn marks<'a>(describer: &Describer<'a>, node: usize) -> Vec<Mark<'a>> {
    let view = describer.tree.node(node);
    let is_ios = describer.tree.scene.platform == Platform::Ios;
    let attribute = |kind: &SuggestionKind| match (kind, is_ios) {
        (SuggestionKind::TestId, true) => Some("name"),
        (SuggestionKind::TestId, false) => Some("content-desc"),
        (SuggestionKind::Id, false) => Some("resource-id"),
        (SuggestionKind::Label, true) => Some("placeholderValue"),
        (SuggestionKind::Label, false) => Some("hint"),
        (SuggestionKind::Text, true) => Some("label"),
        // A field's text is its hint only while it is empty.
        (SuggestionKind::Text, false) if describer.tree.role(node) != Role::Field => Some("text"),
        _ => None,
    };
    let lasts = |&(name, value): &(&str, &str)| {
        let is_id = name == "resource-id"
            || [view.attribute("id"), view.attribute(ACCESSIBILITY_ID)].contains(&Some(value));
        let is_data = match is_id {
            true => describer.is_generated(short_id(value)),
            false => !describer.tree.role(node).is_control() && value.contains(char::is_numeric),
        };
        !value.trim().is_empty() && value.len() <= LONGEST_VALUE && !is_data
    };
    let preferred = describer.settings.suggestions.prefer.iter().filter_map(attribute);
    let values = preferred.filter_map(|name| Some((name, raw(view, name)?))).filter(lasts);
    let tagged = Mark { tag: Some(&view.tag), ..Mark::default() };
    let both = |own| [Mark { own: Some(own), ..Mark::default() }, Mark { own: Some(own), ..tagged.clone() }];
    values.flat_map(both).chain([tagged.clone()]).collect()
}

/// The boxes that could single a view out: its row first, then ancestors that have an id.
fn boxes<'a>(describer: &Describer<'a>, node: usize, alone: bool) -> Vec<Mark<'a>> {
    let tree = &describer.tree;
    let item = tree.owner(node).map(|(item, _)| item).filter(|&item| alone && item != node);
    let keyed = tree.ancestors(node).filter(|&up| up > 0 && tree.node(up).attribute("id").is_some());
    let keyed =
        keyed.take(REACH).filter_map(|up| marks(describer, up).into_iter().find(|mark| mark.own.is_some()));
    item.and_then(|_| row(tree, node)).into_iter().chain(keyed).collect()
}

/// The row, card or dialog that a view belongs to, by the texts that name it.
fn row<'a>(tree: &Tree<'a>, node: usize) -> Option<Mark<'a>> {
    let (item, keys) = tree.owner(node)?;
    let mut mark = Mark { tag: Some(&tree.node(item).tag), ..Mark::default() };
    for key in keys {
        let says = |view: usize, name: &'static str| {
            let value = raw(tree.node(view), name).filter(|value| clip(value, key.chars().count()) == key)?;
            Some((view, (name, value)))
        };
        let names = ["label", "value", "text", "content-desc"];
        match tree.subtree(item).find_map(|view| names.into_iter().find_map(|name| says(view, name)))? {
            (view, own) if view == item => mark.own = Some(own),
            (_, inner) => mark.inside.push(inner),
        }
    }
    Some(mark)
}

/// A view by its place. Where XPath starts differs between drivers, so this never names the root.
fn path(tree: &Tree<'_>, node: usize, scoped: bool) -> String {
    let tag = &tree.node(node).tag;
    let place = (1..=node).filter(|&view| tree.node(view).tag == *tag).count();
    format!("({}//{tag})[{place}]", if scoped { "." } else { "" })
}
