"""Writes Moodle's grading worksheet, and the zip for "Upload multiple feedback files"."""

import re
from collections.abc import Mapping, Sequence

from tastelab.archive import pack
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.marks import (
    Mark,
    by_submission,
    left_out,
    scaling_note,
    shared_page,
    unreached,
)
from tastelab.gradebook.roster import Roster, Worksheet, read_number
from tastelab.gradebook.spreadsheet import as_csv

GRADES, FEEDBACK = "moodle.csv", "moodle-feedback.zip"
# The columns that we write. Any other, such as the comments, would overwrite what Moodle holds.
_ENGLISH = {
    "participant": "Identifier",
    "name": "Full name",
    "grade": "Grade",
    "maximum": "Maximum grade",
    "modified": "Last modified (grade)",
}
_GIVE_WORKSHEET = "give the assignment's grading worksheet as --roster"


def grades(marks: Sequence[Mark], roster: Roster, notes: list[str]) -> dict[str, bytes]:
    """Return the worksheet. A student who has no line in it keeps their grade in Moodle."""
    worksheet = roster.worksheet or Worksheet({})
    maxima = (mark.max_total for mark in marks if mark.total is not None)
    points = read_number(worksheet.maximum) or max(maxima, default=0)
    numbers = {mark: mark.person.moodle_id for mark in marks}
    for submission, own in by_submission(marks, "Moodle").items():
        # Under blind marking, nothing says which member uploaded, so all must have one grade.
        if _is_blind(submission) and len({(m.obstacle, m.excused, m.total) for m in own}) == 1:
            numbers |= {mark: submission.account for mark in own if not numbers[mark]}

    lines, reasons, capped = {}, {}, []
    for mark, number in numbers.items():
        if mark.obstacle:
            reasons[mark] = mark.obstacle
        elif mark.excused:
            reasons[mark] = "excused, which a worksheet cannot say"
        elif not number or (roster.worksheet and number not in worksheet.identifiers):
            reasons[mark] = f"with no number in this Moodle assignment; {_GIVE_WORKSHEET}"
        else:
            score = mark.out_of(points)
            if worksheet.maximum and score > points:  # Moodle skips such a grade in silence.
                capped.append(str(mark))
                score = points
            # Moodle reads numbers as it wrote them, in the site's language.
            grade = f"{score:.2f}".replace(".", "," if "," in worksheet.maximum else ".")
            identifier = worksheet.identifiers.get(number, f"Participant {number}")
            name = mark.person.name if mark.person.moodle_id else ""
            # Unless told otherwise, Moodle keeps any grade that has changed since this date.
            modified = worksheet.modified.get(number, "")
            lines[number] = [identifier, name, grade, worksheet.maximum, modified]

    notes += scaling_note(GRADES, marks, points) + left_out(GRADES, reasons)
    if capped:
        notes.append(f"Moodle takes at most {points:g}, so {GRADES} caps {'; '.join(capped)}.")
    if lines and roster.worksheet and not worksheet.maximum:
        notes.append(f"The worksheet gives no maximum grade, so {GRADES} is out of {points:g}.")
    if lines and not roster.worksheet:
        notes.append(
            f"{GRADES} is in English and out of {points:g}. If Moodle's is not, {_GIVE_WORKSHEET}."
        )
    if any(numbers[mark] in lines for mark in marks if not mark.person.moodle_id):
        notes.append(f"Under blind marking, {GRADES} reaches only the member who uploaded.")
    header = [worksheet.headings.get(kind, english) for kind, english in _ENGLISH.items()]
    return {GRADES: as_csv([header, *lines.values()])} if lines else {}


def feedback(
    marks: Sequence[Mark], group_pages: Mapping[str, bytes], notes: list[str]
) -> dict[str, bytes]:
    """Return the zip. Moodle gives each file to the student or team whose number its folder has."""
    uploads = by_submission(marks, "Moodle")
    files: dict[str, bytes] = {}
    reached, waiting, has_teams = set(), set(), False
    for submission, own in uploads.items():
        uploader = [mark for mark in own if mark.person.moodle_id == submission.account]
        is_own = bool(submission.account and uploader and not submission.team)
        has_teams |= not (is_own or _is_blind(submission))
        readers = uploader if is_own else own
        if submission.account and (page := shared_page(submission, readers, group_pages)):
            # Versions of one upload share a folder, and the one that counts comes first.
            files.setdefault(f"{_folder(submission)}/feedback.html", page)
            reached.update(readers)
        elif submission.account:
            waiting.update(readers)
    # Where there are teams, Moodle would take a student's number for a team's.
    for mark in marks if not has_teams else ():
        if mark not in reached and mark.person.moodle_id and mark.page and not mark.is_pending:
            name = re.sub(r"[\W_]+", " ", mark.person.name).strip() or "Participant"
            files[f"{name}_{mark.person.moodle_id}_assignsubmission_file_/feedback.html"] = (
                mark.page
            )
            reached.add(mark)
    no_folder = "with no folder in this Moodle assignment"
    notes += left_out(FEEDBACK, unreached(marks, reached, waiting, no_folder))
    return {FEEDBACK: pack(files)} if files else {}


def _is_blind(submission: Submission) -> bool:
    return bool(submission.account) and not (submission.submitters or submission.team)


def _folder(submission: Submission) -> str:
    """Return the download's name for the folder. Older versions of Moodle need the last "_"."""
    start, _, rest = submission.key.rpartition("/")[2].partition("_assignsubmission_")
    return f"{start}_assignsubmission_file{'_' * ('_' in rest)}"
