"""A student's answers, as the tests see them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from . import calls
from .calls import Outcome, Survey
from .cases import Example, Function
from .diagnosis import Diagnosis, diagnose


class Answers:
    """Answers that live in this process. The autograder's subclass keeps them in another."""

    def __init__(self, env: dict[str, Any], seconds: float) -> None:
        self.env, self.seconds = env, seconds
        self.section = env.get("SECTION")
        # The results that a notebook from another build showed its group, if it is one.
        self.stored: dict[str, Any] | None = None
        # Each answer's failed calls, with whether the case was hidden.
        self.failures: dict[str, list[tuple[bool, Outcome]]] = defaultdict(list)
        self.passed: set[str] = set()  # The answers that have passed their public case.
        # Whether a public case stops after the examples that it can show. The others repeat the
        # hidden rules, so a grader needs them only for an answer that loses marks.
        self.skims = False
        self._surveys: dict[str, Survey] = {}
        self._spent: dict[tuple[str, bool], float] = defaultdict(float)
        self._fatal: dict[tuple[str, bool], Outcome] = {}

    def survey(self, name: str) -> Survey:
        if name not in self._surveys:
            self._surveys[name] = self._survey(name)
        return self._surveys[name]

    def out_of_time(self, name: str) -> bool:
        return (name, False) in self._fatal

    def call(
        self,
        name: str,
        args: list[Any],
        overrides: dict[str, Any],
        upcoming: Sequence[list[Any]] = (),
    ) -> Outcome:
        """Call an answer. `upcoming` holds the arguments of the calls that are likely to follow.

        All calls of one function share one allowance of time, so a hang is waited for once.
        """
        account = name, bool(overrides)
        if account in self._fatal:
            return self._fatal[account]
        outcome = self._call(name, args, overrides, self.seconds - self._spent[account], upcoming)
        self._spent[account] += outcome.seconds + outcome.slept
        if outcome.error in ("timeout", "died"):
            self._fatal[account] = outcome
        elif self._spent[account] >= self.seconds:
            self._fatal[account] = Outcome(error="timeout")
        return outcome

    def diagnose(
        self, name: str, function: Function, examples: list[Example], helpers: dict[str, Callable]
    ) -> Diagnosis:
        """Look for the cause of a failure on these public examples, where the answer lives."""
        return diagnose(self.env, name, function, examples, helpers, self.seconds)

    def _survey(self, name: str) -> Survey:
        return calls.survey(self.env, name)

    def _call(
        self,
        name: str,
        args: list[Any],
        overrides: dict[str, Any],
        seconds: float,
        upcoming: Sequence[list[Any]],
    ) -> Outcome:
        return calls.call(self.env, name, args, overrides, seconds)
