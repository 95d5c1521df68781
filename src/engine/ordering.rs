//! A named model's say in a repair: which of several proposals is tried first. It confirms none.

use locum_strategies::locator::Locator;

use super::journal::Finding;
use super::participant::Participant;
use crate::language_model::{LanguageModel, ModelError, Usage};

/// The proposal that a model put first.
#[derive(Clone)]
pub(super) struct Preference {
    pub locator: Locator,
    pub usage: Usage,
}

/// A fault of the model's is a warning, and leaves the order as it was.
pub(super) async fn preferred(
    participant: &Participant,
    broken: &Locator,
    finding: &Finding,
    untried: &[&Locator],
) -> Option<Preference> {
    let offered: Vec<_> = finding.proposals().filter(|one| untried.contains(&&one.locator)).collect();
    let choices: Vec<String> =
        offered.iter().map(|one| format!("{}, at {:?}", one.proposal.summary, one.locator.value)).collect();
    let question = format!(
        "A test's locator {:?} no longer finds its element, after a redesign. {:?}\nWhich element does it mean now?",
        broken.value, finding.reason
    );
    let ask = async {
        let Some(model) =
            LanguageModel::of(&participant.config.settings().model)?.filter(|_| offered.len() > 1)
        else {
            return Ok(None);
        };
        let (picked, usage) =
            model.pick(&question, &choices.iter().map(String::as_str).collect::<Vec<_>>()).await?;
        Ok::<_, ModelError>(
            picked.map(|picked| Preference { locator: offered[picked].locator.clone(), usage }),
        )
    };
    ask.await
        .inspect_err(|error| participant.warn(format!("the proposals keep their order: {error}")))
        .ok()?
}
