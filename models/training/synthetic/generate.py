"""Composes whole pages, and saves each as a picture with its labels."""

import json
import random
from pathlib import Path

from ..browser import new_page
from ..paths import WORK
from . import blocks, chrome, entries
from .markup import backdrop, div, several
from .theme import Theme, chance

FOLDER = WORK / "synthetic"
MEASURE = Path(__file__).with_name("measure.js")
SCALE = 1.3
# Width and height in dp, by how often each is drawn.
VIEWPORTS = {(412, 915): 30, (393, 852): 14, (360, 780): 12, (411, 731): 16, (360, 640): 10, (320, 568): 2,
             (915, 412): 5, (800, 1280): 3, (600, 960): 3, (1280, 800): 6}  # fmt: skip


def _pane(theme: Theme, width: int, height: int) -> str:
    full = chance(0.65)
    content = several(lambda: blocks.any_block(theme), *((4 + height // 400, 6 + height // 400) if full else (1, 3)))
    centred = "display:flex;flex-direction:column;justify-content:center;" * (not full and chance(0.4))
    inner = div(content, f"margin-top:{-random.randint(0, 120) * (full and chance(0.3))}px")
    return div(inner, f"flex:{width} 1 0;min-width:0;overflow:hidden;{centred}", scroll="upright")


def page(width: int, height: int) -> str:
    theme = Theme()
    game, bare = theme.style == "game", theme.style in ("game", "plain")
    if game:
        theme.text = theme.muted = "#fff"
    wide, typing = width > 700, chance(0.12) and not game
    panes = _pane(theme, 2, height) + (_pane(theme, random.randint(2, 4), height) if wide and chance(0.7) else "")
    body = (
        chrome.destinations(theme, rail=True) * (wide and not bare and chance(0.4))
        + panes
        + chrome.floating_button(theme) * (not bare and chance(0.2))
    )
    app = chrome.app_bar(theme) * chance(0.15 if bare else 0.85) + chrome.tabs(theme) * (not bare and chance(0.18))
    app += div(body, f"display:flex;flex:1;min-height:0;position:relative;{backdrop() * game}")
    app += entries.composer(theme) * (not bare and chance(0.06))
    app += chrome.destinations(theme) * (not (bare or typing or wide) and chance(0.3))
    app += chrome.overlay(theme) if chance(0.2) else ""
    system = chance(0.3 if game else 0.93)
    parts = [
        chrome.status_bar(theme) * system,
        div(app, "flex:1;min-height:0;position:relative;overflow:hidden;isolation:isolate", "stack"),
        chrome.keyboard(theme, min(random.randint(220, 310), height // 2)) * typing,
        chrome.navigation_bar(theme) * (system and chance(0.85)),
        chrome.toast(theme) * chance(0.07),
    ]
    return f"<style>{theme.css()}</style>{''.join(parts)}"


def run(count: int) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    with new_page(SCALE) as tab:
        tab.set_content("<!doctype html><body>")
        tab.add_script_tag(path=MEASURE)
        for index in range(count):
            labels = FOLDER / f"{index:05}.json"
            if labels.exists():
                continue
            random.seed(index)
            width, height = random.choices(list(VIEWPORTS), list(VIEWPORTS.values()))[0]
            tab.set_viewport_size({"width": width, "height": height})
            measured = tab.evaluate(
                "html => { document.body.innerHTML = html; return measure(); }", page(width, height)
            )
            tab.screenshot(path=labels.with_suffix(".jpg"), type="jpeg", quality=90, caret="initial")
            labels.write_text(json.dumps(measured))
