"""Text fields outside the usual stacked form, and the things that look like fields and are not."""

import html
from random import choice, randint

from .. import words
from . import controls
from .markup import backdrop, div, icon, label, number, padded, prose, several
from .theme import Theme, chance


def _content(theme: Theme, hinted: float, filled: float = 0.4) -> str:
    """A value, a pale hint or nothing, with a caret now and then."""
    caret = div("", f"width:2px;height:1.2em;background:{theme.primary}", "fixed") * chance(0.15)
    if chance(filled):
        value = choice([words.label(2), words.number(), words.number(), words.address(), "•" * randint(4, 10)])
        return div(html.escape(value), "", "line") + caret
    return caret + div(label(), f"opacity:{choice([0.35, 0.45, 0.55])}", "line") * chance(hinted)


def _underlined(theme: Theme, inner: str, style: str, is_holo: bool, role: str = "field") -> str:
    """Android's own EditText, whose box reaches past its line."""
    edge = choice([f"1px solid {theme.muted}"] * 4 + [f"2px solid {theme.primary}"])
    ends = "border-left:inherit;border-right:inherit;height:4px" if is_holo else ""
    line = div("", f"left:4px;right:4px;bottom:{4 if is_holo else 7}px;border-bottom:inherit;{ends}", "over")
    return div(
        inner + div(line, f"display:contents;border:{edge}"),
        f"position:relative;height:{choice([40, 45, 45])}px;padding:0 {12 if is_holo else 4}px;min-width:0;{style}",
        "row",
        role=role,
    )


def _spinner(theme: Theme, style: str, is_holo: bool) -> str:
    text = div(label(2), "", "grow line")
    if not is_holo:
        return div(text + icon(theme, "dropdown"), f"height:40px;padding:0 8px;{style}", "row", role="button")
    wedge = f"right:4px;bottom:4px;width:12px;height:12px;background:{theme.muted};clip-path:polygon(0 100%,100% 0,100% 100%)"
    return _underlined(theme, text + div("", wedge, "over"), style, True, "button")


def labelled_lines(theme: Theme) -> str:
    """Each field follows its label or icon on one line, as in a settings form."""
    is_holo, start, colon = chance(0.2), choice(["label", "label", "label", "icon", "above"]), choice(["", ":"])
    column = choice(["", "", f"width:{randint(25, 55)}%;"]) + f"color:{choice([theme.text, theme.muted])}"
    frame = choice(["", "", "", f"border:1px solid {theme.muted};border-radius:4px", f"background:{theme.muted}22"])

    def entry() -> str:
        is_short = chance(0.25)
        size = f"width:{randint(36, 120)}px;flex:none;justify-content:{choice(['start', 'center'])}"
        size = size if is_short else "flex:1"
        inner = _content(theme, 0.8 if start == "icon" else 0.25)
        if chance(0.18):
            control = _spinner(theme, "flex:1;min-width:0", is_holo)
        elif frame:
            control = div(
                inner, f"height:36px;margin:5px 0;padding:0 8px;min-width:0;{frame};{size}", "row", role="field"
            )
        else:
            control = _underlined(theme, inner, size, is_holo)
        after = choice([div(label(1), "", "line"), controls.button(theme), controls.icon_button(theme, size=40)])
        control += after * chance(0.5 if is_short else 0.15)
        if start == "above":
            return div(label() + colon, f"margin:8px 4px 0;{column};width:auto") + div(control, "gap:8px", "row")
        before = (
            div(icon(theme, tint=theme.muted), "width:48px")
            if start == "icon"
            else div(label(2) + colon, column, "line fixed")
        )
        return div(before + control, f"gap:{choice([2, 8])}px", "row")

    return padded(theme, several(entry, 2, 6))


def frameless(theme: Theme) -> str:
    """An editor's lines, where only a pale hint tells a field from the rows between them."""
    pictured, height = chance(0.6), choice([48, 52, 56, 60])
    rule = choice(["", f"border-bottom:1px solid {theme.rule}", f"border-bottom:1px solid {theme.rule}"])

    def entry() -> str:
        before, style = icon(theme, tint=theme.muted) * pictured, f"padding:0 {theme.margin}px;gap:24px;{rule}"
        if chance(0.35):
            return div(before + div(label(), "", "line"), f"height:{height}px;{style}", "row", role="row")
        size = f"height:{height - 8}px;margin:4px 0;font-size:{choice([1, 1, 1, 1.4])}em"
        return div(before + div(_content(theme, 1, 0), size, "row grow", role="field"), style, "row")

    return several(entry, 2, 4)


def sign_in(theme: Theme) -> str:
    """A few wide fields on a picture or a colour."""
    corner, align = choice([0, 4, 10, 28]), choice(["start", "start", "center"])
    paint = choice(
        [
            "border-bottom:1px solid #fffb",
            f"border:1px solid #fffb;border-radius:{corner}px",
            f"background:#fff3;border-radius:{corner}px",
            f"background:#fff;color:#222;border-radius:{corner}px",
        ]
    )
    shape, pictured = (
        f"height:{choice([40, 46, 54])}px;padding:0 12px;gap:12px;justify-content:{align};{paint}",
        chance(0.4),
    )
    fields = several(lambda: div(icon(theme) * pictured + _content(theme, 1, 0.25), shape, "row", role="field"), 2, 3)
    ground = choice([backdrop(), "background:#263238;", backdrop()])
    inner = fields + controls.button(theme, "filled") + controls.button(theme, "text", "color:#fff") * chance(0.5)
    return div(
        inner, f"{ground}color:#fff;padding:{randint(20, 70)}px {randint(20, 70)}px;gap:{randint(8, 20)}px", "stack"
    )


def composer(theme: Theme) -> str:
    """A field with its buttons beside it: a message, a new item, an address."""
    paint = choice(
        [
            "",
            f"border-bottom:1px solid {theme.muted}",
            f"border:1px solid {theme.rule};border-radius:{theme.radius}px;background:{theme.surface}",
            f"border-radius:{choice([6, 24])}px;background:{theme.muted}22",
        ]
    )
    inner = _content(theme, 0.8 if paint else 1, 0.3 if paint else 0)
    field = div(inner, f"height:{choice([38, 44, 48])}px;padding:0 12px;{paint}", "row grow", role="field")
    end = choice([controls.icon_button(theme, choice(["send", "send", "add", "search", ""])), controls.button(theme)])
    start = controls.icon_button(theme, choice(["attach", "emoji", "add", "camera"])) * chance(0.4)
    return div(start + field + end, "padding:6px 8px;gap:4px", "row fixed")


def progress(theme: Theme) -> str:
    """A text over a thin bar, which is no underline."""

    def entry() -> str:
        at, thick = choice([0, 100, randint(3, 97), randint(3, 97)]), choice([3, 4, 4, 8])
        paint = f"linear-gradient(90deg,{theme.primary} {at}%,{choice([theme.rule, theme.tonal])} {at}%)"
        texts = div(div(label(), "", "grow line") + div(number()) * chance(0.6), "font-size:.87em", "row")
        bar = div(
            "", f"height:{thick}px;margin:{randint(3, 8)}px 0 12px;border-radius:{choice([0, 4])}px;background:{paint}"
        )
        return div(div(texts + bar, "", "grow") + controls.icon_button(theme, "close") * chance(0.25), "", "row")

    return padded(theme, several(entry, 1, 3))


def framed_choices(theme: Theme) -> str:
    """A grid of framed buttons, each with an icon and a dark label."""
    columns, height, pictured = randint(2, 3), randint(40, 80), chance(0.75)
    paint = choice([f"border:1px solid {theme.rule}", f"background:{theme.muted}18", "box-shadow:0 1px 3px #0004"])
    style = f"height:{height}px;padding:0 12px;gap:10px;font-size:.9em;border-radius:{min(theme.radius, 12)}px;{paint}"

    def cell() -> str:
        inner = icon(theme, tint=theme.primary) * pictured + div(label(2))
        return div(inner, style, "row line" if pictured else "mid line", role="button")

    grid = f"display:grid;gap:{randint(6, 14)}px;grid-template-columns:repeat({columns},minmax(0,1fr))"
    return padded(theme, div(label(2), "margin-bottom:8px", "small") + div(several(cell, 2, 7), grid))


def ruled_texts(theme: Theme) -> str:
    """Headings and texts over dividers, which look like underlined fields and are not."""
    rule = f"border-bottom:{choice([1, 1, 2])}px solid {choice([theme.rule, theme.muted, theme.primary])}"

    def one() -> str:
        look = choice(
            ["", f"font-size:{randint(18, 26)}px", "font-weight:700", f"font-weight:500;color:{theme.primary}"]
        )
        body = div(prose(4, 22), "margin:8px 0") * (not look or chance(0.6))
        return div(
            div(label(4), look) * bool(look) + body * (not look), f"padding:{randint(3, 12)}px 0;{rule}"
        ) + body * bool(look)

    return padded(theme, several(one, 1, 3))


def listed_fields(theme: Theme) -> str:
    """Fields as the rows of a list: a label, and a hint or a value under or beside it."""
    beside, rule = chance(0.3), choice([theme.rule, theme.muted])
    frame = choice(
        [
            f"border-bottom:1px solid {rule}",
            f"border-bottom:1px solid {rule};background:{theme.muted}22;margin-bottom:12px",
        ]
    )
    title = "width:32%" if beside else f"font-size:12px;color:{choice([theme.text, theme.muted, theme.primary])}"

    def one() -> str:
        text = div(label(), f"min-height:1.5em;color:{theme.text if chance(0.35) else theme.muted + 'a0'}", "line")
        style = f"padding:{14 if beside else 8}px 14px;gap:{randint(2, 8)}px;{frame}"
        return div(div(label(2), title, "line") + text, style, "row" if beside else "stack", role="field")

    return div(
        several(one, 1, 4), f"margin:10px {choice([0, theme.margin])}px;background:{choice(['none', theme.surface])}"
    )
