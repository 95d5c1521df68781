//! The links that locum adds to a selector, through which it can hand a waiting call an element. `arm.js` runs them.

use std::sync::LazyLock;

use locum_strategies::locator::playwright::{JOINT, engine, links};
use regex::Regex;
use serde_json::{Value, json};

const ENTER_FRAME: &str = "internal:control=enter-frame";
/// It matches the root of the document.
pub(super) const ROOT: &str = "locum=root";

/// An arm as a selector, and as the calls that Playwright's messages make of that in each language.
static IN_TEXTS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?: >> |\.locator\(['"])locum=keep.*?locum=(?:give|hold)-\d+(?:['"]\))?"#).ok()
});

/// The engine, as Playwright registers it.
pub(super) fn engine_to_register() -> Value {
    let source = concat!("(() => {", include_str!("../scripts/arm.js"), "return arm();})()");
    json!({ "name": "locum", "source": source, "contentScript": true })
}

/// How an arm treats what the test's own selector matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grip {
    Give,
    /// It gives nothing until locum has seen the page.
    Hold,
    /// As `Give`, for a query of locum's own.
    Peek,
}

/// The part of a selector that searches each document: those of its frames, and then its element's.
///
/// There are none if an arm would change what it means.
pub(super) fn hops(selector: &str) -> Option<Vec<Vec<&str>>> {
    let all = links(selector);
    let is_special = |link: &&str| {
        *link != ENTER_FRAME
            && engine(link).is_some_and(|(name, _)| {
                name.starts_with('*') || ["internal:control", "aria-ref"].contains(&name)
            })
    };
    let hops: Vec<_> = all.split(|link| *link == ENTER_FRAME).map(<[_]>::to_vec).collect();
    (!all.iter().any(is_special) && hops.iter().all(|hop| !hop.is_empty())).then_some(hops)
}

/// The links of one hop, with an arm. A description stays last, where messages look for it.
pub(super) fn armed(hop: &[&str], grip: Grip, number: u64) -> String {
    let verb = match grip {
        Grip::Give => "give",
        Grip::Hold => "hold",
        Grip::Peek => "peek",
    };
    let arm = format!("locum=keep{JOINT}internal:or=\"{ROOT}\"{JOINT}locum={verb}-{number}");
    let searching =
        hop.iter().rposition(|link| !link.starts_with("internal:describe=")).map_or(0, |last| last + 1);
    [&hop[..searching], &[&arm], &hop[searching..]].concat().join(JOINT)
}

/// The selector that goes through these frames to what the last part names.
pub(super) fn through<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    parts.into_iter().collect::<Vec<_>>().join(&format!("{JOINT}{ENTER_FRAME}{JOINT}"))
}

/// What matches while a call waits at this arm.
pub(super) fn waits(number: u64) -> String {
    format!("locum=waits-{number}")
}

/// Takes the arms out of every text of a reply.
pub(super) fn strip(reply: &mut Value) {
    match reply {
        Value::String(text) => IN_TEXTS.iter().for_each(|arm| *text = arm.replace_all(text, "").into_owned()),
        Value::Array(items) => items.iter_mut().for_each(strip),
        Value::Object(fields) => fields.values_mut().for_each(strip),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_selector_whose_meaning_an_arm_would_change_has_no_hops() {
        assert_eq!(
            hops("#f >> internal:control=enter-frame >> a >> b"),
            Some(vec![vec!["#f"], vec!["a", "b"]])
        );
        for selector in [
            "*css=li >> text=a",
            "a >> internal:control=return-empty",
            "#f >> internal:control=enter-frame",
            "",
        ] {
            assert_eq!(hops(selector), None, "{selector}");
        }
    }
}
