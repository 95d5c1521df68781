#!/usr/bin/env python3
"""Run Playwright suites across real upgrades (see fixtures/playwright), or time them beside the bare ones."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from xml.etree import ElementTree

import rig
from upgrades import CACHE, FIXTURES, PYTEST, afresh, serve

CLIENTS = FIXTURES.parent / "target/tools/playwright"


def run(home: Path, site: str, label: str, *locum: str, mode: str = "heal") -> set[str]:
    """The tests that pass. With `locum`, the suite runs under that command. The output goes to LABEL.log."""
    environment = {
        "CHROME_PATH": str(shutil.which("chromium")),
        **os.environ,
        "BASE_URL": site,
        "LOCUM_MODE": mode,
        "PYTHONPATH": str(CLIENTS / "python-new"),
        "PLAYWRIGHT_JUNIT_OUTPUT_FILE": "results.xml",
    }
    suite = [*PYTEST, "--junitxml=results.xml"]
    if (home / "playwright.config.ts").exists():
        suite = ["node_modules/.bin/playwright", "test", "--reporter=list,junit"]
        if not (home / "node_modules").exists():
            (home / "node_modules").symlink_to(CLIENTS / "node-new/node_modules")
    with (home / f"{label}.log").open("w") as log:
        command = [*rig.LOCUM, *locum, "--", *suite] if locum else suite
        subprocess.run(command, cwd=home, env=environment, stdout=log, stderr=log, check=False)
    cases = ElementTree.parse(home / "results.xml").iter("testcase")
    passed = (case for case in cases if not any(part.tag in ("failure", "error", "skipped") for part in case))
    return {"{classname} {name}".format_map(case.attrib) for case in passed}


def measure(suites: Path, folder: Path, rounds: int) -> dict[str, float]:
    app, recording = FIXTURES / "upgrades" / suites.name, folder / "recorded"
    if not recording.exists():
        with serve(app, "old", CACHE) as site:
            run(afresh(recording, suites), site, "record", "run", mode="record")
    if rounds:
        return timed(app, afresh(folder / "timed", suites, recording), rounds)
    with serve(app, "new", CACHE) as site:
        if not (folder / "mendable.json").exists():
            mended = afresh(folder / "mended", suites)
            subprocess.run(["patch", "-sp1", "--input", suites / "mended.diff"], cwd=mended, check=True)
            (folder / "mendable.json").write_text(json.dumps(sorted(run(mended, site, "bare"))))
        mendable = set(json.loads((folder / "mendable.json").read_bytes()))
        home = afresh(folder / "repaired", suites, recording)
        run(home, site, "repair", "repair", "--write")
        passed = run(home, site, "bare")
    subprocess.run(["diff", "-ru0", "-x.*", "-x*.log", "-x__pycache__", suites / "suite", home], check=False)
    return {
        "mendable": len(mendable),
        "repaired": len(passed & mendable),
        "passes_but_should_not": len(passed - mendable),
    }


def timed(app: Path, home: Path, rounds: int) -> dict[str, float]:
    """The two take turns at going first."""
    seconds: dict[bool, list[float]] = {False: [], True: []}
    with serve(app, "old", CACHE) as site:
        expected = run(home, site, "bare")
        for has_locum in [at % 4 in (1, 2) for at in range(2 * rounds)]:
            started = time.monotonic()
            assert run(home, site, "timed", *["run"] * has_locum) == expected
            seconds[has_locum].append(time.monotonic() - started)
    bare, with_locum = (statistics.median(times) for times in seconds.values())
    noise = max(seconds[False]) / min(seconds[False])
    return {"bare_seconds": round(bare, 1), "green_flow": round(with_locum / bare, 3), "noise": round(noise, 3)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="*", help="only these applications")
    parser.add_argument("--speed", type=int, default=0, metavar="ROUNDS", help="time the passing suite this often")
    parser.add_argument("--keep", type=Path, help="keep suites, logs and .locum here; APP/recorded in it is reused")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for diff in sorted(FIXTURES.glob("playwright/*/mended.diff")):
            if diff.parent.name in arguments.apps or not arguments.apps:
                folder = Path(arguments.keep or scratch).resolve() / diff.parent.name
                print(diff.parent.name, json.dumps(measure(diff.parent, folder, arguments.speed)), flush=True)


if __name__ == "__main__":
    main()
