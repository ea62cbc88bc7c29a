"""Writes the file for Canvas's gradebook import, and the zip for "Re-upload submissions"."""

import json
import re
from collections.abc import Mapping, Sequence

from tastelab.archive import pack
from tastelab.errors import UserError
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.headings import bare
from tastelab.gradebook.marks import (
    Mark,
    by_submission,
    left_out,
    scaling_note,
    shared_page,
    unreached,
)
from tastelab.gradebook.roster import Assignment, Roster
from tastelab.gradebook.spreadsheet import as_csv

GRADES, FEEDBACK = "canvas.csv", "canvas-feedback.zip"
TITLE = "Recommender systems activity"
_HEADING = re.compile(r"(?s)(?P<title>.*)\s\((?P<id>\d+)\)")


def choose_assignment(roster: Roster, wanted: str = "") -> Assignment:
    """Return the column to fill. `wanted` is an assignment's title, its id or its whole heading.

    Without one, it is the column that we made before, or the only empty one about recommenders.
    """
    fitting = [one for one in roster.assignments if bare(wanted or TITLE) in _names(one)]
    if given := _HEADING.fullmatch(wanted):  # It may have been renamed since it was chosen.
        fitting = fitting or [one for one in roster.assignments if given["id"] == _names(one)[-1]]
    if not wanted:
        ours = (
            one for one in roster.assignments if re.search("(?i)recommend|tastelab", one.heading)
        )
        fitting = fitting or [one for one in ours if not one.has_grades]
        return fitting[0] if len(fitting) == 1 else Assignment(TITLE)
    if len(fitting) == 1:
        return fitting[0]
    if not roster.assignments or (given and not fitting):
        return Assignment(f"{TITLE} ({wanted})" if wanted.isdecimal() else wanted)
    raise UserError(
        f"--assignment “{wanted}” fits {len(fitting)} of the assignments in Canvas's export; "
        f"give one of {_listed(fitting or roster.assignments)}, or export the gradebook again"
    )


def grades(
    marks: Sequence[Mark], roster: Roster, wanted: str, notes: list[str]
) -> dict[str, bytes]:
    """Return the import file. A student who has no line in it keeps their grade in Canvas."""
    assignment = choose_assignment(roster, wanted)
    is_listed, points = assignment in roster.assignments, assignment.points
    maxima = {mark.max_total for mark in marks if mark.total is not None}
    if not is_listed and (not wanted or len(maxima) > 1):
        points = max(maxima or {mark.max_total for mark in marks}, default=0)
    # Canvas changes an assignment to the points given here, so a guess must not be written.
    possible = points if is_listed or not wanted else 0
    lines: list[list[str | float]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", assignment.heading],
        ["Points Possible", "", "", "", "", possible or ""],
    ]
    no_id = "with no Canvas id; give Canvas's gradebook export as --roster"
    reasons = {m: m.obstacle or no_id for m in marks if m.obstacle or not m.person.canvas_id}
    for mark in marks:
        if mark not in reasons:
            # Canvas takes any row whose name holds these words for the row of points.
            name = mark.person.name.replace("Points Possible", "points possible")
            score = "EX" if mark.excused else mark.out_of(points)
            # The SIS columns stay empty, so that an id that a student typed steers nothing.
            lines.append([name, mark.person.canvas_id, "", "", mark.person.section, score])

    if is_listed or wanted:
        notes.append(f"{GRADES} fills Canvas's assignment “{assignment.heading}”.")
    else:
        choices = f": {_listed(roster.assignments)}" if roster.assignments else ""
        notes.append(
            f"{GRADES} makes the assignment “{TITLE}”. To fill another, "
            f"name it with --assignment{choices}."
        )
    notes += scaling_note(GRADES, marks, points) + left_out(GRADES, reasons)
    return {GRADES: as_csv(lines)}


def feedback(
    marks: Sequence[Mark], group_pages: Mapping[str, bytes], notes: list[str]
) -> dict[str, bytes]:
    """Return the zip. Canvas attaches each file to the upload whose two ids are in its name."""
    uploads = by_submission(marks, "Canvas")
    latest = {}  # Only a file of a student's current attempt can be answered.
    for submission in sorted(uploads, key=lambda submission: int(submission.file_id or 0)):
        if submission.file_id:
            latest[_owner(submission)] = submission
    files, reached, waiting = {}, set(), set()
    for owner, submission in latest.items():
        readers = [mark for mark in uploads[submission] if mark.person.canvas_id == owner]
        if submission.team or not readers or not _is_own_name(submission, readers[0]):
            readers = uploads[submission]
        page = shared_page(submission, readers, group_pages)
        suffix, content = _as_uploaded(submission.key, page)
        if page and content:
            start = owner if owner.startswith("anon") else f"student_{owner}"
            files[f"{start}_{submission.file_id}_feedback{suffix}"] = content
            reached.update(readers)
        elif not page:
            waiting.update(readers)
    no_file = "with no notebook or zip of their own in Canvas to attach it to"
    notes += left_out(FEEDBACK, unreached(marks, reached, waiting, no_file)) if latest else []
    return {FEEDBACK: pack(files)} if files else {}


def _owner(submission: Submission) -> str:
    """Return the user's id or, under anonymous grading, the words that stand for it."""
    anonymous = re.search(r"anon_[^\W_]+", submission.key)
    return submission.account or (anonymous[0] if anonymous else "")


def _is_own_name(submission: Submission, mark: Mark) -> bool:
    """Return whether Canvas filed the upload under this student's name, and not under a group's."""
    filed = "".join(word for person in submission.submitters for word in person.words)
    return any(word in filed for word in mark.person.words)


def _as_uploaded(name: str, page: bytes) -> tuple[str, bytes]:
    """Return the page as a file of the upload's type, since Canvas gives it the upload's name."""
    if re.search(r"(?i)\.zip\b", name):
        return ".zip", pack({"feedback.html": page})
    if not re.search(r"(?i)\.ipynb\b", name):
        return ".html", page if re.search(r"(?i)\.html?\b", name) else b""
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": page.decode()}}
    cell: dict[str, object] = {
        "cell_type": "code",
        "metadata": {},
        "execution_count": None,
        "source": "# Your feedback is below. Running this cell would clear it.",
        "outputs": [output],
    }
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]}
    return ".ipynb", json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def _names(assignment: Assignment) -> list[str]:
    match = _HEADING.fullmatch(assignment.heading)
    return [bare(text) for text in (assignment.heading, *(match.groups() if match else ()))]


def _listed(assignments: Sequence[Assignment]) -> str:
    return ", ".join(f"“{assignment.heading}”" for assignment in assignments)
