"""Turns the described apps into screens as the planner would meet them, each control with the answers that are right."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from . import clutter
from .described import INPUTS, TOGGLES, App, Control, Goal, Screen, Step

# A control's answer is a set of these, as bits. With several, any of them is right.
NONE, WAY, TARGET, ITEM, CONFIRMS = 1, 2, 4, 8, 16
ANY = 31
# How many controls fit on a screen.
ROOM = (6, 14)
TOGGLED_ICONS = ("star", "heart", "bookmark", "pin", "shuffle", "repeat", "flash", "flag")
ANSWERS = ("ok", "yes", "no", "cancel", "done")
# What perception may take each kind of control for, the likeliest repeated.
SEEN_AS = {
    "row": ["row"] * 6 + ["text", "button"],
    "item": ["row"] * 6 + ["text", "button"],
    "button": ["button"] * 5 + ["row", "row", "text"],
    "tab": ["tab"] * 4 + ["button", "row", "text"],
    "link": ["link", "button", "text"],
    "icon": ["button", "row", "row"],
    "switch": ["switch"] * 4 + ["checkbox", "checkbox", "radio"],
    "checkbox": ["checkbox"] * 3 + ["switch", "radio"],
    "radio": ["radio"] * 4 + ["row", "row", "switch", "button"],
    "text": ["text"] * 6 + ["row"],
}


@dataclass
class Example:
    app: str
    # What `planner/src/scorer/training.rs` reads.
    line: dict[str, Any]
    # For each control and then for scrolling on: its answer, and whether it acts at once and is a command (-1: unknown).
    answers: list[tuple[int, int, int]]
    # Whether the next control of a route is among them.
    has_next: bool


class Maker:
    def __init__(self, app: App, names: list[str], chance: random.Random):
        self.app, self.names, self.chance = app, names, chance
        controls = [control for screen in app.screens.values() for control in screen.controls]
        self.items = {control.label for control in controls if control.kind == "item"}
        # What the app calls its things, as in "New note".
        made = (
            re.fullmatch(r"(?:New|Add|Create|Edit|Delete) (?:a |new )*([a-z]+)", each.name or each.label)
            for each in controls
        )
        self.nouns = [found[1] for found in made if found] or ["item"]
        self.ways = {id(step.control) for goal in app.goals for step in goal.route if not step.mark}
        self.renamed: dict[str, str] = {}

    def reword(self, wording: str, goal: Goal) -> str:
        """Real items have shorter names than the described ones, and real goals say more than they need to."""
        is_named = all(step.control.label in wording for step in goal.route if step.control.kind == "item")
        renames = is_named and self.chance.random() < 0.5
        self.renamed = dict(zip(sorted(self.items), self.chance.sample(self.names, len(self.items)))) if renames else {}
        for step in goal.route:
            if step.control.kind == "item" and is_named:
                kind = self.chance.choice(self.nouns) + " " if self.chance.random() < 0.3 else ""
                wording = wording.replace(
                    step.control.label, kind + self.renamed.get(step.control.label, step.control.label)
                )
        opens_a_form = any(step.mark == "*" and step.control.leads_to for step in goal.route[:-2])
        for _ in range(self.chance.choice((0, 0, 1, 2)) * opens_a_form):
            other = self.chance.choice([each for screen in self.app.screens.values() for each in screen.controls])
            value = self.chance.choice((self.chance.choice(self.names), str(self.chance.randrange(1, 999))))
            wording += f"{self.chance.choice((',', ' with', ' on'))} {other.label.lower().split()[-1]} {value}"
        return wording

    def _label(self, control: Control) -> dict[str, Any]:
        # Some apps write out what others show as an icon.
        if control.kind == "icon" and self.chance.random() < 0.55:
            return {"text": control.label, "detail": "", "role": "icon", "is_icon": True}
        role = self.chance.choice(SEEN_AS.get(control.kind, [control.kind]))
        text, detail = control.name or control.label, control.detail if self.chance.random() < 0.7 else ""
        if control.kind == "item":
            text = self.renamed.get(text, text)
        elif (control.acts or control.kind == "icon") and control.kind not in TOGGLES and self.chance.random() < 0.3:
            # And some say "Share note" or "Toggle star" where others say "Share" or "Star".
            if control.label in TOGGLED_ICONS:
                text = "Toggle " + text.split()[-1].lower()
            elif " " not in text and text.lower() not in ANSWERS:
                text += " " + self.chance.choice(self.nouns)
        return {"text": text, "detail": detail, "role": role, "is_icon": False}

    def _effects(self, control: Control) -> tuple[int, int]:
        if control.kind in (*INPUTS, *TOGGLES, "text") or (control.kind == "item" and control.acts):
            return -1, -1
        if control.acts or not control.leads_to:
            return int(control.acts), 1 if control.acts else -1
        opened = self.app.screens[control.leads_to].controls
        asks = any(each.kind == "button" and each.acts for each in opened) and all(
            each.kind in ("text", "button") for each in opened
        )
        is_form = any(each.kind == "field" for each in opened) and control.kind in ("button", "icon")
        return 0, int(asks or is_form)

    def example(
        self,
        goal: str,
        way: list[Step],
        screen: Screen,
        answers: dict[int, int],
        other: int,
        wanted: Control | None = None,
    ) -> Example:
        """`answers` is by a control's id(), and `other` is that of all the rest."""
        fixed = [each for each in screen.controls if each.kind in ("icon", "tab")]
        rows = [each for each in screen.controls if each.kind not in ("icon", "tab")]
        room, places = self.chance.randint(*ROOM), [at for at, each in enumerate(rows) if each is wanted]
        is_below = bool(places) and places[0] >= 3 and self.chance.random() < 0.25
        end = places[0] if is_below else max(room, places[0] + 1 + self.chance.randrange(room) if places else 0)
        shown = fixed + rows[:end][-room:]
        labels = [self._label(each) for each in shown]
        answered = [(answers.get(id(each), other), *self._effects(each)) for each in shown]
        said = {each.label.lower() for each in screen.controls} | set(goal.lower().split())
        for label in clutter.labels(self.chance, self.nouns):
            if label["text"].lower() not in said:
                at = self.chance.randint(0, len(labels))
                labels.insert(at, label)
                answered.insert(at, (NONE, -1, -1))
        taken = [
            {
                "title": self.renamed.get(step.screen.title, step.screen.title),
                "label": self._label(step.control),
                "is_item": step.mark == "@",
                "is_target": step.mark == "*",
            }
            for step in way
        ]
        title = self.renamed.get(screen.title, screen.title) if self.chance.random() < 0.75 else ""
        # Perception does not always see that a menu or a dialog lies over a page.
        scene = {"title": title, "is_overlay": screen.kind != "page" and self.chance.random() < 0.7, "labels": labels}
        scrolling = (WAY if is_below else other, -1, -1)
        return Example(
            self.app.name,
            {"goal": goal, "way": taken, "scene": scene},
            [*answered, scrolling],
            wanted is not None and not is_below,
        )

    def along(self, wording: str, goal: Goal) -> Iterator[Example]:
        """Each screen of the route. Whatever is still to be done on a screen is right there, in any order."""
        route = goal.route
        last_target = max(at for at, step in enumerate(route) if step.mark == "*")
        for at, step in enumerate(route):
            answers = {id(done.control): ANY for done in route[:at] if done.screen is step.screen}
            for place, later in enumerate(route[at:], at):
                if later.screen is step.screen:
                    answers[id(later.control)] = self._answer(later, place > last_target, place == at)
            yield self.example(wording, route[:at], step.screen, answers, NONE, step.control)
        if route[-1].control.acts and route[-1].screen.kind == "page":
            yield self.example(wording, route, route[-1].screen, {id(step.control): ANY for step in route}, NONE)

    @staticmethod
    def _answer(step: Step, is_after_target: bool, is_next: bool) -> int:
        if step.mark == "*":
            return TARGET if is_next or step.control.kind in (*TOGGLES, *INPUTS) else ANY
        if step.control.kind in INPUTS:
            return WAY | TARGET
        if step.mark == "@":
            return ITEM
        if is_after_target and step.control.acts:
            return CONFIRMS if is_next else CONFIRMS | NONE
        return WAY

    def wander(self, start: list[Step], screen: Screen, hint: str) -> tuple[list[Step], Screen]:
        """Goes a step or three on from a screen, by choice through labels that share a word with `hint`."""
        way, words = list(start), set(hint.lower().split())
        for _ in range(self.chance.choice((1, 1, 2, 2, 3))):
            openers = [each for each in screen.controls if each.leads_to and not each.acts]
            if openers:
                weights = [1 + 6 * bool(words & set(each.label.lower().split())) for each in openers]
                control = self.chance.choices(openers, weights)[0]
                way.append(Step(screen, control, ""))
                screen = self.app.screens[control.leads_to or ""]
        return way, screen

    def astray(self, wording: str, goal: Goal) -> Iterator[Example]:
        """A screen off the route. A control there that leads back to it, or repeats one of its labels, may be right."""
        at = self.chance.randrange(len(goal.route))
        if any(step.mark == "*" for step in goal.route[:at]):
            return
        way, screen = self.wander(goal.route[:at], goal.route[at].screen, wording)
        on_route = [step.screen for step in goal.route]
        if not any(screen is each for each in on_route) and not any(
            step.control is each.control for step in way[at:] for each in goal.route
        ):
            labels = {step.control.label for step in goal.route if step.mark != "*" or step.control.kind != "icon"}
            rejoins = lambda control: any(self.app.screens.get(control.leads_to or "") is each for each in on_route[1:])  # noqa: E731
            answers = {
                id(each): ANY for each in screen.controls if rejoins(each) or (each.label in labels and not each.acts)
            }
            yield self.example(wording, way, screen, answers, NONE)

    def in_vain(self, wording: str, labels: set[str]) -> Example:
        """A screen of an app that cannot meet the goal. Its menus may seem to lead there, and nothing is the target."""
        first = next(iter(self.app.screens.values()))
        way, screen = self.wander([], first, wording) if self.chance.random() < 0.8 else ([], first)
        answers = {id(each): NONE | WAY for each in screen.controls if id(each) in self.ways}
        answers |= {id(each): ANY for each in screen.controls if each.label.lower() in labels}
        return self.example(wording, way, screen, answers, NONE)


def make(apps: list[App], chance: random.Random) -> Iterator[Example]:
    """Each call sees every goal anew, with other roles, icons, clutter and scrolling."""
    items = {
        each.label for app in apps for screen in app.screens.values() for each in screen.controls if each.kind == "item"
    }
    # Mostly first names: the first words of items such as "Rosa Marin".
    names = sorted({item.split()[0] for item in items if re.fullmatch("[A-Z][a-z]+ [A-Z][a-z]+", item)})
    for app in apps:
        maker = Maker(app, names, chance)
        for goal in app.goals:
            for wording in (maker.reword(each, goal) for each in goal.wordings):
                yield from maker.along(wording, goal)
                for _ in range(2):
                    yield from maker.astray(wording, goal)
        maker.renamed = {}
        for wording in app.impossible * 6:
            yield maker.in_vain(wording, set())
        for other in chance.sample([other for other in apps if other is not app], 25):
            goal = chance.choice(other.goals)
            yield maker.in_vain(
                chance.choice(goal.wordings), {step.control.label.lower() for step in goal.route if step.mark}
            )
