"""grades.csv, and the file that Canvas imports."""

import csv
import io
import re
from collections.abc import Iterable

from tastelab.autograder.outline import Outline
from tastelab.gradebook.pages import page_of
from tastelab.gradebook.rows import Row, outcome

ASSIGNMENT = "Recommender systems activity"
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
# Where the list separator is a semicolon, Excel starts a new cell after each one.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[=+\-@＝＋－＠])')

Cell = str | float


def grades_csv(rows: list[Row], outline: Outline) -> bytes:
    header = [
        *("review", "name", "id", "email", "section", "status", "total", "max_total"),
        *(question.name for question in outline.questions),
        *("participation", "max_participation", "flags", "submission", "file", "submitted"),
        *("late", "superseded", "roster_section", "canvas_id", "feedback"),
    ]
    records = (_record(row, outline) for row in rows)
    return _csv([header, *([record.get(name, "") for name in header] for record in records)])


def _record(row: Row, outline: Outline) -> dict[str, Cell]:
    person = row.person
    record: dict[str, Cell] = {
        "review": "yes" if row.flags else "",
        "name": person.name,
        "id": person.id,
        "email": person.email,
        "section": row.section,
        "status": row.status,
        "max_total": outline.max_total,
        "max_participation": len(outline.prompts),
        "flags": " | ".join(row.flags),
        "superseded": " | ".join(map(outcome, row.superseded)),
        "roster_section": person.section,
        "canvas_id": person.canvas_id,
    }
    if submission := row.submission:
        record["submission"], record["file"] = submission.key, submission.result.file
        record["submitted"], record["late"] = submission.time, "yes" if submission.late else ""
        record["feedback"] = page_of(submission)
    if result := row.graded:
        record["total"], record["participation"] = result.total, len(result.answers)
        record |= {question.name: question.score for question in result.questions}
    return record


def canvas_csv(rows: list[Row], outline: Outline) -> bytes:
    """A student with no score has no line, so an import leaves their grade as it is."""
    lines: list[list[Cell]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", ASSIGNMENT],
        ["Points Possible", "", "", "", "", outline.max_total],
    ]
    for row in rows:
        if result := row.for_canvas:
            person = row.person
            # The SIS columns stay empty: an id that a student typed must not steer the import.
            lines.append([person.name, person.canvas_id, "", "", person.section, result.total])
    return _csv(lines)


def _csv(lines: Iterable[Iterable[Cell]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, line) for line in lines)
    return text.getvalue().encode("utf-8-sig", "backslashreplace")  # Excel needs the mark.


def _inert(cell: Cell) -> str:
    if not isinstance(cell, str):
        return f"{cell:.10g}"
    return cell and _FORMULA.sub(r"\1'", _CONTROL.sub(" ", cell))
