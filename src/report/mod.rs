//! A run's signals, in the forms that people and tools read.

mod group;
mod html;
mod json;
mod junit;
mod limits;
mod markdown;
mod not_reached;
mod sarif;
mod text;

use std::io::{self, Write};

pub(crate) use limits::BuildLimits;
pub(crate) use not_reached::NotReached;
pub(crate) use text::{Colours, describe};

use crate::signals::Signal;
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
    not_reached: &NotReached,
    store: &Store,
    colours: Colours,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Text => text::write(signals, not_reached, colours, out),
        Format::Json => json::write(signals, not_reached, out),
        Format::Markdown => markdown::write(signals, not_reached, out),
        Format::Junit => junit::write(signals, out),
        Format::Sarif => sarif::write(signals, store, out),
        Format::Html => html::write(signals, not_reached, out),
    }
}
