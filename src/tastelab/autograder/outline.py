"""Describes grader/outline.json: all that grading knows of a course, apart from its cases."""

from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from tastelab.errors import UserError

FORMAT = 2
T = TypeVar("T")
# In class, at home, optional, or for extra credit.
When = Literal["class", "home", "optional", "extra"]


class Question(Struct):
    """A graded question, as one plan sets it."""

    name: str  # Its number in this plan, such as "q2".
    folder: str  # Its name in every plan.
    title: str
    points: float
    answers: list[str]  # The names that the student defines.
    when: When = "class"


class Prompt(Struct):
    """A written prompt, as one plan sets it."""

    key: str  # Its name in every plan.
    text: str  # In Markdown, as is the model answer.
    model_answer: str = ""
    when: When = "class"


class Plan(Struct):
    name: str
    questions: list[Question]
    prompts: dict[str, Prompt]  # By their numbers in this plan.

    @property
    def answers(self) -> list[str]:
        return [name for question in self.questions for name in question.answers]

    @property
    def max_total(self) -> float:
        """The points that a full answer earns without extra credit."""
        return round(sum(q.points for q in self.questions if q.when != "extra"), 4)


class Section(Struct):
    service: str
    edition: str  # A digest of the section's data, which its notebook carries too.
    plan: Plan


class Limits(Struct, frozen=True):
    seconds: float = 5
    memory_mb: int = 400
    upload_mb: int = 100


class Outline(Struct):
    format: int
    course: str
    sections: dict[str, Section]
    plans: dict[str, Plan] = {}  # For notebooks handed out before their section's plan changed.
    mistakes: dict[str, str] = {}  # Why each known mistake matters, by title.
    variables: list[str] = []  # The names that the set-up cell gives to the section's data.
    own_statements: list[str] = []  # Digests of the code as it was handed out.
    limits: Limits = Limits()
    visibility: str = "visible"
    settings: str = ""  # The digest of the course's files that this was built from.

    def plan_of(self, section: str = "", name: str = "") -> Plan:
        """Return the section's plan or, if `name` is another plan of this course, that one.

        The first section stands in for one that is unknown.
        """
        own = self.sections.get(section, next(iter(self.sections.values()))).plan
        return own if name == own.name else self.plans.get(name, own)


class _Stamp(Struct):
    format: int


def read_format(grader: Path) -> int:
    """Return the format in which this grader folder was built."""
    return _read(grader, _Stamp).format


def read_outline(grader: Path) -> Outline:
    if (found := read_format(grader)) != FORMAT:
        fix = "upgrade tastelab" if found > FORMAT else "run `tastelab build`"
        raise UserError(f"{grader} was built by another version of tastelab; {fix}")
    return _read(grader, Outline)


def _read(grader: Path, kind: type[T]) -> T:
    path = grader / "outline.json"
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except OSError:
        raise UserError(
            f"{grader.parent} holds no built grader; run `tastelab build` there, "
            "or name your course's folder with --course"
        ) from None
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is damaged ({error}); run `tastelab build --force`") from None
