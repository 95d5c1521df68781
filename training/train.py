"""Trains locum's detector from the start, or tunes it on your own screens. Run it through training/run."""

from __future__ import annotations

import argparse
import json
import random
import sys
from pathlib import Path

import torch

import dataset
import frozen
import measure
import networks
import render
import sources
from fitting import Icons, detector_loss, fit

MODELS = sources.HERE.parent / "strategies/models"
WORK = sources.HERE.parent / "target/training"
# The detector learns what controls are for this share of its steps, and then also what only looks like one.
PLAIN_SHARE = 0.4


def train(arguments: argparse.Namespace) -> None:
    work, seed, count = arguments.work / f"seed-{arguments.seed}", arguments.seed, arguments.screens
    render.screens(work / "train", "train", range(count), seed)
    render.screens(work / "dashboards", "train", range(count, count + count // 4), seed, has_dashboards=True)
    render.icon_sheet(work / "icons.npz", "train")

    torch.manual_seed(seed)
    names = [*sources.ICON_NAMES, ""]
    namer = networks.IconNamer(len(names))
    steps = arguments.icon_steps
    icons = Icons(work / "icons.npz", names)
    fit(namer, lambda dice, _: icons.loss(namer, dice), steps, 1e-2, seed, work / f"icons-{steps}.pt")
    networks.export(namer, names, arguments.output / "icons.onnx")

    torch.manual_seed(seed)
    classes, screens = dataset.read(work / "train")
    detector = networks.pretrained(len(classes))
    steps = arguments.steps
    harder = screens + 3 * dataset.read(work / "dashboards")[1]

    def loss(dice: random.Random, step: int) -> torch.Tensor:
        return detector_loss(detector, screens if step <= PLAIN_SHARE * steps else harder, dice)

    fit(detector, loss, steps, 8e-3, seed, work / f"controls-{steps}.pt")
    networks.export(detector, classes, arguments.output / "controls.onnx")


def finish(arguments: argparse.Namespace) -> None:
    work, seed, steps = arguments.work / f"seed-{arguments.seed}", arguments.seed, arguments.steps
    render.screens(work / "dashboards", "train", range(2000, 2000 + arguments.screens), seed, has_dashboards=True)
    classes, drawn = dataset.read(work / "dashboards")
    real = [frozen.screens(frozen.labelled(arguments.work, name)) for name in frozen.TRAINED_ON]

    def loss(dice: random.Random, _: int) -> torch.Tensor:
        # Half are drawn, which keeps the icons and the many looks. Each application has an equal share of the rest.
        return detector_loss(detector, [dice.choice(some) for one in real for some in (one, drawn)], dice)

    torch.manual_seed(seed)
    detector = networks.imported(arguments.start, classes)
    fit(detector, loss, steps, 1.5e-3, seed, work / f"finished-{steps}.pt")
    networks.export(detector, classes, arguments.output)


def label(arguments: argparse.Namespace) -> None:
    for name in frozen.LEFT_OUT:
        print(frozen.labelled(arguments.work, name))


def tune(arguments: argparse.Namespace) -> None:
    torch.manual_seed(arguments.seed)
    classes, screens = dataset.read(arguments.folder)
    detector = networks.imported(MODELS / "controls.onnx", classes)
    fit(detector, lambda dice, _: detector_loss(detector, screens, dice), arguments.steps, 2e-3, arguments.seed, None)
    networks.export(detector, classes, arguments.output)
    print(f"Wrote {arguments.output}. Name it as `model` under [detector] in locum.toml.")


def report(arguments: argparse.Namespace) -> None:
    folder = arguments.work / f"seed-{arguments.seed}/held-out"
    render.screens(folder, "held-out", range(arguments.screens), arguments.seed)
    print(json.dumps(measure.accuracy(folder)))
    print(
        json.dumps(measure.yardsticks(MODELS / "controls.onnx", sources.HERE.parent / "fixtures/canvas/controls.png"))
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="training/run", description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    commands = parser.add_subparsers(required=True)

    whole = commands.add_parser("train", help="draw the screens and train both networks; it resumes where it stopped")
    whole.set_defaults(run=train)
    whole.add_argument("--screens", type=int, default=2000)
    whole.add_argument("--steps", type=int, default=8000)
    whole.add_argument("--icon-steps", type=int, default=3000)
    whole.add_argument("--work", type=Path, default=WORK)
    whole.add_argument("--output", type=Path, default=MODELS, help="the folder for the two models")

    real = commands.add_parser("finish", help="go on training the detector on the proving ground's real screens")
    real.set_defaults(run=finish)
    real.add_argument("--screens", type=int, default=700, help="how many drawn screens to mix in")
    real.add_argument("--steps", type=int, default=6000)
    real.add_argument("--work", type=Path, default=WORK)
    real.add_argument("--start", type=Path, default=MODELS / "controls.onnx")
    real.add_argument("--output", type=Path, default=MODELS / "controls.onnx")

    left_out = commands.add_parser("label", help="label the real screens that training leaves out; prints the folders")
    left_out.set_defaults(run=label)
    left_out.add_argument("--work", type=Path, default=WORK)

    own = commands.add_parser("tune", help="tune the detector on screens labelled in YOLO's text format")
    own.set_defaults(run=tune)
    own.add_argument("folder", type=Path, help="holds classes.txt, images/ and labels/")
    own.add_argument("--steps", type=int, default=300)
    own.add_argument("--output", type=Path, default=Path("detector.onnx"))

    held_out = commands.add_parser("measure", help="score the locum in LOCUM_BIN on held-out libraries and icon sets")
    held_out.set_defaults(run=report)
    held_out.add_argument("--screens", type=int, default=120)
    held_out.add_argument("--work", type=Path, default=WORK)

    arguments = parser.parse_args()
    try:
        arguments.run(arguments)
    except dataset.BadData as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
