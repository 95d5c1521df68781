//! `locum judge`

use std::process::ExitCode;

use locum_strategies::decision::Outcome;
use locum_strategies::locator::Locator;

use super::signals::{RunArgs, SourceArgs, print_next};
use super::verdict::{locator, numbered};
use super::{CommandResult, FAILED, fix, report};
use crate::Config;
use crate::mend::review::{self, ReviewError};
use crate::mend::signals::{Signal, Verdict};
use crate::text::visible;

/// Give many verdicts at once. The HTML report builds this command for you
#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum judge --write --right 3fa9 b071:2 --wrong 77c2
  locum judge --use '3fa9=#save-button'

Exits with 2 if any verdict could not be given. The others still are.")]
#[command(group(clap::ArgGroup::new("verdicts").required(true).multiple(true)))]
pub(super) struct Args {
    /// locum offers the right element for these. `ID:2` means the second candidate
    #[arg(long, value_name = "ID", num_args = 1.., group = "verdicts")]
    right: Vec<String>,
    /// None of the elements that locum offers for these is right
    #[arg(long, value_name = "ID", num_args = 1.., group = "verdicts")]
    wrong: Vec<String>,
    /// These elements of the saved pages are right, as the HTML report names them
    #[arg(long, value_name = "PAGE.ELEMENT", num_args = 1.., group = "verdicts", value_parser = pointed)]
    point: Vec<(String, usize)>,
    /// Your own locator is right; may be repeated. The next repair checks it, and writes it
    #[arg(long = "use", value_name = "ID=LOCATOR", group = "verdicts", value_parser = named)]
    named: Vec<(String, Locator)>,
    /// Also write the right locators into the tests
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    run_args: RunArgs,
    #[command(flatten)]
    source_args: SourceArgs,
}

fn pointed(text: &str) -> Result<(String, usize), &'static str> {
    let parts = text.split_once('.').and_then(|(page, node)| Some((page.to_owned(), node.parse().ok()?)));
    parts.ok_or("point at the element in the HTML report, and copy its command")
}

fn named(text: &str) -> Result<(String, Locator), String> {
    let (id, rest) = text.split_once('=').ok_or("write it as ID=LOCATOR, such as '3fa9=#save'")?;
    Ok((id.to_owned(), locator(rest)?))
}

enum Judgement<'a> {
    Right(Option<usize>),
    Wrong,
    Pointed(&'a str, usize),
    Named(&'a Locator),
}

impl Args {
    pub fn run(self) -> CommandResult {
        let config = Config::load()?;
        let mut run = self.run_args.read(&config)?;
        self.source_args.annotate(&config, &mut run)?;
        // Every id is checked before any baseline changes.
        let mut all = Vec::new();
        for (id, number) in self.right.iter().map(|word| numbered(word)) {
            all.push((run.signal(id)?, Judgement::Right(number)));
        }
        for id in &self.wrong {
            all.push((run.signal(id)?, Judgement::Wrong));
        }
        for (page, node) in &self.point {
            all.push((
                run.signal(page.split('-').next().unwrap_or_default())?,
                Judgement::Pointed(page, *node),
            ));
        }
        for (id, locator) in &self.named {
            all.push((run.signal(id)?, Judgement::Named(locator)));
        }
        // The page keeps its verdicts, so its command may be run a second time with more of them.
        all.retain(|(signal, _)| !signal.is_fixed);
        let (mut code, mut right) = (ExitCode::SUCCESS, Vec::new());
        for (signal, judgement) in &all {
            match give(&config, signal, judgement) {
                Ok(said) => {
                    eprintln!(
                        "{}",
                        visible(&format!("{} on {}: {said}", signal.name(), signal.key.location()))
                    );
                    let is_right = matches!(judgement, Judgement::Right(_) | Judgement::Pointed(..));
                    right.extend(is_right.then(|| signal.id.clone()));
                }
                Err(error) => {
                    eprintln!("locum: {}", visible(&error.to_string()));
                    code = ExitCode::from(FAILED);
                }
            }
        }
        if self.write && !right.is_empty() {
            fix::run(&fix::Args::writing(right, self.run_args.clone(), self.source_args.clone()))?;
        }
        self.refresh_page(&config)?;
        print_next(&config, &self.run_args, &self.source_args)?;
        Ok(code)
    }

    /// Brings the page that a repair left up to date, if it is this run's.
    fn refresh_page(&self, config: &Config) -> CommandResult {
        let mut run = self.run_args.read(config)?;
        let page = std::fs::read_to_string(report::repair_page(config)).unwrap_or_default();
        if run.is_repair && run.name().is_some_and(|name| page.contains(name)) {
            self.source_args.annotate(config, &mut run)?;
            report::save_repair_page(config, run)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Gives one verdict, and says what came of it.
fn give(config: &Config, signal: &Signal, judgement: &Judgement<'_>) -> Result<String, ReviewError> {
    let (dir, is_drift) = (config.dir(), signal.outcome == Outcome::Drifted);
    Ok(match *judgement {
        // A drift offers its recorded element, while `locum accept` keeps what it matches now.
        Judgement::Right(_) if is_drift => {
            signal.suggestion.iter().try_for_each(|locator| review::point(dir, signal, locator))?;
            "accepted".to_owned()
        }
        Judgement::Wrong if is_drift => {
            review::judge(dir, signal, Verdict::Accepted, None)?;
            "the locator stays, and means what it now matches".to_owned()
        }
        Judgement::Right(number) => {
            review::judge(dir, signal, Verdict::Accepted, number)?;
            "accepted".to_owned()
        }
        Judgement::Wrong => {
            review::reject_all(dir, signal)?;
            "rejected; change the test, or fix the application".to_owned()
        }
        Judgement::Pointed(page, node) => format!("it is now {}", review::point_at(dir, signal, page, node)?),
        Judgement::Named(locator) => {
            review::point(dir, signal, locator)?;
            format!("the next repair tries {locator}")
        }
    })
}
