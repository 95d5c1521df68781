//! A repair's three lists, for a terminal.

use std::io::{self, Write};

use console::style;

use super::lists::{Item, Lists};
use crate::text::visible;

impl Lists<'_> {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for (title, items) in [
            (style("Mended").green(), &self.mended),
            (style("Needs review").yellow(), &self.to_review),
            (style("Not found").red(), &self.not_found),
        ] {
            writeln!(out, "\n{} ({})", title.bold(), items.len())?;
            items.iter().try_for_each(|item| write_item(item, out))?;
        }
        if !self.other_failures.is_empty() {
            writeln!(
                out,
                "\n{} ({})",
                style("Other tests that fail").red().bold(),
                self.other_failures.len()
            )?;
        }
        for (test, why) in &self.other_failures {
            writeln!(out, "  {}", visible(test))?;
            write_row("why", why, out)?;
        }
        writeln!(out)
    }
}

fn write_item(item: &Item<'_>, out: &mut dyn Write) -> io::Result<()> {
    let replacement = item.replacement.map(|locator| format!(" → {locator}")).unwrap_or_default();
    writeln!(out, "  {}", visible(&format!("{}{replacement}", item.signal.name())))?;
    item.signal.sources.iter().try_for_each(|place| write_row("at", &place.to_string(), out))?;
    item.rows.iter().try_for_each(|(label, text)| write_row(label, text, out))
}

fn write_row(label: &str, text: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "    {} {}", style(format!("{label:<5}")).dim(), visible(text))
}
