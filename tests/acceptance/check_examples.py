#!/usr/bin/env python3
"""Run each example as its comment tells a user to. `scripts/test examples` installs what they need."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

import rig

ROOT = Path(__file__).resolve().parents[2]
SUITES = {"python": ["pytest", "--quiet", "-p", "no:cacheprovider"], "javascript": ["npm", "test"]}


def heals(language: str, command: list[str]) -> None:
    with tempfile.TemporaryDirectory() as home:
        for release in ["old", "new"]:
            settings = {"LOCUM_DIR": f"{home}/.locum", "LOCUM_RUN": release, "SHOP_RELEASE": release}
            folder = ROOT / "examples" / language
            run = [*rig.LOCUM, "run", "--", *command]
            printed = subprocess.check_output(run, cwd=folder, env=os.environ | settings, text=True)
        (signal,) = rig.signals(Path(home))
    assert signal["outcome"] == "healed" and "checkout" in signal["tests"][0], signal
    assert re.search(r"at +\S*shop\S*:\d+", printed), f"the report does not say where the locator is:\n{printed}"


def clicks_the_canvas() -> None:
    example = Path(rig.LOCUM[0]).parent / "examples/canvas"
    with rig.chromedriver() as url:
        hits = json.loads(subprocess.check_output([example, url, ROOT / "fixtures/canvas"]))
    assert hits == ["Save as", "Edit Invoice 1043", "bin"], hits


if __name__ == "__main__":
    for language, command in SUITES.items():
        heals(language, command)
    clicks_the_canvas()
