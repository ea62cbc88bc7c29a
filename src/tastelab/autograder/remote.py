"""A student whose answers live in a child process. Nothing that the child says is trusted."""

import contextlib
import re
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import msgspec
import numpy as np
import psutil

from tastelab.autograder.outline import Limits
from tastelab.autograder.program import Program
from tastelab.autograder.sandbox import Confined, Unconfined
from tastelab.autograder.statements import Statement
from tastelab.checks.answers import Answers
from tastelab.checks.calls import MAX_TEXT, Outcome, Survey
from tastelab.checks.cases import Example, Function
from tastelab.checks.diagnosis import Diagnosis

POLL = 0.05
GRACE = 0.5  # The child stops itself first, if it can, since it knows the line.
SETUP_ALLOWANCES = 3  # Top-level statements share this many times the limit of one.
STACK_MB = 300  # Room for the scientific stack, in the memory check that all systems get.
MAX_REPLY_BYTES, MAX_HELPER_SIDE = 2_000_000, 300
_FAULTS = (OSError, EOFError, psutil.Error, ValueError, TypeError, KeyError, RecursionError)
T = TypeVar("T")


class Lost(Exception):
    """The child ran out of time ("timeout"), or stopped answering sensibly ("died")."""


class RemoteAnswers(Answers):
    def __init__(
        self,
        program: Program,
        variables: dict[str, Any],
        sandbox: Confined | Unconfined,
        limits: Limits,
        deadline: float,
    ) -> None:
        super().__init__(variables, limits.seconds)
        self.program, self.sandbox, self.limits, self.deadline = program, sandbox, limits, deadline
        self.notes: dict[Statement, str] = {}
        self._statements = list(program.statements)
        self._failed: dict[Statement, str] = {}
        self._setup_seconds = self._cpu = self._slept = 0.0
        self._stack = contextlib.ExitStack()
        self._connection: Connection | None = None
        self._first_run = True

    def close(self) -> None:
        self._connection = None
        self._stack.close()

    def _survey(self, name: str) -> Survey:
        try:
            survey = self._ask(Survey, "survey", name)
        except Lost:
            return Survey("broken", f"{name} could not be checked: the notebook kept stopping.")
        if survey.state == "written":
            return survey
        faults = {s: error for s, error in self._failed.items() if name in s.writes}
        if broken := self.program.broken.get(name):
            faults[broken] = broken.error
        for statement, error in faults.items():
            return Survey("broken", f"{name} could not be defined. {statement.place}: {error}")
        return Survey("stub" if survey.state == "stub" else "missing")

    def _call(
        self, name: str, args: list[Any], overrides: dict[str, Any], seconds: float
    ) -> Outcome:
        helpers = {key: value for key, value in overrides.items() if callable(value)}
        data = {key: value for key, value in overrides.items() if key not in helpers}
        try:
            request = "call", name, args, data, list(helpers), seconds
            outcome = self._ask(Outcome, *request, seconds=seconds, helpers=helpers)
        except Lost as lost:
            return Outcome(error=str(lost))
        if outcome.error == "MemoryError":
            outcome.error = "died"
        if outcome.error in ("timeout", "died"):
            self.close()  # It may have been stopped half-way through anything.
        del outcome.frames[2:]
        for frame in outcome.frames:
            cell = re.fullmatch(r"cell (\d{1,5})", frame.file)
            frame.code = self.program.source_line(int(cell[1]), frame.line) if cell else ""
            frame.function = frame.function[:MAX_TEXT]
        outcome.seconds, outcome.slept = max(self._cpu, outcome.seconds), self._slept
        for text in ("kind", "error", "message", "printed"):
            setattr(outcome, text, getattr(outcome, text)[:MAX_TEXT])
        return outcome

    def diagnose(
        self, name: str, function: Function, examples: list[Example], helpers: dict[str, Callable]
    ) -> Diagnosis:
        request = "diagnose", name, function, examples, list(helpers), self.seconds
        try:
            return self._ask(Diagnosis, *request, helpers=helpers)
        except Lost:
            return Diagnosis()

    def _ask(self, reply: type[T], *request: Any, **options: Any) -> T:
        while self._connection is None:
            if time.monotonic() > self.deadline:
                raise Lost("timeout")
            self._start()
        return self._exchange(reply, *request, **options)

    def _start(self) -> None:
        """Run the program in a new child. A statement that kills it is left out next time."""
        source = "\n".join(statement.text for statement in self._statements)
        self._connection, self._process = self._stack.enter_context(self.sandbox.start(source))
        program = self.program
        request = "begin", program.needed, program.guarded, self.env, program.pretend
        self._exchange(type(None), *request, seconds=60)
        queue, early = list(self._statements), []
        for statement in queue:
            try:
                error = self._run(statement)
            except Lost as lost:
                cause = "ran too long" if str(lost) == "timeout" else "ended the Python process"
                self._statements.remove(statement)
                self._fail(statement, f"It {cause}.")
                return
            # It may use a helper that is defined below it, so it gets one more turn at the end.
            later = self._statements[self._statements.index(statement) + 1 :] if error else []
            redefined = any(statement.writes & other.writes for other in later)
            if error.startswith("NameError") and statement not in early and not redefined:
                early.append(statement)
                queue.append(statement)
            elif error:
                self._fail(statement, error)
        self._first_run = False

    def _run(self, statement: Statement) -> str:
        if statement.kind == "other" and self._setup_seconds > SETUP_ALLOWANCES * self.seconds:
            return "The time for code outside functions had run out."
        try:
            request = "run", statement.code, statement.writes, statement.kind
            error, kept = self._exchange(tuple[str, list[str]], *request)
        finally:
            self._setup_seconds += (self._cpu + self._slept) * self._first_run
        if kept := sorted(statement.writes.intersection(kept)):
            self.notes[statement] = f"{statement.place} would replace `{kept[0]}`; that was undone."
        return error[:MAX_TEXT]

    def _fail(self, statement: Statement, error: str) -> None:
        self._failed[statement] = error
        self.notes[statement] = f"{statement.place} was skipped. {error}"

    def _exchange(
        self,
        reply: type[T],
        *request: Any,
        seconds: float | None = None,
        helpers: dict[str, Callable] | None = None,
    ) -> T:
        connection, self._cpu, self._slept = self._connection, 0.0, 0.0
        assert connection is not None
        try:
            connection.send(request)
            while True:
                self._wait(connection, (seconds or self.seconds) + GRACE)
                tag, payload = msgspec.msgpack.decode(connection.recv_bytes(MAX_REPLY_BYTES))
                if tag == "done":
                    return msgspec.convert(payload, reply)
                start = time.thread_time()
                connection.send(_help((helpers or {})[payload[0]], *payload[1:]))
                self._cpu += time.thread_time() - start
        except (Lost, msgspec.MsgspecError, *_FAULTS) as error:
            self.close()
            raise Lost(str(error) if isinstance(error, Lost) else "died") from None

    def _wait(self, connection: Connection, seconds: float) -> None:
        """Count time spent computing or asleep, but not time spent queueing for a busy machine."""
        used = None
        while self._cpu + self._slept < seconds and time.monotonic() < self.deadline:
            if connection.poll(POLL):
                return
            before, used = used, sum(self._process.cpu_times()[:2])
            self._cpu += 0 if before is None else used - before
            awake = self._process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
            # Elsewhere than on Linux, a sleeping process may be said to be running.
            if not awake or (before == used and not psutil.LINUX):
                self._slept += POLL
            if self._process.memory_info().rss > (self.limits.memory_mb + STACK_MB) * 2**20:
                raise Lost("died")
        raise Lost("timeout")


def _help(helper: Callable, args: list[Any], kwargs: dict[str, Any]) -> Any:
    def unpack(value: Any) -> Any:
        array = np.array(value, dtype=float)
        if array.ndim > 1 and max(array.shape) > MAX_HELPER_SIDE:
            raise ValueError("this array is larger than any in the test")
        return array[()]

    try:
        with np.errstate(all="ignore"):
            return helper(*map(unpack, args), **{key: unpack(v) for key, v in kwargs.items()})
    except Exception as error:
        return ValueError(f"{helper.__name__} cannot take these arguments: {error}")
