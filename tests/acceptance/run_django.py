#!/usr/bin/env python3
"""Run Django 4.2's own Selenium tests on a later Django: bare, healed and repaired (see fixtures/django)."""

from __future__ import annotations

import argparse
import difflib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

import rig
from upgrades import CACHE, FIXTURES, install

DATA = FIXTURES / "django"
RELEASES = json.loads((DATA / "releases.json").read_bytes())
RUNTESTS = [str(DATA / "shim.py"), "--selenium=chrome", "--headless", "--parallel=1", "--noinput"]
# A locator counts as the worst that it got on any page.
RESULTS = ["refused", "proposed", "healed"]


def interpreter(given: str | None) -> str:
    """A Python that both releases run on. Each is tried, as a version manager's stub may be on the PATH and not run."""
    for name in [given] if given else ["python3.12", "python3.13"]:
        check = [name, "-c", "import sys; sys.exit(sys.version_info < (3, 12))"]
        if (path := shutil.which(name)) and not subprocess.run(check, capture_output=True, timeout=60).returncode:
            return os.path.abspath(path)
    problem = f"{given} is not one" if given else "neither python3.12 nor python3.13 runs from the PATH"
    raise SystemExit(f"{RELEASES['new']} needs Python 3.12 or later, and {problem}. Name one with --python.")


def environment(release: str, python: str) -> Path:
    """The Python of an environment with this release of Django."""
    # `install` builds on the running interpreter, which may be too old.
    with mock.patch.object(sys, "executable", python):
        return install({"pip": [RELEASES[release], *RELEASES["pip"]], "python": python}, CACHE) / "bin/python"


def download_tests(python: Path) -> Path:
    """The `tests` folder of the old release's sdist."""
    folder = CACHE / str(RELEASES["old"]).replace("==", "-")
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            options = ["-q", "--no-deps", "--no-binary=django", f"--dest={scratch}"]
            subprocess.run([python, "-m", "pip", "download", *options, RELEASES["old"]], check=True, timeout=600)
            subprocess.run(["tar", "xf", next(Path(scratch).glob("*.tar.gz"))], cwd=scratch, check=True)
            next(Path(scratch).glob("*/tests")).rename(folder)
    return folder


def stage(home: Path, source: Path, command: Sequence[str | Path], minutes: float, mode: str = "") -> dict[str, bool]:
    """Run the command in a copy of `source`, unless `home` holds its result, and tell whether each test passed."""
    kept, results, log = home / "stage.json", home / "results.xml", home.with_suffix(".log")
    words = list(map(str, command))
    # A stage that was run again outdates those that started from it.
    inputs = [words, [path.stat().st_mtime_ns for path in source.glob(kept.name)]]
    if not kept.exists() or json.loads(kept.read_bytes())["inputs"] != inputs:
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(source, home, ignore=shutil.ignore_patterns(kept.name, results.name, "__pycache__"))
        variables = {"LOCUM_MODE": mode, "LOCUM_DIR": str(home / ".locum"), "SE_OFFLINE": "true"}
        variables = {**os.environ, **variables, "SE_AVOID_STATS": "true"}
        started = time.monotonic()
        with log.open("w") as output:
            process = subprocess.Popen(
                words,
                cwd=home,
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            code = process.wait(60 * minutes)
        except subprocess.TimeoutExpired:
            raise SystemExit(f"The stage {home.name} took over {minutes:g} minutes:\n{tail(log)}") from None
        finally:
            for request in (signal.SIGTERM, signal.SIGKILL):
                with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                    os.killpg(process.pid, request)
                    process.wait(15)
        if code not in (0, 1) or not results.exists():
            raise SystemExit(f"The stage {home.name} exited {code}:\n{tail(log)}")
        cases = ElementTree.parse(results).iter("testcase")
        passed = {"{classname}.{name}".format_map(case.attrib): len(case) == 0 for case in cases}
        if any("_FailedTest" in name for name in passed):
            raise SystemExit(f"The stage {home.name} could not import its tests:\n{tail(log)}")
        kept.write_text(json.dumps({"inputs": inputs, "seconds": round(time.monotonic() - started), "passed": passed}))
    result = json.loads(kept.read_bytes())
    print(f"{home.name}: {len(result['passed'])} tests in {result['seconds']} s", flush=True)
    return dict(result["passed"])


def tail(log: Path) -> str:
    return log.read_text(errors="replace")[-2000:]


def passing(outcomes: dict[str, bool]) -> set[str]:
    return {name for name, passed in outcomes.items() if passed}


def locators(home: Path) -> dict[tuple[str, str], str]:
    """What locum made of each locator that it gave a signal."""
    results: dict[tuple[str, str], str] = {}
    for found in rig.signals(home):
        if found["outcome"] != "drifted":
            result = "healed" if found["outcome"] == "healed" else "proposed" if found.get("proposal") else "refused"
            locator = (found["locator"]["using"], found["locator"]["value"])
            results[locator] = min(result, results.get(locator, result), key=RESULTS.index)
    return results


def changed_lines(before: Path, after: Path) -> int:
    count = 0
    for path in before.rglob("*.py"):
        old, new = path.read_bytes().splitlines(), (after / path.relative_to(before)).read_bytes().splitlines()
        if old != new:
            edits = difflib.SequenceMatcher(None, old, new).get_opcodes()
            count += sum(max(b - a, d - c) for kind, a, b, c, d in edits if kind != "equal")
    return count


def measure(folder: Path, python: str, labels: list[str], minutes: float) -> dict[str, int]:
    old, new = environment("old", python), environment("new", python)
    suite, recording = download_tests(old), folder / "recorded"
    run = [*rig.LOCUM, "run", "--"]
    recorded = stage(recording, suite, [*run, old, *RUNTESTS, *labels], minutes, "record")
    sound = passing(recorded)
    if not sound:
        raise SystemExit(f"No test passed on {RELEASES['old']}:\n{tail(recording.with_suffix('.log'))}")
    broken = sound - passing(stage(folder / "bare", suite, [new, *RUNTESTS, *sorted(sound)], minutes))
    if not broken:
        raise SystemExit(f"No test fails on {RELEASES['new']}, so there is nothing to heal.")

    tests: list[str | Path] = [new, *RUNTESTS, *sorted(broken)]
    green = passing(stage(folder / "healed", recording, [*run, *tests], minutes))
    repair = [*rig.LOCUM, "repair", "--write", "--junit", "results.xml", "--"]
    stage(folder / "repair", recording, [*repair, *tests], 3 * minutes)
    repaired = passing(stage(folder / "repaired", folder / "repair", tests, minutes))

    truth = json.loads((DATA / "truth.json").read_bytes())
    mendable = {name for entry in truth for name, alone in entry["tests"].items() if alone} & broken
    for name in sorted(broken):
        marks = {"mendable": mendable, "green": green, "repaired": repaired}
        print(f"  {name}: {', '.join(mark for mark, names in marks.items() if name in names) or 'fails'}")
    results = locators(folder / "healed")
    known = {tuple(entry["was"]) for entry in truth}
    for locator in sorted(known | results.keys()):
        remark = "" if locator in known else "  (not in the truth)"
        print(f"  {results.get(locator, 'no signal'):11}{locator[1]}{remark}")
    return {
        "tests": len(recorded),
        "pass_on_old": len(sound),
        "fail_on_new": len(broken),
        "mendable": len(mendable),
        "green": len(green & mendable),
        "repaired": len(repaired & mendable),
        "passes_but_should_not": len((green | repaired) - mendable),
        **{result: list(results.values()).count(result) for result in reversed(RESULTS)},
        "lines_changed": changed_lines(suite, folder / "repair"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", nargs="*", default=RELEASES["modules"], help="only these tests, as in runtests.py")
    parser.add_argument("--python", help="Python 3.12 or later; the default is python3.12 or python3.13")
    parser.add_argument("--keep", type=Path, help="keep each stage here, and reuse those that are finished")
    parser.add_argument("--minutes", type=float, default=30, help="a stage's limit; the repair gets three times that")
    arguments = parser.parse_args()
    python = interpreter(arguments.python)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(arguments.keep or scratch).resolve()
        print(json.dumps(measure(folder, python, arguments.labels, arguments.minutes)))


if __name__ == "__main__":
    main()
