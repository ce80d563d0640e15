"""Trains the icon namer on the icon sets, and on real icons whose accessibility label is one of its names."""

import pickle
import random
from collections import defaultdict
from collections.abc import Iterator

import cv2
import numpy as np
import torch
from torch import Tensor

from .. import fonts, ink, loop, words
from ..ink import Box, Pixels
from ..paths import WORK
from ..reader.render import glyph
from . import sets, vocabulary
from .network import SIDE, IconNamer

REAL_ICONS = WORK / "real-icons.pickle"
# The square that the namer sees, over the icon's longer side. perception/src/content/icons.rs uses the same.
ROOM = 1.3
BATCH = 96
Example = tuple[Pixels, list[int]]  # a crop, and the classes that would be right


def icon_crop(grey: Pixels, box: Box) -> Pixels:
    side = max(box[2] - box[0], box[3] - box[1]) * ROOM * random.uniform(0.85, 1.25)
    left, top = (round((box[i] + box[i + 2] - side) / 2 + side * random.uniform(-0.07, 0.07)) for i in (0, 1))
    return ink.resize(ink.crop(grey, (left, top, left + round(side), top + round(side))), SIDE, SIDE)


def _drawn(mask: Pixels) -> Pixels:
    longest = random.randint(16, 52)
    width, height = (
        max(2, round(side * longest / max(mask.shape) * random.uniform(0.88, 1.12))) for side in mask.shape[::-1]
    )
    padded = np.pad(mask, 3)
    if random.random() < 0.35:
        padded = np.asarray(
            random.choice([cv2.erode, cv2.dilate])(
                padded, np.ones((2, 2) if random.random() < 0.7 else (3, 3), np.uint8)
            )
        )
    canvas = np.zeros((longest * 2 + 8, longest * 2 + 8), np.uint8)
    left, top = longest + 4 - width // 2, longest + 4 - height // 2
    canvas[top : top + height, left : left + width] = ink.resize(padded, width, height)
    if random.random() < 0.12:
        cv2.circle(
            canvas,
            (longest + 4, longest + 4),
            round(longest * random.uniform(0.75, 1.0)),
            (random.randint(60, 255),),
            random.randint(1, 2),
        )
    if random.random() < 0.05:
        cv2.circle(canvas, (left + width, top), longest // 5, (random.randint(80, 255),), -1)
    return icon_crop(ink.paint(canvas), (left + 1, top + 1, left + width - 1, top + height - 1))


def examples() -> Iterator[Example]:
    names, known = vocabulary.names(), vocabulary.names_by_stem()
    by_name: defaultdict[str, list[Pixels]] = defaultdict(list)
    for icon, mask in sets.masks():
        if icon.stem in known:
            by_name[known[icon.stem]] += [mask] * (3 if icon.family == "material" else 1)
    # A stranger whose name holds a known word may well show that shape.
    familiar = {word for stem in known for word in stem.split("-")[:1]}
    strangers = [
        mask for icon, mask in sets.masks() if icon.stem not in known and not familiar & set(icon.stem.split("-"))
    ]
    real: defaultdict[tuple[str, str], list[tuple[Pixels, Box]]] = defaultdict(list)
    for grey, box, label, app in pickle.loads(REAL_ICONS.read_bytes()):
        if vocabulary.names_for_label(label):
            real[label, app].append((grey, box))
    real_kinds = list(real)
    while True:
        roll = random.random()
        if roll < 0.08:
            label, app = random.choice(real_kinds)
            yield (
                icon_crop(*random.choice(real[label, app])),
                [names.index(name) for name in vocabulary.names_for_label(label)],
            )
        elif roll < 0.28:
            yield _drawn(random.choice(strangers)), [len(names)]
        elif roll < 0.3:
            yield (
                _drawn(
                    glyph(
                        fonts.pick_face().path, 48, random.choice(words.ALPHABET[1:63].translate({88: None, 120: None}))
                    )[0]
                ),
                [len(names)],
            )
        elif roll < 0.31:
            noise = np.random.randint(0, 255, (random.randint(2, 10), random.randint(2, 10)), np.uint8)
            yield ink.resize(noise, SIDE, SIDE), [len(names)]
        else:
            # The table opens with the shapes that nearly every app has.
            index = random.randrange(len(names) if random.random() < 0.85 else 25)
            yield _drawn(random.choice(by_name[names[index]])), [index]


def run(minutes: float) -> None:
    network = IconNamer().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    stream = examples()

    def losses(batch: list[Example]) -> dict[str, Tensor]:
        chances = (
            network(torch.from_numpy(np.stack([ink.normalise(crop) for crop, _ in batch])[:, None]))
            .float()
            .log_softmax(1)
        )
        right = torch.zeros(chances.shape, dtype=torch.bool)
        for row, (_, classes) in zip(right, batch):
            row[classes] = True
        return {
            "name": -0.97 * chances.masked_fill(~right, -50).logsumexp(1).mean(),
            "smoothing": -0.03 * chances.mean(),
        }

    loop.train("icons", network, iter(lambda: [next(stream) for _ in range(BATCH)], []), losses, minutes, 3e-3)
