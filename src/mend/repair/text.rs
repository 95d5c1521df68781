//! A repair's three lists, for a terminal.

use std::io::{self, Write};

use console::style;

use super::lists::{Item, Lists};
use crate::text::visible;

impl Lists<'_> {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let unmendable = self.unmendable.len() + self.other_failures.len();
        for (title, count, items) in [
            (style("Mended and borne out").green(), self.mended.len(), &self.mended),
            (style("Needs your eye").yellow(), self.for_a_person.len(), &self.for_a_person),
            (style("Cannot be mended by a locator").red(), unmendable, &self.unmendable),
        ] {
            writeln!(out, "\n{} ({count})", title.bold())?;
            items.iter().try_for_each(|item| write_item(item, out))?;
        }
        for test in &self.other_failures {
            writeln!(out, "  {}", visible(test))?;
            write_row("why", "it failed, but not on a recorded locator", out)?;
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
