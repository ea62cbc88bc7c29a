"""Scores a submission's answers on the cases of a built grader folder."""

from pathlib import Path

from tastelab.autograder.outline import Plan, Question, read_outline
from tastelab.autograder.results import QuestionResult
from tastelab.checks import Suite
from tastelab.checks.answers import Answers
from tastelab.checks.feedback import Verdict, summarise


class Scorer:
    """Runs the suites that the Otter test files run, and shares out the points as Otter does."""

    def __init__(self, grader: Path) -> None:
        self.outline = read_outline(grader)
        self.suites = {path.stem: Suite.load(path) for path in (grader / "cases").glob("*.json")}

    def score(self, answers: Answers, plan: Plan, only: str = "") -> list[QuestionResult]:
        """Return the result of each of the plan's questions, or of `only` that one."""
        questions = [question for question in plan.questions if only in ("", question.name)]
        verdicts: dict[str, list[Verdict]] = {question.name: [] for question in questions}
        # Public cases show what a function prints, so all of them run before any hidden input.
        for hidden in (False, True):
            for question in questions:
                for name in question.answers:
                    verdicts[question.name] += self.suites[name].judge_all(answers, hidden)
        return [_result(question, verdicts[question.name]) for question in questions]


def _result(question: Question, verdicts: list[Verdict]) -> QuestionResult:
    passed = [verdict.state == "right" for verdict in verdicts if verdict.hidden]
    return QuestionResult(
        question.name,
        round(question.points * sum(passed) / len(passed), 4),
        question.points,
        *summarise(verdicts),
        mistakes=list(dict.fromkeys(c.title for verdict in verdicts for c in verdict.causes)),
        flags=list(dict.fromkeys(verdict.flag for verdict in verdicts if verdict.flag)),
    )
