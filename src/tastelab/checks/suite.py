"""Judges one answer on its cases. Each Otter test case is one call of `Suite.check`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from . import feedback
from .answers import Answers
from .calls import Outcome
from .cases import Case, Example, Function
from .feedback import Verdict
from .figures import judge_figures


class Suite:
    def __init__(
        self,
        *,
        function: dict[str, Any],
        cases: list[dict[str, Any]],
        sections: dict[str, list[list[dict[str, Any]]]],
        seconds: float,
        helpers: dict[str, str],
    ) -> None:
        """Take the content of one file in cases/.

        sections: for each section, the examples that it adds to each case from its own data.
        helpers: the source of right answers to earlier questions, by name. They are used where the
        student's own are at fault, and the notebook's copy of the file has none.
        """
        self.function = Function(**function)
        self.cases = [Case.load(data) for data in cases]
        self.sections, self.seconds = sections, seconds
        defined: dict[str, Any] = {}
        for source in helpers.values():
            exec(source, defined)
        self.helpers = {name: defined[name] for name in helpers}
        self._by_section: dict[str, list[Case]] = {}
        self._local: Answers | None = None

    @classmethod
    def load(cls, path: Path) -> "Suite":
        return cls(**json.loads(path.read_bytes()))

    def check(self, number: int, env: dict[str, Any]) -> None:
        """Raise AssertionError, as Otter expects, unless the notebook passes this case."""
        if self._local is None or self._local.env is not env:
            self._local = Answers(env, self.seconds)
        verdict = self.judge(self._local, number)
        if verdict.state != "right":
            raise AssertionError(verdict.message or f"{verdict.function} gives no result.")

    def judge_all(self, answers: Answers, hidden: bool) -> list[Verdict]:
        """Judge the public cases, or the hidden ones."""
        numbers = (n for n, case in enumerate(self.cases) if case.hidden == hidden)
        return [self.judge(answers, number) for number in numbers]

    def cases_for(self, section: Any) -> list[Case]:
        if not isinstance(section, str) or section not in self.sections:
            section = next(iter(self.sections))
        if section not in self._by_section:
            self._by_section[section] = [
                replace(case, examples=case.examples + [Example.load(item) for item in extra])
                for case, extra in zip(self.cases, self.sections[section])
            ]
        return self._by_section[section]

    def judge(self, answers: Answers, number: int) -> Verdict:
        case, function = self.cases_for(answers.section)[number], self.function
        verdict = Verdict(case.function, case.rule, case.hidden, "right")
        survey = answers.survey(case.function)
        if survey.state != "written":
            message = survey.problem or feedback.not_started(case.function, survey.state == "stub")
            verdict.state = "crashed" if survey.state == "broken" else "not started"
            return replace(verdict, message="" if case.hidden else message)
        if function.figures:
            cases = {section: self.cases_for(section)[number] for section in self.sections}
            return judge_figures(answers, function, cases, verdict)

        helpers = {name: self.helpers[name] for name in survey.reads if name in self.helpers}
        later = (c for c in self.cases_for(answers.section)[number:] if c.hidden == case.hidden)
        upcoming = [example.args for other in later for example in _to_run(answers, other)]
        for at, example in enumerate(_to_run(answers, case), 1):
            ahead = upcoming[at:]
            if case.hidden and case.function not in answers.passed:
                # A wrong answer mostly fails a case at its first example, and that ends the case.
                ahead = upcoming[at : len(case.examples)] if at > 1 else []
            outcome, passed = self._try(answers, case, example, helpers, ahead)
            if outcome.changed:
                names = (name for n, name in enumerate(function.params) if n in outcome.changed)
                verdict.changed = " and ".join(f"`{name}`" for name in names)
            if not passed:
                break
        else:
            if not case.hidden:
                answers.passed.add(case.function)
            return verdict

        slow = function.agrees(outcome, example.expected, case.only)
        answers.failures[case.function].append(
            (case.hidden, Outcome(error="slow") if slow else outcome)
        )
        verdict.state = "crashed" if outcome.error else "wrong"
        if survey.blanks:
            untouched = len(survey.blanks) == function.blanks
            verdict.state = "not started" if untouched else "partly done"
            message = feedback.unfilled(case.function, survey.blanks, untouched)
            verdict.message = "" if case.hidden else message
            verdict.causes = feedback.leftover(
                case.function, survey.blanks, untouched or case.hidden
            )
        elif case.hidden:
            verdict.message = feedback.hidden_failure(case, outcome)
        elif outcome.error == "NotImplementedError":
            verdict.state, verdict.message = "not started", f"{case.function} is not started."
        else:
            diagnosis = feedback.stopped(outcome)
            if not answers.out_of_time(case.function):
                needed = {name: helpers[name] for name in helpers if name not in answers.passed}
                diagnosis = answers.diagnose(case.function, function, case.examples, needed)
            verdict.causes = diagnosis.causes
            verdict.message = feedback.public_failure(function, case, example, outcome, diagnosis)
        return verdict

    def _try(
        self,
        answers: Answers,
        case: Case,
        example: Example,
        helpers: dict[str, Any],
        upcoming: list[list[Any]],
    ) -> tuple[Outcome, bool]:
        """Call the answer with the student's own helpers and, if that fails, with right ones."""
        name, function = case.function, self.function
        attempts = [{}, helpers] if helpers else [{}]
        if any(map(answers.out_of_time, helpers)):
            attempts = [helpers]
        for overrides in attempts:
            outcome = answers.call(name, example.args, overrides, upcoming)
            if function.agrees(outcome, example.expected, case.only):
                if example.cpu and outcome.seconds > example.cpu:
                    # The first call may have paid for an import.
                    outcome.seconds = answers.call(name, example.args, overrides).seconds
                if not example.cpu or outcome.seconds <= example.cpu:
                    return outcome, True
        return outcome, False


def _to_run(answers: Answers, case: Case) -> list[Example]:
    skimmed = answers.skims and not case.hidden
    return [example for example in case.examples if example.shown or not skimmed]
