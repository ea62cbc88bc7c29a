"""Marks one notebook: tries its readings in turn, and keeps each answer's best result."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace

from tastelab.autograder import readings
from tastelab.autograder.documents import MAX_CELL
from tastelab.autograder.doubts import at_fault, doubts, newer_syntax, obstacle
from tastelab.autograder.program import Program
from tastelab.autograder.readings import Reading, SetUp
from tastelab.autograder.remote import RemoteAnswers
from tastelab.autograder.scoring import Scorer
from tastelab.autograder.statements import Statement
from tastelab.checks.feedback import Verdict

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
        self._best: dict[str, RemoteAnswers] = {}
        self._runs: list[RemoteAnswers] = []
        self._kernel: RemoteAnswers | None = None
        self._pretended = False

    def mark(self) -> None:
        program, first = self.program, readings.quick(self.program, self.set_up)
        # A diagnosis makes calls of its own, which must leave no trace in what is scored later.
        run = self._try(first, list(program.answers), diagnosing=not program.has_state)
        went_smoothly = not (run.loader.faults or run.loader.put_back or self._pretended)
        if self._failing() and not (went_smoothly and readings.is_exact(program, first)):
            self._kernel = self._try(readings.kernel(program, self.set_up, False), self._failing())
        # Our own cells take seconds, so they are run only if an answer could tell.
        if self._failing() and program.is_entangled(self._failing()):
            self._kernel = self._try(readings.kernel(program, self.set_up, True), self._failing())
        if self._kernel:
            for reading in self._after_errors(self._kernel):
                self._try(reading, self._failing())
        for name in self._failing():
            for reading in readings.undisturbed(program, self.set_up, first, name):
                self._try(reading, [name])
        self._complete_feedback()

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
            # Most public examples repeat the hidden rules, so they matter only once one fails.
            run.skims = not self.program.has_state
            for name, verdicts in self.scorer.judge(run, names).items():
                if name not in self.verdicts or _rank(verdicts) > _rank(self.verdicts[name]):
                    self.verdicts[name], self._best[name] = verdicts, run
            self._pretended |= reading.pretends and run.has_pretended()
        self._runs.append(run)
        return run

    def _after_errors(self, run: RemoteAnswers) -> Iterator[Reading]:
        """That run went on past errors. Run All stops at one, unless it happens only here."""
        errors = {step.cell: fault for step, fault in run.loader.faults.items() if step.cell}
        own = [cell for cell, f in errors.items() if not obstacle(f.error, f.message)]
        whole = run.loader.reading
        for cell in sorted({min(cells) for cells in (errors, own) if cells}):
            yield from readings.stopped_at(self.program, whole, cell, self._failing())
        missing = any(fault.error == "ModuleNotFoundError" for fault in errors.values())
        left_out = set(self.program.work) - set(self._runs[0].loader.reading.steps)
        if missing and left_out and self._failing():
            yield replace(whole, pretends=True)

    def _complete_feedback(self) -> None:
        """Judge the public cases again, in full, for a fault that no diagnosis has looked at.

        That takes a new child, since the old one could repeat a hidden input in its feedback.
        """
        for run in self._runs:
            states = ["right"] * run.skims + ["wrong", "crashed"] * (not run.diagnosing)
            names = [n for n in self._failing() if self._best[n] is run]
            names = [n for n in names if self.verdicts[n][0].state in states]
            if names and time.monotonic() < run.loader.deadline:
                with closing(self.connect(run.loader.reading, True)) as again:
                    for name, public in self.scorer.judge(again, names, hidden=False).items():
                        self.verdicts[name][: len(public)] = public

    def flags(self, name: str) -> list[str]:
        """Return the reasons why a person should look at this answer."""
        if name not in self._failing():
            return []
        flags = list(dict.fromkeys(doubts(self.program, name, self._runs)))
        defines = re.compile(rf"\bdef\s+{name}\b")
        begun = [
            s for s in self.program.work if defines.search(s.text) and self.program.progress(s)
        ]
        if begun and self.verdicts[name][0].state == "not started":
            self.verdicts[name] = [replace(v, state="partly done") for v in self.verdicts[name]]
            flags.append(f"{begun[0].place} holds work on {name}, which could not be checked.")
        return flags[:3]

    def notes(self) -> list[str]:
        """Return what the student is told about code that was skipped or repaired."""
        program, first = self.program, self._runs[0]
        notes = [note for run in self._best.values() for note in run.loader.reading.notes]
        notes += program.rescued.values()
        if self._pretended:
            notes.append("Calls to packages that are not installed did nothing.")
        notes += [
            f"Cell {n} was not run: it is over {MAX_CELL:,} characters long."
            for n in program.too_long
        ]
        by_place = {
            s: f"would replace `{name}`; that was undone."
            for s, name in first.loader.put_back.items()
        }
        for run in filter(None, (self._kernel, first)):
            for step, fault in run.loader.faults.items():
                for s in at_fault(program, step, fault)[:1]:
                    own = f"{s.error}. {newer_syntax(s)}" if fault.is_syntax and s.error else fault
                    by_place[s] = f"was skipped. {own}".strip()
        for s in set(program.work) - set(first.loader.reading.steps) - by_place.keys():
            if why := self._why_not_run(s):
                by_place[s] = why
        places = sorted(by_place, key=lambda s: (s.cell, s.lines.start))
        told: set[tuple[int, str]] = set()
        for s in places:
            if s.cell not in program.prose_cells and (s.cell, by_place[s]) not in told:
                told.add((s.cell, by_place[s]))
                notes.append(f"{s.place} {by_place[s]}")
        for name in program.answers:
            rivals = [s for s in first.loader.reading.steps if s.kind == "def" and name in s.writes]
            rivals = [s for s in rivals if program.progress(s)]
            if len(rivals) > 1 and self._best[name] is first:
                notes.append(
                    f"{name} has several definitions. {rivals[-1].place} is the one graded."
                )
            elif not (
                self._best[name].loader.reading.lenient or self._best[name].loader.reading.notes
            ):
                notes.append(
                    f"{name} was graded after running your cells in order, as Run All does."
                )
        return list(dict.fromkeys(notes))

    def _why_not_run(self, statement: Statement) -> str:
        if statement.text.lstrip().startswith(("!", "%pip", "%conda")):
            return "was skipped. The grader starts no programs and installs nothing."
        if (
            self._kernel
            or statement.text.startswith(("if lab.", "lab."))
            or not self.program.progress(statement)
        ):
            return ""
        if statement.error and not statement.text.lstrip().startswith("%"):
            return f"could not be read. {statement.error}. {newer_syntax(statement)}".strip()
        return "was not run, since no mark depends on it."


def _rank(verdicts: list[Verdict]) -> tuple[int, int]:
    n_passed = sum(verdict.state == "right" for verdict in verdicts if verdict.hidden)
    return n_passed, _PROGRESS.index(verdicts[0].state)
