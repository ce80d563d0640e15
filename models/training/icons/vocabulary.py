"""The icon names, from the table that the product also embeds."""

from functools import cache

from ..paths import WEIGHTS


@cache
def _rows() -> list[list[str]]:
    lines = (WEIGHTS / "icons.txt").read_text().splitlines()
    return [[cell.strip() for cell in line.split("|")] for line in lines if line and not line.startswith("#")]


def names() -> list[str]:
    return [row[0] for row in _rows()]


@cache
def names_by_stem() -> dict[str, str]:
    """The name for each icon file that shows one of the shapes."""
    return {stem: row[0] for row in _rows() for stem in row[2].split()}


@cache
def names_of(shape: str) -> list[str]:
    return [name for row in _rows() if row[0] == shape for name in [shape, *row[1].split(", ")]]


def names_for_label(label: str) -> list[str]:
    """The shapes that go by this accessibility label, or else by its first word, as in "add contact"."""
    for said in (label, label.split(" ")[0]):
        if fitting := [shape for shape in names() if said in names_of(shape)]:
            return fitting
    return []
