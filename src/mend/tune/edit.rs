//! Changing numbers in a settings file, and nothing else in it.

use std::path::Path;

use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use crate::Error;
use crate::mend::user_file;

/// Puts values into a settings file, under `profile` if there is one. The file is made if it is not there.
pub(crate) fn write_values(path: &Path, profile: Option<&str>, values: &[(&str, f64)]) -> Result<(), Error> {
    // Through a link, it is the shared file that is meant.
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let text =
        if path.exists() { std::fs::read_to_string(path).map_err(Error::file(path))? } else { String::new() };
    let edited = edit(&text, profile, values).map_err(|cause| {
        Error::Settings(format!("cannot edit {}; copy the values in: {cause}", path.display()))
    })?;
    user_file::rewrite(path, edited.as_bytes()).map_err(Error::file(path))
}

fn edit(text: &str, profile: Option<&str>, values: &[(&str, f64)]) -> Result<String, String> {
    let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| error.to_string())?;
    for &(key, number) in values {
        let mut names: Vec<&str> =
            profile.iter().flat_map(|&name| ["profiles", name]).chain(key.split('.')).collect();
        let name = names.pop().unwrap_or_default();
        let mut table: &mut dyn TableLike = document.as_table_mut();
        for inner in names {
            if !table.contains_key(inner) {
                let mut new = Table::new();
                new.set_implicit(true);
                table.insert(inner, Item::Table(new));
            }
            let found = table.get_mut(inner).and_then(Item::as_table_like_mut);
            table = found.ok_or_else(|| format!("`{inner}` is not a table"))?;
        }
        let mut new = Value::from(number);
        if let Some(old) = table.get_mut(name).and_then(Item::as_value_mut) {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        } else {
            table.insert(name, new.into());
        }
    }
    // The parser drops a byte-order mark and carriage returns, which would show as a change to every line.
    let grade = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(format!("{grade}{document}").replace("\r\n", "\n").replace('\n', newline))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Config;

    #[test]
    fn only_the_number_changes() {
        let text =
            "\u{feff}# Ours.\r\n[gate] # Bars.\r\n# Why.\r\nmargin  =  1 # Was 0.\r\n\r\n# The end.\r\n";
        assert_eq!(edit(text, None, &[("gate.margin", 0.25)]).unwrap(), text.replace("=  1", "=  0.25"));
    }

    #[test]
    fn a_value_lands_however_the_tables_are_written() {
        let values = [("doubts.twin", 1.25), ("strategies.ocr.weight", 0.25)];
        for text in [
            "",
            "# Only a comment.",
            "strategies.ocr.weight = 0",
            "strategies = { ocr = { threshold = 0.5 } }",
            "[strategies]\nlcs.weight = 1\n[[overrides]]\npage = '/'\ngate.margin = 0.2",
            "[doubts]\ntaken = 1\n[profiles.ci]\nstrategies.ocr.weight = 1",
            "[profiles.ci]\n[[profiles.ci.overrides]]\npage = '/'\nmode = 'off'",
        ] {
            for profile in [None, Some("ci")] {
                let edited = edit(text, profile, &values).unwrap();
                let builder =
                    profile.into_iter().fold(Config::builder().toml(&edited), |it, name| it.profile(name));
                let settings = builder.build().unwrap().settings().clone();
                assert_eq!(
                    (settings.doubts["twin"], settings.strategies.ocr.weight),
                    (1.25, 0.25),
                    "{edited}"
                );
            }
        }
    }
}
