//! Reading the settings that a saved case holds, which another release may have written.

use locum_strategies::settings::Settings;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// Stored settings, laid over today's defaults.
///
/// A setting that was added since has its default, and a key that is no setting today is left out.
pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Settings, D::Error> {
    let mut settings = serde_json::to_value(Settings::default()).map_err(D::Error::custom)?;
    lay_over(&mut settings, Value::deserialize(deserializer)?);
    serde_json::from_value(settings).map_err(D::Error::custom)
}

fn lay_over(default: &mut Value, stored: Value) {
    match (default, stored) {
        (Value::Object(table), Value::Object(stored)) => {
            for (name, value) in stored {
                if let Some(default) = table.get_mut(&name) {
                    lay_over(default, value);
                }
            }
        }
        (default, stored) => *default = stored,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn stored_values_are_kept_and_the_rest_are_defaults() {
        let stored =
            json!({"gate": {"margin": 0.25, "gone": 1}, "attributes": {"test_ids": ["qa"]}, "old": {}});
        let mut expected = Settings::default();
        expected.gate.margin = 0.25;
        expected.attributes.test_ids = vec!["qa".to_owned()];
        assert_eq!(deserialize(stored).unwrap(), expected);
    }

    #[test]
    fn a_value_of_the_wrong_type_is_an_error() {
        for stored in [json!({"gate": {"margin": "wide"}}), json!({"gate": 1}), json!(null)] {
            assert!(deserialize(&stored).is_err(), "{stored}");
        }
    }
}
