"""One screen's labels, the same for real and synthetic screens. Boxes are in the picture's pixels."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Box = list[float]
# perception/src/maps.rs reads the network's channels in these orders.
ROLES = ["button", "icon", "field", "switch", "checkbox", "radio", "tab", "row", "link", "slider", "image"]
TRAITS = ["checked", "selected", "disabled", "long_press"]
ZONES = ["live", "covered", "bar", "keyboard", "overlay"]
DIRECTIONS = ["upright", "sideways"]


@dataclass
class Target:
    box: Box
    roles: list[str]  # it is one of these
    traits: dict[str, bool]  # those that are known
    trust: float = 1.0


@dataclass
class Labels:
    image: Path
    source: str
    targets: list[Target] = field(default_factory=list)
    maybe_targets: list[Box] = field(default_factory=list)
    lines: list[Box] = field(default_factory=list)
    maybe_lines: list[Box] = field(default_factory=list)
    icons: list[Box] = field(default_factory=list)
    maybe_icons: list[Box] = field(default_factory=list)
    # Each slider's track, and how far along it the thumb is.
    tracks: list[tuple[Box, float]] = field(default_factory=list)
    scrolls: list[tuple[Box, str]] = field(default_factory=list)
    # Painted in order over a live screen; None is unknown.
    zones: list[tuple[Box, str | None]] = field(default_factory=list)

    @property
    def is_exact(self) -> bool:
        return self.source not in ("real", "weak")


def join_neighbours(lines: list[Box], gap: float = 0.75) -> list[Box]:
    """Joins pieces of one line, such as a link and the words around it."""
    joined: list[Box] = []
    for box in sorted(lines):
        for other in joined:
            height = max(box[3] - box[1], other[3] - other[1])
            if min(box[3], other[3]) - max(box[1], other[1]) > 0.5 * height and box[0] - other[2] < gap * height:
                other[:] = [other[0], min(box[1], other[1]), max(box[2], other[2]), max(box[3], other[3])]
                break
        else:
            joined.append(list(box))
    return joined


def _rendered_target(found: dict[str, Any]) -> Target:
    """A page that is not ours leaves some things open: its role may be `row|button`, and a state `maybe_selected`."""
    known = [name for name in TRAITS[:3] if f"maybe_{name}" not in found["states"]]
    return Target(found["box"], found["role"].split("|"), {name: name in found["states"] for name in known})


def from_rendered(path: Path) -> Labels:
    """The source is the folder's name."""
    found = json.loads(path.read_text())
    return Labels(
        path.with_suffix(".jpg"),
        path.parent.name,
        targets=[_rendered_target(each) for each in found["targets"]],
        maybe_targets=found["maybe_targets"],
        tracks=[(t["box"], t["value"]) for t in found["tracks"]],
        lines=join_neighbours(found["lines"], 0.55),
        maybe_lines=found["unsure"],
        icons=found["icons"],
        maybe_icons=found["unsure"],
        scrolls=[(s["box"], s["direction"]) for s in found["scrolls"]],
        zones=[(z["box"], z["zone"]) for z in found["zones"]],
    )
