//! The limits past which a run fails a build.

use clap::ValueEnum;
use locum_strategies::decision::Outcome;

use crate::mend::signals::{Run, Signal};
use crate::text::counted;

/// Which signals fail a build. By default none do.
#[derive(clap::Args)]
pub(crate) struct BuildLimits {
    /// Exit with 1 if any signal has one of these outcomes
    #[arg(long, value_enum, value_name = "OUTCOME", num_args = 1.., value_delimiter = ',')]
    fail_on: Vec<Trigger>,
    /// Exit with 1 if more signals than this are heals
    #[arg(long, value_name = "N")]
    max_heals: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Trigger {
    Healed,
    Drifted,
    Ambiguous,
    Gone,
    /// A heal after which the driver matched another element
    Suspect,
}

impl Trigger {
    fn fires_on(self, signal: &Signal) -> bool {
        match self {
            Self::Healed => signal.outcome == Outcome::Healed,
            Self::Drifted => signal.outcome == Outcome::Drifted,
            Self::Ambiguous => signal.outcome == Outcome::Ambiguous,
            Self::Gone => signal.outcome == Outcome::Gone,
            Self::Suspect => signal.suspect,
        }
    }
}

/// A build must not pass for want of evidence.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unjudged {
    #[error("the gate has no run to judge; check that the tests ran through locum, with the same LOCUM_DIR")]
    NoRun,
    #[error("the gate cannot pass a run with damaged journals; run the tests again")]
    Damaged,
    #[error(
        "the gate cannot pass a run whose journals hold no find; check that the tests ran, and went through locum"
    )]
    NoFinds,
}

impl BuildLimits {
    /// Each way in which the run is past the limits, in words.
    pub fn failures(&self, run: &Run) -> Result<Vec<String>, Unjudged> {
        let count = |trigger: Trigger| run.signals.iter().filter(|signal| trigger.fires_on(signal)).count();
        let fired = self.fail_on.iter().filter_map(|&trigger| {
            let (name, count) = (trigger.to_possible_value()?, count(trigger));
            (count > 0).then(|| {
                format!("--fail-on {}: the run has {}", name.get_name(), counted(count, "such signal"))
            })
        });
        let heals = count(Trigger::Healed);
        let over = self.max_heals.filter(|&most| heals > most);
        let over = over.map(|most| format!("--max-heals {most}: the run has {}", counted(heals, "heal")));
        // For all that is known, its element is gone.
        let undecided = (self.fail_on.contains(&Trigger::Gone) && !run.undecided.is_empty()).then(|| {
            format!(
                "--fail-on gone: {} missed, and locum could not tell why",
                counted(run.undecided.len(), "locator")
            )
        });
        let failures: Vec<String> = fired.chain(undecided).chain(over).collect();
        let would_pass = failures.is_empty() && (self.max_heals.is_some() || !self.fail_on.is_empty());
        match run {
            Run { folders, .. } if would_pass && folders.is_empty() => Err(Unjudged::NoRun),
            Run { damage: Some(_), .. } if would_pass => Err(Unjudged::Damaged),
            Run { used, .. } if would_pass && used.is_empty() => Err(Unjudged::NoFinds),
            _ => Ok(failures),
        }
    }
}
