"""The real screens, split by app into those to learn from and those to validate on."""

import json
import re
import sys
import zlib
from collections import Counter
from functools import cache
from typing import Any

from .paths import SHARED

sys.path.append(str(SHARED / "bench"))

# The scorer's `truth.Screen`, which lives outside this repository.
Screen = Any
FROM_RICO = ("tobyli/Screen2Vec", "kim-sanghoon/rico-json-processing")


@cache
def load(folder: str) -> list[Screen]:
    import truth

    return list(truth.load(SHARED / "screens" / folder))


def is_two_state(node: dict[str, Any]) -> bool:
    return "checkable" in node["is"] and bool(re.search("Switch|CheckBox", node["class"]))


def records_checked(screen: Screen) -> bool:
    """Rico's hierarchies call every toggle unchecked, whatever its picture shows."""
    return json.loads(screen.image.with_suffix(".json").read_text())["source"] not in FROM_RICO


@cache
def _held_out_apps() -> frozenset[str]:
    """A twelfth of the apps, and those dense in switches and checkboxes, so that `checked` is measured on over 200."""
    pictures = Counter(screen.app for screen in load("train"))
    controls = Counter(screen.app for screen in load("train") for node in screen.nodes if is_two_state(node))
    dense = {app for app, count in controls.items() if count >= max(4, 0.65 * pictures[app])}
    return frozenset(dense | {app for app in pictures if zlib.crc32(app.encode()) % 12 == 0})


def for_training() -> list[Screen]:
    return [screen for screen in load("train") if screen.app not in _held_out_apps()]


def held_out() -> list[Screen]:
    return [screen for screen in load("train") if screen.app in _held_out_apps()]
