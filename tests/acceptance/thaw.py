#!/usr/bin/env python3
"""Make the proving ground's scenes again: capture frozen pages, and the tables of scenarios, with today's scripts."""

from __future__ import annotations

import argparse
import subprocess
from pathlib import Path

import rig
from freeze import RELEASES, freeze, frozen_folder
from ground import releases, rows
from ground.camera import ROOT, Camera
from upgrades import CACHE, applications

TABLES = {table.stem: table for table in sorted((Path(__file__).resolve().parent / "scenarios").glob("*.json"))}


def thaw(source: Path) -> Path:
    """The folder with the scenes of an application or a table. Pages that the cache lacks are frozen first."""
    folder, is_table = CACHE / "thawed" / source.stem, source.is_file()
    for release in [] if is_table else RELEASES:
        if not (frozen_folder(source, release) / "steps.json").exists() and not freeze(source, release):
            raise SystemExit(f"{source.name} does not agree with its truth. Mend that, and run freeze.py.")
    with rig.chromedriver() as upstream, rig.browser(upstream) as driver:
        (rows if is_table else releases).thaw(source, Camera(driver, folder))
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these applications and tables")
    names = parser.parse_args().names
    apps = [name for name in names if name not in TABLES]
    tables = [table for name, table in TABLES.items() if name in names or not names]
    folders = [thaw(source) for source in [*tables, *(applications(apps) if apps or not names else [])]]
    subprocess.run(["cargo", "run", "--quiet", "--bin=ground", "--", "pack", *folders], cwd=ROOT, check=True)


if __name__ == "__main__":
    main()
