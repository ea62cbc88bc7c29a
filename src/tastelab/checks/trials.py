"""Runs changed copies of an answer, apart from the notebook and within a fixed budget."""

import ast
import contextlib
import copy
import re
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from .calls import Outcome, fresh
from .cases import Example, Function
from .edits import Edit
from .source import COMPREHENSIONS, Source, Span
from .values import plain

FILE = "<trial>"
# Bounds on the turns of loops and on the size of an edit's value, by whether an example is small.
LIMITS = {True: 2000, False: 1_000_000}
SHOWN_TURNS = 120  # Many edits make a `while` endless, so on a shown example it is ended sooner.
COMPILING = 4  # Compiling a whole function costs about as much as this many runs.
Program = dict[str, Any]  # The globals of one compiled copy.
Supply = Callable[[dict[str, Any]], Any]  # Gives a site's value, from the variables around it.
_SHOWING = "matplotlib", "IPython", "tqdm", "seaborn", "tastelab_student"


class Spent(BaseException):
    """The search has used its budget. A student's `except Exception` lets this through."""


class Bench:
    """Holds private copies of whatever the answer reads, and counts the runs."""

    def __init__(
        self, name: str, function: Function, home: dict[str, Any], used: dict[str, Any]
    ) -> None:
        """`home` is the answer's globals, and `used` is what it reads from them, by name."""
        self.name, self.function, self.runs = name, function, 0
        self._last_run, self._deadline = float("inf"), float("inf")
        self._base: Program = {"np": np, "print": lambda *args, **options: None}
        self._base |= dict.fromkeys(("display", "input", "open"), _Inert())
        self.helpers, self._data = {}, {}
        for key, value in used.items():
            origin = getattr(value, "__name__", "") if isinstance(value, ModuleType) else ""
            if (origin or str(getattr(value, "__module__", ""))).startswith(_SHOWING):
                self._base[key] = _Inert()
            elif isinstance(value, FunctionType) and value.__globals__ is home:
                self.helpers[key] = value
            elif origin or callable(value):
                self._base[key] = value
            else:
                self._data[key] = copy.deepcopy(value)
        self._args: dict[Example, list[Any]] = {}

    @contextlib.contextmanager
    def allowing(self, runs: int, seconds: float) -> Iterator[None]:
        """End the block early once it has used so many runs or, with slow code, so much time."""
        before = self._last_run, self._deadline
        self._last_run = min(self._last_run, self.runs + runs)
        self._deadline = min(self._deadline, time.thread_time() + seconds)
        try:
            yield
        except Spent:
            pass
        finally:
            self._last_run, self._deadline = before

    def load(self, text: str, **hooks: Any) -> Program:
        """Compile rewritten source. No loop in it can run for ever."""
        self.runs += COMPILING
        text = re.sub(r"(?m)^( *for .+? in )(.+):$", r"\1_islice_((\2), _limit_ // 10):", text)
        text = re.sub(r"(?m)^( *while )(.+):$", r"\1_tick_() and (\2):", text)
        program = {**self._base, **self._data, **hooks, "_islice_": islice, "_locals_": locals}
        for key, own in self.helpers.items():
            program[key] = FunctionType(
                own.__code__, program, key, own.__defaults__, own.__closure__
            )
            program[key].__kwdefaults__ = own.__kwdefaults__

        def tick() -> bool:
            program["_turns_"] -= 1
            if program["_turns_"] < 0:
                raise TimeoutError
            return True

        program["_tick_"] = tick
        exec(compile(text, FILE, "exec"), program)
        return program

    def execute(self, program: Program, example: Example) -> Any:
        """Return what the program returns for an example, or raise what it raises."""
        self.runs += 1
        if self.runs > self._last_run or time.thread_time() > self._deadline:
            raise Spent
        if example not in self._args:
            self._args[example] = [fresh(arg) for arg in example.args]
        for key, value in self._data.items():
            program[key] = fresh(value) if isinstance(value, list) else copy.copy(value)
        program["_limit_"] = LIMITS[example.is_small]
        program["_turns_"] = SHOWN_TURNS if example.shown else program["_limit_"]
        return program[self.name](*map(fresh, self._args[example]))

    def run(self, program: Program, example: Example) -> Outcome:
        try:
            return as_outcome(self.execute(program, example))
        except (Exception, SystemExit) as error:
            return Outcome(error=type(error).__name__)


class Variants:
    """One source, compiled once with a switch at every site, so that most edits cost one run."""

    def __init__(self, bench: Bench, source: Source) -> None:
        self.bench, self.source = bench, source
        self._supplies: dict[int, Supply] = {}

    @cached_property
    def _switched(self) -> Program:
        source = self.source
        changes = wrapping(
            source, lambda n: (f"(_on_[{n}](_locals_()) if {n} in _on_ else (", "))")
        )
        # A lambda or a comprehension sees only the outer variables that it mentions.
        mentions = f" if _on_ is not None else ({', '.join(source.variables)},))"
        for node in source.nodes:
            if isinstance(node, (ast.Lambda, *COMPREHENSIONS)):
                part = getattr(node, "body", None) or getattr(node, "elt", None) or node.value  # type: ignore[union-attr]
                start, end = source.span(part)
                changes = [((start, start), "("), *changes, ((end, end), mentions)]
        return self.bench.load(source.spliced(changes), _on_=self._supplies)

    def supplying(self, supplies: dict[ast.AST, Supply]) -> Program:
        """Return the program in which these sites take their values from elsewhere."""
        self._supplies.clear()
        self._supplies.update({self.source.sites[n]: supply for n, supply in supplies.items()})
        return self._switched

    def edited(self, edit: Edit) -> Program | None:
        """Return the program with this edit made, or None if it is not valid Python."""
        try:
            if all(place in self.source.sites for place, _ in edit.changes):
                return self.supplying({node: self._supply(text) for node, text in edit.changes})
            return self.bench.load(edit.apply(self.source))
        except SyntaxError:
            return None

    def _supply(self, text: str) -> Supply:
        code, program = compile(text, FILE, "eval"), self._switched

        def supply(variables: dict[str, Any]) -> Any:
            value = eval(code, {**program, **variables})
            # In a loop, a value that is made from itself could double until the memory is full.
            size = len(value) if type(value) is list else getattr(value, "size", 0)
            if size > program["_limit_"] or (type(value) is int and abs(value) > 1e12):
                raise OverflowError
            return value

        return supply


@contextlib.contextmanager
def silent_numpy() -> Iterator[None]:
    """Keep a NaN from `np.linalg.lstsq`, which would print from C, where nothing can mute it."""
    solve = np.linalg.lstsq

    def lstsq(a: Any, b: Any, *args: Any, **options: Any) -> Any:
        if not (np.isfinite(a).all() and np.isfinite(b).all()):
            raise np.linalg.LinAlgError("SVD did not converge in Linear Least Squares")
        return solve(a, b, *args, **options)

    vars(np.linalg)["lstsq"] = lstsq
    try:
        yield
    finally:
        np.linalg.lstsq = solve


def as_outcome(value: Any) -> Outcome:
    try:
        return Outcome(plain(value))
    except (TypeError, ValueError, OverflowError, RecursionError):
        return Outcome(kind=type(value).__name__)


def wrapping(source: Source, around: Callable[[int], tuple[str, str]]) -> list[tuple[Span, str]]:
    """Return the changes that put text before and after every site, given its number."""
    opening, closing = [], []
    for node, number in source.sites.items():
        if not isinstance(source.parent[node], ast.arguments):
            (start, end), (before, after) = source.span(node), around(number)
            opening.append(((start, start), before))
            closing.append(((end, end), after))
    return closing[::-1] + opening


class _Inert:
    """Stands in for whatever would draw, print or ask. A call hands back its first argument."""

    def __getattr__(self, name: str) -> "_Inert":
        return self

    def __call__(self, *args: Any, **options: Any) -> Any:
        return args[0] if args else self
