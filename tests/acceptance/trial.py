"""A scenario is one test, run twice: on the page before a release, then on the page after it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from selenium.common.exceptions import NoSuchElementException
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

import rig

Pages = str | Mapping[str, str]
Locator = str | tuple[str, str]
PytestTest = Callable[[rig.Site, str, Path], None]

REFUSED = "gone|ambiguous"

FRAME = """<!doctype html><html lang=en><meta charset=utf-8><title>Shop</title><style>
body{font:15px 'Liberation Sans',Arial,sans-serif;margin:0;color:#212529;background:#fff}
header{background:#20262e;padding:14px 24px}header a{color:#dde;margin-right:22px}
main{padding:24px}button,.btn{font:inherit;padding:8px 16px;margin:4px;border:1px solid #889;
border-radius:5px;background:#f4f5f7}input,select{font:inherit;padding:7px;margin:4px}
td{padding:4px 22px;border-bottom:1px solid #ddd}
</style><header><a href=/home>Home</a><a href=/orders>Orders</a><a href=/help>Help</a></header>
<main>%s</main></html>"""


@dataclass(frozen=True)
class Scenario:
    """`signal` is the one outcome the report must hold: "" for none, "a|b" for either."""

    test: Callable[[Trial], None]
    before: Mapping[str, str]
    after: Mapping[str, str]
    signal: str
    strategy: str = ""
    mode: str = "heal"
    scale: float = 1
    scale_before: float = 1
    config: str = ""

    def play(self, site: rig.Site, upstream: str, home: Path, *, released: bool) -> None:
        site.pages = self.after if released else self.before
        mode, scale = (self.mode, self.scale) if released else ("record", self.scale_before)
        with rig.proxy(upstream, home, mode) as proxy, rig.browser(proxy, scale) as driver:
            trial = Trial(driver, released, site.url, upstream, proxy, home)
            trial.open("/")
            self.test(trial)

    def check(self, site: rig.Site, upstream: str, home: Path) -> None:
        """Play it before and after the release, then check the report and the baselines."""
        if self.config:
            (home / "locum.toml").write_text(self.config)
        self.play(site, upstream, home, released=False)
        recorded = baselines(home)
        self.play(site, upstream, home, released=True)
        signals, now = rig.signals(home), baselines(home)
        check_outcome(signals, self.signal)
        if self.strategy:
            assert signals[0]["strategy"] == self.strategy, f"decided by {signals[0]['strategy']}"
        if self.mode == "record":
            assert now.keys() == recorded.keys(), "recording again added or removed a file"
        if signals or self.mode == "record":
            assert recorded, "no file under .locum/baselines"
            assert all(now.get(file) == data for file, data in recorded.items()), "a baseline changed"


def check_outcome(signals: list[dict[str, Any]], signal: str) -> None:
    outcomes = [one["outcome"] for one in signals]
    wanted = [[outcome] if outcome else [] for outcome in signal.split("|")]
    assert outcomes in wanted, f"the report holds {outcomes}, not {signal or 'nothing'}"


def baselines(home: Path) -> dict[Path, bytes]:
    files = (home / ".locum/baselines").rglob("*")
    return {file: file.read_bytes() for file in files if file.is_file()}


def scenario(before: Pages, after: Pages | None, signal: str, **options: Any) -> Callable[..., PytestTest]:
    """Make a function into a pytest test. With `after=None` the application did not change."""

    def framed(pages: Pages) -> dict[str, str]:
        bodies = {"/": pages} if isinstance(pages, str) else pages
        return {path: FRAME % body for path, body in bodies.items()}

    def decorate(steps: Callable[[Trial], None]) -> PytestTest:
        case = Scenario(steps, framed(before), framed(before if after is None else after), signal, **options)

        def test(site: rig.Site, upstream: str, tmp_path: Path) -> None:
            case.check(site, upstream, tmp_path)

        # pytest collects a function with this mark, whatever its name.
        test.__test__ = True  # type: ignore[attr-defined]
        return test

    return decorate


def by(locator: Locator) -> tuple[str, str]:
    if isinstance(locator, tuple):
        return locator
    return ("xpath" if locator.startswith(("/", "./", "(")) else "css selector", locator)


@dataclass
class Trial:
    """What a test sees. `released` is false while recording and true after the release."""

    driver: WebDriver
    released: bool
    site: str
    upstream: str
    proxy: str
    home: Path
    # Scenarios that share a run keep apart by the start of their paths.
    prefix: str = ""

    def open(self, path: str) -> None:
        self.driver.get(self.site + self.prefix + path)

    def signals(self) -> list[dict[str, Any]]:
        return [signal for signal in rig.signals(self.home) if signal["page"].startswith(self.prefix)]

    def js(self, script: str, *arguments: Any) -> Any:
        return self.driver.execute_script(script, *arguments)

    def find(self, locator: Locator, within: Any = None) -> WebElement:
        return (within or self.driver).find_element(*by(locator))

    def find_all(self, locator: Locator) -> list[WebElement]:
        return self.driver.find_elements(*by(locator))

    def until(self, condition: Callable[[WebDriver], Any], seconds: float = 8) -> Any:
        return WebDriverWait(self.driver, seconds, poll_frequency=0.2).until(condition)

    def is_at(self, element: WebElement, truth: str) -> None:
        """`truth` is a CSS selector, or a script expression after "js:"."""
        query = truth[3:] if truth.startswith("js:") else f"document.querySelector({truth!r})"
        wanted = self.js(f"return {query}")
        got = self.js("return arguments[0].outerHTML.slice(0, 120)", element)
        assert element == wanted, f"WRONG ELEMENT: {got}"

    def heals(self, locator: Locator, to: str, within: Any = None) -> None:
        """The find returns `to`, and the suggested locator matches that element alone."""
        element = self.find(locator, within)
        if not self.released:
            return
        self.is_at(element, to)
        if within is None:
            healed = [s for s in self.signals() if s["outcome"] == "healed"]
            assert len(healed) == 1, f"{len(healed)} healed signals on disk while the test runs"
            suggestion = healed[0]["suggestion"]
            url = f"{self.upstream}/session/{self.driver.session_id}/elements"
            matches = rig.call(url, {key: suggestion[key] for key in ("using", "value")})
            assert matches == [{rig.ELEMENT: element.id}], f"bad suggestion {suggestion}"

    def refuses(self, locator: Locator, within: Any = None) -> None:
        if self.released:
            self.absent(locator, within)
        else:
            self.find(locator, within)

    def proposes(self, locator: Locator, element: str) -> None:
        """The find fails, and its signal proposes `element`."""
        self.refuses(locator)
        if self.released:
            (proposal,) = [signal["proposal"] for signal in self.signals()]
            self.is_at(self.find((proposal["using"], proposal["value"])), element)

    def absent(self, locator: Locator, within: Any = None) -> str:
        """The find fails as "no such element". Returns the message."""
        try:
            element = self.find(locator, within)
        except NoSuchElementException as error:
            return str(error.msg)
        got = self.js("return arguments[0].outerHTML.slice(0, 120)", element)
        raise AssertionError(f"WRONG ELEMENT: {got}")

    def another_test(self, path: str, test: Callable[[Trial], object]) -> None:
        """Run `test` in a second browser, as another test of the same suite would."""
        with rig.browser(self.proxy) as driver:
            other = Trial(driver, self.released, self.site, self.upstream, self.proxy, self.home)
            other.open(path)
            test(other)
