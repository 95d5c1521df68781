#!/usr/bin/env python3
"""Time `locum proxy` against the bare driver. Every figure is a ratio from one browser, taken in turns."""

from __future__ import annotations

import argparse
import json
import math
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import rig
from trial import FRAME

FIELDS = ["Name", "Street", "City", "Postcode", "Phone", "Company"]
ACTIONS = ["Validate", "Preview", "Export", "Archive"]
HOOKS = [f"#old-{name}" for name in FIELDS + ACTIONS]


def page(rows: int, key: str = "old", actions: list[str] = ACTIONS) -> str:
    """A form above a table with ten elements a row."""
    fields = "".join(f"<label>{name} <input id={key}-{name}></label>" for name in FIELDS)
    buttons = "".join(
        f"<button id={key}-{name} onclick='note.textContent = \"{name} done\"'>{name}</button>" for name in actions
    )
    table = "".join(
        f"<tr><td><input type=checkbox></td><td><a href=/orders/{row}>Order {row}</a></td>"
        f"<td><span class=badge>Open</span></td><td>{row * 7 % 90}.50</td><td><button>Edit</button></td></tr>"
        for row in range(rows)
    )
    return FRAME % f"<h1>Orders</h1>{fields}<p>{buttons}</p><p id=note>Ready</p><table>{table}</table>"


@dataclass
class Client:
    """Raw commands to one session, sent either straight to the driver or through the proxy."""

    url: str

    def __call__(self, path: str, body: Any = None) -> Any:
        return rig.call(self.url + path, body)

    def find(self, selector: str) -> str | None:
        found: str | None = self("/element", {"using": "css selector", "value": selector}).get(rig.ELEMENT)
        return found

    def expect(self, selector: str, found: bool = True) -> None:
        assert bool(self.find(selector)) == found, f"{selector}: found should be {found}"

    def flow(self, address: str) -> None:
        """Open a page, fill six fields, press four buttons, read the result of each, and leave."""
        self("/url", {"url": address})
        for name in FIELDS:
            self(f"/element/{self.find(f'#old-{name}')}/value", {"text": "Sample text"})
        for name in ACTIONS:
            self(f"/element/{self.find(f'#old-{name}')}/click", {})
            assert self(f"/element/{self.find('#note')}/text") == f"{name} done"
        self("/url", {"url": "about:blank"})


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


@contextmanager
def clients(upstream: str, home: Path, mode: str) -> Iterator[tuple[Client, Client]]:
    with rig.proxy(upstream, home, mode) as proxy, rig.browser(proxy) as driver:
        yield Client(f"{upstream}/session/{driver.session_id}"), Client(f"{proxy}/session/{driver.session_id}")


def one_round(site: rig.Site, upstream: str, rows: int) -> dict[str, float]:
    ratios: dict[str, float] = {}
    site.pages = {"/": page(rows)}
    with tempfile.TemporaryDirectory() as home:
        for figure, mode in (("recording_flow", "record"), ("green_flow", "heal")):
            with clients(upstream, Path(home), mode) as (bare, through):
                bare.flow(site.url)
                before, ours, after = (seconds(client.flow, site.url) for client in (bare, through, bare))
                ratios |= {figure: 2 * ours / (before + after), "noise": after / before}
        with clients(upstream, Path(home), "heal") as (bare, through):
            return ratios | broken(site, bare, through, rows)


def broken(site: rig.Site, bare: Client, through: Client, rows: int) -> dict[str, float]:
    """Every id is new, and the last button is gone."""

    def median(work: Callable[..., Any], *arguments: Any) -> float:
        return statistics.median(seconds(work, *arguments) for _ in range(7))

    site.pages = {"/": page(rows, "new", ACTIONS[:-1])}
    through("/url", {"url": site.url})
    screenshot = median(bare, "/screenshot")
    heals = []
    for hook in HOOKS[:-1]:
        through("/url", {"url": site.url})
        heals.append(seconds(through.expect, hook))
        assert through.find(hook) == bare.find(hook.replace("old", "new")), f"WRONG ELEMENT for {hook}"
    miss = math.inf  # stands where the removed button is healed to another
    if not through.find(HOOKS[-1]):
        miss = median(through.expect, HOOKS[-1], False) / median(bare.expect, HOOKS[-1], False)
    return {
        "first_heal": statistics.median(heals) / screenshot,
        "repeated_heal": median(through.expect, HOOKS[0]) / median(bare.expect, "#new-Name"),
        "repeated_miss": miss,
    }


def long_list(site: rig.Site, upstream: str, links: int) -> dict[str, float]:
    site.pages = {"/": FRAME % "".join(f"<p><a href=/orders/{row}>Order {row}</a></p>" for row in range(links))}

    def find_all(client: Client) -> None:
        assert len(client("/elements", {"using": "css selector", "value": "main a"})) == links

    def on_a_fresh_page(client: Client) -> float:
        client("/url", {"url": site.url})
        return seconds(find_all, client)

    with tempfile.TemporaryDirectory() as home, clients(upstream, Path(home), "record") as (bare, through):
        before, ours, after = (on_a_fresh_page(client) for client in (bare, through, bare))
    return {"recording_list": 2 * ours / (before + after), "noise": after / before}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100, help="table rows, ten elements each")
    parser.add_argument("--links", type=int, help="time only the recording of a list of this many links")
    parser.add_argument("--rounds", type=int, default=11)
    arguments = parser.parse_args()
    site = rig.Site()
    measure, size = (long_list, arguments.links) if arguments.links else (one_round, arguments.rows)
    with rig.chromedriver() as upstream:
        rounds = [measure(site, upstream, size) for _ in range(arguments.rounds)]
    figures = {name: [ratios[name] for ratios in rounds] for name in rounds[0]}
    for name, values in figures.items():
        print(f"{name:15} {min(values):6.2f} to {max(values):6.2f}")
    print(json.dumps({name: round(statistics.median(values), 2) for name, values in figures.items()}))


if __name__ == "__main__":
    main()
