#!/usr/bin/env python3
"""Give `locum operate` a file of goals, and check each test that it writes."""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from selenium.common.exceptions import TimeoutException, WebDriverException
from selenium.webdriver.support.wait import WebDriverWait

import llama
import rig
import upgrades

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
PAGES = {"tool": "goals/tool/index.html", "canvas": "canvas/form.html"}
SERVERS = {
    "django": ("goals/django", "/admin/"),
    "datasette": ("upgrades/datasette", "/"),
    "flask-admin": ("upgrades/flask-admin", "/admin/"),
    "mlflow": ("upgrades/mlflow", "/"),
    "jupyterlab": ("upgrades/jupyterlab", "/lab?reset"),
}
VARIABLES = {"PASSWORD": "plum-orchard-71", "TOKEN": "qa"}


@contextmanager
def application(name: str) -> Iterator[str]:
    if name in PAGES:
        yield (FIXTURES / PAGES[name]).as_uri()
        return
    folder, path = SERVERS.get(name, (f"libraries/{name}", "/"))
    with upgrades.serve(FIXTURES / folder, "new", upgrades.CACHE) as site:
        yield site + path


def without_the_last_step(source: str) -> str:
    lines = source.splitlines()
    last = max(at for at, line in enumerate(lines) if re.match(r"    (?!assert|eventually|driver.switch_to)\S", line))
    return "\n".join(lines[:last] + lines[last + 1 :]).replace("(driver, 20,", "(driver, 6,")


def run(source: str, truth: str, proxy: str) -> tuple[bool, bool]:
    """Whether a written test passes, and whether the goal's truth then holds."""
    names: dict[str, Any] = {}
    exec(source, names)
    (test,) = (value for name, value in names.items() if name.startswith("test_"))
    with rig.browser(proxy) as driver:
        try:
            test(driver)
        except WebDriverException:
            return False, False
        try:
            # What the step has taken away may still be fading.
            WebDriverWait(driver, 2).until(lambda _: driver.execute_script(f"try {{ return {truth} }} catch {{}}"))
        except TimeoutException:
            return True, False
        return True, True


def mistyped(goal: dict[str, Any], home: Path) -> bool:
    """Whether it typed a text that the goal does not call for, also where it then gave up."""
    records = (json.loads(path.read_bytes()) for path in home.glob(".locum/operations/*/steps.json"))
    typed = {step["with"].lower() for record in records for step in record["steps"] if step["does"] == "type"}
    return "typed" in goal and bool(typed - {text.lower() for text in goal["typed"]})


def attempt(goal: dict[str, Any], url: str, home: Path, upstream: str, settings: str, runs: int) -> Counter[str]:
    shutil.rmtree(home / ".locum/operations", ignore_errors=True)
    (home / "test_goal.py").unlink(missing_ok=True)
    home.mkdir(parents=True, exist_ok=True)
    (home / "locum.toml").write_text(settings)
    until = ["--until", goal["until"]] if goal.get("until") else []
    command = [*rig.LOCUM, "operate", url, "--goal", goal["goal"], *until, "--upstream", upstream, "--max-steps", "12"]
    done = subprocess.run([*command, "--output", "test_goal.py"], cwd=home, text=True, capture_output=True)
    counts = Counter(goals=1, asked_a_model="by the model" in done.stderr, mistyped=mistyped(goal, home))
    if done.returncode == 0:
        source = (home / "test_goal.py").read_text()
        with rig.proxy(upstream, home, "off") as proxy:
            results = [run(source, goal["truth"], proxy) for _ in range(runs)]
            passes_broken = runs > 1 and run(without_the_last_step(source), "true", proxy)[0]
        is_true = all(holds for passes, holds in results if passes) and any(holds for _, holds in results)
        counts.update(reached=is_true, falsely_reached=not is_true, passes_broken=passes_broken)
        counts.update(flaky=not all(passes for passes, _ in results))
    print(f"{home.name} {goal['goal']}\n{done.stderr}{dict(+counts)}\n", flush=True)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("goals", type=Path, help="such as fixtures/goals/everyday.json")
    parser.add_argument("--only", type=int, nargs="+", help="only these goals, counting from 1")
    parser.add_argument("--model", help="a SmolLM2 or SmolLM3 model, such as HuggingFaceTB/SmolLM3-3B")
    parser.add_argument("--once", action="store_true", help="run each test once, and not without its last step")
    parser.add_argument("--keep", type=Path, help="keep each goal's test and steps in a numbered folder here")
    arguments = parser.parse_args()
    os.environ.update(VARIABLES)
    # It would send the tests elsewhere.
    os.environ.pop("BASE_URL", None)
    goals = dict(enumerate(json.loads(arguments.goals.read_bytes()), 1))
    chosen = arguments.only or list(goals)
    total: Counter[str] = Counter()
    model = llama.serve(arguments.model) if arguments.model else nullcontext("")
    with tempfile.TemporaryDirectory() as scratch, rig.chromedriver() as upstream, model as settings:
        for app in dict.fromkeys(goals[number]["app"] for number in chosen):
            with application(app) as url:
                for number in (number for number in chosen if goals[number]["app"] == app):
                    home = Path(arguments.keep or scratch, str(number)).resolve()
                    total.update(attempt(goals[number], url, home, upstream, settings, 1 if arguments.once else 3))
    print(json.dumps({key: int(count) for key, count in total.items()}))


if __name__ == "__main__":
    main()
