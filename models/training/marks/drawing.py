"""Switches, checkboxes and radio buttons as Material, Holo, Cupertino and browsers draw them."""

import colorsys
from dataclasses import dataclass
from random import choice, randint, random, uniform

from PIL import Image, ImageDraw

Colour = tuple[int, int, int]
# Marks are drawn at this many pixels a dp, with this many dp of room around them, and then shrunk.
SCALE, ROOM = 3, 4
WHITE = (255, 255, 255)
ROUND_SHARE = 0.25


def _mix(a: Colour, b: Colour, share: float) -> Colour:
    red, green, blue = (round(x + (y - x) * share) for x, y in zip(a, b))
    return red, green, blue


@dataclass
class Palette:
    paper: Colour
    accent: Colour
    muted: Colour
    faint: Colour

    @classmethod
    def on(cls, paper: Colour) -> "Palette":
        is_dark = sum(paper) < 380
        ink = WHITE if is_dark else (0, 0, 0)
        light = uniform(0.45, 0.8) if is_dark else uniform(0.25, 0.58)
        red, green, blue = (round(255 * part) for part in colorsys.hls_to_rgb(random(), light, uniform(0.35, 1)))
        accent = (red, green, blue) if random() < 0.9 else _mix(paper, ink, uniform(0.55, 1))
        return cls(paper, accent, _mix(paper, ink, uniform(0.3, 0.95)), _mix(paper, ink, uniform(0.1, 0.3)))


class Sketch:
    """A transparent picture of one mark, measured in dp."""

    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self.picture = Image.new("RGBA", (round((width + 2 * ROOM) * SCALE), round((height + 2 * ROOM) * SCALE)))
        self.pen = ImageDraw.Draw(self.picture)

    def shape(
        self, box: tuple[float, ...], corner: float, fill: Colour | None, edge: Colour | None = None, thick: float = 1
    ) -> None:
        corners = [round((at + ROOM) * SCALE) for at in box]
        self.pen.rounded_rectangle(corners, round(corner * SCALE), fill, edge, max(1, round(thick * SCALE)))

    def disc(self, x: float, radius: float, fill: Colour | None, edge: Colour | None = None, thick: float = 1) -> None:
        y = self.height / 2
        self.shape((x - radius, y - radius, x + radius, y + radius), radius, fill, edge, thick)

    def tick(self, x: float, side: float, colour: Colour, thick: float, overshoot: float = 0) -> None:
        path = [(-0.3, 0.0), (-0.08, uniform(0.18, 0.26)), (0.32 + overshoot, -0.24 - overshoot)]
        points = [((x + dx * side + ROOM) * SCALE, (self.height / 2 + dy * side + ROOM) * SCALE) for dx, dy in path]
        self.pen.line(points, colour, round(thick * SCALE), "curve")


def checkbox(on: bool, colours: Palette) -> Sketch:
    side, corner = 18, choice([0, 1, 2, 2, 2, 3, 4, 5, 6])
    # A round one that is off cannot be told from a radio button.
    corner = side // 2 if on and random() < ROUND_SHARE else corner
    sketch, box = Sketch(side, side), (0, 0, side, side)
    look = choice(["material"] * 4 + ["holo", "holo", "outlined", "browser", "browser"])
    if look == "holo":
        sketch.shape(box, choice([0, 0, 1]), choice([None, None, colours.faint]), colours.muted, uniform(0.7, 1.2))
        if on:
            sketch.tick(side / 2 + 1, side, colours.accent, uniform(2.5, 4), uniform(0.1, 0.25))
    elif on and look == "outlined":
        sketch.shape(box, corner, None, choice([colours.muted, colours.accent]), uniform(1, 2))
        sketch.tick(side / 2, side * 0.9, choice([colours.muted, colours.accent]), uniform(1.5, 2.6))
    elif on:
        sketch.shape(box, corner, colours.accent)
        tick = colours.paper if sum(colours.accent) > 500 else choice([colours.paper, WHITE])
        sketch.tick(side / 2, side * uniform(0.7, 1.2), tick, choice([uniform(0.8, 1.6), uniform(1.6, 3)]))
    elif look == "browser":
        sketch.shape(box, corner, choice([WHITE, colours.faint, None]), colours.muted, uniform(0.8, 1.5))
    else:
        sketch.shape(box, corner, None, colours.muted if random() < 0.85 else colours.accent, uniform(1.3, 2.3))
    return sketch


def radio(on: bool, colours: Palette) -> Sketch:
    sketch = Sketch(20, 20)
    look = choice(["material"] * 4 + ["thin", "thin", "filled"])
    edge = colours.accent if random() < (0.8 if on else 0.1) else colours.muted
    if on and look == "filled":
        sketch.disc(10, 10, colours.accent)
        sketch.disc(10, uniform(3, 5), choice([colours.paper, WHITE]))
        return sketch
    ground = None if look == "material" else choice([None, WHITE, colours.faint])
    sketch.disc(10, 10, ground, edge, uniform(1.7, 2.3) if look == "material" else uniform(0.8, 1.6))
    if on:
        sketch.disc(10, uniform(4, 6.5), colours.accent)
    return sketch


def switch(on: bool, colours: Palette) -> Sketch:
    if random() < 0.5:
        sketch = Sketch(randint(34, 40), 20)
        track = _mix(colours.paper, colours.accent if on else colours.muted, uniform(0.3, 0.6))
        sketch.shape((3, 3, sketch.width - 3, 17), 7, track)
        x, grey = sketch.width - 10 if on else 10, choice([241, 241, 250, 255, 185, 185, 140])
        sketch.disc(x, 10.7, _mix(colours.paper, (0, 0, 0), uniform(0.08, 0.3)))
        sketch.disc(x, 10, colours.accent if on else (grey, grey, grey))
        return sketch
    width, height = choice([(52, 32), (52, 32), (51, 31), (52, 28), (44, 24), (40, 24), (40, 20), (36, 20)])
    sketch, is_outlined = Sketch(width, height), not on and random() < 0.45
    fill = colours.accent if on else choice([colours.faint, colours.faint, None if is_outlined else colours.muted])
    sketch.shape((0, 0, width, height), height / 2, fill, colours.muted if is_outlined else None, uniform(1, 2))
    radius = height * (uniform(0.24, 0.36) if is_outlined else uniform(0.34, 0.46))
    x = width - height / 2 if on else height / 2
    sketch.disc(x, radius, colours.muted if is_outlined else choice([WHITE, WHITE, colours.paper]))
    if on and random() < 0.15:
        sketch.tick(x, radius * 1.5, colours.accent, 1.5)
    return sketch


DRAWINGS = {"switch": switch, "checkbox": checkbox, "radio": radio}
