//! From a run's journals to its signals, and from those to what people and tools read.

mod escape;
mod gate;
mod group;
mod json;
mod run;
mod signal;
mod tally;
mod text;

use std::io::{self, Write};

pub(crate) use escape::visible;
pub(crate) use gate::Gate;
pub(crate) use group::counted;
pub(crate) use run::{Run, RunError};
pub(crate) use signal::{Place, Signal, setting};
pub(crate) use text::describe;

/// A form of the report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// For a terminal
    Text,
    /// For scripts, with a published schema
    Json,
}

/// Writes the signals in one format.
pub(crate) fn write(
    format: Format,
    signals: &[Signal],
    coloured: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Text => text::write(signals, coloured, out),
        Format::Json => json::write(signals, out),
    }
}
