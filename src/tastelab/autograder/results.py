"""What grading one submission gives."""

from typing import Literal

from msgspec import Struct

from tastelab.checks.feedback import State
from tastelab.checks.group import Member


class QuestionResult(Struct):
    name: str
    score: float
    max_score: float
    state: State
    feedback: str  # Plain text for the student; its indentation matters.
    mistakes: list[str] = []  # Titles of the known mistakes that the results match.
    flags: list[str] = []  # For staff. The result's own flags repeat them.
    code: str = ""  # The student's cells that define its answers.


class Result(Struct):
    status: Literal["graded", "unreadable", "error"]
    reason: str = ""  # Why there is no score, and what to do about it.
    file: str = ""  # The file that was graded, within the upload.
    section: str = ""  # Empty if the notebook does not say.
    plan: str = ""  # The name of the plan that it was graded by.
    group: str = ""  # The group cell as it was typed.
    members: list[Member] = []
    questions: list[QuestionResult] = []
    answers: dict[str, str] = {}  # By prompt number; unanswered prompts are absent.
    notes: list[str] = []  # For the student: what was skipped or repaired.
    flags: list[str] = []  # For staff: why a person should look.

    @property
    def total(self) -> float:
        return round(sum(question.score for question in self.questions), 4)
