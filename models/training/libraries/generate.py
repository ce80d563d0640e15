"""Shows each library's pages in a frame between the phone's own bars, and saves each as a picture with its labels."""

import itertools
import json
import random
import subprocess
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from playwright.sync_api import Error, Frame, Page

from ..browser import new_page
from ..detector.tight_boxes import icon_box
from ..paths import HERE, PACKAGES, WORK
from ..synthetic import chrome
from ..synthetic.generate import MEASURE, SCALE
from ..synthetic.theme import chance
from .kit import NAMES, Kit
from .pages import page

FOLDER = WORK / "libraries"
BUNDLES = WORK / "bundles"
MOUNTS = Path(__file__).with_name("mounts")
# Loading a library takes longer than drawing a page with it.
PAGES_PER_LOAD = 20
VIEWPORTS = {(412, 915): 30, (393, 852): 16, (360, 780): 16, (411, 731): 12, (360, 640): 8, (448, 998): 6, (320, 660): 3,
             (915, 412): 2, (800, 1280): 2, (1280, 800): 3}  # fmt: skip
Found = dict[str, list[Any]]


def _bundle() -> None:
    options = ["--bundle", "--minify", f"--outdir={BUNDLES}", "--log-level=error"]
    subprocess.run([PACKAGES / ".bin/esbuild", *MOUNTS.glob("*.js"), *options], check=True, cwd=HERE)


def _load(tab: Page, name: str) -> Frame:
    tab.goto("http://kit.invalid/")
    tab.set_content("<style></style><header></header><iframe style='border:0;flex:1;min-height:0'></iframe><footer>")
    frame = tab.frames[1]
    frame.goto("http://kit.invalid/")
    kit = Kit(name)
    frame.set_content(f"<!doctype html>{kit.draw('load')}")
    frame.add_style_tag(content="/**/").evaluate("style => { style.id = 'theme'; }")
    frame.add_script_tag(path=BUNDLES / f"{kit.setting('mount')}.js")
    for each in (tab, frame):
        each.add_script_tag(path=MEASURE)
    return frame


def _moved(found: Found, down: float) -> Found:
    def box(edges: list[float]) -> list[float]:
        return [round(edge + down * (side % 2), 1) for side, edge in enumerate(edges)]

    return {
        key: [each | {"box": box(each["box"])} if isinstance(each, dict) else box(each) for each in boxes]
        for key, boxes in found.items()
    }


def checked_by_ink(found: Found, picture: Path) -> Found:
    """A library's icon has a loose box, and a library keeps texts that it does not paint."""
    grey = np.asarray(cv2.imread(str(picture), cv2.IMREAD_GRAYSCALE), np.uint8)
    for loose in found.pop("loose_icons"):
        ink = icon_box(grey, [max(0, round(edge) + (2 if side > 1 else -2)) for side, edge in enumerate(loose)])
        is_icon = ink is not None and 7 < max(ink[2] - ink[0], ink[3] - ink[1]) < 70
        found["icons" if is_icon else "unsure"].append(ink if is_icon else loose)
    patches = [grey[int(box[1]) : int(box[3]) + 1, int(box[0]) : int(box[2]) + 1] for box in found["lines"]]
    found["lines"] = [box for box, patch in zip(found["lines"], patches) if patch.size and np.ptp(patch) > 12]
    return found


def _shoot(tab: Page, frame: Frame, kit: Kit, picture: Path) -> Found:
    width, height = random.choices(list(VIEWPORTS), list(VIEWPORTS.values()))[0]
    tab.set_viewport_size({"width": width, "height": height})
    has_bars, typing = chance(0.8), chance(0.06) and height > 600
    below = chrome.keyboard(kit.theme, random.randint(230, 300)) * typing + chrome.navigation_bar(kit.theme) * has_bars
    top = tab.evaluate(
        """parts => {
            for (const [tag, html] of Object.entries(parts)) document.querySelector(tag).innerHTML = html;
            return document.querySelector("iframe").offsetTop;
        }""",
        {"style": kit.theme.css(), "header": chrome.status_bar(kit.theme) * has_bars, "footer": below},
    )
    inner = frame.evaluate(
        """async ([css, markup, options, rules]) => {
            document.getElementById("theme").textContent = css;
            await mount(markup, options);
            for (let frames = 0; frames < 3; frames++) {
                await new Promise(requestAnimationFrame);
                finishAnimations();
            }
            return measure(rules);
        }""",
        [kit.css(), page(kit, height), kit.options(), kit.setting("rules")],
    )
    tab.screenshot(path=picture, type="jpeg", quality=92, caret="initial")
    inner, outer = _moved(inner, top * SCALE), tab.evaluate("measure()")
    return checked_by_ink({key: inner[key] + outer[key] for key in inner}, picture)


def run(count: int) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    _bundle()
    wanted = [index for index in range(count) if not (FOLDER / f"{index:05}.json").exists()]
    with new_page(SCALE) as tab:
        tab.route(
            "http://kit.invalid/*/**", lambda route: route.fulfill(path=PACKAGES / route.request.url.split("/", 3)[3])
        )
        tab.route("http://kit.invalid/", lambda route: route.fulfill(body="<!doctype html>", content_type="text/html"))
        for load, indices in itertools.groupby(wanted, lambda index: index // PAGES_PER_LOAD):
            name = NAMES[load % len(NAMES)]
            frame = _load(tab, name)
            for index in indices:
                random.seed(index)
                labels = FOLDER / f"{index:05}.json"
                try:
                    labels.write_text(json.dumps(_shoot(tab, frame, Kit(name), labels.with_suffix(".jpg"))))
                except Error as error:  # random text may be no valid markup
                    print(f"page {index} of {name} is left out: {error.message.splitlines()[0]}")
                    frame = _load(tab, name)
