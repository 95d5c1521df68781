//! What a test can assert: finding it in a view, and asking a browser whether it holds.

use locum_strategies::page::text::{normalise, squash, words};
use regex::RegexBuilder;
use serde_json::{Value, json};

use super::Operation;
use super::browser::{Browser, PageState};
use super::control::{Control, Place};
use super::look::{View, id_of};
use super::step::{Action, Check, Step};
use super::variables::has_variable;
use crate::engine::Fault;

/// How many changes are tried in the replay.
const MOST_CHANGES: usize = 6;
const LENGTHS: std::ops::RangeInclusive<usize> = 3..=80;

/// The check that a view shows a text, in the page's own capitals, if it does.
pub(super) fn showing(operation: &Operation, view: &View, text: &str) -> Option<Check> {
    let wanted = squash(&operation.variables.expand(text));
    if has_variable(text) {
        return view.state.text.contains(&wanted).then(|| Check::Shows(text.into()));
    }
    let shown = find_whole(&view.state.text, &wanted);
    let is_painted = || view.painted.iter().any(|phrase| normalise(phrase).contains(&normalise(text)));
    shown.map(|shown| Check::Shows(shown.into())).or_else(|| is_painted().then(|| Check::Paints(text.into())))
}

/// Where a page's text has `wanted`, in any capitals, and not as a part of a longer word or number.
fn find_whole<'a>(text: &'a str, wanted: &str) -> Option<&'a str> {
    // No space stands between a text and the button beside it, so a capital starts a word too.
    let is_edge = |at: usize| match (text[..at].chars().next_back(), text[at..].chars().next()) {
        (Some(one), Some(next)) if one.is_ascii_alphanumeric() && next.is_ascii_alphanumeric() => {
            next.is_uppercase() && !one.is_uppercase()
        }
        _ => true,
    };
    let pattern = RegexBuilder::new(&regex::escape(wanted)).case_insensitive(true).build().ok()?;
    pattern
        .find_iter(text)
        .find(|found| is_edge(found.start()) && is_edge(found.end()))
        .map(|found| found.as_str())
}

/// What a step on a control changed, the most telling first.
pub(super) fn changes(
    operation: &Operation,
    (before, after): (&View, &View),
    step: &Step,
    control: Option<&Control>,
) -> Vec<Check> {
    // Times and ids differ in the next run, and drivers differ on odd spaces.
    let lasts = |line: &&str| {
        let is_made_up = |word: &str| {
            operation.config.settings().attributes.generated.is_match(word)
                && !step.description.contains(word)
        };
        let has_time = line
            .as_bytes()
            .windows(3)
            .any(|run| run[0].is_ascii_digit() && b":/-".contains(&run[1]) && run[2].is_ascii_digit());
        LENGTHS.contains(&line.chars().count())
            && line.contains(char::is_alphabetic)
            && squash(line) == *line
            && !(has_time
                || line.ends_with(" ago")
                || line.split(' ').any(is_made_up)
                || before.masking.hides(line)
                || after.masking.hides(line)
                || has_variable(line))
    };
    let only_in = |view: &'_ View, other: &View| -> Vec<String> {
        let lines = view.state.text.split(['\n', '\t']).map(str::trim);
        let public = view.public_text();
        let mut lines: Vec<&str> = lines
            .filter(|line| !other.state.text.contains(line) && public.holds(line))
            .filter(lasts)
            .collect();
        let own = words(control.map_or("", Control::name));
        lines.sort_by_cached_key(|line| {
            let (said, is_news) = (words(line), view.state.news.contains(line));
            std::cmp::Reverse((
                said.iter().any(|word| own.contains(word)) && said != own,
                is_news,
                said.len() > 1,
            ))
        });
        lines.into_iter().take(MOST_CHANGES).map(str::to_owned).collect()
    };
    let is_newly_painted =
        |phrase: &&String| lasts(&phrase.as_str()) && !before.painted.iter().any(|old| old.contains(*phrase));
    let painted =
        after.painted.iter().filter(is_newly_painted).take(MOST_CHANGES).cloned().map(Check::Paints);
    let target = step
        .target
        .clone()
        .filter(|_| control.is_some_and(|control| matches!(control.place, Place::Node(_))));
    let own_state = target.and_then(|target| match &step.action {
        Action::Type(text) if !has_variable(text) => Some(Check::Holds(target, text.clone())),
        Action::Click => Some(Check::Ticked(target, !control?.is_on?)),
        _ => None,
    });
    let (new, gone) = (
        only_in(after, before).into_iter().map(Check::Shows),
        only_in(before, after).into_iter().map(Check::Lacks),
    );
    new.chain(painted).chain(gone).chain(own_state).collect()
}

/// Whether a check holds now.
pub(super) async fn holds(operation: &Operation, browser: &Browser, check: &Check) -> Result<bool, Fault> {
    let ask = async |locator, what| -> Result<Value, Fault> {
        let element = browser.post("element", serde_json::to_value(locator)?).await?;
        browser.wire().get(&format!("element/{}/{what}", id_of(&element))).await
    };
    let answer = match check {
        Check::Shows(text) => Ok(is_shown(operation, &browser.state().await?, text)),
        Check::Lacks(text) => {
            browser.state().await.map(|state| !state.text.is_empty() && !state.text.contains(text))
        }
        Check::Paints(text) => {
            let search = json!({ "using": "-locum text", "value": painted_search(text) });
            browser.post("elements", search).await.map(|found| found != json!([]))
        }
        Check::Holds(target, text) => ask(&target.locator, "property/value").await.map(|held| held == **text),
        Check::Ticked(target, is_on) => ask(&target.locator, "selected").await.map(|ticked| ticked == *is_on),
    };
    answer.or_else(|fault| if fault.is_missing_element() { Ok(false) } else { Err(fault) })
}

/// Whether [`Check::Shows`] holds of a state.
pub(super) fn is_shown(operation: &Operation, state: &PageState, text: &str) -> bool {
    state.text.contains(&operation.variables.expand(text))
}

/// The value of a `-locum text` locator for a text on a canvas.
pub(super) fn painted_search(text: &str) -> String {
    json!({ "text": text, "partial": true }).to_string()
}

#[cfg(test)]
mod tests {
    use super::find_whole;

    #[test]
    fn a_text_is_found_beside_a_button_and_not_inside_a_word() {
        assert_eq!(find_whole("Unsaved. SendSavedUndo", "saved"), Some("Saved"));
        assert_eq!(find_whole("21 results", "1 result"), None);
        assert_eq!(find_whole("UNSAVED", "saved"), None);
    }
}
