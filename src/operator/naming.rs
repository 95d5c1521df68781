//! Which controls a goal's words name.

use locum_strategies::page::text::{mean_the_same, words};

use super::control::{Control, Kind};
use super::goal::unquoted;

/// Words that say what sort of control is meant, and not which.
const SORTS: &str =
    "button link tab menu item icon field box input checkbox dropdown list option page section switch";
/// What can stand between a control's name and its row's, the longest first.
const JOINTS: [&str; 9] = [
    " in the row of ",
    " in the row for ",
    " in row ",
    " next to ",
    " beside ",
    " of ",
    " for ",
    " in ",
    " on ",
];

/// How well words name a control, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Label,
    /// Its tooltip, or a label that means the same.
    OtherName,
    /// The words of a text that does not look like a control.
    PlainText,
    /// Its icon, its id or its name in a form.
    Markup,
    /// Its label has more words.
    Part,
    /// The words only say what sort it is.
    Sort,
}

/// The controls that fit best, and how well.
pub(super) struct Named<'a> {
    pub fit: Fit,
    pub controls: Vec<&'a Control>,
}

/// `page` is the text on show, whose words may describe a control: "the run" in "open the run nightly".
pub(super) fn named<'a>(phrase: &str, controls: &[&'a Control], page: &str) -> Option<Named<'a>> {
    let whole = by_name(phrase, controls, page);
    let lower = phrase.to_ascii_lowercase();
    let in_a_row = JOINTS.iter().flat_map(|joint| lower.match_indices(joint)).filter_map(|(at, joint)| {
        let row = essence(&phrase[at + joint.len()..]);
        let is_in_row = |control: &&&Control| has_run(&words(&control.context), &row);
        by_name(&phrase[..at], &controls.iter().filter(is_in_row).copied().collect::<Vec<_>>(), page)
    });
    let mut best = whole.into_iter().chain(in_a_row).min_by_key(|named| named.fit)?;
    // A menu that has just opened is where a person would look.
    if best.controls.iter().any(|control| control.is_new) {
        best.controls.retain(|control| control.is_new);
    }
    let first = best.controls[0];
    if first.destination.is_some() && best.controls.iter().all(|other| other.destination == first.destination)
    {
        best.controls.truncate(1);
    }
    Some(best)
}

fn by_name<'a>(phrase: &str, controls: &[&'a Control], page: &str) -> Option<Named<'a>> {
    let (said, meant) = (words(unquoted(phrase)), essence(phrase));
    let mut readings = vec![said.clone(), meant.clone()];
    if let [first, .., last] = &meant[..]
        && said[0] == "the"
    {
        let is_on_page = |word: &str| page.to_lowercase().contains(word);
        readings.extend(is_on_page(first).then(|| meant[1..].to_vec()));
        readings.extend(is_on_page(last).then(|| meant[..meant.len() - 1].to_vec()));
    }
    let is_sign = |control: &Control| said.is_empty() && control.label == unquoted(phrase);
    let fit = |control: &Control| {
        let (label, hint) = (words(&control.label), words(&control.hint));
        // The earlier reading is the fuller one, and beats a later.
        let is_label = readings.iter().position(|reading| !label.is_empty() && *reading == label);
        let is_label = is_label.or(is_sign(control).then_some(0));
        let fit = match (control.kind, is_label) {
            (Kind::Text, reading) => (Fit::PlainText, reading?),
            (_, Some(reading)) => (Fit::Label, reading),
            _ if meant.is_empty() => (!said.is_empty()).then_some((Fit::Sort, 0))?,
            _ if hint == meant || mean_the_same(&control.label, &meant.join(" ")) => (Fit::OtherName, 0),
            _ if (label.is_empty() || !control.kind.is_pressed())
                && has_run(&words(&control.markup), &meant) =>
            {
                (Fit::Markup, 0)
            }
            _ if has_run(&label, &meant) || has_run(&hint, &meant) => (Fit::Part, 0),
            _ => return None,
        };
        Some(fit)
    };
    let fits: Vec<_> = controls.iter().filter_map(|&control| Some((fit(control)?, control))).collect();
    let best = fits.iter().map(|(fit, _)| *fit).min()?;
    let mut controls: Vec<_> =
        fits.into_iter().filter(|(fit, _)| *fit == best).map(|(_, control)| control).collect();
    let is_of_sort = |control: &&Control| said.contains(&format!("{:?}", control.kind).to_lowercase());
    if controls.iter().any(is_of_sort) {
        controls.retain(is_of_sort);
    }
    Some(Named { fit: best.0, controls })
}

/// The words of a phrase, without an article before them or a sort of control at either end.
pub(super) fn essence(phrase: &str) -> Vec<String> {
    let all = words(phrase);
    if unquoted(phrase) != phrase.trim() {
        return all;
    }
    let is_sort = |word: &&String| SORTS.split(' ').any(|sort| sort == *word);
    let rest = all.strip_prefix(&["the".to_owned()]).unwrap_or(&all);
    let rest = if rest.last().as_ref().is_some_and(is_sort) {
        &rest[..rest.len() - 1]
    } else {
        &rest[usize::from(rest.first().as_ref().is_some_and(is_sort))..]
    };
    rest.to_vec()
}

/// Whether `all` has these words, one after another.
pub(super) fn has_run(all: &[String], run: &[String]) -> bool {
    !run.is_empty() && all.windows(run.len()).any(|window| window == run)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closest_name_wins_and_equals_are_all_given() {
        let control = |kind, label: &str, context: &str| Control {
            kind,
            label: label.into(),
            context: context.into(),
            ..Control::default()
        };
        let all = [
            control(Kind::Link, "Download reports", ""),
            control(Kind::Text, "Reports", ""),
            control(Kind::Button, "Edit", "Invoice 10"),
            control(Kind::Button, "Edit", "Invoice 101"),
            control(Kind::Button, "Log in", ""),
            control(Kind::Button, "Delete", ""),
            control(Kind::Link, "nightly", ""),
            control(Kind::Button, "+", ""),
        ];
        let all: Vec<&Control> = all.iter().collect();
        for (phrase, expected) in [
            ("Reports", &[1][..]),
            ("the Download link", &[0]),
            ("Edit", &[2, 3]),
            ("Edit in the row of invoice 10", &[2]),
            ("Edit for Invoice 7", &[]),
            ("Sign in", &[4]),
            ("Delete project", &[]),
            ("the run nightly", &[6]),
            ("the nightly backup", &[]),
            ("+", &[7]),
        ] {
            let found = named(phrase, &all, "All runs").map(|named| named.controls).unwrap_or_default();
            let found: Vec<usize> =
                found.iter().filter_map(|one| all.iter().position(|it| std::ptr::eq(*it, *one))).collect();
            assert_eq!(found, expected, "{phrase}");
        }
    }
}
