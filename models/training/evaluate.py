"""Scores the built program on the apps that were kept out of training."""

import json
import shlex
import shutil
import subprocess
from collections import Counter
from pathlib import Path

from . import screens
from .paths import SHARED, WORK

FOLDER = WORK / "held-out"


def _link_held_out() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    for screen in screens.held_out():
        for source in (screen.image, screen.image.with_suffix(".json")):
            (FOLDER / f"{screen.app}-{source.name}").symlink_to(source.resolve())


def checked_accuracy(command: list[str], unseen: list[screens.Screen]) -> dict[str, float]:
    """A control that is not found as a toggle counts as wrong, is left out, or is taken as unchecked."""
    import truth

    chosen = [s for s in unseen if any(screens.is_two_state(node) for node in s.nodes)]
    seen = subprocess.run(
        [*command, "see", "--json", *(str(s.image) for s in chosen)], capture_output=True, text=True
    ).stdout
    counts: Counter[tuple[bool, str]] = Counter()
    for screen, line in zip(chosen, seen.splitlines(), strict=True):
        toggles = [e for e in json.loads(line)["elements"] if e["role"] in ("switch", "checkbox", "radio")]
        for node in filter(screens.is_two_state, screen.nodes):
            box, is_on = node["box"], "checked" in node["is"]
            near = [
                e
                for e in toggles
                if truth.holds(box, truth.centre(e["box"])) or truth.holds(e["box"], truth.centre(box))
            ]
            best = max(near, key=lambda e: truth.overlap(e["box"], box), default=None)
            counts[
                is_on, "missed" if best is None else "right" if ("checked" in best["state"]) == is_on else "wrong"
            ] += 1

    def balanced(outcomes: list[str], right_if_off: list[str]) -> float:
        shares = [
            sum(counts[on, each] for each in right) / sum(counts[on, each] for each in outcomes)
            for on, right in ((True, ["right"]), (False, right_if_off))
        ]
        return round(sum(shares) / 2, 3)

    return {
        "controls": counts.total(),
        "found": counts.total() - counts[True, "missed"] - counts[False, "missed"],
        "checked_of_all": balanced(["right", "wrong", "missed"], ["right"]),
        "checked_of_found": balanced(["right", "wrong"], ["right"]),
        "checked_as_reported": balanced(["right", "wrong", "missed"], ["right", "missed"]),
    }


def run(program: Path, models: Path | None) -> None:
    command = [str(program), *(["--models", str(models)] if models else [])]
    _link_held_out()
    subprocess.run([SHARED / "bench/score-screens", shlex.join(command), "--screens", FOLDER], check=True)
    with_states = list(filter(screens.records_checked, screens.held_out()))
    for name, unseen in {"all": screens.held_out(), "not from Rico": with_states}.items():
        print(json.dumps({"screens": name} | checked_accuracy(command, unseen)))
