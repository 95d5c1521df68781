//! What a release changed, as the difference between a locator and its least edit tells it.

use super::outline::Outline;
use crate::locator::{Axis, Condition, Locator, Reading, Step, Subject, Test};

pub(super) struct Cause {
    phrase: String,
    /// Whether the locator still says the same of its element.
    pub is_respelling: bool,
}

/// The changes that turn `old` into `new`, such as "tag `button` became `jp-button`". Locators that broke
/// for one reason get the same phrase. There are none if `new` is no edit of `old`.
pub fn causes(old: &Locator, new: &Locator) -> Vec<String> {
    let mut phrases = Vec::new();
    for Cause { phrase, .. } in causes_of(old, new) {
        if !phrases.contains(&phrase) {
            phrases.push(phrase);
        }
    }
    phrases
}

pub(super) fn causes_of(old: &Locator, new: &Locator) -> Vec<Cause> {
    if old.using == new.using && old.using.ends_with("link text") {
        return vec![change(format!("text \"{}\" became \"{}\"", old.value, new.value))];
    }
    let (Some(before), Some(now)) = (Outline::of(old), Outline::of(new)) else { return Vec::new() };
    let shape =
        |outline: &Outline<'_>| (outline.syntax, outline.steps.len(), outline.positions(), outline.pick);
    if shape(&before) != shape(&now) {
        return Vec::new();
    }
    let (mut causes, mut is_related) = (Vec::new(), false);
    for (was, is) in before.steps.iter().zip(&now.steps) {
        if let Some((was, is)) = was.tag.as_ref().zip(is.tag.as_ref()).filter(|(was, is)| was != is) {
            causes.push(respelling(format!("tag `{was}` became `{is}`")));
        }
        if let Some((was, is)) = role(was).zip(role(is)).filter(|(was, is)| was != is) {
            causes.push(respelling(format!("role `{was}` became `{is}`")));
        }
        if (was.axis, is.axis) == (Axis::Child, Axis::Descendant) {
            causes.push(respelling("a child is now nested deeper".to_owned()));
        }
        let mut added = only_in(is, was);
        is_related |= added.len() < is.conditions().count();
        for gone in only_in(was, is) {
            let renamed = added.iter().enumerate().find_map(|(at, new)| Some((at, became(gone, new)?)));
            is_related |= renamed.is_some();
            causes.push(match renamed {
                Some((at, cause)) => {
                    added.remove(at);
                    cause
                }
                None => change(format!("{} is gone", described(gone))),
            });
        }
    }
    if is_related { causes } else { Vec::new() }
}

fn role(step: &Step) -> Option<&str> {
    step.tests().find_map(|test| if let Test::Role(role) = test { Some(role.as_str()) } else { None })
}

fn only_in<'a>(step: &'a Step, other: &Step) -> Vec<&'a Condition> {
    step.conditions().filter(|&condition| !other.conditions().any(|kept| kept == condition)).collect()
}

fn became(old: &Condition, new: &Condition) -> Option<Cause> {
    let (was, is) = (&old.value, &new.value);
    match (&old.subject, &new.subject) {
        _ if old.is_class() && new.is_class() => Some(match prefixes(was, is) {
            Some((was, is)) => respelling(format!("class prefix `{was}` became `{is}`")),
            None => change(format!("class `{was}` became `{is}`")),
        }),
        (Subject::Text(one), Subject::Text(other)) if was == is => {
            [one, other]
                .iter()
                .all(|it| matches!(it, Reading::Whole | Reading::Trimmed | Reading::Own))
                .then_some(())?;
            Some(respelling("a text is now wrapped or padded".to_owned()))
        }
        (Subject::Text(_), Subject::Text(_)) => Some(change(format!("text \"{was}\" became \"{is}\""))),
        (Subject::Attribute(one), Subject::Attribute(other)) if one == other => {
            Some(change(format!("{} became `{is}`", described(old))))
        }
        (Subject::Attribute(one), Subject::Attribute(other)) if was == is => {
            Some(respelling(format!("attribute `{one}` became `{other}`")))
        }
        _ => None,
    }
}

/// What two classes start with, where all that follows is the same and is the greater part of them.
fn prefixes<'a>(one: &'a str, other: &'a str) -> Option<(&'a str, &'a str)> {
    one.match_indices(['-', '_']).find_map(|(at, _)| {
        let rest = &one[at..];
        let theirs = other.strip_suffix(rest).filter(|_| rest.len() > at + 1)?;
        Some((&one[..=at], &other[..=theirs.len()]))
    })
}

fn described(condition: &Condition) -> String {
    match &condition.subject {
        Subject::Class => format!("class `{}`", condition.value),
        Subject::Attribute(name) => format!("{name} `{}`", condition.value),
        Subject::Text(_) => format!("text \"{}\"", condition.value),
    }
}

fn respelling(phrase: String) -> Cause {
    Cause { phrase, is_respelling: true }
}

fn change(phrase: String) -> Cause {
    Cause { phrase, is_respelling: false }
}
