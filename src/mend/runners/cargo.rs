//! `cargo test` and nextest: their arguments, and the results in their output.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::engine::journal::results::TestOutcome;

/// A command that runs `cargo test` or `cargo nextest run`.
pub(crate) struct CargoCommand<'a> {
    /// The program, and the arguments before any `--`.
    own: &'a [OsString],
    /// Those after it, which go to the test harness.
    harness: &'a [OsString],
}

impl<'a> CargoCommand<'a> {
    pub fn of(command: &'a [OsString]) -> Option<Self> {
        let (own, harness) = match command.iter().position(|word| word == "--") {
            Some(at) => (&command[..at], &command[at + 1..]),
            None => (command, &[][..]),
        };
        let (program, arguments) = own.split_first()?;
        let mut words = arguments.iter().filter(|word| !word.to_string_lossy().starts_with(['+', '-']));
        let runs_tests = matches!(words.next()?.to_str()?, "test" | "t" | "nextest");
        (Path::new(program).file_stem()? == "cargo" && runs_tests).then_some(Self { own, harness })
    }

    /// The command, made to go on after a failure, and to run `only` these tests.
    pub fn words(&self, only: Option<&BTreeSet<String>>) -> Vec<OsString> {
        let (mut words, mut harness) = (self.own.to_vec(), self.harness.to_vec());
        let is_about_failing = |word: &OsString| {
            let word = word.to_string_lossy();
            word.ends_with("fail-fast") || word.starts_with("--max-fail")
        };
        if !words.iter().any(is_about_failing) {
            words.push("--no-fail-fast".into());
        }
        // A test can give itself any name, and one that starts with a dash would be an option.
        if let Some(tests) = only.filter(|tests| tests.iter().all(|test| !test.starts_with('-'))) {
            if !harness.iter().any(|word| word == "--exact") {
                harness.push("--exact".into());
            }
            harness.extend(tests.iter().map(OsString::from));
        }
        if !harness.is_empty() {
            words.push("--".into());
        }
        words.extend(harness);
        words
    }
}

/// What the output of Rust's test harness, or of nextest, says.
#[derive(Default)]
pub(super) struct HarnessOutput {
    pub outcomes: Vec<(String, TestOutcome)>,
    /// Whether every test binary ran to its end, so that all failures are named.
    pub is_complete: bool,
}

pub(super) fn read(output: &str) -> HarnessOutput {
    // The harness's line, nextest's, and the list of failures, which is all that `--quiet` leaves.
    static RESULT: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let harness = r"^test (\S+)(?: - should panic)? \.\.\. (ok|FAILED)\b";
        let nextest = r"^ +(?:TRY \d+ )?(PASS|LEAK|FAIL|LEAK-FAIL|TIMEOUT|ABORT|SIG\w+) \[.*\].* (\S+)$";
        Regex::new(&format!("{harness}|{nextest}")).ok()
    });
    let mut outcomes = Vec::new();
    let (mut started, mut ended, mut lists_failures) = (0, 0, false);
    for line in console::strip_ansi_codes(output).lines() {
        if let Some(found) = RESULT.as_ref().and_then(|pattern| pattern.captures(line)) {
            let text = |one, other| found.get(one).or(found.get(other)).map_or("", |part| part.as_str());
            let passed = matches!(text(2, 3), "ok" | "PASS" | "LEAK");
            outcomes.push((
                text(1, 4).to_owned(),
                if passed { TestOutcome::Passed } else { TestOutcome::Failed },
            ));
        } else if let Some(name) = line.strip_prefix("    ").filter(|_| lists_failures) {
            outcomes.push((name.to_owned(), TestOutcome::Failed));
            continue;
        }
        lists_failures = line == "failures:";
        started += usize::from(line.starts_with("running ") && line.trim_end_matches('s').ends_with(" test"));
        ended += usize::from(line.starts_with("test result: "));
    }
    HarnessOutput { outcomes, is_complete: started > 0 && started == ended }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_goes_on_after_a_failure_and_runs_only_the_named_tests() {
        let only = BTreeSet::from(["cart::pays".to_owned()]);
        for (command, expected) in [
            ("cargo test", Some("cargo test --no-fail-fast -- --exact cart::pays")),
            ("cargo +beta -q t -- --exact", Some("cargo +beta -q t --no-fail-fast -- --exact cart::pays")),
            ("cargo nextest run --max-fail=2", Some("cargo nextest run --max-fail=2 -- --exact cart::pays")),
            ("cargo run -- test", None),
            ("npm test", None),
        ] {
            let words: Vec<OsString> = command.split(' ').map(OsString::from).collect();
            let made = CargoCommand::of(&words).map(|cargo| cargo.words(Some(&only)).join(" ".as_ref()));
            assert_eq!(made, expected.map(OsString::from), "{command}");
        }
    }

    #[test]
    fn results_are_read_from_either_runner() {
        let (passed, failed) = (TestOutcome::Passed, TestOutcome::Failed);
        let quiet = "running 2 tests\n.F\nfailures:\n\n---- b stdout ----\n    at x\n\nfailures:\n    b\n\ntest result: FAILED.";
        let nextest = "        PASS [   0.1s] (1/2) shop::ui a\n        SLOW [> 60s] shop::ui b\n     TIMEOUT [ 120.0s] shop::ui b";
        for (output, expected, is_complete) in [
            (
                "running 2 tests\ntest a ... \x1b[32mok\x1b[0m\ntest b ... FAILED",
                vec![("a", passed), ("b", failed)],
                false,
            ),
            (quiet, vec![("b", failed)], true),
            (nextest, vec![("a", passed), ("b", failed)], false),
        ] {
            let read = read(output);
            let outcomes: Vec<_> =
                read.outcomes.iter().map(|(name, outcome)| (name.as_str(), *outcome)).collect();
            assert_eq!((outcomes, read.is_complete), (expected, is_complete), "{output}");
        }
    }
}
