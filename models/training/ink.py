"""Crops as the reader and the icon namer see them. perception/src/patch.rs does the same in the product."""

import random

import cv2
import numpy as np
from numpy.typing import NDArray

from .damage import compressed

Pixels = NDArray[np.uint8]
Box = tuple[int, int, int, int]
INK_CONTRAST = 24


def normalise(grey: Pixels) -> NDArray[np.float32]:
    """Background at 0 and the strongest ink at 1, whichever of them is lighter."""
    rim = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    values = grey.astype(np.float32) - float(np.partition(rim, len(rim) // 2)[len(rim) // 2])
    low, high = float(values.min()), float(values.max())
    return values / (max(high, INK_CONTRAST) if high >= -low else min(low, -INK_CONTRAST))


def crop(grey: Pixels, box: Box) -> Pixels:
    """The box, with the picture's edge repeated where the box passes it."""
    rows = np.clip(np.arange(box[1], box[3]), 0, grey.shape[0] - 1)
    columns = np.clip(np.arange(box[0], box[2]), 0, grey.shape[1] - 1)
    return np.ascontiguousarray(grey[rows][:, columns])


def resize(picture: Pixels, width: int, height: int) -> Pixels:
    method = cv2.INTER_AREA if picture.shape[0] > height else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(picture, (max(width, 1), max(height, 1)), interpolation=method), np.uint8)


def paint(mask: Pixels) -> Pixels:
    """Lays a mask of ink on a flat, graded or blotchy background, with a screenshot's compression."""
    height, width = mask.shape
    paper = random.choice([255, 250, 240, 20, random.randint(0, 255), random.randint(0, 255)])
    ink = random.choice([level for level in range(0, 256, 5) if abs(level - paper) > 45])
    ground = np.full(mask.shape, paper, np.float32)
    if random.random() < 0.2:
        blotches = np.random.randn(random.randint(1, 5), random.randint(2, 12)).astype(np.float32)
        ground += (
            cv2.resize(blotches, (width, height), interpolation=cv2.INTER_CUBIC)
            * abs(ink - paper)
            * random.uniform(0.03, 0.2)
        )
    picture = np.clip(ground + (ink - ground) * (mask / np.float32(255)), 0, 255).astype(np.uint8)
    return compressed(picture) if random.random() < 0.5 else picture
