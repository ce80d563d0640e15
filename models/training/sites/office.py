"""Pages like those of an app that keeps records on a server: tables, long forms, breadcrumbs and rows of links.

Demo sites show off widgets, and have few of these.
"""

import random
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from ..synthetic import markup
from ..synthetic.theme import Theme, chance
from . import catalogue

HOST = "office.invalid"
# Bootstrap's major version, and the package that has its themes (MIT).
THEMES = {3: "bootswatch@3.4.1", 5: "bootswatch@5.3.8"}
# 0 is a style sheet of the page's own, over the browser's controls.
VERSIONS = [0, 0, 0, 3, 3, 5, 5]


@cache
def _template() -> jinja2.Template:
    return jinja2.Template(Path(__file__).with_suffix(".jinja").read_text(), undefined=jinja2.StrictUndefined)


@cache
def _sheets(version: int) -> list[str]:
    folder = catalogue.unpacked(THEMES[version])
    sheets = sorted(folder.glob("**/bootstrap.min.css"))
    return [f"http://{catalogue.host(THEMES[version])}/{sheet.relative_to(folder)}" for sheet in sheets]


def page() -> str:
    version, picks = random.choice(VERSIONS), dict[tuple[Any, ...], Any]()
    sheets = {each: _sheets(each) for each in THEMES}
    return _template().render(
        version=version,
        sheet=random.choice(sheets[version]) if version else "",
        t=Theme("web"),
        label=markup.label,
        prose=markup.prose,
        number=markup.number,
        chance=chance,
        randint=random.randint,
        choice=lambda *among: random.choice(among),
        # A choice that holds for the whole page, as a designer's would.
        usual=lambda *among: picks.setdefault(among, random.choice(among)),
    )
