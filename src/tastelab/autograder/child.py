"""The process in which student code runs. It is sent pickles, and sends back only plain data."""

import builtins
import contextlib
import errno
import importlib
import linecache
import marshal
import os
import random
import sys
import threading
import time
import traceback
import types
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec
from multiprocessing.connection import Connection
from typing import Any

import msgspec
import numpy as np
import numpy.random

from tastelab.autograder import absent, relay
from tastelab.autograder.shell import Shell
from tastelab.checks import calls, stopping
from tastelab.checks.diagnosis import Diagnosis, diagnose

BATCH_SECONDS = 0.1  # After this long, a batch of calls returns what it has.
_STARTS_A_PROGRAM = {"subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn"}


@dataclass
class Fault:
    """How a top-level step failed."""

    error: str  # The exception's type, or "timeout" or "died".
    message: str = ""
    line: int = 0

    def __post_init__(self) -> None:
        self.error, self.message = _text(self.error), _text(self.message)

    @property
    def is_syntax(self) -> bool:
        return self.error in ("SyntaxError", "IndentationError", "TabError")

    def __str__(self) -> str:
        endings = {"timeout": "It ran too long.", "died": "It ended the Python process."}
        return endings.get(self.error, f"{self.error}: {self.message}")


@dataclass
class Report:
    """What happened in one top-level step."""

    fault: Fault | None = None
    put_back: list[str] = field(default_factory=list)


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
        self.main = sys.modules["__main__"] = types.ModuleType("__main__")
        self.env = vars(self.main)
        self.env.update(exit=sys.exit, quit=sys.exit)
        self._shell: Any = None
        self._missing: list[ImportError] = []
        self._before: dict[str, Any] = {}
        self._asking = threading.Lock()
        sys.path.append("")
        random.seed(0)
        numpy.random.seed(0)

    def send(self, tag: str, payload: Any) -> None:
        self.connection.send_bytes(msgspec.msgpack.encode([tag, payload]))

    def begin(self, cells: dict[int, str], with_shell: bool, pretend: bool) -> Report:
        """Get ready to run these cells."""
        try:
            self._shell = Shell(self.main) if with_shell else None
        except Exception as error:
            return Report(Fault(type(error).__name__, calls.describe(error)))
        vars(sys.modules["pdb"])["set_trace"] = sys.breakpointhook = calls.carry_on
        if pretend:  # Only the notebook's own imports: a library must learn what is missing.
            self.env["__builtins__"] = absent.pretending_builtins(self._missing)
        for number, text in cells.items():
            file = f"cell {number}"
            linecache.cache[file] = len(text), None, [f"{n}\n" for n in text.split("\n")], file
        return Report()

    def set_up(self, source: str) -> Report:
        # The set-up cell of a notebook from 0.1.0 would install Otter, which we have no use for.
        for name in ("otter", "otter.test_files"):
            sys.modules[name] = module = types.ModuleType(name)
            vars(module).update(__spec__=ModuleSpec(name, None), ExceptionTestFile=object)
        try:
            exec(source, self.env)
        except Exception as error:
            return Report(Fault(type(error).__name__, calls.describe(error)))
        return Report()

    def run(self, cell: int, code: bytes | str, guarded: set[str], ends_cell: bool) -> Report:
        """Run compiled code, or source through IPython. Cell 0 is the set-up.

        If it replaces one of the `guarded` names with data, that is undone when its cell ends.
        """
        for name in guarded - self._before.keys():
            self._before[name] = self.env.get(name, getattr(builtins, name, None))
        report, file, n_missing = Report(), f"cell {cell}", len(self._missing)
        try:
            if isinstance(code, str) and not cell:
                return self.set_up(code)
            if isinstance(code, str):
                self._run_source(file, code)
            elif code:
                exec(marshal.loads(code), self.env)
            if len(self._missing) > n_missing:
                raise self._missing[n_missing]
        except MemoryError:
            raise  # Whatever filled the memory is still there, so this process is of no more use.
        except BaseException as error:
            frames = traceback.walk_tb(error.__traceback__)
            lines = (line for frame, line in frames if frame.f_code.co_filename == file)
            line = next(lines, error.lineno if isinstance(error, SyntaxError) else 0)
            report.fault = Fault(type(error).__name__, calls.describe(error), line or 0)
        if ends_cell:
            for name, old in self._before.items():
                if _spoils(self.env.get(name, old), old):
                    self.env[name] = old
                    report.put_back.append(name)
            self._before.clear()
        return report

    def _run_source(self, file: str, source: str) -> None:
        whole = linecache.cache[file]
        try:
            self._shell.run(file, source)
        finally:
            if source.count("\n") + 1 != len(whole[2]):  # type: ignore[misc]
                linecache.cache[file] = whole  # This was only one statement of the cell.

    def n_missing(self) -> int:
        return len(self._missing)

    def fixed(self, names: set[str]) -> list[str]:
        """Return those of these variables whose values cannot be changed in place."""
        return [name for name in names if _is_fixed(self.env.get(name, []))]

    def survey(self, names: list[str]) -> list[calls.Survey]:
        return [calls.survey(self.env, name) for name in names]

    def call(
        self, name: str, batch: list[Any], data: dict[str, Any], helpers: list[str], seconds: float
    ) -> list[calls.Outcome]:
        """Call the answer with each list of arguments, or with as many as a short time allows."""
        overrides = {**data, **{helper: self._relay(helper) for helper in helpers}}
        outcomes, end = [], time.monotonic() + BATCH_SECONDS
        for args in batch:
            try:
                outcome = calls.call(self.env, name, args, overrides, seconds)
            except KeyboardInterrupt:  # Nobody presses Stop here, so the answer raised it.
                outcome = calls.Outcome(error="KeyboardInterrupt")
            outcome.message, outcome.printed = _text(outcome.message), _text(outcome.printed)
            outcomes.append(outcome)
            if outcome.error in ("timeout", "MemoryError") or time.monotonic() > end:
                break
        return outcomes

    def diagnose(
        self, name: str, function: Any, examples: list[Any], helpers: list[str], seconds: float
    ) -> Diagnosis:
        relays = {helper: self._relay(helper) for helper in helpers}
        return diagnose(self.env, name, function, examples, relays, seconds)

    def _relay(self, helper: str) -> Any:
        """The right answer stays with the supervisor. This only asks it for a result."""

        def ask(*args: Any, **kwargs: Any) -> Any:
            named = {key: relay.pack(value) for key, value in kwargs.items()}
            with self._asking, stopping.held():
                self.send("helper", [helper, [relay.pack(arg) for arg in args], named])
                result = self.connection.recv()
            if isinstance(result, Exception):
                raise result
            return result

        return ask


def _is_fixed(value: Any) -> bool:
    if type(value) is types.FunctionType:
        return not (value.__closure__ or value.__defaults__ or vars(value))
    return value is None or issubclass(type(value), int | float | str | np.generic | np.ufunc)


def _spoils(new: Any, old: Any) -> bool:
    """Whether data has taken the place of a module, a function or a dict, as in `np = 3`."""
    if isinstance(old, types.ModuleType):
        return new is not old
    return not callable(new) if callable(old) else isinstance(old, dict) > isinstance(new, dict)


def _text(text: str) -> str:
    return text[: calls.MAX_TEXT].encode(errors="replace").decode()


def serve_unconfined(
    connection: Connection, scratch: str, env: dict[str, str], warm: list[str]
) -> None:
    def refuse_programs(event: str, args: Any) -> None:
        """This is no defence. It keeps a leftover line from installing a package."""
        if event in _STARTS_A_PROGRAM:
            raise PermissionError(errno.EPERM, "The grader starts no programs")

    os.chdir(scratch)
    os.environ.clear()
    os.environ.update(env)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    for module in warm:
        importlib.import_module(module)
    sys.addaudithook(refuse_programs)
    with contextlib.suppress(MemoryError):
        serve(connection)
