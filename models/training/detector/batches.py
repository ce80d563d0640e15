"""Which screens the detector sees, and how often."""

import itertools
import random
from collections import Counter
from collections.abc import Iterator

import numpy as np
import torch

from ..hardware import HAS_GPU, Batch
from .labels import Labels
from .samples import Sample, input_size, sample, size_of
from .splicing import band, spliced

SOURCE_SHARES = {"real": 0.34, "synthetic": 0.15, "libraries": 0.2, "sites": 0.24, "weak": 0.07}
PIXELS_PER_BATCH = 9_000_000 if HAS_GPU else 900_000
SPLICED_SHARE = 0.6
BAND_SHARE, BAND_ROWS = 0.25, [20, 28, 40]
# Fields are rare on real screens, and the role that the detector most often gets wrong.
WITH_A_FIELD = 1.7
# So are disabled controls, and a screen is drawn more often for each of its first few.
PER_DISABLED, MOST_DISABLED = 0.3, 5


def canvas_for(labels: Labels) -> tuple[int, int]:
    width, height = input_size(*size_of(str(labels.image)))
    if width > height:
        return (768, 352) if height == 352 else (768, 512)
    return (512, 768) if width == 512 else (352, 640 if height <= 672 else 736)


def _weights(screens: list[Labels]) -> list[float]:
    """An app with many screens is drawn less often for each, since new apps are what the detector will meet."""
    group = [s.image.parent.name if s.source == "real" else s.source for s in screens]
    sizes = Counter(group)
    weights = np.array([sizes[name] ** -0.4 for name in group])
    weights[[not s.is_exact and any(t.roles == ["field"] for t in s.targets) for s in screens]] *= WITH_A_FIELD
    disabled = [sum(t.traits.get("disabled", False) for t in s.targets) * s.is_exact for s in screens]
    weights *= 1 + PER_DISABLED * np.minimum(disabled, MOST_DISABLED)
    for source, share in SOURCE_SHARES.items():
        members = np.array([s.source == source for s in screens])
        weights[members] *= share / max(weights[members].sum(), 1e-9)
    return list(weights)


def stacked(samples: list[Sample]) -> Batch:
    """The largest maps travel in half precision."""
    batch = {key: torch.from_numpy(np.stack([each[key] for each in samples])) for key in samples[0]}
    return batch | {key: batch[key].half() for key in ("core", "core_weight", "track")}


def batches(screens: list[Labels]) -> Iterator[Batch]:
    weights = _weights(screens)
    is_phone = [s.source in ("real", "sites") and canvas_for(s)[0] == 352 for s in screens]
    among_phones = list(itertools.accumulate(weight * fits for weight, fits in zip(weights, is_phone)))

    def drawn(labels: Labels, canvas: tuple[int, int]) -> Sample:
        first = sample(labels, *canvas)
        if labels.source not in ("real", "sites") or canvas[0] != 352 or random.random() > SPLICED_SHARE:
            return first
        other = random.choices(screens, cum_weights=among_phones)[0]
        return spliced(first, sample(other, *canvas))

    waiting: dict[tuple[int, int], list[Sample]] = {}
    while True:
        for labels in random.choices(screens, weights, k=1000):
            each = drawn(labels, canvas := canvas_for(labels))
            if canvas[0] == 352 and random.random() < BAND_SHARE:
                each = band(each, random.choice(BAND_ROWS))
            height, width = shape = each["pixels"].shape[:2]
            waiting.setdefault(shape, []).append(each)
            if len(waiting[shape]) * width * height >= PIXELS_PER_BATCH:
                yield stacked(waiting.pop(shape))
