#!/usr/bin/env python3
"""Score `locum proxy` on real releases of real applications.

On the old release each target carries a test id, and the test finds it by that. The new release
has no such id. The key that labelled the pair gets an unrelated value on each side, so that it neither
gives the answer away nor points at a sibling. A real release is kinder: most of those keys survive it.
"""

from __future__ import annotations

import hashlib
import json
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from selenium.webdriver.remote.webdriver import WebDriver

import rig
from releases.browser import PAGE_JS, open_page, serve
from releases.prepare import Pair, command_line, prepare

Case = dict[str, Any]
STAGE = (
    PAGE_JS
    + """
const rules = [];
const remember = (list) => { for (const rule of list) {
  if (rule.selectorText) rules.push([rule, rule.selectorText]);
  remember(rule.cssRules || rule.styleSheet?.cssRules || []) } };
for (const sheet of document.styleSheets) try { remember(sheet.cssRules) } catch {}
const observer = new MutationObserver(() => {});
observer.observe(document, {subtree: true, childList: true, attributeOldValue: true});
const target = stage(...arguments), changes = observer.takeRecords().reverse();
observer.disconnect();
window.unstage = () => {
  for (const [rule, text] of rules) if (rule.selectorText != text) rule.selectorText = text;
  for (const c of changes) c.type == 'attributes' ? c.target.setAttribute(c.attributeName, c.oldValue)
    : c.target.insertBefore(c.removedNodes[0], c.nextSibling) };
return target"""
)


def hook(case: Case) -> str:
    return "t" + hashlib.sha256(case["id"].encode()).hexdigest()[:8]


def keys(case: Case) -> list[Any]:
    return [case["key"]] if case["key"] else []


def find(proxy: str, driver: WebDriver, case: Case) -> str | None:
    locator = {"using": "css selector", "value": f'[data-testid="{hook(case)}"]'}
    reply = rig.call(f"{proxy}/session/{driver.session_id}/element", locator)
    assert reply.get("error") in (None, "no such element"), reply
    found: str | None = reply.get(rig.ELEMENT)
    return found


def proposed(upstream: str, driver: WebDriver, home: Path, case: Case) -> list[str]:
    """What the refusal's proposal finds on the live page."""
    offers = [s["proposal"] for s in rig.signals(home) if hook(case) in s["locator"]["value"] and s.get("proposal")]
    url = f"{upstream}/session/{driver.session_id}/elements"
    found = [rig.call(url, {key: offer[key] for key in ("using", "value")}) for offer in offers]
    return [element[rig.ELEMENT] for elements in found for element in elements]


def pages(cases: list[Case]) -> Iterator[tuple[tuple[str, str], Iterator[Case]]]:
    return groupby(cases, lambda case: (case["old_page"], case["new_page"]))


def record(pair: Pair, cases: list[Case], upstream: str, home: Path) -> None:
    with serve(pair.old_dir) as site, rig.proxy(upstream, home, "record") as proxy, rig.browser(proxy) as driver:
        for (page, _), group in pages(cases):
            open_page(driver, site + page)
            for case in group:
                target = driver.execute_script(STAGE, case["old_xpath"], None, keys(case), "old")
                driver.execute_script("arguments[0].dataset.testid = arguments[1]", target, hook(case))
                assert find(proxy, driver, case), f"{case['id']}: not found on the old release"
                driver.execute_script("delete arguments[0].dataset.testid; unstage()", target)


def replay(pair: Pair, cases: list[Case], upstream: str, home: Path) -> Iterator[Case]:
    with serve(pair.new_dir) as site, rig.proxy(upstream, home, "heal") as proxy, rig.browser(proxy) as driver:
        for (old_page, page), group in pages(cases):
            open_page(driver, site + page)
            driver.execute_script("history.replaceState(null, '', arguments[0])", site + old_page)
            started = time.perf_counter()
            rig.call(f"{upstream}/session/{driver.session_id}/screenshot")
            screenshot = time.perf_counter() - started
            for case in group:
                truth = driver.execute_script(STAGE, case["new_xpath"], case["delete_xpath"], keys(case))
                started = time.perf_counter()
                found = find(proxy, driver, case)
                seconds = time.perf_counter() - started
                result = "refused" if not found else "right" if truth and found == truth.id else "wrong"
                if not found and (offered := proposed(upstream, driver, home, case)):
                    result = "proposed" if truth and offered == [truth.id] else "misproposed"
                yield {**case, "result": result, "seconds": seconds, "screenshots": seconds / screenshot}
                driver.execute_script("unstage()")


def baseline_sizes(home: Path) -> list[int]:
    """The bytes of each baseline, with its pictures."""
    baselines = home.glob(".locum/baselines/*/*.json")
    return [sum(part.stat().st_size for part in path.parent.glob(f"{path.stem}.*")) for path in baselines]


def summary(results: list[Case]) -> dict[str, float]:
    kept = Counter(case["result"] for case in results if case["new_xpath"])
    gone = Counter(case["result"] for case in results if not case["new_xpath"])
    cost = sorted(case["screenshots"] for case in results)
    return {
        "kept": kept.total(),
        "healed_right_%": round(100 * kept["right"] / max(kept.total(), 1), 1),
        "healed_wrong_%": round(100 * kept["wrong"] / max(kept.total(), 1), 1),
        "healed_or_proposed_%": round(100 * (kept["right"] + kept["proposed"]) / max(kept.total(), 1), 1),
        "gone": gone.total(),
        "gone_refused_%": round(100 * (gone.total() - gone["wrong"]) / max(gone.total(), 1), 1),
        "gone_with_a_proposal_%": round(100 * gone["misproposed"] / max(gone.total(), 1), 1),
        "cost_p50": round(statistics.median(cost), 1),
        "cost_p95": round(cost[len(cost) * 95 // 100], 1),
    }


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--results", type=Path, help="write every case's result here, as JSON")
    arguments = parser.parse_args()
    results: list[Case] = []
    sizes: list[int] = []
    with rig.chromedriver() as upstream:
        for pair in prepare(arguments.manifest, arguments.cache, arguments.only):
            cases = json.loads((arguments.manifest.parent / f"cases/{pair.id}.json").read_bytes())
            with tempfile.TemporaryDirectory() as home:
                record(pair, cases, upstream, Path(home))
                sizes += baseline_sizes(Path(home))
                scored = list(replay(pair, cases, upstream, Path(home)))
            results += scored
            print(pair.id, json.dumps(summary(scored)), flush=True)
    if arguments.results:
        arguments.results.write_text(json.dumps(results, indent=1))
    print(f"the median baseline is {statistics.median(sizes) / 1000:.1f} kB")
    print(json.dumps(summary(results)))


if __name__ == "__main__":
    main()
