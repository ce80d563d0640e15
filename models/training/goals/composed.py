"""Builds apps that keep records out of `records.toml`, each time with another menu, other wording and other goals."""

import random
import tomllib
from dataclasses import dataclass
from pathlib import Path

from . import described

SOURCE = Path(__file__).parent / "records.toml"
PROFILE = "First name, Last name, Display name, Email address, Phone#, Location, Website, About me, Public profile?"
# Settings that any such app may have.
COMMON = (
    "Site name, Application title, Instance name, Page heading, Base address, Contact email, Time zone, Date format, "
    "Default language, Items per page#, Session timeout#, Upload limit#, Footer text, Welcome text, Site description, "
    "Allow sign-ups?, Email notifications?, Maintenance mode?, Show descriptions?, Public access?, Check for updates?"
)
WORDS = ("Harbour", "North side", "Blue", "Second try", "Meadow", "Old town", "Kestrel")
# How apps label each thing. {} is the kind of record.
LABELS = {
    "menu": ['icon menu "Menu"', 'icon menu "Open navigation"'],
    "account": [
        'icon person "Account"',
        "row Account",
        "row My account",
        "button Profile",
        'icon person "Your profile"',
    ],
    "settings": ["Settings", "Settings", "Preferences", "Configuration", "Administration", "Admin"],
    "add": [
        "Add {}",
        "New {}",
        "Create {}",
        "Add new {}",
        "Add a new {}",
        "Create new {}",
        "Create a {}",
        "Add",
        "New",
    ],
    "create": ["Save", "Save", "Create", "Submit", "Add", "Add {}", "Create {}", "Add new {}", "Save {}"],
    "update": ["Save", "Save", "Save changes", "Update", "Update {}", "Submit", "Apply"],
    "edit": ["button Edit", "link Edit", 'icon edit "Edit"', "button Edit {}", "link Change", "button Modify"],
    "delete": ["button Delete", "link Delete", 'icon delete "Delete"', "button Delete {}", "button Remove"],
    "actions": ['icon more "Actions"', "button Actions", "button Manage", "button Options"],
    "yes": ["Delete", "Yes", "Confirm", "Yes, delete it", "OK", "Yes, I am sure", "Confirm deletion"],
}
# How people word each goal.
WORDINGS = {
    "list": ["show me the {many}", "open the {many}", "go to {many}", "list all {many}", "open the list of {many}"],
    "open": ["open the {kind} {name}", "show the {name} {kind}", "go to the {kind} {name}"],
    "add": ["add a {kind} called {new}", "create a {kind} named {new}", 'add a new {kind} "{new}"', "new {kind} {new}"],
    "form": ["add a {kind}", "create a new {kind}"],
    "delete": ["delete the {kind} {name}", "remove the {name} {kind}", "get rid of the {kind} {name}"],
    "rename": ["rename the {kind} {name} to {new}", "change the name of the {kind} {name} to {new}"],
    "field": ["set the {field} of the {kind} {name} to {value}", "change the {field} of {name} to {value}"],
    "toggle": ["turn {value} {field} for the {kind} {name}", "switch {value} {field} for {name}"],
    "setting": [
        "set the {field} to {value}",
        "change the {field} to {value}",
        "set {field} to {value} in the settings",
    ],
    "switch": ["turn {value} {field}", "switch {field} {value}", "turn {value} {field} in the {page} settings"],
    "settings": ["open the settings", "go to the preferences", "show me the settings", "open the preferences"],
    "account": ["open my account", "show my profile", "go to my account settings"],
    "page": ["open the {page} settings", "go to the {page} preferences"],
    "mine": ["set my {field} to {value}", "change my {field} to {value}", "update my {field} to {value}"],
}


@dataclass
class Kind:
    section: str
    name: str
    fields: list[str]
    records: list[str]

    @property
    def many(self) -> str:
        if self.name.endswith("y") and self.name[-2] not in "aeiou":
            return self.name[:-1] + "ies"
        return (
            "people"
            if self.name == "person"
            else self.name + ("es" if self.name.endswith(("s", "x", "ch", "sh")) else "s")
        )


def _name(control: str) -> str:
    """What a route calls a control."""
    kind, _, label = control.partition(" ")
    return label.split()[0] if kind == "icon" else label


class Composer:
    def __init__(self, source: dict[str, dict[str, str]], chance: random.Random):
        self.chance, self.labels = chance, {part: chance.choice(labels) for part, labels in LABELS.items()}
        self.settings = {page: fields.split(", ") for page, fields in source["settings"].items()}
        self.settings[chance.choice(("Basics", "System", "Main", "Options"))] = chance.sample(COMMON.split(", "), 6)
        self.kinds = [
            Kind(section, name, *(part.split(", ") for part in text.split(" | ")))
            for section, kinds in source.items()
            if section != "settings"
            for name, text in kinds.items()
        ]
        self.menu = chance.choice(("sections", "sections", "drawer", "drawer", "index", "tabs"))
        self.record = chance.choice(("form", "details", "actions"))
        self.screens: list[str] = []
        self.goals: list[str] = []

    def _screen(self, opening: str, controls: list[str]) -> None:
        self.screens += [opening, *controls]

    def _page(self, name: str, title: str, controls: list[str]) -> None:
        bar = [self.labels["menu"] + " -> menu"] * (self.menu in ("sections", "drawer"))
        self._screen(f'page {name} "{title}"', bar + controls)

    def _goal(self, wording: str, route: list[str], **words: str) -> None:
        self.goals.append(f"goal {self.chance.choice(WORDINGS[wording]).format(**words)}\nby {' > '.join(route)}")

    def _inputs(self, fields: list[str]) -> list[str]:
        toggle = self.chance.choice(("checkbox", "checkbox", "switch"))
        return [f"{toggle if each.endswith('?') else 'field'} {each.rstrip('#?')}" for each in fields]

    def _change(self, wordings: tuple[str, str], field: str, way: list[str], button: str, **words: str) -> None:
        """The goal that gives one input a value, with the first wording for a field and the second for a toggle."""
        label, is_toggle = field.rstrip("#?"), field.endswith("?")
        values = ("on", "off") if is_toggle else ("3", "25", "140") if field.endswith("#") else WORDS
        value = self.chance.choice(values)
        step = f"*{label} = {value}" if is_toggle else f'*{label} = "{value}"'
        said = f'"{value}"' if not is_toggle and self.chance.random() < 0.3 else value
        self._goal(wordings[is_toggle], [*way, step, button], field=label.lower(), value=said, **words)

    def _new_name(self) -> str:
        """Often with the name of another part of the app in it, which is then no way to anything."""
        other = self.chance.choice(self.kinds)
        return self.chance.choice(WORDS) + self.chance.choice(("", "", f" {other.many}", f" {other.section.lower()}"))

    def _navigation(self) -> tuple[list[list[str]], list[str], list[str]]:
        """The way to each kind's list, to the settings and to the account."""
        rows = [f"row {kind.many.capitalize()} -> list{at}" for at, kind in enumerate(self.kinds)]
        others = [f"row {self.labels['settings']} -> settings", self.labels["account"] + " -> account"]
        extras = self.chance.sample(("Dashboard", "Reports", "Help", "Activity", "Tools", "About", "Logs"), 3)
        others += [f"row {each} ->" for each in extras] + [
            self.chance.choice(("row Log out !", "row Sign out !", "row Log in ->", "button Log in or register ->"))
        ]
        start, sections = ["menu"] * (self.menu in ("sections", "drawer")), [kind.section for kind in self.kinds]
        ways = [[*start, *[kind.section] * (self.menu == "sections"), kind.many.capitalize()] for kind in self.kinds]
        summary = [f"text {self.chance.randrange(40)} {kind.many}" for kind in self.chance.sample(self.kinds, 2)]
        if self.menu == "sections":
            heads = [f"row {section} -> section{sections.index(section)}" for section in dict.fromkeys(sections)]
            self._page("home", "Overview", summary)
            self._screen("menu menu", heads + others)
            for section in dict.fromkeys(sections):
                its_rows = [row for row, of in zip(rows, sections) if of == section]
                self._screen(f"menu section{sections.index(section)}", its_rows + heads + others)
        elif self.menu == "drawer":
            self._page("home", "Home", summary)
            self._screen("menu menu", rows + others)
        else:
            rows = [row.replace("row", "tab", self.menu == "tabs" and at < 4) for at, row in enumerate(rows)]
            self._page("home", "Welcome", rows + others)
        return ways, [*start, self.labels["settings"]], [*start, _name(self.labels["account"])]

    def _records(self, at: int, kind: Kind, way: list[str]) -> None:
        label = {part: text.format(kind.name) for part, text in self.labels.items()}
        add = self.chance.choice((f"button {label['add']}",) * 3 + ('icon add "Add"',))
        tools = ["field Search", "button Filter ->", "button Sort ->", "button Export ->", "button Bulk actions ->"]
        listed = [
            f"{add} -> new{at}",
            *self.chance.sample(tools, 2),
            *(f"item {each} -> one{at}" for each in kind.records),
        ]
        self._page(f"list{at}", kind.many.capitalize(), listed)
        name = self.chance.choice(("Name", "Name", "Title", f"{kind.name.capitalize()} name"))
        inputs, leave = [f"field {name}", *self._inputs(kind.fields)], ["button Cancel !", "button Reset !"]
        self._page(f"new{at}", f"New {kind.name}", [*inputs, f"button {label['create']} !", *leave])
        form, commands = (
            [*inputs, f"button {label['update']} !"],
            [f"{label['edit']} -> edit{at}", f"{label['delete']} -> ask{at}"],
        )
        shown = {"form": [*form, commands[1]], "details": commands, "actions": [f"{label['actions']} -> actions{at}"]}
        self._page(f"one{at}", kind.name.capitalize(), [*shown[self.record], "link History ->"])
        self._screen(f"menu actions{at}", [*commands, "row Duplicate !"])
        self._page(f"edit{at}", f"Edit {kind.name}", [*form, *leave])
        question = f"text Do you really want to delete this {kind.name}?"
        self._screen(f'dialog ask{at} "Are you sure?"', [question, f"button {label['yes']} !", "button Cancel !"])

        record, new = self.chance.choice(kind.records), self._new_name()
        said = record.lower() if self.chance.random() < 0.2 else record
        words = {"kind": kind.name, "many": kind.many, "name": said, "new": new}
        opened = [*way, f"@{record}", *[_name(label["actions"])] * (self.record == "actions")]
        editing = opened + [_name(label["edit"])] * (self.record != "form")
        self._goal("list", [*way[:-1], f"*{way[-1]}"], **words)
        self._goal("open", [*way, f"*{record}"], **words)
        self._goal("form", [*way, f"*{_name(add)}"], **words)
        self._goal("add", [*way, f"*{_name(add)}", f'{name} = "{new}"', label["create"]], **words)
        self._goal("delete", [*opened, f"*{_name(label['delete'])}", label["yes"]], **words)
        self._goal("rename", [*editing, f'*{name} = "{new}"', label["update"]], **words)
        self._change(("field", "toggle"), self.chance.choice(kind.fields), editing, label["update"], **words)

    def _preferences(self, way: list[str], account: list[str]) -> None:
        self._page("settings", way[-1], [f"row {page} -> page{at}" for at, page in enumerate(self.settings)])
        for at, (page, fields) in enumerate(self.settings.items()):
            self._page(f"page{at}", page, [*self._inputs(fields), "button Save !"])
            self._goal("page", [*way, f"*{page}"], page=page.lower())
            for field in fields:
                self._change(("setting", "switch"), field, [*way, page], "Save", page=page.lower())
        self._goal("settings", [*way[:-1], f"*{way[-1]}"])
        self._goal("account", [*account[:-1], f"*{account[-1]}"])
        own = PROFILE.split(", ")
        self._page("account", "Account", [*self._inputs(own), "button Save !", "link Change password ->"])
        for field in self.chance.sample(own[:-1], 3):
            self._change(("mine", "mine"), field, account, "Save")

    def lines(self) -> list[str]:
        """The app in the format of apps/README.md."""
        ways, to_settings, to_account = self._navigation()
        for at, (kind, way) in enumerate(zip(self.kinds, ways)):
            self._records(at, kind, way)
        self._preferences(to_settings, to_account)
        return self.screens + "\n".join(self.goals).splitlines()


def compose_all(chance: random.Random) -> list[described.App]:
    sources = tomllib.loads(SOURCE.read_text())
    return [described.parse(name, Composer(source, chance).lines()) for name, source in sources.items()]
