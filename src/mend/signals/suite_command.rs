//! The command that ran a suite, kept with its run so that a report can say how to run it again.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

const RUNNERS_WORDS: [&str; 12] = [
    "test",
    "run",
    "pytest",
    "unittest",
    "discover",
    "nextest",
    "playwright",
    "wdio",
    "exec",
    "jest",
    "mocha",
    "e2e",
];

fn path(run: &Path) -> PathBuf {
    run.join("command.txt")
}

/// Whether a word cannot be a secret: it is a runner's own, a file, a small number, or a flag with no value.
fn is_plain(word: &str) -> bool {
    let is_name = |name: &str| name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '-');
    let is_flag = word.strip_prefix("--").is_some_and(is_name) || (word.starts_with('-') && word.len() <= 3);
    // Such as the number of workers.
    let count = word.split_once('=').filter(|(flag, _)| is_name(flag)).map_or(word, |(_, value)| value);
    let is_count = count.len() <= 2 && count.parse::<u8>().is_ok();
    is_flag || is_count || RUNNERS_WORDS.contains(&word) || Path::new(word).exists()
}

fn spelled(words: &[OsString]) -> Option<String> {
    let words: Vec<&str> = words.iter().map(|word| word.to_str()).collect::<Option<_>>()?;
    words.iter().skip(1).all(|word| is_plain(word)).then(|| shlex::try_join(words).ok())?
}

/// Keeps a command in its run's folder, unless one of its arguments could be a password. A report does without it.
pub(crate) fn keep_suite_command(run: &Path, words: &[OsString]) {
    if let Some(command) = spelled(words).filter(|_| run.is_dir()) {
        let _ = crate::files::write(&path(run), command.as_bytes());
    }
}

pub(super) fn read(run: &Path) -> Option<String> {
    std::fs::read_to_string(path(run)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_command_that_can_hold_no_secret_is_kept() {
        for (command, is_kept) in [
            ("npx playwright test --workers=2", true),
            ("python -m pytest -q --exitfirst src", true),
            ("pytest --password hunter2", false),
            ("pytest --password=hunter2", false),
            ("pytest --pin=4929", false),
            ("pytest -phunter2", false),
            ("env TOKEN=hunter2 pytest", false),
        ] {
            let words: Vec<OsString> = command.split(' ').map(OsString::from).collect();
            let read_back = spelled(&words).and_then(|line| shlex::split(&line)).map(|words| words.join(" "));
            assert_eq!(read_back.as_deref(), is_kept.then_some(command));
        }
    }
}
