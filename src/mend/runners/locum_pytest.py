"""The plugin that `locum run` and `locum repair` hand to pytest.

It tells locum which test sent each command and how each test ended, and puts locum's reasons into a failure.
It runs in the user's Python, so it needs only pytest, and it never fails a test.
"""

from __future__ import annotations

import contextlib
import json
import os
import tempfile
from collections import Counter
from collections.abc import Generator, Iterator
from typing import Any

import pytest
from locum_hooks import Suite, follow_selenium, running_suite

# A shorter parameter would match ordinary words.
SHORTEST_SECRET = 4
DEEPEST_PARAMETER = 3


def spellings(value: object, depth: int = 0) -> Iterator[str]:
    """The texts and numbers in a test's parameter, as a traceback may show them."""
    if isinstance(value, (str, bytes)):
        yield repr(value).lstrip("b")[1:-1]
        yield value if isinstance(value, str) else value.decode(errors="replace")
    elif isinstance(value, int) and not isinstance(value, bool):
        yield str(value)
    elif depth < DEEPEST_PARAMETER and not callable(value):
        fields = value if isinstance(value, dict) else getattr(value, "__dict__", {})
        for part in value if isinstance(value, (list, tuple, set)) else fields.values():
            yield from spellings(part, depth + 1)


def error_of(item: pytest.Item, call: pytest.CallInfo[None]) -> str | None:
    """The kind of a test's error, and its line in the test's file. Its message may hold a secret."""
    if call.excinfo is None:
        return None
    file = item.nodeid.split("::")[0]
    own = [entry for entry in call.excinfo.traceback if str(entry.path).replace(os.sep, "/").endswith(file)]
    return call.excinfo.typename + (f" at {file}:{own[-1].lineno + 1}" if own else "")


class Plugin:
    def __init__(self, suite: Suite) -> None:
        self.suite = suite
        # pytest's id spells out a test's parameters, and one may be a password. So locum gets the number of the case.
        self.names: dict[str, str] = {}
        self.is_in_test = False
        self.outcome = "passed"
        self.error: str | None = None

    def name_of(self, item: pytest.Item) -> str:
        return self.names.get(item.nodeid, item.nodeid)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, Any, None]:
        """Numbers each test's cases before any is left out, so that a case has the same number in every run."""
        made = yield
        if made.excinfo:
            return
        counts: Counter[str] = Counter()
        hidden: dict[str, str] = {}
        for item in made.get_result().result:
            case = getattr(item, "callspec", None)
            if case is None or not item.nodeid.endswith(f"[{case.id}]"):
                continue
            function = item.nodeid[: -len(case.id) - 2]
            counts[function] += 1
            self.names[item.nodeid] = f"{function}[case {counts[function]}]"
            hidden[item.name] = f"{item.originalname}[case {counts[function]}]"
            if os.environ.get("LOCUM_PARAMETERS"):
                hidden.update((text, "[redacted]") for text in spellings(case.params) if len(text) >= SHORTEST_SECRET)
        if hidden and (folder := os.environ.get("LOCUM_PARAMETERS")):
            # A repair keeps pytest's output, and takes these out of it.
            with contextlib.suppress(OSError), open(tempfile.mkstemp(dir=folder)[0], "wb") as listed:
                listed.write(json.dumps(list(hidden.items()), ensure_ascii=False).encode(errors="replace"))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> None:
        if (wanted := self.suite.selection) is not None:
            config.hook.pytest_deselected(items=[item for item in items if self.name_of(item) not in wanted])
            items[:] = [item for item in items if self.name_of(item) in wanted]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, Any, None]:
        self.suite.begin(self.name_of(item))
        self.outcome, self.error = "passed", None
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self) -> Generator[None, Any, None]:
        self.is_in_test = True
        yield
        self.is_in_test = False

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        # What other plugins ask of the browser for a report is no step of the test.
        self.suite.is_tearing_down = True
        made = yield
        # A subtest is reported while its test goes on.
        self.suite.is_tearing_down = not (self.is_in_test or (call.when == "setup" and call.excinfo is None))
        if made.excinfo:
            return
        report = made.get_result()
        if not report.passed and self.outcome != "failed":
            self.outcome = report.outcome
        if report.failed:
            self.explain(report)
            self.error = self.error or error_of(item, call)
        if report.when == "teardown":
            self.suite.write_result(self.name_of(item), self.outcome, self.error)

    def explain(self, report: Any) -> None:
        text = self.suite.reasons()
        if not text:
            return
        if hasattr(report.longrepr, "addsection"):
            report.longrepr.addsection("locum", text)
        else:
            report.sections.append(("locum", text))
        crash = getattr(report.longrepr, "reprcrash", None)
        if crash and "locum: " not in crash.message:
            crash.message = f"{crash.message.rstrip()}\n{text}"


def pytest_configure(config: pytest.Config) -> None:
    if suite := running_suite():
        # Under tox, a sitecustomize of the project may hide the one that would do this.
        follow_selenium(imports=True)
        config.pluginmanager.register(Plugin(suite), "locum-session")
