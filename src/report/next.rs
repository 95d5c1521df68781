//! The one command to run next. It is always one that changes something.

use locum_strategies::suggest::Grade;
use serde::Serialize;

use crate::mend::signals::{DecidedBy, Run, Signal, Standing, Writing};

#[derive(Serialize)]
pub(crate) struct Next {
    pub command: String,
    /// What it does, as a sentence.
    pub purpose: String,
    /// Whether it asks for verdicts, which the HTML page takes itself.
    #[serde(skip)]
    pub is_review: bool,
}

/// The command that runs a run's tests, as far as it is known.
pub(super) fn suite(run: &Run) -> &str {
    let is_pytests = |(test, outcome): (&String, &Option<_>)| {
        test.contains(".py::") || (outcome.is_some() && !test.contains(['.', ':']) && !run.is_repair)
    };
    let guess = match () {
        () if run.tests.keys().any(|test| test.contains(" › ")) => "npx playwright test",
        () if run.tests.iter().any(is_pytests) => "pytest",
        () => "YOUR-TEST-COMMAND",
    };
    run.suite_command.as_deref().unwrap_or(guess)
}

/// Whether a locator was written after the run.
pub(super) fn is_written_since(run: &Run, signal: &Signal) -> bool {
    signal.is_fixed && run.repair.as_ref().is_none_or(|repair| !repair.written.contains_key(&signal.id))
}

/// Whether a test that failed has had a locator written since.
fn may_get_further(run: &Run) -> bool {
    let mut written = run.signals.iter().filter(|signal| is_written_since(run, signal));
    match &run.repair {
        Some(repair) => written.any(|signal| {
            repair.tests.iter().any(|test| test.failure.is_some() && test.needs.contains(&signal.id))
        }),
        None => run.has_failure() && written.next().is_some(),
    }
}

impl Next {
    /// There is none where all is done, or all that is left must be done by hand.
    pub fn of(run: &Run) -> Option<Self> {
        let (flags, sources) = (run.flags(), run.source_flags());
        let any = |standing| run.standing_at(standing).next().is_some();
        let repair = |purpose| (format!("locum repair --write{sources} -- {}", suite(run)), purpose);
        let ready: Vec<_> =
            run.standing_at(Standing::Ready).filter(|it| it.writing == Writing::Ready).collect();
        let (command, purpose) = if !run.is_repair
            && run.standing_at(Standing::Open).any(|it| it.outcome.is_refusal())
        {
            repair(
                "It runs your tests with the likely elements, and edits your test files wherever one does what the old \
                 element did. Use a test copy of the application, and then read the diff.",
            )
        } else if any(Standing::Named) {
            repair(
                "It checks the locators that you named, writes them into your tests, and goes on from there.",
            )
        } else if !ready.is_empty() {
            // A fix takes a weak locator only by name.
            let is_weak =
                |it: &&Signal| it.grade() == Some(Grade::Weak) && it.decided_by == Some(DecidedBy::Person);
            let ids = ready.iter().filter(|_| ready.iter().any(is_weak)).map(|it| format!(" {}", it.id));
            let command = format!("locum fix --write{}{flags}{sources}", ids.collect::<String>());
            (command, "It puts the new locators in your tests.")
        } else if may_get_further(run) {
            repair(
                "Your tests have changed since this run. It runs them again, and mends the locators that they now reach.",
            )
        } else if any(Standing::Open) {
            (
                format!("locum review{flags}{sources}"),
                "It asks you which element each test means. Or answer in the HTML report, which has pictures.",
            )
        } else if run.folders.is_empty() || !run.unrecorded.is_empty() || any(Standing::Unneeded) {
            (
                format!("LOCUM_MODE=record locum run -- {}", suite(run)),
                "Run it on a release where the tests pass, so that locum learns your locators.",
            )
        } else {
            return None;
        };
        let is_guessed = run.suite_command.is_none() && command.contains(" -- ");
        let caution = if is_guessed { " Put your usual test command after the two dashes." } else { "" };
        Some(Self {
            is_review: command.starts_with("locum review"),
            command,
            purpose: format!("{purpose}{caution}"),
        })
    }
}
