//! The commands of the proving ground.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use locum_ground::gates::{Fixed, Likest, LikestBar, Product, Weights};
use locum_ground::pack::Pack;
use locum_ground::scoreboard::Scoreboard;
use locum_ground::{defaults, in_repository, parallel, rows, screens};

/// Replays real upgrades with no browser.
#[derive(Parser)]
enum Command {
    /// Print the scoreboard. With locum's own gate, fail if it is worse than the saved one
    Score {
        /// Only these applications
        names: Vec<String>,
        /// What decides
        #[arg(long, value_enum, default_value_t = Gate::Product)]
        gate: Gate,
        /// List each locator that was not rightly healed, and each suggestion, except in sealed applications
        #[arg(long)]
        list: bool,
        /// Make these the scores that no later change may fall below
        #[arg(long, conflicts_with = "gate")]
        save: bool,
    },
    /// Replay the tables of scenarios, and save their results as the snapshot
    Rows {
        /// List each row that does not hold, with the reason
        #[arg(long)]
        list: bool,
    },
    /// Fit the weights of the doubts on all that is not sealed, and write them to the default settings
    Fit,
    /// Pack the folders that thaw.py filled
    Pack { folders: Vec<PathBuf> },
    /// Write an application's screenshots and scenes to a folder
    Screens { name: String, folder: PathBuf },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Gate {
    /// locum's own, with its default weights
    Product,
    /// locum's own, with weights that are fitted without the application that is scored
    LeftOut,
    /// Always the likest element
    Likest,
    /// The likest element over a bar, which is fitted on the other applications
    LikestOverBar,
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Score { names, gate, list, save } => score(&names, gate, list, save),
        Command::Rows { list } => Ok(std::fs::write(in_repository(rows::SNAPSHOT), rows::results(list)?)?),
        Command::Fit => defaults::refit(),
        Command::Screens { name, folder } => screens::unpack(&name, &folder),
        Command::Pack { folders } => parallel::map(&folders, |folder| {
            let bytes = Pack::write_from(folder).with_context(|| folder.display().to_string())?;
            println!("{}: {} kB", folder.display(), bytes / 1000);
            Ok(())
        })
        .into_iter()
        .collect(),
    }
}

fn score(names: &[String], gate: Gate, list: bool, save: bool) -> Result<()> {
    let scoreboard = match gate {
        Gate::Product => Scoreboard::play(names, &Fixed(Product::default())),
        Gate::LeftOut => Scoreboard::play(names, &Weights),
        Gate::Likest => Scoreboard::play(names, &Fixed(Likest { bar: 0.0 })),
        Gate::LikestOverBar => Scoreboard::play(names, &LikestBar),
    }?;
    for line in scoreboard.0.iter().filter(|line| list && !line.details.is_empty()) {
        println!("== {}\n{}\n", line.source.name, line.details.join("\n"));
    }
    print!("{scoreboard}");
    if save {
        scoreboard.save()?;
    }
    let losses = if gate == Gate::Product { scoreboard.losses()? } else { Vec::new() };
    ensure!(losses.is_empty(), "it is worse than the saved scoreboard:\n{}", losses.join("\n"));
    Ok(())
}
