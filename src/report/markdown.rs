//! The report as a pull request comment or a job summary.

use std::io::{self, Write};

use super::Report;
use super::advice::advice;
use super::group::{self, Group};
use super::overview::Overview;
use crate::text::{counted, visible};

/// GitHub takes a comment of up to 65,536 characters.
const MOST_BYTES: usize = 60_000;
/// How many tests, causes, and places and signals of one locator are listed.
const MOST_LISTED: usize = 10;
/// What may stand before or after a word, and is no markup.
const PUNCTUATION: [char; 8] = ['"', ',', '.', ':', ';', '?', '…', '\''];

pub(super) fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (overview, signals) = (Overview::of(report), &report.run.signals);
    writeln!(out, "### locum: {}\n", overview.headline)?;
    let mut room = MOST_BYTES;
    let mut write_if_it_fits = |text: &str| {
        let Some(rest) = room.checked_sub(text.len()) else { return Ok(false) };
        room = rest;
        out.write_all(text.as_bytes()).map(|()| true)
    };
    let failed = listed(&overview.failed_tests, |one| one.line(code, prose));
    let failed = (!failed.is_empty()).then(|| format!("- {}", failed.join("\n- ")));
    let notes = overview.notes.iter().map(|note| prose(note));
    let next = overview.next.iter().map(|next| format!("Next: {}. {}", code(&next.command), next.purpose));
    let summary = (!signals.is_empty()).then(|| format!("{}.", group::summary(signals)));
    let causes = group::shared_causes(signals).into_iter().take(MOST_LISTED);
    let causes = causes.map(|(cause, count)| format!("{count} locators: {}.", prose(&cause)));
    for paragraph in failed.into_iter().chain(notes).chain(next).chain(summary).chain(causes) {
        write_if_it_fits(&format!("{paragraph}\n\n"))?;
    }
    let mut left_out = 0;
    for (title, groups) in group::sections(report) {
        let heading = title.map(|title| format!("\n#### {}\n\n", code(&title)));
        let has_heading = write_if_it_fits(&heading.unwrap_or_default())?;
        for group in &groups {
            if !has_heading || !write_if_it_fits(&item(report, group))? {
                left_out += group.signals.len();
            }
        }
    }
    if left_out > 0 {
        writeln!(
            out,
            "\n{} did not fit. The other formats hold them all.",
            counted(left_out, "more locator")
        )?;
    }
    Ok(())
}

fn item(report: &Report<'_>, group: &Group<'_>) -> String {
    let first = group.first;
    let places = match first.sources.as_slice() {
        [] => group::nowhere(first).to_owned(),
        places => format!("at {}", listed(places, |place| code(&place.to_string())).join(", ")),
    };
    let title = format!("**{}** {}, {places}", first.label(), code(&first.name()));
    let findings = group.findings().iter().map(|phrase| prose(phrase)).collect::<Vec<_>>().join("; ");
    let offer = first.offer().map(|offer| {
        let (text, kind) = group::replacement(first, offer);
        let offer = format!("{}{}", code(&text), kind.map(|kind| format!(" ({kind})")).unwrap_or_default());
        match first.proposal.as_ref().filter(|_| first.suggestion.is_none()) {
            Some(proposed) => format!("Maybe {offer}, since {}", prose(&proposed.support())),
            None => format!("Use {offer}"),
        }
    });
    let signals = listed(&group.signals, |signal| {
        let (tests, more) = group::some_tests(signal);
        let tests = tests.iter().map(|test| code(test)).collect::<Vec<_>>().join(", ");
        let tests = if tests.is_empty() { tests } else { format!(", in {tests}{more}") };
        let (page, decided) = (code(&signal.key.location()), group::decided(signal));
        format!("`{}` on {page}{tests}; {decided}. To do: {}", signal.id, advice(report.run, signal))
    });
    let rows = [format!("{}: {findings}", group.findings_label())].into_iter().chain(offer).chain(signals);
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
        let is_around = |letter: char| PUNCTUATION.contains(&letter) || "()".contains(letter);
        let inner = word.trim_matches(is_around);
        if inner.chars().all(|letter| letter.is_alphanumeric() || "'×".contains(letter)) {
            return word.to_owned();
        }
        let start = word.len() - word.trim_start_matches(is_around).len();
        format!("{}{}{}", &word[..start], code(inner), &word[start + inner.len()..])
    };
    let mut text = String::new();
    for (index, part) in phrase.split('`').enumerate() {
        let part =
            if index % 2 == 0 { part.split(' ').map(word).collect::<Vec<_>>().join(" ") } else { code(part) };
        // Two spans that touch would share their fences.
        if text.ends_with('`') && part.starts_with('`') {
            text.push(' ');
        }
        text += &part;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::prose;

    #[test]
    fn punctuation_stays_outside_a_code_span() {
        assert_eq!(prose("it is `a`, and div.b, in (\"@all\")"), "it is `a`, and `div.b`, in (\"`@all`\")");
        assert_eq!(prose("<b>`a`"), "`<b>` `a`");
    }
}
