"""The plugin that `locum run` and `locum repair` hand to pytest.

It tells locum which test sent each command and how each test ended, and puts locum's reasons into a failure.
It runs in the user's Python, so it needs only pytest, and it never fails a test.
"""

from __future__ import annotations

import json
import os
import sys
import time
import urllib.request
import warnings
from collections.abc import Callable, Generator
from pathlib import Path
from types import FrameType
from typing import Any
from urllib.parse import ParseResult, urlencode, urlparse

import pytest

# The proxy answers from memory, so it has stopped if it takes longer.
PATIENCE_SECONDS = 5
LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
START_METHOD = "_start_process"
HEADERS_METHOD = "get_remote_connection_headers"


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
        """Notes each driver that Selenium starts, and puts locum before one whose path the suite spells out."""
        try:
            from selenium.webdriver.common.service import Service
        except ImportError:
            return
        original = getattr(Service, START_METHOD, None)
        any_driver = next(stand_ins.glob("any-driver*"), None)
        if original is None or any_driver is None:
            return

        def start(service: Any, path: str) -> Any:
            self.proxies[service.port] = f"http://127.0.0.1:{service.port}"
            if stand_ins in Path(path).parents:
                return original(service, path)
            arguments = service.command_line_args()
            service.command_line_args = lambda: [str(path), *arguments]
            try:
                return original(service, str(any_driver))
            finally:
                del service.command_line_args

        setattr(Service, START_METHOD, start)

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

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> None:
        if selection := os.environ.get("LOCUM_TESTS"):
            wanted = set(json.loads(Path(selection).read_bytes()))
            config.hook.pytest_deselected(items=[item for item in items if item.nodeid not in wanted])
            items[:] = [item for item in items if item.nodeid in wanted]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, Any, None]:
        self.test, self.is_tearing_down, self.outcome = item.nodeid, False, "passed"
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
            self.explain(report)
        if report.when == "teardown":
            self.write_result(item.nodeid)

    def explain(self, report: Any) -> None:
        """A wait swallows the error that holds locum's reason, and an empty list has no room for one."""
        reasons = [reason for proxy in sorted(self.proxies_of_test) for reason in self.reasons(proxy, report.nodeid)]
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
