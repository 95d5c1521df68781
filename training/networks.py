"""The two networks, and their ONNX files: one finds controls, and one names an icon."""

from __future__ import annotations

import copy
from pathlib import Path
from typing import TypeVar

import onnx
import timm
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval

BACKBONE = "resnet18.a1_in1k"
# The detector answers once for each square of this many pixels.
STRIDE = 8
ICON_SIDE = 24

Network = TypeVar("Network", bound=nn.Module)


class Layer(nn.Module):
    """A convolution with its batch normalisation, which `fused` folds into it."""

    def __init__(self, inputs: int, outputs: int, size: tuple[int, int] = (3, 3), stride: int = 1, spread: int = 1):
        super().__init__()
        padding = (size[0] // 2, size[1] // 2 * spread)
        self.conv = nn.Conv2d(inputs, outputs, size, stride, padding, (1, spread), bias=False)
        self.norm: nn.Module = nn.BatchNorm2d(outputs)

    def forward(self, x: Tensor) -> Tensor:
        normalised: Tensor = self.norm(self.conv(x))
        return normalised


class Block(nn.Module):
    """ResNet's basic block."""

    def __init__(self, inputs: int, outputs: int):
        super().__init__()
        self.first = Layer(inputs, outputs, stride=1 if inputs == outputs else 2)
        self.second = Layer(outputs, outputs)
        self.shortcut = None if inputs == outputs else Layer(inputs, outputs, (1, 1), 2)

    def forward(self, x: Tensor) -> Tensor:
        return functional.relu(self.second(self.first(x).relu()) + (self.shortcut(x) if self.shortcut else x))


class Detector(nn.Module):
    """One stage, with no anchors: each cell gives its distances to the four edges of its control, and its class."""

    def __init__(self, classes: int):
        super().__init__()
        self.stem = Layer(3, 32, (7, 7), 4)
        self.stages = nn.ModuleList(
            [
                nn.Sequential(Block(32, 48)),
                nn.Sequential(Block(48, 80), Block(80, 80)),
                nn.Sequential(Block(80, 112)),
            ]
        )
        # A field can be as wide as the screen, and only its far end shows that it is a dropdown.
        self.sideways = nn.ModuleList(Layer(112, 112, (1, 5), spread=spread) for spread in (1, 3, 7))
        self.from_coarse = Layer(112, 80, (1, 1))
        self.middle = Layer(80, 48)
        self.fine = Layer(48, 48)
        self.mix = Layer(48, 64, (1, 1))
        self.head = nn.Conv2d(64, 4 + classes, 1)
        self.head.bias = nn.Parameter(torch.tensor([0.5] * 4 + [-4.0] * classes))

    def logits(self, image: Tensor) -> Tensor:
        fine = self.stages[0](self.stem(image).relu())
        middle = self.stages[1](fine)
        coarse = self.stages[2](middle)
        for layer in self.sideways:
            coarse = (coarse + layer(coarse)).relu()
        middle = self.middle(middle + functional.interpolate(self.from_coarse(coarse), scale_factor=2.0)).relu()
        fine = self.fine(fine + functional.interpolate(middle, scale_factor=2.0)).relu()
        logits: Tensor = self.head(self.mix(fine).relu())
        return logits

    def forward(self, image: Tensor) -> Tensor:
        logits = self.logits(image)
        return torch.cat([distances(logits), logits[:, 4:].sigmoid()], 1)


def distances(logits: Tensor) -> Tensor:
    """In pixels, from each cell's centre to the left, top, right and bottom edges."""
    return logits[:, :4].clamp(max=6).exp() * STRIDE


def pretrained(classes: int) -> Detector:
    """A detector that starts from the backbone's strongest channels.

    The backbone's first stage is left out: it works at a quarter of the screen's size, and would double the cost.
    """
    backbone = timm.create_model(BACKBONE, pretrained=True).state_dict()
    detector = Detector(classes)

    def strongest(norm: str, count: int) -> Tensor:
        return torch.topk(backbone[f"{norm}.weight"].abs() + backbone[f"{norm}.bias"].clamp(min=0), count).indices

    def take(layer: Layer, conv: str, inputs: Tensor, outputs: Tensor) -> None:
        weights = backbone[f"{conv}.weight"][outputs][:, inputs]
        # Batch normalisation undoes any scale, so this only gives each filter the same rate of learning.
        layer.conv.weight.data = weights * 0.6 / weights.flatten(1).norm(dim=1).clamp(min=1e-6).view(-1, 1, 1, 1)

    kept = strongest("bn1", detector.stem.conv.out_channels)
    take(detector.stem, "conv1", torch.arange(3), kept)
    for name, block in detector.stages.named_modules():
        if isinstance(block, Block):
            stage, index = name.split(".")
            source, width = f"layer{int(stage) + 2}.{index}", block.first.conv.out_channels
            inner = strongest(f"{source}.bn1", width)
            take(block.first, f"{source}.conv1", kept, inner)
            if block.shortcut:
                inputs, kept = kept, strongest(f"{source}.bn2", width)
                take(block.shortcut, f"{source}.downsample.0", inputs, kept)
            take(block.second, f"{source}.conv2", inner, kept)
    return detector


class IconNamer(nn.Module):
    """Names the ink of one icon. The last class is "none of these"."""

    def __init__(self, classes: int):
        super().__init__()
        plan = [(1, 24, 1), (24, 40, 2), (40, 40, 1), (40, 64, 2), (64, 64, 1), (64, 96, 2)]
        self.layers = nn.ModuleList(Layer(inputs, outputs, stride=stride) for inputs, outputs, stride in plan)
        self.head = nn.Sequential(nn.Flatten(), nn.Dropout(0.2), nn.Linear(96 * (ICON_SIDE // 8) ** 2, classes))

    def logits(self, ink: Tensor) -> Tensor:
        for layer in self.layers:
            ink = layer(ink).relu()
        logits: Tensor = self.head(ink)
        return logits

    def forward(self, ink: Tensor) -> Tensor:
        return self.logits(ink).softmax(1)


def fused(network: Network) -> Network:
    network = copy.deepcopy(network).eval()
    for layer in network.modules():
        if isinstance(layer, Layer) and isinstance(layer.norm, nn.BatchNorm2d):
            layer.conv, layer.norm = fuse_conv_bn_eval(layer.conv, layer.norm), nn.Identity()
    return network


def export(network: Detector | IconNamer, classes: list[str], path: Path) -> None:
    if isinstance(network, Detector):
        example, axes = torch.zeros(1, 3, 64, 64), {2: "height", 3: "width"}
    else:
        example, axes = torch.zeros(1, 1, ICON_SIDE, ICON_SIDE), {0: "icons"}
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.onnx.export(
        fused(network),
        (example,),
        path,
        input_names=["image"],
        output_names=["scores"],
        dynamic_axes={"image": axes},
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load(path)
    onnx.helper.set_model_props(model, {"classes": ",".join(classes)})
    onnx.save(model, path)


def imported(path: Path, classes: list[str]) -> Detector:
    """An exported detector, to be tuned for `classes`. Those that it knows keep their weights."""
    model = onnx.load(path)
    known = next(entry.value for entry in model.metadata_props if entry.key == "classes").split(",")
    weights = {one.name: torch.tensor(numpy_helper.to_array(one)) for one in model.graph.initializer}
    detector = fused(Detector(len(classes)))
    rows = [(row, row) for row in range(4)]
    rows += [(4 + new, 4 + known.index(name)) for new, name in enumerate(classes) if name in known]
    for name in ("head.weight", "head.bias"):
        fresh = detector.state_dict()[name] * (0.1 if name == "head.weight" else 1)
        for new, old in rows:
            fresh[new] = weights[name][old]
        weights[name] = fresh
    detector.load_state_dict({name: weights[name] for name in detector.state_dict()})
    return detector
