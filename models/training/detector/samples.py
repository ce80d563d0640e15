"""Augmented screens, and the maps that the detector should give for them."""

import random
from dataclasses import dataclass
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..damage import compressed
from ..ink import Pixels
from .labels import DIRECTIONS, ROLES, TRAITS, ZONES, Box, Labels
from .network import COARSE_STRIDE, FINE_STRIDE

Floats = NDArray[np.float32]
Sample = dict[str, NDArray[Any]]
MOST_TARGETS = 128
FADED_SHARE = 0.07


def input_size(width: int, height: int) -> tuple[int, int]:
    """The size at which the product shows a screen to the network (perception/src/maps.rs): tablets get more pixels."""
    short, long = sorted((width, height))
    side = 352 if long / short >= 1.65 else 512
    other = min(round(side * long / short / 32) * 32, 2048)
    return (side, other) if width <= height else (other, side)


@cache
def picture_of(labels_image: str) -> Pixels:
    picture = np.asarray(Image.open(labels_image).convert("RGB"))
    shrink = min(1.0, 1.3 * min(input_size(picture.shape[1], picture.shape[0])) / min(picture.shape[:2]))
    return np.asarray(cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA), np.uint8)


@cache
def size_of(labels_image: str) -> tuple[int, int]:
    return Image.open(labels_image).size


@dataclass
class View:
    """Where a screen lies on the network's canvas."""

    width: int
    height: int
    scale: Floats
    offset: Floats
    right: int

    def place(self, box: Box) -> Floats:
        """The picture's edge is repeated out to the canvas's, and a box that touches its left or right follows it."""
        (across, down), (x, y) = self.scale[:2].tolist(), self.offset[:2].tolist()
        left, right = (min(max(edge * across + x, 0), self.width) for edge in box[::2])
        top, bottom = (min(max(edge * down + y, 0), self.height) for edge in box[1::2])
        edges = [0 if left < x + 1.5 else left, top, self.width if right > self.right - 1.5 else right, bottom]
        return np.array(edges, np.float32)

    def cells(self, box: Floats, stride: int) -> tuple[slice, slice]:
        """The cells whose centres the box holds; at least one."""
        edges = (box / stride).tolist()
        left, top, right, bottom = map(round, edges)
        if edges[2] <= edges[0] or edges[3] <= edges[1]:
            return slice(0, 0), slice(0, 0)
        if right <= left:
            left = int((edges[0] + edges[2]) / 2)
        if bottom <= top:
            top = int((edges[1] + edges[3]) / 2)
        return slice(top, max(bottom, top + 1)), slice(left, max(right, left + 1))

    def blank(self, stride: int, *depth: int, value: float = 0) -> Floats:
        return np.full((self.height // stride, self.width // stride, *depth), value, np.float32)


def _recolour(picture: Pixels, labels: Labels) -> Pixels:
    if random.random() < 0.5:
        # Each row sums to one, so greys stay as they are while hue and saturation change.
        mixing = np.eye(3)[random.sample(range(3), 3)] + np.random.randn(3, 3) * 0.15
        picture = np.asarray(cv2.transform(picture, mixing + (1 - mixing.sum(1, keepdims=True)) / 3), np.uint8)
    # Inverting would turn a dialog's dark scrim into a glow.
    if random.random() < 0.15 and labels.source == "real" and all(zone != "covered" for _, zone in labels.zones):
        picture = 255 - picture
    if random.random() < 0.4:
        curve = (np.arange(256) / 255) ** random.uniform(0.75, 1.35) * random.uniform(225, 255)
        picture = np.asarray(cv2.LUT(np.ascontiguousarray(picture), curve.astype(np.uint8)), np.uint8)
    return picture


def _lay_out(labels: Labels, width: int, height: int) -> tuple[Pixels, View]:
    source, original = picture_of(str(labels.image)), size_of(str(labels.image))
    zoom = random.choice([random.uniform(0.94, 1.06), random.uniform(0.8, 1.25)])
    natural = input_size(*original)
    new_width = round(width * (zoom + 1) / 2 if width < height else natural[0] * zoom)
    new_height = round(natural[1] * zoom * random.uniform(0.93, 1.07) * min(width, height) / min(natural))
    source = compressed(source) if random.random() < 0.2 else source
    # Averaging over areas takes several times as long, and looks the same at a mild scale.
    method = cv2.INTER_AREA if new_width < 0.75 * source.shape[1] else cv2.INTER_LINEAR
    picture = _recolour(np.asarray(cv2.resize(source, (new_width, new_height), interpolation=method), np.uint8), labels)
    left, top = (
        round(random.choice([0, 1, random.random()]) * spare) for spare in (width - new_width, height - new_height)
    )
    top = random.choice([top, 0])
    shift = np.array([[1, 0, left], [0, 1, top]], np.float32)
    canvas = cv2.warpAffine(picture, shift, (width, height), flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    scale = np.array([new_width / original[0], new_height / original[1]] * 2, np.float32)
    return np.asarray(canvas, np.uint8), View(
        width, height, scale, np.array([left, top] * 2, np.float32), left + new_width
    )


def _area(box: Floats) -> float:
    return float((box[2] - box[0]) * (box[3] - box[1]))


def _target_maps(labels: Labels, view: View) -> Sample:
    owner, weight = (
        view.blank(COARSE_STRIDE, value=-1),
        view.blank(COARSE_STRIDE, value=0.4 if labels.source == "weak" else 1),
    )
    # Text and icons that take no tap are the hard negatives, so they count as much as a small target.
    for box in labels.lines + labels.icons:
        weight[view.cells(np.maximum(view.place(box) + np.array([-4, -4, 4, 4], np.float32), 0), COARSE_STRIDE)] = 2.5
    boxes, roles = np.zeros((MOST_TARGETS, 4), np.float32), np.zeros((MOST_TARGETS, len(ROLES)), np.bool_)
    traits, trust = np.full((MOST_TARGETS, len(TRAITS)), -1, np.float32), np.zeros(MOST_TARGETS, np.float32)
    layers = [(view.place(t.box), i) for i, t in enumerate(labels.targets[:MOST_TARGETS])] + [
        (view.place(b), -1) for b in labels.maybe_targets
    ]
    for placed, index in sorted(layers, key=lambda layer: -_area(layer[0])):
        cells = view.cells(placed, COARSE_STRIDE)
        owner[cells], weight[cells] = -1, 0
        if index < 0 or min(placed[2] - placed[0], placed[3] - placed[1]) < 6:
            continue
        target = labels.targets[index]
        owner[cells], weight[cells] = index, target.trust * min(max((9000 / _area(placed)) ** 0.5, 0.5), 3.5)
        boxes[index], trust[index], roles[index] = placed, target.trust, [role in target.roles for role in ROLES]
        traits[index] = [target.traits.get(name, -1) for name in TRAITS]
        if not set(target.roles) & {"switch", "checkbox", "radio"}:
            traits[index, 0] = -1
    return {
        "owner": owner.astype(np.int64),
        "target_weight": weight,
        "boxes": boxes,
        "roles": roles,
        "traits": traits,
        "trust": trust,
    }


def _region_maps(labels: Labels, view: View) -> Sample:
    zone, scroll = (
        view.blank(COARSE_STRIDE),
        view.blank(COARSE_STRIDE, len(DIRECTIONS), value=-1 if labels.source in ("weak", "sites") else 0),
    )
    for box, name in labels.zones:
        zone[view.cells(view.place(box), COARSE_STRIDE)] = -1 if name is None else ZONES.index(name)
    for box, direction in labels.scrolls:
        scroll[..., DIRECTIONS.index(direction)][view.cells(view.place(box), COARSE_STRIDE)] = 1
    scroll[zone == ZONES.index("covered")] = 0
    return {"zone": zone.astype(np.int64), "scroll": scroll}


def _ink_maps(labels: Labels, view: View, zone: NDArray[np.generic]) -> Sample:
    """A line's core is its middle band, and an icon's its middle, so that neighbours never touch."""
    core, weight, boxes = view.blank(FINE_STRIDE, 2), view.blank(FINE_STRIDE, 2, value=1), view.blank(FINE_STRIDE, 4)
    ratio = COARSE_STRIDE // FINE_STRIDE
    # A hierarchy says nothing of what lies behind a dialog.
    if not labels.is_exact:
        weight[(zone == ZONES.index("covered")).repeat(ratio, 0).repeat(ratio, 1)] = 0
    for channel, (sure, unsure) in enumerate([(labels.lines, labels.maybe_lines), (labels.icons, labels.maybe_icons)]):
        for box in unsure:
            weight[..., channel][view.cells(view.place(box), FINE_STRIDE)] = 0
        for box in sure:
            placed = view.place(box)
            width, height = (placed[2:] - placed[:2]).tolist()
            if min(width, height) < 1:
                continue
            across = 0 if channel == 0 else max(0, width - max(5, 0.55 * width)) / 2
            down = (height - max(4, 0.5 * height)) / 2
            cells = view.cells(
                np.maximum(placed + np.array([across, down, -across, -down], np.float32), 0), FINE_STRIDE
            )
            weight[view.cells(placed, FINE_STRIDE)] = 1
            core[..., channel][cells], boxes[cells] = 1, placed
            weight[..., channel][cells] = min(max(40 / max(width, 1), 1), 3)
    return {"core": core, "core_weight": weight, "ink_boxes": boxes}


def _track_maps(labels: Labels, view: View, zone: NDArray[np.generic]) -> Sample:
    """Each cell is 0 off a track, 1 on it after the thumb, 2 before the thumb, or -1 where that is unknown."""
    track = view.blank(FINE_STRIDE, value=-(labels.source == "weak"))
    ratio = COARSE_STRIDE // FINE_STRIDE
    track[(zone == ZONES.index("covered")).repeat(ratio, 0).repeat(ratio, 1)] = -1
    for target in labels.targets:
        if "slider" in target.roles and not labels.is_exact:
            track[view.cells(view.place(target.box), FINE_STRIDE)] = -1
    for box in labels.maybe_targets if labels.source == "sites" else []:
        track[view.cells(view.place(box), FINE_STRIDE)] = -1
    for box, value in labels.tracks:
        left, top, right, bottom = np.array(box, np.float32) * view.scale + view.offset
        for end, reach, side in ((right, 6, -1), (right, 3, 1), (left + value * (right - left), 3, 2)):
            band = np.array([left, (top + bottom) / 2 - reach, end, (top + bottom) / 2 + reach], np.float32)
            track[view.cells(band.clip(0), FINE_STRIDE)] = side
    return {"track": track}


def _fade_some(pixels: Pixels, targets: Sample) -> None:
    """Many libraries show that a button is disabled by its opacity alone, whatever its style."""
    disabled = TRAITS.index("disabled")
    is_button = targets["roles"][:, ROLES.index("button")] & (targets["roles"].sum(1) == 1)
    for index in np.flatnonzero(is_button & (targets["traits"][:, disabled] == 0)):
        left, top, right, bottom = (round(edge) for edge in targets["boxes"][index])
        patch = pixels[max(0, top - 2) : bottom + 2, max(0, left - 2) : right + 2]
        if random.random() < FADED_SHARE and (rim := np.vstack([patch[0], patch[-1]])).std(0).max() < 8:
            ground = np.median(rim, 0)
            patch[:] = ground + (patch - ground) * random.uniform(0.3, 0.6)
            targets["traits"][index, disabled] = 1


def sample(labels: Labels, width: int, height: int) -> Sample:
    pixels, view = _lay_out(labels, width, height)
    regions = _region_maps(labels, view)
    fine = _ink_maps(labels, view, regions["zone"]) | _track_maps(labels, view, regions["zone"])
    targets = _target_maps(labels, view)
    _fade_some(pixels, targets)
    return {"pixels": pixels, **targets, **regions, **fine}
