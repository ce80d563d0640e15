"""Opens each site's pages at a phone's size, uses them a little, and saves each view as a picture with its labels."""

import itertools
import json
import random
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Error, Page, Route

from .. import fonts, words
from ..browser import new_page
from ..libraries.generate import VIEWPORTS, Found, checked_by_ink
from ..paths import WORK
from ..synthetic.generate import MEASURE, SCALE
from ..synthetic.theme import chance
from . import catalogue, office

FOLDER = WORK / "sites"
GUESS = Path(__file__).with_name("guess.js")
# Loading a page takes longer than looking at another part of it.
VIEWS_PER_LOAD = 6
OFFICE_SHARE = 36
STILL = "*,::before,::after{transition:none!important;scrollbar-width:none;scroll-behavior:auto!important}"
TEXT = "body,p,a,li,td,th,label,input,button,select,textarea,h1,h2,h3,h4,h5,h6"
# Inverted lightness with the same hues. A scrim would become a glow, so nothing is opened on such a page.
DARK = "html{filter:invert(.92) hue-rotate(180deg);background:#fff;min-height:100%}img{filter:invert(1) hue-rotate(180deg)}"


def _answer(route: Route) -> None:
    url = urlsplit(route.request.url)
    if url.netloc == office.HOST:
        return route.fulfill(body=office.page(), content_type="text/html")
    for pattern, package, sheet in catalogue.ICON_FONTS:
        if not url.netloc.endswith(".invalid") and re.search(pattern, route.request.url):
            return route.fulfill(body=f"@import 'http://{catalogue.host(package)}/{sheet}';", content_type="text/css")
    for root in ("package", "package/dist"):
        if (file := catalogue.FOLDER / url.netloc / root / unquote(url.path).lstrip("/")).is_file():
            return route.fulfill(path=file, headers={"Access-Control-Allow-Origin": "*"})
    return route.abort()


def _load(tab: Page, package: str, address: str, is_dark: bool) -> None:
    width, height = random.choices(list(VIEWPORTS), list(VIEWPORTS.values()))[0]
    tab.set_viewport_size({"width": width, "height": height - random.choice([0, 24, 72])})
    tab.goto(address)
    for file in catalogue.OWN_FILES.get(package, []):
        (tab.add_style_tag if file.endswith("css") else tab.add_script_tag)(url=f"/{file}")
    font = f":is({TEXT}):not([class*=icon],[class*=fa-]){{font-family:'{fonts.pick_family()}'!important}}"
    tab.add_style_tag(content=STILL + font * chance(0.8) + DARK * is_dark)
    tab.add_script_tag(content=f"{{{MEASURE.read_text()}{GUESS.read_text()}}}")
    tab.wait_for_timeout(300)


def _shoot(tab: Page, opens: bool, seen: set[int], picture: Path) -> Found | None:
    """None for a view that was seen before, has too little on it, or whose labels cannot be trusted."""
    tab.evaluate("vary", [[words.label(3) for _ in range(6)] + [words.number()], not seen])
    if opens and tab.evaluate("openSomething()"):
        tab.wait_for_timeout(450)
    tab.evaluate("async () => { await new Promise(requestAnimationFrame); finishAnimations(); }")
    found: Found | None = tab.evaluate("measureForeign()")
    if found is None or len(found["targets"]) < 2 or not found["lines"]:
        return None
    if (layout := hash(str([target["box"] for target in found["targets"]]))) in seen:
        return None
    seen.add(layout)
    tab.screenshot(path=picture, type="jpeg", quality=92, caret="initial")
    return checked_by_ink(found, picture)


def run(count: int) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    for _, package, _ in catalogue.ICON_FONTS:
        catalogue.unpacked(package)
    pages = {package: catalogue.addresses(package) for package in catalogue.SITES}
    office.page()  # Its first fetches the themes, for longer than a page may take to load.
    pages[office.HOST] = [f"http://{office.HOST}/"]
    shares = [share for _, share in catalogue.SITES.values()] + [OFFICE_SHARE]
    first = max((int(path.stem) + 1 for path in FOLDER.glob("*.json")), default=0)
    with new_page(SCALE) as tab:
        tab.set_default_timeout(8000)
        tab.route("**", _answer)
        for views in itertools.batched(range(first, count), VIEWS_PER_LOAD):
            random.seed(views[0])
            package, is_dark = random.choices(list(pages), shares)[0], chance(0.15)
            address, seen = random.choice(pages[package]), set[int]()
            try:
                _load(tab, package, address, is_dark)
                for index in views:
                    labels, opens = FOLDER / f"{index:05}.json", not is_dark and index == views[-1]
                    if found := _shoot(tab, opens, seen, labels.with_suffix(".jpg")):
                        labels.write_text(json.dumps(found | {"page": address}))
            except Error as error:  # a page may leave for another, or never finish loading
                print(f"{address} is left out: {error.message.splitlines()[0]}")
