"""One row of the gradebook: a student, the work that counts for them, and what it earns."""

from dataclasses import dataclass, field

from tastelab.autograder.outline import Plan, Prompt, Question
from tastelab.autograder.results import QuestionResult
from tastelab.gradebook.decisions import Decision
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.identity import Claim
from tastelab.gradebook.people import Person

STATUSES = ("graded", "unreadable", "missing", "error", "excused")


@dataclass(eq=False)
class Registrant:
    """What is known of a student before any score is worked out."""

    person: Person  # It is empty for a submission that names nobody.
    submissions: list[Submission]  # The earliest first.
    claims: list[Claim] = field(default_factory=list)
    on_roster: bool = False
    section: str = ""  # The one section of this course that the roster puts them in.
    flags: list[str] = field(default_factory=list)
    may_have: float = 0  # The best score of any unmatched work that could be theirs.
    suggested: list[Person] = field(default_factory=list)  # By a nameless upload's file name.
    ref: str = ""  # How the `student` column of decisions.csv names them.


@dataclass(slots=True)
class QuestionScore:
    question: Question
    result: QuestionResult
    submission: Submission
    points: float  # Before any late penalty.
    days_late: int = 0
    decided: bool = False


@dataclass(slots=True)
class WrittenAnswer:
    number: str
    prompt: Prompt
    text: str
    submission: Submission
    thin: bool  # It is too slight to count until someone has marked it.
    days_late: int = 0
    mark: float | None = None  # From 0 to 1, if staff gave one.

    @property
    def credit(self) -> float:
        return float(not self.thin) if self.mark is None else self.mark


@dataclass(eq=False)
class Row:
    registrant: Registrant
    plan: Plan
    counted: list[Submission] = field(default_factory=list)  # Several only if homework merges.
    superseded: list[Submission] = field(default_factory=list)
    status: str = "missing"
    scores: dict[str, QuestionScore] = field(default_factory=dict)  # By Question.folder.
    answers: dict[str, WrittenAnswer] = field(default_factory=dict)  # By Prompt.key.
    participation: float = 0  # In prompts.
    participation_points: float = 0
    days_late: int = 0
    late_penalty: float = 0
    total: float | None = None  # After policy and decisions. Only a graded row has one.
    total_decided: bool = False
    max_total: float = 0
    comments: list[str] = field(default_factory=list)  # From staff, for the student.
    decisions: list[tuple[str, Decision]] = field(default_factory=list)  # Each with its subject.
    stale: list[Decision] = field(default_factory=list)  # The work has changed since.
    flags: list[str] = field(default_factory=list)  # Why a person should look, until one has.
    held: list[str] = field(default_factory=list)  # The flags that keep it out of import files.
    # The held flags that are about a decision. They may quote it, and only changing it ends them.
    disputes: list[str] = field(default_factory=list)
    settled: list[str] = field(default_factory=list)  # The flags that staff found to be fine.

    @property
    def person(self) -> Person:
        return self.registrant.person

    @property
    def submission(self) -> Submission | None:
        return self.counted[0] if self.counted else None

    @property
    def section(self) -> str:
        used = self.submission.result.section if self.submission else ""
        return used or self.registrant.section or self.person.section

    @property
    def excused(self) -> bool:
        return self.status == "excused"

    @property
    def required_prompts(self) -> list[Prompt]:
        return [prompt for prompt in self.plan.prompts.values() if prompt.when in ("class", "home")]

    @property
    def decisions_but_marks(self) -> list[tuple[str, Decision]]:
        return [(item, one) for item, one in self.decisions if not item.startswith("prompt ")]

    def hold(self, flag: str) -> None:
        self.flags.append(flag)
        self.held.append(flag)


def outcome(submission: Submission) -> str:
    """Return a submission in a few words, such as "a.ipynb (7.5, late)"."""
    result = submission.result
    score = f"{result.total:g}" if result.status == "graded" else result.status
    return f"{submission.key} ({score}{', late' if submission.late else ''})"
