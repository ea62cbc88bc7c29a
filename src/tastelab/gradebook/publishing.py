"""Writes the files that follow from a gradebook, and says what was written."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from tastelab.gradebook import output, pages
from tastelab.gradebook.book import Gradebook
from tastelab.gradebook.decisions import DecisionFiles
from tastelab.gradebook.figures import groups_of
from tastelab.gradebook.handback import HandBack, Mark, hand_back
from tastelab.gradebook.rows import STATUSES, Row
from tastelab.gradebook.tables import grades_csv

MAX_FAULTS = 20


@dataclass(frozen=True)
class Summary:
    submissions: int
    statuses: dict[str, int]  # Rows of grades.csv, by status. Every status is a key.
    need_a_person: int  # Submissions, as listed in the report.
    written: list[Path]
    edited: list[str]  # A note for each file that was changed by hand, and so was set aside.
    notes: list[str]
    faults: list[str]  # The rows of decisions files that could not be applied.

    def __str__(self) -> str:
        counts = ", ".join(f"{n} {status}" for status, n in self.statuses.items() if n)
        head = f"Submissions: {self.submissions} ({self.need_a_person} for a person to look at)"
        paths = (f"  {path}" for path in self.written)
        return "\n".join(
            [head, f"Rows: {counts or 'none'}", "Wrote:", *paths, *self.edited, *self.notes]
        )


def publish(book: Gradebook) -> Summary:
    """Write grades.csv, the import files and the pages. Hold the lock for publishing."""
    out, rows = book.out, book.rows
    feedback, paths = pages.feedback_pages(book)
    back = _hand_back(book, feedback, paths)
    files = {output.GRADES: grades_csv(rows, paths), **back.files}
    written = [out / name for name in (*files, output.REPORT, output.FEEDBACK)]
    edited = output.publish(out, files | feedback | {output.REPORT: pages.report(book)})

    statuses = Counter(row.status for row in rows)
    faults = [f"{out / one.file}, line {one.line}: {why}." for one, why in book.faults]
    if len(faults) > MAX_FAULTS:
        faults[MAX_FAULTS:] = [f"There are {len(faults) - MAX_FAULTS} more bad rows."]
    return Summary(
        len(book.register.groups),
        {status: statuses[status] for status in STATUSES},
        len(groups_of(row for row in rows if row.flags)),
        written,
        [_kept_note(path, out) for path in edited],
        back.notes + _notes(book),
        faults,
    )


def _hand_back(book: Gradebook, feedback: dict[str, bytes], paths: dict[Row, str]) -> HandBack:
    marks = [
        Mark(
            row.person,
            row.counted + row.superseded,
            row.total,
            row.max_total,
            row.excused,
            " ".join(row.held),
            feedback.get(paths.get(row, ""), b""),
        )
        for row in book.rows
    ]
    shared = {one.key: feedback[pages.page_named(one.key)] for one in book.register.groups}
    return hand_back(marks, book.records.roster, book.records.assignment, shared)


def _kept_note(path: Path, out: Path) -> str:
    return (
        f"A file that was changed by hand is kept as {path}. Changes there do not count: put "
        f"them in {out / output.DECISIONS}, or make them with `tastelab review`."
    )


def _notes(book: Gradebook) -> list[str]:
    notes, rows, policy = [], book.rows, book.records.policy
    enrolled = book.register.enrolled
    if any(enrolled) and not any(enrolled.values()):
        notes.append(
            f"The roster names none of the sections {', '.join(book.outline.sections)}, "
            "so nobody's section was checked."
        )
    untimed = sum(1 for one in book.register.groups if not one.time and one.platform != "Canvas")
    if untimed and (policy.due or policy.home_due):
        notes.append(f"Submissions that carry no time, and so count as on time: {untimed}.")
    answers = (answer for row in rows for answer in row.answers.values())
    if unread := {(a.submission, a.number) for a in answers if a.thin and a.mark is None}:
        notes.append(f"Very short written answers, not counted until marked: {len(unread)}.")
    if disputed := [flag for row in rows for flag in row.flags if flag.startswith("Staff dis")]:
        notes += list(dict.fromkeys(disputed))[:MAX_FAULTS]
    if stale := sum(1 for row in rows if row.stale and row.held):
        notes.append(f"Students whose work has changed since a decision on it: {stale}.")
    for path in book.files.passed_over():
        notes.append(
            f'{path} is not read; for its rows to count, save it as "CSV UTF-8" with a name '
            "such as decisions-2.csv."
        )
    if book.withdrawn:
        notes.append(f"Withdrawn: {', '.join(book.withdrawn)}.")
    if book.unused:
        notes.append(f"Decisions on students who are no longer in the class: {len(book.unused)}.")
    return notes


def start_decisions(out: Path) -> None:
    """Write a decisions.csv with only its headings, for staff to fill in, if there is none."""
    if not (out / output.DECISIONS).exists():
        DecisionFiles(out).change([], [])
