"""Content with controls scattered through it: posts, messages, facts, galleries and quick settings."""

from random import choice, randint, sample

from . import controls
from .markup import avatar, div, icon, label, number, padded, photo, prose, several
from .theme import Theme, chance

SYSTEM_ICONS = [
    "wifi",
    "bluetooth",
    "airplane",
    "battery",
    "signal",
    "flash",
    "cast",
    "location",
    "moon",
    "block",
    "sync",
]


def _card(theme: Theme) -> str:
    paint = choice(
        [
            f"background:{theme.surface};box-shadow:0 1px 3px #0004",
            f"border:1px solid {theme.rule}",
            f"background:{theme.tonal}",
        ]
    )
    return f"margin:8px {theme.margin}px;padding:14px;border-radius:{min(theme.radius, 16)}px;{paint}"


def posts(theme: Theme) -> str:
    look = choice([_card(theme), f"padding:12px {theme.margin}px;border-bottom:1px solid {theme.rule}"])
    names, counted = sample(["heart", "chat", "share", "bookmark", "thumb up", "repeat"], randint(2, 4)), chance(0.5)

    def action(name: str) -> str:
        if not counted:
            return controls.icon_button(theme, name, 44)
        inner = icon(theme, name, 20) + div(str(randint(0, 999)), "font-size:13px")
        return div(inner, "height:40px;padding:0 10px;gap:6px", "mid", role="button")

    def post() -> str:
        author = div(div(label(2), "font-weight:600", "line") + div(number(), "", "small"), "", "grow")
        head = div(avatar(theme) + author + controls.icon_button(theme, "more", 40), "gap:12px", "row")
        body = div(prose(4, 22), "margin:8px 0") + photo(f"height:{randint(90, 200)}px") * chance(0.3)
        actions = div(
            "".join(map(action, names)),
            f"color:{theme.muted};justify-content:{choice(['start', 'space-between'])}",
            "row",
        )
        return div(head + body + actions, look, role="row")

    return several(post, 1, 3)


def messages(theme: Theme) -> str:
    def bubble() -> str:
        paint = choice(
            [
                f"align-self:end;background:{theme.primary};color:{theme.on_primary}",
                f"align-self:start;background:{theme.rule}",
            ]
        )
        return div(prose(1, 14), f"max-width:75%;padding:8px 14px;border-radius:{theme.radius}px;{paint}")

    return padded(theme, several(bubble, 2, 5), "gap:8px", "stack")


def facts(theme: Theme) -> str:
    """A card that only informs, with its own buttons or a stepper."""

    def fact() -> str:
        stepper = (
            controls.icon_button(theme, "minus", 36) + div(str(randint(0, 20))) + controls.icon_button(theme, "add", 36)
        )
        value = stepper if chance(0.15) else div(number(), "font-weight:600")
        return div(div(label(2), f"color:{theme.muted}", "grow line") + value, "min-height:26px;gap:8px", "row")

    body = choice([several(fact, 2, 4), div(prose(5, 20), "", "small"), div(number(), "font-size:30px")])
    actions = div(several(lambda: controls.button(theme), 1, 2), "gap:8px;margin-top:10px;justify-content:end", "row")
    return div(
        div(label(), "font-size:1.15em;font-weight:600;margin-bottom:6px") + body + actions * chance(0.6), _card(theme)
    )


def gallery(theme: Theme) -> str:
    """Pictures to choose among, each with a checkbox in its corner."""
    columns, height = randint(2, 4), randint(90, 180)
    place = f"position:absolute;{choice(['right', 'right', 'left'])}:0;top:0"
    muted, theme.muted = theme.muted, choice(["#fff", "#fff", "#ddd"])
    cells = several(
        lambda: div(
            photo(f"height:{height}px", "image") + controls.toggle(theme, "checkbox", style=place), "position:relative"
        ),
        columns,
        columns * 2,
    )
    theme.muted = muted
    return div(cells, f"display:grid;gap:3px;grid-template-columns:repeat({columns},minmax(0,1fr))")


def quick_settings(theme: Theme) -> str:
    """Android's tiles, which are switches that are lit when on."""
    is_pill, captioned, side = chance(0.4), chance(0.4), randint(44, 54)
    off = choice([f"background:{theme.rule};color:{theme.muted}", f"background:{theme.rule};color:{theme.text}"])

    def tile(name: str) -> str:
        on = chance(0.4)
        paint = f"background:{theme.primary};color:{theme.on_primary}" if on else off
        if is_pill:
            inner = icon(theme, name) + div(label(2), "font-size:14px")
            style, kind = f"height:{side + 24}px;padding:0 16px;gap:12px;border-radius:26px;{paint}", "row line"
        else:
            inner = div(icon(theme, name), f"width:{side}px;height:{side}px;border-radius:50%;{paint}", "mid")
            inner += div(label(1), "font-size:12px") * captioned
            style, kind = "gap:8px;justify-self:center", "mid stack"
        return div(inner, style, kind, role="switch", state="checked" * on)

    columns = 2 if is_pill else 3 if captioned else 6
    tiles = "".join(map(tile, sample(SYSTEM_ICONS, 6)))
    return padded(theme, tiles, f"display:grid;gap:10px;grid-template-columns:repeat({columns},minmax(0,1fr))")
