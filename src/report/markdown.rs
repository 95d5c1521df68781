//! The report as a pull request comment or a job summary.

use std::io::{self, Write};

use super::NotReached;
use super::group::{self, Group};
use crate::signals::Signal;
use crate::text::{counted, visible};

/// GitHub takes a comment of up to 65,536 characters.
const MOST_BYTES: usize = 60_000;
/// How many of one locator's places and signals are listed.
const MOST_LISTED: usize = 10;

pub(super) fn write(signals: &[Signal], not_reached: &NotReached, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "### locum\n\n{}.\n", group::summary(signals))?;
    not_reached.summary().map_or(Ok(()), |line| writeln!(out, "{line}\n"))?;
    let causes = group::shared_causes(signals).into_iter().take(MOST_LISTED);
    let causes: String =
        causes.map(|(cause, count)| format!("{count} locators: {}.\n\n", prose(&cause))).collect();
    let causes = if causes.len() < MOST_BYTES { causes } else { String::new() };
    out.write_all(causes.as_bytes())?;
    let mut groups = group::groups(signals);
    // What fails a test must not be what is cut off.
    groups.sort_by_key(|group| std::cmp::Reverse(group.first.outcome));
    let (mut room, mut left_out) = (MOST_BYTES - causes.len(), 0);
    for group in &groups {
        let item = item(group);
        match room.checked_sub(item.len()) {
            Some(rest) => {
                room = rest;
                out.write_all(item.as_bytes())?;
            }
            None => left_out += group.signals.len(),
        }
    }
    if left_out > 0 {
        writeln!(
            out,
            "\n{} did not fit. The other formats hold them all.",
            counted(left_out, "more signal")
        )?;
    }
    if signals.iter().any(|signal| signal.suggestion.is_some()) {
        writeln!(out, "\nCheck the heals with `locum review`, then update the tests with `locum fix`.")?;
    }
    Ok(())
}

fn item(group: &Group<'_>) -> String {
    let first = group.first;
    let suggestion =
        first.suggestion.as_ref().map(|suggestion| format!(" → {}", code(&suggestion.to_string())));
    let title = format!("**{}** {}{}", first.outcome, code(&first.name()), suggestion.unwrap_or_default());
    let places = match first.sources.as_slice() {
        [] => "Not found in the sources".to_owned(),
        places => format!("At {}", listed(places, |place| code(&place.to_string())).join(", ")),
    };
    let findings = group.findings().into_iter().map(prose).collect::<Vec<_>>().join("; ");
    let signals = listed(&group.signals, |signal| {
        let (tests, more) = group::some_tests(signal);
        let tests = tests.iter().map(|test| code(test)).collect::<Vec<_>>().join(", ");
        let tests = if tests.is_empty() { tests } else { format!(", in {tests}{more}") };
        format!("`{}` on {}, {}{tests}", signal.id, code(&signal.key.location()), group::decided(signal))
    });
    let proposal = first
        .proposal
        .as_ref()
        .map(|one| format!("Maybe {}: {}", code(&one.locator.to_string()), prose(&one.grounds())));
    let rows = [places, format!("{}: {findings}", group.findings_label())]
        .into_iter()
        .chain(proposal)
        .chain(signals);
    rows.fold(format!("- {title}\n"), |item, row| item + "  - " + row.as_str() + "\n")
}

fn listed<T>(items: &[T], show: impl Fn(&T) -> String) -> Vec<String> {
    let more = (items.len() > MOST_LISTED).then(|| format!("and {} more", items.len() - MOST_LISTED));
    items.iter().take(MOST_LISTED).map(show).chain(more).collect()
}

/// A code span, in which nothing is markup, a link or a mention.
fn code(text: &str) -> String {
    let text = visible(text);
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or_default();
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 || text.is_empty() { " " } else { "" });
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A phrase that quotes a page. Backslashes do not stop mentions and links, so any word that is
/// not plainly a word becomes code.
fn prose(phrase: &str) -> String {
    let word = |word: &str| {
        let inner = word.trim_matches(['"', ',', '.', ':', ';', '?']);
        let is_plain = inner.chars().all(|letter| letter.is_alphanumeric() || "'×".contains(letter));
        if is_plain { word.to_owned() } else { code(word) }
    };
    let parts = phrase.split('`').enumerate().flat_map(|(index, part)| match index % 2 {
        0 => part.split(' ').filter(|part| !part.is_empty()).map(word).collect(),
        _ => vec![code(part)],
    });
    parts.collect::<Vec<_>>().join(" ")
}
