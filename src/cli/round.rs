//! One run of a suite's command within a repair, with its output in a log and its progress on the terminal.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{ExitCode, Stdio};
use std::time::Duration;

use indicatif::ProgressBar;

use super::stop::StopListener;
use super::suite;
use crate::Config;
use crate::drivers::webdriver::proxy::{Proxy, ProxyLimits, Upstream, print_notice};
use crate::drivers::webdriver::stand_in::StandIns;
use crate::engine::journal::results::{self, TestOutcome};
use crate::engine::without_secrets;
use crate::mend::repair::TestName;
use crate::mend::runners::{CargoCommand, Hooks, RawLog, ResultSources, TestResults};
use crate::text::visible;

/// How often the results so far are read.
const PROGRESS_EVERY: Duration = Duration::from_millis(500);
/// What shells return for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

/// A suite's command, which can be run again and again.
pub(super) struct Suite {
    pub command: Vec<OsString>,
    /// With no driver there is no proxy, which tests that use `wrap` or start their own driver do without.
    pub upstream: Option<Upstream>,
    /// Whether the user chose it.
    pub is_chosen: bool,
    pub listen: String,
    pub limits: ProxyLimits,
    pub junit: Vec<PathBuf>,
    pub signals: StopListener,
}

/// What is to be run once.
pub(super) struct Round<'a> {
    /// Such as "round 2". It also names the log.
    pub title: &'a str,
    pub config: &'a Config,
    /// Settings in which `config` differs from the project's, as variables for tests that use `wrap`.
    pub variables: &'a [(&'a str, String)],
    /// The run's folder that takes the log and the results.
    pub folder: &'a Path,
    /// The tests to run, where the runner allows a choice.
    pub only: Option<&'a BTreeSet<TestName>>,
}

/// A round's results, or the code to exit with if it did not run to its end.
pub(super) type RoundResult = Result<Result<TestResults, ExitCode>, Box<dyn std::error::Error + Send + Sync>>;

impl Round<'_> {
    pub fn log(&self) -> PathBuf {
        self.folder.join(self.title.replace(' ', "-") + ".log")
    }
}

impl Suite {
    pub async fn run(&mut self, round: &Round<'_>) -> RoundResult {
        let proxy = match self.upstream.clone() {
            Some(upstream) => {
                Some(Proxy::bind(&self.listen, upstream, self.limits.clone(), round.config.clone()).await?)
            }
            None => None,
        };
        // A test without a name cannot be chosen, so then all are run.
        let only: Option<BTreeSet<String>> = round.only.and_then(|tests| tests.iter().cloned().collect());
        let words = CargoCommand::of(&self.command).map(|cargo| cargo.words(only.as_ref()));
        let url = proxy.as_ref().map(Proxy::url);
        let mut command = suite::command(
            words.as_ref().unwrap_or(&self.command),
            url.as_deref(),
            self.is_chosen,
            round.config,
        )?;
        let log = RawLog::new()?;
        let sources = ResultSources::new(
            results::folder(round.folder).join(round.title),
            log.path().to_owned(),
            &self.junit,
        );
        let plugin = Hooks::hand_to(&mut command, &sources.plugin)?;
        plugin.ask_for_parameters(&mut command)?;
        only.iter().try_for_each(|tests| plugin.select(&mut command, tests))?;
        let stand_ins = StandIns::hand_to(&mut command);
        command
            .envs(round.variables.iter().cloned())
            .stdin(Stdio::null())
            .stdout(log.writer()?)
            .stderr(log.writer()?);
        let child = match suite::start(command) {
            Ok(child) => child,
            Err(code) => return Ok(Err(code)),
        };
        let mut progress = Progress::new(round.title);
        let wait = async {
            tokio::select! {
                ended = suite::wait(child, &mut self.signals) => ended,
                never = progress.follow(&sources) => match never {},
            }
        };
        let ended = match proxy {
            Some(proxy) => proxy.serve_until(wait).await,
            None => wait.await,
        }?;
        stand_ins.iter().for_each(StandIns::pass_on_warnings);
        log.store(&round.log(), &plugin, |text| without_secrets(round.config, text))?;
        if ended.was_stopped {
            progress.bar.finish_and_clear();
            return Ok(Err(INTERRUPTED.into()));
        }
        let results = sources.read(ended.status.success());
        progress.finish(&results, &round.log());
        Ok(Ok(results))
    }
}

/// A line that is redrawn on a terminal. Elsewhere, such as in a CI log, a line for each test.
struct Progress<'a> {
    title: &'a str,
    bar: ProgressBar,
    shown: BTreeSet<String>,
}

impl<'a> Progress<'a> {
    fn new(title: &'a str) -> Self {
        Self { title, bar: ProgressBar::new_spinner(), shown: BTreeSet::new() }
    }

    async fn follow(&mut self, sources: &ResultSources) -> std::convert::Infallible {
        loop {
            self.show(&sources.so_far());
            tokio::time::sleep(PROGRESS_EVERY).await;
        }
    }

    fn show(&mut self, results: &TestResults) {
        let counts = counts(results).unwrap_or_else(|| "running".to_owned());
        self.bar.set_message(format!("{}: {counts}, {} s", self.title, self.bar.elapsed().as_secs()));
        self.bar.tick();
        for (test, outcome) in &results.named {
            if self.bar.is_hidden() && self.shown.insert(test.clone()) {
                print_notice(format_args!("{}: {outcome} {}", self.title, visible(test)));
            }
        }
    }

    fn finish(&mut self, results: &TestResults, log: &Path) {
        self.show(results);
        self.bar.finish_and_clear();
        let whole = if results.succeeded { "passed" } else { "failed" };
        let (counts, seconds) =
            (counts(results).unwrap_or_else(|| format!("the command {whole}")), self.bar.elapsed().as_secs());
        print_notice(format_args!(
            "{}: {counts} in {seconds} s; the output is in {}",
            self.title,
            log.display()
        ));
        results.faults.iter().for_each(|fault| print_notice(format_args!("warning: {}", visible(fault))));
    }
}

/// Such as "4 passed, 1 failed", if the runner has named any test.
fn counts(results: &TestResults) -> Option<String> {
    let count = |outcome| {
        let count = results.named.values().filter(|one| **one == outcome).count();
        (count > 0).then(|| format!("{count} {outcome}"))
    };
    let counts: Vec<_> = [TestOutcome::Passed, TestOutcome::Failed].into_iter().filter_map(count).collect();
    (!counts.is_empty()).then(|| counts.join(", "))
}
