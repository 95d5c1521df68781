"""A pytest plugin that writes down each step of a suite, with the page as it was. It mends finds from the truth."""

from __future__ import annotations

import gzip
import hashlib
import json
import os
import time
import urllib.request
from collections.abc import Generator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pytest
from selenium.common.exceptions import NoSuchElementException
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement

import rig

FOLDER, UPSTREAM, SITE = Path(os.environ["FREEZER_FOLDER"]), os.environ["LOCUM_URL"], os.environ["BASE_URL"]
TRUTH = {tuple(entry["was"]): entry for entry in json.loads(os.environ["FREEZER_TRUTH"])}
FREEZE = (Path(__file__).parent / "freeze.js").read_text() + "return freeze(...arguments)"
FINDS = {"findElement": False, "findChildElement": False, "findElements": True, "findChildElements": True}
ACTIONS = {"clickElement": "click", "sendKeysToElement": "type", "clearElement": "clear"}
READS = ("getElement", "isElement")
# A page has settled once two looks, this many seconds apart, find it the same.
PAUSE, MOST_LOOKS = 0.2, 6

execute = WebDriver.execute
known: set[str] = set()  # The texts that are on disk.
files: dict[str, Any] = {}  # What each address served.
scopes: dict[str, list[list[str]]] = {}  # For each element, the locators that led to it.
steps: list[dict[str, Any]] = []
browsers: list[WebDriver] = []


def keep(name: str, content: bytes) -> str:
    (FOLDER / "files" / name).write_bytes(gzip.compress(content, 1))
    known.add(name)
    return name


def note(do: str, **details: Any) -> None:
    step = {"test": os.environ.get("PYTEST_CURRENT_TEST", "").rsplit(" ", 1)[0], "do": do, **details}
    # A wait asks again and again.
    if step not in steps[-3:] or do not in ("find", "read"):
        steps.append(step)


def loaded_files(session: str) -> dict[str, Any]:
    """The scripts, style sheets, fonts and pictures that the page has loaded, by their paths."""
    tree = rig.call(f"{session}/goog/cdp/execute", {"cmd": "Page.getResourceTree", "params": {}})
    loaded = {}
    for resource in tree.get("frameTree", {}).get("resources", []):
        address = resource["url"].split("#")[0]
        if not address.startswith(f"{SITE}/") or resource.get("failed"):
            continue
        if address not in files:
            cookies = "; ".join("{name}={value}".format_map(cookie) for cookie in rig.call(f"{session}/cookie"))
            try:
                with urllib.request.urlopen(urllib.request.Request(address, headers={"Cookie": cookies})) as reply:
                    content = reply.read()
            except OSError:
                continue
            name = keep(hashlib.sha256(content).hexdigest()[:16], content)
            files[address] = {"name": name, "type": resource["mimeType"], "is_script": resource["type"] == "Script"}
        loaded[urlsplit(address)._replace(scheme="", netloc="").geturl()] = files[address]
    return loaded


def freeze(session: str, elements: list[Any]) -> tuple[str, list[int]] | None:
    """The page's name and the elements' numbers in it, unless the page has moved on."""
    page = rig.call(f"{session}/execute/sync", {"script": FREEZE, "args": [elements, sorted(known)]})
    if "state" not in page:
        return None
    if page["state"] not in known:
        keep(f"{page['state']}.loaded", json.dumps(loaded_files(session)).encode())
    for name, text in page["texts"].items():
        keep(name, text.encode())
    return page["state"], page["numbers"]


def settle(session: str) -> None:
    last = freeze(session, [])
    for _ in range(MOST_LOOKS):
        time.sleep(PAUSE)
        if last == (last := freeze(session, [])):
            return


def find(driver: WebDriver, command: str, params: dict[str, Any]) -> Any:
    plural, locator, parent = FINDS[command], [params["using"], params["value"]], params.get("id")
    session, now = f"{UPSTREAM}/session/{driver.session_id}", TRUTH.get(tuple(locator), {}).get("now")
    root = f"{session}/element/{parent}" if parent else session

    def direct(using: str, value: str) -> Any:
        found = rig.call(f"{root}/elements", {"using": using, "value": value})
        return found[: None if plural else 1] if isinstance(found, list) else None

    # A healer is asked again while a test waits, so what counts is the page once it rests.
    if now and direct(*now) and steps[-1:] and steps[-1].get("rested") != locator:
        settle(session)
    # The page may move on between a find and its freezing.
    for _ in range(3):
        matched = direct(*locator)
        wanted = direct(*now) if now else matched
        if wanted is None:
            return execute(driver, command, params)
        if frozen := freeze(session, [*([{rig.ELEMENT: parent}] if parent else []), *wanted]):
            state, numbers = frozen
            details = {"within": numbers.pop(0), "scope": scopes.get(parent, [])} if parent else {}
            details |= {"rested": locator} if now and wanted else {}
            note(
                "find", locator=locator, plural=plural, state=state, found=numbers, broken=matched != wanted, **details
            )
            break
    for element in wanted:
        scopes[element[rig.ELEMENT]] = [*scopes.get(parent or "", []), locator]
    if not wanted and not plural:
        raise NoSuchElementException(f"nothing matches {locator}")
    elements = [driver.create_web_element(element[rig.ELEMENT]) for element in wanted]
    return {"value": elements if plural else elements[0]}


def elements_in(value: Any) -> list[str]:
    if isinstance(value, WebElement):
        return [value.id]
    if isinstance(value, dict):
        return [value[rig.ELEMENT]] if rig.ELEMENT in value else elements_in(list(value.values()))
    return [element for part in value for element in elements_in(part)] if isinstance(value, list) else []


def frozen_execute(driver: WebDriver, command: Any, params: Any = None) -> Any:
    browsers[:] = [driver]
    if not isinstance(command, str):
        return execute(driver, command, params)
    if command in FINDS:
        return find(driver, command, params)
    given = dict(params or {})
    answer = execute(driver, command, params)
    if command in ("newSession", "get"):
        note("open" if command == "get" else "start", address=given.get("url", "").removeprefix(SITE))
    elif command in ACTIONS:
        note(ACTIONS[command], of=scopes.get(given["id"], []), text=given.get("text", ""))
    elif command == "actions":
        for element in elements_in(given):
            note("point", of=scopes.get(element, []))
    elif command.startswith(READS):
        note("read", of=scopes.get(given["id"], []), what=command, answer=answer["value"])
    elif command == "w3cExecuteScript" and given["script"].startswith("/* getAttribute */"):
        element, name = given["args"]
        note("read", of=scopes.get(element.id, []), what=name, answer=answer["value"])
    return answer


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, Any, Any]:
    """Keeps the page that a test ended on, and for a test that failed, what a person needs to see why."""
    has_passed = False
    try:
        result = yield
        has_passed = True
        return result
    finally:
        for driver in browsers:
            if frozen := freeze(f"{UPSTREAM}/session/{driver.session_id}", []):
                note("end", state=frozen[0], passed=has_passed)
            if not has_passed:
                (FOLDER / f"{item.name}.html").write_text(driver.page_source)
                driver.save_screenshot(FOLDER / f"{item.name}.png")


def pytest_sessionfinish() -> None:
    for step in steps:
        step.pop("rested", None)
    (FOLDER / "steps.json").write_text(json.dumps(steps, default=str))


WebDriver.execute = frozen_execute  # type: ignore[method-assign,assignment]
