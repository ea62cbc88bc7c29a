"""The process in which student code runs. It is sent pickles, and sends back only plain data."""

import builtins
import contextlib
import marshal
import os
import random
import sys
import types
from multiprocessing.connection import Connection
from typing import Any
from unittest.mock import MagicMock

import msgspec
import numpy as np

from tastelab.checks import calls
from tastelab.checks.diagnosis import Diagnosis, diagnose
from tastelab.checks.values import plain

# Names that only show things. Whatever is done to them succeeds, and does nothing.
INERT = ("lab", "grader", "display", "get_ipython")


def serve(connection: Connection) -> None:
    notebook = Notebook(connection)
    while True:
        try:
            method, *args = connection.recv()
        except EOFError:
            return
        notebook.send("done", getattr(notebook, method)(*args))


class Notebook:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        sys.modules["__main__"] = main = types.ModuleType("__main__")
        self.env = vars(main)
        self.guarded: set[str] = set()
        sys.path.append(os.getcwd())
        random.seed(0)
        np.random.seed(0)

    def send(self, tag: str, payload: Any) -> None:
        self.connection.send_bytes(msgspec.msgpack.encode([tag, payload]))

    def begin(
        self, needed: set[str], guarded: set[str], variables: dict[str, Any], pretend: bool
    ) -> None:
        self.guarded = guarded
        if pretend:  # Only the notebook's own imports: a library must learn what is missing.
            self.env["__builtins__"] = {**vars(builtins), "__import__": _import_or_pretend}
        self.env.update(variables, **{name: MagicMock() for name in INERT if name in needed})
        self.env.update(exit=sys.exit, quit=sys.exit)
        if "set_trace" in needed:  # Imported by name, it escapes the switch that `calls` throws.
            sys.modules["IPython.core.debugger"] = sys.modules["ipdb"] = MagicMock()
            vars(sys.modules["pdb"])["set_trace"] = MagicMock()

    def run(self, code: bytes, writes: set[str], kind: str) -> tuple[str, list[str]]:
        """Run one statement. Returns its error, and the names that it was not let rebind."""
        known = {**vars(builtins), **self.env}
        before = {name: known[name] for name in writes & self.guarded if name in known}
        error = ""
        try:
            exec(marshal.loads(code), self.env)
        except MemoryError:
            raise  # Whatever filled the memory is still there, so this process is of no more use.
        except BaseException as raised:
            error = _text(f"{type(raised).__name__}: {raised}")
        if kind != "other":
            return error, []
        kept = [name for name, old in before.items() if _spoils(self.env.get(name, old), old)]
        self.env.update({name: before[name] for name in kept})
        return error, kept

    def survey(self, name: str) -> calls.Survey:
        return calls.survey(self.env, name)

    def call(
        self, name: str, args: list[Any], data: dict[str, Any], helpers: list[str], seconds: float
    ) -> calls.Outcome:
        overrides = {**data, **{helper: self._relay(helper) for helper in helpers}}
        outcome = calls.call(self.env, name, args, overrides, seconds)
        outcome.message, outcome.printed = _text(outcome.message), _text(outcome.printed)
        return outcome

    def diagnose(
        self, name: str, function: Any, examples: list[Any], helpers: list[str], seconds: float
    ) -> Diagnosis:
        relays = {helper: self._relay(helper) for helper in helpers}
        return diagnose(self.env, name, function, examples, relays, seconds)

    def _relay(self, helper: str) -> Any:
        """The right answer stays with the supervisor. This only asks it for a result."""

        def relay(*args: Any, **kwargs: Any) -> Any:
            self.send("helper", [helper, plain(args), {k: plain(v) for k, v in kwargs.items()}])
            result = self.connection.recv()
            if isinstance(result, Exception):
                raise result
            return result

        return relay


class _Absent:
    """Stands in for a missing package. It computes nothing, and leaves what it decorates alone."""

    def __getattr__(self, name: str) -> "_Absent":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, first: Any = None, /, *args: Any, **kwargs: Any) -> Any:
        return first if callable(first) else self


def _import_or_pretend(*args: Any, **kwargs: Any) -> Any:
    try:
        return __import__(*args, **kwargs)
    except ModuleNotFoundError:
        return _Absent()


def _spoils(new: Any, old: Any) -> bool:
    """As `rmse = rmse(a, b)`, `list = [1, 2]` and `np = 3` do."""
    if isinstance(old, types.ModuleType):
        return new is not old
    return not callable(new) if callable(old) else isinstance(old, dict) > isinstance(new, dict)


def _text(text: str) -> str:
    return text[: calls.MAX_TEXT].encode(errors="replace").decode()


def serve_unconfined(connection: Connection, scratch: str, env: dict[str, str]) -> None:
    os.chdir(scratch)
    os.environ.clear()
    os.environ.update(env)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    with contextlib.suppress(MemoryError):
        serve(connection)
