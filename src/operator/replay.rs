//! Taking the steps again as the test will, and proving that its assertion needs the last of them.

use std::time::Duration;

use serde_json::json;

use super::browser::{Browser, PATIENCE, within_time};
use super::step::{Action, Check, Claim, Step};
use super::{OperateError, Operation};
use crate::engine::Fault;

/// How long a step before the last is given to change what it changed the first time.
const CONSEQUENCE: Duration = Duration::from_secs(5);

/// Leaves each step the one change that the test waits for, and the last what it asserts. At least one of those
/// failed before the last step, and holds after it.
pub(super) async fn replay(
    operation: &Operation,
    browser: &Browser,
    steps: &mut [Step],
    until: Option<&Check>,
) -> Result<(), OperateError> {
    let holds = async |check: &Check| browser.holds(&operation.variables, check).await;
    let mut groups = steps.chunk_by_mut(|_, next| next.action.follows_on()).peekable();
    while let Some(group) = groups.next() {
        let (is_last, changes) =
            (groups.peek().is_none(), group.iter_mut().flat_map(|it| std::mem::take(&mut it.changes)));
        let all = until.filter(|_| is_last).cloned().into_iter().chain(changes).collect();
        let telling = unmet_before(operation, browser, &group[0], all).await?;
        for step in group.iter() {
            let take = async || match &step.action {
                Action::Wait(check) => holds(check).await,
                action => {
                    browser.act(&operation.variables, action, step.target.as_ref()).await.map(|()| true)
                }
            };
            if !within_time(PATIENCE, take).await? {
                return Err(OperateError::Replay(format!(
                    "the step '{}' could not be taken",
                    step.description
                )));
            }
        }
        let awaited = until.filter(|_| is_last).or(telling.first());
        let mut kept = Vec::new();
        if let Some(awaited) = awaited {
            let has_come =
                within_time(if is_last { PATIENCE } else { CONSEQUENCE }, async || holds(awaited).await)
                    .await?;
            kept.extend(has_come.then(|| awaited.clone()));
            if is_last && until.is_some() && !has_come {
                return Err(OperateError::Replay(format!("it was not so that {awaited}")));
            }
        }
        if !kept.iter().any(|check| telling.contains(check)) {
            browser.settled(async || {}).await?;
            let mut other = None;
            for check in telling.iter().rev() {
                other = if holds(check).await? { Some(check.clone()) } else { other };
            }
            match (other, telling.first()) {
                (None, None) if is_last => {
                    return Err(OperateError::NothingToAssert("it changed no text that lasts"));
                }
                (None, Some(best)) if is_last => {
                    return Err(OperateError::Replay(format!("it was not so that {best}")));
                }
                (other, _) => kept.extend(other),
            }
        }
        // Typing is done when the command returns.
        kept.retain(|check| is_last || !matches!(check.that, Claim::Holds(_)));
        group.iter_mut().last().into_iter().for_each(|step| step.changes = std::mem::take(&mut kept));
    }
    Ok(())
}

/// Waits until the page is ready for a step, and gives the checks that would fail without it. A test does not wait so
/// long, so a text that the page shows on the way, if only for a moment, would let it pass.
async fn unmet_before(
    operation: &Operation,
    browser: &Browser,
    step: &Step,
    checks: Vec<Check>,
) -> Result<Vec<Check>, Fault> {
    let holds = async |check: &Check| browser.holds(&operation.variables, check).await;
    let mut passing = vec![false; checks.len()];
    let mut watch = async || {
        for (check, passes) in
            checks.iter().zip(&mut passing).filter(|(check, _)| matches!(check.that, Claim::Shows(_)))
        {
            *passes = *passes || holds(check).await.unwrap_or_default();
        }
    };
    if let Some(target) = &step.target {
        let find = async || {
            watch().await;
            browser.within(&target.frames, browser.post("element", json!(target.locator))).await.map(|_| true)
        };
        within_time(PATIENCE, find).await?;
    }
    browser.settled(watch).await?;
    let mut unmet = Vec::new();
    for (check, _) in checks.iter().zip(passing).filter(|(_, passes)| !passes) {
        unmet.extend((!holds(check).await?).then(|| check.clone()));
    }
    Ok(unmet)
}
