"""A folder of screens labelled in YOLO's text format, and random crops of them."""

from __future__ import annotations

import io
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from networks import STRIDE

# Width and height. The wide one shows a field from end to end.
CROPS = [(512, 256), (512, 256), (1024, 128), (384, 352)]
CROPS_PER_SCREEN = 2
SCREENS_PER_BATCH = 4
# A smaller box might hold no cell's centre.
LEAST_SIDE = STRIDE + 2


class BadData(Exception):
    """The folder is not as YOLO's format has it."""


@dataclass
class Screen:
    image: Path
    # A row for each control: its class, then its centre and size as shares of the image. Class -1 is not taught.
    labels: list[list[float]]
    # Whether it is of a real application. Its icons have no labels, and it has one size of control, which is varied.
    is_real: bool = False


@dataclass
class Batch:
    images: Tensor
    # For each cell: the class of its control or -1, its distances to that control's edges, and its weight.
    classes: Tensor
    distances: Tensor
    weights: Tensor
    # For each cell, whether anything is known of it, and for each crop, whether its icons have labels.
    is_known: Tensor
    has_icons: Tensor


def read(folder: Path) -> tuple[list[str], list[Screen]]:
    """Reads `classes.txt`, and `labels/NAME.txt` for each picture in `images/`."""
    try:
        classes = [line.strip() for line in lines_of(folder / "classes.txt") if line.strip()]
        images = sorted(one for one in (folder / "images").iterdir() if one.suffix.lower() in (".png", ".jpg", ".jpeg"))
        screens = [Screen(image, labels_in(folder / f"labels/{image.stem}.txt", len(classes))) for image in images]
    except OSError as error:
        raise BadData(f"{error}. The folder needs classes.txt, images/, and labels/NAME.txt for each image.") from error
    if any("," in name for name in classes):
        raise BadData(f"{folder / 'classes.txt'} has a comma. Put one class on each line.")
    if not any(screen.labels for screen in screens):
        raise BadData(f"{folder} has no labelled image.")
    return classes, screens


def lines_of(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise BadData(f"{path} is not UTF-8. Save it as UTF-8.") from error


def labels_in(path: Path, classes: int) -> list[list[float]]:
    labels = []
    for number, line in enumerate(lines_of(path), 1):
        if not line.strip():
            continue
        try:
            kind, x, y, width, height = map(float, line.split())
        except ValueError as error:
            raise BadData(f"{path}:{number} is not 'class x y width height'.") from error
        if kind not in range(classes):
            raise BadData(f"{path}:{number} has class {kind:g}, but classes.txt names 0 to {classes - 1}.")
        if not all(0 <= share <= 1 for share in (x, y, width, height)):
            raise BadData(f"{path}:{number} has a number outside 0 to 1. They are shares of the image, not pixels.")
        labels.append([kind, x, y, width, height])
    return labels


def recoloured(image: Image.Image, dice: random.Random) -> Tensor:
    if dice.random() < 0.05:
        packed = io.BytesIO()
        image.save(packed, "JPEG", quality=dice.randint(50, 90))
        image = Image.open(packed)
    pixels = torch.from_numpy(np.array(image)).float() / 255
    if dice.random() < 0.15:
        # Some pages have a paper's grain, or a faint tile, in place of one flat colour.
        side, (height, width) = dice.choice([3, 4, 8, 16, 64]), pixels.shape[:2]
        grain = torch.rand(side, side, 1).repeat(height // side + 1, width // side + 1, 1)[:height, :width]
        is_paper = (pixels == pixels[::8, ::8].flatten(0, 1).median(0).values).all(2, keepdim=True)
        pixels = pixels - is_paper * grain * dice.uniform(0.005, 0.035)
    if dice.random() < 0.25:
        pixels = pixels[..., dice.sample(range(3), 3)]
    if dice.random() < 0.06:
        pixels = 1 - pixels
    if dice.random() < 0.2:
        pixels = pixels * dice.uniform(0.7, 0.95) + dice.uniform(0, 0.05)
    return pixels


def sharpened(pixels: Tensor) -> Tensor:
    """The network's input, for rows of pixels from 0 to 1. locum makes the same, in `detector/input.rs`.

    A field's border is faint and a header's fill is strong. Here every edge is strong, and every fill faint.
    """
    left, above = torch.cat([pixels[:, :1], pixels[:, :-1]], 1), torch.cat([pixels[:1], pixels[:-1]])
    return torch.tanh(4 * (2 * pixels - left - above)) + 0.3 * (pixels - 0.5)


def mark(batch: Batch, index: int, kind: int, edges: list[float]) -> None:
    """Gives a control every cell whose centre lies in it."""
    spans = []
    for start, end, cells in (
        (edges[0], edges[2], batch.classes.shape[2]),
        (edges[1], edges[3], batch.classes.shape[1]),
    ):
        start, end = max(start, 0), min(end, cells * STRIDE)
        if end <= start:
            return
        pad = max(LEAST_SIDE - (end - start), 0) / 2
        start, end = start - pad, end + pad
        inside = [cell for cell in range(cells) if start + 0.5 < (cell + 0.5) * STRIDE < end - 0.5]
        if not inside:
            return
        centres = (torch.tensor(inside) + 0.5) * STRIDE
        spans.append((slice(inside[0], inside[-1] + 1), centres - start, end - centres))
    (columns, left, right), (rows, top, bottom) = spans
    batch.classes[index, rows, columns] = kind
    batch.is_known[index, rows, columns] = kind >= 0
    batch.distances[index, :, rows, columns] = torch.stack(
        [edge.expand(len(top), len(left)) for edge in (left[None], top[:, None], right[None], bottom[:, None])]
    )
    # A checkbox has four cells and a field hundreds, yet each is one control.
    batch.weights[index, rows, columns] = (len(left) * len(top)) ** -0.5


def busy_corner(
    image: Image.Image, centres: list[tuple[float, float]], crop: tuple[int, int], dice: random.Random
) -> tuple[int, int]:
    """Of a few random places for a crop, the one with the most controls. The image's edges get their share."""

    def start(whole: int, part: int) -> int:
        room = max(whole - part, 0)
        return min(max(dice.randint(-part // 8, room + part // 8), 0), room)

    def held(corner: tuple[int, int]) -> int:
        return sum(0 < x - corner[0] < crop[0] and 0 < y - corner[1] < crop[1] for x, y in centres)

    corners = [(start(image.width, crop[0]), start(image.height, crop[1])) for _ in range(dice.choice([1, 3, 5]))]
    return max(corners, key=held)


def batch(screens: list[Screen], dice: random.Random) -> Batch:
    width, height = dice.choice(CROPS)
    count, cells = SCREENS_PER_BATCH * CROPS_PER_SCREEN, (height // STRIDE, width // STRIDE)
    made = Batch(
        torch.zeros(count, height, width, 3),
        torch.full((count, *cells), -1),
        torch.ones(count, 4, *cells),
        torch.zeros(count, *cells),
        torch.ones(count, *cells, dtype=torch.bool),
        torch.ones(count, dtype=torch.bool),
    )
    for slot, screen in enumerate(dice.choices(screens, k=SCREENS_PER_BATCH)):
        image = Image.open(screen.image).convert("RGB")
        if screen.is_real and dice.random() < 0.5:
            scale = dice.uniform(0.85, 1.3)
            image = image.resize((round(image.width * scale), round(image.height * scale)), Image.Resampling.BILINEAR)
        boxes = [
            (int(kind), x * image.width, y * image.height, across * image.width, down * image.height)
            for kind, x, y, across, down in sorted(screen.labels, key=lambda one: (one[0] >= 0, -one[3] * one[4]))
        ]
        for index in range(slot * CROPS_PER_SCREEN, (slot + 1) * CROPS_PER_SCREEN):
            left, top = busy_corner(image, [box[1:3] for box in boxes], (width, height), dice)
            made.images[index] = sharpened(recoloured(image.crop((left, top, left + width, top + height)), dice))
            made.has_icons[index] = not screen.is_real
            # Smaller controls come last, so that an icon in a field keeps its cells.
            for kind, x, y, across, down in boxes:
                x, y = x - left, y - top
                mark(made, index, kind, [x - across / 2, y - down / 2, x + across / 2, y + down / 2])
    made.images = made.images.permute(0, 3, 1, 2)
    return made
