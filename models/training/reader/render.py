"""Synthetic line crops, with the clutter that real ones have: neighbouring lines, rules, icons and other scripts."""

import random
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .. import fonts, ink, words
from ..icons import sets
from ..ink import Box, Pixels
from .network import FOREIGN, HEIGHT

# Room left around a line's ink, as a share of its height. perception/src/content/text.rs leaves the same.
ROOM_ABOVE, ROOM_BESIDE = 0.16, 0.3
SCRIPTS = [
    ("WenQuanYi Micro Hei", [chr(c) for c in range(0x4E00, 0x9FA0)]),
    ("WenQuanYi Micro Hei", [chr(c) for c in [*range(0x3042, 0x3093), *range(0x30A2, 0x30F3)]]),
    ("WenQuanYi Micro Hei", [chr(c) for c in range(0xAC00, 0xD7A0, 28)]),
    ("Roboto", list("бвгджзийклмнптфцчшщыьэюяаоеБГДЖИЛПФЯ")),
    ("Roboto", list("αβγδεζηθλμξπστφψω")),
    ("Noto Sans Arabic", [chr(c) for c in range(0x627, 0x63A)]),
    ("Noto Sans Hebrew", [chr(c) for c in range(0x5D0, 0x5EA)]),
    ("Noto Sans Thai", [chr(c) for c in range(0xE01, 0xE2E)]),
    ("Noto Sans Devanagari", [chr(c) for c in range(0x915, 0x939)]),
]


@lru_cache(maxsize=3000)
def _font(path: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=400_000)
def glyph(path: str, size: int, character: str) -> tuple[Pixels, int, int, float]:
    """A character's ink, its offset from the pen, and its advance."""
    font = _font(path, size)
    left, top, right, bottom = (int(v) for v in font.getbbox(character, anchor="ls"))
    picture = Image.new("L", (max(right - left, 1), max(bottom - top, 1)))
    ImageDraw.Draw(picture).text((-left, -top), character, 255, font, anchor="ls")
    return np.asarray(picture), left, top, font.getlength(character)


def _stamp(canvas: Pixels, mask: Pixels, left: int, top: int) -> None:
    mask = mask[max(0, -top) :, max(0, -left) :]
    spot = canvas[max(0, top) : max(0, top) + mask.shape[0], max(0, left) : max(0, left) + mask.shape[1]]
    np.maximum(spot, mask[: spot.shape[0], : spot.shape[1]], out=spot)


def _write(canvas: Pixels, text: str, path: str, size: int, pen: float, baseline: int, tracking: float) -> None:
    for character in text:
        mask, left, top, advance = glyph(path, size, character)
        _stamp(canvas, mask, round(pen) + left, baseline + top)
        pen += advance + tracking + random.uniform(-0.02, 0.012) * size


def _ink_box(canvas: Pixels) -> Box | None:
    rows, columns = np.flatnonzero(canvas.max(1) > 60), np.flatnonzero(canvas.max(0) > 60)
    return (int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1) if len(rows) else None


def _text_and_font() -> tuple[str, str, str]:
    """What to draw, what the reader should answer, and the font's path."""
    roll = random.random()
    if roll < 0.025:
        family, letters = random.choice(SCRIPTS)
        parts = ["".join(random.choices(letters, k=random.randint(3, 7))) for _ in range(random.randint(1, 2))]
        return " ".join(parts), " ".join(FOREIGN for _ in parts), random.choice(fonts.faces(family)).path
    text, path = ("" if roll < 0.04 else words.line()), fonts.pick_face().path
    return (text, text.translate(words.FOLDED), path) if fonts.characters(path).issuperset(text) else _text_and_font()


def line_crop(grey: Pixels, box: Box, jitter: float = 0.0) -> Pixels:
    """A line's ink box with room around it, at the reader's height."""
    height = box[3] - box[1]
    beside = [round(height * (ROOM_BESIDE + 2 * random.uniform(-jitter, 1.5 * jitter))) for _ in range(2)]
    above = [round(height * (ROOM_ABOVE + random.uniform(-jitter, 1.3 * jitter))) for _ in range(2)]
    patch = ink.crop(grey, (box[0] - beside[0], box[1] - above[0], box[2] + beside[1], box[3] + above[1]))
    stretch = 1 + random.uniform(-jitter, jitter)
    return ink.resize(patch, max(8, round(patch.shape[1] * HEIGHT / patch.shape[0] * stretch)), HEIGHT)


def _write_price(canvas: Pixels, path: str, size: int) -> str:
    """A price whose cents, and perhaps its sign, are smaller, raised or paler. Raised cents read as decimals."""
    whole, cents = f"{random.randint(0, 10 ** random.randint(1, 4)):,}", f"{random.randint(0, 99):02}"
    sign, small = random.choice(["$", "$", "$", "€", "£", ""]), round(size * random.uniform(0.48, 0.75))
    is_raised, pen = random.random() < 0.6, size * 2.0
    rise = round(size * random.uniform(0.2, 0.45)) * is_raised
    point = "" if is_raised and random.random() < 0.8 else "."
    parts = [
        (sign, *random.choice([(size, 0), (size, 0), (small, rise)])),
        (whole, size, 0),
        (point + cents, small, rise),
    ]
    for text, height, up in parts:
        before = canvas.copy()
        _write(canvas, text, path, height, pen, size * 2 - up, 0)
        pen += _font(path, height).getlength(text) + random.uniform(0, 0.04) * size
    canvas[:] = np.maximum(before, canvas * random.choice([1, random.uniform(0.45, 1)]))
    return f"{sign}{whole}.{cents}"


def synthetic_line() -> tuple[Pixels, str]:
    shown, answer, path = _text_and_font()
    size = random.choice([32, 48])
    is_price = random.random() < 0.04 and answer.isascii() and fonts.characters(path).issuperset("€£")
    canvas = np.zeros((size * 3, size * (15 if is_price else len(shown) + 6)), np.uint8)
    tracking = size * (random.uniform(0.02, 0.14) if random.random() < (0.4 if shown.isupper() else 0.12) else 0)
    if is_price:
        shown = answer = _write_price(canvas, path, size)
    else:
        _write(canvas, shown, path, size, size * 2, size * 2, tracking)
    if (
        random.random() < (0.2 if any(map(str.isdigit, shown)) else 0.05)
        and len(shown) > 2
        and (ends := _ink_box(canvas))
    ):
        stroke = round(size * random.uniform(1.62, 1.76))
        canvas[stroke : stroke + round(size * random.uniform(0.045, 0.1)), ends[0] - 2 : ends[2] + 2] = 255
    if not shown or random.random() < 0.06:
        icon = random.choice(sets.masks())[1]
        scale = size * random.uniform(0.7, 1.15) / max(icon.shape)
        icon = ink.resize(icon, round(icon.shape[1] * scale), round(icon.shape[0] * scale))
        gap, text_box = round(size * random.uniform(0.25, 0.6)), _ink_box(canvas)
        left = text_box[2] + gap if text_box and random.random() < 0.4 else size * 2 - gap - icon.shape[1]
        _stamp(canvas, icon, left, round(size * 1.65 - icon.shape[0] / 2))
    box = _ink_box(canvas)
    if box is None or box[3] - box[1] < size * 0.15:
        return synthetic_line()
    canvas = canvas[:, : box[2] + size * 2].copy()
    for direction in (-1, 1):
        if random.random() < 0.15:
            baseline = round(size * (2 + direction * random.uniform(1.1, 1.35)))
            _write(canvas, words.sentence(4), path, size, size * random.uniform(0, 2), baseline, tracking)
    if random.random() < 0.07:
        rule = size * 2 + round(size * random.uniform(0.08, 0.4))
        canvas[rule : rule + size // 16, box[0] : box[2]] = 255
    if random.random() < 0.03:
        canvas[box[1] - 4 : box[3] + 4, (caret := random.choice([box[0] - 3, box[2] + 2])) : caret + size // 14] = 200
    scale = min(1.0, random.choice([random.uniform(11, 22), random.uniform(18, 48), 48]) / size)
    small = ink.resize(canvas, round(canvas.shape[1] * scale), round(canvas.shape[0] * scale))
    left, top, right, bottom = (round(edge * scale) for edge in box)
    patch = line_crop(ink.paint(small), (left, top, right + 1, max(bottom, top + 4)), random.choice([0.04, 0.14]))
    return (patch, answer) if patch.shape[1] <= 640 else synthetic_line()
