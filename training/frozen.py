"""Labels for screens of real applications, which the proving ground keeps with their scenes.

A scene says what an element is for and where it lies, and only the picture says whether it is drawn there.
"""

from __future__ import annotations

import json
import random
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import sources
from dataset import Screen
from render import ink_within

TRAINED_ON = ["changedetection", "datasette", "flask-admin", "graphiql", "jupyterlab", "mlflow", "node-red", "wagtail"]
TRAINED_ON += ["angular-material", "ant-design", "bootstrap", "mui"]
LEFT_OUT = ["element", "oscar", "swagger-ui", "verdaccio", "vuetify"]
# Of one application. Most of its screens differ only in a word.
MOST_SCREENS = 60
# It may be found and need not be, as a plain link. To training it is background.
OTHER = "other"
# The same, and training says nothing of it: a tab, a control behind a dialog, an editor.
UNSURE = "unsure"
CONTRAST = 3
HIDDEN = 1
NOT_TYPED = {"hidden", "file", "range", "color", "checkbox", "radio", "submit", "button", "reset", "image"}

# Left, top, right and bottom.
Edges = list[float]


class Page:
    def __init__(self, path: Path):
        self.nodes: list[dict[str, Any]] = json.loads(path.read_bytes())["nodes"]
        self.image = Image.open(path.with_suffix(".png")).convert("RGB")
        self.pixels = np.asarray(self.image, dtype=np.int16)
        self.ends = list(range(1, len(self.nodes) + 1))
        for node in reversed(range(1, len(self.nodes))):
            parent = self.nodes[node]["parent"]
            self.ends[parent] = max(self.ends[parent], self.ends[node])

    def attribute(self, node: int, name: str) -> str:
        return str(self.nodes[node].get("attributes", {}).get(name, ""))

    def around(self, node: int, levels: int) -> Iterator[int]:
        for _ in range(levels + 1):
            yield node
            node = self.nodes[node]["parent"]

    def is_named(self, node: int, levels: int, pattern: str) -> bool:
        names = (f"{self.attribute(up, 'class')} {self.attribute(up, 'role')}" for up in self.around(node, levels))
        return any(re.search(pattern, name) for name in names)

    def box(self, node: int) -> Edges:
        x, y, width, height = (self.nodes[node].get("rect", {}).get(key, 0) for key in ("x", "y", "width", "height"))
        return [x, y, x + width, y + height]

    def size(self, node: int) -> tuple[float, float]:
        left, top, right, bottom = self.box(node)
        return right - left, bottom - top

    def is_shown(self, node: int) -> bool:
        left, top, right, bottom = self.box(node)
        is_on_screen = right > 0 and bottom > 0 and left < self.image.width and top < self.image.height
        return is_on_screen and not self.nodes[node].get("states", 0) & HIDDEN

    def lines(self, box: Edges) -> list[float]:
        """For each edge, the share of its middle along which the colour steps."""
        left, top, right, bottom = map(round, box)
        if min(left, top) < 2 or right > self.image.width - 2 or bottom > self.image.height - 2:
            return [0] * 4
        if min(right - left, bottom - top) < 8:
            return [0] * 4
        inset = min((bottom - top) // 3, (right - left) // 3, 12)
        bands = [self.pixels[top + inset : bottom - inset, x - 2 : x + 2].swapaxes(0, 1) for x in (left, right)]
        bands += [self.pixels[y - 2 : y + 2, left + inset : right - inset] for y in (top, bottom)]
        shares = [float((np.abs(np.diff(band, axis=0)).max(2) >= CONTRAST).any(0).mean()) for band in bands]
        return [shares[0], shares[2], shares[1], shares[3]]

    def is_framed(self, box: Edges) -> bool:
        left, top, right, bottom = self.lines(box)
        # A floating label breaks the top, and a round end or a neighbour hides a side.
        return bottom > 0.9 and top > 0.6 and max(left, right) > 0.5

    def field(self, node: int) -> tuple[str, Edges]:
        """Libraries draw the frame on a wrapper."""
        wrappers = [up for up in self.around(node, 4) if self.size(up)[1] <= max(self.size(node)[1], 24) + 36]
        wrappers = [up for up in wrappers if self.size(up)[0] <= max(self.size(node)[0] + 130, 480)]
        framed = [up for up in wrappers if self.is_framed(self.box(up))]
        framed.sort(key=lambda up: min(self.lines(self.box(up))[::2]) < 0.9)
        drawn = framed or [up for up in wrappers if self.lines(self.box(up))[3] > 0.9]
        if not drawn or self.nodes[node].get("attributes", {}).get("multiple") is not None:
            return UNSURE, self.box(node)
        is_list = self.nodes[node]["tag"] not in ("input", "textarea") or self.is_named(node, 5, r"(?i)-select\b")
        if is_list and self.is_named(node, 5, "(?i)auto-?complete"):
            return UNSURE, self.box(drawn[0])
        return "dropdown" if is_list else "field", self.box(drawn[0])

    def toggle(self, node: int) -> tuple[str, Edges]:
        """Libraries hide the input, and draw its likeness beside it."""
        parent = self.nodes[node]["parent"]
        if self.is_named(node, 3, "(?i)switch|slide-toggle"):
            return UNSURE, self.box([node, *(up for up in self.around(node, 3) if self.size(up)[0] < 90)][-1])
        for part in [node, *range(parent, self.ends[parent])]:
            width, height = self.size(part)
            if self.is_shown(part) and 11 <= width <= 26 and abs(width - height) < 3:
                left, top, right, bottom = self.box(part)
                ink = ink_within(self.image, [left - 2, top - 2, right + 2, bottom + 2])
                if ink and abs(ink[2] - ink[0] - ink[3] + ink[1]) < 2 and ink[2] - ink[0] > 0.7 * width:
                    return self.attribute(node, "type"), [float(edge) for edge in ink]
        return UNSURE, self.box(parent if self.size(parent)[1] < 60 else node)

    def label(self, node: int) -> tuple[str, Edges] | None:
        tag, kind, role = self.nodes[node]["tag"], self.attribute(node, "type"), self.attribute(node, "role")
        box, (width, height) = self.box(node), self.size(node)
        if tag == "input" and kind in ("checkbox", "radio"):
            return self.toggle(node)
        if min(width, height) < 3:
            return None
        if tag in ("select", "textarea") or (tag == "input" and kind not in NOT_TYPED) or role == "combobox":
            return self.field(node)
        is_button = tag == "button" or (tag == "input" and kind in ("submit", "button", "reset"))
        if (is_button or self.is_named(node, 0, r"(^|\s)(btn|button)(\s|$)")) and role != "tab":
            inside = self.nodes[node : self.ends[node]]
            words = self.attribute(node, "value") + "".join(one.get("text", "") for one in inside)
            words += "".join(one.get("tail", "") for one in inside[1:])
            if not self.is_framed(box):
                return UNSURE if sum(share > 0.5 for share in self.lines(box)) > 1 else OTHER, box
            is_plain = re.search(r"\w", words) and width < 500 and height < 70 and width > 1.2 * height
            return "button" if is_plain and self.attribute(node, "aria-haspopup") != "listbox" else UNSURE, box
        if tag in ("input", "iframe") or self.attribute(node, "contenteditable") == "true":
            return UNSURE, box
        is_operated = tag in ("a", "summary", "label") or role or self.attribute(node, "tabindex")
        if is_operated and (height <= 120 or tag == "a"):
            return UNSURE if tag != "label" and width < 300 and self.is_framed(box) else OTHER, box
        return None

    def labels(self) -> list[dict[str, Any]]:
        shown = [node for node in range(1, len(self.nodes)) if self.is_shown(node)]
        dialogs = [node for node in shown if self.is_named(node, 0, r"\bdialog$") and self.size(node)[1] > 80]
        found: dict[tuple[float, ...], str] = {}
        for node in shown:
            if label := self.label(node):
                is_behind = dialogs and not any(dialog <= node < self.ends[dialog] for dialog in dialogs)
                kind = UNSURE if is_behind and label[0] != OTHER else label[0]
                if found.get(tuple(label[1])) not in sources.CLASSES:
                    found[tuple(label[1])] = kind
        return [
            {"class": kind, "x": left, "y": top, "width": right - left, "height": bottom - top}
            for (left, top, right, bottom), kind in found.items()
        ]


def labelled(work: Path, application: str) -> Path:
    """A folder with an application's screens whose controls differ, each as NAME.png and NAME.json."""
    folder, unpacked = work / "frozen" / application, work / "unpacked" / application
    if folder.exists():
        return folder
    if not unpacked.exists():
        command = ["cargo", "run", "--locked", "--quiet", "--bin", "ground", "screens", application, str(unpacked)]
        subprocess.run(command, cwd=sources.HERE.parent, check=True)
    paths = sorted(unpacked.glob("*.json"))
    random.Random(application).shuffle(paths)
    partial, seen = folder.with_suffix(".partial"), set()
    partial.mkdir(parents=True, exist_ok=True)
    for path in paths:
        labels = Page(path).labels()
        layout = frozenset((one["class"], one["x"] // 16, one["y"] // 16) for one in labels if one["class"] != OTHER)
        if layout not in seen:
            seen.add(layout)
            (partial / path.name).write_text(json.dumps(labels))
            shutil.copy(path.with_suffix(".png"), partial)
        if len(seen) == MOST_SCREENS:
            break
    shutil.rmtree(unpacked)
    return partial.rename(folder)


def screens(folder: Path) -> list[Screen]:
    found = []
    for path in sorted(folder.glob("*.json")):
        across, down = Image.open(path.with_suffix(".png")).size
        screen = Screen(path.with_suffix(".png"), [], is_real=True)
        for one in json.loads(path.read_bytes()):
            if one["class"] != OTHER:
                kind = -1 if one["class"] == UNSURE else sources.CLASSES.index(one["class"])
                width, height = one["width"] / across, one["height"] / down
                screen.labels.append([kind, one["x"] / across + width / 2, one["y"] / down + height / 2, width, height])
        found.append(screen)
    return found
