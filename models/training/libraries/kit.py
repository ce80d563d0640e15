"""One library in one theme and language. Its file in kits/ has a macro for each component that it offers."""

import html
import random
from functools import cache, partial
from pathlib import Path
from typing import Any

import jinja2

from .. import words
from ..reader.render import SCRIPTS
from ..synthetic import markup
from ..synthetic.theme import Theme, chance

KITS = Path(__file__).with_name("kits")
# Ionic draws two sets of components, iOS's and Material's.
NAMES = ["mdui", "material-web", "ionic-ios", "vant", "quasar", "antd-mobile", "mui", "bootstrap", "ionic-md"]


def tag(role: str, **states: bool) -> str:
    """The attributes from which measure.js reads a control's labels."""
    return f'data-role="{role}" data-state="{" ".join(state for state, holds in states.items() if holds)}"'


def flags(**named: bool) -> str:
    return " ".join(f'{name}=""' for name, is_set in named.items() if is_set)


@cache
def _template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(KITS), undefined=jinja2.StrictUndefined)
    return environment.get_template(f"{name.removesuffix('-ios').removesuffix('-md')}.jinja")


class Kit:
    def __init__(self, name: str) -> None:
        self.theme = Theme(random.choice(["material3", "material2", "web"]))
        self.language = random.choice(words.LANGUAGES) if chance(0.15) else ""
        self.script = random.choice(SCRIPTS)[1] if chance(0.08) else []
        self.picks: dict[tuple[Any, ...], Any] = {}
        self.macros = _template(name).make_module({
            "t": self.theme, "variant": name.rpartition("-")[2], "tag": tag, "flags": flags, "label": self.label,
            "prose": markup.prose, "number": markup.number, "icon": partial(markup.icon, self.theme), "chance": chance,
            "choice": lambda *among: random.choice(among), "usual": self.usual, "randint": random.randint,
            "rgb": lambda colour: ",".join(str(level) for level in bytes.fromhex(colour[1:] * (1 + (len(colour) < 7)))),
        })  # fmt: skip

    def usual(self, *among: Any) -> Any:
        """A choice that holds for the whole page, as a designer's would."""
        return self.picks.setdefault(among, random.choice(among))

    def label(self, most: int = 3) -> str:
        if self.script:
            return " ".join("".join(random.choices(self.script, k=random.randint(2, 6))) for _ in range(1 + most // 3))
        if self.language:
            return " ".join(random.choices(words.dictionary(self.language), k=random.randint(1, most))).capitalize()
        return html.escape(words.label(most))

    def has(self, component: str) -> bool:
        return hasattr(self.macros, component)

    def draw(self, component: str, *arguments: Any) -> str:
        return str(getattr(self.macros, component)(*arguments)) if self.has(component) else ""

    def setting(self, name: str) -> Any:
        return getattr(self.macros, name)

    def options(self) -> dict[str, Any]:
        theme = self.theme
        return {"dark": theme.dark, "primary": theme.primary, "font": theme.font, "radius": min(theme.radius, 12)}

    def css(self) -> str:
        shared = f"""html,body{{margin:0;height:100%;overflow:hidden;font-family:'{self.theme.font}'}} *{{scrollbar-width:none}}
            i:not([class]){{display:inline-block;flex:none;fill:currentColor;vertical-align:middle}}
            i:not([class])>svg{{width:100%;height:100%;display:block}}"""
        return shared + self.draw("css")
