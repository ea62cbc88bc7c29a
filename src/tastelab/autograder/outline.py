"""grader/outline.json: all that grading needs to know of a course, apart from its tests."""

from pathlib import Path

import msgspec
from msgspec import Struct

from tastelab.errors import UserError

FORMAT = 1


class Question(Struct):
    name: str
    title: str
    points: float
    answers: list[str]  # The names that the student defines.
    optional: bool = False


class Section(Struct):
    service: str
    edition: str  # A digest of the section's data, which its notebook carries too.


class Limits(Struct, frozen=True):
    seconds: float = 5
    memory_mb: int = 400
    upload_mb: int = 100


class Outline(Struct):
    format: int
    course: str
    questions: list[Question]
    prompts: dict[str, str]  # As worded in the notebook, by prompt number.
    sections: dict[str, Section]
    mistakes: dict[str, str] = {}  # Why each known mistake matters, by title.
    own_statements: list[str] = []  # Digests of the code as it was handed out.
    limits: Limits = Limits()
    visibility: str = "visible"
    settings: str = ""  # The digest of the course.toml that this was built from.

    @property
    def max_total(self) -> float:
        return round(sum(question.points for question in self.questions), 4)


def read_outline(grader: Path) -> Outline:
    path = grader / "outline.json"
    try:
        outline = msgspec.json.decode(path.read_bytes(), type=Outline)
    except OSError:
        raise UserError(
            f"{grader.parent} holds no built grader; run `tastelab build` there, "
            "or name your course's folder with --course"
        ) from None
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is damaged ({error}); run `tastelab build --force`") from None
    if outline.format > FORMAT:
        raise UserError(f"{path} was built by a newer tastelab; upgrade this one")
    return outline
