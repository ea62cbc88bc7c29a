"""Marks one notebook: tries its readings in turn, and keeps each answer's best result."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace

from tastelab.autograder import readings
from tastelab.autograder.child import Fault
from tastelab.autograder.doubts import doubts, obstacle
from tastelab.autograder.program import Program
from tastelab.autograder.readings import Reading, SetUp
from tastelab.autograder.remote import RemoteAnswers
from tastelab.autograder.scoring import Scorer
from tastelab.autograder.statements import Statement
from tastelab.checks.feedback import Verdict

MAX_FLAGS = 3  # For one answer.
# Between results that earn the same, the one that got further says most about the answer.
_PROGRESS = ["not started", "crashed", "partly done", "wrong", "right"]


class Marking:
    def __init__(
        self,
        program: Program,
        set_up: SetUp,
        scorer: Scorer,
        connect: Callable[[Reading, bool], RemoteAnswers],
    ) -> None:
        """`connect` gives the answers that a reading leaves, with or without diagnoses."""
        self.program, self.set_up, self.scorer, self.connect = program, set_up, scorer, connect
        self.verdicts: dict[str, list[Verdict]] = {}
        self.flags: dict[str, list[str]] = {}  # By answer: why a person should look at it.
        self.best: dict[str, RemoteAnswers] = {}  # The run whose verdicts count.
        self.runs: list[RemoteAnswers] = []
        self.kernel: RemoteAnswers | None = None  # The fullest run through IPython.
        self.pretended = False  # Whether a missing package got a stand-in.
        self._fixed: list[str] = []

    def mark(self) -> None:
        program, first = self.program, readings.quick(self.program, self.set_up)
        run = self._try(first, list(program.answers), diagnosing=True)
        went_smoothly = not (run.loader.faults or run.loader.put_back or self.pretended)
        if self._failing() and not (went_smoothly and readings.is_exact(program, first)):
            self.kernel = self._try(readings.kernel(program, self.set_up, False), self._failing())
        # Our own cells take seconds, so they are run only if an answer could tell.
        if self._failing() and program.is_entangled(self._failing(), self._fixed):
            self.kernel = self._try(readings.kernel(program, self.set_up, True), self._failing())
        if self.kernel:
            for reading in self._after_errors(self.kernel):
                self._try(reading, self._failing())
        lasting = replace(first, steps=[s for s in first.steps if s not in run.loader.put_back])
        for name in self._failing():
            for reading in readings.undisturbed(program, self.set_up, lasting, name):
                self._try(reading, [name])
        self._complete_feedback()
        for name in self._failing():
            self._flag(name)

    @property
    def faults(self) -> dict[Statement, Fault]:
        """The steps that failed. One that failed only in the quick reading is not counted."""
        quick = self.runs[0].loader.faults
        if not self.kernel:
            return quick
        cells = {step.cell for step in self.kernel.loader.faults}
        return self.kernel.loader.faults | {s: quick[s] for s in quick if s.cell in cells}

    def _failing(self) -> list[str]:
        """Return the answers that lose marks, apart from those that nobody has begun."""
        return [
            name
            for name, verdicts in self.verdicts.items()
            if any(verdict.state != "right" for verdict in verdicts)
            if name in self.program.begun or verdicts[0].state != "not started"
        ]

    def _try(self, reading: Reading, names: list[str], diagnosing: bool = False) -> RemoteAnswers:
        with closing(self.connect(reading, diagnosing)) as run:
            # Code that keeps something between calls gets just the calls that a check makes.
            self._fixed = run.fixed_variables()
            run.skims = run.batches = not self.program.is_entangled(names, self._fixed)
            run.diagnosing &= run.batches
            for name, verdicts in self.scorer.judge(run, names).items():
                if name not in self.verdicts or _rank(verdicts) > _rank(self.verdicts[name]):
                    self.verdicts[name], self.best[name] = verdicts, run
            self.pretended |= reading.pretends and run.has_pretended()
        self.runs.append(run)
        return run

    def _after_errors(self, run: RemoteAnswers) -> Iterator[Reading]:
        """That run went on past errors. Run All stops at one, unless it happens only here."""
        errors = {step.cell: fault for step, fault in run.loader.faults.items() if step.cell}
        own = [cell for cell, f in errors.items() if not obstacle(f.error, f.message)]
        whole = run.loader.reading
        for cell in sorted({min(cells) for cells in (errors, own) if cells}):
            yield from readings.stopped_at(self.program, whole, cell, self._failing())
        missing = any(fault.error == "ModuleNotFoundError" for fault in errors.values())
        left_out = set(self.program.work) - set(self.runs[0].loader.reading.steps)
        if missing and left_out and self._failing():
            yield replace(whole, pretends=True)

    def _complete_feedback(self) -> None:
        """Judge the public cases again, in full, for a fault that no diagnosis has looked at.

        That takes a new child, since the old one could repeat a hidden input in its feedback.
        """
        for run in self.runs:
            states = ["right"] * run.skims + ["wrong", "crashed"] * (not run.diagnosing)
            names = [n for n in self._failing() if self.best[n] is run]
            names = [n for n in names if self.verdicts[n][0].state in states]
            if names and time.monotonic() < run.loader.deadline:
                with closing(self.connect(run.loader.reading, True)) as again:
                    again.batches = run.batches
                    for name, public in self.scorer.judge(again, names, hidden=False).items():
                        self.verdicts[name][: len(public)] = public

    def _flag(self, name: str) -> None:
        failures = [failure for run in self.runs for failure in run.failures[name]]
        found = doubts(self.program, name, failures, self.faults)
        flags = self.flags[name] = list(dict.fromkeys(found))[:MAX_FLAGS]
        work = self.program.hidden_work(name)
        if work and self.verdicts[name][0].state == "not started":
            message = f"{work.place} holds work on {name}, which could not be checked."
            self.verdicts[name] = [replace(v, state="partly done") for v in self.verdicts[name]]
            self.verdicts[name][0].message = f"{message} Is a ... left in it, or is it indented?"
            flags.append(message)


def _rank(verdicts: list[Verdict]) -> tuple[int, int]:
    n_passed = sum(verdict.state == "right" for verdict in verdicts if verdict.hidden)
    return n_passed, _PROGRESS.index(verdicts[0].state)
