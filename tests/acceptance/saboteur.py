"""A pytest plugin for repairs.py. It breaks the application at one element for each test, behind locum's back."""

from __future__ import annotations

import json
import os
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.support.wait import WebDriverWait

import rig

UPSTREAM = os.environ["SABOTEUR_UPSTREAM"]
# For each test: the locator of its element on the new release, and whether a control is to be dead or to fail.
TARGETS = json.loads(Path(os.environ["SABOTEUR_TARGETS"]).read_bytes())
FAULT = """(([using, value], isDead) => {
  const all = () => {
    if (using.includes('link text')) return [...document.links].filter((link) => link.innerText.includes(value));
    if (using != 'xpath') return [...document.querySelectorAll(value)];
    const found = document.evaluate(value, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({length: found.snapshotLength}, (_, at) => found.snapshotItem(at));
  };
  const controls = 'a, button, summary, input, select, textarea, [role=button], [role=tab], [role=menuitem]';
  let fails = false;
  for (const type of ['pointerdown', 'mousedown', 'mouseup', 'click']) addEventListener(type, (event) => {
    if (!all().some((target) => target.contains(event.target))) return;
    fails = !isDead;
    if (isDead) event.stopImmediatePropagation();
    if (isDead || event.target.closest('a[href]:not([href^="#"]), form button, [type=submit]')) event.preventDefault();
    if (event.defaultPrevented && fails && type == 'click') location.href = '/no-such-page';
  }, true);
  const [fetched, opened] = [fetch, XMLHttpRequest.prototype.open];
  window.fetch = (...asked) => fetched(fails ? '/no-such-page' : asked[0], asked[1]);
  XMLHttpRequest.prototype.open = function (method, url, ...rest) {
    return opened.call(this, method, fails ? '/no-such-page' : url, ...rest);
  };
  const spoil = () => all().filter((result) => !result.closest(controls) && !result.dataset.error).forEach((result) => {
    const error = Object.assign(document.createElement(result.tagName), {textContent: 'Something went wrong'});
    error.dataset.error = 'yes';
    result.replaceWith(error);
  });
  new MutationObserver(spoil).observe(document, {subtree: true, childList: true, attributes: true});
  spoil();
})(...%s)"""
# Most of these tests end by waiting in vain.
LONGEST_WAIT = 5
execute, make_wait = WebDriver.execute, WebDriverWait.__init__
planted: dict[str, str] = {}  # Each browser of the test that is running, with the id of its script.
script = ""


def devtools(session: str, command: str, **parameters: Any) -> Any:
    return rig.call(f"{UPSTREAM}/session/{session}/goog/cdp/execute", {"cmd": command, "params": parameters})


def sabotaged(driver: WebDriver, command: Any, params: Any = None) -> Any:
    if script and driver.session_id and driver.session_id not in planted:
        added = devtools(driver.session_id, "Page.addScriptToEvaluateOnNewDocument", source=script, runImmediately=True)
        planted[driver.session_id] = added["identifier"]
    return execute(driver, command, params)


def shortened(wait: Any, driver: Any, timeout: float, *arguments: Any, **options: Any) -> None:
    make_wait(wait, driver, min(timeout, LONGEST_WAIT) if script else timeout, *arguments, **options)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, Any, Any]:
    global script
    script = FAULT % json.dumps(TARGETS[item.nodeid])
    try:
        return (yield)
    finally:
        script = ""
        for session, identifier in planted.items():
            devtools(session, "Page.removeScriptToEvaluateOnNewDocument", identifier=identifier)
            rig.call(f"{UPSTREAM}/session/{session}/refresh", {})
        planted.clear()


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    items[:] = [item for item in items if item.nodeid in TARGETS]


WebDriver.execute = sabotaged  # type: ignore[method-assign,assignment]
WebDriverWait.__init__ = shortened  # type: ignore[method-assign,assignment]
