"""Lays a library's components out as apps do."""

import random
from collections.abc import Callable
from random import choice, randint

from ..synthetic.markup import icon, number, prose, several
from ..synthetic.theme import chance
from .kit import Kit

TOGGLES = ["switch", "switch", "checkbox", "radio"]


def box(inner: str, style: str = "", attributes: str = "") -> str:
    return f'<div style="{style}" {attributes}>{inner}</div>'


def _padded(inner: str, style: str = "") -> str:
    return box(inner, f"padding:{choice([6, 10, 14])}px 16px;{style}")


def _choosing(kit: Kit, component: str, most: int) -> str:
    count = choice([2, *range(2, most + 1)])
    return kit.draw(component, [kit.label(1)[: 40 // count] for _ in range(count)], randint(0, count - 1))


def buttons(kit: Kit) -> str:
    layout = choice(["display:flex;flex-wrap:wrap", "display:grid;grid-template-columns:1fr 1fr", "display:grid"])
    count = 2 if "1fr" in layout else randint(1, 3)
    inner = several(lambda: kit.draw("button", chance(0.3)), count, count)
    return _padded(inner, f"{layout};gap:{randint(8, 16)}px;justify-content:{choice(['normal', 'normal', 'end'])}")


def toggles(kit: Kit) -> str:
    role = choice(TOGGLES)
    inner = several(lambda: kit.draw("toggle", role, chance(0.5), chance(0.22)), 1, 4)
    return _padded(inner, f"display:grid;gap:{choice([2, 8, 14])}px;justify-items:start")


def rows(kit: Kit, ends: str = "") -> str:
    pictured, subtitled = chance(0.4), choice([0, 0, 0.5, 1])
    ends = ends or choice(["", "", "value", "icon", *TOGGLES])

    def one() -> str:
        end = {"": "", "value": f"<span>{number()}</span>", "icon": kit.draw("icon_button", False)}.get(ends)
        end = kit.draw("mark", ends, chance(0.5), chance(0.2)) if end is None else end
        return kit.draw("row", icon(kit.theme) * pictured, kit.label(3), prose(2, 8) * chance(subtitled), end)

    return kit.draw("rows", several(one, 1, 5))


def sliders(kit: Kit) -> str:
    def one() -> str:
        value = choice([randint(0, 100)] * 12 + [0, 100])
        return box(kit.label(2), "margin:8px 0 2px") * chance(0.8) + kit.draw("slider", value, chance(0.1))

    return _padded(several(one, 1, 2))


def form(kit: Kit) -> str:
    def one() -> str:
        if kit.has("select") and chance(0.2):
            return kit.draw("select", kit.label(2))
        return kit.draw("field", choice(["", "", kit.label(3), number()]), chance(0.08))

    return kit.draw("form", several(one, 1, 4))


def chips(kit: Kit) -> str:
    return _padded(several(lambda: kit.draw("chip", chance(0.3)), 2, 6), "display:flex;flex-wrap:wrap;gap:8px")


def tools(kit: Kit) -> str:
    inner = several(lambda: kit.draw("icon_button", chance(0.2)), 2, 5)
    return _padded(inner, f"display:flex;gap:8px;justify-content:{choice(['start', 'end', 'space-around'])}")


def text(kit: Kit) -> str:
    title = box(kit.label(4), f"font-size:{randint(15, 26)}px;font-weight:{choice([400, 500, 700])};margin-bottom:6px")
    return _padded(
        title * chance(0.6) + box(prose(3, 26)) * chance(0.8), choice(["", "", "border-bottom:1px solid #8886"])
    )


def card(kit: Kit) -> str:
    return _padded(kit.draw("card", text(kit) + choice([buttons, buttons, tools, sliders, chips])(kit)))


BLOCKS: dict[Callable[[Kit], str], float] = {
    buttons: 15, toggles: 9, rows: 16, sliders: 10, form: 12, chips: 4, tools: 3, text: 9, card: 4,
    lambda kit: _padded(_choosing(kit, "segments", 4)): 12, lambda kit: _choosing(kit, "tabs", 4): 4,
    lambda kit: kit.draw("search"): 3, lambda kit: _padded(kit.draw("extra")): 6,
}  # fmt: skip


def _blocks(kit: Kit, least: int, most: int) -> str:
    return several(lambda: random.choices(list(BLOCKS), list(BLOCKS.values()))[0](kit), least, most)


def _overlay(kit: Kit) -> str:
    kind = choice([kind for kind in ("dialog", "sheet", "sheet", "menu", "picker", "drawer") if kit.has(kind)])
    body = choice([text, text, toggles, form, rows])(kit) if kind == "dialog" else rows(kit) + _blocks(kit, 0, 1)
    scrim = box("", "position:fixed;inset:0", 'data-zone="covered"')
    return scrim + kit.draw(kind, body, [kit.label(2) for _ in range(randint(2, 6))])


def page(kit: Kit, height: int) -> str:
    full = chance(0.8)
    body = box(
        _blocks(kit, *((height // 130, height // 110) if full else (1, 3))),
        f"margin-top:-{randint(0, 90) * chance(0.3)}px",
    )
    parts = [
        box(
            kit.draw("top_bar") * chance(0.85)
            + kit.draw("search") * chance(0.08)
            + _choosing(kit, "tabs", 4) * chance(0.2)
        ),
        box(body, "flex:1;min-height:0;overflow:hidden", 'data-scroll="upright"'),
        box(_choosing(kit, "bottom_bar", 5)) * chance(0.35),
    ]
    floating = box(kit.draw("fab"), "position:fixed;right:16px;bottom:96px;z-index:5", 'data-cover="1"')
    above = _overlay(kit) if chance(0.22) else floating * chance(0.15) + kit.draw("snackbar") * chance(0.08)
    return box("".join(parts), "position:fixed;inset:0;display:flex;flex-direction:column") + above
