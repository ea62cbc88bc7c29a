"""Reads plans, and lays each one out: which parts a notebook has, in what order and how."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import tomli

from tastelab.authoring.library import Answer, Folder, Library, closest
from tastelab.authoring.sources import BUILT_IN, read_text
from tastelab.autograder.outline import When
from tastelab.errors import UserError

TASKS = ("write", "fill", "show", "give", "omit")
WHENS = ("class", "home", "extra", "optional")  # In the notebook's order.
PLAN_KEYS = ("minutes", "based_on", "questions")
ENTRY_KEYS = ("name", "task", "when", "points", "skip", "after")
USUAL_POINTS = 10
Table = dict[str, Any]


@dataclass(frozen=True)
class Part:
    """A question's folder, as one plan sets it."""

    folder: Folder
    task: str
    when: When
    skip: tuple[str, ...]  # The names of the answers and prompts that are left out.
    points: float
    number: str = ""  # Such as "q2", if the group is asked for an answer.

    @property
    def answers(self) -> list[Answer]:
        """The answers that the notebook holds, as stubs or finished."""
        kept = [answer for answer in self.folder.answers if answer.name not in self.skip]
        return [] if self.task == "show" else kept

    @property
    def asked(self) -> list[Answer]:
        return [] if self.task == "give" else self.answers

    @property
    def required(self) -> list[Answer]:
        """The answers that the group must write, as opposed to those that it may."""
        return self.asked if self.points or self.when != "optional" else []


@dataclass(frozen=True)
class Layout:
    name: str
    minutes: int  # The length of the class that it is meant for, or 0.
    parts: tuple[Part, ...]

    @property
    def questions(self) -> list[Part]:
        return [part for part in self.parts if part.number]

    def part_of(self, name: str) -> Part | None:
        """Return the part that is this folder, or that holds this answer."""
        holds = ({part.folder.name, *(a.name for a in part.answers)} for part in self.parts)
        return next((part for part, names in zip(self.parts, holds) if name in names), None)


class Plans:
    """Our plans, and those under [plans] in course.toml."""

    def __init__(self, library: Library, own: Table) -> None:
        self.library, self.own = library, own
        self.built_in = tomli.loads(read_text(BUILT_IN / "plans.toml"))["plans"]
        if taken := next((name for name in own if name in self.built_in), None):
            raise UserError(
                f'plans.{taken} is built in; give yours another name, with based_on = "{taken}"'
            )
        self.tables = self.built_in | own

    def layout(self, name: str, where: str = "plan") -> Layout:
        minutes, entries = self._entries(name, where, [])
        parts = [self._part(entry) for entry in entries if entry.get("task") != "omit"]
        parts.sort(key=lambda part: WHENS.index(part.when))
        needed: set[str] = set()
        for index, part in reversed(list(enumerate(parts))):
            unneeded = {answer.name for answer in part.folder.answers} - needed
            if part.task == "show" and len(unneeded) < len(part.folder.answers):
                part = parts[index] = replace(part, task="give", skip=(*part.skip, *unneeded))
            for called in (name for answer in part.answers for name in self.library.calls(answer)):
                needed.add(called)
                if problem := _misplaced(parts, index, self.library.answers[called]):
                    raise UserError(f"plans.{name}: {part.folder.name} {problem}")
        numbers = (f"q{n}" for n in range(1, len(parts) + 1))
        parts = [replace(p, number=next(numbers)) if p.asked else p for p in parts]
        return Layout(name, minutes, tuple(parts))

    def _part(self, entry: Table) -> Part:
        when = entry.get("when", "class")
        points = entry.get("points", 0 if when == "optional" else USUAL_POINTS)
        folder, skip = self.library.folders[entry["name"]], tuple(entry.get("skip", ()))
        return Part(folder, entry.get("task", "write"), when, skip, points)

    def _entries(self, name: Any, where: str, seen: list[str]) -> tuple[int, list[Table]]:
        """Return a plan's minutes and its entries, with those of the plan that it is based on."""
        if not isinstance(name, str) or name not in self.tables:
            raise UserError(
                f"{where} is {name!r}, which is no plan; {closest(str(name), self.tables)}"
            )
        if name in seen:
            raise UserError(f"plans.{name} is based on itself; base it on another plan")
        table, where = self.tables[name], f"plans.{name}"
        _check_keys(table, PLAN_KEYS, where)
        minutes = 0
        entries: list[Table] = []
        if "based_on" in table:
            minutes, entries = self._entries(table["based_on"], f"{where}.based_on", [*seen, name])
        minutes, listed = table.get("minutes", minutes), table.get("questions", [])
        if type(minutes) is not int or minutes < 0:
            raise UserError(f"{where}.minutes is {minutes!r}; use a whole number, without quotes")
        if not isinstance(listed, list) or not listed + entries:
            raise UserError(f'{where} needs a list, as in questions = [{{ name = "NAME" }}]')
        named = set()
        for item in listed:
            entry = self._entry(item, f"{where}.questions", name in self.own)
            if entry["name"] in named:
                raise UserError(f"{where} lists {entry['name']} twice; keep one")
            named.add(entry["name"])
            _place(entry, entries, where)
        return minutes, entries

    def _entry(self, item: Any, where: str, is_own: bool) -> Table:
        entry: Table = {"name": item} if isinstance(item, str) else item
        _check_keys(entry, ENTRY_KEYS, where)
        name, folders = entry.get("name"), self.library.folders
        if not isinstance(name, str) or name not in folders:
            owner = self.library.answers.get(str(name))
            fix = f"it is in {owner.folder.name}" if owner else closest(str(name), folders)
            raise UserError(f"{where} names {name!r}, which is no question; {fix}")
        where = f"{where}, {name}"
        for key, known in (("task", TASKS), ("when", WHENS)):
            if entry.get(key, known[0]) not in known:
                raise UserError(f"{where}: {key} is {entry[key]!r}; use one of {', '.join(known)}")
        points, skip = entry.get("points", 0), entry.get("skip", [])
        if type(points) not in (int, float) or not 0 <= points <= 1000:
            raise UserError(f"{where}: points is {points!r}; use a number from 0 to 1000")
        if not isinstance(skip, list) or not all(isinstance(one, str) for one in skip):
            raise UserError(f'{where}: skip is {skip!r}; use a list of names, as in ["NAME"]')
        # Our plans may skip a prompt that the course has taken out of its copy of the lesson.
        if unknown := [one for one in skip if is_own and one not in folders[name].skippable]:
            fix = closest(unknown[0], folders[name].skippable)
            raise UserError(
                f"{where}: there is no function or prompt {unknown[0]!r} to skip; {fix}"
            )
        return entry


def _misplaced(parts: list[Part], index: int, called: Answer) -> str:
    """Say what is wrong, unless the answer that this part calls comes before it."""
    needed = called.folder.name
    at = next((n for n, part in enumerate(parts) if part.folder is called.folder), None)
    if at is None or called.name in parts[at].skip:
        fix = f'add {needed} before it, with task = "give" if nobody is to write it'
        return f"needs {called.name}, which the plan leaves out; {fix}"
    if at > index:
        same = parts[at].when == parts[index].when
        fix = f"move {needed} up" if same else f'give both the same "when", with {needed} first'
        return f"comes before {needed}, which it needs; {fix}"
    return ""


def _place(entry: Table, entries: list[Table], where: str) -> None:
    """Add an entry, or change the one of that name that came from the plan's base."""
    names = [other["name"] for other in entries]
    at = len(entries)
    if entry["name"] in names:
        at = names.index(entry["name"])
        old = entries.pop(at)
        if entry.get("when", old.get("when")) == "optional" != old.get("when"):
            old = {**old, "points": 0}
        entry = {**old, "after": None, **entry}
        del names[at]
    if (after := entry.get("after")) is not None:
        if after not in names:
            raise UserError(
                f"{where}: {entry['name']} is to come after {after!r}, which is not listed "
                f"before it; {closest(str(after), names)}"
            )
        at = names.index(after) + 1
    entries.insert(at, entry)


def _check_keys(table: Any, known: Collection[str], where: str) -> None:
    if not isinstance(table, dict):
        raise UserError(f"{where} holds {table!r}; use a table with {', '.join(known)}")
    for key in table:
        if key not in known:
            raise UserError(f"{where} has the unknown key {key!a}; {closest(key, known)}")


def with_points(layout: Layout, points: dict[str, float]) -> Layout:
    """Return the layout with these points, which go by a question's number or its name."""
    parts = []
    for part in layout.parts:
        keys = [key for key in points if key in (part.number, part.folder.name)]
        parts.append(replace(part, points=points[keys[-1]]) if keys else part)
    return replace(layout, parts=tuple(parts))
