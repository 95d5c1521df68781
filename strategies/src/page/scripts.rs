//! Looking for a locator's value in the text of a script.

/// Whether a script has a value as a name of its own, and not as a part of a longer one.
///
/// A single word is also the name of many a variable, so it counts only at the edge of a string.
pub fn script_holds(script: &str, value: &str) -> bool {
    let is_in_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    let is_word = value.chars().all(char::is_lowercase);
    let mut places = memchr::memmem::find_iter(script.as_bytes(), value.as_bytes());
    !value.is_empty()
        && places.any(|at| {
            let edges = [script[..at].chars().next_back(), script[at + value.len()..].chars().next()];
            let is_quoted = edges.into_iter().flatten().any(|edge| matches!(edge, '"' | '\'' | '`'));
            !edges.into_iter().flatten().any(is_in_name) && (is_quoted || !is_word)
        })
}

#[cfg(test)]
mod tests {
    use super::script_holds;

    #[test]
    fn a_value_counts_only_where_it_stands_by_itself() {
        for (script, value, holds) in [
            ("e.classList.add('jp-mod-active')", "jp-mod-active", true),
            ("<p class=upload-done>", "upload-done", true),
            ("'lm-TabBar-tab'", "TabBar-tab", false),
            ("'upload-done-icon'", "upload-done", false),
            ("ok ? 'note done' : 'note'", "done", true),
            ("if (done) return", "done", false),
            ("'готово'", "готово", true),
        ] {
            assert_eq!(script_holds(script, value), holds, "{value} in {script}");
        }
    }
}
