"""Loads the question folders: ours, with the course's own files in their place or beside them."""

import ast
import builtins
import contextlib
import difflib
import re
import symtable
import traceback
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from tastelab.activity.cases import Cases, Figures
from tastelab.activity.mistakes import Mistake
from tastelab.authoring.edits import Misfit, apply_edits
from tastelab.authoring.reference import Reference
from tastelab.authoring.sources import BUILT_IN, Sources, read_text
from tastelab.errors import UserError
from tastelab.student.shows import Experiment, Functions, Show


@dataclass(eq=False)
class Answer:
    """Something that a student may be asked to define: a function, or a dict of figures."""

    name: str
    folder: "Folder"
    cases: Cases | Figures
    reference: Reference | None = None
    mistakes: dict[str, Mistake] = field(default_factory=dict)  # By the faulty function's source.


@dataclass(eq=False)
class Folder:
    """One question. A folder that has no cases.py is a part of the lesson that is only shown."""

    name: str
    files: dict[str, Path]  # By file name, the course's file if it has one, and otherwise ours.
    answers: list[Answer] = field(default_factory=list)
    env: dict[str, Any] = field(default_factory=dict)  # The globals of solution.py.
    imports: str = ""  # What solution.py imports that the notebook does not have.
    rest: list[str] = field(default_factory=list)  # Its other statements, apart from the answers.

    def support(self, code: str) -> str:
        """Return those other statements that this code uses, directly or through one another."""
        used: list[str] = []
        for user in (queue := [code]):
            names = {node.id for node in ast.walk(ast.parse(user)) if isinstance(node, ast.Name)}
            found = [source for source in self.rest if source not in used and names & _sets(source)]
            used += found
            queue += found
        return "".join(f"{source}\n\n" for source in self.rest if source in used)

    @property
    def skippable(self) -> list[str]:
        """The names of its answers and prompts."""
        prompts = re.findall(r"(?mi)^[ \t]*:::+ *prompt +(\S+)", read_text(self.files["lesson.md"]))
        return [answer.name for answer in self.answers] + prompts


class Library:
    def __init__(self, course: Path | None = None) -> None:
        self.sources = Sources(course)
        self.folders = {name: _load(name, own) for name, own in self.sources.questions().items()}
        self.answers: dict[str, Answer] = {}
        self.experiments: dict[str, Experiment] = {}
        self.functions = Functions()
        self.owners: dict[str, Path] = {}  # The file that defines each answer and experiment.
        for folder in self.folders.values():
            for answer in folder.answers:
                self._claim(answer.name, folder.files["cases.py"])
                self.answers[answer.name] = answer
                if answer.reference:
                    setattr(self.functions, answer.name, folder.env[answer.name])
            for name, value in _run(folder.files.get("show.py")).items():
                if isinstance(value, Experiment | Show):
                    self._claim(name, folder.files["show.py"])
                if isinstance(value, Experiment):
                    self.experiments[name] = value
        for folder in self.folders.values():
            # As in a notebook, a reference may call any other, and gets the course's version.
            folder.env.update(vars(self.functions))
            _add_mistakes(folder)

    def _claim(self, name: str, path: Path) -> None:
        if (other := self.owners.setdefault(name, path)) != path:
            raise UserError(f"{path} defines {name}, and so does {other}; rename one of them")

    def calls(self, answer: Answer) -> list[str]:
        """Return the other answers that this one's reference calls, directly or through another."""
        found = [answer.name]
        for name in found:
            if reference := self.answers[name].reference:
                found += sorted(reference.names.intersection(self.answers).difference(found))
        return found[1:]

    def define(self, answer: Answer, source: str) -> dict[str, Any]:
        """Return the globals of the answer's solution.py, with `source` run among them."""
        env = dict(answer.folder.env)
        exec(source, env)
        return env


def closest(name: str, known: Collection[str]) -> str:
    """Return the fix for a name that is not known."""
    close = difflib.get_close_matches(name.lower(), known, n=1)
    return (
        f"did you mean {close[0]}?"
        if close
        else f"use one of {', '.join(known)}"
        if known
        else "take it out"
    )


@contextlib.contextmanager
def blamed_on(path: Path, doing: str = "") -> Iterator[None]:
    """Turn an error in an author's Python into one line that names the file."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        lines = [error.lineno] if isinstance(error, SyntaxError) else lines
        where = f"{path}, line {lines[-1]}" if lines else path
        message = " ".join(str(getattr(error, "msg", error)).split())
        raise UserError(
            f"{where}: {doing}{type(error).__name__}: {message}; fix that and build again"
        ) from None


def _run(path: Path | None) -> dict[str, Any]:
    """Run one of a question's Python files, if it has it, and return its globals."""
    if path is None:
        return {}
    env = {"__name__": __name__, "np": np}
    with blamed_on(path):
        exec(compile(read_text(path), path, "exec"), env)
    return env


def _load(name: str, files: dict[str, Path]) -> Folder:
    folder = Folder(name, files, env=_run(files.get("solution.py")))
    cases = {k: v for k, v in _run(files.get("cases.py")).items() if isinstance(v, Cases | Figures)}
    path = files.get("solution.py", files["lesson.md"].with_name("solution.py"))
    if not cases and files.keys() & {"solution.py", "cases.py"}:
        raise UserError(
            f"{files.get('cases.py', path.with_name('cases.py'))} gives no function its inputs; "
            "write NAME = Cases(...) there for each function that is graded"
        )
    text = read_text(path) if folder.env else ""
    references: dict[str, Reference] = {}
    for node, source in _statements(text):
        if isinstance(node, ast.FunctionDef) and node.name in cases:
            # The notebook does not import Callable, and `callable` reads as well there.
            references[node.name] = Reference(source.replace(": Callable", ": callable"))
            if problem := references[node.name].problem():
                raise UserError(f"{path}: in {node.name}, {problem}")
        elif not isinstance(node, ast.Import | ast.ImportFrom):
            folder.rest.append(source)
        elif not re.match(r"import numpy as np|from tastelab|from \S+ import Callable$", source):
            folder.imports += source
    for answer, own in cases.items():
        if isinstance(own, Cases) and not isinstance(folder.env.get(answer), FunctionType):
            raise UserError(f"{path} has no `def {answer}`, but cases.py names it; rename one")
        folder.answers.append(Answer(answer, folder, own, references.get(answer)))
    return folder


def _sets(code: str) -> set[str]:
    table = symtable.symtable(code, "", "exec")
    return {symbol.get_name() for symbol in table.get_symbols() if symbol.is_assigned()}


def _statements(text: str) -> Iterator[tuple[ast.stmt, str]]:
    """Yield each top-level statement with its text, down to the last indented comment below it."""
    lines = [f"{line}\n" for line in text.split("\n")]
    for node in ast.parse(text).body:
        first = min([node.lineno, *(d.lineno for d in getattr(node, "decorator_list", []))])
        last = node.end_lineno or first
        below = re.match(r"(?:\n*[ \t]+#.*\n)*", "".join(lines[last:]))
        yield node, "".join(lines[first - 1 : last]) + (below[0] if below else "")


def _add_mistakes(folder: Folder) -> None:
    path = folder.files.get("mistakes.py")
    listed, names = _run(path), [answer.name for answer in folder.answers]
    for name, value in listed.items():
        is_list = isinstance(value, list) and any(isinstance(item, Mistake) for item in value)
        if path and BUILT_IN not in path.parents and is_list and name not in names:
            raise UserError(
                f"{path}: {name} is no function of this question; {closest(name, names)}"
            )
    for answer in folder.answers:
        if not (path and answer.reference):
            continue
        fixed = {*answer.reference.params, *vars(builtins), *folder.env} - _locals(answer.reference)
        for mistake in listed.get(answer.name, []):
            with blamed_on(path):
                try:
                    source = apply_edits(answer.reference.bare, mistake.edits, fixed)
                    answer.mistakes[source] = mistake
                except Misfit as misfit:
                    # One of our mistakes need not apply to a reference that the course rewrote.
                    if (
                        BUILT_IN not in path.parents
                        or BUILT_IN in folder.files["solution.py"].parents
                    ):
                        raise UserError(f"{path}: in {mistake.title!r}, {misfit}") from None


def _locals(reference: Reference) -> set[str]:
    names = (node for node in ast.walk(ast.parse(reference.bare)) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)} - set(reference.params)


def alternatives(answer: Answer) -> dict[str, str]:
    """Return right answers in other styles, from the functions named NAME_by_STYLE."""
    path = answer.folder.files.get("alternatives.py")
    return {
        node.name.rpartition("_by_")[2]: source.replace(node.name, answer.name, 1)
        for node, source in _statements(read_text(path) if path else "")
        if isinstance(node, ast.FunctionDef) and node.name.rpartition("_by_")[0] == answer.name
    }
