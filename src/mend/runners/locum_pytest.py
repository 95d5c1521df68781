"""The plugin that `locum run` and `locum repair` hand to pytest.

It tells locum which test sent each command and how each test ended, and puts locum's reasons into a failure.
It runs in the user's Python, so it needs only pytest, and it never fails a test.
"""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import sys
import tempfile
import time
import urllib.request
import warnings
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from types import FrameType
from typing import Any
from urllib.parse import ParseResult, urlencode, urlparse

import pytest

# The proxy answers from memory, so it has stopped if it takes longer.
PATIENCE_SECONDS = 5
LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
HEADERS_METHOD = "get_remote_connection_headers"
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


class HeadersWithCaller:
    """Stands for Selenium's method. Releases bind that to the class or to the instance, so this binds as it does."""

    def __init__(self, original: Any, plugin: Plugin) -> None:
        self.original = original
        self.plugin = plugin

    def __get__(self, instance: object, owner: type | None = None) -> Callable[..., Any]:
        def headers(parsed_url: ParseResult, *arguments: Any, **options: Any) -> Any:
            sent = self.original.__get__(instance, owner)(parsed_url, *arguments, **options)
            if self.plugin.test is not None and self.plugin.is_proxy(parsed_url):
                sent["Locum-Caller"] = self.plugin.caller(self.plugin.test)
            return sent

        return headers


class Plugin:
    def __init__(self, proxy: str | None, results: Path, folder: Path) -> None:
        # By their ports, as a host has several names, such as localhost.
        self.proxies = {urlparse(proxy).port: proxy} if proxy else {}
        self.proxies_of_test: set[str] = set()
        self.results = results / f"{time.time_ns()}-{os.getpid()}.jsonl"
        self.folder = folder
        # pytest's id spells out a test's parameters, and one may be a password. So locum gets the number of the case.
        self.names: dict[str, str] = {}
        self.test: str | None = None
        self.is_tearing_down = False
        self.outcome = "passed"

    def name_the_caller_in_requests(self) -> None:
        try:
            from selenium.webdriver.remote.remote_connection import RemoteConnection
        except ImportError:
            return
        original = vars(RemoteConnection).get(HEADERS_METHOD)
        if original is not None:
            setattr(RemoteConnection, HEADERS_METHOD, HeadersWithCaller(original, self))

    def stand_in_for_drivers(self, stand_ins: Path) -> None:
        """Notes each driver that Selenium starts, and puts locum before one that Selenium Manager did not name."""
        try:
            from selenium.webdriver.common.service import Service
        except ImportError:
            return
        original: Any = Service.start
        any_driver = next(stand_ins.glob("any-driver*"), None)
        if any_driver is None:
            return

        def start(service: Any) -> Any:
            path = service.path
            driver = shutil.which(path) if path else None
            if driver is None:
                return original(service)
            self.proxies[service.port] = f"http://127.0.0.1:{service.port}"
            if stand_ins in Path(driver).parents:
                return original(service)
            arguments = service.command_line_args()
            service.path, service.command_line_args = str(any_driver), lambda: [str(driver), *arguments]
            try:
                return original(service)
            finally:
                service.path = path
                del service.command_line_args

        Service.start = start  # type: ignore[method-assign, assignment]

    def name_of(self, item: pytest.Item) -> str:
        return self.names.get(item.nodeid, item.nodeid)

    def is_proxy(self, address: ParseResult) -> bool:
        if proxy := self.proxies.get(address.port):
            self.proxies_of_test.add(proxy)
        return proxy is not None

    def caller(self, test: str) -> str:
        fields = {"test": test, "site": self.call_site(), "teardown": "true" if self.is_tearing_down else None}
        return urlencode({name: value for name, value in fields.items() if value}, errors="replace")

    def call_site(self) -> str | None:
        """The line of the test or fixture that is running. The frames within it are shared helpers."""
        site = None
        frame: FrameType | None = sys._getframe()
        while frame and not frame.f_globals.get("__name__", "").startswith("_pytest."):
            path = Path(frame.f_code.co_filename)
            if self.folder in path.parents and LIBRARY_FOLDERS.isdisjoint(path.parts):
                site = f"{path.relative_to(self.folder).as_posix()}:{frame.f_lineno}"
            frame = frame.f_back
        return site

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
        if selection := os.environ.get("LOCUM_TESTS"):
            wanted = set(json.loads(Path(selection).read_bytes()))
            config.hook.pytest_deselected(items=[item for item in items if self.name_of(item) not in wanted])
            items[:] = [item for item in items if self.name_of(item) in wanted]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, Any, None]:
        self.test, self.is_tearing_down, self.outcome = self.name_of(item), False, "passed"
        self.proxies_of_test.clear()
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        # What other plugins ask of the browser from here on is no step of the test.
        self.is_tearing_down = call.when != "setup" or call.excinfo is not None
        made = yield
        if made.excinfo:
            return
        report = made.get_result()
        if not report.passed and self.outcome != "failed":
            self.outcome = report.outcome
        if report.failed:
            self.explain(report, self.name_of(item))
        if report.when == "teardown":
            self.write_result(self.name_of(item))

    def explain(self, report: Any, test: str) -> None:
        """A wait swallows the error that holds locum's reason, and an empty list has no room for one."""
        reasons = [reason for proxy in sorted(self.proxies_of_test) for reason in self.reasons(proxy, test)]
        text = "\n".join(f"locum: {reason}" for reason in reasons)
        if not text:
            return
        if hasattr(report.longrepr, "addsection"):
            report.longrepr.addsection("locum", text)
        else:
            report.sections.append(("locum", text))
        crash = getattr(report.longrepr, "reprcrash", None)
        if crash and "locum: " not in crash.message:
            crash.message = f"{crash.message.rstrip()}\n{text}"

    def reasons(self, proxy: str, test: str) -> list[str]:
        request = urllib.request.Request(f"{proxy}/locum/reasons", headers={"Locum-Caller": self.caller(test)})
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(request, timeout=PATIENCE_SECONDS) as reply:
                return list(json.load(reply)["value"])
        except Exception:  # A suite may forbid sockets, with an error of its own.
            return []

    def write_result(self, test: str) -> None:
        try:
            self.results.parent.mkdir(parents=True, exist_ok=True)
            with self.results.open("a", encoding="utf-8") as lines:
                lines.write(json.dumps({"test": test, "outcome": self.outcome}) + "\n")
        except OSError as error:
            with warnings.catch_warnings():
                warnings.simplefilter("always")
                warnings.warn(f"locum cannot keep the result of {test}: {error}", stacklevel=1)


def pytest_configure(config: pytest.Config) -> None:
    if results := os.environ.get("LOCUM_RESULTS"):
        plugin = Plugin(os.environ.get("LOCUM_URL"), Path(results), Path.cwd())
        plugin.name_the_caller_in_requests()
        if stand_ins := os.environ.get("LOCUM_STAND_INS"):
            plugin.stand_in_for_drivers(Path(stand_ins))
        config.pluginmanager.register(plugin, "locum-session")
