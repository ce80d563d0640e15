"""A training loop that runs for a set time, and resumes where it was stopped."""

import copy
import math
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn

from .paths import WORK

Batch = TypeVar("Batch")
SAVE_EVERY_SECONDS = 120
WARM_UP = 0.02


def checkpoint_path(name: str) -> Path:
    return WORK / f"{name}.pt"


def load_trained(name: str, network: nn.Module) -> None:
    network.load_state_dict(torch.load(checkpoint_path(name))["average"])
    network.eval()


def _rate(progress: float) -> float:
    """Holds the full rate for the first half, so that a run can be lengthened without starting again."""
    return min(progress / WARM_UP + 0.01, 1.0, 0.5 - 0.49 * math.cos(math.pi * min(1.0, 2 * (1 - progress))))


def train(
    name: str,
    network: nn.Module,
    batches: Iterator[Batch],
    losses_of: Callable[[Batch], dict[str, Tensor]],
    minutes: float,
    rate: float,
    rate_share: Callable[[str], float] = lambda _: 1.0,
) -> None:
    """Trains until `minutes` of processor time have gone into this checkpoint, earlier runs included."""
    groups = [
        {"params": [weights], "share": rate_share(key), "weight_decay": 0.03 if weights.ndim > 1 else 0.0}
        for key, weights in network.named_parameters()
        if weights.requires_grad
    ]
    optimiser = torch.optim.AdamW(groups, lr=rate, betas=(0.9, 0.98), fused=True)
    average, spent, steps = copy.deepcopy(network), 0.0, 0
    path = checkpoint_path(name)
    if path.exists():
        saved = torch.load(path)
        network.load_state_dict(saved["network"])
        average.load_state_dict(saved["average"])
        optimiser.load_state_dict(saved["optimiser"])
        spent, steps = saved["spent"], saved["steps"]
    pairs = [
        (a, b) for a, b in zip(average.state_dict().values(), network.state_dict().values()) if a.is_floating_point()
    ]
    has_bfloat = "avx512_bf16" in Path("/proc/cpuinfo").read_text()
    history: defaultdict[str, list[float]] = defaultdict(list)
    origin, saved_at = time.process_time() - spent, spent
    network.train()
    while spent < minutes * 60:
        for group in optimiser.param_groups:
            group["lr"] = rate * group["share"] * _rate(spent / (minutes * 60))
        batch = next(batches)
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat):
            losses = losses_of(batch)
        optimiser.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        if torch.isfinite(nn.utils.clip_grad_norm_(network.parameters(), 5.0)):
            optimiser.step()
        steps += 1
        if steps % 4 == 0:
            for smooth, current in pairs:
                smooth.lerp_(current, max(0.02, 20 / (steps + 20)))
        for key, value in losses.items():
            history[key].append(value.item())
        spent = time.process_time() - origin
        if spent - saved_at > SAVE_EVERY_SECONDS or spent >= minutes * 60:
            state = {
                "network": network.state_dict(),
                "average": average.state_dict(),
                "optimiser": optimiser.state_dict(),
            }
            torch.save(state | {"spent": spent, "steps": steps}, path.with_suffix(".part"))
            os.replace(path.with_suffix(".part"), path)
            means = " ".join(f"{key} {sum(values) / len(values):.3f}" for key, values in history.items())
            print(f"{name}: {spent / 60:.0f} min, step {steps}: {means}", flush=True)
            history.clear()
            saved_at = spent
