//! The report as JSON, one entry for each signal.

use std::collections::BTreeSet;
use std::io::{self, Write};

use locum_strategies::locator::Locator;
use locum_strategies::suggest::Grade;
use serde::Serialize;

use super::Report;
use super::advice::advice;
use super::overview::Overview;
use crate::mend::signals::Signal;
use crate::text::is_unprintable;

/// Raised when a field is removed or changes its meaning. New fields do not raise it.
const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    overview: Overview,
    signals: Vec<Entry<'a>>,
    not_reached: &'a BTreeSet<Locator>,
}

/// A signal, with what follows from its locators.
#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    signal: &'a Signal,
    grade: Option<Grade>,
    causes: Vec<String>,
    status: String,
    advice: String,
}

pub(super) fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let signals = report.run.signals.iter().map(|signal| Entry {
        signal,
        grade: signal.grade(),
        causes: signal.causes(),
        status: signal.status().to_string(),
        advice: advice(report.run, signal),
    });
    let (overview, not_reached) = (Overview::of(report), &report.not_reached.locators);
    write_value(&Document { version: VERSION, overview, signals: signals.collect(), not_reached }, out)
}

/// Writes JSON that is safe to print: JSON itself lets some terminal controls through unescaped.
pub(super) fn write_value(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let json = serde_json::to_string_pretty(value)?;
    let mut written = 0;
    for (at, letter) in json.char_indices().filter(|&(_, letter)| letter != '\n' && is_unprintable(letter)) {
        write!(out, "{}\\u{:04x}", &json[written..at], u32::from(letter))?;
        written = at + letter.len_utf8();
    }
    writeln!(out, "{}", &json[written..])
}
