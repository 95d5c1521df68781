//! From a run's journals to its signals, and from those to what people and tools read.

mod escape;
mod gate;
mod group;
mod html;
mod json;
mod junit;
mod markdown;
mod run;
mod sarif;
mod signal;
mod tally;
mod text;

use std::io::{self, Write};

pub(crate) use escape::{is_unprintable, visible};
pub(crate) use gate::Gate;
pub(crate) use group::counted;
pub(crate) use run::{Run, RunError};
pub(crate) use signal::{Place, Signal, setting};
pub(crate) use text::describe;

use crate::store::Store;

/// A form of the report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// For a terminal
    Text,
    /// For scripts, with a published schema
    Json,
    /// For a pull request comment or a job summary
    Markdown,
    /// For a CI system's test tab
    Junit,
    /// For code scanning, version 2.1.0
    Sarif,
    /// One file with pictures and evidence, which works offline
    Html,
}

/// Writes the signals in one format.
pub(crate) fn write(
    format: Format,
    signals: &[Signal],
    store: &Store,
    coloured: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Text => text::write(signals, coloured, out),
        Format::Json => json::write(signals, out),
        Format::Markdown => markdown::write(signals, out),
        Format::Junit => junit::write(signals, out),
        Format::Sarif => sarif::write(signals, store, out),
        Format::Html => html::write(signals, out),
    }
}
