"""The detector's losses."""

import torch
from torch import Tensor
from torch.nn import functional

from ..hardware import DEVICE, quickest_layout
from . import labels, samples
from .network import COARSE, COARSE_STRIDE, FINE, FINE_STRIDE, Decoded, split

# A cell's distances to its box's edges are exp(reach) times these many pixels.
COARSE_UNIT, FINE_UNIT = 24.0, 5.0
TRAIT_WEIGHTS = torch.tensor([3.0, 3.0, 2.5, 0.2], device=DEVICE)
# For a trait that a control has. Few are disabled, and without this a faded one is taken for a pale design.
WHEN_TRUE = torch.tensor([1.0, 1.0, 2.0, 1.0], device=DEVICE)
TEACHER_WEIGHT = 1.5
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


class Targets:
    """The coarse cells that lie on a target, and which of the batch's targets each is on."""

    def __init__(self, truth: Maps) -> None:
        self.cells = (truth["owner"] >= 0).nonzero(as_tuple=True)
        self.owner = self.cells[0] * samples.MOST_TARGETS + truth["owner"][self.cells]
        self.count = truth["trust"].numel()
        self.is_present = self.summed(torch.ones_like(self.owner)) > 0

    def summed(self, values: Tensor) -> Tensor:
        return values.new_zeros(self.count, *values.shape[1:]).index_add(0, self.owner, values)

    def pooled(self, maps: Maps, name: str) -> Tensor:
        focus = maps["focus"][self.cells].clamp(-8, 8).exp()
        return self.summed(maps[name][self.cells] * focus) / (self.summed(focus) + 1e-6)


def _target_losses(maps: Maps, truth: Maps, targets: Targets) -> Maps:
    (screen, rows, columns), owner = targets.cells, targets.owner
    trust, roles, traits = truth["trust"].flatten(), truth["roles"].flatten(0, 1), truth["traits"].flatten(0, 1)
    reach = _reach(rows, columns, truth["boxes"].flatten(0, 1)[owner], COARSE_STRIDE)
    central = (torch.minimum(reach[:, :2], reach[:, 2:]) / torch.maximum(reach[:, :2], reach[:, 2:])).prod(
        1
    ).sqrt() + 0.2
    guess = maps["reach"][screen, rows, columns].clamp(max=5).exp() * COARSE_UNIT
    # Past the picture's edge any reach is right, so a full-width row need not be measured from each of its cells.
    height, width = truth["pixels"].shape[1:3]
    at_edge = (truth["boxes"].flatten(0, 1)[owner] - reach.new_tensor([0, 0, width, height])).abs() < 1.5
    overlap, generalised = _overlaps(torch.where(at_edge, torch.minimum(guess, reach), guess), reach)
    share = central / targets.summed(central)[owner] * trust[owner]
    evenly = truth["target_weight"][screen, rows, columns]
    present = targets.is_present * trust
    role, trait = targets.pooled(maps, "role").log_softmax(1), targets.pooled(maps, "trait")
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
    passed = (_binary(maps["passed"][..., 0].float(), (side > 1).float()) * (side > 0)).sum()
    return {"track": 0.5 * track / on_track, "passed": 1.5 * passed / on_track}


def _disagreement(logits: Tensor, taught: Tensor) -> Tensor:
    """The Kullback-Leibler divergence of two yes-or-no answers."""
    return _binary(logits, taught.sigmoid()) - _binary(taught, taught.sigmoid())


def _divergence(logits: Tensor, taught: Tensor) -> Tensor:
    return (taught.softmax(-1) * (taught.log_softmax(-1) - logits.log_softmax(-1))).sum(-1)


def _teacher_losses(own: tuple[Tensor, Tensor], taught: tuple[Tensor, Tensor], truth: Maps, targets: Targets) -> Maps:
    """Unlike the labels, the teacher has an answer everywhere, and says how sure it is."""
    maps, wise = (split(each[0].float(), COARSE) for each in (own, taught))
    inked = functional.max_pool2d(taught[1][..., :2].amax(3).float().sigmoid(), COARSE_STRIDE // FINE_STRIDE)
    weight = torch.maximum(truth["target_weight"], 0.7 + 1.8 * inked)
    on_target = wise["target"][..., 0].sigmoid() * weight
    guess, reach = (each["reach"].flatten(0, 2).clamp(max=3.5).exp() for each in (maps, wise))
    roles, traits = ([targets.pooled(each, name) for each in (maps, wise)] for name in ("role", "trait"))
    present, cores = targets.is_present.float(), taught[1][..., :2].float()
    return {
        "t_target": 2.5 * _weighted(_disagreement(maps["target"], wise["target"])[..., 0], weight),
        "t_box": 1.5 * _weighted(1 - _overlaps(guess, reach)[1], on_target.flatten()),
        "t_role": 0.7 * _weighted(_divergence(*roles), present),
        "t_trait": _weighted((_disagreement(*traits) * TRAIT_WEIGHTS).sum(1), present),
        "t_zone": _divergence(maps["zone"], wise["zone"]).mean(),
        "t_scroll": 0.3 * _disagreement(maps["scroll"], wise["scroll"]).mean(),
        "t_core": _disagreement(own[1][..., :2].float(), cores).sum() / (cores.sigmoid().sum() + 300 * len(cores)),
    }


def pictures(batch: Maps) -> Tensor:
    return batch["pixels"].permute(0, 3, 1, 2).float().contiguous(memory_format=quickest_layout())


def losses(network: Decoded, batch: Maps, teacher: Decoded | None = None) -> Maps:
    truth = {key: value.float() if value.dtype == torch.float16 else value for key, value in batch.items()}
    targets = Targets(truth)
    coarse, fine = network(pixels := pictures(batch))
    maps = split(coarse.float(), COARSE)
    labelled = (
        _target_losses(maps, truth, targets)
        | _region_losses(maps, truth)
        | _ink_losses(fine, truth)
        | _track_losses(fine, truth)
    )
    if teacher is None:
        return labelled
    with torch.no_grad():
        taught = teacher(pixels)
    return labelled | {
        key: TEACHER_WEIGHT * loss for key, loss in _teacher_losses((coarse, fine), taught, truth, targets).items()
    }
