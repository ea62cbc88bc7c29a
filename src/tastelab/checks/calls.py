"""Calls one of a student's functions, and reports what happened as plain data."""

import contextlib
import dis
import inspect
import io
import linecache
import os
import pdb
import pickle
import sys
import time
import traceback
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from .stopping import TimeUp, time_limit
from .values import plain

MAX_TEXT = 400
_NOWHERE = open(os.devnull, "w", encoding="utf-8", errors="ignore")  # noqa: SIM115
_IDLE = {"RESUME", "NOP", "POP_TOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}


@dataclass
class Frame:
    function: str
    file: str
    line: int
    code: str


@dataclass
class Outcome:
    value: Any = None  # A float or nested lists of floats; None if there are none.
    kind: str = ""  # The type of what came back.
    error: str = ""  # The exception's type, or "timeout" or "died".
    message: str = ""
    frames: list[Frame] = field(default_factory=list)
    printed: str = ""
    changed: list[int] = field(default_factory=list)  # Positions of altered arguments.
    equals_anything: bool = False
    seconds: float = 0.0  # CPU time.
    slept: float = 0.0  # Known only to a supervisor.


@dataclass
class Survey:
    """What can be told of an answer without calling it."""

    state: str  # "missing", "stub", "broken" or "written"
    problem: str = ""
    reads: list[str] = field(default_factory=list)  # The globals that it may use.
    blanks: list[int] = field(default_factory=list)  # The lines that still use a ... as a value.


class Sink(io.StringIO):
    """Keeps only the start of what is printed."""

    def write(self, text: str) -> int:
        if self.tell() < MAX_TEXT:
            super().write(text[:MAX_TEXT])
        elif sys.stdout is self:
            sys.stdout = _NOWHERE  # Far quicker than this method, so a flood costs little time.
        return len(text)


def survey(env: dict[str, Any], name: str) -> Survey:
    if name not in env:
        return Survey("missing")
    answer = env[name]
    if isinstance(answer, dict):
        return Survey("stub" if all(value is ... for value in answer.values()) else "written")
    function = _unwrapped(answer)
    if not isinstance(function, FunctionType):
        return Survey("written")
    if all(
        step.opname in _IDLE and (step.argval is None or step.argval is ...)
        for step in dis.get_instructions(function)
        if step.opname != "RESUME"
    ):
        return Survey("stub")
    reads: set[str] = set()
    queue = [function.__code__]
    for code in queue:
        queue += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
        for used in set(code.co_names) - reads:
            reads.add(used)
            helper = function.__globals__.get(used)
            if isinstance(helper, FunctionType) and helper.__globals__ is function.__globals__:
                queue.append(helper.__code__)
    return Survey("written", reads=sorted(reads), blanks=_blanks(function.__code__))


def _home(answer: Any, env: dict[str, Any]) -> dict[str, Any]:
    """Return the globals in which the answer looks up its helpers."""
    function: Any = _unwrapped(answer)
    return function.__globals__ if type(function) is FunctionType else env


def _unwrapped(answer: Any) -> Any:
    try:
        return inspect.unwrap(answer)
    except Exception:  # An object of the student's own may do anything when it is looked into.
        return answer


def _blanks(code: CodeType) -> list[int]:
    """Return the line of each ... that is used as a value. One used as an index is no blank."""
    steps, lines = list(dis.get_instructions(code)), list(code.co_lines())
    return [
        next(line or 0 for start, end, line in lines if start <= step.offset < end)
        for step, after in zip(steps, [*steps[1:], steps[0]])
        if step.argval is ... and "SUBSCR" not in after.opname and after.argrepr != "[]"
    ]


def call(
    env: dict[str, Any], name: str, args: list[Any], overrides: dict[str, Any], seconds: float
) -> Outcome:
    """Call `name` on copies of `args`, with some of its globals replaced for the duration."""
    answer, given = env[name], [fresh(arg) for arg in args]
    home = _home(answer, env)
    outcome, printed, start = Outcome(), Sink(), time.thread_time()
    try:
        with _replaced(home, overrides), quiet(printed), time_limit(seconds, home):
            value = answer(*given) if callable(answer) else _look_up(answer, given)
            outcome.kind = type(value).__name__
            with contextlib.suppress(TypeError, ValueError):
                outcome.value = plain(value)
            if not hasattr(value, "__len__"):
                outcome.equals_anything = (value == object()) is True
    except KeyboardInterrupt:
        raise  # The student pressed Stop, which must also stop Run All.
    except BaseException as error:
        outcome.error = "timeout" if isinstance(error, TimeUp) else type(error).__name__
        outcome.message = describe(error)
        outcome.frames = student_frames(error, home)
    outcome.seconds = time.thread_time() - start
    outcome.printed = printed.getvalue()[:MAX_TEXT]
    outcome.changed = [index for index, pair in enumerate(zip(args, given)) if _altered(*pair)]
    return outcome


def describe(error: BaseException) -> str:
    """Return the start of an error's message, even if the student's own class cannot give one."""
    try:
        return str(error.msg if isinstance(error, SyntaxError) else error)[:MAX_TEXT]
    except Exception:
        return ""


def carry_on(*args: Any, **kwargs: Any) -> None:
    """Take the place of a debugger."""


def student_frames(error: BaseException, home: dict[str, Any]) -> list[Frame]:
    """The last line that ran in the answer's own cell, then in a helper's cell if it got there."""
    cells: dict[str, Frame] = {}
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is home:
            name, file = frame.f_code.co_name, frame.f_code.co_filename
            code = linecache.getline(file, line or 0).strip()[:MAX_TEXT]
            cells[file] = Frame(
                cells[file].function if file in cells else name, file, line or 0, code
            )
    return list(cells.values())[:2]


def _look_up(table: Any, keys: list[list[str]]) -> list[float]:
    """Read an answer that is a dict of figures, not a function. A blank becomes NaN."""
    if not isinstance(table, dict):
        raise TypeError(f"this name now holds a {type(table).__name__}; run its cell again")
    return [np.nan if table.get(key, ...) is ... else float(table[key]) for key in keys[0]]


def fresh(arg: Any) -> Any:
    """Return a copy of an example's argument, for an answer to do with as it likes."""
    if isinstance(arg, str) and arg.startswith(
        "lambda"
    ):  # A function that the test hands over, as source text.
        return eval(arg, {"np": np})
    if isinstance(arg, np.ndarray):
        return arg.copy()
    # This is a deep copy, and far quicker than copy.deepcopy for a matrix made of lists.
    return pickle.loads(pickle.dumps(arg)) if isinstance(arg, list | dict) else arg


def _altered(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        return before.shape != after.shape or before.tobytes() != after.tobytes()
    try:
        return isinstance(before, list | dict) and before != after
    except ValueError:  # It holds arrays, which cannot be compared in that way.
        return repr(before) != repr(after)


@contextlib.contextmanager
def _replaced(names: dict[str, Any], overrides: dict[str, Any]) -> Iterator[None]:
    saved = {name: names[name] for name in overrides if name in names}
    names.update(overrides)
    try:
        yield
    finally:
        for name in overrides:
            names.pop(name, None)
        names.update(saved)


@contextlib.contextmanager
def quiet(printed: Sink) -> Iterator[None]:
    """Leftover prints, breakpoints and warning settings make no difference to a check."""
    with (
        _replaced(vars(sys), {"stdout": printed, "stderr": Sink(), "breakpointhook": carry_on}),
        _replaced(vars(pdb), {"set_trace": carry_on}),
        warnings.catch_warnings(),
        np.errstate(all="ignore"),
    ):
        warnings.simplefilter("ignore")
        yield
