//! How each test of one run of a command ended, from whatever its runner left.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::SystemTime;

use super::{cargo, junit};
use crate::engine::journal::results::{self, TestOutcome};
use crate::files;

/// Where one run of a command leaves its results.
pub(crate) struct ResultSources {
    /// The folder that the pytest plugin writes into.
    pub plugin: PathBuf,
    /// The file that holds the command's output.
    log: PathBuf,
    /// Files of JUnit XML, or folders of them, each with when it was last written before this run.
    junit: Vec<PathBuf>,
    stale: BTreeSet<(PathBuf, Option<SystemTime>)>,
}

/// The results of one run of a command.
#[derive(Default)]
pub(crate) struct TestResults {
    /// The tests that the runner named, as it takes them to run them again.
    pub named: BTreeMap<String, TestOutcome>,
    /// The errors of those that failed, where it said.
    pub errors: BTreeMap<String, String>,
    cases: Vec<junit::TestCase>,
    names_all_failures: bool,
    /// Whether the command exited with 0, and its XML names no failure.
    pub succeeded: bool,
    /// Why a file of results could not be read.
    pub faults: Vec<String>,
}

impl ResultSources {
    /// Call it before the command starts, so that the XML of an earlier run is left out.
    pub fn new(plugin: PathBuf, log: PathBuf, junit: &[PathBuf]) -> Self {
        Self { plugin, log, junit: junit.to_vec(), stale: xml_files(junit) }
    }

    /// The tests that have ended so far.
    pub fn so_far(&self) -> TestResults {
        let output = cargo::read(&String::from_utf8_lossy(&std::fs::read(&self.log).unwrap_or_default()));
        let mut named = results::read(&self.plugin);
        for (test, outcome) in output.outcomes {
            // Two test binaries may each have a test of this name.
            named.entry(test).and_modify(|known| *known = outcome.max(*known)).or_insert(outcome);
        }
        TestResults { named, names_all_failures: output.is_complete, ..TestResults::default() }
    }

    /// All results, once the command has ended.
    pub fn read(&self, succeeded: bool) -> TestResults {
        let mut results = TestResults { succeeded, errors: results::errors(&self.plugin), ..self.so_far() };
        for (path, _) in xml_files(&self.junit).difference(&self.stale) {
            let xml = std::fs::read(path).map_err(|error| error.to_string());
            match xml.and_then(|xml| {
                junit::read(&String::from_utf8_lossy(&xml)).map_err(|error| error.to_string())
            }) {
                Ok(cases) => results.cases.extend(cases),
                Err(cause) => results.faults.push(format!("cannot read {}: {cause}", path.display())),
            }
        }
        // Some runners exit with 0 whatever their tests did.
        results.succeeded &= results.cases.iter().all(|case| case.outcome != TestOutcome::Failed);
        if !self.junit.is_empty() && results.cases.is_empty() {
            results.faults.push("the command wrote no test case where --junit says".to_owned());
        }
        results
    }
}

fn xml_files(places: &[PathBuf]) -> BTreeSet<(PathBuf, Option<SystemTime>)> {
    let in_folders = places.iter().flat_map(|place| files::list(place));
    let xml = in_folders.filter(|path| path.extension().is_some_and(|extension| extension == "xml"));
    let dated = |path: PathBuf| {
        let written = path.metadata().and_then(|file| file.modified()).ok();
        (path, written)
    };
    xml.chain(places.iter().filter(|place| place.is_file()).cloned()).map(dated).collect()
}

impl TestResults {
    /// How a test ended, if that is known. `seen` holds the names of all tests that used a browser.
    pub fn of(&self, test: Option<&str>, seen: &BTreeSet<&str>) -> Option<TestOutcome> {
        let in_xml =
            |test| self.cases.iter().filter(|case| case.is_called(test)).map(|case| case.outcome).max();
        if let Some(outcome) = test.and_then(|test| self.named.get(test).copied().or_else(|| in_xml(test))) {
            return Some(outcome);
        }
        // A failure under a name that no browser gave could be this test's.
        let failed: Vec<&str> = self.failed().collect();
        let others_failed = self.names_all_failures
            && test.is_some()
            && !failed.is_empty()
            && failed.iter().all(|name| seen.contains(name));

        (self.succeeded || others_failed).then_some(TestOutcome::Passed)
    }

    /// The tests that the runner named as failed.
    pub fn failed(&self) -> impl Iterator<Item = &str> {
        self.named
            .iter()
            .filter(|(_, outcome)| **outcome == TestOutcome::Failed)
            .map(|(test, _)| test.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_in_the_xml_counts_though_the_runner_exits_with_0_and_spells_its_names_otherwise() {
        for (inside, expected) in [("<failure/>", None), ("", Some(TestOutcome::Passed))] {
            let folder = tempfile::tempdir().unwrap();
            let xml = folder.path().join("results.xml");
            let sources = ResultSources::new(
                folder.path().into(),
                folder.path().join("log"),
                std::slice::from_ref(&xml),
            );
            std::fs::write(
                xml,
                format!("<testsuite><testcase name='Saves it'>{inside}</testcase></testsuite>"),
            )
            .unwrap();
            assert_eq!(sources.read(true).of(Some("saves"), &["saves"].into()), expected);
        }
    }
}
