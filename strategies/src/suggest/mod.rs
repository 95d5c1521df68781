//! Locators that would find a healed element, the most lasting first.

mod native;

use crate::model::baseline::Variant;
use crate::model::description::{Describer, ElementDescription};
use crate::model::locator::{Locator, css_identifier, css_string, xpath_string};
use crate::model::scene::{Platform, REDACTED, States};
use crate::model::settings::SuggestionKind;
use crate::model::text::{is_state_word, squash, tokens};

/// How many ancestors are tried as the box that makes a locator unique.
const REACH: usize = 8;
const LONGEST_TEXT: usize = 60;

/// Locators to try for these elements, best first. The last, a path, always fits a single element.
///
/// The caller keeps the first that matches exactly these elements on the live page. `peers` are the
/// elements that the same line of a test has found under other parents, which it must go on finding.
pub fn suggestions(
    describer: &Describer<'_>,
    nodes: &[usize],
    scoped: bool,
    peers: &[Variant],
) -> Vec<Locator> {
    let Some(&node) = nodes.first() else { return Vec::new() };
    let tree = &describer.tree;
    if tree.scene.platform != Platform::Web {
        return native::suggestions(describer, nodes, scoped);
    }
    let root = if scoped { ".//" } else { "//" };
    let mut own = marks(describer, node);
    own.retain(|mark| !mark.parts(peers));
    let tag = Mark::new(css_identifier(&tree.node(node).tag), element_test(describer, node));
    let mut all: Vec<Locator> = own.iter().map(|mark| mark.locator(root)).collect();
    let inner: Vec<&Mark> = own.iter().take(3).chain([&tag]).collect();
    let mut boxes: Vec<Mark> = tree
        .ancestors(node)
        .filter(|&up| up > 0)
        .take(REACH)
        .flat_map(|up| box_marks(describer, up))
        .collect();
    let is_alone = nodes.len() == 1 && peers.len() < 2;
    if let Some((item, keys)) = tree.owner(node).filter(|&(item, _)| item != node && is_alone) {
        let named = keys.iter().map(|key| format!("[.//text()[normalize-space()={}]]", xpath_string(key)));
        let xpath = element_test(describer, item) + &named.collect::<String>();
        boxes.insert(0, Mark { css: None, xpath });
    }
    for outer in &boxes {
        all.extend(inner.iter().map(|mark| outer.around(mark).locator(root)));
    }
    if nodes.len() == 1 {
        all.push(Locator::css(path(describer, node, scoped)));
    }
    all.retain(|locator| !locator.value.contains(REDACTED));
    all
}

/// One thing to know an element by, in both languages where CSS can say it.
struct Mark {
    css: Option<String>,
    xpath: String,
}

impl Mark {
    fn new(css: String, xpath: String) -> Self {
        Self { css: Some(css), xpath }
    }

    /// Whether it rests on an attribute or a text that differs among these elements.
    fn parts(&self, peers: &[Variant]) -> bool {
        let differs = |one: &ElementDescription, other: &ElementDescription| {
            let mut names = one.attributes.keys().chain(other.attributes.keys());
            (one.label != other.label && self.xpath.contains("[normalize-space()="))
                || names.any(|name| {
                    one.attribute(name) != other.attribute(name) && self.xpath.contains(&format!("[@{name}="))
                })
        };
        peers.windows(2).any(|pair| differs(&pair[0].element, &pair[1].element))
    }

    fn around(&self, inner: &Self) -> Self {
        let css = self.css.as_ref().zip(inner.css.as_ref()).map(|(outer, inner)| format!("{outer} {inner}"));
        Self { css, xpath: format!("{}//{}", self.xpath, inner.xpath) }
    }

    fn locator(&self, root: &str) -> Locator {
        self.css.as_ref().map_or_else(|| Locator::xpath(format!("{root}{}", self.xpath)), Locator::css)
    }
}

fn marks(describer: &Describer<'_>, node: usize) -> Vec<Mark> {
    describer.settings.suggestions.prefer.iter().flat_map(|&kind| marks_of(describer, node, kind)).collect()
}

/// What an ancestor can be known by. Its text is its contents, so that is not among them.
fn box_marks(describer: &Describer<'_>, node: usize) -> Vec<Mark> {
    let kinds = [SuggestionKind::TestId, SuggestionKind::Id, SuggestionKind::Label, SuggestionKind::Class];
    let mut marks: Vec<Mark> =
        kinds.into_iter().flat_map(|kind| marks_of(describer, node, kind)).take(2).collect();
    let tag = &describer.tree.node(node).tag;
    if matches!(tag.as_str(), "form" | "dialog" | "nav" | "main" | "header" | "footer" | "aside" | "table") {
        marks.push(Mark::new(tag.clone(), tag.clone()));
    }
    marks
}

fn marks_of(describer: &Describer<'_>, node: usize, kind: SuggestionKind) -> Vec<Mark> {
    let (tree, element) = (&describer.tree, describer.tree.node(node));
    let (tag, test) = (css_identifier(&element.tag), element_test(describer, node));
    let by = |name: &str, tagged: bool| {
        let value =
            element.attribute(name).filter(|value| !value.is_empty() && !describer.is_generated(value))?;
        let (tag, test) = if tagged { (tag.as_str(), test.as_str()) } else { ("", "*") };
        let css = if name == "id" {
            format!("#{}", css_identifier(value))
        } else {
            format!("{tag}[{}={}]", css_identifier(name), css_string(value))
        };
        Some(Mark::new(css, format!("{test}[@{name}={}]", xpath_string(value))))
    };
    let by_class = |class: &str| {
        let holds = format!("contains(concat(' ', @class, ' '), {})", xpath_string(&format!(" {class} ")));
        Mark::new(format!("{tag}.{}", css_identifier(class)), format!("{test}[{holds}]"))
    };
    let with_text = |node: usize| {
        let text = raw_text(describer, node);
        let is_data = !tree.role(node).is_control() && text.contains(char::is_numeric);
        let lasts = !text.is_empty() && text.len() <= LONGEST_TEXT && !is_data;
        lasts.then(|| format!("{}[normalize-space()={}]", element_test(describer, node), xpath_string(&text)))
    };
    match kind {
        SuggestionKind::TestId => {
            describer.settings.attributes.test_ids.iter().filter_map(|name| by(name, false)).collect()
        }
        SuggestionKind::Id => by("id", false).into_iter().collect(),
        SuggestionKind::Name => by("name", true).into_iter().collect(),
        SuggestionKind::Label => ["aria-label", "placeholder", "alt", "title", "value", "for"]
            .iter()
            .filter_map(|name| by(name, true))
            .collect(),
        SuggestionKind::Link => by("href", true)
            .filter(|_| element.attribute("href").is_some_and(|href| href.len() > 1 && !href.contains('?')))
            .into_iter()
            .collect(),
        SuggestionKind::Class => describer
            .chosen_classes(node)
            .filter(|class| !tokens(class).iter().any(|word| is_state_word(word)))
            .take(4)
            .map(by_class)
            .collect(),
        SuggestionKind::Text if tree.role(node).is_input() => {
            let label =
                tree.ancestors(node).take(3).find(|&up| tree.node(up).tag == "label").and_then(with_text);
            label.map(|label| Mark { css: None, xpath: format!("{label}//{test}") }).into_iter().collect()
        }
        SuggestionKind::Text => with_text(node).map(|xpath| Mark { css: None, xpath }).into_iter().collect(),
    }
}

/// An element's name test. Those of SVG are in a namespace, which a plain name does not match.
fn element_test(describer: &Describer<'_>, node: usize) -> String {
    let (tree, tag) = (&describer.tree, &describer.tree.node(node).tag);
    let in_svg = std::iter::once(node).chain(tree.ancestors(node)).any(|up| tree.node(up).tag == "svg");
    if in_svg || tag.contains(':') { format!("*[name()={}]", xpath_string(tag)) } else { tag.clone() }
}

/// What XPath's `normalize-space()` gives, which keeps a no-break space and ignores a `<br>`.
fn raw_text(describer: &Describer<'_>, node: usize) -> String {
    fn collect(describer: &Describer<'_>, node: usize, text: &mut String) {
        text.push_str(&describer.tree.node(node).text);
        for child in describer.tree.children(node) {
            collect(describer, child, text);
            text.push_str(&describer.tree.node(child).tail);
        }
    }
    let mut text = String::new();
    if describer.tree.subtree(node).len() <= 16 && !describer.tree.node(node).is(States::PRIVATE) {
        collect(describer, node, &mut text);
    }
    if squash(&text).is_empty() {
        String::new()
    } else {
        text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
    }
}

fn path(describer: &Describer<'_>, node: usize, scoped: bool) -> String {
    let tree = &describer.tree;
    let step = |node: usize| {
        let tag = &tree.node(node).tag;
        let namesakes = tree
            .children(tree.parent(node).unwrap_or_default())
            .filter(|&other| tree.node(other).tag == *tag);
        match namesakes.count() {
            1 => css_identifier(tag),
            _ => format!("{}:nth-of-type({})", css_identifier(tag), tree.position(node)),
        }
    };
    let mut steps: Vec<String> =
        std::iter::once(node).chain(tree.ancestors(node)).filter(|&up| up > 0).map(step).collect();
    // A shadow root is no element, so `:scope` cannot name it.
    steps.extend((scoped && !tree.node(0).tag.starts_with('#')).then(|| ":scope".to_owned()));
    steps.reverse();
    steps.join(" > ")
}
