"""The notebook's `grader`: runs the public cases, and says what stands in an answer's way."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from types import FunctionType
from typing import Any

from tastelab.checks import Suite
from tastelab.checks.answers import Answers
from tastelab.checks.causes import Diagnosis
from tastelab.checks.feedback import Verdict, summarise
from tastelab.student.hand_in import hand_in_check
from tastelab.student.history import CellRun, History
from tastelab.student.results import CELL_FAILED, NOT_RUN, Check, Notice, briefly, stoppable

RUN_ABOVE = (
    "Nothing is lost: a restart makes Python forget, but your code is still in its cells. "
    "Run all cells from the top."
)


class UndiagnosedAnswers(Answers):
    """Answers that are judged without the search for a cause, where nobody would read one."""

    def diagnose(self, *args: Any, **kwargs: Any) -> Diagnosis:
        return Diagnosis()


@dataclass
class Standing:
    """How one answer did on its public cases."""

    verdict: Verdict
    uses: list[Any]  # What the answer's names stood for when it was judged.
    obstacle: str = ""  # A state to show in place of the verdict's, such as "waiting for q4".


class Grader:
    """Checks here go unrecorded, so stock Otter scores each answer as it stands at the end."""

    def __init__(self, cases: Path, env: dict[str, Any], outline: dict[str, Any]) -> None:
        self.env, self.outline, self.questions = env, outline, outline["questions"]
        self.owner = {a: name for name, q in self.questions.items() for a in q["answers"]}
        self._suites = {name: Suite.load(cases / f"{name}.json") for name in self.owner}
        self._history = History.of(env)
        self._standings: dict[str, Standing] = {}

    @stoppable()
    def check(self, question: str) -> Check:
        """Run the public cases of a question, such as "q2", or of one function, by its name."""
        name = str(getattr(question, "__name__", question)).strip()
        name = name if name in self.owner else name.lower()
        if name not in self.questions and name not in self.owner:
            words = (
                f"There is no check for {name!r}. Choose from {', '.join(self.questions)}, "
                "or give the name of a function that one of them asks for."
            )
            raise briefly(ValueError(words), words)
        answers = self.questions[name]["answers"] if name in self.questions else [name]
        for answer in answers:
            self._judge(answer, Answers)
        check = self._summary(name, answers)
        if check.passed_all and (failed := self._history.just_failed()):
            text = (
                f"{failed.failure} If your answer needs that cell, fix it and run it again. "
                "If not, run this check again."
            )
            return Check.of(name, "not checked, since the last cell failed", text, [])
        return check

    @stoppable()
    def check_all(self) -> Notice:
        """Show every question at a glance, and whether the notebook is ready to hand in."""
        for answer in self.owner:
            self._judge(answer, UndiagnosedAnswers)
        checks = {name: self._summary(name, q["answers"]) for name, q in self.questions.items()}
        return hand_in_check(checks, self.outline, self.env, self._history)

    def verdict(self, answer: str) -> Verdict:
        """Return the answer's latest verdict. It is judged again if anything it uses is new."""
        standing, uses = self._standings.get(answer), self.uses(answer)
        if standing is None or not are_same(standing.uses, uses):
            standing = self._judge(answer, UndiagnosedAnswers)
        return standing.verdict

    @property
    def changes_arguments(self) -> set[str]:
        """The answers that altered an argument when they were last judged."""
        return {name for name, standing in self._standings.items() if standing.verdict.changed}

    def uses(self, answer: str) -> list[Any]:
        """Return the answer itself, and the notebook's variables that it may read."""
        return [self.env.get(name) for name in (answer, *self._reads(answer))]

    @contextmanager
    def nothing_displayed(self) -> Iterator[None]:
        """Drop what a leftover `display` or `plt.show` would add to the cell on every call."""
        publisher = getattr(self._history.shell, "display_pub", None)
        if publisher is None or "publish" in vars(publisher):
            yield
            return
        publisher.publish = lambda *args, **kwargs: None
        try:
            yield
        finally:
            del publisher.publish

    def _reads(self, answer: str) -> list[str]:
        return Answers(self.env, 0).survey(answer).reads

    def _judge(self, answer: str, kind: type[Answers]) -> Standing:
        obstacle, words = self._obstacle(answer)
        # With a helper at fault, a search for the cause could only blame the wrong line.
        answers = (UndiagnosedAnswers if obstacle else kind)(self.env, self.outline["seconds"])
        with self.nothing_displayed():
            verdicts = self._suites[answer].judge_all(answers, hidden=False)
        verdict = next((v for v in verdicts if v.state != "right"), verdicts[0])
        if verdict.state == "right":
            obstacle = ""
        elif obstacle == NOT_RUN:
            verdict = replace(verdict, message=words)
        elif verdict.state in ("not started", "partly done"):
            verdict = replace(verdict, message=f"{verdict.message}\n{words}".strip())
            obstacle = ""
        elif obstacle:
            verdict = replace(verdict, message=words, causes=[])
        self._standings[answer] = standing = Standing(verdict, self.uses(answer), obstacle)
        return standing

    def _obstacle(self, answer: str) -> tuple[str, str]:
        """Return a state and its words, if the answer may fail for a reason outside its code."""
        if answer not in self.env:
            again = f"If its cell has been run, check that the name in it is still {answer}."
            return NOT_RUN, f"{answer} is not defined yet. {RUN_ABOVE} {again}"
        order, reads = list(self.owner), self._reads(answer)
        earlier = [name for name in order[: order.index(answer)] if name in reads]
        for helper in (*earlier, *(name for name in self.outline["given"] if name in reads)):
            if helper not in self.env:
                words = f"{answer} calls {helper}, whose cell has not been run. {RUN_ABOVE}"
                return "needs the cells above to be run", words
        for helper in earlier:
            if self.verdict(helper).state != "right":
                owner = self.owner[helper]
                first = helper if owner == self.owner[answer] else owner
                words = f"{answer} calls {helper}, which does not pass its check yet. "
                words += f"Finish {first} first."
                if helper in self.questions[self.owner[answer]]["helpers"]:
                    words += f"\nFor your mark, {answer} is scored as if {helper} were right."
                return f"waiting for {first}", words
        return "", ""

    def _summary(self, name: str, answers: list[str]) -> Check:
        """Put the answers' latest verdicts together, unless a cell of theirs has failed."""
        standings = [self._standings[answer] for answer in answers]
        verdicts = [standing.verdict for standing in standings]
        state, text = summarise(verdicts)
        causes = [f"{c.title}. {c.text}" for verdict in verdicts for c in verdict.causes]
        if failed := self._failed_cell(answers):
            words = f"{failed.failure} Fix it and run it again, then run this check."
            if state == "right" or failed.line or any(a not in self.env for a in answers):
                return Check.of(name, CELL_FAILED, words, [])
            text = f"{words} What follows is about the code that Python holds now.\n\n{text}"
            return Check.of(name, CELL_FAILED, text, causes)
        failing = [standing for standing in standings if standing.verdict.state != "right"]
        obstacles = [standing.obstacle for standing in failing]
        if obstacles and all(obstacles):
            return Check.of(name, obstacles[0], text, causes)
        return Check.of(name, state, text, causes)

    def _failed_cell(self, answers: list[str]) -> CellRun | None:
        """Return the failed cell of one of these answers, or of a helper of the group's own."""
        reads = (n for answer in answers for n in self._reads(answer) if n not in self.owner)
        helpers = [name for name in reads if isinstance(self.env.get(name), FunctionType)]
        return self._history.failed_to_define([*answers, *helpers])


def are_same(old: list[Any], new: list[Any]) -> bool:
    """Return whether two lists hold the very same objects."""
    return list(map(id, old)) == list(map(id, new))
