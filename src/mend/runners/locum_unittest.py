"""locum's hook for unittest, and for runners that are built on it, such as Django's."""

from __future__ import annotations

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator
from typing import Any

from locum_hooks import Suite, running_suite

# How a test has ended, by the method of its result that is called. Of several, the last in this order counts.
OUTCOMES = {
    "addSuccess": "passed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
    "addUnexpectedSuccess": "failed",
    "addSubTest": "failed",
    "addFailure": "failed",
    "addError": "failed",
}


@contextlib.contextmanager
def listening(result: Any, suite: Suite) -> Iterator[set[str]]:
    """Gathers the methods by which a runner's result is told of a test's end, and adds locum's reasons to a failure."""
    called: set[str] = set()

    def listener(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
        def listen(*arguments: Any, **options: Any) -> Any:
            error = arguments[-1] if arguments else None
            if name != "addSubTest" or error is not None:
                called.add(name)
            is_failure = OUTCOMES[name] == "failed" and isinstance(error, tuple)
            # Exceptions have notes since Python 3.11.
            add_note = getattr(error[1], "add_note", None) if is_failure and error else None
            if add_note and (reasons := suite.reasons()) and "locum: " not in str(error):
                add_note(reasons)
            return method(*arguments, **options)

        return listen

    own = vars(result)
    before = {name: own[name] for name in OUTCOMES if name in own}
    own.update({name: listener(name, getattr(result, name)) for name in OUTCOMES if hasattr(result, name)})
    try:
        yield called
    finally:
        for name in OUTCOMES:
            own.pop(name, None)
        own.update(before)


def follow_unittest() -> None:
    suite, case = running_suite(), sys.modules["unittest.case"].TestCase
    if suite is None:
        return
    original = case.run

    @functools.wraps(original)
    def run(test: Any, result: Any = None) -> Any:
        # pytest has its own plugin, and a test that another test runs is a part of that one.
        is_pytests = type(result).__module__.startswith("_pytest.")
        if is_pytests or suite.test is not None or not hasattr(result, "__dict__"):
            return original(test, result)
        name = test.id()
        if suite.selection is not None and name not in suite.selection:
            return result
        suite.begin(name)
        with listening(result, suite) as called:
            try:
                return original(test, result)
            finally:
                outcomes = [outcome for method, outcome in OUTCOMES.items() if method in called]
                # A test that was interrupted has none.
                suite.write_result(name, outcomes[-1] if outcomes else "skipped")
                suite.begin(None)

    case.run = run
