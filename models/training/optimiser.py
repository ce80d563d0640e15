"""Muon (Jordan and others, 2024) for a network's inner matrices, and AdamW for the rest.

PyTorch's own Muon takes no convolutions, and always works in bfloat16, which most processors can only emulate.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
MOMENTUM, DECAY = 0.93, 0.03
# The root mean square of a step of AdamW, as a share of its rate.
ADAM_STEP = 0.2


@cache
def has_bfloat() -> bool:
    return "avx512_bf16" in Path("/proc/cpuinfo").read_text()


def quickest_layout() -> torch.memory_format:
    """With AVX-512 a step with channels last takes a quarter less time, and without it half as long again."""
    return torch.channels_last if torch.backends.cpu.get_cpu_capability() == "AVX512" else torch.contiguous_format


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
                drift = self.state[weights].setdefault("drift", torch.zeros_like(weights))
                drift.lerp_(weights.grad, 1 - MOMENTUM)
                direction = _orthogonal(weights.grad.lerp(drift, MOMENTUM).flatten(1))
                length = group["lr"] * ADAM_STEP * max(direction.shape) ** 0.5
                weights.mul_(1 - group["lr"] * DECAY).sub_(direction.reshape(weights.shape), alpha=length)


def for_network(network: nn.Module, rate_share: Callable[[str], float]) -> list[torch.optim.Optimizer]:
    """Each group of weights has its `share` of the rate."""
    inner: list[dict[str, Any]] = []
    outer: list[dict[str, Any]] = []
    for key, weights in network.named_parameters():
        # Heads, first layers and depthwise convolutions are narrow on one side.
        is_inner = weights.ndim > 1 and min(weights.shape[:2]) >= 32
        if weights.requires_grad:
            group = {"params": [weights], "share": rate_share(key), "weight_decay": DECAY * (weights.ndim > 1)}
            (inner if is_inner else outer).append(group)
    return [torch.optim.AdamW(outer, betas=(0.9, 0.98), fused=True), Muon(inner)]
