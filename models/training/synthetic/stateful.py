"""Controls whose state or value shows only in their paint, in as many looks as designers give them."""

from random import choice, randint, uniform

from .controls import MARKS
from .markup import div, icon, label, number, padded, several
from .theme import Theme, chance


def faded() -> str:
    return f";opacity:{uniform(0.3, 0.62):.2f}"


def button_pairs(theme: Theme) -> str:
    """Buttons alike but for whether they work, so that the difference is what is learned."""
    paints = [
        f"background:{theme.primary};color:{theme.on_primary}",
        f"background:{theme.primary};color:{theme.on_primary}",
        f"background:{theme.tonal};color:{choice([theme.primary, theme.text])}",
        f"border:{choice([1, 1, 2])}px solid {choice([theme.primary, theme.muted])};color:{theme.primary}",
        f"background:{theme.surface};color:{theme.primary};box-shadow:0 1px 3px #0006",
        f"color:{theme.primary}",
    ]
    greyed = choice([f";color:{theme.text}55;border-color:{theme.text}22;box-shadow:none", "", ""])
    shape = f"""flex:{choice(["1", "1", "none"])};height:{choice([28, 34, 40, 40, 44, 48])}px;padding:0 16px;font-size:{choice([14, 14, 16, 17])}px;
        border-radius:{theme.radius}px;font-weight:{choice([500, 500, 600])};{"text-transform:uppercase;" * theme.capitals}"""
    usual = choice(paints)

    def one() -> str:
        paint, off = usual if chance(0.55) else choice(paints), chance(0.35)
        if off:
            paint += greyed + f";background:{theme.text}1c" * ("background" in paint) if greyed else faded()
        return div(label(2), shape + paint, "mid line", role="button", state="disabled" * off)

    return several(lambda: padded(theme, several(one, 1, 3), f"gap:{randint(8, 16)}px", "row"), 1, 2)


def segments(theme: Theme) -> str:
    corner, edge = choice([theme.radius, theme.radius, 8, 20]), choice([1, 1, 2])
    filled = f"background:{theme.primary};color:{theme.on_primary}"
    well, knob = f"background:{theme.text}{choice(['10', '18', '22'])}", theme.rule if theme.dark else "#fff"
    whole, each, lit = choice([
        (f"border:1px solid {theme.muted}", f"box-shadow:1px 0 {theme.muted}", f"background:{theme.tonal}"),
        (f"border:{edge}px solid {theme.primary};color:{theme.primary}", f"box-shadow:{edge}px 0 {theme.primary}", filled),
        (f"border:1px solid {theme.rule}", f"box-shadow:1px 0 {theme.rule}", f"background:{theme.primary}28;color:{theme.primary}"),
        (f"{well};padding:{randint(2, 4)}px", f"border-radius:{corner}px", f"background:{knob};box-shadow:0 1px 3px #0004"),
        (f"{well};padding:{randint(0, 4)}px", f"border-radius:{corner}px", choice([filled, f"background:{knob};color:{theme.primary}"])),
        (f"background:{theme.surface};box-shadow:0 1px 3px #0006;color:{theme.primary}", "", choice([filled, f"background:{theme.tonal}"])),
        (f"color:{choice([theme.primary, theme.muted, theme.text])}", "", choice([filled, f"background:{theme.tonal};color:{theme.text}"])),
        (f"color:{theme.muted};gap:6px", f"border-radius:{corner}px;{well * chance(0.5)}", filled),
        (f"color:{theme.muted};border-radius:0", "", f"color:{choice([theme.primary, theme.text])};box-shadow:inset 0 -{randint(2, 4)}px {theme.primary}"),
        (f"color:{theme.muted}", "", f"color:{choice([theme.primary, theme.text])};font-weight:700"),
    ])  # fmt: skip
    count, ticked, pictured = choice([2, 2, 3, 3, 4, 5]), chance(0.15), chance(0.1)
    current = randint(0, count - 1)
    shape = f"flex:1;gap:6px;height:{randint(28, 44)}px;font-size:{randint(13, 16)}px;font-weight:{choice([400, 500, 600])};"

    def part(on: bool) -> str:
        inner = icon(theme, size=20) if pictured else icon(theme, "check", 18) * (on and ticked) + div(label(1))
        return div(inner, f"{shape}{each};{lit * on}", "mid line", role="tab", state="selected" * on)

    frame = f"border-radius:{corner}px;overflow:hidden;{'text-transform:uppercase;' * theme.capitals}{whole}"
    return padded(theme, div("".join(part(at == current) for at in range(count)), frame, "row"))


def slider(theme: Theme) -> str:
    thick, at = choice([1, 2, 2, 3, 4, 4, 4, 6, 8, 16]), choice([randint(0, 100)] * 12 + [0, 100])
    done = choice([theme.primary] * 6 + [theme.text, theme.rule])
    rest = choice([theme.rule, theme.rule, theme.tonal, f"{theme.primary}44", f"{theme.muted}66"])
    knob = choice([12, 14, 16, 20, 20, 24, 28])
    shape = choice([f"width:{knob}px;height:{knob}px"] * 6 + ["width:36px;height:22px"])
    paint = choice(
        [f"background:{theme.primary}"] * 3
        + ["background:#fff;box-shadow:0 1px 4px #0007"] * 2
        + [f"background:{theme.paper};border:2px solid {theme.primary}"]
    )
    if thick == 16 and chance(0.7):
        shape, paint = "width:4px;height:40px", f"background:{theme.primary};outline:5px solid {theme.paper}"
    thumb = div("", f"left:{at}%;top:50%;translate:-50% -50%;border-radius:20px;{shape};{paint}", "over")
    ticks = f"repeating-linear-gradient(90deg,{theme.muted} 0 2px,#0000 0 10%)," * chance(0.12)
    ground = f"background:{ticks}linear-gradient(90deg,{done} {at}%,{rest} {at}%)"
    track = div(thumb, f"position:relative;height:{thick}px;border-radius:8px;{ground}", "grow", track="1")
    off = chance(0.08)
    style = f"height:{choice([24, 32, 40, 44])}px;padding:0 {choice([0, 4, 10])}px{faded() * off}"
    return div(track, style, "row grow", role="slider", state="disabled" * off, value=str(at / 100))


def sliders(theme: Theme) -> str:
    place = choice(["above", "above", "above", "before", "icons"])

    def one() -> str:
        value = div(choice([str(randint(0, 100)), number()]), "", "fixed small") * chance(0.3)
        if place == "above":
            title = div(label(), "", choice(["grow", "grow small"]))
            return div(title + value, "margin-top:8px", "row") + div(slider(theme), "", "row")
        start = div(label(1), "width:90px", "line") if place == "before" else icon(theme, tint=theme.muted)
        end = icon(theme, tint=theme.muted) if place == "icons" and chance(0.6) else value
        return div(start + slider(theme) + end, "gap:18px;margin:8px 0", "row")

    return padded(theme, several(one, 1, 3))


def toggle_rows(theme: Theme) -> str:
    """A list whose rows each hold a toggle, some of them greyed out whole."""
    role, ruled = choice(["switch", "switch", "checkbox", "radio"]), chance(0.5)
    leads, height = role != "switch" and chance(0.7), choice([44, 48, 52, 56])

    def one() -> str:
        on, off = chance(0.5), chance(0.25)
        state, text_too = "checked " * on + "disabled" * off, chance(0.7)
        dim = faded() * off
        line = (
            f"height:{height}px;gap:16px;padding:0 {theme.margin}px;{f'border-bottom:1px solid {theme.rule}' * ruled}"
        )
        text, drawn = div(label(3), dim * text_too, "grow line"), MARKS[role](theme, on)
        if leads:
            return div(div(drawn, dim, "mid") + text, line, "row", role=role, state=state)
        toggle = div(drawn, f"min-width:36px;height:36px{dim}", "mid", role=role, state=state)
        return div(text + toggle, line, "row", role="row", state="disabled" * (off and text_too))

    return div(several(one, 1, 4), choice(["", f"background:{theme.surface};margin:10px 0"]))


def stepper(theme: Theme) -> str:
    paint = choice([f"border:1px solid {theme.primary}", f"background:{theme.tonal}", f"background:{theme.rule}", ""])
    side = f"width:{choice([32, 40])}px;height:32px;border-radius:{theme.radius}px;color:{theme.primary};{paint}"

    def key(name: str, off: bool) -> str:
        return div(icon(theme, name, 20), side + faded() * off, "mid", role="icon", state="disabled" * off)

    count = choice([0, 1, randint(0, 9), randint(0, 99)])
    keys = key("minus", count == 0) + div(str(count), "width:40px", "mid", role="maybe") + key("add", False)
    return padded(theme, div(label(), "", "grow line") + keys, "", "row")
