//! `locum repair`

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use locum_strategies::page::scene::Secrets;
use locum_strategies::settings::Mode;

use super::CommandResult;
use super::round::{Round, RoundResult, Suite};
use super::settings::OutputFormat;
use super::signals::{SourceArgs, own_run, report_of};
use super::stop::StopListener;
use crate::drivers::webdriver::proxy::{DriverArgs, ProxyLimits, print_notice};
use crate::engine::journal::guess::RepairOrders;
use crate::engine::journal::results::TestOutcome;
use crate::engine::journal::{self, runs};
use crate::engine::store::Store;
use crate::mend::fix::{Plan, Weak};
use crate::mend::repair::{Lists, Rounds, TestName};
use crate::mend::signals::keep_suite_command;
use crate::report::Colours;
use crate::text::{counted, visible};
use crate::{Config, files};

/// The exit code of a repair that leaves work for a person.
const WORK_LEFT: u8 = 1;

/// Mend a suite after a redesign: try the likely elements, and keep those that do what the old ones did
#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum repair -- pytest
  locum repair --write -- cargo test
  locum repair --write --junit target/surefire-reports -- mvn test

Tests click and type into guessed elements, so use an application whose data you can lose.
Exits with 1 if anything is left for a person, and with 2 if the repair cannot be made.")]
pub(super) struct Args {
    /// Apply the confirmed changes, move their baselines, and check the result in strict mode
    #[arg(long)]
    write: bool,
    /// Give a test other candidates in at most this many rounds. They end sooner when none is left
    #[arg(long, value_name = "COUNT", default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    /// Take the tests' results from this JUnit XML file, or folder of them; may be repeated
    #[arg(long, value_name = "PATH")]
    junit: Vec<PathBuf>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
    #[command(flatten)]
    source_args: SourceArgs,
    #[command(flatten)]
    driver: DriverArgs,
    /// Where the proxy listens. Port 0 takes any free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:0")]
    listen: String,
    /// The program to run, and its arguments
    #[arg(value_name = "COMMAND", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    limits: ProxyLimits,
}

#[derive(Debug, thiserror::Error)]
enum RepairError {
    #[error("{0} holds no baseline; first run the suite with LOCUM_MODE=record on a release where it passes")]
    NoBaselines(PathBuf),
    #[error(
        "no find went through locum; see {0}. A suite must use `locum::wrap`, Playwright, a local driver of Selenium or WebdriverIO, or the address in LOCUM_URL"
    )]
    NoFinds(PathBuf),
}

impl Args {
    #[tokio::main]
    pub async fn run(self) -> CommandResult {
        let name = format!("repair-{}-{}", journal::now(), std::process::id());
        let config = Config::builder().project().mode(Mode::Heal).run(&name).build()?;
        let (store, folder) = (Store::new(config.dir()), runs::folder(config.dir(), &name));
        if store.keys()?.is_empty() {
            return Err(RepairError::NoBaselines(config.dir().to_owned()).into());
        }
        // From here on Ctrl-C ends a round, and never the writing of a source.
        let signals = StopListener::catch()?;
        let (upstream, _driver) = self.driver.open_if_any().await?;
        let is_chosen = self.driver.is_chosen();
        let Self { command, listen, limits, junit, .. } = self;
        let mut suite = Suite { command, upstream, is_chosen, listen, limits, junit, signals };
        print_notice(
            "this repair gives your tests guessed elements to click and type into, so use a test copy of the application",
        );
        files::prepare(config.dir())?;
        let mut rounds = Rounds::new(config.dir())?;
        let last = try_guesses(&mut suite, &mut rounds, self.rounds, &config, &folder).await;
        let withdrawn = RepairOrders::withdraw(&folder);
        let succeeded = match last? {
            Ok(results) => results.succeeded,
            Err(code) => {
                print_notice("the repair has stopped, and changed no source");
                return Ok(code);
            }
        };
        withdrawn?;
        keep_suite_command(&folder, &suite.command);
        rounds.record_confirmed(&folder)?;

        let mut run = own_run(&config, &name)?;
        let sources = self.source_args.annotate(&config, &mut run)?;
        let plan = Plan::new(&run, &[], Weak::Skip, &sources, &store)?;
        let lists = Lists::new(&run, &rounds, &plan);
        if self.format == OutputFormat::Text {
            super::fix::print_diff(&plan)?;
        }
        let mut json = lists.json(&Secrets::new(config.settings()));
        json["written"] = (self.write && plan.fixed > 0).into();
        self.format.print(&json, |out| lists.write(out))?;
        let extent = format!("{} in {}", counted(plan.fixed, "locator"), counted(plan.patches.len(), "file"));
        let (mut written, mut failed) = (&[][..], BTreeSet::new());
        if plan.fixed == 0 {
            print_notice("there is nothing to write");
        } else if self.write {
            let carried = counted(plan.apply(&store, &config.settings().attributes)?, "baseline");
            print_notice(format_args!("fixed {extent}, and carried over {carried}"));
            written = &plan.changes;
            match check(&mut suite, &rounds.mended_tests(&lists.mended_locators()), &config, &folder).await? {
                Ok(tests) => failed = tests,
                Err(code) => {
                    rounds.record(&run, written, &failed).write(&folder)?;
                    print_notice("the changes are written, and were not checked");
                    return Ok(code);
                }
            }
        } else {
            print_notice(format_args!("this would fix {extent}; `locum fix --write` applies it"));
        }
        rounds.record(&run, written, &failed).write(&folder)?;
        if let Err(error) = sum_up(&config, &name, &self.source_args) {
            print_notice(format_args!("warning: there is no report: {error}"));
        }
        let is_done = succeeded && lists.work_left() == 0 && failed.is_empty();
        Ok(if is_done { ExitCode::SUCCESS } else { WORK_LEFT.into() })
    }
}

/// Says what the repair came to, and writes the page on which the rest is judged.
fn sum_up(config: &Config, name: &str, source_args: &SourceArgs) -> CommandResult {
    let mut run = own_run(config, name)?;
    source_args.annotate(config, &mut run)?;
    eprintln!();
    report_of(&run, config).write_opening(Colours::Off, &mut std::io::stderr())?;
    super::report::save_repair_page(config, run)?;
    eprintln!("The HTML report is {}. Open it in a browser.", super::report::repair_page(config).display());
    Ok(ExitCode::SUCCESS)
}

/// How often tests are run without a guess, to see whether they need it.
const MOST_ROUNDS_WITHOUT: u8 = 3;

/// Runs the suite, then those tests that another candidate could mend, and then some without their guesses.
///
/// Gives the results of the last round with guesses.
async fn try_guesses(
    suite: &mut Suite,
    rounds: &mut Rounds,
    most: u8,
    config: &Config,
    folder: &Path,
) -> RoundResult {
    let variables = [("LOCUM_MODE", "heal".to_owned())];
    let mut run =
        async |rounds: &mut Rounds, title: String, only: Option<&BTreeSet<TestName>>| -> RoundResult {
            rounds.orders.write(folder)?;
            let (round, started) =
                (Round { title: &title, config, variables: &variables, folder, only }, journal::now());
            let ended = suite.run(&round).await?;
            if let Ok(results) = &ended {
                // The damage is reported when the whole run is read.
                let entries: Vec<_> =
                    journal::read(folder).flatten().filter(|entry| entry.at >= started).collect();
                if entries.is_empty() && only.is_none() {
                    return Err(RepairError::NoFinds(round.log()).into());
                }
                rounds.add(entries, results);
            }
            Ok(ended)
        };
    let mut last = run(rounds, "round 1".to_owned(), None).await?;
    for number in 2..=most {
        let again = rounds.plan_next();
        if again.is_empty() || last.is_err() {
            break;
        }
        last = run(rounds, format!("round {number}"), Some(&again)).await?;
    }
    for number in 1..=MOST_ROUNDS_WITHOUT {
        let tests = rounds.plan_without_guesses();
        if tests.is_empty() || last.is_err() {
            break;
        }
        if number == 1 {
            print_notice(
                "some tests now run without a guess, and are meant to fail: that shows that they need it",
            );
        }
        if let Err(code) = run(rounds, format!("without guesses {number}"), Some(&tests)).await? {
            last = Err(code);
        }
    }
    Ok(last)
}

/// Runs the mended tests in strict mode, and gives those that do not pass.
async fn check(
    suite: &mut Suite,
    tests: &BTreeSet<TestName>,
    repair: &Config,
    folder: &Path,
) -> Result<Result<BTreeSet<TestName>, ExitCode>, Box<dyn std::error::Error + Send + Sync>> {
    if tests.is_empty() {
        print_notice("no test has all its locators mended yet, so none is run to check the changes");
        return Ok(Ok(BTreeSet::new()));
    }
    // The check is a run of its own, which must not push the repair's out, and is then deleted.
    let (name, keep) =
        (format!("{}-check", repair.run()), repair.settings().runs.keep.max(1).saturating_add(1));
    let config = Config::builder()
        .project()
        .mode(Mode::Strict)
        .argument(&format!("runs.keep={keep}"))
        .run(&name)
        .build()?;
    let variables = [("LOCUM_MODE", "strict".to_owned()), ("LOCUM_RUNS_KEEP", keep.to_string())];
    let round =
        Round { title: "strict check", config: &config, variables: &variables, folder, only: Some(tests) };
    let results = suite.run(&round).await;
    let _ = std::fs::remove_dir_all(runs::folder(config.dir(), &name));
    Ok(results?.map(|results| {
        let seen = tests.iter().flatten().map(String::as_str).collect();
        let fails = |test: &&TestName| results.of(test.as_deref(), &seen) != Some(TestOutcome::Passed);
        let failed: BTreeSet<_> = tests.iter().filter(fails).cloned().collect();
        if failed.is_empty() {
            print_notice("the tests whose locators are all mended pass with no healing");
        } else {
            let names: Vec<_> = failed.iter().map(|test| test.as_deref().unwrap_or("the suite")).collect();
            print_notice(format_args!(
                "the changes are written, but {} did not pass in strict mode",
                visible(&names.join(", "))
            ));
        }
        failed
    }))
}
