//! What a test can assert: the element that shows a text, and the elements that a step changed.

use std::cmp::Reverse;
use std::collections::HashSet;

use locum_strategies::locator::{Locator, xpath_string};
use locum_strategies::page::scene::{REDACTED, States, Tree};
use locum_strategies::page::text::{normalise, squash, words};
use serde_json::json;

use super::Operation;
use super::browser::Browser;
use super::control::{Control, Place};
use super::look::View;
use super::step::{Action, Check, Claim, Step, Target};
use super::texts::{pattern, shows_text};
use super::variables::has_variable;
use crate::engine::Fault;

/// How many texts that came, and how many that went, are tried in the replay.
const MOST_CHANGES: usize = 4;
const LENGTHS: std::ops::RangeInclusive<usize> = 3..=80;

fn painting(text: &str) -> Check {
    let locator = Locator::new("-locum text", json!({ "text": text, "partial": true }).to_string());
    Check { target: Target { locator, role: None, frames: Vec::new() }, that: Claim::Paints(text.into()) }
}

/// The check that an element shows a text, in the page's own capitals, if one does.
pub(super) async fn showing(
    operation: &Operation,
    browser: &Browser,
    view: &View,
    text: &str,
) -> Result<Option<Check>, Fault> {
    let Some(wanted) = pattern(&operation.variables.expand(text)) else { return Ok(None) };
    for document in &view.documents {
        for node in document.texts.holders(&wanted).take(MOST_CHANGES) {
            if let Some((target, read)) = document.target(operation, browser, node, "").await?
                && let Some(found) = wanted.find(&read)
            {
                let that = Claim::Shows(if has_variable(text) { text } else { found.as_str() }.into());
                return Ok(Some(Check { target, that }));
            }
        }
    }
    Ok(view.painted.iter().any(|phrase| normalise(phrase).contains(&normalise(text))).then(|| painting(text)))
}

/// A text of one element, which a test may spell out.
struct Line<'a> {
    text: String,
    document: usize,
    node: usize,
    tag: &'a str,
    is_news: bool,
    is_complaint: bool,
}

/// The lines that one view has and another lacks.
fn only_in<'a>(view: &'a View, other: &View) -> Vec<Line<'a>> {
    let known: HashSet<&str> =
        other.documents.iter().flat_map(|one| one.texts.whole().lines()).map(str::trim).collect();
    let mut lines = Vec::new();
    for (document, scene) in view.documents.iter().map(|one| &one.capture.scene).enumerate() {
        let tree = Tree::new(scene);
        let pieces = tree.elements().flat_map(|node| {
            [(node, &tree.node(node).text), (tree.parent(node).unwrap_or_default(), &tree.node(node).tail)]
        });
        for (node, piece) in
            pieces.filter(|&(node, _)| shows_text(tree.node(node)) && !tree.node(node).is(States::PRIVATE))
        {
            let (element, around) =
                (tree.node(node), || tree.ancestors(node).take(3).chain([node]).map(|up| tree.node(up)));
            let text = squash(piece);
            let is_shown =
                element.rect.width.min(element.rect.height) > 2.0 && text.contains(char::is_alphanumeric);
            if !is_shown || known.contains(piece.trim()) {
                continue;
            }
            let is_news = around().any(|up| {
                let is_live = matches!(up.attribute("role"), Some("alert" | "status"))
                    || up.attribute("aria-live").is_some();
                is_live || matches!(up.tag.as_str(), "h1" | "h2" | "h3" | "output")
            });
            let is_fault =
                |class: &str| class.contains("error") || class.contains("invalid") || class == "alert-danger";
            let is_complaint = around().any(|up| up.classes().any(|class| is_fault(&class.to_lowercase())));
            lines.push(Line { text, document, node, tag: &element.tag, is_news, is_complaint });
        }
    }
    lines
}

/// What the page has against the latest step.
pub(super) fn complaint(before: &View, after: &View) -> Option<String> {
    let is_refused = |control: &&Control| {
        let Place::Node(document, _) = control.place else { return false };
        let is_invalid = after.documents[document].capture.scene.nodes[control.node].is(States::INVALID);
        is_invalid && control.is_focused && !control.is_new
    };
    let refused =
        || after.controls.iter().find(is_refused).map(|field| format!("{} is not valid", field.name()));
    only_in(after, before).into_iter().find(|line| line.is_complaint).map(|line| line.text).or_else(refused)
}

/// What a step on a control changed, the most telling first.
pub(super) async fn changes(
    operation: &Operation,
    browser: &Browser,
    (before, after): (&View, &View),
    step: &Step,
    control: Option<&Control>,
) -> Result<Vec<Check>, Fault> {
    let name = control.map_or("", Control::name);
    // Times differ in the next run, and a tooltip shows only while the pointer stays.
    let lasts = |line: &str| {
        let is_time =
            |run: &[u8]| run[0].is_ascii_digit() && b":/-".contains(&run[1]) && run[2].is_ascii_digit();
        let passes = line.as_bytes().windows(3).any(is_time) || line.ends_with(" ago");
        let is_private = line.contains(REDACTED)
            || has_variable(line)
            || [before, after].iter().any(|view| view.secrets.scrub(line) != line);
        LENGTHS.contains(&line.chars().count())
            && line.contains(char::is_alphabetic)
            && !passes
            && !is_private
            && control.is_none_or(|it| it.hint != line)
    };
    let asked = words(&format!("{} {name}", operation.request.goal));
    let best = |view, other| {
        let mut lines = only_in(view, other);
        lines.retain(|line| lasts(&line.text));
        lines.sort_by_cached_key(|line| {
            let said = words(&line.text);
            let is_about =
                said.iter().any(|word| word.len() > 3 && asked.contains(word)) && line.text != name;
            Reverse((u8::from(is_about) + u8::from(line.is_news), is_about, said.len() > 1))
        });
        lines.into_iter().take(MOST_CHANGES)
    };
    let mut checks = Vec::new();
    for Line { text, document, node, .. } in best(after, before) {
        if let Some((target, read)) = after.documents[document].target(operation, browser, node, "").await? {
            let found = pattern(&text).and_then(|wanted| Some(wanted.find(&read)?.as_str().to_owned()));
            checks.extend(found.map(|text| Check { target, that: Claim::Shows(text) }));
        }
    }
    let is_newly_painted =
        |phrase: &&String| lasts(phrase) && !before.painted.iter().any(|old| old.contains(*phrase));
    checks
        .extend(after.painted.iter().filter(is_newly_painted).take(MOST_CHANGES).map(|text| painting(text)));
    for Line { text, document, tag, .. } in best(before, after).filter(|line| !line.tag.contains(':')) {
        let locator = Locator::xpath(format!("//{tag}[text()[normalize-space()={}]]", xpath_string(&text)));
        let target = Target { locator, role: None, frames: before.documents[document].frames.clone() };
        checks.push(Check { target, that: Claim::Lacks(text) });
    }
    let that = match &step.action {
        Action::Type(text) | Action::Date(text) if !has_variable(text) => Some(Claim::Holds(text.clone())),
        Action::Click => {
            control.filter(|it| it.kind.is_input()).and_then(|it| it.is_on).map(|was| Claim::Ticked(!was))
        }
        _ => None,
    };
    let now = after.controls.iter().find(|one| control.is_some_and(|it| it.in_full() == one.in_full()));
    if let (Some(that), Some(&Control { place: Place::Node(document, _), node, .. })) = (that, now) {
        let target = after.documents[document].target(operation, browser, node, "").await?;
        checks.extend(target.map(|(target, _)| Check { target, that }));
    }
    Ok(checks)
}
