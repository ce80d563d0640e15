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


def names_for_label(label: str) -> list[str]:
    return [row[0] for row in _rows() if label == row[0] or label in row[1].split(", ")]
