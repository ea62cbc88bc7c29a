"""Sorts a notebook's code into the set-up, what only shows things, and the student's work."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cached_property

from tastelab.autograder import writing
from tastelab.autograder.documents import MAX_CELL, Document, is_set_up
from tastelab.autograder.statements import Statement, parsing_cost, split, unread

# Through these, code can reach a variable without naming it.
_INDIRECT = {"_", "__", "Out", "In", "eval", "exec", "globals", "locals", "vars"}
_TOOLS = {"lab", "grader"}
_SET_UP = {"SECTION", "EDITION", "PLAN", "_set_up", *_TOOLS}
# Our cells are also known by their form, since a notebook may be from another build.
_SHOWS = re.compile(r"(lab|grader)\.\w+\([^();]*\)\s*|if lab\.ready\(.*", re.DOTALL)
_FUNCTION, _DEFINITION = re.compile(r"\b(def|lambda)\b"), re.compile(r"\s*(@|def |class )")
MAX_WORK = 2000  # In statements. Past this too, cells are left whole.
CLOSE_NAME = 0.75  # How alike a name and its misspelling are, from 0 to 1.


@dataclass
class Program:
    document: Document
    # The names to be graded, each with its parameters, or None if it is no function.
    answers: Mapping[str, list[str] | None]
    own: Collection[str]  # The digests of the statements that were handed out.
    work: list[Statement] = field(default_factory=list)
    shown: list[Statement] = field(default_factory=list)  # Our checks, pictures and printouts.
    set_up: list[Statement] = field(default_factory=list)
    # Answers that a kernel would not see: in a text cell, or under a misspelt name.
    rescued: dict[Statement, str] = field(default_factory=dict)  # Each with a note.
    prose_cells: set[int] = field(default_factory=set)  # Code cells that hold written answers.
    too_long: list[int] = field(default_factory=list)

    def progress(self, statement: Statement) -> float:
        """Return 0 for a stub, 1 for a finished definition, and something between for a draft."""
        if statement.is_empty or (statement.n_blanks and statement.digest in self.own):
            return 0
        return 1 / (1 + statement.n_blanks)

    def definitions(self, name: str) -> list[Statement]:
        return [s for s in (*self.work, *self.rescued) if name in s.writes]

    def progress_on(self, name: str) -> float:
        return max(map(self.progress, self.definitions(name)), default=0)

    @cached_property
    def begun(self) -> set[str]:
        """The answers that are named anywhere in the student's code, other than in a stub."""
        text = "\n".join(s.text for s in self.work if self.progress(s))
        return {name for name in self.answers if name in text}

    def hidden_work(self, name: str) -> Statement | None:
        """Return a definition that the student has worked on, though it may look untouched."""
        defines = re.compile(rf"\bdef\s+{name}\b")
        for s in self.work:
            if defines.search(s.text) and self.progress(s):
                # The answer may be on a new line, with the line that was to be filled left there.
                lines = [line.strip() for line in s.text.split("\n")]
                starts = tuple(line.partition("...")[0] for line in lines if " ..." in line)
                if not s.n_blanks or any(n.startswith(starts) and "..." not in n for n in lines):
                    return s
        return None

    def needed_for(self, names: Iterable[str], among: Iterable[Statement] = ()) -> set[Statement]:
        """Return the statements that set these names or touch them as data, and what those need.

        This goes by names alone, so it may miss one. No answer loses marks on its word.
        """
        sources: dict[str, list[Statement]] = {}
        for statement in among or (*self.work, *self.rescued):
            touched = statement.reads & self._data if statement.kind == "other" else set()
            for name in statement.writes | touched:
                sources.setdefault(name, []).append(statement)
        chosen, queue = set(), ["*", *names]
        for name in queue:
            for statement in sources.pop(name, []):
                chosen.add(statement)
                queue += () if statement.is_broken else statement.reads | statement.writes
        return chosen

    def is_entangled(self, names: Iterable[str], fixed: Collection[str]) -> bool:
        """Whether these answers may depend on our cells having run, or on earlier calls.

        `fixed` are the variables that hold what no call can change, such as a number.
        """
        readable = [s for s in self.work if not s.is_broken]
        if any(s.reads & _INDIRECT for s in readable):
            return True
        shared = written(self.shown) | _TOOLS | self.used_by_functions.difference(fixed)
        shared.update(*(s.keeps for s in readable), *(s.reads & self._data for s in self.shown))
        return any((s.reads | s.writes) & shared for s in self.needed_for(names) if not s.is_broken)

    @cached_property
    def used_by_functions(self) -> set[str]:
        """The student's variables that a function reads, and so may also change."""
        functions = (s for s in self.work if not s.is_broken and _FUNCTION.search(s.text))
        return {name for s in functions for name in s.reads & self._data}

    @cached_property
    def _data(self) -> set[str]:
        """The variables that the student's code assigns, apart from functions and modules."""
        tools = (s for s in self.work if s.kind == "import" or _DEFINITION.match(s.text))
        return written(self.work) - written(tools)


def written(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.writes}


def read_program(
    document: Document,
    answers: Mapping[str, list[str] | None],
    own: Collection[str],
    allowance: int,
) -> Program:
    """After `allowance` characters have been parsed, cells are left whole for IPython to read."""
    program = Program(document, answers, own)
    defines = re.compile(rf"^(?:def[ \t]+({'|'.join(answers)})\(|({'|'.join(answers)}) *=)", re.M)
    in_text: list[Statement] = []
    for number, cell in enumerate(document.cells, 1):
        if not cell.is_code and not defines.search(cell.text):
            continue
        if len(cell.text) > MAX_CELL:
            program.too_long.append(number)
            continue
        if allowance > 0 and len(program.work) + len(in_text) < MAX_WORK:
            found = split(number, cell.text)
            allowance -= parsing_cost(cell.text, found)
        else:
            found = [unread(number, 1, cell.text)] if cell.is_code else []
        if cell.is_code:
            _sort(program, number, cell.text, found)
        else:
            in_text += [s for s in found if s.code and s.writes]
    for name in answers:
        _rescue(program, name, in_text)
    return program


def _sort(program: Program, number: int, text: str, statements: list[Statement]) -> None:
    if writing.holds_an_answer(text):
        program.prose_cells.add(number)
        statements = [s for s in statements if not s.is_broken]
    for s in statements:
        if is_set_up(text) and (
            s.writes & _SET_UP or "lab.variables()" in s.text or s.digest in program.own
        ):
            program.set_up.append(s)
        elif s.kind != "other" or s.writes & program.answers.keys():
            program.work.append(s)
        elif s.digest in program.own or _SHOWS.fullmatch(re.sub("#.*", "", s.text)):
            program.shown.append(s)
        else:
            program.work.append(s)


def _rescue(program: Program, name: str, in_text: list[Statement]) -> None:
    """Look for an unfinished answer in the text cells, and then under a name like its own."""
    if (progress := program.progress_on(name)) == 1:
        return
    for found in in_text:
        if name in found.writes and program.progress(found) > progress:
            note = f"Cell {found.cell} is a text cell. The code in it was graded all the same."
            program.rescued.update({s: note for s in in_text if s.cell == found.cell})
            return
    for found in reversed(program.work):
        others = sorted(found.writes - program.answers.keys())
        if others and _is_meant_as(program, found, others[0], name):
            [alias] = split(found.cell, f"{name} = {others[0]}")
            note = f"{found.place} was graded as {name}. Check its name."
            program.rescued[replace(alias)] = note
            return


def _is_meant_as(program: Program, found: Statement, typed: str, name: str) -> bool:
    """Whether this finished definition has the answer's form, and nearly its name or its place."""
    params = program.answers[name]
    if params is None:
        fits = found.kind == "constant" and "{" in found.text
    else:
        fits = found.params is not None and len(found.params) == len(params)
    if not fits or program.progress(found) < 1 or found.digest in program.own:
        return False
    if params and len(params) > 1 and found.params == params and not program.definitions(name):
        return True
    typed, name = (text.casefold().replace("_", "") for text in (typed[:100], name))
    return name in typed or SequenceMatcher(None, typed, name).ratio() >= CLOSE_NAME
