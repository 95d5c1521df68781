"""What locum's hooks for pytest and unittest share: telling locum which test, and which lines, sent each command.

It runs in the user's Python, so it needs only the standard library, and it never fails a test.
"""

from __future__ import annotations

import contextlib
import functools
import importlib
import json
import os
import shutil
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any
from urllib.parse import ParseResult, urlencode, urlparse

# The proxy answers from memory, so it has stopped if it takes longer.
PATIENCE_SECONDS = 5
LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
NOT_THE_SUITES = (os.path.dirname(os.__file__) + os.sep, os.path.dirname(__file__) + os.sep, "<")
HEADERS_METHOD = "get_remote_connection_headers"
MOST_FRAMES = 32
WITHHELD = "gets no guess in this round"
HOPELESS_SECONDS = 2
# unittest calls each part of a test from one of these.
UNITTEST_CALLS = {"_callSetUp", "_callTestMethod", "_callTearDown", "_callCleanup"}
TEARDOWNS = {"tearDown", "asyncTearDown", "tearDownClass", "tearDownModule", "doCleanups"}


def frames() -> Iterator[FrameType]:
    """The running frames, from the innermost to the runner's."""
    frame: FrameType | None = sys._getframe(1)
    while frame and not frame.f_globals.get("__name__", "").startswith("_pytest."):
        yield frame
        frame = frame.f_back


@functools.lru_cache(maxsize=None)  # noqa: UP033 - Python 3.8 has no `cache`.
def own_path(name: str) -> Path | None:
    """The path of a file of code, unless it is a library's."""
    is_own = not name.startswith(NOT_THE_SUITES) and LIBRARY_FOLDERS.isdisjoint(Path(name).parts)
    return Path(os.path.abspath(name)) if is_own else None


def own_lines() -> Iterator[tuple[Path, int]]:
    """The running lines of the test and its helpers, the innermost first."""
    for frame in frames():
        if frame.f_code.co_name in UNITTEST_CALLS:
            return
        if path := own_path(frame.f_code.co_filename):
            yield path, frame.f_lineno


class Suite:
    """The tests of this process."""

    def __init__(self, proxy: str | None, results: Path, selection: str | None) -> None:
        # By their ports, as a host has several names, such as localhost.
        self.proxies = {urlparse(proxy).port: proxy} if proxy else {}
        self.proxies_of_test: set[str] = set()
        self.results = results
        self.started = time.time_ns()
        self.folder = Path.cwd()
        # The only tests to run, in a later round of a repair.
        self.selection: set[str] | None = set(json.loads(Path(selection).read_bytes())) if selection else None
        self.test: str | None = None
        self.is_tearing_down = False

    def begin(self, test: str | None) -> None:
        self.test, self.is_tearing_down = test, False
        self.proxies_of_test.clear()

    def headers(self, address: ParseResult) -> dict[str, str]:
        """What to add to a command, if it goes to locum."""
        proxy = self.proxies.get(address.port)
        if proxy is None:
            return {}
        self.proxies_of_test.add(proxy)
        lines, headers = list(own_lines()), {}
        if address.path.endswith(("/element", "/elements")):
            stack = [("at", f"{path}:{line}") for path, line in lines[:MOST_FRAMES]]
            headers["Locum-Stack"] = urlencode(stack, errors="replace")
        if self.test is not None:
            # The frames within the outermost are shared helpers.
            within = [(path, line) for path, line in lines if self.folder in path.parents]
            sites = [f"{path.relative_to(self.folder).as_posix()}:{line}" for path, line in within[-1:]]
            is_teardown = self.is_tearing_down or any(frame.f_code.co_name in TEARDOWNS for frame in frames())
            fields = {"test": self.test, "site": sites, "teardown": ["true"] if is_teardown else []}
            headers["Locum-Caller"] = urlencode(fields, doseq=True, errors="replace")
        return headers

    def reasons(self) -> str:
        """Why the test's finds failed. A wait swallows the error that says so, and an empty list has none."""
        reasons = [reason for proxy in sorted(self.proxies_of_test) for reason in self.ask_for_reasons(proxy)]
        return "\n".join(f"locum: {reason}" for reason in reasons)

    def ask_for_reasons(self, proxy: str) -> list[str]:
        import urllib.request  # It is slow to import, and most runs never need it.

        caller = urlencode({"test": self.test}, errors="replace")
        request = urllib.request.Request(f"{proxy}/locum/reasons", headers={"Locum-Caller": caller})
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(request, timeout=PATIENCE_SECONDS) as reply:
                return list(json.load(reply)["value"])
        except Exception:  # A suite may forbid sockets, with an error of its own.
            return []

    def write_result(self, test: str, outcome: str, error: str | None = None) -> None:
        try:
            self.results.mkdir(parents=True, exist_ok=True)
            # A runner may have forked since this process started.
            with (self.results / f"{self.started}-{os.getpid()}.jsonl").open("a", encoding="utf-8") as lines:
                lines.write(json.dumps({"test": test, "outcome": outcome, "error": error}) + "\n")
        except OSError as error:
            with warnings.catch_warnings():
                warnings.simplefilter("always")
                warnings.warn(f"locum cannot keep the result of {test}: {error}", stacklevel=1)


@functools.lru_cache(maxsize=None)  # noqa: UP033
def running_suite() -> Suite | None:
    """The suite of this process, if locum started it."""
    results = os.environ.get("LOCUM_RESULTS")
    return Suite(os.environ.get("LOCUM_URL"), Path(results), os.environ.get("LOCUM_TESTS")) if results else None


class HeadersWithCaller:
    """Stands for Selenium's method. Releases bind that to the class or to the instance, so this binds as it does."""

    def __init__(self, original: Any, suite: Suite) -> None:
        self.original = original
        self.suite = suite

    def __get__(self, instance: object, owner: type | None = None) -> Callable[..., Any]:
        def headers(parsed_url: ParseResult, *arguments: Any, **options: Any) -> Any:
            sent = self.original.__get__(instance, owner)(parsed_url, *arguments, **options)
            sent.update(self.suite.headers(parsed_url))
            return sent

        return headers


def stand_in_for_drivers(service_class: Any, suite: Suite, stand_ins: Path) -> None:
    """Notes each driver that Selenium starts, and puts locum before one that Selenium Manager did not name."""
    original = service_class.start
    any_driver = next(stand_ins.glob("any-driver*"), None)
    if any_driver is None or original.__module__ == __name__:
        return

    def start(service: Any) -> Any:
        path = service.path
        driver = shutil.which(path) if path else None
        if driver is None:
            return original(service)
        suite.proxies[service.port] = f"http://127.0.0.1:{service.port}"
        if stand_ins in Path(driver).parents:
            return original(service)
        arguments = service.command_line_args()
        service.path, service.command_line_args = str(any_driver), lambda: [str(driver), *arguments]
        try:
            return original(service)
        finally:
            service.path = path
            del service.command_line_args

    service_class.start = start


def end_hopeless_waits(wait_class: Any, timeout_class: Any, suite: Suite) -> None:
    """A repair runs some tests without a guess, to see that they fail. Their waits need not run out for that."""
    original = wait_class.until
    if original.__module__ == __name__:
        return

    def until(wait: Any, method: Callable[[Any], Any], *arguments: Any, **options: Any) -> Any:
        deadline = time.monotonic() + HOPELESS_SECONDS

        def poll(driver: Any) -> Any:
            if time.monotonic() > deadline and WITHHELD in suite.reasons():
                raise timeout_class(suite.reasons())
            return method(driver)

        return original(wait, poll, *arguments, **options)

    wait_class.until = until


def follow_selenium(*, imports: bool = False) -> None:
    """Hooks the parts of Selenium that are loaded, each once. With `imports`, it loads them first."""
    suite = running_suite()
    if suite is None:
        return

    def loaded(module: str, name: str) -> Any:
        if imports:
            with contextlib.suppress(ImportError):
                importlib.import_module(module)
        return getattr(sys.modules.get(module), name, None)

    if connection := loaded("selenium.webdriver.remote.remote_connection", "RemoteConnection"):
        original = vars(connection).get(HEADERS_METHOD)
        if original is not None and not isinstance(original, HeadersWithCaller):
            setattr(connection, HEADERS_METHOD, HeadersWithCaller(original, suite))
    if suite.selection and (wait := loaded("selenium.webdriver.support.wait", "WebDriverWait")):
        end_hopeless_waits(wait, loaded("selenium.common.exceptions", "TimeoutException"), suite)
    stand_ins = os.environ.get("LOCUM_STAND_INS")
    if stand_ins and (service := loaded("selenium.webdriver.common.service", "Service")):
        stand_in_for_drivers(service, suite, Path(stand_ins))
