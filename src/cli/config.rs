//! `locum config`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::ExitCode;

use serde_json::json;
use toml::Value;

use super::CommandResult;
use super::settings::{OutputFormat, SettingsArgs};
use crate::Config;
use crate::config::{Layer, schema};
use locum_strategies::pattern::as_page;

/// Sources line up in this column, unless a value is longer.
const WIDTH: usize = 48;

/// Print the settings in force, and where each came from
#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum config --changed
  locum config --profile ci --page /checkout --locator '#pay'")]
pub(super) struct Args {
    /// Apply the overrides for this page, given as its path or its address
    #[arg(long)]
    page: Option<String>,
    /// Apply the overrides for this selector
    #[arg(long, value_name = "SELECTOR")]
    locator: Option<String>,
    /// Leave out the settings that are at their default
    #[arg(long)]
    changed: bool,
    #[command(flatten)]
    settings: SettingsArgs,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

#[derive(serde::Serialize)]
struct Shown<'a> {
    value: &'a Value,
    source: String,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let config = self.settings.load()?;
        let page = self.page.as_deref().map(as_page);
        let [page, locator] = [&page, &self.locator].map(|text| text.as_deref().unwrap_or_default());
        let place = (self.page.is_some() || self.locator.is_some()).then_some((page, locator));
        let in_force = config.in_force(place);
        let mut settings = BTreeMap::new();
        for (key, default) in schema::defaults() {
            let (value, source) = match in_force.get(key.as_str()) {
                Some((layer, one)) => (&one.value, format!("{}{}", one.source, role(layer))),
                None => (default, "default".to_owned()),
            };
            if !self.changed || value != default {
                settings.insert(key.as_str(), Shown { value, source });
            }
        }
        let json = json!({
            "file": config.file().map(|file| file.to_string_lossy()),
            "profile": config.profile(),
            "dir": config.dir().to_string_lossy(),
            "settings": settings,
        });
        self.format.print(&json, |out| write(&config, &settings, place.is_none(), out))?;
        Ok(ExitCode::SUCCESS)
    }
}

fn role(layer: &Layer) -> String {
    let profile = layer.profile.as_ref().map(|name| format!(", profile {name}")).unwrap_or_default();
    profile + if layer.is_override() { ", override" } else { "" }
}

/// As TOML, with each source in a comment.
fn write(
    config: &Config,
    settings: &BTreeMap<&str, Shown<'_>>,
    overrides: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let line = |out: &mut dyn Write, key: &str, value: &Value, source: &str| {
        writeln!(out, "{:<WIDTH$} # {source}", format!("{key} = {value}"))
    };
    writeln!(out, "# file:    {}", config.file().map_or("none".into(), |file| file.to_string_lossy()))?;
    writeln!(out, "# profile: {}", config.profile().unwrap_or("none"))?;
    writeln!(out, "# folder:  {}\n", config.dir().display())?;
    for (key, Shown { value, source }) in settings {
        line(out, key, value, source)?;
    }
    for layer in config.layers().iter().filter(|layer| overrides && layer.is_override()) {
        writeln!(out, "\n[[overrides]]")?;
        for (name, patterns) in [("page", &layer.pages), ("locator", &layer.locators)] {
            if !patterns.is_empty() {
                writeln!(
                    out,
                    "{name} = {}",
                    Value::from(patterns.iter().map(ToString::to_string).collect::<Vec<_>>())
                )?;
            }
        }
        for one in &layer.assignments {
            line(out, &one.key, &one.value, &format!("{}{}", one.source, role(layer)))?;
        }
    }
    Ok(())
}
