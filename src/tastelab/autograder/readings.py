"""The ways in which a notebook is run. Each answer gets the best result of any of them.

The quick reading runs only what the answers name, and survives what would stop a kernel. It may
miss something, so an answer that loses marks is also run as a kernel would run it.
"""

import builtins
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, takewhile

from tastelab.autograder.program import Program, written
from tastelab.autograder.statements import Statement, split, unread

SET_UP_CELL = 0  # The number that stands for the set-up that the grader supplies.


@dataclass(frozen=True)
class SetUp:
    """The section's set-up cell, which takes the place of the one that was handed in."""

    imports: list[Statement]
    names: set[str]  # All that it defines, the imports aside.
    steps: list[Statement]

    @classmethod
    def of(cls, source: str, variables: Collection[str]) -> "SetUp":
        # Without the packed data, this is short.
        statements = split(SET_UP_CELL, re.sub(r"[A-Za-z0-9+/=]{200,}", "", source))
        imports = [s for s in statements if s.kind == "import"]
        names = (written(statements) | set(variables)) - written(imports)
        return cls(imports, names, [Statement(SET_UP_CELL, range(1, 2), source, "other")])

    def followed_by(self, source: str) -> "SetUp":
        """A notebook with other data brings its own set-up. Where that fails, ours stands."""
        own = [Statement(SET_UP_CELL, range(1, 2), source, "unread")] if source else []
        return replace(self, steps=self.steps + own)

    def steps_for(self, statements: Collection[Statement]) -> list[Statement]:
        """Unpacking takes time, so code that uses only the imports gets only those."""
        used = {name for statement in statements for name in statement.reads}
        return self.steps if used & self.names else [s for s in self.imports if s.writes & used]


@dataclass(frozen=True)
class Reading:
    steps: list[Statement]  # A step with no compiled code is run through IPython.
    lenient: bool = False  # Functions and modules that a cell replaces with data are put back.
    pretends: bool = False  # A missing package gets a stand-in.
    notes: list[str] = field(default_factory=list)  # What the student is told, if this one counts.


def quick(program: Program, set_up: SetUp) -> Reading:
    """Run the definitions, and the statements that set or touch the variables that they use."""
    usable = [s for s in (*program.work, *program.rescued) if not _is_outdone(program, s)]
    needed = program.needed_for(program.answers, usable)
    steps = [s for s in usable if s in needed or _only_defines(s)]
    return Reading(set_up.steps_for(steps) + steps, lenient=True, pretends=True)


def is_exact(program: Program, reading: Reading) -> bool:
    """Whether a kernel would do with the student's cells what this reading does, if none fails."""
    steps = set(reading.steps)
    return not program.rescued and all(s in steps and _only_defines(s) for s in program.work)


def kernel(program: Program, set_up: SetUp, with_ours: bool) -> Reading:
    """Run the student's cells whole and in order, and perhaps our checks and pictures too."""
    to_run = program.work + (program.shown if with_ours else [])
    numbers = {s.cell for s in to_run}
    to_run = program.work + [s for s in program.shown if s.cell in numbers]
    prelude = set_up.steps if with_ours else set_up.steps_for(to_run)
    steps = list(prelude)
    replaced = {cell: list(own) for cell, own in groupby(program.set_up, lambda s: s.cell)}
    for number in sorted(numbers | replaced.keys()):
        lines = program.document.cells[number - 1].text.split("\n")
        for statement in replaced.get(number, []):
            lines[statement.lines.start - 1 : statement.lines[-1]] = [""] * len(statement.lines)
        if number in replaced and len(steps) > len(prelude):
            steps += prelude
        if number in numbers:
            steps.append(unread(number, 1, "\n".join(lines)))
    return Reading(steps)


def stopped_at(program: Program, whole: Reading, cell: int, names: list[str]) -> Iterator[Reading]:
    """Run All stops at an error. Yield that reading, if what follows could change these answers."""
    above = [s for s in program.work if s.cell <= cell]
    defined = [name for name in names if any(name in s.text for s in above)]
    used = {name for s in above for name in s.reads | s.writes}
    below = (s for s in program.work if s.cell > cell)
    if defined and any(s.writes & used or not _only_defines(s) for s in below):
        steps = list(takewhile(lambda step: step.cell <= cell, whole.steps))
        note = f"Cell {cell} fails, so Run All stops there. The code above it earned more marks."
        yield replace(whole, steps=steps, notes=[note])


def undisturbed(program: Program, set_up: SetUp, first: Reading, name: str) -> Iterator[Reading]:
    """Yield this answer's code without other cells that replace a name it uses, if any do.

    `def len(...)`, `EPS = 5` or a second `helper` in another cell may be meant, or may not.
    """
    needed = program.needed_for([name], [s for s in first.steps if s.cell != SET_UP_CELL])
    home = {s.cell for s in needed if name in s.writes and s.kind == "def"}
    home = home or {min((s.cell for s in needed if name in s.writes and not s.is_empty), default=0)}
    fixed = {*vars(builtins), *set_up.names} | written(s for s in needed if s.cell in home)
    earlier = fixed | written(s for s in needed if s.cell < max(home))
    imported = {s.text: s for s in (*set_up.imports, *(s for s in needed if s.cell in home))}
    suspects = [
        s
        for s in first.steps
        if s in needed and s.cell not in home and s.text not in imported
        if s.writes & ((earlier if s.cell > max(home) else fixed) | written(set_up.imports))
        if not (s.kind != "other" and s.writes & program.answers.keys())
    ]
    if suspects and home != {0}:
        steps = [s for s in first.steps if s in needed and s not in suspects]
        notes = [
            f"{s.place} was set aside for {name}: it replaces a name used there." for s in suspects
        ]
        yield replace(first, steps=set_up.steps_for(steps) + steps, notes=notes)


def _only_defines(statement: Statement) -> bool:
    return statement.kind in ("import", "def", "constant") and not statement.keeps


def _is_outdone(program: Program, statement: Statement) -> bool:
    """Whether this stub or draft would replace a definition that is further along."""
    progress = program.progress(statement)
    return progress < 1 and any(
        program.progress(other) > progress and other.kind != "unread"
        for name in statement.writes
        for other in program.definitions(name)
        if (other.cell, other.lines.start) < (statement.cell, statement.lines.start)
    )
