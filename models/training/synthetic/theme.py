"""A random look for one screen: its design system, colours, font and shapes."""

import colorsys
import random
from dataclasses import dataclass, field

from .. import fonts

STYLES = {"material3": 34, "material2": 22, "cupertino": 12, "web": 16, "plain": 9, "game": 7}


def chance(probability: float) -> bool:
    return random.random() < probability


def colour(hue: float, lightness: float, saturation: float) -> str:
    return "#" + "".join(f"{round(c * 255):02x}" for c in colorsys.hls_to_rgb(hue % 1, lightness, saturation))


@dataclass
class Theme:
    style: str = field(default_factory=lambda: random.choices(list(STYLES), list(STYLES.values()))[0])

    def __post_init__(self) -> None:
        pick, between = random.choice, random.uniform
        self.dark = chance(0.05 if self.style == "plain" else 0.3)
        hue = between(0, 1) if chance(0.7) else between(0.55, 0.7)
        tint = between(0.1, 0.6) if self.style in ("material3", "game") else pick([0, 0, 0.15])
        level = between(0, 0.2) if self.dark else pick([1, 0.98, between(0.92, 1)])
        self.paper = colour(hue, level, tint)
        self.surface = colour(hue, level + between(0.04, 0.1) if self.dark else pick([1, level - 0.04]), tint)
        self.tonal = colour(hue, between(0.25, 0.33) if self.dark else between(0.84, 0.92), between(0.1, 0.7))
        self.primary = colour(hue, between(0.55, 0.8) if self.dark else between(0.28, 0.52), between(0.4, 1))
        self.on_primary = "#111" if self.dark and chance(0.7) else "#fff"
        self.text = colour(hue, between(0.85, 1) if self.dark else between(0, 0.25), 0.05)
        self.muted = colour(hue, between(0.55, 0.75) if self.dark else between(0.3, 0.6), 0.06)
        self.rule = colour(hue, level + between(0.1, 0.22) * (1 if self.dark else -1), 0.05)
        self.bar, self.on_bar = pick(
            [(self.paper, self.text), (self.surface, self.text), (self.primary, self.on_primary)]
        )
        self.font = (
            pick(["Liberation Serif", "Liberation Sans", "Roboto"]) if self.style == "plain" else fonts.pick_family()
        )
        self.size = pick([14, 15, 16, 16, 16, 17, 18]) - pick([0, 1, 2]) * (self.style == "web")
        self.radius = {"material3": pick([12, 20, 28]), "material2": pick([2, 4]), "cupertino": 10}.get(
            self.style, pick([0, 4, 6, 10, 24])
        )
        self.margin = pick([16, 16, 16, 12, 20, 24] + [8, 10] * (self.style == "web"))
        self.is_holo = self.style == "material2" and self.radius == 2 and self.margin != 16
        self.capitals = chance(0.7 if self.style in ("material2", "game") else 0.08)
        self.icon_family = pick(
            ["material"] * 4 + ["symbols", "symbols", "mdi", "lucide", "ion", "bootstrap", "awesome"]
        )

    def css(self) -> str:
        return f"""*{{box-sizing:border-box;scrollbar-width:none}}
        body{{margin:0;height:100vh;overflow:hidden;display:flex;flex-direction:column;background:{self.paper};color:{self.text};
          font:{self.size}px/{random.uniform(1.17, 1.5):.2f} '{self.font}'}}
        svg{{width:100%;height:100%;display:block}} i{{display:block;flex:none;fill:currentColor}}
        .row{{display:flex;align-items:center}} .mid{{display:flex;align-items:center;justify-content:center;flex:none}}
        .stack{{display:flex;flex-direction:column}} .grow{{flex:1;min-width:0}} .fixed{{flex:none}}
        .line{{white-space:nowrap;overflow:hidden}} .small{{font-size:{random.uniform(0.75, 0.9):.2f}em;color:{self.muted}}}
        .over{{position:absolute}} .raised{{box-shadow:0 2px 6px #0005}}"""
