"""The pytest plugin for scenarios: their fixtures, the collection of JSON tables, and the last line."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tables", "trial")

import rig  # noqa: E402
import tables  # noqa: E402

SNAPSHOT = Path(__file__).resolve().parents[2] / "ground/scenarios.txt"


@pytest.fixture(scope="session")
def site() -> rig.Site:
    return rig.Site()


@pytest.fixture(scope="session")
def browsers(site: rig.Site, upstream: str, tmp_path_factory: pytest.TempPathFactory) -> Iterator[tables.Browsers]:
    with tables.browsers(site, upstream, tmp_path_factory.mktemp("tables")) as shared:
        yield shared


class Table(pytest.File):
    """A JSON file, with one test for each row. A row must fail in the browsers if it does when it is replayed."""

    def collect(self) -> Iterator[pytest.Function]:
        failing = {line.split()[1] for line in SNAPSHOT.read_text().splitlines() if not line.startswith("holds")}
        for row in json.loads(self.path.read_bytes()):
            test = pytest.Function.from_parent(self, name=row["name"], callobj=tables.scenario_of(row))
            test.add_marker("row")
            if f"{self.path.stem}::{row['name']}" in failing:
                test.add_marker(pytest.mark.xfail(reason="as in the snapshot", strict=True))
            yield test


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Table | None:
    is_table = file_path.suffix == ".json" and file_path.parent.name == "scenarios"
    return Table.from_parent(parent, path=file_path) if is_table else None


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    """A wrong element is worse than a missed one, so it is counted apart."""
    passed, errors = (terminalreporter.stats.get(name, []) for name in ("passed", "error"))
    failed = [report for name in ("failed", "xfailed") for report in terminalreporter.stats.get(name, [])]
    wrong = sum("AssertionError: WRONG ELEMENT" in report.longreprtext for report in failed)
    if total := len({report.nodeid for report in passed + failed + errors}):
        terminalreporter.write_line(f"{len(passed)} of {total} scenarios hold; {wrong} gave a wrong element")
