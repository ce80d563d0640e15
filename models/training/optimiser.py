"""Muon (Jordan and others, 2024) for a network's inner matrices, and AdamW for the rest.

PyTorch's own Muon takes no convolutions, and always works in bfloat16, which most processors can only emulate.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from .hardware import has_bfloat

NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
MOMENTUM, DECAY = 0.93, 0.03
# The root mean square of a step of AdamW, as a share of its rate.
ADAM_STEP = 0.2


def _orthogonal(matrix: Tensor) -> Tensor:
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = (matrix / (matrix.norm() + 1e-7)).to(torch.bfloat16 if has_bfloat() else torch.float32)
    for _ in range(5):
        square = matrix @ matrix.T
        blend = torch.addmm(square, square, square, beta=NEWTON_SCHULZ[1], alpha=NEWTON_SCHULZ[2])
        matrix = torch.addmm(matrix, blend, matrix, beta=NEWTON_SCHULZ[0])
    return matrix


class Muon(torch.optim.Optimizer):
    def __init__(self, groups: list[dict[str, Any]]) -> None:
        super().__init__(groups, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weights in group["params"]:
                if not self.state[weights]:
                    self.state[weights]["drift"] = torch.zeros_like(weights)
                drift = self.state[weights]["drift"]
                drift.lerp_(weights.grad, 1 - MOMENTUM)
                direction = _orthogonal(weights.grad.lerp(drift, MOMENTUM).flatten(1))
                length = group["lr"] * ADAM_STEP * max(direction.shape) ** 0.5
                weights.mul_(1 - group["lr"] * DECAY).sub_(direction.reshape(weights.shape), alpha=length)


def for_network(network: nn.Module, rate_share: Callable[[str], float]) -> list[torch.optim.Optimizer]:
    """Each group of weights has its `share` of the rate."""
    groups: defaultdict[tuple[bool, float, float], list[Tensor]] = defaultdict(list)
    for key, weights in network.named_parameters():
        # Heads, first layers and depthwise convolutions are narrow on one side.
        is_inner = weights.ndim > 1 and min(weights.shape[:2]) >= 32
        if weights.requires_grad:
            groups[is_inner, rate_share(key), DECAY * (weights.ndim > 1)].append(weights)
    outer, inner = (
        [{"params": each, "share": key[1], "weight_decay": key[2]} for key, each in groups.items() if key[0] == side]
        for side in (False, True)
    )
    return [torch.optim.AdamW(outer, betas=(0.9, 0.98), fused=True), Muon(inner)]
