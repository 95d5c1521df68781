#!/usr/bin/env python3
"""Check that `scripts/demo` left, in the given project folder, the signals that it promises."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import rig

PROMISED = {
    "search": "pixel",
    "wish": "template",
    "checkout": "ocr",
    "note": "lcs",
    "coupon": "gone",
    "later": "test",
}


def fate(signal: dict[str, Any]) -> Any:
    """The link that healed it, or what confirmed its proposal in the repair, or why it was refused."""
    return signal["strategy"] if signal["outcome"] == "healed" else signal["decided_by"] or signal["outcome"]


def main() -> int:
    found = {signal["locator"]["value"]: fate(signal) for signal in rig.signals(Path(sys.argv[1]).resolve())}
    if found != {f"#{name}": end for name, end in PROMISED.items()}:
        print(f"the demo gave {found}, not {PROMISED}", file=sys.stderr)
        return 1
    print("the demo healed one locator with each link, repaired one, and refused one")
    return 0


if __name__ == "__main__":
    sys.exit(main())
