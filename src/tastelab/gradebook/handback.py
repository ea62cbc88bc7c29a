"""Writes the grades and the feedback in the forms that Canvas and Moodle take in bulk."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tastelab.gradebook import to_canvas, to_moodle
from tastelab.gradebook.marks import Mark
from tastelab.gradebook.roster import Roster
from tastelab.gradebook.to_canvas import choose_assignment

__all__ = ["FILES", "HandBack", "Mark", "choose_assignment", "hand_back"]

FILES = (to_canvas.GRADES, to_canvas.FEEDBACK, to_moodle.GRADES, to_moodle.FEEDBACK)


@dataclass(frozen=True)
class HandBack:
    files: dict[str, bytes]  # By their names in the output folder.
    notes: list[str]  # For the console: what was scaled, and who was left out and why.


def hand_back(
    marks: Sequence[Mark],
    roster: Roster,
    assignment: str = "",
    group_pages: Mapping[str, bytes] | None = None,
) -> HandBack:
    """Return the import files for each platform that the class or its roster came from.

    `assignment` names the Canvas assignment to fill. `group_pages` holds each submission's page
    by its key, for where a platform shows one file to a whole group.
    """
    notes: list[str] = []
    files: dict[str, bytes] = {}
    if assignment or any(mark.person.canvas_id or mark.on("Canvas") for mark in marks):
        files |= to_canvas.grades(marks, roster, assignment, notes)
        files |= to_canvas.feedback(marks, group_pages or {}, notes)
    if roster.worksheet or any(mark.on("Moodle") for mark in marks):
        files |= to_moodle.grades(marks, roster, notes)
        files |= to_moodle.feedback(marks, group_pages or {}, notes)
    return HandBack(files, notes)
