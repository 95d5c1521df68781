//! A run's signals, in the forms that people and tools read.

mod advice;
mod group;
mod html;
mod json;
mod junit;
mod limits;
mod markdown;
mod next;
mod not_reached;
mod overview;
mod repaired;
mod sarif;
mod text;

use std::io::{self, Write};
use std::path::PathBuf;

use locum_strategies::page::scene::Secrets;

pub(crate) use group::summary;
pub(crate) use limits::BuildLimits;
pub(crate) use next::Next;
pub(crate) use not_reached::NotReached;
pub(crate) use text::{Colours, describe};

use crate::engine::store::Store;
use crate::mend::signals::Run;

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
    /// One file with pictures, in which you can give verdicts; it works offline
    Html,
}

/// What the signals are listed under.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Grouping {
    /// Each locator once
    #[default]
    Locator,
    /// Each test, with its locators
    Test,
}

/// A run, with all else that a report of it says.
pub(crate) struct Report<'a> {
    pub run: &'a Run,
    pub not_reached: NotReached,
    /// The name of an earlier run, of which this one repeated only some tests.
    pub fuller_run: Option<String>,
    pub grouping: Grouping,
    /// The project's folder.
    pub project: PathBuf,
    /// What is masked in the lines of its tests.
    pub secrets: Secrets,
}

impl Report<'_> {
    /// What the text opens with: the result, the failed tests, and the command to run next.
    pub fn write_opening(&self, colours: Colours, out: &mut dyn Write) -> io::Result<()> {
        text::write_opening(&overview::Overview::of(self), colours, out)
    }

    pub fn write(
        &self,
        format: Format,
        store: &Store,
        colours: Colours,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        match format {
            Format::Text => text::write(self, colours, out),
            Format::Json => json::write(self, out),
            Format::Markdown => markdown::write(self, out),
            Format::Junit => junit::write(self, out),
            Format::Sarif => sarif::write(self, store, out),
            Format::Html => html::write(self, store, out),
        }
    }
}
