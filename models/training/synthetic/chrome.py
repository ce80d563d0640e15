"""What surrounds or covers a page's body: system bars, app bars, tabs, the keyboard, dialogs, sheets and toasts."""

from random import choice, randint

from . import blocks, controls, entries
from .markup import div, icon, label, prose, several
from .theme import Theme, chance


def status_bar(theme: Theme) -> str:
    clock = div(f"{randint(1, 12)}:{randint(0, 59):02}", "font:500 14px Roboto")
    signs = several(lambda: icon(theme, choice(["wifi", "battery", "signal", ""]), 16), 2, 4)
    inner = choice(
        [
            clock + several(lambda: icon(theme, size=15), 0, 3) + div(kind="grow") + signs,
            div(kind="grow") + signs + clock,
        ]
    )
    paper, ink = choice([(theme.bar, theme.on_bar), (theme.bar, theme.on_bar), ("#000", "#fff")])
    return div(
        inner,
        f"height:{choice([24, 24, 28, 36, 48])}px;padding:0 16px;gap:5px;background:{paper};color:{ink}",
        "row fixed",
        zone="bar",
    )


def navigation_bar(theme: Theme) -> str:
    paper, ink = choice([("#000", "#ddd"), (theme.paper, theme.muted)])
    if chance(0.5):
        return div(
            div("", f"width:108px;height:4px;border-radius:2px;background:{ink}"),
            f"height:{choice([16, 24])}px;background:{paper}",
            "mid",
            zone="bar",
        )
    paint = choice([f"background:{ink}", f"border:2px solid {ink}"])
    keys = div("", f"width:14px;height:16px;background:{ink};clip-path:polygon(0 50%,100% 0,100% 100%)")
    keys += div("", f"width:16px;height:16px;border-radius:50%;{paint}") + div(
        "", f"width:14px;height:14px;border-radius:2px;{paint}"
    )
    return div(keys, f"height:48px;gap:{randint(80, 100)}px;background:{paper}", "mid", zone="bar")


def app_bar(theme: Theme) -> str:
    start = choice(
        [controls.icon_button(theme, choice(["back", "back", "back", "menu", "menu", "close", "chevron left"]), 56)] * 3
        + [div("", "width:12px")]
    )
    if theme.style in ("cupertino", "web") and chance(0.5):
        start = div(icon(theme, "chevron left") + div(label(1)), "height:44px;padding:0 8px", "mid", role="button")
    centred = theme.style == "cupertino" or chance(0.2)
    title = div(
        label(),
        f"font-size:{choice([18, 20, 20, 22])}px;font-weight:{choice([400, 500, 700])};padding-left:8px;{'text-align:center' * centred}",
        "grow line",
    )
    if chance(0.1):
        title = div(
            div("", f"width:2px;height:22px;background:{theme.on_bar}")
            + div(choice(["Search…", label()]), "opacity:.6;font-size:18px"),
            "height:40px",
            "row grow line",
            role="field",
        )
    actions = several(lambda: controls.icon_button(theme, choice(["", "", "search"])), 0, 2) + (
        controls.icon_button(theme, "more", 42) if chance(0.4) else ""
    )
    if chance(0.12):
        actions = controls.button(theme, "text", f"color:{theme.on_bar}")
    return div(
        start + title + actions,
        f"height:{choice([56, 56, 64])}px;background:{theme.bar};color:{theme.on_bar}",
        "row fixed",
    )


def tabs(theme: Theme) -> str:
    sideways = chance(0.3)
    count = 9 if sideways else randint(2, 4)
    current = randint(0, min(count, 3) - 1)
    lit = theme.on_bar if theme.bar == theme.primary else theme.primary
    shape = f"height:48px;font-size:14px;font-weight:500;{'padding:0 18px' if sideways else 'flex:1'};{'text-transform:uppercase;' * theme.capitals}"
    items = "".join(
        div(
            label(1),
            shape + (f"color:{lit};box-shadow:inset 0 -3px {lit}" if i == current else "opacity:.7"),
            "mid line",
            role="tab",
            state="selected" * (i == current),
        )
        for i in range(count)
    )
    return div(
        items, f"overflow:hidden;background:{theme.bar};color:{theme.on_bar}", "row fixed", scroll="sideways" * sideways
    )


def destinations(theme: Theme, rail: bool = False) -> str:
    count, captions = randint(3, 5), chance(0.8)
    current, height = randint(0, count - 1), 80 if theme.style == "material3" else choice([52, 56, 64])

    def item(on: bool) -> str:
        pill = (
            f"width:64px;height:32px;border-radius:16px;{f'background:{theme.tonal}' * on}"
            if theme.style == "material3"
            else ""
        )
        inner = div(icon(theme), pill, "mid") + (div(label(1), "font-size:12px") if captions else "")
        style = f"{'width:80px' if rail else 'flex:1'};height:{height}px;gap:3px;color:{theme.primary if on else theme.muted}"
        return div(inner, style, "mid stack line", role="tab", state="selected" * on)

    items = "".join(item(i == current) for i in range(count))
    return div(
        items, f"background:{theme.surface};border-top:1px solid {theme.rule}", "stack fixed" if rail else "row fixed"
    )


def floating_button(theme: Theme) -> str:
    paint = choice([f"background:{theme.primary};color:{theme.on_primary}", f"background:{theme.tonal}"])
    caption = div(label(2), "padding-right:4px") if chance(0.2) else ""
    style = f"right:16px;bottom:16px;height:56px;padding:0 16px;gap:10px;border-radius:{choice([16, 28])}px;{paint}"
    return div(
        icon(theme, choice(["add", "add", "edit", ""])) + caption,
        style,
        "over mid raised",
        role="button" if caption else "icon",
        cover="1",
    )


def keyboard(theme: Theme, height: int) -> str:
    paper, key, ink = choice(
        [
            ("#e8eaed", "#fff", "#222"),
            ("#202124", "#3c4043", "#eee"),
            ("#eceff1", "none", "#333"),
            (theme.tonal, theme.paper, theme.text),
        ]
    )
    letters = ["qwertyuiop", "asdfghjkl", "⇧zxcvbnm⌫"]
    layout = choice(
        [letters, letters, [row.upper() for row in letters], ["1234567890", *letters], ["123-", "456,", "789⌫"]]
    )
    corner = choice([4, 6, 12])

    def cap(text: str, share: float = 1, paint: str = key) -> str:
        return div(text, f"flex:{share};margin:4px 2.5px;border-radius:{corner}px;background:{paint}", "mid")

    lines = ["".join(map(cap, row)) for row in layout]
    lines.append(
        cap("?123", 1.5)
        + cap(",")
        + cap(choice(["", "English"]), 5)
        + cap(".")
        + cap(icon(theme, "check", tint="#fff"), 1.5, theme.primary)
    )
    strip = div(
        choice([several(lambda: div(label(1)), 3, 3), several(lambda: icon(theme), 4, 6)]),
        "height:42px;justify-content:space-around;font-size:16px",
        "row",
    ) * chance(0.7)
    keys = "".join(
        div(line, f"display:flex;flex:1;padding:0 {18 * (i == 1 and len(layout[0]) > 4)}px")
        for i, line in enumerate(lines)
    )
    return div(
        strip + keys,
        f"height:{height}px;background:{paper};color:{ink};font:20px Roboto",
        "stack fixed",
        zone="keyboard",
    )


def _panel_body(theme: Theme) -> str:
    return choice([blocks.choices, blocks.form, entries.labelled_lines, lambda t: blocks.rows(t, 5), blocks.article])(
        theme
    )


def overlay(theme: Theme) -> str:
    kind = choice(["dialog", "dialog", "sheet", "sheet", "menu", "drawer"])
    title = div(
        label(4), f"padding:20px 24px 8px;font-size:{choice([18, 20, 24])}px;font-weight:{choice([400, 500, 700])}"
    )
    corner, veil = theme.radius, f"rgba(0,0,0,{choice([0.15, 0.25, 0.32, 0.4, 0.5, 0.6, 0.6])})"
    if kind == "dialog":
        look = choice(["text", "text", "text", ""])
        actions = div(
            several(lambda: controls.button(theme, look), 1, 2),
            f"justify-content:{choice(['end', 'end', 'space-around'])};gap:8px;padding:10px 14px",
            "row",
        )
        body = choice([div(prose(3, 24), "padding:8px 24px"), _panel_body(theme)])
        close = div(controls.icon_button(theme, "close", 40), "right:4px;top:4px", "over") * chance(0.15)
        inner, place = (
            title * chance(0.85) + close + body + actions,
            f"position:relative;width:{randint(270, 360)}px;border-radius:{corner}px",
        )
    elif kind == "sheet":
        handle = div("", f"width:32px;height:4px;border-radius:2px;margin:14px auto;background:{theme.muted}") * chance(
            0.6
        )
        inner, place = (
            handle + title * chance(0.6) + _panel_body(theme),
            f"align-self:end;width:min(100%,640px);padding-bottom:30px;border-radius:{corner}px {corner}px 0 0",
        )
    elif kind == "menu":
        pictured, veil = chance(0.3), "none"
        inner = several(
            lambda: div(
                icon(theme) * pictured + div(label(2)), "height:48px;padding:0 16px;gap:12px", "row line", role="row"
            ),
            2,
            7,
        )
        place = f"position:absolute;right:{choice([4, 4, randint(4, 150)])}px;top:{choice([30, 80, randint(30, 300)])}px;width:{randint(150, 240)}px;border-radius:4px"
    else:
        entries = several(
            lambda: div(
                icon(theme, tint=theme.muted) + div(label(2)),
                "height:52px;padding:0 20px;gap:24px",
                "row line",
                role="row",
            ),
            4,
            10,
        )
        inner, place = (
            div(title, f"padding-top:{randint(30, 110)}px") + entries,
            f"position:absolute;left:0;top:0;bottom:0;max-height:none;width:{randint(260, 320)}px",
        )
    panel = div(
        inner,
        f"max-height:86%;overflow:hidden;background:{theme.surface};box-shadow:0 4px 16px #0006;{place}",
        zone="overlay",
    )
    return div(panel, f"inset:0;background:{veil}", "over mid", zone="covered")


def toast(theme: Theme) -> str:
    paint = (
        choice(["background:#323232;color:#fff", "background:#e8e8ec;color:#222"]) + ";font-size:14px;padding:12px 18px"
    )
    if chance(0.5):
        return div(
            prose(1, 4),
            f"left:50%;translate:-50%;bottom:{randint(60, 120)}px;border-radius:24px;{paint}",
            "over line",
            zone="live",
        )
    action = controls.button(theme, "text", "height:24px;color:#8ab4f8") * chance(0.6)
    return div(
        div(prose(1, 5), "", "grow") + action,
        f"left:8px;right:8px;bottom:56px;border-radius:4px;{paint}",
        "over row",
        zone="live",
    )
