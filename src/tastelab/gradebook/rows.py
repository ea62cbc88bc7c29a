"""The gradebook's rows: which submission counts for each student, and why to look at it."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePath

from tastelab.autograder.outline import Outline
from tastelab.autograder.results import Result
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.identity import Claim, identify
from tastelab.gradebook.people import Directory, Person, Student
from tastelab.gradebook.roster import sections_in

MAX_GROUP = 3


@dataclass
class Row:
    person: Person
    submission: Submission | None = None  # The one that counts.
    section: str = ""
    superseded: list[Submission] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    unsettled: bool = False  # Better work may be theirs, so this score is not to be imported.

    @property
    def status(self) -> str:
        return self.submission.result.status if self.submission else "missing"

    @property
    def graded(self) -> Result | None:
        return self.submission.result if self.submission and self.status == "graded" else None

    @property
    def for_canvas(self) -> Result | None:
        return self.graded if self.person.canvas_id and not self.unsettled else None


def make_rows(submissions: list[Submission], people: list[Person], outline: Outline) -> list[Row]:
    roster = Directory(people)
    claims = identify(submissions, roster)
    groups: defaultdict[Submission, set[Student]] = defaultdict(set)
    for student, own in claims.items():
        for claim in own:
            groups[claim.submission].add(student)
    order = {submission: n for n, submission in enumerate(submissions)}
    sections = {text: sections_in(text, outline.sections) for text in {p.section for p in people}}
    sections_match = any(sections.values())

    rows = []
    for student, own in claims.items():
        listed = student.person.section
        enrolled = sections.get(listed, [])
        row = Row(student.person, section=enrolled[0] if len(enrolled) == 1 else listed)
        if own:
            ranked = sorted(own, key=lambda c: (*_rank(c), order[c.submission]), reverse=True)
            counted, *row.superseded = dict.fromkeys(claim.submission for claim in ranked)
            row.submission, used = counted, counted.result.section
            row.section = used or row.section
            row.unsettled = student.may_have > counted.result.total
            row.flags = _problems(counted) + _membership(counted, own, groups)
            row.flags += _rivals(counted, row.superseded, groups)
            if sections_match and listed and used and used not in enrolled:
                row.flags.append(
                    f"Wrong section: the notebook is {used}'s; the roster says {listed}."
                )
        doubts = [claim.doubt for claim in own if claim.doubt]
        row.flags = list(dict.fromkeys(row.flags + doubts + student.flags))
        rows.append(row)
    rows.sort(key=lambda row: (row.person.words[-1:], row.person.words, str(row.person)))
    return rows + [_nameless(s, roster) for s in submissions if not groups[s]]


def outcome(submission: Submission) -> str:
    """A submission in a few words, such as "a.ipynb (7.5, late)"."""
    result = submission.result
    score = f"{result.total:g}" if result.status == "graded" else result.status
    return f"{submission.key} ({score}{', late' if submission.late else ''})"


def _rank(claim: Claim) -> tuple[float, ...]:
    """The highest score counts, so being named in a poor notebook costs nothing.

    Work that the grader failed on may be the best, and a zero never replaces an unreadable upload.
    """
    result, late = claim.submission.result, claim.submission.late
    failed, unread = result.status == "error", result.status == "unreadable"
    return failed, result.total, unread, not late, len(result.answers), claim.uploaded


def _problems(submission: Submission) -> list[str]:
    result = submission.result
    failure = [] if result.status == "graded" else [f"{result.status.title()}: {result.reason}"]
    return failure + result.flags + submission.flags + ["Late."] * submission.late


def _membership(
    counted: Submission, claims: list[Claim], groups: dict[Submission, set[Student]]
) -> list[str]:
    own, flags = [claim for claim in claims if claim.submission is counted], []
    if counted.result.members and not any(claim.typed for claim in own):
        flags.append(f"On the {counted.platform} submission, but not in its group cell.")
    if counted.platform == "Gradescope" and not any(claim.uploaded for claim in own):
        flags.append("In the group cell, but not on the Gradescope submission.")
    if len(groups[counted]) > MAX_GROUP:
        flags.append(f"A group of {len(groups[counted])}.")
    return flags


def _rivals(
    counted: Submission, superseded: list[Submission], groups: dict[Submission, set[Student]]
) -> list[str]:
    """A group's own resubmission needs nobody's attention. Anything else does."""
    flags = []
    for other in superseded:
        if other.result.status != "graded":
            flags.append(f"Also handed in {outcome(other)}.")
        elif groups[other] != groups[counted]:
            flags.append(f"Conflict: also in {outcome(other)}, with a different group.")
        elif counted.late and not other.late:
            flags.append(f"On time: {outcome(other)}.")
    return flags


def _nameless(submission: Submission, roster: Directory) -> Row:
    stem = PurePath(submission.key).stem
    likely = roster.by_key(Person(id=stem, email=stem)) or roster.by_name(Person(stem))
    hint = f" The file's name suggests {likely[0].person}." if len(likely) == 1 else ""
    flags = [*_problems(submission), f"Nobody is named.{hint}"]
    return Row(Person(), submission, submission.result.section, flags=flags)
