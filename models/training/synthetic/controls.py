"""Single controls in each design system."""

import html
import random
from random import choice, randint

from .. import words
from .markup import div, icon, label, number, prose, several
from .theme import Theme, chance, colour


def icon_button(theme: Theme, name: str = "", size: int = 48, look: str = "") -> str:
    return div(
        icon(theme, name, choice([24, 24, 24, 22, 20])), f"width:{size}px;height:{size}px;{look}", "mid", role="icon"
    )


def button(theme: Theme, look: str = "", style: str = "") -> str:
    look = look or choice(["filled", "filled", "outlined", "tonal", "text", "grey"])
    disabled = chance(0.1)
    paint = {
        "filled": f"background:{theme.primary};color:{theme.on_primary}",
        "outlined": f"border:1px solid {choice([theme.muted, theme.primary, theme.rule])};color:{choice([theme.primary, theme.text])}",
        "tonal": f"background:{theme.tonal}",
        "grey": f"background:{theme.rule};box-shadow:0 1px 2px #0004",
        "text": f"color:{theme.primary};min-width:56px;padding:0 10px;height:44px",
    }[look]
    if theme.style == "game":
        hue = random.random()
        paint = f"""background:linear-gradient({colour(hue, 0.6, 0.9)},{colour(hue, 0.35, 0.9)});color:#fff;font-size:{randint(16, 28)}px;
            border:{randint(1, 4)}px solid {colour(hue, choice([0.15, 0.9]), 0.8)};text-shadow:0 2px 2px #000;font-weight:700"""
    if disabled:
        paint += f";color:{theme.muted}88;border-color:{theme.rule};box-shadow:none;text-shadow:none"
        paint += f";background:{theme.muted}30" if look in ("filled", "tonal", "grey") else ""
    shape = f"""height:{choice([32, 36, 40, 40, 44, 48, 56])}px;padding:0 {choice([12, 16, 24])}px;border-radius:{theme.radius}px;gap:8px;
        font-size:{choice([14, 14, 16])}px;font-weight:{choice([400, 500, 500, 700])};{"text-transform:uppercase;letter-spacing:.6px;" * theme.capitals}"""
    inner = (icon(theme, size=18) if chance(0.15) else "") + div(label(choice([1, 2, 2, 3])))
    return div(inner, f"{shape}{paint};{style}", "mid line", role="button", state="disabled" * disabled)


def switch(theme: Theme, on: bool) -> str:
    look = (
        theme.style
        if theme.style in ("material3", "material2", "cupertino") and chance(0.85)
        else choice(["material3", "material2", "cupertino"])
    )
    if look == "material2":
        width, height, knob, inset = 34, 14, 20, -3
        track = f"background:{theme.primary if on else theme.muted}70"
        thumb = f"background:{theme.primary if on else '#bbb' if theme.dark else '#f1f1f1'};box-shadow:0 1px 3px #0007"
    elif look == "material3":
        width, height, knob = 52, choice([32, 32, 28]), 24 if on else choice([16, 16, 22])
        inset = (height - knob) // 2
        track = (
            f"background:{theme.primary}"
            if on
            else f"background:{theme.rule};box-shadow:inset 0 0 0 {choice([2, 2, 0])}px {theme.muted}"
        )
        thumb = f"background:{theme.on_primary if on else theme.muted}"
    else:
        width, height = choice([(51, 31), (44, 24), (36, 20), (40, 24)])
        knob, inset = height - 4, 2
        track, thumb = (
            f"background:{choice([theme.primary, '#34c759']) if on else theme.rule}",
            "background:#fff;box-shadow:0 1px 3px #0004",
        )
    tick = icon(theme, "check", 16, theme.primary) if on and look == "material3" and chance(0.3) else ""
    place = f"{'right' if on else 'left'}:{inset}px;top:{(height - knob) / 2}px;width:{knob}px;height:{knob}px;border-radius:50%;"
    return div(
        div(tick, place + thumb, "over mid"),
        f"position:relative;width:{width}px;height:{height}px;border-radius:20px;{track}",
        "fixed",
    )


def checkbox(theme: Theme, on: bool) -> str:
    side, corner = choice([18, 18, 18, 20, 22, 16]), choice([2, 2, 2, 4, 12])
    if theme.is_holo:
        # Holo's tick overshoots its thin box.
        stroke = f"width:9px;height:19px;border:solid {theme.primary};border-width:0 4px 4px 0"
        tick = div("", f"{stroke};transform:translate(4px,-5px) rotate(40deg)", "fixed")
        return div(tick * on, f"width:16px;height:16px;border:1px solid {theme.muted}", "mid")
    if not on:
        return div(
            "",
            f"width:{side}px;height:{side}px;border-radius:{min(corner, 4)}px;border:{choice([2, 2, 1])}px solid {theme.muted}",
            "fixed",
        )
    hollow = chance(0.15)
    paint = f"border:1.5px solid {theme.muted}" if hollow else f"background:{theme.primary}"
    tick = div(
        "",
        f"width:6px;height:11px;border:solid {theme.primary if hollow else theme.on_primary};border-width:0 2px 2px 0;transform:translateY(-1px) rotate(45deg)",
    )
    return div(tick, f"width:{side}px;height:{side}px;border-radius:{corner}px;{paint}", "mid")


def radio(theme: Theme, on: bool) -> str:
    dot = div("", f"width:10px;height:10px;border-radius:50%;background:{theme.primary}") if on else ""
    return div(
        dot, f"width:20px;height:20px;border-radius:50%;border:2px solid {theme.primary if on else theme.muted}", "mid"
    )


MARKS = {"switch": switch, "checkbox": checkbox, "radio": radio}


def toggle(theme: Theme, role: str, labelled: bool = False, style: str = "", most_words: int = 4) -> str:
    """A bare switch, checkbox or radio button, or one that is a single target together with its text."""
    on, disabled = chance(0.45), chance(0.12)
    mark, state = MARKS[role](theme, on), "checked " * on + "disabled" * disabled
    style += ";opacity:.4" * disabled
    if not labelled:
        return div(
            mark, f"min-width:{choice([32, 48])}px;height:{choice([32, 48])}px;{style}", "mid", role=role, state=state
        )
    text = div(label(most_words), "", "grow line")
    inner = text + mark if role == "switch" or chance(0.2) else mark + text
    return div(
        inner, f"gap:{choice([8, 12, 20])}px;min-height:{choice([32, 40, 48])}px;{style}", "row", role=role, state=state
    )


def field_look(theme: Theme) -> str:
    usual = {"material3": ["outlined", "filled"], "material2": ["underlined", "underlined", "outlined", "filled"]}
    return choice(
        usual.get(theme.style, []) * 2
        + ["boxed", "boxed", "soft", "underlined"][: 4 if theme.style != "material3" else 3]
    )


def text_field(theme: Theme, look: str, caption: bool, style: str = "") -> str:
    focused, filled, menu = chance(0.2), chance(0.45), chance(0.1)
    edge = (
        f"{2 if focused else 1}px solid {theme.primary if focused else theme.rule if look == 'boxed' else theme.muted}"
    )
    paint = {
        "outlined": f"border:{edge};border-radius:4px;height:56px;padding-left:16px",
        "filled": f"border-bottom:{edge};border-radius:4px 4px 0 0;background:{theme.muted}22;height:56px;padding-left:16px",
        "underlined": f"border-bottom:{edge};height:{choice([36, 44])}px;padding:6px 0 0 3px",
        "boxed": f"border:{edge};border-radius:{min(theme.radius, 12)}px;background:{theme.surface};height:{choice([34, 40, 48])}px;padding-left:10px",
        "soft": f"border-radius:{theme.radius}px;background:{theme.muted}22;height:{choice([36, 44, 52])}px;padding-left:14px",
    }[look]
    value = html.escape(choice([words.label(3), words.label(1), words.address(), words.number(), "•" * randint(4, 12)]))
    shown = value if filled else "" if (caption or focused) and chance(0.6) else label()
    caret = div("", f"width:2px;height:20px;background:{theme.primary}", "fixed") if focused and chance(0.6) else ""
    text = div(shown, "" if filled else f"color:{theme.muted}", "line")
    inner = div(text + caret if filled else caret + text, "", "row grow")
    if (filled or focused) and not caption and look in ("outlined", "filled"):
        place = (
            f"top:-9px;left:12px;padding:0 4px;background:{theme.paper}" if look == "outlined" else "top:4px;left:16px"
        )
        inner += div(label(2), f"font-size:12px;{place};color:{theme.primary if focused else theme.muted}", "over")
        paint += ";padding-top:14px" * (look == "filled")
    inner = (icon(theme, tint=theme.muted) if chance(0.15) else "") + inner
    if menu:
        inner += div(icon(theme, choice(["dropdown", "chevron down"])), "padding-right:8px")
    elif chance(0.2):
        inner += icon_button(
            theme, choice(["eye", "eye off", "close", "clear", "microphone", "calendar"]), 40, f"color:{theme.muted}"
        )
    elif chance(0.08):
        paint += f";height:{randint(80, 150)}px;align-items:flex-start;padding-top:14px"
    box = div(inner, f"position:relative;gap:10px;{paint}", "row", role="button" if menu else "field")
    above = div(label(), "margin-bottom:4px", choice(["small", ""])) if caption else ""
    below = div(prose(2, 6), "margin:4px 0 0 12px;font-size:12px", "small") if chance(0.12) else ""
    return div(above + box + below, f"margin:{choice([10, 14])}px 0;{style}")


def search_bar(theme: Theme) -> str:
    inner = div(icon(theme, "search"), "width:44px", "mid") + div(label() if chance(0.6) else "Search", "", "grow line")
    inner += icon_button(theme, choice(["microphone", "close", "filter", ""]), 40) if chance(0.5) else ""
    paint = choice(
        [
            f"background:{theme.muted}22",
            f"background:{theme.surface};border:1px solid {theme.rule}",
            f"background:{theme.surface};box-shadow:0 1px 4px #0005",
        ]
    )
    shape = f"height:{choice([36, 42, 48, 56])}px;margin:8px {theme.margin}px;border-radius:{choice([6, 10, 28])}px"
    return div(inner, f"{shape};color:{theme.muted};{paint}", "row fixed", role="field")


def chip(theme: Theme, corner: int) -> str:
    on = chance(0.25)
    paint = f"background:{theme.tonal}" if on else f"border:1px solid {theme.rule}"
    inner = (icon(theme, "check" if on else "", 18) if chance(0.3) else "") + div(label(2))
    return div(
        inner,
        f"height:32px;padding:0 14px;gap:6px;font-size:14px;border-radius:{corner}px;{paint}",
        "mid line",
        role="button",
        state="selected" * on,
    )


def link(theme: Theme) -> str:
    paint = (
        "color:#00e;text-decoration:underline"
        if theme.style == "plain" and not theme.dark
        else f"color:{theme.primary};text-decoration:{choice(['underline', 'none'])}"
    )
    return f'<span data-role="link" style="white-space:nowrap;{paint}">{label(choice([1, 2, 3]))}</span>'


def native_control(kind: str = "", captioned: float = 0.6) -> str:
    """A browser's own unstyled control."""
    kind = kind or choice(["button", "button", "field", "field", "checkbox", "radio", "select", "area", "slider"])
    if kind in ("checkbox", "radio"):
        states = ["checked" * chance(0.35) for _ in range(randint(1, 4))]
        gap = choice(["<br>", "<br>", " "])
        return gap.join(
            f'<label data-role="{kind}" data-state="{s}" style="white-space:nowrap"><input type="{kind}" {s}> {label(2)}</label>'
            for s in states
        )
    caption = f"{label(2)}{choice(['', ':'])}{choice([' ', '<br>'])}" if chance(captioned) else ""
    face = "border:1px solid #767676;vertical-align:middle;font:13.3px 'Liberation Sans';color:#000;border-radius:2px;display:inline-block;"
    at = randint(0, 100)
    return {
        "button": div(
            label(2),
            face + f"background:#efefef;padding:{choice([1, 1, 4])}px {choice([6, 6, 16])}px",
            "line",
            role="button",
        ),
        "field": caption
        + div(
            choice(["", "", label(2), number()]),
            face + f"background:#fff;width:{randint(50, 170)}px;height:{choice([19, 21, 26])}px;padding:1px 2px",
            "line",
            role="field",
        ),
        "area": caption
        + div(
            choice(["", prose(2, 6)]),
            face + f"background:#fff;width:{randint(100, 200)}px;height:{randint(36, 80)}px;overflow:hidden",
            role="field",
        ),
        "select": caption + f'<select data-role="button" data-photo="1"><option>{label(2)}</option></select>',
        "slider": f'<input type="range" data-role="slider" data-track="1" data-value="{at / 100}" value="{at}">',
    }[kind]


def native_form() -> str:
    """A browser's fields in a table, or each under or before its label."""
    cell = (
        f"padding:{randint(1, 5)}px;text-align:{choice(['left', 'right', 'center'])};font-weight:{choice([400, 700])}"
    )
    between = choice([f'<td style="{cell}">', f'<td style="{cell}">', "<br>", " "])

    def row() -> str:
        parts = [label(2), native_control(choice(["field"] * 5 + ["select"]), 0)]
        return f'<tr><td style="{cell}">{between.join(parts[::order])}'

    order = choice([1, 1, 1, -1])
    return f"<table style='font:inherit;background:{choice(['none', 'none', '#8882'])}'>{several(row, 2, 4)}</table>"
