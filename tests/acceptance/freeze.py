#!/usr/bin/env python3
"""Run suites with no locum, and keep each step with its page. It also checks a suite against its truth."""

from __future__ import annotations

import argparse
import json
import shutil
from pathlib import Path
from typing import Any

import rig
from upgrades import CACHE, afresh, applications, pytest, serve

HERE = Path(__file__).resolve().parent
RELEASES = ["old", "new"]


def frozen_folder(app: Path, release: str) -> Path:
    """Frozen pages hold others' code, so they stay out of the repository."""
    return CACHE / "frozen" / app.name / release


def freeze(app: Path, release: str, only: str = "") -> bool:
    """Whether the suite and the truth are in order. A run of only some tests is kept apart from the whole."""
    folder = frozen_folder(app, f"{release}-part" if only else release)
    truth = json.loads((app / "truth.json").read_bytes()) if release == "new" else []
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "files").mkdir(parents=True)
    home = afresh(folder / "suite", app)
    variables = {"PYTHONPATH": str(HERE), "FREEZER_FOLDER": str(folder), "FREEZER_TRUTH": json.dumps(truth)}
    with rig.chromedriver() as upstream, serve(app, release, CACHE) as site:
        arguments = ["-k", only, "-p", "ground.freezer"]
        outcomes = pytest(home, "freeze", *arguments, BASE_URL=site, LOCUM_URL=upstream, **variables)
    steps = json.loads((folder / "steps.json").read_bytes())
    failed = [name.rsplit(".", 1)[1] for name, outcome in outcomes.items() if outcome == "failed"]
    finds = [step for step in steps if step["do"] == "find"]
    found = {tuple(step["locator"]) for step in finds if step["found"]}
    broken = {tuple(step["locator"]) for step in finds if step["found"] and step["broken"]}
    unproved = [entry["was"] for entry in truth if entry["now"] and tuple(entry["was"]) not in broken and not only]

    print(f"{app.name} {release}: {len(outcomes) - len(failed)} of {len(outcomes)} tests pass;", end=" ")
    print(f"{len(found)} locators found an element, and {len(broken)} of them needed the truth")
    for test in failed:
        print(f"  failed     {test}, whose last find was {last_find(finds, test)}")
    for locator in unproved:
        print(f"  {'not broken' if tuple(locator) in found else 'unreached '} {locator[1]}")
    if failed:
        print(f"  The log is {home}/freeze.log. Each failed test's last page is in {folder}, as HTML and PNG.")
    return not unproved and (release == "new" or not failed)


def last_find(finds: list[dict[str, Any]], test: str) -> str:
    own = [step for step in finds if step["test"].endswith(f"::{test}")]
    return f"{json.dumps(own[-1]['locator'])}, which found {len(own[-1]['found'])}" if own else "none"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="*", help="only these applications")
    parser.add_argument("--release", choices=RELEASES, help="only this release")
    parser.add_argument("-k", default="", metavar="EXPRESSION", help="only these tests, as in pytest")
    arguments = parser.parse_args()
    releases = [arguments.release] if arguments.release else RELEASES
    in_order = [freeze(app, release, arguments.k) for app in applications(arguments.apps) for release in releases]
    raise SystemExit(not all(in_order))


if __name__ == "__main__":
    main()
