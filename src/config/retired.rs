//! Settings that have lost their use. They are still accepted, and each says so once.
//!
//! To retire a setting, add it to [`RETIRED`] and stop reading it. Leave its field and its default
//! where they are, as a released program may use them.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use toml_edit::{DocumentMut, Item};

use super::{Assignment, Layer, Source, schema};

/// Each entry is a setting's full name, and why it has no effect.
pub(crate) static RETIRED: RetiredSettings = RetiredSettings::new(&[]);

/// A table of retired settings, and which of them this process has warned of.
pub(crate) struct RetiredSettings {
    reasons: &'static [(&'static str, &'static str)],
    warned: Mutex<BTreeSet<&'static str>>,
}

impl RetiredSettings {
    const fn new(reasons: &'static [(&'static str, &'static str)]) -> Self {
        Self { reasons, warned: Mutex::new(BTreeSet::new()) }
    }

    /// Whether the setting with this full name is retired.
    pub fn contains(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    fn entry(&self, key: &str) -> Option<(&'static str, &'static str)> {
        self.reasons.iter().copied().find(|&(retired, _)| retired == key)
    }

    /// A warning for each retired setting that these layers give, unless it has had one.
    pub(super) fn new_warnings(&self, layers: &[Layer]) -> Vec<String> {
        let mut warned = self.warned.lock().unwrap_or_else(PoisonError::into_inner);
        let mut warnings = Vec::new();
        for given in layers.iter().flat_map(|layer| &layer.assignments).filter(|one| is_chosen(one)) {
            if let Some((key, reason)) = self.entry(&given.key)
                && warned.insert(key)
            {
                warnings
                    .push(format!("{}: `{key}` no longer has any effect: {reason}; remove it", given.source));
            }
        }
        warnings
    }

    /// A settings file without the retired settings and their comments.
    pub(super) fn remove_from(&self, text: &str) -> String {
        let Ok(mut document) = text.parse::<DocumentMut>() else { return text.to_owned() };
        for (key, _) in self.reasons {
            remove(document.as_item_mut(), key);
        }
        document.to_string()
    }
}

/// `ConfigBuilder::settings` gives every setting, also those that the program never touched.
fn is_chosen(given: &Assignment) -> bool {
    given.source != Source::Code || schema::default(&given.key) != Some(&given.value)
}

fn remove(table: &mut Item, key: &str) -> Option<Item> {
    let table = table.as_table_like_mut()?;
    match key.split_once('.') {
        Some((inner, rest)) => remove(table.get_mut(inner)?, rest),
        None => table.remove(key),
    }
}

#[cfg(test)]
mod tests {
    use locum_strategies::model::settings::Settings;

    use super::*;
    use crate::{Config, ConfigBuilder, Override};

    fn retired() -> RetiredSettings {
        RetiredSettings::new(&[
            ("runs.keep", "runs are kept by age"),
            ("strategies.ocr.weight", "it is fixed"),
        ])
    }

    fn warnings(retired: &RetiredSettings, builder: ConfigBuilder) -> Vec<String> {
        retired.new_warnings(builder.build().unwrap().layers())
    }

    #[test]
    fn a_retired_setting_warns_once_with_its_place_and_reason() {
        let (retired, builder) = (retired(), Config::builder().toml("mode = 'off'\nruns.keep = 10"));
        assert_eq!(
            warnings(&retired, builder.clone().argument("runs.keep=4")),
            ["ConfigBuilder::toml:2: `runs.keep` no longer has any effect: runs are kept by age; remove it"]
        );
        assert_eq!(warnings(&retired, builder.clone()), [""; 0]);
        let in_override = builder.with_override(Override::page("/").set("strategies.ocr.weight", 0));
        assert_eq!(warnings(&retired, in_override).len(), 1);
    }

    #[test]
    fn whole_settings_warn_only_of_what_the_program_changed() {
        let mut settings = Settings::default();
        assert_eq!(warnings(&retired(), Config::builder().settings(&settings)), [""; 0]);
        settings.runs.keep = 3;
        assert_eq!(warnings(&retired(), Config::builder().settings(&settings)).len(), 1);
    }

    #[test]
    fn a_new_file_leaves_out_a_retired_setting_and_its_comment() {
        let text = "[runs]\n# How many.\nkeep = 10\n# How much.\nscenes_megabytes = 200\n";
        assert_eq!(retired().remove_from(text), "[runs]\n# How much.\nscenes_megabytes = 200\n");
    }

    #[test]
    fn every_retired_setting_is_still_a_setting() {
        for (key, _) in RETIRED.reasons {
            assert!(schema::default(key).is_some(), "{key}");
        }
    }
}
