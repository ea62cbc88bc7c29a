"""A student's answers, as one reading of the notebook leaves them in a child process."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from tastelab.autograder.link import Lost
from tastelab.autograder.loader import Loader
from tastelab.autograder.origin import Origin
from tastelab.checks.answers import Answers
from tastelab.checks.calls import MAX_TEXT, Outcome, Survey
from tastelab.checks.cases import Example, Function
from tastelab.checks.diagnosis import Diagnosis

MAX_CAUSES, MAX_DIAGNOSIS_BYTES = 5, 30_000


class RemoteAnswers(Answers):
    def __init__(self, loader: Loader, origin: Origin, diagnosing: bool) -> None:
        super().__init__({"SECTION": origin.section}, loader.limits.seconds)
        self.loader, self.program, self.diagnosing = loader, loader.program, diagnosing
        self.stored = origin.stored
        self._loaded: dict[str, Survey] = {}
        self._ahead: dict[tuple[str, bool, int], Outcome] = {}
        self.batches = False  # Whether calls may be made before they are asked for.
        self._one_by_one: set[str] = set()

    def close(self) -> None:
        self.loader.close()

    def fixed_variables(self) -> list[str]:
        """Return the variables that functions use, and that no call can change in place."""
        names = self.program.used_by_functions
        try:
            return self.loader.open().ask(list[str], "fixed", names, seconds=self.seconds)
        except Lost:
            return []

    def has_pretended(self) -> bool:
        """Whether a stand-in has taken the place of a missing package."""
        try:
            link = self.loader.link
            return bool(link and link.is_open and link.ask(int, "n_missing", seconds=self.seconds))
        except Lost:
            return False

    def _survey(self, name: str) -> Survey:
        try:
            if not self._loaded:
                names = list(self.program.answers)
                surveys = self.loader.open().ask(
                    list[Survey], "survey", names, seconds=self.seconds
                )
                self._loaded = dict(zip(names, surveys))
        except Lost as lost:
            self.failures[name].append((False, Outcome(error=str(lost))))
            return Survey("broken", f"{name} could not be checked: the notebook kept stopping.")
        survey = self._loaded.get(name, Survey("missing"))
        if survey.state == "written":
            return survey
        for step, fault in self.loader.faults.items():
            if name in step.writes and self.loader.reading.lenient:
                return Survey("broken", f"{name} could not be defined. {step.place}: {fault}")
        return Survey("stub" if survey.state == "stub" else "missing")

    def _call(
        self,
        name: str,
        args: list[Any],
        overrides: dict[str, Any],
        seconds: float,
        upcoming: Sequence[list[Any]],
    ) -> Outcome:
        """Make the upcoming calls in the same round trip, and keep their outcomes until asked."""
        if known := self._ahead.pop((name, bool(overrides), id(args)), None):
            return known
        batch = [args, *upcoming] if self.batches and name not in self._one_by_one else [args]
        helpers = {key: value for key, value in overrides.items() if callable(value)}
        data = {key: value for key, value in overrides.items() if key not in helpers}
        try:
            link, request = self.loader.open(), ("call", name, batch, data, list(helpers), seconds)
            outcomes = link.ask(list[Outcome], *request, seconds=seconds, helpers=helpers)
        except Lost as lost:
            self._one_by_one.add(name)
            if len(batch) > 1:  # It is not known which of the calls did it.
                return self._call(name, args, overrides, seconds, ())
            return Outcome(error=str(lost))
        outcomes = [self._vetted(outcome) for outcome in outcomes[: len(batch)] or [Outcome()]]
        # A batch ends soon after any long call, so time that is not owned up to is the last one's.
        outcomes[-1].seconds += max(0, link.cpu - sum(outcome.seconds for outcome in outcomes))
        outcomes[-1].slept = link.slept
        if outcomes[-1].error in ("timeout", "died"):
            self._one_by_one.add(name)
            self.close()  # It may have been stopped half-way through anything.
        for later, outcome in zip(batch[1:], outcomes[1:]):
            self._ahead[name, bool(overrides), id(later)] = outcome
        return outcomes[0]

    def _vetted(self, outcome: Outcome) -> Outcome:
        outcome.error = "died" if outcome.error == "MemoryError" else outcome.error
        outcome.seconds, outcome.slept = max(0.0, outcome.seconds), 0
        for text in ("kind", "error", "message", "printed"):
            setattr(outcome, text, getattr(outcome, text)[:MAX_TEXT])
        del outcome.frames[2:]
        for frame in outcome.frames:
            cell = re.fullmatch(r"cell (\d{1,5})", frame.file)
            frame.code = self.program.document.line(int(cell[1]), frame.line) if cell else ""
            frame.function = frame.function[:MAX_TEXT]
        return outcome

    def diagnose(
        self, name: str, function: Function, examples: list[Example], helpers: dict[str, Callable]
    ) -> Diagnosis:
        if not self.diagnosing:
            return Diagnosis()
        request = "diagnose", name, function, examples, list(helpers), self.seconds
        try:
            found = self.loader.open().ask(
                Diagnosis,
                *request,
                seconds=self.seconds,
                helpers=helpers,
                max_bytes=MAX_DIAGNOSIS_BYTES,
            )
        except Lost:
            return Diagnosis()
        del found.causes[MAX_CAUSES:]
        for cause in found.causes:
            cause.title = cause.title[:MAX_TEXT]
        return found
