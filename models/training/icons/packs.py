"""More icon sets, as Iconify packs them. With only a few drawings of a shape, the namer knows no other drawing of it."""

import json
import re
from collections.abc import Iterator

from ..paths import PACKAGES

STYLE = r"outlined?|line|regular|fill|filled|solid|bold|light|thin|f|o|\d\d?|alt\d?|one|two"
# Other sizes of one drawing, and drawings in two tones.
SKIPPED = re.compile(r"-(duotone|twotone|color)$|-(10|12|16|20|28|32|48)(-|$)|^bx[sl]-")
# Names that these sets use for several shapes.
AMBIGUOUS = """alert arrow-back arrow-forward block bolt build cancel card clear dark-mode dashboard directions display drag
    equalizer error event favorite grid group label language list location loop maximize minimize navigation notification
    notification-off restore room rotate-ccw rotate-cw rotate-left rotate-right run schedule school shopping signal sort
    timeline today tray video web""".split()


def drawings() -> Iterator[tuple[str, str, str]]:
    """Each icon's set, the name of its shape whatever its style, and its SVG."""
    for path in sorted((PACKAGES / "@iconify-json").glob("*/icons.json")):
        pack = json.loads(path.read_text())
        for name, icon in pack["icons"].items():
            stem = re.sub(f"(-({STYLE}))+$", "", name)
            if not SKIPPED.search(name) and stem not in AMBIGUOUS:
                view = {"left": 0, "top": 0, "width": 16, "height": 16} | pack | icon
                svg = '<svg viewBox="{left} {top} {width} {height}">{body}</svg>'.format_map(view)
                yield pack["prefix"], stem, svg
