"""Labels for real screens, from their view hierarchies. What a hierarchy leaves open is marked as unknown."""

import pickle
import re
from typing import Any

import cv2
import numpy as np

from .. import screens
from ..icons.train import REAL_ICONS
from ..ink import Pixels
from ..paths import WORK
from ..reader.train import REAL_LINES
from ..screens import Screen
from . import tight_boxes
from .labels import Box, Labels, Target, join_neighbours

STORE = WORK / "real-labels.pickle"
HELD_OUT = WORK / "held-out-labels.pickle"
Node = dict[str, Any]
ROLE_OF_CLASS = {
    "Switch": "switch",
    "CheckBox": "checkbox",
    "RadioButton": "radio",
    "SeekBar|RatingBar": "slider",
    r"Tab$|TabView|ActionBar\$": "tab",
}


def _area(box: Box) -> float:
    return max(0, box[2] - box[0]) * max(0, box[3] - box[1])


def _holds(outer: Box, inner: Box) -> bool:
    return outer[0] <= (inner[0] + inner[2]) / 2 <= outer[2] and outer[1] <= (inner[1] + inner[3]) / 2 <= outer[3]


def _roles(screen: Screen, index: int, has_text: bool) -> list[str]:
    node = screen.nodes[index]
    dp = min(screen.width, screen.height) / 400
    width, height = ((node["box"][i + 2] - node["box"][i]) / dp for i in (0, 1))
    if "editable" in node["is"]:
        return ["field"]
    for pattern, role in ROLE_OF_CLASS.items():
        if re.search(pattern, node["class"]):
            return [role]
    if "checkable" in node["is"] and not re.search("Chip|Image|Toggle|^Button", node["class"]):
        return ["checkbox", "radio", "switch", "row"]
    if node["class"].endswith(("Button", "Chip", "Spinner")) and (has_text or width > 80):
        return ["button"]
    if not has_text and max(width, height) < 75:
        return ["icon"]
    if not has_text:
        return ["icon", "image", "tab", "button", "row"]
    if width > 190 and height > 34 and screen.below[index]:
        return ["row"] if height < 150 and len(screen.below[index]) > 2 else ["row", "button", "image"]
    return ["button", "row", "link", "tab"] + ["image"] * (height > 70)


def _open_drawer(screen: Screen) -> tuple[Box | None, set[int]]:
    """An open drawer's box, and the nodes behind it, which the hierarchy still lists."""
    for index, node in enumerate(screen.nodes):
        children = [i for i in screen.below[index] if screen.nodes[i]["parent"] == index]
        if "DrawerLayout" in node["class"] and len(children) > 1:
            box = screen.nodes[children[-1]]["box"]
            if 0.4 < (box[2] - box[0]) / screen.width < 0.95 and box[3] - box[1] > 0.7 * screen.height:
                return box, {i for child in children[:-1] for i in [child, *screen.below[child]]}
    return None, set()


def _add_targets(labels: Labels, screen: Screen, hidden: set[int]) -> None:
    index_of = {id(node["box"]): i for i, node in enumerate(screen.nodes)}
    weak = labels.source == "weak"
    for target in screen.targets:
        index = index_of[id(target.box)]
        node = screen.nodes[index]
        if index in hidden:
            continue
        disabled, checkable = "disabled" in node["is"], "checkable" in node["is"]
        if index in screen.in_page or not (target.required or checkable or (disabled and not screen.below[index])):
            labels.maybe_targets.append(target.box)
            continue
        in_a_row = any(
            t is not target and t.required and _holds(t.box, target.box) and _area(t.box) < 2 * _area(target.box)
            for t in screen.targets
        )
        if not target.required and in_a_row:
            continue
        traits = {} if weak else {"disabled": disabled, "long_press": "long_clickable" in node["is"]}
        if checkable and not weak and screens.records_checked(screen):
            traits["checked"] = "checked" in node["is"]
        has_text = bool(target.text) or (weak and node["class"] != "ImageButton")
        labels.targets.append(Target(target.box, _roles(screen, index, has_text), traits, 0.3 if weak else 1.0))
    # The current tab takes no tap, so it is unlabelled; it is still a tab.
    for index, node in enumerate(screen.nodes):
        siblings = [
            t
            for t in labels.targets
            if t.box[1::2] == node["box"][1::2] and abs(_area(t.box) / (_area(node["box"]) or 1) - 1) < 0.05
        ]
        if siblings and not any(_holds(t.box, node["box"]) for t in labels.targets) and screen.below[index]:
            labels.maybe_targets.append(node["box"])


def _add_zones(labels: Labels, screen: Screen, drawer: Box | None) -> None:
    width, height = screen.width, screen.height
    whole: Box = [0, 0, width, height]
    window = drawer or screen.nodes[0]["box"]
    if labels.source == "weak":
        labels.zones.append((whole, None))
    elif drawer or _area(window) < 0.8 * _area(whole):
        labels.zones += [(whole, "covered"), (window, "overlay")]
    elif any(
        re.search("touch_outside|bottom_sheet|scrim|dialog|alertTitle", n.get("id", ""), re.IGNORECASE)
        for n in screen.nodes
    ):
        labels.zones.append((whole, None))
    bars: list[Box] = [[0, 0, width, 0.045 * height], [0, 0.92 * height, width, height]]
    labels.zones += [(bar, None) for bar in bars]
    labels.zones += [
        (t.box, "live") for t in labels.targets if len(labels.zones) == 2 and any(_holds(bar, t.box) for bar in bars)
    ]
    labels.zones += [(n["box"], "bar") for n in screen.nodes if n.get("id", "").endswith("BarBackground")]
    labels.maybe_lines += bars
    labels.maybe_icons += bars


class Harvest:
    """Real lines and icons with their names, for the other two networks."""

    def __init__(self) -> None:
        self.lines: list[tuple[Pixels, tuple[int, ...], str]] = []
        self.icons: list[tuple[Pixels, tuple[int, ...], str, str]] = []


def _add_ink(labels: Labels, screen: Screen, hidden: set[int], harvest: Harvest) -> None:
    grey = np.asarray(cv2.imread(str(screen.image), cv2.IMREAD_GRAYSCALE), np.uint8)
    dp = min(screen.width, screen.height) / 400
    for index, node in enumerate(screen.nodes):
        view, text = [max(0, edge) for edge in node["box"]], " ".join(node.get("text", "").split())
        if index in hidden or (screen.below[index] and not text and index not in screen.in_page):
            continue
        if text:
            lines, complete = tight_boxes.lines_in(grey, view, text[:1500])
            labels.lines += join_neighbours([list(line.box) for line in lines])
            labels.maybe_lines += [] if complete and "editable" not in node["is"] else [node["box"]]
            labels.maybe_icons.append(node["box"])
            if len(lines) == 1 and (said := tight_boxes.transcript(lines[0], text)):
                harvest.lines.append((*tight_boxes.surroundings(grey, lines[0].box), said))
            continue
        backdrop = _area(node["box"]) > 0.5 * screen.width * screen.height and index not in screen.in_page
        if "Layout" in node["class"] or (backdrop and sum("text" in n for n in screen.nodes) > 2):
            continue
        small = max(view[2] - view[0], view[3] - view[1]) < 80 * dp
        box = tight_boxes.icon_box(grey, view) if small and re.search("Image|TextView|Button", node["class"]) else None
        is_icon = (
            box is not None
            and 9 * dp < max(box[2] - box[0], box[3] - box[1]) < 30 * dp
            and "checkable" not in node["is"]
        )
        if box and is_icon:
            labels.icons.append(list(box))
            named = node.get("description") or screen.nodes[node.get("parent", index)].get("description", "")
            harvest.icons.append((*tight_boxes.surroundings(grey, box), named.lower(), screen.app))
        elif "checkable" not in node["is"] or not small:
            labels.maybe_icons.append(node["box"])
            labels.maybe_lines += [] if small and "Button" in node["class"] else [node["box"]]


def label(screen: Screen, source: str, harvest: Harvest) -> Labels:
    labels = Labels(screen.image, source)
    drawer, hidden = _open_drawer(screen)
    _add_targets(labels, screen, hidden)
    _add_zones(labels, screen, drawer)
    if source == "weak":
        labels.maybe_lines = labels.maybe_icons = [[0, 0, screen.width, screen.height]]
        return labels
    _add_ink(labels, screen, hidden, harvest)
    for index, node in enumerate(screen.nodes):
        if "scrollable" in node["is"] and index not in hidden and "Spinner" not in node["class"]:
            flat = node["box"][3] - node["box"][1] < 0.3 * screen.height and "RecyclerView" in node["class"]
            labels.scrolls.append(
                (node["box"], "sideways" if flat or re.search("Pager|Horizontal", node["class"]) else "upright")
            )
    return labels


def run() -> None:
    harvest = Harvest()
    labelled = [label(screen, "real", harvest) for screen in screens.for_training() if screen.nodes]
    labelled += [label(screen, "weak", harvest) for screen in screens.load("weak") if screen.nodes]
    STORE.write_bytes(pickle.dumps(labelled))
    held_out = [label(screen, "real", Harvest()) for screen in screens.held_out() if screen.nodes]
    HELD_OUT.write_bytes(pickle.dumps(held_out))
    REAL_LINES.write_bytes(pickle.dumps(harvest.lines))
    REAL_ICONS.write_bytes(pickle.dumps(harvest.icons))
    print(f"{len(labelled)} screens, {len(harvest.lines)} transcribed lines, {len(harvest.icons)} icons")
