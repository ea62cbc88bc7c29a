"""Runs the steps of one reading in a child, and again in a new child whenever that one is lost."""

import builtins
import time
from collections import deque
from dataclasses import dataclass, field, replace
from typing import Any

from tastelab.autograder.child import Fault, Report
from tastelab.autograder.link import Link, Lost
from tastelab.autograder.outline import Limits
from tastelab.autograder.program import Program, written
from tastelab.autograder.readings import SET_UP_CELL, Reading
from tastelab.autograder.sandbox import Sandbox
from tastelab.autograder.statements import Statement

# As multiples of the limit on one step: for a cell of ours, and for all the steps of a reading.
OUR_CELL, ALL_STEPS = 3, 8
START_SECONDS = 60  # For imports and the set-up, which are not the student's doing.
_NEEDS_IPYTHON = {"display", "get_ipython", "set_trace"}


@dataclass
class Loader:
    program: Program
    reading: Reading  # A step that ends the child is taken out of it.
    sandbox: Sandbox
    limits: Limits
    deadline: float
    faults: dict[Statement, Fault] = field(default_factory=dict)
    put_back: dict[Statement, str] = field(default_factory=dict)  # Each with the name it replaced.
    link: Link | None = None
    _seconds: dict[Statement, float] = field(default_factory=dict)

    def open(self) -> Link:
        """Return the link to a child that has run the reading, starting one if need be."""
        while not (self.link and self.link.is_open):
            if time.monotonic() > self.deadline:
                raise Lost("timeout")
            self._load(self._start())
        return self.link

    def close(self) -> None:
        if self.link:
            self.link.close()

    def _start(self) -> Link:
        steps, cells = self.reading.steps, self.program.document.cells
        with_shell = any(
            (not s.code and s.cell != SET_UP_CELL) or s.reads & _NEEDS_IPYTHON
            for s in steps
            if not s.is_broken
        )
        source = "\n".join(step.text for step in steps) + " IPython" * with_shell
        self.link = Link(self.sandbox, source, self.limits.memory_mb, self.deadline)
        texts = {step.cell: cells[step.cell - 1].text for step in steps if step.cell != SET_UP_CELL}
        self._prepare(self.link, "begin", texts, with_shell, self.reading.pretends)
        return self.link

    def _prepare(self, link: Link, *request: Any) -> None:
        """No student code has run yet, so a failure here is the grader's own."""
        try:
            fault = link.ask(Report, *request, seconds=START_SECONDS).fault
        except Lost as lost:
            if time.monotonic() > self.deadline:
                raise
            fault = Fault(str(lost))
        if fault:
            raise RuntimeError(f"The process for student code could not start. {fault}")

    def _load(self, link: Link) -> None:
        steps, lenient = self.reading.steps, self.reading.lenient
        queue, in_cell, retried = deque(steps), [], set()
        if steps and steps[0].cell == SET_UP_CELL and steps[0].kind == "other":
            self._prepare(link, "set_up", queue.popleft().text)
        students = {s.cell for s in self.program.work}
        while queue:
            step = queue.popleft()
            in_cell.append(step)
            ends_cell = not queue or queue[0].cell != step.cell
            seconds = self.limits.seconds * (1 if step.cell in students else OUR_CELL)
            try:
                report = self._run(link, step, ends_cell, seconds)
            except Lost as lost:
                self.reading = replace(self.reading, steps=[s for s in steps if s is not step])
                self.faults[step] = Fault(str(lost))
                return
            for name in report.put_back:
                self.put_back.update({s: name for s in in_cell if name in self._guarded(s)})
            if ends_cell:
                in_cell = []
            if not report.fault:
                continue
            # It may use a helper that is defined below it, so it gets one more turn at the end.
            early = lenient and report.fault.error == "NameError" and step not in retried
            if early and step.writes.isdisjoint(written(queue)):
                retried.add(step)
                queue.append(step)
            else:
                self.faults[step] = report.fault

    def _run(self, link: Link, step: Statement, ends_cell: bool, seconds: float) -> Report:
        if step.is_broken:
            report = link.ask(Report, "run", step.cell, b"", set(), ends_cell, seconds=seconds)
            return replace(report, fault=Fault(*step.error.split(": ", 1)))  # type: ignore[arg-type]
        spent = sum(self._seconds.values())
        is_new_work = step.kind in ("other", "unread") and step not in self._seconds
        if is_new_work and spent > ALL_STEPS * self.limits.seconds:
            return Report(Fault("timeout"))
        code = step.code or "\n" * (step.lines.start - 1) + step.text
        try:
            request = "run", step.cell, code, self._guarded(step), ends_cell
            return link.ask(Report, *request, seconds=seconds)
        finally:
            if link.cpu or link.slept:
                self._seconds[step] = link.cpu + link.slept

    def _guarded(self, step: Statement) -> set[str]:
        """Return the names that this step may not turn from functions or modules into data."""
        if not self.reading.lenient or step.kind not in ("constant", "other"):
            return set()
        # In `pow = 2` above a function that reads `pow`, that is what is meant.
        if shadowed := step.writes & vars(builtins).keys():
            beside = (s for s in self.program.work if s.cell == step.cell and s.kind == "def")
            return step.writes - {
                n for s in beside for n in s.reads & shadowed if f"{n}(" not in s.text
            }
        return step.writes
