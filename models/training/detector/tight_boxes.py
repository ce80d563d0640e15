"""Finds the ink inside a view's loose box: text lines, which the built-in reader must confirm, and icons."""

import difflib
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
import onnxruntime

from .. import ink, words
from ..ink import Box, Pixels
from ..paths import WEIGHTS
from ..reader.network import FOREIGN, decode
from ..reader.render import line_crop
from ..reader.train import stack


@dataclass
class Line:
    box: Box
    reading: str


def _marks(grey: Pixels, view: list[int]) -> Pixels:
    """Ink that touches no edge of the view and is no frame or rule."""
    patch = grey[view[1] : view[3], view[0] : view[2]]
    if min(patch.shape) < 4:
        return np.zeros((1, 1), np.uint8)
    distance = np.abs(patch.astype(np.int16) - int(np.median(patch)))
    _, parts, stats, _ = cv2.connectedComponentsWithStats((distance > max(16, 0.3 * distance.max())).astype(np.uint8))
    height, width = patch.shape
    wide, tall = stats[:, 2], stats[:, 3]
    frame = (wide > 8 * tall) & (wide > 40) | (wide > 0.8 * width) & (wide > 1.5 * height) | (tall >= height - 1)
    frame[0] = True
    return np.asarray(~frame[parts], np.uint8)


def _runs(filled: Pixels, gap: float) -> list[tuple[int, int]]:
    at = np.flatnonzero(filled)
    return [(int(run[0]), int(run[-1]) + 1) for run in np.split(at, np.flatnonzero(np.diff(at) > gap) + 1) if len(run)]


def icon_box(grey: Pixels, view: list[int]) -> Box | None:
    x, y, width, height = cv2.boundingRect(_marks(grey, view))
    return (view[0] + x, view[1] + y, view[0] + x + width, view[1] + y + height) if width else None


def _confirms(reading: str, text: str) -> bool:
    if FOREIGN in reading:
        return not words.is_readable(text)
    reading, text = reading.lower(), text.lower()
    shared = difflib.SequenceMatcher(None, reading, text, autojunk=False).get_matching_blocks()
    return reading in text.split() or (
        len(reading) > 1 and sum(b.size for b in shared if b.size > 1) >= 0.7 * len(reading)
    )


@cache
def _reader() -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(WEIGHTS / "reader.onnx", options)


def _read(patch: Pixels) -> str:
    return decode(_reader().run(None, {"pixels": stack([patch]).numpy()})[0][0].argmax(1).tolist())


def lines_in(grey: Pixels, view: list[int], text: str) -> tuple[list[Line], bool]:
    """The confirmed lines, and whether they account for all of the view's text."""
    marks, lines = _marks(grey, view), []
    for top, bottom in _runs(marks.max(1), 2.5 if grey.shape[1] > 600 else 1.5):
        for left, right in _runs(marks[top:bottom].max(0), 0.8 * (bottom - top)):
            rows = np.flatnonzero(marks[top:bottom, left:right].max(1))
            box = (view[0] + left, view[1] + top + int(rows[0]), view[0] + right, view[1] + top + int(rows[-1]) + 1)
            if box[3] - box[1] < 6:
                continue
            reading = _read(line_crop(grey, box))
            if _confirms(reading, text):
                lines.append(Line(box, reading))
    read = sum(len(line.reading) + 1 for line in lines)
    return lines, read >= 0.9 * len(text) or (len(text) < 12 and any(FOREIGN in line.reading for line in lines))


def transcript(line: Line, text: str) -> str | None:
    """The view's own string where this line plainly shows all of it, in the letter case that is drawn."""
    text = text.translate(words.FOLDED)
    letters = [c for c in line.reading if c.isalpha()]
    if len(letters) > 1 and sum(c.isupper() for c in letters) > 0.8 * len(letters):
        text = text.upper()
    same_ends = line.reading[:1] == text[:1] and line.reading[-1:] == text[-1:]
    close = same_ends and difflib.SequenceMatcher(None, line.reading, text).ratio() >= 0.8
    fits = (line.box[2] - line.box[0]) < 18 * (line.box[3] - line.box[1])
    return text if close and fits and words.is_readable(text) else None


def surroundings(grey: Pixels, box: Box) -> tuple[Pixels, Box]:
    """A small picture that holds the box, and the box within it."""
    room = box[3] - box[1]
    patch = ink.crop(grey, (box[0] - room, box[1] - room, box[2] + room, box[3] + room))
    return patch, (room, room, room + box[2] - box[0], 2 * room)
