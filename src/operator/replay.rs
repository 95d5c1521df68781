//! Taking the steps again as the test will, and proving that its assertion needs the last of them.

use std::time::Instant;

use super::act::as_a_test_does;
use super::browser::{Browser, PATIENCE, POLL, PageState};
use super::checks::{holds, is_shown};
use super::step::{Action, Check, Reached, Step};
use super::{OperateError, Operation};
use crate::engine::Fault;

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
            telling = unmet_before(operation, browser, step, reached).await?;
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

async fn patiently(mut attempt: impl AsyncFnMut() -> Result<bool, Fault>) -> Result<bool, Fault> {
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        match attempt().await {
            Ok(true) => return Ok(true),
            Err(fault) if !is_too_early(&fault) => return Err(fault),
            _ => tokio::time::sleep(POLL).await,
        }
    }
    Ok(false)
}

/// Whether a test would try the step again.
fn is_too_early(fault: &Fault) -> bool {
    fault.is_missing_element()
        || fault.is("element click intercepted")
        || fault.is("element not interactable")
}

/// Waits until the page is ready for a step, and gives the checks that would fail without it. A test does not wait so
/// long, so a text that the page shows on the way, if only for a moment, would let it pass.
async fn unmet_before<'a>(
    operation: &Operation,
    browser: &Browser,
    step: &Step,
    reached: &'a Reached,
) -> Result<Vec<&'a Check>, Fault> {
    let mut unshown = Vec::from_iter(reached.until.iter().chain(&reached.changes));
    let mut watch = |state: &PageState| {
        unshown.retain(|check| !matches!(check, Check::Shows(text) if is_shown(operation, state, text)));
    };
    if let Some(target) = &step.target {
        patiently(async || {
            watch(&browser.state().await?);
            browser.post("element", serde_json::to_value(&target.locator)?).await.map(|_| true)
        })
        .await?;
    }
    browser.settled_watching(watch).await?;
    let mut unmet = Vec::new();
    for check in unshown {
        unmet.extend((!holds(operation, browser, check).await?).then_some(check));
    }
    Ok(unmet)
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
