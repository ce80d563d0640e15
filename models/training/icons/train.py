"""Trains the icon namer on the icon sets, and on real icons whose accessibility label is one of its names."""

import itertools
import pickle
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

import cv2
import numpy as np
import torch
from torch import Tensor

from .. import built_in, fonts, ink, loop, words
from ..hardware import HAS_GPU, Batch, fed, on_device
from ..ink import Box, Pixels
from ..paths import WORK
from ..reader.render import glyph
from . import sets, vocabulary
from .network import SIDE, IconNamer

REAL_ICONS = WORK / "real-icons.pickle"
# The square that the namer sees, over the icon's longer side. perception/src/content/icons.rs uses the same.
ROOM = 1.3
BATCH = 768 if HAS_GPU else 192
# Sets that are kept out of training, to measure how well a new drawing of a shape is named.
HELD_OUT = ("iconoir", "jam", "mingcute")
# Some files show another shape than their name says. A crop that is given less chance than this teaches little.
MISLABELLED = 0.01
Example = tuple[Pixels, list[int]]  # a crop, and the classes that would be right


def icon_crop(grey: Pixels, box: Box, jitter: float = 1) -> Pixels:
    side = max(box[2] - box[0], box[3] - box[1]) * ROOM * (1.05 + jitter * random.uniform(-0.2, 0.2))
    left, top = (round((box[i] + box[i + 2] - side) / 2 + side * jitter * random.uniform(-0.07, 0.07)) for i in (0, 1))
    return ink.resize(ink.crop(grey, (left, top, left + round(side), top + round(side))), SIDE, SIDE)


def _redrawn(mask: Pixels) -> Pixels:
    """The same shape in other proportions, as another designer might draw it."""
    padded = np.pad(mask, 5)
    height, width = padded.shape
    drift = cv2.resize(
        np.random.randn(3, 3, 2).astype(np.float32) * 1.8, (width, height), interpolation=cv2.INTER_CUBIC
    )
    places = np.indices((height, width), np.float32)[::-1].transpose(1, 2, 0) + drift
    bent = np.asarray(cv2.remap(padded, places[..., 0], places[..., 1], cv2.INTER_LINEAR), np.uint8)
    left, top, width, height = cv2.boundingRect((bent > 40).astype(np.uint8))
    return bent[top : top + height, left : left + width] if min(width, height) > 1 else mask


def _on_a_disc(mask: Pixels) -> Pixels:
    side = round(max(mask.shape) * random.uniform(1.5, 2))
    disc = np.zeros((side, side), np.uint8)
    cv2.circle(disc, (side // 2, side // 2), side // 2, (255,), -1, cv2.LINE_AA)
    top, left = ((side - length) // 2 for length in mask.shape)
    spot = disc[top : top + mask.shape[0], left : left + mask.shape[1]]
    np.minimum(spot, 255 - mask, out=spot)
    return disc


def _drawn(mask: Pixels, may_have_disc: bool = True) -> Pixels:
    mask = _redrawn(mask) if random.random() < 0.4 else mask
    mask = _on_a_disc(mask) if may_have_disc and random.random() < 0.04 else mask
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


def examples(held_out: bool = False) -> Iterator[Example]:
    names, known = vocabulary.names(), vocabulary.names_by_stem()
    by_name: defaultdict[str, list[Pixels]] = defaultdict(list)
    icons = [each for each in sets.masks() + sets.packed_masks() if (each[0].family in HELD_OUT) == held_out]
    for icon, mask in icons:
        if icon.stem in known:
            by_name[known[icon.stem]] += [mask] * (4 if icon.family == "material" else 1)
    # A stranger whose name holds a known word may well show that shape.
    familiar = {word for stem in known for word in stem.split("-")[:1]}
    strangers = [mask for icon, mask in icons if icon.stem not in known and not familiar & set(icon.stem.split("-"))]
    real: defaultdict[tuple[str, str], list[tuple[Pixels, Box]]] = defaultdict(list)
    for grey, box, label, app in pickle.loads(REAL_ICONS.read_bytes()):
        if vocabulary.names_for_label(label):
            real[label, app].append((grey, box))
    real_kinds = list(real)
    while True:
        roll = random.random()
        if roll < 0.06 and not held_out:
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
            index = random.randrange(len(names) if random.random() < 0.8 else 25)
            if drawings := by_name[names[index]]:
                # On a disc, these two have names of their own.
                yield _drawn(random.choice(drawings), names[index] not in ("check", "close")), [index]


def _stack(some: Iterable[Example]) -> Batch:
    crops, classes = zip(*some)
    right = np.zeros((len(crops), len(vocabulary.names()) + 1), np.bool_)
    for row, indices in zip(right, classes):
        row[indices] = True
    pixels = np.stack([ink.normalise(crop) for crop in crops])[:, None]
    return {"pixels": torch.from_numpy(pixels), "right": torch.from_numpy(right)}


def _batches() -> Iterator[Batch]:
    return map(_stack, itertools.batched(examples(), BATCH))


def _losses(namer: IconNamer, batch: Batch) -> dict[str, Tensor]:
    chances = namer(batch["pixels"]).float().log_softmax(1)
    return {
        "name": -((chances.exp() * batch["right"]).sum(1) + MISLABELLED).log().mean(),
        "smoothing": -0.003 * chances.mean(),
    }


def run(minutes: float, afresh: bool) -> None:
    network = IconNamer().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    if not afresh:
        built_in.load("icons", network, _stack(itertools.islice(examples(), 2 * BATCH))["pixels"])
    unseen = on_device(_stack(itertools.islice(examples(held_out=True), 3000)))
    loop.train(
        "icons",
        network,
        fed(_batches),
        partial(_losses, network),
        minutes,
        2e-3,
        validation=lambda namer: [_losses(namer, unseen)],
    )
