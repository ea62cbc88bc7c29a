"""Judges one question's cases. Each Otter test case is one call of `Suite.check`."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from . import feedback
from .answers import KEY, Answers
from .calls import Outcome
from .cases import Case, Example, Function
from .diagnosis import diagnose
from .feedback import Verdict
from .findings import judge_findings


class Suite:
    def __init__(
        self,
        *,
        functions: dict[str, dict[str, Any]],
        cases: list[dict[str, Any]],
        sections: dict[str, str],
        seconds: float,
        helpers: Sequence[Callable] = (),
    ) -> None:
        """
        sections: JSON, by section, of the examples that each case draws from that section's data.
        helpers: right answers to earlier questions, to use where the student's own are at fault.
        """
        self.functions = {name: Function(**data) for name, data in functions.items()}
        self.cases = [Case.load(data) for data in cases]
        self.sections, self.seconds = sections, seconds
        self.helpers = {helper.__name__: helper for helper in helpers}
        self._by_section: dict[str, list[Case]] = {}
        self._local: Answers | None = None

    def check(self, number: int, env: dict[str, Any]) -> None:
        student = env.get(KEY) or self._student(env)
        verdict = self._judge(student, number)
        student.verdicts.append(verdict)
        if verdict.state != "right":
            raise AssertionError(verdict.message or f"{verdict.function} gives no result.")

    def cases_for(self, section: Any) -> list[Case]:
        if not isinstance(section, str) or section not in self.sections:
            section = next(iter(self.sections))
        if section not in self._by_section:
            self._by_section[section] = [
                replace(case, examples=case.examples + [Example.load(item) for item in extra])
                for case, extra in zip(self.cases, json.loads(self.sections[section]))
            ]
        return self._by_section[section]

    def _student(self, env: dict[str, Any]) -> Answers:
        if self._local is None or self._local.env is not env:
            self._local = Answers(env, self.seconds)
        return self._local

    def _judge(self, student: Answers, number: int) -> Verdict:
        case = self.cases_for(student.section)[number]
        verdict = Verdict(case.function, case.rule, case.hidden, "right")
        survey = student.survey(case.function)
        if survey.state != "written":
            message = survey.problem or feedback.not_started(case.function, survey.state == "stub")
            verdict.state = "crashed" if survey.state == "broken" else "not started"
            return replace(verdict, message="" if case.hidden else message)
        if case.function == "findings":
            known = [student.section] if str(student.section) in self.sections else self.sections
            candidates = [self.cases_for(section)[number] for section in known]
            return judge_findings(student, candidates, verdict)

        function, trials, failure = self.functions[case.function], [], None
        for example in case.examples:
            outcome, passed = self._try(student, case, example)
            trials.append((example, outcome))
            if outcome.changed:
                names = (name for n, name in enumerate(function.params) if n in outcome.changed)
                verdict.changed = " and ".join(f"`{name}`" for name in names)
            if not passed and failure is None:
                failure = example, outcome
                if case.hidden:
                    break
        if failure is None:
            return verdict

        example, outcome = failure
        verdict.state = "crashed" if outcome.error else "wrong"
        if case.hidden:
            verdict.message = feedback.hidden_failure(case, outcome)
        elif outcome.error == "NotImplementedError":
            verdict.state, verdict.message = "not started", f"{case.function} is not started."
        else:
            verdict.message = feedback.public_failure(function, case, example, outcome)
            verdict.mistake, why = diagnose(student, function, case, trials, failure)
            if verdict.mistake:
                verdict.message += (
                    f"\n\nYour results match a known mistake.\n{verdict.mistake}. {why}"
                )
        return verdict

    def _try(self, student: Answers, case: Case, example: Example) -> tuple[Outcome, bool]:
        """With the student's own helpers first and then, if that fails, with right ones."""
        name, function = case.function, self.functions[case.function]
        helpers = {
            key: self.helpers[key] for key in student.survey(name).reads if key in self.helpers
        }
        attempts = [{}, helpers] if helpers else [{}]
        if any(map(student.out_of_time, helpers)):
            attempts = [helpers]
        for overrides in attempts:
            outcome = student.call(name, example.args, overrides)
            if function.agrees(outcome, example.expected, case.only):
                if example.cpu and outcome.seconds > example.cpu:
                    # The first call may have paid for an import.
                    outcome.seconds = student.call(name, example.args, overrides).seconds
                if not example.cpu or outcome.seconds <= example.cpu:
                    return outcome, True
        return outcome, False
