//! Taking the steps again as the test will, and proving that its assertion needs the last of them.

use std::time::Instant;

use super::act::as_a_test_does;
use super::browser::{Browser, PATIENCE, POLL};
use super::checks::holds;
use super::step::{Action, Check, Reached, Step};
use super::{OperateError, Operation};
use crate::wire::Fault;

/// The errors after which a test tries a step again.
const TOO_EARLY: [&str; 4] =
    ["no such element", "stale element reference", "element click intercepted", "element not interactable"];

/// Gives what the test is to assert. At least one of the checks failed before the last action, and holds after it.
pub(super) async fn replay(
    operation: &Operation,
    browser: &Browser,
    reached: &Reached,
) -> Result<Vec<Check>, OperateError> {
    let last = reached.last_action();
    let mut telling = Vec::new();
    for (index, step) in reached.steps.iter().enumerate() {
        if index == last {
            wait_for_target(browser, step).await?;
            browser.settled().await?;
            for check in reached.until.iter().chain(&reached.changes) {
                telling.extend((!holds(operation, browser, check).await?).then_some(check));
            }
        }
        if !patiently(async || take(operation, browser, step).await).await? {
            return Err(OperateError::Replay(format!("the step '{}' could not be taken", step.description)));
        }
    }
    let Some(&best) = telling.first() else {
        return Err(OperateError::NothingToAssert("it changed no text that lasts"));
    };
    let mut checks = Vec::from_iter(reached.until.clone());
    let awaited = reached.until.as_ref().unwrap_or(best);
    let has_come = patiently(async || holds(operation, browser, awaited).await).await?;
    if has_come && awaited == best {
        return Ok(vec![best.clone()]);
    }
    browser.settled().await?;
    for &check in telling.iter().filter(|_| has_come || reached.until.is_none()) {
        if holds(operation, browser, check).await? {
            checks.push(check.clone());
            return Ok(checks);
        }
    }
    Err(OperateError::Replay(format!("it was not so that {}", if has_come { best } else { awaited })))
}

async fn patiently(attempt: impl AsyncFn() -> Result<bool, Fault>) -> Result<bool, Fault> {
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        match attempt().await {
            Ok(true) => return Ok(true),
            Err(fault) if !TOO_EARLY.iter().any(|code| fault.is(code)) => return Err(fault),
            _ => tokio::time::sleep(POLL).await,
        }
    }
    Ok(false)
}

async fn wait_for_target(browser: &Browser, step: &Step) -> Result<(), Fault> {
    let Some(target) = &step.target else { return Ok(()) };
    patiently(async || browser.post("element", serde_json::to_value(&target.locator)?).await.map(|_| true))
        .await
        .map(drop)
}

async fn take(operation: &Operation, browser: &Browser, step: &Step) -> Result<bool, Fault> {
    if let Action::Wait(check) = &step.action {
        return holds(operation, browser, check).await;
    }
    let element = match &step.target {
        Some(target) => Some(browser.post("element", serde_json::to_value(&target.locator)?).await?),
        None => None,
    };
    as_a_test_does(browser, &operation.variables, &step.action, element.as_ref()).await.map(|()| true)
}
