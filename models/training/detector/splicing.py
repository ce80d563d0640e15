"""Joins the top of one screen to a band of another. There are few real screens, and a spliced one cannot be known by heart."""

import itertools
import random

import numpy as np

from .labels import ZONES
from .network import COARSE_STRIDE
from .samples import MOST_TARGETS, Sample

PER_TARGET = ("boxes", "roles", "traits", "trust")


def _cuts(screen: Sample) -> list[int]:
    """The rows of cells above which a cut parts no target, line or icon."""
    boxes = np.vstack([screen["boxes"], screen["ink_boxes"][screen["core"][..., 0] + screen["core"][..., 1] > 0][::7]])
    edges = np.arange(len(screen["owner"])) * COARSE_STRIDE
    is_parted = (boxes[:, 1, None] + 4 < edges) & (edges < boxes[:, 3, None] - 4)
    return [int(row) for row in np.flatnonzero(~is_parted.any(0))]


def _moved(screen: Sample, rows: int, first_target: int) -> Sample:
    down = np.array([0, 1, 0, 1], np.float32) * rows * COARSE_STRIDE
    moved = screen | {key: screen[key] + down for key in ("boxes", "ink_boxes")}
    moved["owner"] = np.where(screen["owner"] < 0, -1, screen["owner"] + first_target)
    return moved | {key: np.roll(moved[key], first_target, 0) for key in PER_TARGET}


def spliced(top: Sample, other: Sample) -> Sample:
    """`top` as it is, where the two cannot be joined."""
    height, count = len(top["owner"]), int(top["owner"].max()) + 1
    is_covered = any((screen["zone"] == ZONES.index("covered")).any() for screen in (top, other))
    if is_covered or count + other["owner"].max() >= MOST_TARGETS:
        return top
    pairs = [
        (end, start) for end, start in itertools.product(_cuts(top), _cuts(other)) if 8 < start <= end < 0.75 * height
    ]
    if not pairs:
        return top
    above, below = ((screen["core"].max((1, 2)) > 0).reshape(height, -1).any(1).cumsum() for screen in (top, other))

    def ink(pair: tuple[int, int]) -> int:
        return int(above[pair[0]] + below[pair[1] + height - pair[0] - 1] - below[pair[1]])

    end, start = max(random.choices(pairs, k=4), key=ink)
    other = _moved(other, end - start, count)
    joined: Sample = {}
    for key, values in top.items():
        if key in PER_TARGET:
            joined[key] = np.concatenate([values[:count], other[key][count:]])
        else:
            per_row = len(values) // height
            joined[key] = np.concatenate([values[: end * per_row], other[key][start * per_row :]])[: len(values)]
    joined["boxes"] = joined["boxes"].clip(max=[np.inf, np.inf, np.inf, height * COARSE_STRIDE]).astype(np.float32)
    return joined | {"scroll": np.full_like(top["scroll"], -1)}


def band(screen: Sample, rows: int) -> Sample:
    """Some rows of cells from anywhere on a screen. The product shows the network such a band when only that changed."""
    height = len(screen["owner"])
    inked = (screen["core"].max((1, 2)) > 0).reshape(height, -1).any(1)
    start = max(random.choices(range(height - rows + 1), k=2), key=lambda top: inked[top : top + rows].sum())
    part = _moved(screen, -start, 0)
    for key in part.keys() - PER_TARGET:
        per_row = len(part[key]) // height
        part[key] = part[key][start * per_row : (start + rows) * per_row]
    part["boxes"] = part["boxes"].clip(0, [np.inf, np.inf, np.inf, rows * COARSE_STRIDE]).astype(np.float32)
    return part | {"scroll": np.full_like(part["scroll"], -1)}
