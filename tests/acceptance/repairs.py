"""Measures `locum repair` for run_upgrades.py: alone, with verdicts, and on a broken application."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import rig
from upgrades import PYTEST, afresh, pytest, serve

Locator = tuple[str, str]


def pair(locator: dict[str, str] | None) -> Locator | None:
    return (locator["using"], locator["value"]) if locator else None


@dataclass
class Repairs:
    """`folder` holds the recording, and the run in which the referee judged each find."""

    app: Path
    folder: Path
    cache: Path
    upstream: str
    only: str
    mendable: set[str]

    def __post_init__(self) -> None:
        self.truth = {tuple(entry["was"]): entry["now"] for entry in json.loads((self.app / "truth.json").read_bytes())}
        self.notes = [json.loads(line) for line in (self.folder / "healed/referee.jsonl").read_text().splitlines()]

    def repair(self, home: Path, label: str, **variables: str) -> dict[str, Any]:
        command = [*rig.LOCUM, "repair", "--write", "--format", "json", "--upstream", self.upstream, "--"]
        with serve(self.app, "new", self.cache) as site, (home / f"{label}.log").open("w") as log:
            environment, started = {**os.environ, **variables, "BASE_URL": site}, time.monotonic()
            suite = [*PYTEST, "-k", self.only]
            done = subprocess.run([*command, *suite], cwd=home, env=environment, stdout=subprocess.PIPE, stderr=log)
            seconds = round(time.monotonic() - started)
        (home / f"{label}.json").write_bytes(done.stdout)
        return dict(json.loads(done.stdout), seconds=seconds)

    def outcomes(self, home: Path, label: str, **variables: str) -> dict[str, str]:
        """Those of the suite without locum."""
        with serve(self.app, "new", self.cache) as site:
            return pytest(home, label, "-k", self.only, BASE_URL=site, LOCUM_URL=self.upstream, **variables)

    def passed(self, home: Path, label: str, **variables: str) -> set[str]:
        return {name for name, outcome in self.outcomes(home, label, **variables).items() if outcome == "passed"}

    def alone(self) -> Counter[str]:
        home = afresh(self.folder / "repaired", self.app, self.folder / "recorded")
        seconds, passed = self.repair(home, "repair")["seconds"], self.passed(home, "bare")
        cases = list(ElementTree.parse(home / "bare.xml").iter("testcase"))
        times = [float(case.attrib["time"]) for case in cases if "{classname}.{name}".format_map(case.attrib) in passed]
        return Counter(
            repaired=len(passed & self.mendable),
            passes_but_should_not=len(passed - self.mendable),
            repair_seconds=seconds,
            # A test that fails waits for its element, so it counts as a passing one of mean length.
            passing_seconds=round(sum(times) / max(len(times), 1) * len(cases)),
        )

    def with_verdicts(self) -> Counter[str]:
        """A person accepts each right proposal, and names each other element. Call it after `alone`."""
        home = self.folder / "judged"
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(self.folder / "repaired", home)
        lists = json.loads((home / "repair.json").read_bytes())
        proposed = {tuple(note["locator"]) for note in self.notes if note["result"] == "proposed"}
        offers = {(pair(one["locator"]), pair(one.get("proposal"))) for one in rig.signals(self.folder / "healed")}
        items = [
            item for item in lists["needs_review"] + lists["not_found"] if self.truth.get(pair(item["locator"]) or ())
        ]
        for item in items:
            was, offer = pair(item["locator"]), pair(item["replacement"])
            is_right = offer and was in proposed and (was, offer) in offers
            named = [] if is_right else ["--use", "=".join(self.truth[was or ()])]
            subprocess.run([*rig.LOCUM, "accept", item["id"], *named], cwd=home, capture_output=True, check=True)
        if items:
            self.repair(home, "repair")
        passed = self.passed(home, "bare")
        return Counter(
            verdicts=len(items),
            repaired_with_verdicts=len(passed & self.mendable),
            passes_but_should_not=len(passed - self.mendable),
        )

    def with_faults(self) -> Counter[str]:
        """Each test's last broken locator leads to a fault. Call it after `with_verdicts`."""
        last = {note["test"]: self.truth.get(tuple(note["locator"])) for note in self.notes}
        targets = {test: [now, at % 2 == 0] for at, (test, now) in enumerate(last.items()) if now}
        (self.folder / "targets.json").write_text(json.dumps(targets))
        saboteur = {
            "PYTHONPATH": str(Path(__file__).resolve().parent),
            "PYTEST_ADDOPTS": "-p saboteur",
            "SABOTEUR_UPSTREAM": self.upstream,
            "SABOTEUR_TARGETS": str(self.folder / "targets.json"),
        }
        # A try is a test that fails for its fault, with locators that are right.
        mended = self.outcomes(self.folder / "judged", "sabotaged", **saboteur)
        tries = {name for name, outcome in mended.items() if outcome == "failed"} & self.mendable
        home = afresh(self.folder / "sabotaged", self.app, self.folder / "recorded")
        self.repair(home, "repair", **saboteur)
        hidden = self.passed(home, "bare", **saboteur) & tries
        for name in sorted(hidden):
            print(f"  fault hidden {name}")
        return Counter(faults=len(tries), faults_hidden=len(hidden))
