//! How each test of a run ended, as the hooks of pytest and unittest write it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files;

/// How a test ended. Of several outcomes under one name, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TestOutcome {
    Passed,
    Skipped,
    Failed,
}

#[derive(Deserialize)]
struct Line {
    test: String,
    outcome: TestOutcome,
    /// Such as "AssertionError at test_shop.py:12".
    #[serde(default)]
    error: Option<String>,
}

/// Where a run's folder keeps them.
pub(crate) fn folder(run: &Path) -> PathBuf {
    run.join("results")
}

/// A line that is still being written is left out.
fn lines(folder: &Path) -> Vec<Line> {
    let texts: Vec<_> =
        files::list(folder).into_iter().filter_map(|path| std::fs::read_to_string(path).ok()).collect();
    texts.iter().flat_map(|text| text.lines()).filter_map(|line| serde_json::from_str(line).ok()).collect()
}

/// The latest outcome of each test in a folder of results.
pub(crate) fn read(folder: &Path) -> BTreeMap<String, TestOutcome> {
    lines(folder).into_iter().map(|line| (line.test, line.outcome)).collect()
}

/// The error of each failed test, where its runner said.
pub(crate) fn errors(folder: &Path) -> BTreeMap<String, String> {
    lines(folder).into_iter().filter_map(|line| Some((line.test, line.error?))).collect()
}

impl std::fmt::Display for TestOutcome {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}
