#!/usr/bin/env python3
"""Run each example as its comment tells a user to. `scripts/test examples` installs what they need."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import rig

ROOT = Path(__file__).resolve().parents[2]
# Each command, and how its report must show a broken locator and its place.
SUITES = {
    "python": (["pytest", "--quiet", "test_shop.py"], r'\[id="checkout"\]\n.*?at +test_shop.py:\d+'),
    "javascript": (["npm", "test"], r'\[id="checkout"\]\n.*?at +shop.test.mjs:\d+'),
    "webdriverio": (["npm", "test"], r"#checkout\n.*?at +shop.e2e.js:\d+"),
    "robot": (["robot", "--quiet", "shop.robot"], r"id:checkout\n.*?at +shop.resource:\d+"),
}


def heals_and_is_fixed(name: str, command: list[str], shown: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        home, example = Path(scratch, "examples", name), ROOT / "examples" / name
        shutil.copytree(example, home, ignore=shutil.ignore_patterns("node_modules", ".locum"))
        (home / "node_modules").symlink_to(example / "node_modules")
        Path(scratch, "fixtures").symlink_to(ROOT / "fixtures")

        def locum(*arguments: str, **variables: str) -> str:
            environment = os.environ | variables
            done = subprocess.run(
                [*rig.LOCUM, *arguments], cwd=home, env=environment, text=True, stdout=subprocess.PIPE
            )
            assert done.returncode == 0, f"{name}: locum {arguments} failed:\n{done.stdout}"
            return done.stdout

        locum("run", "--", *command, SHOP_RELEASE="old")
        report = locum("run", "--", *command, SHOP_RELEASE="new")
        assert re.search(f"healed +\\*?{shown}", report, re.DOTALL), f"{name}: the report is not as expected:\n{report}"
        locum("fix", "--write")
        locum("run", "--", *command, SHOP_RELEASE="new", LOCUM_MODE="strict")
        assert rig.signals(home) == [], f"{name}: a locator is still broken"


def webdriverio_runs_as_without_locum() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        home, example = Path(scratch, "tests/acceptance"), ROOT / "examples/webdriverio"
        shutil.copytree(example, home, ignore=shutil.ignore_patterns("node_modules", ".locum"))
        shutil.copy(Path(__file__).with_name("webdriverio.e2e.js"), home / "shop.e2e.js")
        (home / "node_modules").symlink_to(example / "node_modules")
        Path(scratch, "fixtures").symlink_to(ROOT / "fixtures")
        subprocess.run([*rig.LOCUM, "run", "--", "npm", "test"], cwd=home, check=True)


def clicks_the_canvas() -> None:
    example = Path(rig.LOCUM[0]).parent / "examples/canvas"
    with rig.chromedriver() as url:
        hits = json.loads(subprocess.check_output([example, url, ROOT / "fixtures/canvas"]))
    assert hits == ["Save as", "Edit Invoice 1043", "bin"], hits


if __name__ == "__main__":
    for name, (command, shown) in SUITES.items():
        heals_and_is_fixed(name, command, shown)
    webdriverio_runs_as_without_locum()
    clicks_the_canvas()
