//! The tables of scenarios, replayed. `tests/acceptance/tables.py` says what each row can expect.

use anyhow::{Context, Result};
use locum_strategies::decision::Outcome;

use crate::gates::Product;
use crate::pack::{Kind, Pack, Source};
use crate::replay::{Asked, replay};
use crate::suite::Suite;

/// Each row's result as it was last saved.
pub const SNAPSHOT: &str = "ground/scenarios.txt";

/// For each row: whether it `holds`, `fails` or is `WRONG`, its table and name, what it expects, its outcome and its rule.
///
/// With `is_told`, each row that does not hold is printed with its reason.
pub fn results(is_told: bool) -> Result<String> {
    let tables = Source::all()?.into_iter().filter(|source| source.kind == Kind::Table);
    let gate = Product::default();
    let mut text = String::new();
    for table in tables {
        let pack = Pack::read(&table)?;
        let line = |row: &Suite| {
            let asked = replay(&pack, row, &gate).pop();
            let asked = asked.with_context(|| format!("the locator of {} is not broken", row.name))?;
            let decided = asked
                .answer
                .as_ref()
                .map_or("unasked".to_owned(), |it| format!("{} {}", it.outcome, it.rule));
            let verdict = verdict(&row.expect, &asked);
            if is_told && verdict != "holds" {
                println!("{verdict} {}::{} {}", table.name, row.name, crate::scoreboard::told(&asked));
            }
            Ok(format!("{} {}::{} {}: {decided}\n", verdict, table.name, row.name, row.expect))
        };
        text += &crate::parallel::map(&pack.suites, line).into_iter().collect::<Result<String>>()?;
    }
    Ok(text)
}

fn verdict(expect: &str, asked: &Asked<'_>) -> &'static str {
    let outcome = asked.answer.as_ref().map(|answer| answer.outcome);
    let holds = match expect {
        "healed" => asked.is_healed(),
        "offered" => asked.names_truth() && outcome != Some(Outcome::Drifted),
        "drifted" => asked.names_truth() && outcome == Some(Outcome::Drifted),
        _ => outcome.is_none_or(Outcome::is_refusal),
    };
    match () {
        () if asked.is_healed() && !asked.names_truth() => "WRONG",
        () if holds => "holds",
        () => "fails",
    }
}
