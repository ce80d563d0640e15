"""The icon sets, as SVG files and as masks rendered by Chromium."""

import io
import pickle
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from ..browser import new_page
from ..ink import Pixels
from ..paths import PACKAGES, WORK
from . import packs

FOLDERS = {
    "material": [
        "@material-design-icons/svg/filled",
        "@material-design-icons/svg/outlined",
        "@material-design-icons/svg/round",
    ],
    "symbols": ["@material-symbols/svg-400/outlined"],
    "mdi": ["@mdi/svg/svg"],
    "lucide": ["lucide-static/icons"],
    "ion": ["ionicons/dist/svg"],
    "bootstrap": ["bootstrap-icons/icons"],
    "awesome": ["@fortawesome/fontawesome-free/svgs/solid", "@fortawesome/fontawesome-free/svgs/regular"],
}
# Files whose name means another shape in the other sets.
FALSE_FRIENDS = {
    "material": "arrow-left arrow-right camera filter minimize maximize expand compress rotate-left rotate-right shop watch move-up move-down web more",
    "symbols": "arrow-left arrow-right camera filter minimize maximize expand compress rotate-left rotate-right shop move-up move-down web more",
    "mdi": "cancel help rotate-left rotate-right share details archive-arrow-down more tray",
    "lucide": "delete tv grid",
    "ion": "language",
    "bootstrap": "list phone save apps volume-off",
    "awesome": "share sort language volume-off x remove",
    "ant-design": "bars",
    "bx": "map",
    "bxs": "map",
    "carbon": "delete x comments",
    "cil": "delete remove",
    "eva": "arrow-left arrow-right arrow-up arrow-down",
    "f7": "menu arrow-left-right",
    "fa": "repeat feed",
    "fluent": "phone check skip-forward skip-back box-arrow-up",
    "icon-park-outline": "phone alarm monitor people link rss reload",
    "icon-park-solid": "phone alarm monitor people rss reload check close more left right up down",
    "jam": "delete phone settings",
    "la": "share",
    "mynaui": "delete",
    "ph": "share box-arrow-up",
    "ri": "bell",
    "simple-line-icons": "arrow-left arrow-right arrow-up arrow-down check close options",
    "uil": "x left redo message",
}  # fmt: skip
CELL, SIDE, PER_ROW = 64, 56, 40


@dataclass(frozen=True)
class Icon:
    family: str
    stem: str
    source: Path | str

    def svg(self) -> str:
        text = self.source if isinstance(self.source, str) else self.source.read_text()
        text = re.sub(r"<!--.*?-->", "", text, flags=re.DOTALL)
        return text.replace("#000", "currentColor").strip()


def _shape(family: str, name: str) -> str:
    stem = re.sub(r"^(logo|brand)-|-(outline|outlined|sharp|fill|logo)$", "", name.replace("_", "-"))
    return f"{family}:{stem}" if stem in FALSE_FRIENDS.get(family, "").split() else stem


@cache
def every_icon() -> list[Icon]:
    """Each icon under its shape's name, whatever its style."""
    return [
        Icon(family, _shape(family, path.stem), path)
        for family, folders in FOLDERS.items()
        for folder in folders
        for path in sorted((PACKAGES / folder).glob("*.svg"))
    ]


@cache
def masks() -> list[tuple[Icon, Pixels]]:
    """Every icon's ink, cropped tight."""
    return _with_masks(every_icon(), WORK / "icon-masks.pickle")


@cache
def packed_masks() -> list[tuple[Icon, Pixels]]:
    """The same for the sets that only the icon namer learns from."""
    icons = [Icon(family, _shape(family, name), svg) for family, name, svg in packs.drawings()]
    return _with_masks(icons, WORK / "packed-icon-masks.pickle")


def _with_masks(icons: list[Icon], store: Path) -> list[tuple[Icon, Pixels]]:
    if not store.exists():
        store.write_bytes(pickle.dumps(_render(icons)))
    rendered = zip(icons, pickle.loads(store.read_bytes()), strict=True)
    return [(icon, mask) for icon, mask in rendered if min(mask.shape) > 1]


def _render(icons: list[Icon]) -> list[Pixels]:
    style = f"""body{{margin:0;background:#000;color:#fff;fill:#fff;display:grid;grid-template-columns:repeat({PER_ROW},{CELL}px)}}
        svg{{width:{SIDE}px;height:{SIDE}px;margin:{(CELL - SIDE) // 2}px;display:block}}"""
    found = []
    with new_page() as page:
        page.set_viewport_size({"width": CELL * PER_ROW, "height": CELL * PER_ROW})
        for start in range(0, len(icons), PER_ROW**2):
            sheet_icons = icons[start : start + PER_ROW**2]
            cells = "".join(f"<div>{icon.svg()}</div>" for icon in sheet_icons)
            page.set_content(f"<!doctype html><style>{style}body{{grid-auto-rows:{CELL}px}}</style>{cells}")
            sheet = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("L"))
            for index in range(len(sheet_icons)):
                top, left = (CELL * n for n in divmod(index, PER_ROW))
                cell = sheet[top : top + CELL, left : left + CELL]
                x, y, width, height = cv2.boundingRect((cell > 40).astype(np.uint8))
                found.append(cell[y : y + height, x : x + width].copy())
    return found
