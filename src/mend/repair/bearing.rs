//! Whether a test's pass bears a guess out. The more that is in doubt, the more the test must have done.

use locum_strategies::decision::Rule;

use crate::engine::journal::guess::{ElementUse, Guess};

/// The gravest thing that was not proved of a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    /// It is proved to be the same thing. It has another role, or the locator matches something else.
    Slight,
    /// It has the same label, but too few witnesses, or a rival.
    Identity,
    /// It says or shows something else.
    Content,
    /// The locator may be waiting for a state that this element is not in.
    State,
    /// A witness says that it is another thing.
    Contradiction,
}

impl Doubt {
    pub fn of(guess: &Guess) -> Self {
        let of_rule = |rule| match rule {
            Rule::Role => Self::Slight,
            Rule::Witnesses | Rule::Confidence | Rule::Margin | Rule::Twins | Rule::Variants | Rule::List => {
                Self::Identity
            }
            Rule::Reworded | Rule::Picture => Self::Content,
            _ => Self::State,
        };
        match guess.finding.proposal_of(&guess.locator) {
            Some(proposed) if proposed.contradicted => Self::Contradiction,
            Some(proposed) => {
                proposed.unproved.iter().map(|veto| of_rule(veto.rule)).max().unwrap_or(Self::Identity)
            }
            // A drift. A link is named only if the recorded element was proved to be elsewhere.
            None if guess.finding.strategy.is_some() => Self::Slight,
            None => Self::Content,
        }
    }
}

/// Why a pass is not enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub(super) enum Shortfall {
    #[error("what differs suggests another element, which only a person can settle")]
    Contradicted,
    #[error("it checked nothing that this step had changed, or only through another guess")]
    Unchecked,
    #[error("the test only looks at this element, so a wrong one could pass too")]
    IsTheAssertion,
}

/// Whether the pass of the test that was given this guess bears it out.
pub(super) fn borne_out(guess: &Guess) -> Result<(), Shortfall> {
    judge(Doubt::of(guess), guess.used, guess.checked_after)
}

fn judge(doubt: Doubt, used: ElementUse, checked_after: Option<ElementUse>) -> Result<(), Shortfall> {
    let is_operated = used == ElementUse::Operated;
    let needed = match doubt {
        Doubt::Contradiction => return Err(Shortfall::Contradicted),
        Doubt::Slight if is_operated => return Ok(()),
        // A check that came before the click says nothing of it.
        _ if is_operated => ElementUse::Operated,
        Doubt::Slight | Doubt::Identity => ElementUse::Found,
        Doubt::Content => ElementUse::Read,
        Doubt::State => ElementUse::Operated,
    };
    if checked_after >= Some(needed) {
        return Ok(());
    }
    Err(if is_operated { Shortfall::Unchecked } else { Shortfall::IsTheAssertion })
}

#[cfg(test)]
mod tests {
    use ElementUse::{Found, Operated, Read};
    use Shortfall::{Contradicted, IsTheAssertion, Unchecked};

    use super::*;

    #[test]
    fn a_graver_doubt_needs_more_of_the_test() {
        for (doubt, used, checked_after, expected) in [
            (Doubt::Slight, Operated, None, Ok(())),
            (Doubt::Slight, Read, None, Err(IsTheAssertion)),
            (Doubt::Identity, Operated, None, Err(Unchecked)),
            (Doubt::Identity, Operated, Some(Found), Err(Unchecked)),
            (Doubt::Identity, Found, Some(Found), Ok(())),
            (Doubt::Content, Found, Some(Found), Err(IsTheAssertion)),
            (Doubt::Content, Read, Some(Read), Ok(())),
            (Doubt::State, Read, Some(Read), Err(IsTheAssertion)),
            (Doubt::State, Operated, Some(Operated), Ok(())),
            (Doubt::Contradiction, Operated, Some(Operated), Err(Contradicted)),
        ] {
            assert_eq!(judge(doubt, used, checked_after), expected, "{doubt:?}, {used:?}, {checked_after:?}");
        }
    }
}
