#!/usr/bin/env python3
"""Install and serve a release of an application, and run its suite. As a command, it serves one until it is stopped."""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import rig

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
CACHE = Path.home() / ".cache/locum-upgrades"
PYTEST = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider"]
# npm takes nothing newer, which pins the packages that a release does not name.
NPM_DATE = "2026-12-31"


def applications(names: list[str]) -> list[Path]:
    """The folders of the applications with these names, or of all."""
    found = {truth.parent.name: truth.parent for truth in sorted(FIXTURES.glob("*/*/truth.json"))}
    if unknown := set(names) - set(found):
        raise SystemExit(f"There is no application {', '.join(sorted(unknown))}. They are: {', '.join(found)}")
    return [folder for name, folder in found.items() if name in names or not names]


def install(release: dict[str, Any], cache: Path) -> Path:
    """An environment with this release's `pip`, `npm` or `conda` packages, and their programs in `bin`."""
    folder = cache / hashlib.sha256(json.dumps(release).encode()).hexdigest()[:12]
    if not (folder / "ready").exists():
        shutil.rmtree(folder, ignore_errors=True)
        if "conda" in release:
            subprocess.run(
                ["micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", *release["conda"]], check=True
            )
        elif "npm" in release:
            options = ["--silent", "--ignore-scripts", "--legacy-peer-deps", f"--before={NPM_DATE}"]
            subprocess.run(["npm", "install", *options, "--prefix", folder, *release["npm"]], check=True)
            (folder / "bin").symlink_to("node_modules/.bin")
        else:
            subprocess.run([sys.executable, "-m", "venv", folder], check=True)
            subprocess.run([folder / "bin/pip", "install", "-q", "--no-compile", *release["pip"]], check=True)
        (folder / "ready").touch()
    return folder


@contextmanager
def serve(app: Path, release: str, cache: Path) -> Iterator[str]:
    """Run the application's `serve` script on a fresh state, and yield its address."""
    manifest, port = json.loads((app / "app.json").read_bytes()), rig.free_port()
    packages = install(manifest[release], cache)
    variables = {"PATH": f"{packages}/bin:{os.environ['PATH']}", "NODE_PATH": f"{packages}/node_modules"}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as state, tempfile.TemporaryFile() as log:
        server = subprocess.Popen(
            ["bash", app / "serve", release, str(port)],
            cwd=state,
            env={**os.environ, **variables},
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            deadline = time.monotonic() + 300
            while True:
                try:
                    urllib.request.urlopen(f"http://127.0.0.1:{port}{manifest['ready']}", timeout=5).close()
                    break
                except OSError:
                    if server.poll() is not None or time.monotonic() > deadline:
                        log.seek(0)
                        raise RuntimeError(f"{app.name} did not start:\n{log.read()[-2000:].decode()}") from None
                    time.sleep(0.5)
            yield f"http://127.0.0.1:{port}"
        finally:
            # Ask first, so that the server can end what it started in other process groups.
            for request in (signal.SIGTERM, signal.SIGKILL):
                with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                    os.killpg(server.pid, request)
                    server.wait(15)


def pytest(home: Path, label: str, *arguments: str, **variables: str) -> dict[str, str]:
    """Whether each test "passed", was "helped" to pass, or "failed". The output goes to LABEL.log in `home`."""
    with (home / f"{label}.log").open("w") as log:
        command = [*PYTEST, f"--junitxml={label}.xml", *arguments]
        done = subprocess.run(command, cwd=home, env={**os.environ, **variables}, stdout=log, stderr=log, check=False)
    if done.returncode not in (0, 1, 5) or not (home / f"{label}.xml").exists():
        raise RuntimeError(f"pytest exited {done.returncode}:\n{(home / f'{label}.log').read_text()[-2000:]}")
    outcomes = {}
    for case in ElementTree.parse(home / f"{label}.xml").iter("testcase"):
        failed = any(part.tag in ("failure", "error", "skipped") for part in case)
        helped = case.find("properties/property[@name='helped']") is not None
        outcomes["{classname}.{name}".format_map(case.attrib)] = (
            "failed" if failed else "helped" if helped else "passed"
        )
    return outcomes


def afresh(home: Path, app: Path, recording: Path | None = None) -> Path:
    """A new copy of the suite, with a copy of the recording, so that no run learns from an earlier one."""
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(app / "suite", home)
    if recording:
        shutil.copytree(recording / ".locum", home / ".locum")
    return home


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the application's, such as fixtures/upgrades/wagtail")
    parser.add_argument("release", choices=["old", "new"])
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with serve(arguments.folder.resolve(), arguments.release, CACHE) as site, suppress(KeyboardInterrupt):
        print(site, flush=True)
        signal.pause()


if __name__ == "__main__":
    main()
