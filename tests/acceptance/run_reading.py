#!/usr/bin/env python3
"""Score `locum read` on screenshots of real applications, beside plain Tesseract.

The truth is the page's own text. A word is recalled when it is read in its own place.
"""

from __future__ import annotations

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import rig
from releases.browser import chromium, open_page, serve
from releases.prepare import Pair, command_line, prepare

Word = tuple[str, float, float, float, float]  # text, x, y, width, height
WORD = re.compile(r"[a-z0-9]{2,}")
SLACK = 4
VISIBLE_WORDS = """
const words = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
for (let node; node = walker.nextNode();) {
  const owner = node.parentElement;
  if (!owner.checkVisibility({opacityProperty: true, visibilityProperty: true})) continue;
  for (const match of node.data.matchAll(/[A-Za-z0-9]{2,}/g)) {
    range.setStart(node, match.index); range.setEnd(node, match.index + match[0].length);
    const boxes = range.getClientRects(), b = boxes[0];
    if (boxes.length != 1 || b.height < 9 || b.top < 0 || b.bottom > innerHeight) continue;
    if ([b.left + 1, b.right - 1].every(x => document.elementFromPoint(x, b.y + b.height / 2) == owner))
      words.push([match[0].toLowerCase(), b.x, b.y, b.width, b.height]);
  }
}
return words"""


def locum(image: Path) -> list[Word]:
    output = subprocess.check_output([*rig.LOCUM, "read", str(image), "--format", "json"])
    return [(w["text"], w["x"], w["y"], w["width"], w["height"]) for w in json.loads(output)["words"]]


def tesseract(image: Path) -> list[Word]:
    command = ["tesseract", str(image), "-", "--psm", "11", "tsv"]
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    output = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL, env=environment)
    rows = [line.split("\t") for line in output.splitlines()[1:]]
    return [(row[11], float(row[6]), float(row[7]), float(row[8]), float(row[9])) for row in rows]


def recall(truth: list[Word], read: list[Word]) -> float:
    def found(text: str, x: float, y: float) -> bool:
        return any(
            left - SLACK <= x <= left + width + SLACK
            and top - SLACK <= y <= top + height + SLACK
            and text in WORD.findall(guess.lower())
            for guess, left, top, width, height in read
        )

    return 100 * sum(found(text, x + width / 2, y + height / 2) for text, x, y, width, height in truth) / len(truth)


def screens(pairs: Iterator[Pair], image: Path) -> Iterator[tuple[str, list[Word]]]:
    """Write each screen to `image` in turn: up to three pages of each pair's new release."""
    with chromium() as driver:
        for pair in pairs:
            with serve(pair.new_dir) as site:
                for _, page in pair.pages[:3]:
                    open_page(driver, site + page)
                    truth = driver.execute_script(VISIBLE_WORDS)
                    if len(truth) >= 30:
                        image.write_bytes(driver.get_screenshot_as_png())
                        yield f"{pair.id} {page}", truth


def main() -> None:
    readers = {"locum": locum, "tesseract": tesseract}
    parser = command_line(__doc__)
    parser.add_argument("--readers", nargs="+", choices=readers, default=list(readers))
    arguments = parser.parse_args()
    recalls: dict[str, list[float]] = {name: [] for name in arguments.readers}
    seconds = dict.fromkeys(recalls, 0.0)
    with tempfile.TemporaryDirectory() as folder:
        image = Path(folder, "screen.png")
        pairs = prepare(arguments.manifest, arguments.cache, arguments.only)
        for screen, truth in screens(pairs, image):
            for name, scores in recalls.items():
                started = time.perf_counter()
                read = readers[name](image)
                seconds[name] += time.perf_counter() - started
                scores.append(recall(truth, read))
            print(
                screen, len(truth), "words", {name: round(scores[-1]) for name, scores in recalls.items()}, flush=True
            )
    figures: dict[str, float] = {}
    for name, scores in recalls.items():
        figures |= {f"{name}_mean_%": statistics.mean(scores), f"{name}_worst_%": min(scores)}
    if len(seconds) == 2:
        figures["time_ratio"] = seconds["locum"] / seconds["tesseract"]
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
