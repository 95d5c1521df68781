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
}

/// Where a run's folder keeps them.
pub(crate) fn folder(run: &Path) -> PathBuf {
    run.join("results")
}

/// The latest outcome of each test in a folder of results. A line that is still being written is left out.
pub(crate) fn read(folder: &Path) -> BTreeMap<String, TestOutcome> {
    let texts: Vec<_> =
        files::list(folder).into_iter().filter_map(|path| std::fs::read_to_string(path).ok()).collect();
    let lines = texts.iter().flat_map(|text| text.lines()).filter_map(|line| serde_json::from_str(line).ok());
    lines.map(|Line { test, outcome }| (test, outcome)).collect()
}

impl std::fmt::Display for TestOutcome {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}
