"""Groups of controls that fill a page's body."""

import random
from collections.abc import Callable
from random import choice, randint

from . import controls, entries, feeds, figures, stateful
from .markup import avatar, div, icon, label, number, padded, photo, prose, several
from .theme import Theme, chance

Block = Callable[[Theme], str]


def rows(theme: Theme, most: int = 9, ends: list[str] | None = None) -> str:
    start = choice(["", "", "icon", "icon", "avatar", "photo", "checkbox"])
    ends = ends or choice(
        [
            [""],
            [""],
            ["value"],
            ["chevron"],
            ["value chevron"],
            ["icon"],
            ["icon icon"],
            ["button"],
            ["", "chevron", "value"],
        ]
    )
    subtitles, height = choice([0, 0, 0.6, 1, 1]), choice([44, 48, 48, 56, 56, 64, 72])
    look = choice(["", "", f"border-bottom:1px solid {theme.rule}", f"border-bottom:1px solid {theme.rule};background:{theme.surface}",
                   f"margin:6px {theme.margin}px;border-radius:{min(theme.radius, 16)}px;background:{theme.surface};box-shadow:0 1px 3px #0003"])  # fmt: skip
    weight, tint, action = (
        choice([400, 400, 500, 700]),
        choice([theme.muted, theme.text, theme.primary]),
        choice(["more", "", "delete", "edit"]),
    )
    starts: dict[str, Callable[[], str]] = {
        "icon": lambda: icon(theme, tint=tint),
        "avatar": lambda: avatar(theme),
        "photo": lambda: photo(f"width:{height - 8}px;height:{height - 8}px;border-radius:{theme.radius}px"),
        "checkbox": lambda: controls.toggle(theme, "checkbox"),
    }
    endings: dict[str, Callable[[], str]] = {
        "value": lambda: div(choice([number(), number(), label(1)]), f"color:{tint}", "fixed"),
        "chevron": lambda: icon(theme, "chevron right", 20, theme.muted),
        "icon": lambda: controls.icon_button(theme, action, 40, "margin-right:-10px"),
        "button": lambda: controls.button(theme, style="height:32px"),
        "switch": lambda: controls.toggle(theme, "switch"),
        "checkbox": lambda: controls.toggle(theme, "checkbox"),
    }

    def row() -> str:
        text = div(label(4), f"font-weight:{weight}", "line") + (
            div(choice([prose(2, 12), number(), label()]), "", "small") if chance(subtitles) else ""
        )
        inner = (
            starts.get(start, str)()
            + div(text, f"padding:{height // 7}px 0", "grow")
            + "".join(endings[e]() for e in choice(ends).split())
        )
        return div(inner, f"min-height:{height}px;gap:16px;padding:0 {theme.margin}px;{look}", "row", role="row")

    group = (
        f"margin:12px;border-radius:12px;overflow:hidden;background:{theme.surface}"
        if chance(0.8 if theme.style == "cupertino" else 0.12)
        else ""
    )
    return div(several(row, 2, most), group)


def settings(theme: Theme) -> str:
    header = div(
        label(),
        f"padding:18px {theme.margin}px 6px;font-size:14px;font-weight:500;color:{choice([theme.primary, theme.muted])}",
    )
    mark = choice(["switch", "switch", "checkbox"])
    return header + rows(theme, 5, [mark, mark, ""])


def choices(theme: Theme) -> str:
    role = choice(list(controls.MARKS))
    if chance(0.3):
        inline = several(lambda: controls.toggle(theme, role, True, "flex:none", most_words=1), 2, 6)
        return padded(theme, inline, f"gap:0 {randint(8, 24)}px;flex-wrap:wrap", "row")
    style = "width:fit-content" if chance(0.3) and role != "switch" else ""
    return padded(theme, several(lambda: controls.toggle(theme, role, True, style), 1, 5))


def form(theme: Theme) -> str:
    look, captions = controls.field_look(theme), chance(0.6 if theme.style in ("web", "cupertino") else 0.25)

    def entry() -> str:
        if chance(0.12):
            return div(
                several(lambda: controls.text_field(theme, look, captions, "flex:1;min-width:0"), 2, 2),
                "gap:12px",
                "row",
            )
        if chance(0.1):
            return div(
                div(label(2), "width:30%") + controls.text_field(theme, look, False, "flex:1;min-width:0"),
                "gap:12px",
                "row",
            )
        return controls.text_field(theme, look, captions)

    return padded(theme, several(entry, 1, 5)) + (buttons(theme) if chance(0.6) else "")


def buttons(theme: Theme) -> str:
    if chance(0.5):
        style = choice(["", "", f"width:{randint(45, 80)}%;align-self:center"])
        return padded(theme, several(lambda: controls.button(theme, style=style), 1, 3), "gap:12px", "stack")
    return padded(
        theme,
        several(lambda: controls.button(theme), 1, 3),
        f"gap:10px;flex-wrap:wrap;justify-content:{choice(['start', 'center', 'end', 'space-between'])}",
        "row",
    )


def article(theme: Theme) -> str:
    heading = (
        div(label(4), f"font-size:{randint(18, 36)}px;font-weight:{choice([300, 400, 700])};margin-bottom:8px")
        if chance(0.6)
        else ""
    )
    body = several(lambda: f"{prose(2, 18)} {controls.link(theme) if chance(0.35) else ''} ", 0, 3)
    return padded(
        theme, heading + div(body, "", choice(["", "small"])), f"text-align:{choice(['left', 'left', 'center'])}"
    )


def banner(theme: Theme) -> str:
    figure = choice(
        [
            icon(theme, size=randint(48, 110), tint=theme.muted),
            div(number(), f"font-size:{randint(28, 64)}px"),
            photo(f"width:100%;height:{randint(100, 240)}px"),
        ]
    )
    return div(
        figure + div(prose(2, 9), "text-align:center", "small"),
        f"padding:{randint(8, 70)}px {theme.margin}px;gap:12px",
        "mid stack",
    )


def cards(theme: Theme) -> str:
    sideways, columns, height = chance(0.4), randint(1, 3), randint(70, 170)
    width, captioned = f"width:{randint(110, 280)}px;" * sideways, chance(0.75)
    look = choice(["", f"background:{theme.surface};box-shadow:0 1px 3px #0005", f"border:1px solid {theme.rule}"])

    def card() -> str:
        if not captioned:
            return photo(f"{width}height:{height}px", "image")
        text = div(
            div(label(), "font-weight:500", "line") + div(choice([number(), prose(2, 8)]), "", "small"), "padding:8px"
        )
        return div(
            photo(f"height:{height}px") + text,
            f"{width}overflow:hidden;border-radius:{min(theme.radius, 16)}px;{look}",
            "fixed",
            role="image",
        )

    if sideways:
        return div(
            several(card, 7, 7),
            f"display:flex;gap:10px;overflow:hidden;padding:8px {theme.margin}px",
            scroll="sideways",
        )
    return padded(
        theme,
        several(card, columns, columns * 2),
        f"display:grid;gap:8px;grid-template-columns:repeat({columns},minmax(0,1fr))",
    )


def chips(theme: Theme) -> str:
    corner = choice([8, 16])
    if chance(0.5):
        return padded(theme, several(lambda: controls.chip(theme, corner), 2, 7), "gap:8px;flex-wrap:wrap", "row")
    return div(
        several(lambda: controls.chip(theme, corner), 12, 12),
        f"gap:8px;overflow:hidden;padding:8px {theme.margin}px",
        "row",
        scroll="sideways",
    )


def table(theme: Theme) -> str:
    columns, tappable, height = randint(2, 4), chance(0.5), randint(26, 50)

    def line(cell: Callable[[], str], role: str, style: str) -> str:
        cells = div(label(2), "flex:1.4", "line") + several(
            lambda: div(cell(), "flex:1;text-align:right", "line"), columns - 1, columns - 1
        )
        return div(
            cells, f"height:{height}px;gap:14px;font-size:.87em;padding:0 {theme.margin}px;{style}", "row", role=role
        )

    body = f"border-bottom:1px solid {theme.rule};background:{theme.surface}" if tappable else ""
    return line(lambda: label(1), "", f"font-weight:700;background:{theme.tonal}") + several(
        lambda: line(number, "row" * tappable, body), 2, 8
    )


def grid(theme: Theme) -> str:
    """A keypad, a calendar or a page of shortcuts."""
    kind = choice(["keys", "days", "shortcuts", "shortcuts", "apps"])
    columns, count = {"keys": (choice([3, 4]), 12), "days": (7, 30)}.get(kind, (randint(3, 5), randint(3, 12)))
    look = choice(["", f"background:{theme.tonal};border-radius:{theme.radius}px"])

    def cell(index: int) -> str:
        if kind == "days":
            return div(str(index + 1), "height:42px;font-size:14px", "mid", role="button")
        if kind == "keys":
            return div(choice("0123456789012345+=C%"), f"height:64px;font-size:28px;{look}", "mid", role="button")
        picture = avatar(theme) if kind == "apps" else icon(theme, size=28, tint=theme.primary)
        return div(
            picture + div(label(1), "font-size:12px"),
            f"height:82px;gap:6px;{look * (kind != 'apps')}",
            "mid stack line",
            role="button",
        )

    return padded(
        theme,
        "".join(map(cell, range(count))),
        f"display:grid;gap:4px;grid-template-columns:repeat({columns},minmax(0,1fr))",
    )


def toolbar(theme: Theme) -> str:
    look = choice(
        ["", "", f"border-radius:50%;background:{theme.tonal}", f"border-radius:8px;border:1px solid {theme.rule}"]
    )
    return padded(
        theme,
        several(lambda: controls.icon_button(theme, look=look), 2, 6),
        f"gap:4px;justify-content:{choice(['space-around', 'start', 'end'])}",
        "row",
    )


def plain_page(theme: Theme) -> str:
    makers = [controls.native_control] * 4 + [
        controls.native_form,
        lambda: f"{prose(1, 12)} {controls.link(theme)} {prose(1, 6)}",
        lambda: prose(1, 5),
    ]
    inner = several(lambda: div(several(lambda: choice(makers)() + " ", 1, 2), f"margin:{randint(2, 12)}px 0"), 3, 9)
    return div(inner, f"padding:6px;font-size:{choice([10, 12, 13, 16])}px;zoom:{choice([1, 1.2, 1.6, 2, 2.5])}")


BLOCKS: dict[Block, float] = {
    rows: 16, settings: 16, choices: 10, form: 16, buttons: 8, article: 11, banner: 5, cards: 7, chips: 4,
    table: 5, grid: 4, toolbar: 4, controls.search_bar: 4, entries.labelled_lines: 10, entries.frameless: 3,
    entries.sign_in: 2, entries.composer: 3, entries.progress: 2.5, entries.framed_choices: 4, feeds.posts: 4,
    feeds.messages: 1.5, feeds.facts: 4, feeds.gallery: 2, feeds.quick_settings: 1.5,
    stateful.button_pairs: 18, stateful.segments: 18, stateful.sliders: 13, stateful.toggle_rows: 14, stateful.stepper: 3,
    figures.prices: 4, figures.board: 4, figures.keypad: 4, entries.ruled_texts: 6, entries.listed_fields: 8,
}  # fmt: skip


def any_block(theme: Theme) -> str:
    if theme.style == "plain":
        return plain_page(theme)
    if theme.style == "game":
        return choice([buttons, buttons, toolbar, banner, grid, figures.board, stateful.sliders])(theme)
    return random.choices(list(BLOCKS), list(BLOCKS.values()))[0](theme)
