"""Picks out the statements that can change a score. The rest of a notebook is never run.

So a scratch cell may loop, flood, exit or change directory, and no mark depends on it.
"""

import builtins
from collections.abc import Collection
from dataclasses import dataclass, replace

from tastelab.autograder.documents import MAX_CELL, Document
from tastelab.autograder.statements import Statement, split

# What the set-up cell imports, whether or not that cell was handed in.
PRELUDE = "import matplotlib.pyplot as plt\nimport numpy as np\nimport pandas as pd"


@dataclass
class Program:
    document: Document
    statements: list[Statement]  # To be run, in this order.
    needed: set[str]
    guarded: set[str]  # Names of functions and modules, which a stray assignment must not replace.
    broken: dict[str, Statement]  # By the name that each would have defined.
    notes: list[str]
    n_attempted: int
    replaceable: set[Statement]  # The student's own, apart from their graded definitions.
    pretend: bool = False  # Whether a missing package gets a stand-in.

    def pretending(self, answers: Collection[str]) -> "Program":
        """Colab has packages that we lack. An answer may only draw or speed up with one."""
        note = f"For {', '.join(answers)}, calls to packages that are not installed did nothing."
        return replace(self, pretend=True, notes=[note])

    def undisturbed(self, answers: Collection[str]) -> "Program | None":
        """What these answers need, less whatever replaces a name of theirs, if anything does.

        `def len(...)`, `EPS = 5` or a second `helper` in another cell may be meant, or may not.
        """
        used, _ = _slice(self.statements, set(answers))
        home = {0, *(s.cell for s in used if not s.writes.isdisjoint(answers))}
        fixed = set(vars(builtins)).union(*(s.writes for s in used if s.cell in home))
        earlier = fixed.union(*(s.writes for s in used if s.cell <= max(home)))
        suspects = [
            s
            for s in self.statements
            if s in used and s in self.replaceable and s.cell not in home
            if s.writes & (earlier if s.cell > max(home) else fixed)
        ]
        if not suspects:
            return None
        why = f"was set aside for {', '.join(answers)}: it replaces a name used there."
        kept = [s for s in self.statements if s in used and s not in suspects]
        return replace(self, statements=kept, notes=[f"{s.place} {why}" for s in suspects])

    def source_line(self, cell: int, line: int) -> str:
        cells = self.document.cells
        lines = cells[cell - 1].text.split("\n") if 0 < cell <= len(cells) else []
        return lines[line - 1].strip() if 0 < line <= len(lines) else ""


def plan(document: Document, answers: Collection[str], own: Collection[str]) -> Program:
    """`own` holds the digests of the statements that were handed out."""
    everything, notes = list(split(0, PRELUDE)), []
    for number, cell in enumerate(document.cells, 1):
        if cell.is_code and len(cell.text) > MAX_CELL:
            notes.append(f"Cell {number} was not run: it is over {MAX_CELL:,} characters long.")
        elif cell.is_code:
            everything += [s for s in split(number, cell.text) if not _is_set_up(s)]
    runnable = [s for s in everything if s.code]
    chosen, needed = _slice(runnable, set(answers))

    # An import beside an answer runs even if unused, so that its error can be shown.
    answer_cells = {s.cell for s in chosen if s.kind == "def"}
    chosen |= {
        s for s in runnable if s.kind == "import" and s.cell in answer_cells and s.digest not in own
    }
    skipped: dict[int, list[Statement]] = {}
    for statement in everything:
        if statement.kind == "broken":
            notes.append(f"{statement.place} could not be read. {statement.error}")
        elif statement not in chosen and statement.cell and not _is_ours(statement, own):
            skipped.setdefault(statement.cell, []).append(statement)
    for first, *others in skipped.values():
        places = "; ".join([first.place, *(s.place.partition(", ")[2] for s in others[:3])])
        more = f" and {len(others) - 3} more" if len(others) > 3 else ""
        notes.append(f"{places}{more}: not run, since no graded answer depends on it.")

    definitions = [s for s in chosen if s.kind != "other"]
    called = {name for s in definitions for name in s.calls}
    tools = {n for n, value in vars(builtins).items() if isinstance(value, type) or n in called}
    attempted = {name for s in everything if s.kind != "stub" for name in s.writes}
    # Stubs and then drafts go first, so that a finished definition wins wherever it stands.
    order = {"stub": 0, "draft": 1}
    statements = sorted((s for s in runnable if s in chosen), key=lambda s: order.get(s.kind, 2))
    for name in answers:
        rivals = [s for s in statements if s.kind in ("def", "draft") and name in s.writes]
        if len(rivals) > 1:
            notes.append(f"{name} has several definitions. {rivals[-1].place} is the one graded.")
    return Program(
        document,
        statements,
        needed,
        guarded=tools.union(answers, *(s.writes for s in definitions)),
        broken={name: s for s in everything if s.kind == "broken" for name in s.writes},
        notes=notes,
        n_attempted=len(attempted.intersection(answers)),
        replaceable={s for s in chosen if s.digest not in own and s.writes.isdisjoint(answers)},
    )


def _slice(statements: list[Statement], needed: set[str]) -> tuple[set[Statement], set[str]]:
    """Whatever defines or alters a needed name is chosen, and what it reads is needed in turn."""
    modules = {name for s in statements if s.kind == "import" for name in s.writes}
    functions = {name: s for s in statements if s.kind == "def" for name in s.writes}
    data = {name for s in statements if s.kind == "other" for name in s.writes} - set(functions)
    aliases = {n: s.reads & data for s in statements if not s.calls for n in s.writes & data}
    sources: dict[str, list[Statement]] = {}
    for statement in statements:
        affected = set(statement.writes)
        if statement.kind == "other":
            through_calls = (functions[n].alters for n in statement.calls if n in functions)
            # `np.seterr(...)` and `np.mean = ...` disturb a module; they define nothing.
            affected |= statement.alters.union(*through_calls) - modules - {"lab", "grader"}
            affected.update(*(aliases.get(name, ()) for name in statement.alters))
            if statement.calls & functions.keys() - needed:  # A helper may fill its argument.
                affected |= statement.reads & data
        for name in affected:
            sources.setdefault(name, []).append(statement)

    chosen, queue = set(), ["*", *needed]
    for name in queue:
        for statement in sources.get(name, []):
            chosen.add(statement)
            queue += statement.reads - needed
            needed |= statement.reads
    return chosen, needed


def _is_set_up(statement: Statement) -> bool:
    """The grader supplies these names itself."""
    return (
        bool(statement.writes & {"lab", "grader", "_set_up"}) or "lab.variables()" in statement.text
    )


def _is_ours(statement: Statement, own: Collection[str]) -> bool:
    return statement.digest in own or statement.text.startswith(("group", "lab.", "grader."))
