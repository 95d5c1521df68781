#!/usr/bin/env python3
"""Start `locum tune` from bad weights, and score its result on applications that it never saw.

Every pair first heals under the defaults. On the pairs to fit, each heal is accepted or rejected by
the corpus's truth, as a user would. The held-out pairs then heal in the browser again: under the bad
weights, and under what `locum tune --write` made of them.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import rig
from releases.prepare import Pair, command_line, prepare
from run_releases import Case, hook, record, replay, summary

BAD = """
[strategies]
pixel.weight = 0.1
template.weight = 0.1
ocr.weight = 0.1
lcs.weight = 0.4
lcs.parts = { name = 0.2, attributes = 0.5, context = 6, path = 6 }
lcs.attributes = { position = 6, class = 6, href = 0.1, name = 0.1 }
"""


def locum(home: Path, *arguments: str) -> str:
    environment = {**os.environ, "LOCUM_DIR": str(home / ".locum")}
    command = [*rig.LOCUM, *arguments]
    done = subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"locum {arguments[0]} exited {done.returncode}: {done.stderr.strip()}")
    return done.stdout


def judge(home: Path, results: list[Case]) -> None:
    ids = {signal["locator"]["value"]: signal["id"] for signal in rig.signals(home)}
    for verdict, result in [("accept", "right"), ("reject", "wrong")]:
        if judged := [ids[f'[data-testid="{hook(case)}"]'] for case in results if case["result"] == result]:
            locum(home, verdict, *judged)


def show(name: str, results: list[Case]) -> None:
    counts = {result: sum(case["result"] == result for case in results) for result in ("right", "wrong")}
    totals = {key: value for key, value in summary(results).items() if not key.startswith("cost")}
    print(name, json.dumps({**counts, **totals}), flush=True)


def measure(pairs: list[tuple[Pair, list[Case]]], held_out_apps: list[str], work: Path) -> None:
    held_out = [(pair, cases) for pair, cases in pairs if pair.app in held_out_apps]
    project = work / "project"
    project.mkdir(parents=True)
    defaults: list[Case] = []
    with rig.chromedriver() as upstream:
        for pair, cases in pairs:
            home = work / pair.id
            home.mkdir()
            record(pair, cases, upstream, home)
            results = list(replay(pair, cases, upstream, home))
            if pair.app in held_out_apps:
                defaults += results
            else:
                judge(home, results)
                shutil.copytree(home / ".locum/reviews", project / ".locum/reviews", dirs_exist_ok=True)
        show("defaults", defaults)

        (project / "locum.toml").write_text(BAD)
        started = time.perf_counter()
        print(locum(project, "tune", "--write"), f"in {time.perf_counter() - started:.0f} s", flush=True)
        for name, settings in [("bad", BAD), ("tuned", (project / "locum.toml").read_text())]:
            results = []
            for pair, cases in held_out:
                (work / pair.id / "locum.toml").write_text(settings)
                results += replay(pair, cases, upstream, work / pair.id)
            show(name, results)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--held-out", nargs="+", default=["django-admin", "quill"], metavar="APP")
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it there")
    arguments = parser.parse_args()
    pairs = [
        (pair, json.loads((arguments.manifest.parent / f"cases/{pair.id}.json").read_bytes()))
        for pair in prepare(arguments.manifest, arguments.cache, arguments.only)
    ]
    if {pair.app in arguments.held_out for pair, _ in pairs} != {True, False}:
        parser.error("there must be pairs to fit on, and pairs to hold out")
    with tempfile.TemporaryDirectory() as work:
        measure(pairs, arguments.held_out, (arguments.keep or Path(work)).resolve())


if __name__ == "__main__":
    main()
