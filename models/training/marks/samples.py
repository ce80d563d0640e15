"""Patches of real screens, with their own marks and with drawn ones laid on them."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import NDArray

from .. import ink, screens
from ..damage import as_jpeg
from ..detector import tight_boxes
from ..detector.samples import input_size
from ..icons import sets
from ..ink import Pixels
from .drawing import DRAWINGS, ROOM, SCALE, WHITE, Palette
from .network import CHANNELS, KINDS, STRIDE

SIDE = 96
Floats = NDArray[np.float32]
KIND_OF_CLASS = {"Switch": "switch", "CheckBox": "checkbox", "RadioButton": "radio"}
# Icons that are a mark, or cannot be told from one.
MARK_LIKE = re.compile(
    r"check.?(box|square)|square.?check|radio.?b|toggle|switch$|^(circle|square|ellipse|stop|record|crop|app|lens)"
    r"|fish.?eye|origin|adjust|brightness.?1"
)


@dataclass
class Mark:
    box: Floats
    kind: str
    is_on: bool | None


@dataclass
class Scene:
    picture: Pixels
    marks: list[Mark] = field(default_factory=list)
    unknown: list[Floats] = field(default_factory=list)
    # The small views: what is most easily taken for a mark.
    lookalikes: list[Floats] = field(default_factory=list)
    pictures: list[Floats] = field(default_factory=list)


def _mark_in(grey: Pixels, view: list[int], kind: str, dp: float) -> ink.Box | None:
    """A labelled switch has its mark at the right, and a checkbox or radio button at the left."""
    middle, half, room = (view[1] + view[3]) // 2, round(20 * dp), round((58 if kind == "switch" else 31) * dp)
    is_bare = view[2] - view[0] < 66 * dp
    left, right = view[::2] if is_bare else (view[2] - room, view[2]) if kind == "switch" else (view[0], view[0] + room)
    box = tight_boxes.icon_box(grey, [max(left, 0), max(middle - half, 0), right, middle + half])
    if box is None or not 11 * dp < box[3] - box[1] < 35 * dp:
        return None
    aspect = (box[2] - box[0]) / (box[3] - box[1])
    return box if (1.5 < aspect < 2.3 if kind == "switch" else 0.85 < aspect < 1.25) else None


def _scene(screen: screens.Screen) -> Scene:
    picture = np.asarray(cv2.imread(str(screen.image)), np.uint8)
    grey, dp = np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.uint8), min(picture.shape[:2]) / 400
    shrink = 1.25 * min(input_size(screen.width, screen.height)) / min(picture.shape[:2])
    scene = Scene(ink.resize(picture[..., ::-1], round(screen.width * shrink), round(screen.height * shrink)))
    for index, node in enumerate(screen.nodes):
        view = np.array(node["box"], np.float32) * shrink
        kind = next((kind for name, kind in KIND_OF_CLASS.items() if name in node["class"]), None)
        is_toggle = "checkable" in node["is"] or re.search("check|switch|toggle|radio", node.get("id", "").lower())
        if kind and "checkable" in node["is"] and (box := _mark_in(grey, node["box"], kind, dp)):
            is_on = "checked" in node["is"] if screens.records_checked(screen) else None
            scene.marks.append(Mark(np.array(box, np.float32) * shrink, kind, is_on))
        if kind or is_toggle or index in screen.in_page:
            scene.unknown.append(view)
        elif max(view[2:] - view[:2]) < 80:
            scene.lookalikes.append(view)
        elif "Image" in node["class"] and not screen.below[index]:
            scene.pictures.append(view)
    return scene


def _patch(scene: Scene, focus: Floats | None) -> Scene:
    side = round(SIDE * random.uniform(0.95, 1.8))
    height, width = scene.picture.shape[:2]
    centre = np.random.rand(2) * (width, height) if focus is None else (focus[:2] + focus[2:]) / 2
    left, top = (round(at + side * random.uniform(-0.8, -0.2)) for at in centre)
    picture = ink.resize(ink.crop(scene.picture, (left, top, left + side, top + side)), SIDE, SIDE)
    picture = np.ascontiguousarray(picture[..., random.sample(range(3), 3)])

    def placed(box: Floats) -> Floats:
        return np.asarray((box - (left, top, left, top)) * SIDE / side, np.float32)

    marks = [Mark(placed(mark.box), mark.kind, mark.is_on) for mark in scene.marks]
    return Scene(255 - picture if random.random() < 0.15 else picture, marks, [placed(box) for box in scene.unknown])


def _lay_on(patch: Scene, icons: list[Pixels], is_picture: bool) -> None:
    """Draws a mark, or an icon so that being drawn is no sign of being a mark."""
    zoom = random.choice([random.uniform(0.8, 1.05), random.uniform(0.5, 1.6)])
    x, y = random.randrange(4, SIDE - 4), random.randrange(4, SIDE - 4)
    red, green, blue = (int(level) for level in np.median(patch.picture[y - 4 : y + 4 : 2, ::3], (0, 1)))
    colours, kind, is_on = Palette.on((red, green, blue)), random.choice([*KINDS, "", ""]), random.random() < 0.5
    if is_picture and red + green + blue < 600:
        colours.muted = WHITE
    if kind:
        drawn = np.asarray(DRAWINGS[kind](is_on, colours).picture.convert("RGBa"))
        size = [round(side * zoom / SCALE) for side in drawn.shape[1::-1]]
    else:
        mask = random.choice(icons)
        mask = np.pad(mask, max(mask.shape) // 5)
        tint = np.array([*random.choice([colours.muted, colours.accent]), 255], np.uint16)
        drawn = (mask[..., None] * tint // 255).astype(np.uint8)
        size = [round(side * zoom * 27 / max(mask.shape)) for side in mask.shape[::-1]]
    layer = ink.resize(drawn, *size) * np.float32(random.uniform(0.35, 0.6) if random.random() < 0.12 else 1)
    left, top = min(x, SIDE - layer.shape[1]), min(y, SIDE - layer.shape[0])
    box = np.array([left, top, left + layer.shape[1], top + layer.shape[0]], np.float32)
    if left < 0 or any((box[:2] < mark.box[2:]).all() and (mark.box[:2] < box[2:]).all() for mark in patch.marks):
        return
    spot = patch.picture[top : top + layer.shape[0], left : left + layer.shape[1]]
    ground = spot if is_picture or spot.std((0, 1)).max() < 14 else np.array(colours.paper)
    spot[:] = (ground * (1 - layer[..., 3:] / 255) + layer[..., :3]).clip(0, 255)
    if kind:
        patch.marks.append(Mark(box + np.array([1, 1, -1, -1], np.float32) * ROOM * zoom, kind, is_on))


def _truth(patch: Scene) -> Floats:
    """The map that the network should give, with reaches in pixels. Where `mark` or `checked` is -1, it is not known."""
    truth = np.zeros((SIDE // STRIDE, SIDE // STRIDE, sum(CHANNELS.values())), np.float32)
    centres = (np.arange(SIDE // STRIDE) + 0.5) * STRIDE

    def cells(box: Floats, room: float) -> tuple[slice, slice]:
        left, top, right, bottom = np.searchsorted(centres, box + (-room, -room, room, room))
        return slice(top, bottom), slice(left, right)

    for box in patch.unknown + [mark.box for mark in patch.marks]:
        truth[..., 0][cells(box, 3)] = -1
    for mark in patch.marks:
        if mark.box.min() < -1 or mark.box.max() > SIDE + 1:
            continue
        rows, columns = cells(np.tile((mark.box[:2] + mark.box[2:]) / 2, 2), 5)
        spot, x, y = truth[rows, columns], centres[columns][None], centres[rows][:, None]
        spot[:] = [1, 0, 0, 0, 0, *(kind == mark.kind for kind in KINDS), -1 if mark.is_on is None else mark.is_on]
        for side, reach in enumerate([x - mark.box[0], y - mark.box[1], mark.box[2] - x, mark.box[3] - y], 1):
            spot[..., side] = reach.clip(1)
    return truth


def batches(size: int = 64) -> Iterator[tuple[Pixels, Floats]]:
    scenes = [_scene(screen) for screen in screens.for_training()]
    icons = [mask for icon, mask in sets.masks() if not MARK_LIKE.search(icon.stem)]
    with_marks = [scene for scene in scenes if scene.marks]
    with_pictures = [scene for scene in scenes if scene.pictures]

    def sample() -> tuple[Pixels, Floats]:
        roll, scene = random.random(), random.choice(scenes)
        is_picture = roll > 0.88
        if roll < 0.12:
            scene = random.choice(with_marks)
            patch = _patch(scene, random.choice(scene.marks).box)
        elif is_picture:
            scene = random.choice(with_pictures)
            patch = _patch(scene, random.choice(scene.pictures))
        else:
            patch = _patch(scene, random.choice(scene.lookalikes) if roll < 0.5 and scene.lookalikes else None)
        for _ in range(random.choice([0, 0, 0, 1, 2, 3])):
            _lay_on(patch, icons, is_picture)
        picture = as_jpeg(patch.picture, random.randint(75, 95)) if random.random() < 0.3 else patch.picture
        return picture, _truth(patch)

    while True:
        pictures, truths = zip(*(sample() for _ in range(size)))
        yield np.stack(pictures), np.stack(truths)
