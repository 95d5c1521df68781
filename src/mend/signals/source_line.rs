//! A line of a test, as a report may show it.

use std::sync::LazyLock;

use locum_strategies::locator::Locator;
use locum_strategies::page::scene::Secrets;
use regex::{Captures, Regex};

const LONGEST: usize = 400;

static LITERAL: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`"#).ok());

/// The code of one line. `column` is where a locator's own string starts, if it is on this line.
///
/// Any other string may be a password that the test types, so it is kept only in an assertion, or if the element has `shown` it.
pub(crate) fn source_line(
    (file, line, column): (&str, usize, Option<usize>),
    locator: &Locator,
    shown: &str,
    secrets: &Secrets,
) -> Option<String> {
    let bytes = std::fs::read(file).ok()?;
    let text = String::from_utf8_lossy(bytes.split(|&byte| byte == b'\n').nth(line.checked_sub(1)?)?);
    let is_robot = file.ends_with(".robot") || file.ends_with(".resource");
    let code = if is_robot {
        cut_after(&text, column)
    } else {
        without_other_strings(&text, column, locator, shown)
    };
    let secrets = secrets.clone().sparing([locator.value.as_str()]);
    Some(secrets.scrub(code.trim()).chars().take(LONGEST).collect())
}

fn offset(text: &str, column: Option<usize>) -> Option<usize> {
    text.char_indices().nth(column?.checked_sub(1)?).map(|(at, _)| at)
}

fn without_other_strings(text: &str, column: Option<usize>, locator: &Locator, shown: &str) -> String {
    let start = text.trim_start().trim_start_matches("await ").trim_start_matches("self.").to_lowercase();
    if ["assert", "expect"].iter().any(|word| start.starts_with(word)) {
        return text.to_owned();
    }
    let own = offset(text, column);
    let mask = |found: &Captures<'_>| {
        let (literal, span) = (&found[0], found.get_match().range());
        let (quote, inside) = (&literal[..1], &literal[1..literal.len() - 1]);
        // A prefix such as `f` or `r#` comes before the quote.
        let is_own = own.is_some_and(|own| (span.start.saturating_sub(2)..span.end).contains(&own));
        let is_kept =
            is_own || locator.value.contains(inside) || locator.using == inside || shown.contains(inside);
        if is_kept { literal.to_owned() } else { format!("{quote}…{quote}") }
    };
    LITERAL.as_ref().map(|literal| literal.replace_all(text, mask).into_owned()).unwrap_or_default()
}

/// Robot Framework has no quotes, and parts its arguments by two spaces or a tab.
fn cut_after(text: &str, column: Option<usize>) -> String {
    let (text, own) = (text.trim_end(), offset(text, column));
    let start = own.unwrap_or(text.len() - text.trim_start().len()).min(text.len());
    let end = ["  ", "\t"].iter().filter_map(|gap| text[start..].find(gap)).min();
    end.map_or_else(|| text.to_owned(), |end| format!("{}    …", &text[..start + end]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_test_types_is_left_out() {
        let locator = Locator::css("[id=\"pw\"]");
        for (line, column, shown) in [
            (r#"find(By.ID, "pw").send_keys("hunter2")"#, None, r#"find(By.ID, "pw").send_keys("…")"#),
            (r##"fill(f"#{name}", 'hunter2')"##, Some(6), r##"fill(f"#{name}", '…')"##),
            (r#"has_text(STATUS, "done")"#, None, r#"has_text(STATUS, "done")"#),
            (r#"log_in("ann", "hunter2")"#, None, r#"log_in("…", "…")"#),
            (r#"  assert find("pw").text == "Saved""#, None, r#"  assert find("pw").text == "Saved""#),
        ] {
            assert_eq!(without_other_strings(line, column, &locator, "Well done"), shown);
        }
        assert_eq!(cut_after("  Input Password  id:pw  hunter2", Some(19)), "  Input Password  id:pw    …");
    }
}
