"""The losses, and a training loop that can be stopped and resumed."""

from __future__ import annotations

import random
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import dataset
from networks import ICON_SIDE, STRIDE, Detector, IconNamer, distances

SAVE_EVERY = 200
MOMENTUM = 0.9
DECAY = 0.02
BACKGROUND_WEIGHT = 0.15
ICONS_PER_BATCH = 128
# The share of the namer's square that an icon's longer side fills. locum crops icons to the same.
ICON_FILL = 0.8


def orthogonal(gradient: Tensor) -> Tensor:
    """The gradient with its singular values brought near 1, by Newton-Schulz steps, as in the Muon optimiser."""
    matrix: Tensor = gradient.flatten(1)
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.775 * square) @ matrix
    return matrix.view(gradient.shape)


def fit(
    network: nn.Module,
    loss_of: Callable[[random.Random, int], Tensor],
    steps: int,
    rate: float,
    seed: int,
    saved: Path | None,
) -> None:
    """Muon for the filters, which needs far fewer steps than Adam, and Adam for the rest.

    Each step has a seed of its own, so a resumed run ends as an unbroken one does.
    """
    network.train().to(memory_format=torch.channels_last)  # type: ignore[call-overload]  # PyTorch's stubs lack it.
    named = dict(network.named_parameters())
    filters = [named.pop(name) for name in list(named) if name.endswith("conv.weight")]
    momenta = [torch.zeros_like(one) for one in filters]
    optimiser = torch.optim.Adam(named.values())
    done, losses = 0, []
    if saved and saved.exists():
        state = torch.load(saved)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        done, momenta = state["done"], state["momenta"]
    for step in range(done + 1, steps + 1):
        now = rate * min(step / min(100, steps / 10), 1, 1.5 * (1 - (step - 1) / steps))
        optimiser.param_groups[0]["lr"] = now / 2
        dice = random.Random(f"{seed} {step}")
        torch.manual_seed(dice.getrandbits(32))
        loss = loss_of(dice, step)
        network.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimiser.step()
        for weights, momentum in zip(filters, momenta, strict=True):
            assert weights.grad is not None
            momentum.mul_(MOMENTUM).add_(weights.grad)
            weights.data.mul_(1 - now * DECAY).sub_(now * orthogonal(weights.grad + MOMENTUM * momentum))
        losses.append(loss.item())
        if step % SAVE_EVERY == 0 or step == steps:
            print(f"{type(network).__name__}: step {step} of {steps}, loss {sum(losses) / len(losses):.3f}", flush=True)
            losses = []
            if saved:
                partial = saved.with_suffix(".partial")
                state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
                torch.save(state | {"momenta": momenta, "done": step}, partial)
                partial.replace(saved)


def half_precision() -> torch.autocast:
    """Twice as fast where the processor has the instructions, and far slower where it has not."""
    return torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported())


def detector_loss(detector: Detector, screens: list[dataset.Screen], dice: random.Random) -> Tensor:
    """A focal loss for the classes, and the error of each edge's distance, in which near edges count most."""
    batch = dataset.batch(screens, dice)
    with half_precision():
        logits = detector.logits(batch.images)
    logits = logits.float().permute(0, 2, 3, 1)
    inside = batch.classes >= 0
    weights, true = batch.weights[inside], batch.distances.permute(0, 2, 3, 1)[inside]
    misses = ((distances(logits[inside]) + STRIDE).log() - (true + STRIDE).log()).abs()
    box_loss = (misses * weights[:, None] / (1 + true / 64)).sum()

    scores = logits[..., 4:]
    targets = torch.zeros_like(scores)
    targets[inside] = functional.one_hot(batch.classes[inside], scores.shape[3]).float()
    errors = functional.binary_cross_entropy_with_logits(scores, targets, reduction="none")
    errors = errors * (scores.sigmoid() - targets).abs() * batch.is_known[..., None]
    # The last class is the icon's.
    errors = torch.cat([errors[..., :-1], errors[..., -1:] * batch.has_icons.view(-1, 1, 1, 1)], 3)
    class_loss = (errors.sum(3) * torch.where(inside, batch.weights, BACKGROUND_WEIGHT)).sum()
    return (box_loss + class_loss) / max(weights.sum().item(), 40)


class Icons:
    """Icons drawn large, from which each step makes small, shifted and thickened ones."""

    def __init__(self, sheet: Path, names: list[str]):
        loaded = np.load(sheet)
        pictures = torch.from_numpy(loaded["pictures"])
        has_ink = pictures.flatten(1).amax(1) > 128
        self.pictures = pictures[has_ink]
        self.classes = torch.tensor([names.index(name) for name in loaded["names"]])[has_ink]
        # Half of a batch has no name, and the other half is shared out between the names.
        self.odds = 1 / torch.bincount(self.classes)[self.classes].float()
        self.odds[self.classes == names.index("")] *= len(names)

    def loss(self, namer: IconNamer, dice: random.Random) -> Tensor:
        chosen = torch.multinomial(self.odds, ICONS_PER_BATCH, replacement=True)
        ink = torch.cat([self.varied(self.pictures[part][:, None] / 255, dice) for part in chosen.chunk(8)])
        with half_precision():
            logits = namer.logits(ink.contiguous(memory_format=torch.channels_last))
        return functional.cross_entropy(logits.float(), self.classes[chosen], label_smoothing=0.02)

    @staticmethod
    def varied(large: Tensor, dice: random.Random) -> Tensor:
        count, side = len(large), large.shape[-1]
        if (change := dice.choice([0, 0, 0, 1, -1])) != 0:
            large = torch.lerp(large, change * functional.max_pool2d(change * large, 3, 1, 1), dice.uniform(0.4, 0.9))
        places = (torch.arange(side) + 0.5) / side * 2 - 1
        is_ink = large[:, 0] > 0.2 * large.amax((1, 2, 3)).view(-1, 1, 1)
        ends = [
            (torch.where(lines, places, 1).amin(1), torch.where(lines, places, -1).amax(1))
            for lines in (is_ink.any(1), is_ink.any(2))
        ]
        reach = torch.maximum(*(last - first for first, last in ends)) / 2 / ICON_FILL
        reach = reach * torch.empty(count).uniform_(0.88, 1.3)
        warp = torch.eye(2, 3).repeat(count, 1, 1) + torch.randn(count, 2, 3) * torch.tensor([0.035, 0.035, 0.06])
        warp *= reach.view(-1, 1, 1)
        warp[:, :, 2] += torch.stack([(first + last) / 2 for first, last in ends], 1)
        grid = functional.affine_grid(warp, [count, 1, 48, 48], align_corners=False)
        square = functional.grid_sample(large, grid, align_corners=False)
        on_screen = functional.interpolate(square, dice.randint(12, 30), mode="area")
        ink = functional.interpolate(on_screen, ICON_SIDE, mode="bilinear", antialias=True)
        ink = ink / ink.amax((1, 2, 3), keepdim=True).clamp(min=1e-3)
        return ink ** dice.uniform(0.7, 1.3) + torch.randn_like(ink) * dice.uniform(0, 0.04)
