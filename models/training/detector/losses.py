"""The detector's losses."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..optimiser import quickest_layout
from . import labels, samples
from .network import COARSE, COARSE_STRIDE, FINE, FINE_STRIDE, Detector, split

# A cell's distances to its box's edges are exp(reach) times these many pixels.
COARSE_UNIT, FINE_UNIT = 24.0, 5.0
TRAIT_WEIGHTS = torch.tensor([3.0, 3.0, 2.5, 0.2])
# For a trait that a control has. Few are disabled, and without this a faded one is taken for a pale design.
WHEN_TRUE = torch.tensor([1.0, 1.0, 5.0, 1.0])
Maps = dict[str, Tensor]


def _weighted(losses: Tensor, weights: Tensor) -> Tensor:
    return (losses * weights).sum() / (weights.sum() + 1e-3)


def _binary(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")


def _reach(rows: Tensor, columns: Tensor, boxes: Tensor, stride: int) -> Tensor:
    centres = (torch.stack([columns, rows], 1) + 0.5) * stride
    return torch.cat([centres - boxes[:, :2], boxes[:, 2:] - centres], 1).clamp(min=0.5)


def _overlaps(guess: Tensor, reach: Tensor) -> tuple[Tensor, Tensor]:
    """The IoU and the generalised IoU of two boxes around one point."""

    def area(sides: Tensor) -> Tensor:
        return (sides[:, 0] + sides[:, 2]) * (sides[:, 1] + sides[:, 3])

    shared, hull = area(torch.minimum(guess, reach)), area(torch.maximum(guess, reach))
    union = area(guess) + area(reach) - shared
    return shared / union, shared / union - (hull - union) / hull


def _target_losses(maps: Maps, truth: Maps) -> Maps:
    screen, rows, columns = (truth["owner"] >= 0).nonzero(as_tuple=True)
    owner = screen * samples.MOST_TARGETS + truth["owner"][screen, rows, columns]
    trust, roles, traits = truth["trust"].flatten(), truth["roles"].flatten(0, 1), truth["traits"].flatten(0, 1)

    def summed(values: Tensor) -> Tensor:
        return values.new_zeros(len(trust), *values.shape[1:]).index_add(0, owner, values)

    reach = _reach(rows, columns, truth["boxes"].flatten(0, 1)[owner], COARSE_STRIDE)
    central = (torch.minimum(reach[:, :2], reach[:, 2:]) / torch.maximum(reach[:, :2], reach[:, 2:])).prod(
        1
    ).sqrt() + 0.2
    guess = maps["reach"][screen, rows, columns].clamp(max=5).exp() * COARSE_UNIT
    # Past the picture's edge any reach is right, so a full-width row need not be measured from each of its cells.
    height, width = truth["pixels"].shape[1:3]
    at_edge = (truth["boxes"].flatten(0, 1)[owner] - torch.tensor([0, 0, width, height])).abs() < 1.5
    overlap, generalised = _overlaps(torch.where(at_edge, torch.minimum(guess, reach), guess), reach)
    share = central / summed(central)[owner] * trust[owner]
    evenly = truth["target_weight"][screen, rows, columns]
    focus = maps["focus"][screen, rows, columns].clamp(-8, 8).exp()
    total = summed(focus) + 1e-6
    present = (total[:, 0] > 1e-5) * trust
    role = (summed(maps["role"][screen, rows, columns] * focus) / total).log_softmax(1)
    trait = summed(maps["trait"][screen, rows, columns] * focus) / total
    is_field = roles[:, labels.ROLES.index("field")]
    trait_weights = torch.where(traits > 0, WHEN_TRUE, traits == 0) * present[:, None] * TRAIT_WEIGHTS
    return {
        "target": 2.5
        * _weighted(_binary(maps["target"][..., 0], (truth["owner"] >= 0).float()), truth["target_weight"]),
        "box": 2.5 * (0.6 * _weighted(1 - generalised, share) + 0.6 * _weighted(1 - generalised, evenly)),
        "fit": _weighted(_binary(maps["fit"][screen, rows, columns, 0], overlap.detach()), evenly),
        "role": 0.5 * _weighted(-role.masked_fill(~roles, -30).logsumexp(1), present * (1 + is_field)),
        "trait": (_binary(trait, traits.clamp(min=0)) * trait_weights).sum() / (present.sum() + 1),
    }


def _region_losses(maps: Maps, truth: Maps) -> Maps:
    zone = functional.cross_entropy(
        maps["zone"].flatten(0, 2), truth["zone"].flatten(), ignore_index=-1, reduction="none"
    )
    return {
        "zone": 0.5 * _weighted(zone, (truth["zone"].flatten() >= 0).float()),
        "scroll": 0.3
        * _weighted(_binary(maps["scroll"], truth["scroll"].clamp(min=0)), (truth["scroll"] >= 0).float()),
    }


def _ink_losses(fine: Tensor, truth: Maps) -> Maps:
    core = truth["core"]
    screen, rows, columns = (core.amax(3) > 0).nonzero(as_tuple=True)
    reach = _reach(rows, columns, truth["ink_boxes"][screen, rows, columns], FINE_STRIDE)
    is_icon = core[screen, rows, columns, 1]
    # A line's ends come from its core, so only its top and bottom are regressed.
    sides = torch.stack([is_icon, torch.ones_like(is_icon)] * 2, 1)
    guess = split(fine[screen, rows, columns].float(), FINE)["reach"].clamp(max=4).exp() * FINE_UNIT
    size = torch.maximum(reach[:, 1] + reach[:, 3], (reach[:, 0] + reach[:, 2]) * is_icon)[:, None]
    cores = (_binary(fine[..., :2].float(), core) * truth["core_weight"]).sum() / (len(rows) + 300 * len(core))
    return {"core": 1.2 * cores, "ink": 3 * _weighted((guess - reach).abs() / size, sides)}


def _track_losses(fine: Tensor, truth: Maps) -> Maps:
    maps, side = split(fine, FINE), truth["track"]
    on_track = (side > 0).sum() + 300 * len(side)
    track = (_binary(maps["track"][..., 0].float(), (side > 0).float()) * (side >= 0)).sum()
    passed = _binary(maps["passed"][..., 0][side > 0].float(), (side[side > 0] > 1).float()).sum()
    return {"track": 0.5 * track / on_track, "passed": 1.5 * passed / on_track}


def pictures(batch: list[samples.Sample]) -> Tensor:
    pixels = torch.from_numpy(np.stack([each["pixels"] for each in batch])).permute(0, 3, 1, 2).float()
    return pixels.contiguous(memory_format=quickest_layout())


def losses(network: Detector, batch: list[samples.Sample]) -> Maps:
    truth = {key: torch.from_numpy(np.stack([each[key] for each in batch])) for key in batch[0]}
    coarse, fine = network(pictures(batch))
    maps = split(coarse.float(), COARSE)
    return (
        _target_losses(maps, truth)
        | _region_losses(maps, truth)
        | _ink_losses(fine, truth)
        | _track_losses(fine, truth)
    )
