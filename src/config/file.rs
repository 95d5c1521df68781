//! Reading `locum.toml` into layers, with the line of every value and of every fault.

use std::io::Read;
use std::path::{Path, PathBuf};

use locum_strategies::settings::DEFAULTS;
use serde::Deserialize;
use toml::de::{DeString, DeTable, DeValue, ValueDeserializer};
use toml::{Spanned, Value};

use super::{Assignment, Layer, Source, retired, schema};
use crate::text::visible;
use locum_strategies::pattern::Pattern;

/// The name of the settings file.
pub(crate) const NAME: &str = "locum.toml";
const MOST_BYTES: u64 = 1 << 20;
/// A file with more faults than this is some other file.
const MOST_FAULTS: usize = 10;

type Entry<'a> = (&'a Spanned<DeString<'a>>, &'a Spanned<DeValue<'a>>);

/// The defaults, then profiles and overrides as comments.
pub(crate) fn defaults() -> String {
    format!("{}\n{}", DEFAULTS, include_str!("layers.toml"))
}

/// The text that `locum init` writes. Its values are comments, so that a project gets the defaults of later releases.
pub(crate) fn template() -> String {
    let commented = |line: &str| {
        let is_value = !line.is_empty() && !line.starts_with(['#', '[']);
        format!("{}{line}\n", if is_value { "#" } else { "" })
    };
    defaults().lines().map(commented).collect()
}

/// The nearest settings file, in `folder` or above it.
pub(super) fn find(folder: &Path) -> Option<PathBuf> {
    // A link that leads nowhere is found, and reported, rather than passed over.
    folder.ancestors().map(|folder| folder.join(NAME)).find(|path| path.symlink_metadata().is_ok())
}

/// The layers of a file, the lowest first: its values, its profiles, then their overrides.
pub(super) fn read(path: &Path) -> Result<Vec<Layer>, String> {
    let here = std::env::current_dir().unwrap_or_default();
    let name = path.strip_prefix(here).unwrap_or(path).display().to_string();
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read the settings in {name}: {error}"))?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(format!("{name} is over the limit of 1 MB for settings"));
    }
    parse(str::from_utf8(&bytes).map_err(|_| format!("{name} is not UTF-8; save it as UTF-8"))?, &name)
}

/// As [`read`], for the text of the file called `name`.
pub(super) fn parse(text: &str, name: &str) -> Result<Vec<Layer>, String> {
    let newlines = text.match_indices('\n').map(|(at, _)| at).collect();
    let mut reader = Reader { name, newlines, layers: Vec::new(), faults: Vec::new() };
    let document = DeTable::parse(text).map_err(|error| {
        let at = error.span().map_or(0, |span| span.start);
        let line = visible(text.lines().nth(reader.line(at) - 1).unwrap_or_default().trim());
        format!("{}: not valid TOML: {}, in `{line:.80}`", reader.source(at), error.message())
    })?;
    reader.section(document.get_ref(), None);
    if !reader.faults.is_empty() {
        reader.faults.truncate(MOST_FAULTS);
        return Err(reader.faults.join("\n"));
    }
    reader.layers.sort_by_key(|layer| (layer.is_override(), layer.profile.is_some()));
    Ok(reader.layers)
}

struct Reader<'a> {
    name: &'a str,
    newlines: Vec<usize>,
    layers: Vec<Layer>,
    faults: Vec<String>,
}

fn in_order<'a>(table: &'a DeTable<'a>) -> Vec<Entry<'a>> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

impl Reader<'_> {
    fn line(&self, at: usize) -> usize {
        self.newlines.partition_point(|&newline| newline < at) + 1
    }

    fn source(&self, at: usize) -> Source {
        Source::Line { file: self.name.to_owned(), line: self.line(at) }
    }

    fn fault<T>(&mut self, place: &Spanned<T>, message: &str) {
        self.faults.push(format!("{}: {message}", self.source(place.span().start)));
    }

    /// The top of the file, or one profile.
    fn section(&mut self, table: &DeTable<'_>, profile: Option<&str>) {
        let mut layer = Layer { profile: profile.map(str::to_owned), ..Layer::default() };
        for (key, value) in in_order(table) {
            match (&**key.get_ref(), value.get_ref()) {
                ("profiles", DeValue::Table(profiles)) if profile.is_none() => self.profiles(profiles),
                ("profiles", _) => {
                    self.fault(key, "write each profile as `[profiles.NAME]`, at the top level")
                }
                ("overrides", DeValue::Array(all)) => {
                    all.iter().for_each(|one| self.an_override(one, profile))
                }
                ("overrides", _) => {
                    self.fault(key, "write each override as `[[overrides]]`, in two brackets")
                }
                _ => self.setting("", (key, value), &mut layer, &["profiles", "overrides"]),
            }
        }
        self.layers.push(layer);
    }

    fn profiles(&mut self, profiles: &DeTable<'_>) {
        for (name, body) in in_order(profiles) {
            match body.get_ref() {
                DeValue::Table(table) => self.section(table, Some(name.get_ref())),
                _ => self.fault(name, &format!("`{name}` must be under a profile's name: `[profiles.NAME]`")),
            }
        }
    }

    fn an_override(&mut self, body: &Spanned<DeValue<'_>>, profile: Option<&str>) {
        let entries = body.get_ref().as_table().map(in_order).unwrap_or_default();
        let (faults, mut layer) = (self.faults.len(), Layer::default());
        let (scope, settings): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|(key, _)| matches!(&**key.get_ref(), "page" | "locator"));
        for (key, value) in scope {
            let all = value.get_ref().as_array().map_or(std::slice::from_ref(value), |list| &list[..]);
            let read = if key.get_ref() == "page" { Pattern::of_page } else { Pattern::new };
            let patterns = all.iter().map(|one| one.get_ref().as_str().map(read));
            match patterns.collect::<Option<Vec<_>>>().filter(|patterns| !patterns.is_empty()) {
                Some(patterns) if key.get_ref() == "page" => layer.pages = patterns,
                Some(patterns) => layer.locators = patterns,
                None => self.fault(key, &format!("`{key}` must be a pattern in quotes, or a list of them")),
            }
        }
        for (key, value) in settings {
            match &**key.get_ref() {
                "pages" => self.fault(key, "`pages` is not a part of an override; did you mean `page`?"),
                _ => self.setting("", (key, value), &mut layer, &["page", "locator"]),
            }
        }
        if !layer.is_override() && self.faults.len() == faults {
            self.fault(body, "an override needs a `page` or a `locator` pattern");
        }
        self.layers.push(Layer { profile: profile.map(str::to_owned), ..layer });
    }

    /// One setting, or a table of them. `also` holds the other names that are valid beside it.
    fn setting(&mut self, table: &str, (name, value): Entry<'_>, layer: &mut Layer, also: &[&str]) {
        let key = schema::join(table, name.get_ref());
        match value.get_ref() {
            _ if self.faults.len() >= MOST_FAULTS => {}
            DeValue::Table(inner) if schema::is_table(&key) => {
                in_order(inner).into_iter().for_each(|entry| self.setting(&key, entry, layer, &[]));
            }
            _ if retired::passes_over(&key, &self.source(name.span().start)) => {}
            _ if schema::default(&key).is_none() => self.fault(name, &schema::unknown(&key, also)),
            _ => {
                let source = self.source(name.span().start);
                let check = if layer.is_override() { Assignment::in_override } else { Assignment::new };
                let read = Value::deserialize(ValueDeserializer::from(value.clone()))
                    .map_err(|error| format!("{source}: `{key}`: {}", error.message()));
                match read.and_then(|value| check(&key, value, source)) {
                    Ok(assignment) => layer.assignments.push(assignment),
                    Err(fault) => self.faults.push(fault),
                }
            }
        }
    }
}
