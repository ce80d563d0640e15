"""Reads the made-up apps in apps/, whose README gives the format. Run it to check them."""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).parent / "apps"
ICON_NAMES = Path(__file__).parents[2] / "weights" / "icons.txt"
TOGGLES = ("switch", "checkbox", "radio")
INPUTS = ("field", "slider")
SCREEN = re.compile(r'(page|dialog|menu) (\S+)(?: "(.*)")?')
CONTROL = re.compile(
    r"(row|button|tab|link|icon|item|switch|checkbox|radio|field|slider|text) (.+?)(?: \| (.+?))?"
    r"( = on| = off)?( !| ->(?: (\S+))?)?"
)
STEP = re.compile(r'([*@]?)(.+?)(?: = (on|off|".*"))?')


@dataclass
class Control:
    kind: str
    label: str
    detail: str = ""
    # An icon's label is its shape, and this is the app's own name for it.
    name: str = ""
    is_on: bool = False
    acts: bool = False
    leads_to: str | None = None


@dataclass
class Screen:
    kind: str
    title: str
    controls: list[Control] = field(default_factory=list)


@dataclass
class Step:
    screen: Screen
    control: Control
    # "*" for what the goal asks for, "@" for the item that it names, and "" for the way.
    mark: str
    value: str | None = None


@dataclass
class Goal:
    wordings: list[str]
    route: list[Step] = field(default_factory=list)


@dataclass
class App:
    name: str
    screens: dict[str, Screen] = field(default_factory=dict)
    goals: list[Goal] = field(default_factory=list)
    impossible: list[str] = field(default_factory=list)


def _control(line: str, shapes: set[str]) -> Control:
    if not (parts := CONTROL.fullmatch(line)):
        raise ValueError("this is no screen, control or goal")
    kind, label, detail, state, effect, leads_to = parts.groups()
    name = ""
    if kind == "icon":
        label, _, name = label.removesuffix('"').partition(' "')
        if label not in shapes or not name:
            raise ValueError(f'write icon SHAPE "NAME", with a shape from {ICON_NAMES.name}')
    if not effect and kind not in (*TOGGLES, *INPUTS, "text"):
        raise ValueError("end it with -> or !")
    return Control(kind, label, detail or "", name, state == " = on", effect == " !" or kind in TOGGLES, leads_to)


def _closes(screen: Screen, control: Control) -> bool:
    is_confirmed = any(other.kind == "button" and other.label.lower() != "cancel" for other in screen.controls)
    return screen.kind != "page" and control.acts and not (control.kind in TOGGLES and is_confirmed)


def _route(app: App, line: str) -> list[Step]:
    start, _, steps = line.partition("by ")
    stack, route = [app.screens[start.split()[1] if start else next(iter(app.screens))]], []
    for written in steps.split(" > "):
        if not stack or not (parts := STEP.fullmatch(written)):
            raise ValueError(f"no screen is left for {written!r}")
        (mark, label, value), screen = parts.groups(), stack[-1]
        named = [each for each in screen.controls if label in (each.label, each.name) and each.kind != "text"]
        if not named:
            raise ValueError(f"{label!r} is not among {[each.label for each in screen.controls]}")
        control = named[0]
        if control.kind in ("switch", "checkbox") and mark == "*" and value not in ("on", "off"):
            raise ValueError(f"say how {label!r} must end: = on or = off")
        route.append(Step(screen, control, mark, value and value.strip('"')))
        if control.leads_to and screen.kind == "menu" or _closes(screen, control):
            stack.pop()
        if control.leads_to:
            stack.append(app.screens[control.leads_to])
    if not any(step.mark == "*" for step in route):
        raise ValueError("mark what the goal asks for with *")
    return route


def read(path: Path) -> App:
    return parse(path.stem, path.read_text().splitlines())


def parse(name: str, lines: list[str]) -> App:
    """A ValueError lists every fault in them."""
    shapes = {line.partition(" | ")[0] for line in ICON_NAMES.read_text().splitlines()}
    app, faults = App(name), []
    for number, line in enumerate(map(str.strip, lines), 1):
        word, _, rest = line.partition(" ")
        try:
            if opening := SCREEN.fullmatch(line):
                app.screens[opening[2]] = screen = Screen(opening[1], opening[3] or "")
            elif word == "goal":
                app.goals.append(Goal([rest]))
            elif word == "or":
                app.goals[-1].wordings.append(rest)
            elif word in ("by", "from"):
                app.goals[-1].route = _route(app, line)
            elif word == "never":
                app.impossible.append(rest)
            elif line and word != "#":
                screen.controls.append(_control(line, shapes))
        except KeyError as missing:
            faults.append(f"{name}:{number}: there is no screen {missing}")
        except ValueError as fault:
            faults.append(f"{name}:{number}: {fault}")
    targets = {control.leads_to for screen in app.screens.values() for control in screen.controls}
    faults += [f"{name}: there is no screen {each!r}" for each in targets if each and each not in app.screens]
    if not faults:
        faults = [f"{name}: {goal.wordings[0]!r} has no route" for goal in app.goals if not goal.route]
    if faults:
        raise ValueError("\n".join(faults))
    return app


def read_all() -> list[App]:
    return [read(path) for path in sorted(FOLDER.glob("*.txt"))]


if __name__ == "__main__":
    has_failed = False
    for file in map(Path, sys.argv[1:]) if sys.argv[1:] else sorted(FOLDER.glob("*.txt")):
        try:
            found = read(file)
            print(f"{found.name}: {len(found.screens)} screens, {len(found.goals)} goals")
        except ValueError as error:
            print(error)
            has_failed = True
    sys.exit(has_failed)
