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
from ..paths import ICON_SETS, WORK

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
    "material": "arrow-left arrow-right camera filter minimize maximize expand compress rotate-left rotate-right shop watch move-up move-down web",
    "symbols": "arrow-left arrow-right camera filter minimize maximize expand compress rotate-left rotate-right shop move-up move-down web",
    "mdi": "cancel help rotate-left rotate-right share details archive-arrow-down",
    "lucide": "delete tv grid",
    "ion": "language",
    "bootstrap": "list phone save apps volume-off",
    "awesome": "share sort language volume-off x",
}  # fmt: skip
CELL, SIDE, PER_ROW = 64, 56, 40


@dataclass(frozen=True)
class Icon:
    family: str
    stem: str
    path: Path

    def svg(self) -> str:
        text = re.sub(r"<!--.*?-->", "", self.path.read_text(), flags=re.DOTALL)
        return text.replace("#000", "currentColor").strip()


def _shape(family: str, path: Path) -> str:
    stem = re.sub(r"-(outline|outlined|sharp|fill)$", "", path.stem.replace("_", "-"))
    return f"{family}:{stem}" if stem in FALSE_FRIENDS.get(family, "").split() else stem


@cache
def every_icon() -> list[Icon]:
    """Each icon under its shape's name, whatever its style."""
    return [
        Icon(family, _shape(family, path), path)
        for family, folders in FOLDERS.items()
        for folder in folders
        for path in sorted((ICON_SETS / folder).glob("*.svg"))
    ]


@cache
def masks() -> list[tuple[Icon, Pixels]]:
    """Every icon's ink, cropped tight."""
    store = WORK / "icon-masks.pickle"
    if not store.exists():
        store.write_bytes(pickle.dumps(_render(every_icon())))
    return [(icon, mask) for icon, mask in zip(every_icon(), pickle.loads(store.read_bytes())) if min(mask.shape) > 1]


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
