"""The smallest pieces of a synthetic page, and the attributes from which measure.js reads its labels."""

import base64
import html
import random
from collections.abc import Callable
from functools import cache

import cv2

from .. import screens, words
from ..icons import sets, vocabulary
from .theme import Theme, chance, colour


def div(inner: str = "", style: str = "", kind: str = "", **labels: str) -> str:
    """`labels` become data- attributes: role, state, value, track, scroll, zone, cover or photo."""
    data = "".join(f' data-{key}="{value}"' for key, value in labels.items() if value)
    return f'<div class="{kind}" style="{style}"{data}>{inner}</div>'


def several(make: Callable[[], str], least: int, most: int) -> str:
    return "".join(make() for _ in range(random.randint(least, most)))


def label(most: int = 3) -> str:
    return html.escape(words.line()[: most * 10] if chance(0.15) else words.label(most))


def prose(least: int, most: int) -> str:
    return html.escape(words.sentence(random.randint(least, most)))


def number() -> str:
    return html.escape(words.number())


@cache
def _icons(family: str, name: str) -> list[sets.Icon]:
    known = vocabulary.names_by_stem()
    of_family = [icon for icon in sets.every_icon() if icon.family == family]
    if name == "any":
        return of_family
    named = [icon for icon in of_family if icon.stem in known and name in ("", known[icon.stem])]
    return named or _icons("material", name)


def icon(theme: Theme, name: str = "", size: int = 24, tint: str = "inherit") -> str:
    chosen = random.choice(_icons(theme.icon_family, name or random.choice(["", "", "any"])))
    size = round(size * 0.8) if chosen.family in ("bootstrap", "awesome") else size
    return f'<i style="width:{size}px;height:{size}px;color:{tint}">{chosen.svg()}</i>'


@cache
def _photographs() -> list[str]:
    """Pictures cut from the real screens' large image views."""
    found = []
    for screen in screens.load("weak"):
        boxes = [n["box"] for n in screen.nodes if n["class"] == "ImageView"]
        for left, top, right, bottom in [b for b in boxes if 90 < b[3] - b[1] < 300 and b[2] - b[0] > 90][:2]:
            picture = cv2.imread(str(screen.image))
            if picture is not None and (part := picture[max(top, 0) : bottom, max(left, 0) : right]).std() > 40:
                found.append(base64.b64encode(cv2.imencode(".jpg", part)[1].tobytes()).decode())
    return found


def backdrop() -> str:
    """A CSS background of soft and hard-edged blobs, which holds no text."""

    def tone() -> str:
        return colour(hue + random.gauss(0, 0.12), random.uniform(0.15, 0.6), random.uniform(0.2, 0.9))

    hue = random.random()
    blobs = [
        f"radial-gradient(at {random.randint(0, 100)}% {random.randint(0, 100)}%,{tone()} {reach}%,#0000 {reach + random.choice([1, 30])}%)"
        for reach in random.choices(range(3, 35), k=random.randint(0, 6))
    ]
    return "background:" + ",".join([*blobs, f"linear-gradient({random.randint(0, 360)}deg,{tone()},{tone()})"]) + ";"


def photo(style: str, role: str = "") -> str:
    if chance(0.3):
        return div("", backdrop() + style, "fixed", role=role)
    background = f"background:url(data:image/jpeg;base64,{random.choice(_photographs())}) center/cover;"
    return div("", background + style, "fixed", role=role, photo="1")


def padded(theme: Theme, inner: str, style: str = "", kind: str = "") -> str:
    return div(inner, f"padding:{random.choice([4, 8, 12])}px {theme.margin}px;{style}", kind)


def avatar(theme: Theme) -> str:
    inner = random.choice([icon(theme), div(label(1)[:1], "font-size:20px")])
    return div(
        inner,
        f"width:40px;height:40px;border-radius:50%;color:#fff;background:{colour(random.random(), 0.45, 0.6)}",
        "mid",
    )
