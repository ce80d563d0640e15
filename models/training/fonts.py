"""The fonts that synthetic text is drawn in, weighted toward what Android apps use."""

import random
import subprocess
from dataclasses import dataclass
from functools import cache

from fontTools.ttLib import TTFont

COMMON = ["Inter", "Open Sans", "Lato", "Noto Sans", "Liberation Sans", "Manrope", "Roboto Condensed"]
RARE = [
    "Clear Sans", "Comic Neue", "Cabin", "Cantarell", "Comfortaa", "Caladea", "Carlito", "Dosis", "Fira Code",
    "Jura", "Karla", "Kaushan Script", "League Spartan", "Lobster Two", "Play", "Quicksand", "Roboto Slab", "Sora",
    "URW Gothic", "Nimbus Sans", "Vollkorn", "Yanone Kaffeesatz", "Oxygen-Sans", "Noto Serif", "Liberation Serif",
    "Liberation Mono", "DejaVu Sans", "DejaVu Sans Mono",
]  # fmt: skip


@dataclass(frozen=True)
class Face:
    path: str
    plain: bool


def pick_family() -> str:
    return random.choice(random.choices([["Roboto"], COMMON, RARE], [0.45, 0.3, 0.25])[0])


@cache
def faces(family: str) -> list[Face]:
    pattern = family.replace("-", r"\-")
    listing = subprocess.run(
        ["fc-list", "-f", "%{file}|%{slant}|%{weight}\n", pattern], capture_output=True, text=True, check=True
    ).stdout
    found = [
        Face(path, slant == "0" and weight in ("80", "100"))
        for path, slant, weight in (line.split("|") for line in sorted(set(listing.splitlines())))
        if path.endswith((".ttf", ".otf", ".ttc")) and "[" not in weight
    ]
    if not found:
        raise SystemExit(f"the font {family!r} is missing: run `make train`, which installs it")
    return found


def pick_face() -> Face:
    choices = faces(pick_family())
    return random.choices(choices, [8 if face.plain else 1 for face in choices])[0]


@cache
def characters(path: str) -> frozenset[str]:
    return frozenset(chr(code) for code in TTFont(path, lazy=True, fontNumber=0).getBestCmap())
