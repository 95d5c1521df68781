//! The numbers that weigh evidence: weights, thresholds and the gate's bars.

use std::fmt;

use locum_strategies::settings::Settings;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::config::schema;

/// One setting that is a real number, by its full name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct TunableSetting(pub &'static str);

impl TunableSetting {
    /// Every one that has a say in a decision.
    pub fn all() -> Vec<Self> {
        let decides =
            |key: &str| ["gate.", "strategies.", "doubts."].iter().any(|table| key.starts_with(table));
        let numbers = schema::defaults().iter().filter(|(key, value)| value.is_float() && decides(key));
        numbers.map(|(key, _)| Self(key)).collect()
    }

    pub fn is_weight(self) -> bool {
        schema::is_weight(self.0)
    }

    pub fn is_link_weight(self) -> bool {
        self.0.ends_with(".weight")
    }

    pub fn default(self) -> f64 {
        schema::default(self.0).and_then(toml::Value::as_float).unwrap_or_default()
    }

    pub fn get(self, settings: &Settings) -> f64 {
        let found = schema::values(settings).into_iter().find(|(key, _)| key == self.0);
        found.and_then(|(_, value)| value.as_float()).unwrap_or_default()
    }

    /// `settings` with these values, in order.
    pub fn set_all(settings: &Settings, values: impl Iterator<Item = (Self, f64)> + Clone) -> Settings {
        // Only these tables are made again, as patterns are slow to compile.
        let mut settings = settings.clone();
        put(&mut settings.gate, "gate.", values.clone());
        put(&mut settings.doubts, "doubts.", values.clone());
        put(&mut settings.strategies, "strategies.", values);
        settings
    }
}

fn put<T: Serialize + DeserializeOwned>(
    table: &mut T,
    name: &str,
    values: impl Iterator<Item = (TunableSetting, f64)>,
) {
    let changed = || {
        let mut json = serde_json::to_value(&*table).ok()?;
        for (key, value) in values.filter_map(|(setting, value)| Some((setting.0.strip_prefix(name)?, value)))
        {
            *json.pointer_mut(&format!("/{}", key.replace('.', "/")))? = value.into();
        }
        serde_json::from_value(json).ok()
    };
    if let Some(changed) = changed() {
        *table = changed;
    }
}

impl fmt::Display for TunableSetting {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.0)
    }
}

/// To two decimals, as a person would write it.
pub(super) fn rounded(value: f64) -> f64 {
    // Adding zero drops the sign of a zero.
    (value * 100.0).round() / 100.0 + 0.0
}
