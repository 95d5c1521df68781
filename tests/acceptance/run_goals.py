#!/usr/bin/env python3
"""Give `locum operate` the goals of fixtures/goals, and check each test that it writes."""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from selenium.common.exceptions import WebDriverException

import llama
import rig
import upgrades

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
PAGES = {"tool": "goals/tool/index.html", "canvas": "canvas/form.html"}
SERVERS = {
    "django": ("goals/django", "/admin/"),
    "mlflow": ("upgrades/mlflow", "/"),
    "jupyterlab": ("upgrades/jupyterlab", "/lab?reset"),
}
VARIABLES = {"PASSWORD": "plum-orchard-71", "TOKEN": "qa"}


@contextmanager
def application(name: str) -> Iterator[str]:
    if name in PAGES:
        yield (FIXTURES / PAGES[name]).as_uri()
        return
    folder, path = SERVERS[name]
    with upgrades.serve(FIXTURES / folder, "new", upgrades.CACHE) as site:
        yield site + path


def without_the_last_step(source: str) -> str:
    lines = source.splitlines()
    last = max(at for at, line in enumerate(lines) if re.match(r"    (?!assert|eventually)\S", line))
    return "\n".join(lines[:last] + lines[last + 1 :])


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
        return True, bool(driver.execute_script(f"try {{ return {truth} }} catch {{ return false }}"))


def attempt(goal: dict[str, Any], url: str, home: Path, upstream: str, settings: str) -> Counter[str]:
    home.mkdir(parents=True, exist_ok=True)
    (home / "locum.toml").write_text(settings)
    until = ["--until", goal["until"]] if goal["until"] else []
    command = [*rig.LOCUM, "operate", url, "--goal", goal["goal"], *until, "--upstream", upstream, "--max-steps", "12"]
    done = subprocess.run([*command, "--output", "test_goal.py"], cwd=home, text=True, capture_output=True)
    counts = Counter(goals=1, asked_a_model="by the model" in done.stderr)
    if done.returncode == 0:
        source = (home / "test_goal.py").read_text()
        with rig.proxy(upstream, home, "off") as proxy:
            runs = [run(source, goal["truth"], proxy) for _ in range(3)]
            passes_broken, _ = run(without_the_last_step(source).replace("(driver, 20,", "(driver, 8,"), "true", proxy)
        is_true = all(holds for passes, holds in runs if passes) and any(holds for _, holds in runs)
        counts.update(reached=is_true, falsely_reached=not is_true, passes_broken=passes_broken)
        counts.update(flaky=not all(passes for passes, _ in runs))
    print(f"{home.name} {goal['goal']}\n{done.stderr}{dict(+counts)}\n", flush=True)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", action="store_true", help="also the ten goals that are kept out of tuning")
    parser.add_argument("--only", type=int, nargs="+", help="only these goals, counting from 1")
    parser.add_argument("--model", help="a SmolLM2 model, such as HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--keep", type=Path, help="keep each goal's test and steps here")
    arguments = parser.parse_args()
    os.environ.update(VARIABLES)
    goals = dict(enumerate(json.loads((FIXTURES / "goals/goals.json").read_bytes()), 1))
    chosen = arguments.only or [number for number, goal in goals.items() if arguments.held_out or not goal["held_out"]]
    totals: dict[str, Counter[str]] = {"tuning": Counter(), "held_out": Counter()}
    model = llama.serve(arguments.model) if arguments.model else nullcontext("")
    with tempfile.TemporaryDirectory() as scratch, rig.chromedriver() as upstream, model as settings:

        def run_on(app: str) -> None:
            with application(app) as url:
                for number in (number for number in chosen if goals[number]["app"] == app):
                    home = Path(arguments.keep or scratch, str(number)).resolve()
                    counts = attempt(goals[number], url, home, upstream, settings)
                    totals["held_out" if goals[number]["held_out"] else "tuning"].update(counts)

        # Much of the time is spent waiting for a page.
        with ThreadPoolExecutor(1 if arguments.model else 2) as pool:
            list(pool.map(run_on, dict.fromkeys(goals[number]["app"] for number in chosen)))
    print(json.dumps({name: {key: int(count) for key, count in counts.items()} for name, counts in totals.items()}))


if __name__ == "__main__":
    main()
