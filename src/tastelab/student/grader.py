"""The notebook's `grader`: runs the public Otter tests and shows their feedback."""

import re
from dataclasses import dataclass
from html import escape
from pathlib import Path
from types import FunctionType
from typing import Any

from tastelab.checks import Suite
from tastelab.checks.answers import Answers
from tastelab.checks.feedback import Verdict, summarise
from tastelab.checks.markup import as_html

# Blue and orange stay apart under colour blindness, and the words say the same.
COLOURS = {"right": "#2a8fd4", "wrong": "#d55e00", "crashed": "#d55e00"}
MARKS = {"right": "✓", "wrong": "✗", "crashed": "✗"}


def _box(state: str, headline: str, text: str) -> str:
    return (
        f'<div style="border-left: 5px solid {COLOURS.get(state, "#999")}; padding: 2px 12px">'
        f"<strong>{escape(headline)}</strong>{as_html(text)}</div>"
    )


@dataclass(repr=False)
class Check:
    """The result of one question's public cases."""

    name: str
    verdicts: list[Verdict]
    state: str
    text: str

    @property
    def passed_all(self) -> bool:
        return self.state == "right"

    @property
    def diagnosis(self) -> list[str]:
        """What the check established: each named cause or located line."""
        return [f"{c.title}. {c.text}" for verdict in self.verdicts for c in verdict.causes]

    @property
    def headline(self) -> str:
        return f"{MARKS.get(self.state, '○')} {self.name}: {self.state}"

    def __repr__(self) -> str:
        return f"{self.headline}\n{self.text}"

    def _repr_html_(self) -> str:
        return _box(self.state, self.headline, self.text)


class Progress:
    def __init__(self, checks: list[Check], questions: dict[str, Any], group: object) -> None:
        required = [check for check in checks if questions[check.name]["when"] == "class"]
        n_right = sum(check.passed_all for check in required)
        self.passed_all = n_right == len(required)
        self.headline = f"{n_right} of {len(required)} questions pass their public checks"
        lines = [
            f"{check.headline:<22}{questions[check.name]['title']}"
            for check in checks
            if check in required or check.state != "not started"
        ]
        if not str(group or "").strip():
            lines += ["", "Nobody is named in the group cell at the top. Fill it in and run it."]
        elif not re.search(r"[\d@]", str(group)):
            lines += ["", "Add each person's student ID or email to the group cell at the top."]
        self.text = "\n".join(lines)

    def __repr__(self) -> str:
        return f"{self.headline}\n{self.text}"

    def _repr_html_(self) -> str:
        return _box("right" if self.passed_all else "", self.headline, self.text)


class Grader:
    """Checks here go unrecorded, so stock Otter scores each answer as it stands at the end."""

    def __init__(self, tests: Path, env: dict[str, Any], outline: dict[str, Any]) -> None:
        self.tests, self.env = tests, env
        self.questions, self.seconds = outline["questions"], outline["seconds"]
        self.owner = {a: name for name, q in self.questions.items() for a in q["answers"]}
        self._latest: dict[str, tuple[list[Any], Check]] = {}

    def check(self, question: str) -> Check:
        """Run one question's public tests, such as `grader.check("q2")`."""
        if question not in self.questions:
            raise ValueError(f"There is no {question!r}. Choose from {', '.join(self.questions)}.")
        student = Answers(self.env, self.seconds)
        paths = (self.tests / f"{name}.json" for name in self.questions[question]["answers"])
        verdicts = [v for path in paths for v in Suite.load(path).judge_all(student, False)]
        check, blocked = Check(question, verdicts, "", ""), ""
        for verdict in check.verdicts:
            for helper in self.questions[question]["helpers"]:
                uses = helper in student.survey(verdict.function).reads
                if verdict.state != "right" and uses and self._verdict(helper).state != "right":
                    blocked = f"waiting for {self.owner[helper]}"
                    verdict.message = (
                        f"{verdict.function} calls {helper}, which does not pass its check yet. "
                        f"Mend {self.owner[helper]} first.\nFor your mark, {verdict.function} is "
                        f"scored as if {helper} were right."
                    )
        state, check.text = summarise(check.verdicts)
        check.state = blocked or state
        self._latest[question] = self._functions(question), check
        return check

    def check_all(self) -> Progress:
        """Every question at a glance."""
        checks = [self.check(question) for question in self.questions]
        return Progress(checks, self.questions, self.env.get("group"))

    def works(self, function: str) -> bool:
        """Whether it is safe to run on the notebook's data: right, and leaving that data alone."""
        verdict = self._verdict(function)
        return verdict.state == "right" and not verdict.changed

    def _verdict(self, function: str) -> Verdict:
        question = self.owner[function]
        functions, check = self._latest.get(question, (None, None))
        if check is None or functions != self._functions(question):
            check = self.check(question)
        return next(verdict for verdict in check.verdicts if verdict.function == function)

    def _functions(self, question: str) -> list[Any]:
        """The notebook's functions that this question may use. A check stands until one changes."""
        student, answers = Answers(self.env, self.seconds), self.questions[question]["answers"]
        names = answers + [name for answer in answers for name in student.survey(answer).reads]
        return [self.env[name] for name in names if isinstance(self.env.get(name), FunctionType)]
