"""What is handed back to one student, and how the console names those who are left out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from tastelab.gradebook.exports import Submission
from tastelab.gradebook.people import Person

_UNSETTLED = "until the group's grades are settled"


@dataclass(frozen=True, eq=False)
class Mark:
    person: Person
    submissions: list[Submission]  # The one that counts comes first.
    total: float | None
    max_total: float
    excused: bool = False
    held: str = ""  # Why it must stay out of the import files. Empty once that is settled.
    page: bytes = b""  # The feedback page that counts for this student.

    def __str__(self) -> str:
        return str(self.person) or f"whoever handed in {self.submissions[0].key}"

    def on(self, platform: str) -> list[Submission]:
        return [submission for submission in self.submissions if submission.platform == platform]

    def out_of(self, points: float) -> float:
        """Return the total as a score out of `points`, or unchanged if either maximum is 0."""
        scale = points / self.max_total if points and self.max_total else 1
        return round((self.total or 0) * scale, 2)

    @property
    def is_pending(self) -> bool:
        """Whether the feedback may still change, because of a doubt or a fault of the grader's."""
        return bool(self.held) or any(one.result.status == "error" for one in self.submissions[:1])

    @property
    def obstacle(self) -> str:
        """Why no platform can be given this grade, or "" if one can."""
        if self.held:
            return f"until this is settled: {self.held}"
        if self.total is None and not self.excused:
            return "with no score" if self.submissions else "with nothing handed in"
        return ""


def by_submission(marks: Iterable[Mark], platform: str) -> dict[Submission, list[Mark]]:
    """Return each of the platform's submissions with the marks of everyone in it."""
    found = defaultdict(list)
    for mark in marks:
        for submission in mark.on(platform):
            found[submission].append(mark)
    return found


def shared_page(submission: Submission, marks: Sequence[Mark], pages: Mapping[str, bytes]) -> bytes:
    """Return a page that the whole group may see, or b"" while any of their marks is pending."""
    if any(mark.is_pending for mark in marks):
        return b""
    own = {mark.page for mark in marks}
    return own.pop() if len(own) == 1 else pages.get(submission.key, b"")


def unreached(
    marks: Iterable[Mark], reached: set[Mark], waiting: set[Mark], otherwise: str
) -> dict[Mark, str]:
    """Return why each student who has feedback gets none. `waiting` share a file that is held."""
    return {
        mark: _UNSETTLED if mark.is_pending or mark in waiting else otherwise
        for mark in marks
        if mark.submissions and mark not in reached
    }


def left_out(file: str, reasons: Mapping[Mark, str]) -> list[str]:
    """Return the console's lines that name everyone who is not in a file, with the reason."""
    names = defaultdict(list)
    for mark, reason in reasons.items():
        names[reason].append(_printable(str(mark)))
    lines = [f"  {'; '.join(own)}, {_printable(reason)}" for reason, own in names.items()]
    return [f"Left out of {file} ({len(reasons)}):", *lines] if lines else []


def scaling_note(file: str, marks: Iterable[Mark], points: float) -> list[str]:
    """Return a line that says from which maximum totals the scores were scaled, if any were."""
    maxima = sorted({mark.max_total for mark in marks if mark.total is not None} - {points, 0})
    listed = " or ".join(f"{maximum:g}" for maximum in maxima)
    return [f"In {file}, totals out of {listed} are scaled to {points:g}."] * bool(
        points and maxima
    )


def _printable(text: str) -> str:
    """Remove control characters, with which a typed name could change what a terminal shows."""
    return "".join(character if character.isprintable() else " " for character in text)
