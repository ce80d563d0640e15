"""Buttons and toggles of the detector's screens, some of which are faded as libraries fade a disabled one."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np
import torch

from .. import ink
from ..detector.labels import Labels
from ..hardware import Batch
from ..ink import Pixels
from .network import COLUMNS, KINDS, MARGIN_DP, ROWS

TOGGLES = {"switch", "checkbox", "radio"}
FADED_SHARE, OPACITY = 0.1, (0.3, 0.65)
# Real apps have pale buttons that work, which no library has.
REAL_SHARE = 0.4


@dataclass
class Crop:
    pixels: Pixels
    kind: int
    is_disabled: bool
    is_real: bool


def crops_of(screens: Iterable[Labels]) -> Iterator[Crop]:
    """Each at twice the network's size, without averaging, which would fade thin strokes."""
    for screen in screens:
        known = [t for t in screen.targets if "disabled" in t.traits and set(t.roles) & {"button", *TOGGLES}]
        if not known:
            continue
        picture = np.asarray(cv2.imread(str(screen.image)), np.uint8)
        margin = MARGIN_DP * min(picture.shape[:2]) / 400
        for target in known:
            left, top, right, bottom = (round(at + way * margin) for at, way in zip(target.box, (-1, -1, 1, 1)))
            if bottom - top < 4 * margin or bottom > len(picture) or right - left < 4 * margin:
                continue
            whole = ink.crop(picture, (left, top, right, bottom))
            pixels = np.asarray(cv2.resize(whole, (2 * COLUMNS, 2 * ROWS), interpolation=cv2.INTER_NEAREST), np.uint8)
            kind = KINDS.index("toggle" if set(target.roles) <= TOGGLES else "button")
            yield Crop(pixels[..., ::-1].copy(), kind, target.traits["disabled"], not screen.is_exact)


def _drawn(crop: Crop) -> tuple[Pixels, bool]:
    (top, left), is_disabled = np.random.randint(0, 2, 2), crop.is_disabled
    pixels = crop.pixels[top::2, left::2].astype(np.float32)
    if random.random() < 0.5:
        pixels = pixels[..., random.sample(range(3), 3)]
    rim = np.vstack([pixels[0], pixels[-1]])
    if not is_disabled and random.random() < FADED_SHARE and rim.std(0).max() < 12:
        ground = np.median(rim, 0)
        pixels, is_disabled = ground + (pixels - ground) * random.uniform(*OPACITY), True
    return np.asarray(pixels.round(), np.uint8), is_disabled


def batches(crops: list[Crop], size: int = 128) -> Iterator[Batch]:
    counts = Counter(crop.is_real for crop in crops)
    weights = [(REAL_SHARE if crop.is_real else 1 - REAL_SHARE) / counts[crop.is_real] for crop in crops]
    while True:
        drawn = random.choices(crops, weights, k=64 * size)
        for some in (drawn[start : start + size] for start in range(0, len(drawn), size)):
            pixels, states = zip(*map(_drawn, some))
            yield {
                "pixels": torch.from_numpy(np.stack(pixels)),
                "kind": torch.tensor([crop.kind for crop in some]),
                "is_disabled": torch.tensor(states, dtype=torch.float32),
            }
