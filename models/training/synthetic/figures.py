"""Digits and signs that stand alone, and prices as shops set them."""

from random import choice, randint, random

from .markup import div, icon, label, padded, several
from .theme import Theme, chance, colour


def price(theme: Theme) -> str:
    whole, cents, sign = randint(1, 10 ** randint(1, 3)), f"{randint(0, 99):02}", choice(["$", "$", "€", "£", "¥", ""])
    inner = choice([
        f"{sign}{whole}<sup style='font-size:.65em'>{cents}</sup>",
        f"<sup style='font-size:.6em'>{sign}</sup>{whole}<sup style='font-size:.6em'>{cents}</sup>",
        f"<s style='color:{choice([theme.muted, theme.text])}'>{sign}{whole}.{cents}</s>",
        f"<b style='font-size:1.5em'>{sign}{whole}</b><span style='color:{theme.muted}'>.{cents}</span>",
    ])  # fmt: skip
    return div(inner, f"font-size:{choice([1, 1, 1.3, 1.8])}em", "fixed", line="1")


def prices(theme: Theme) -> str:
    def one() -> str:
        name = div(label(), "text-decoration:line-through" * chance(0.25), "grow line")
        return div(name + several(lambda: price(theme), 1, 2), f"height:{randint(44, 64)}px;gap:16px", "row")

    return padded(theme, several(one, 1, 4))


def _grid(theme: Theme, cells: str, columns: int, style: str) -> str:
    return padded(theme, div(cells, f"display:grid;grid-template-columns:repeat({columns},minmax(0,1fr));{style}"))


def board(theme: Theme) -> str:
    """A game's tiles. Whether they take a tap depends on the game."""
    columns, hue, sparse = choice([3, 4, 4, 5, 6, 9]), random(), choice([0, 0.4, 0.7])
    side, ruled, letters = 350 // columns, chance(0.35), chance(0.2)
    font = f"font-size:{side * choice([0.35, 0.45, 0.6]):.0f}px;font-weight:{choice([400, 700, 700])}"

    def tile() -> str:
        text = choice("ABCDEFGHIKLMNOPRSTUVWXYZ") if letters else str(choice([randint(0, 9)] * 5 + [randint(10, 99)]))
        text, level = text * (not chance(sparse)), choice([0.88, 0.88, 0.8, 0.5])
        paint = f"border-radius:4px;background:{colour(hue, level if text else 0.76, 0.3)};color:{colour(hue, 0.35 if level > 0.6 else 1, 0.1)}"
        return div(
            text,
            f"height:{side - 6}px;{font};{f'outline:1px solid {theme.muted}' if ruled else paint}",
            "mid",
            role="maybe",
        )

    ground = (
        "" if ruled else f"gap:{40 // columns}px;padding:8px;border-radius:6px;background:{colour(hue, 0.66, 0.15)}"
    )
    count = columns * randint(2, min(columns, 5))
    return _grid(theme, several(tile, count, count), columns, ground)


def keypad(theme: Theme) -> str:
    keys = choice(["123456789*0#", "123456789.0<", "789÷456×123−0.=+", "C()%789/456*123-0,=+", "123456789 0<"])
    paint = choice(["", f"background:{theme.tonal}", f"background:{theme.rule}", f"border:1px solid {theme.muted}"])
    look = (
        f"height:{randint(44, 72)}px;font-size:{randint(16, 32)}px;border-radius:{choice([theme.radius, 40])}px;{paint}"
    )

    def key(sign: str) -> str:
        if sign == "<":
            return div(icon(theme, "backspace"), look, "mid", role="icon")
        return div() if sign == " " else div(sign, look, "mid", role="button")

    return _grid(theme, "".join(map(key, keys)), 3 if len(keys) == 12 else 4, f"gap:{randint(1, 12)}px")
