//! The default weights, which are those that the whole ground gives.

use anyhow::{Context, Result};

use crate::gates::{Fit, Weights};
use crate::pack::{Kind, Pack, Source};
use crate::{in_repository, parallel};

const DEFAULTS: &str = "strategies/src/settings/defaults.toml";

/// Fits the weights on every application and table that is not sealed, and writes them to the default settings.
pub fn refit() -> Result<()> {
    let mut teachers = Source::all()?;
    teachers.retain(|source| source.kind != Kind::Sealed);
    let lessons = parallel::map(&teachers, |source| Ok(Weights.study(&Pack::read(source)?)))
        .into_iter()
        .collect::<Result<Vec<_>>>()?;
    let weights = Weights::settings(&lessons.iter().collect::<Vec<_>>()).doubts;
    let text = std::fs::read_to_string(in_repository(DEFAULTS)).context(DEFAULTS)?;
    let line = |line: &str| match line.split_once(" = ").and_then(|(name, _)| weights.get_key_value(name)) {
        Some((name, weight)) => format!("{name} = {weight:?}\n"),
        None => format!("{line}\n"),
    };
    Ok(std::fs::write(in_repository(DEFAULTS), text.lines().map(line).collect::<String>())?)
}
