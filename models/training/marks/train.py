"""The mark finder's losses, and its training run."""

import torch
from torch import Tensor
from torch.nn import functional

from .. import built_in, loop
from ..detector.network import split
from ..hardware import DEVICE
from ..ink import Pixels
from . import samples
from .network import CHANNELS, REACH_UNIT, MarkFinder

# A whole screen has far more that is no mark than a batch has, so a false mark costs more than a missed one.
FALSE_MARK = 2.0


def run(minutes: float, afresh: bool) -> None:
    network = MarkFinder().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    torch.nn.init.constant_(network.classes.bias[:1], -5.0)
    stream = samples.batches()
    if not afresh:
        built_in.load("marks", network, torch.from_numpy(next(stream)[0]).permute(0, 3, 1, 2).float())
    binary = functional.binary_cross_entropy_with_logits

    def losses(batch: tuple[Pixels, samples.Floats]) -> dict[str, Tensor]:
        pictures, truths = (torch.from_numpy(each).to(DEVICE) for each in batch)
        maps = network(pictures.permute(0, 3, 1, 2).float()).float()
        is_mark, is_ground = truths[..., 0] == 1, truths[..., 0] == 0
        guess, truth = split(maps[is_mark], CHANNELS), split(truths[is_mark], CHANNELS)
        false_marks = FALSE_MARK * functional.softplus(maps[..., 0][is_ground]).sum() / is_mark.sum()
        return {
            "mark": binary(guess["mark"], truth["mark"]) + false_marks,
            "reach": functional.l1_loss(guess["reach"], (truth["reach"] / REACH_UNIT).log()),
            "kind": 0.5 * functional.cross_entropy(guess["kind"], truth["kind"]),
            "checked": binary(guess["checked"], truth["checked"].clamp(min=0), (truth["checked"] >= 0).float()),
        }

    loop.train("marks", network, stream, losses, minutes, 6e-3)
