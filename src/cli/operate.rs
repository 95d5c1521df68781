//! `locum operate`.

use std::path::{Path, PathBuf};
use std::pin::pin;
use std::process::ExitCode;
use std::time::Duration;

use super::CommandResult;
use super::signals::print;
use super::stop::StopListener;
use crate::drivers::webdriver::proxy::{DriverArgs, print_notice};
use crate::operator::{Framework, OperateError, Operation, Output, Record, Request};

/// Reach a goal on a page, and write a test that does the same
#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum operate http://localhost:3000 --goal 'open Reports and choose March' --output test_reports.py
  locum operate http://localhost:3000 --goal 'sign in as ann with {PASSWORD}' --until Welcome --emit playwright

The steps are taken twice, so use an application whose data you can lose.
Exits with 1 if the goal was not reached, and with 2 if it could not be tried.")]
pub(super) struct Args {
    /// The page to start on
    url: String,
    /// What to do, in English. {NAME} is the environment variable of that name, which stays secret
    #[arg(long, value_name = "TEXT")]
    goal: String,
    /// A text that the page shows once the goal is reached
    #[arg(long, value_name = "TEXT", value_parser = super::read::some_text)]
    until: Option<String>,
    /// The kind of test. Without this, the output's extension says, or else it is pytest
    #[arg(long, value_enum)]
    emit: Option<Framework>,
    /// Write the test here, and not to the standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The project's own browser set-up: a pytest fixture, a Playwright module that exports `test`, or a Rust function
    #[arg(long, value_name = "NAME")]
    fixture: Option<String>,
    #[command(flatten)]
    driver: DriverArgs,
    /// Stop after this many steps
    #[arg(long, value_name = "COUNT", default_value_t = 30)]
    max_steps: usize,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    max_seconds: u32,
    /// Ask no model once its answers have cost this much
    #[arg(long, value_name = "DOLLARS", default_value_t = 0.25, value_parser = dollars)]
    max_cost: f64,
}

impl Args {
    #[tokio::main]
    pub async fn run(self) -> CommandResult {
        let Self { url, goal, until, emit, output, fixture, max_steps, max_seconds, max_cost, .. } = self;
        let framework =
            emit.unwrap_or(match output.as_deref().and_then(Path::extension).and_then(|it| it.to_str()) {
                Some("rs") => Framework::Thirtyfour,
                Some("ts") => Framework::Playwright,
                _ => Framework::Pytest,
            });
        fixture.iter().try_for_each(|name| framework.check_fixture(name))?;
        let mut record = Record::new(&goal);
        let operation = Operation::new(Request {
            url,
            goal,
            until,
            fixture,
            most_steps: max_steps,
            most_dollars: max_cost,
        })?;
        let output = output.map(|path| Output::new(path, operation.config().dir())).transpose()?;
        let mut signals = StopListener::catch()?;
        let (upstream, _driver) = self.driver.open().await?;
        let stop = pin!(async {
            tokio::select! {
                _ = signals.next() => OperateError::Stopped,
                () = tokio::time::sleep(Duration::from_secs(max_seconds.into())) => OperateError::Limit(format!("{max_seconds} s"), "--max-seconds"),
            }
        });
        let outcome = operation.run(upstream, framework, &mut record, stop).await;
        record.failure = outcome.as_ref().err().map(|error| operation.scrub(&error.to_string()));
        match record.save(operation.config().dir()) {
            Ok(page) => print_notice(format_args!("the steps, with pictures, are in {}", page.display())),
            Err(error) => print_notice(format_args!("warning: the steps were not saved: {error}")),
        }
        let failure = record.failure.unwrap_or_default();
        match (outcome, output) {
            (Err(error), _) if error.is_a_fault() => return Err(failure.into()),
            (Err(_), _) => {
                print_notice(format_args!("no test was written: {failure}"));
                return Ok(ExitCode::FAILURE);
            }
            (Ok(test), None) => print(|out| out.write_all(test.as_bytes()))?,
            (Ok(test), Some(output)) => {
                if let Err(error) = output.write(&test) {
                    print(|out| out.write_all(test.as_bytes()))?;
                    return Err(format!("{error}. The test is on the standard output").into());
                }
                print_notice(format_args!(
                    "reached the goal, and wrote {}; read it before you commit it",
                    output.path.display()
                ));
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn dollars(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|dollars| *dollars >= 0.0).ok_or("it must be a number of dollars, such as 0.5")
}
