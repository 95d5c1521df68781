//! The report as SARIF 2.1.0, so that code scanning annotates the line of each locator.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use locum_strategies::decision::Outcome;
use locum_strategies::digest;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Report;
use super::advice::advice;
use super::group::{self, Group};
use super::overview::Overview;
use crate::engine::store::Store;
use crate::mend::source::relative;
use crate::text::visible;

const OUTCOMES: [Outcome; 4] = [Outcome::Healed, Outcome::Drifted, Outcome::Ambiguous, Outcome::Gone];
const NOT_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) fn write(report: &Report<'_>, store: &Store, out: &mut dyn Write) -> io::Result<()> {
    let paths = Paths::new()?;
    let results: Vec<_> = group::groups(&report.run.signals)
        .iter()
        .flat_map(|group| results(report, group, store, &paths))
        .collect();
    let driver =
        json!({ "name": "locum", "version": env!("CARGO_PKG_VERSION"), "rules": OUTCOMES.map(rule) });
    let overview =
        json!({ "level": "note", "message": { "text": plain(&Overview::of(report).paragraph()) } });
    let invocation = json!({ "executionSuccessful": true, "toolExecutionNotifications": [overview] });
    let mut log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "invocations": [invocation], "tool": { "driver": driver }, "columnKind": "unicodeCodePoints" }],
    });
    log["runs"][0]["results"] = results.into();
    super::json::write_value(&log, out)
}

fn rule(outcome: Outcome) -> Value {
    let (what, remedy) = match outcome {
        Outcome::Healed => (
            "A locator missed, and its element was found another way",
            "Check the heal with `locum review`, then update the test with `locum fix`.",
        ),
        Outcome::Drifted => (
            "A locator now matches another element",
            "Run `locum fix ID` to follow the old element, or `locum accept ID` to keep the new one.",
        ),
        Outcome::Ambiguous => (
            "A locator missed, and several elements could be its own",
            "See the candidates with `locum explain ID`, and choose a new locator.",
        ),
        Outcome::Gone => (
            "A locator missed, and nothing on the page is proved to be its element",
            "Try the proposals with `locum repair`. `locum explain ID` shows what was ruled out.",
        ),
    };
    json!({
        "id": outcome,
        "shortDescription": { "text": what },
        "fullDescription": { "text": format!("{what}.") },
        "help": { "text": remedy },
        "defaultConfiguration": { "level": level(outcome) },
    })
}

/// SARIF reads braces as placeholders, and `[text](address)` as a link.
fn plain(text: &str) -> String {
    visible(text).replace('{', "{{").replace('}', "}}").replace("](", "] (")
}

fn level(outcome: Outcome) -> &'static str {
    if outcome.is_refusal() { "error" } else { "warning" }
}

/// One result for each place, since code scanning shows only a result's first location.
fn results(report: &Report<'_>, group: &Group<'_>, store: &Store, paths: &Paths) -> Vec<Value> {
    let first = group.first;
    let mut places: Vec<_> = first
        .sources
        .iter()
        .map(|place| (paths.uri(Path::new(&place.file)), place.line, place.column))
        .collect();
    let mut sentences = vec![format!("{} {}", first.status(), group.title()), group.findings().join("; ")];
    if places.is_empty() {
        // Code scanning drops a result without a location, and baselines are committed.
        places.push((paths.uri(&store.path(&first.key)), 1, 1));
        sentences.push("The locator was not found in the sources".to_owned());
    }
    let signals = group.signals.iter();
    sentences.extend(signals.take(5).map(|signal| {
        format!("Its id is {} on {}; {}", signal.id, signal.key.location(), group::decided(signal))
    }));
    sentences.push(advice(report.run, first));
    let text = plain(&sentences.join(". "));
    let ids: Vec<_> = group.signals.iter().map(|signal| &signal.id).collect();
    let result = |(index, (uri, line, column)): (usize, &(String, usize, usize))| {
        json!({
            "ruleId": first.outcome,
            "level": level(first.outcome),
            "message": { "text": text },
            "locations": [{ "physicalLocation": {
                "artifactLocation": { "uri": uri },
                "region": { "startLine": line, "startColumn": column },
            }}],
            "partialFingerprints": { "locum/v1": digest(&[&first.id, &index.to_string()]) },
            "properties": { "signals": ids },
        })
    };
    places.iter().enumerate().map(result).collect()
}

/// Code scanning wants paths from the repository's root, wherever the command ran.
struct Paths {
    here: PathBuf,
    root: PathBuf,
}

impl Paths {
    fn new() -> io::Result<Self> {
        let here = std::env::current_dir()?.canonicalize()?;
        let root = here.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&here).to_owned();
        Ok(Self { here, root })
    }

    fn uri(&self, path: &Path) -> String {
        let path = self.here.join(path);
        let path = relative(&path.canonicalize().unwrap_or(path), &self.root);
        utf8_percent_encode(&path, NOT_IN_A_PATH).to_string()
    }
}
