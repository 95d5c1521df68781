//! Settings from the environment: `LOCUM_GATE_MARGIN` gives `gate.margin`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use super::{Assignment, Layer, Source, schema};

const PREFIX: &str = "LOCUM_";

/// The variables that begin with `LOCUM_`, by the rest of their name. An empty one is not set.
#[derive(Clone, Debug)]
pub(super) struct Environment(BTreeMap<String, OsString>);

impl Environment {
    pub fn new(variables: impl IntoIterator<Item = (OsString, OsString)>) -> Self {
        let ours = |(name, value): (OsString, OsString)| {
            let is_set = !value.to_string_lossy().trim().is_empty();
            Some((name.to_str()?.strip_prefix(PREFIX).filter(|_| is_set)?.to_owned(), value))
        };
        Self(variables.into_iter().filter_map(ours).collect())
    }

    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.0.get(name).map(PathBuf::from)
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.0.get(name).map(|value| value.to_string_lossy().trim().to_owned())
    }

    /// The settings that it gives. A name under none of their tables is another program's.
    pub fn layer(&self) -> Result<Layer, String> {
        let variable = |key: &str| key.replace('.', "_").to_uppercase();
        let keys: BTreeMap<_, _> = schema::defaults().iter().map(|(key, _)| (variable(key), key)).collect();
        let mut assignments = Vec::new();
        for (name, text) in &self.0 {
            let source = Source::Variable(format!("{PREFIX}{name}"));
            if let Some(key) = keys.get(name) {
                assignments.push(Assignment::new(key, schema::typed(key, &text.to_string_lossy()), source)?);
            } else if name.split_once('_').is_some_and(|(table, _)| schema::is_table(&table.to_lowercase()))
                && !super::retired::passes_over(name, &source)
            {
                let nearest = schema::nearest(name, keys.keys().map(String::as_str)).unwrap_or_default();
                return Err(format!("{source} is not a setting; did you mean {PREFIX}{nearest}?"));
            }
        }
        Ok(Layer::of(assignments))
    }
}
