"""A training loop that runs for a set time, and resumes where it was stopped."""

import copy
import math
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn

from .hardware import DEVICE, HAS_GPU, has_bfloat, seconds
from .optimiser import for_network
from .paths import WORK

Batch = TypeVar("Batch")
Network = TypeVar("Network", bound=nn.Module)
Losses = dict[str, Tensor]
SAVE_EVERY_SECONDS, VALIDATE_EVERY_SECONDS = (40, 80) if HAS_GPU else (120, 1500)
WARM_UP = 0.02


def checkpoint_path(name: str) -> Path:
    return WORK / f"{name}.pt"


def load_trained(name: str, network: nn.Module) -> None:
    network.load_state_dict(torch.load(checkpoint_path(name), "cpu")["average"])
    network.eval()


def _means(history: list[Losses]) -> str:
    means = {key: torch.stack([losses[key] for losses in history]).mean().item() for key in history[0]}
    return " ".join(f"{key} {mean:.3f}" for key, mean in ({"all": sum(means.values())} | means).items())


def _rate(progress: float) -> float:
    """Holds the full rate for the first half, so that a run can be lengthened without starting again."""
    return min(progress / WARM_UP + 0.01, 1.0, 0.5 - 0.49 * math.cos(math.pi * min(1.0, 2 * (1 - progress))))


def train(
    name: str,
    network: Network,
    batches: Iterator[Batch],
    losses_of: Callable[[Batch], Losses],
    minutes: float,
    rate: float,
    rate_share: Callable[[str], float] = lambda _: 1.0,
    validation: Callable[[Network], Iterable[Losses]] | None = None,
) -> None:
    """Trains until `minutes` have gone into this checkpoint, earlier runs included."""
    optimisers = for_network(network.to(DEVICE), rate_share)
    average, spent, steps = copy.deepcopy(network), 0.0, 0
    path = checkpoint_path(name)
    if path.exists():
        saved = torch.load(path, DEVICE)
        network.load_state_dict(saved["network"])
        average.load_state_dict(saved["average"])
        for optimiser, state in zip(optimisers, saved["optimisers"]):
            optimiser.load_state_dict(state)
        spent, steps = saved["spent"], saved["steps"]
    smooth, current = ([t for t in each.state_dict().values() if t.is_floating_point()] for each in (average, network))
    history: list[Losses] = []
    origin, saved_at = seconds() - spent, spent
    network.train()
    torch.set_flush_denormal(True)
    while spent < minutes * 60:
        for group in (group for optimiser in optimisers for group in optimiser.param_groups):
            group["lr"] = rate * group["share"] * _rate(spent / (minutes * 60))
        batch = next(batches)
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=has_bfloat()):
            losses = losses_of(batch)
        network.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        if torch.isfinite(nn.utils.clip_grad_norm_(network.parameters(), 5.0)):
            for optimiser in optimisers:
                optimiser.step()
        steps += 1
        if steps % 4 == 0:
            torch._foreach_lerp_(smooth, current, max(0.02, 20 / (steps + 20)))
        history.append({key: value.detach() for key, value in losses.items()})
        spent = seconds() - origin
        if spent - saved_at > SAVE_EVERY_SECONDS or spent >= minutes * 60:
            state = {
                "network": network.state_dict(),
                "average": average.state_dict(),
                "optimisers": [optimiser.state_dict() for optimiser in optimisers],
            }
            torch.save(state | {"spent": spent, "steps": steps}, path.with_suffix(".part"))
            os.replace(path.with_suffix(".part"), path)
            print(f"{name}: {spent / 60:.0f} min, step {steps}: {_means(history)}", flush=True)
            is_due = spent // VALIDATE_EVERY_SECONDS > saved_at // VALIDATE_EVERY_SECONDS or spent >= minutes * 60
            if validation and is_due:
                with torch.no_grad():
                    print(f"{name}: on held-out data: {_means(list(validation(average.eval())))}", flush=True)
            history.clear()
            saved_at = spent
