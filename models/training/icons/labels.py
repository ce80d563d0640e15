"""Learns what apps call each shape, from the accessibility labels of the icons on the real screens."""

import pickle
import re
from collections import defaultdict
from pathlib import Path

import onnxruntime

from .. import ink
from ..paths import WEIGHTS
from . import vocabulary
from .train import REAL_ICONS, icon_crop

# One app's word for an icon may be a mistake, or mean something only there.
FEWEST_APPS = 2
SURE = 0.9
HEADER = (
    "# shape | what several real apps' accessibility labels call it. `make train STAGES=icon-labels` writes this.\n"
)


def run(table: Path) -> None:
    namer, names = onnxruntime.InferenceSession(WEIGHTS / "icons.onnx"), vocabulary.names()
    apps: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for grey, box, label, app in pickle.loads(REAL_ICONS.read_bytes()):
        if re.fullmatch(r"[a-z]{3,}( [a-z]+){0,2}", label):
            chances = namer.run(None, {"pixels": ink.normalise(icon_crop(grey, box, 0))[None, None]})[0][0]
            if chances[:-1].max() > SURE:
                apps[names[chances.argmax()], label].add(app)
    learned: defaultdict[str, list[str]] = defaultdict(list)
    for (shape, label), users in sorted(apps.items(), key=lambda each: (-len(each[1]), each[0])):
        # An app that calls its back arrow "done" must not make every back arrow rival a tick.
        if len(users) >= FEWEST_APPS and not any(label in vocabulary.names_of(name) for name in names):
            learned[shape].append(label)
    table.write_text(
        HEADER + "".join(f"{shape} | {', '.join(learned[shape])}\n" for shape in names if shape in learned)
    )
