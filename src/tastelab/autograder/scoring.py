"""Scores a submission's answers on the cases of a built grader folder."""

from collections.abc import Mapping, Sequence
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
        verdicts = self.judge(answers, [name for q in questions for name in q.answers])
        return [question_result(question, verdicts) for question in questions]

    def judge(
        self, answers: Answers, names: Sequence[str], hidden: bool = True
    ) -> dict[str, list[Verdict]]:
        """Return each answer's verdicts on its public cases, and then on its hidden ones."""
        # Public cases show what a function prints, so all of them run before any hidden input.
        verdicts = {name: self.suites[name].judge_all(answers, False) for name in names}
        for name in names if hidden else ():
            verdicts[name] += self.suites[name].judge_all(answers, True)
        return verdicts


def question_result(question: Question, by_answer: Mapping[str, list[Verdict]]) -> QuestionResult:
    verdicts = [verdict for name in question.answers for verdict in by_answer[name]]
    passed = [verdict.state == "right" for verdict in verdicts if verdict.hidden]
    flags = [verdict.flag for verdict in verdicts if verdict.flag]
    for name in question.answers:
        failed = [verdict for verdict in by_answer[name] if verdict.state != "right"]
        if failed and all(verdict.hidden for verdict in failed):
            flags.append(f"{name} passes the notebook's check but fails a hidden case.")
    return QuestionResult(
        question.name,
        round(question.points * sum(passed) / len(passed), 4),
        question.points,
        *summarise(verdicts),
        mistakes=list(dict.fromkeys(c.title for verdict in verdicts for c in verdict.causes)),
        flags=list(dict.fromkeys(flags)),
    )
