#!/usr/bin/env python3
"""Check that `scripts/demo` left, in the given project folder, the signals that it promises."""

from __future__ import annotations

import sys
from pathlib import Path

import rig

PROMISED = {
    "search": "pixel",
    "wish": "template",
    "checkout": "ocr",
    "note": "lcs",
    "coupon": "gone",
    "later": "ambiguous",
}


def main() -> int:
    found = {
        signal["locator"]["value"]: signal["strategy"] if signal["outcome"] == "healed" else signal["outcome"]
        for signal in rig.signals(Path(sys.argv[1]).resolve())
    }
    if found != {f"#{name}": fate for name, fate in PROMISED.items()}:
        print(f"the demo gave {found}, not {PROMISED}", file=sys.stderr)
        return 1
    print("the demo healed one locator with each link, and refused two")
    return 0


if __name__ == "__main__":
    sys.exit(main())
