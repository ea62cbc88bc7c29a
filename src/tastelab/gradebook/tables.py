"""Writes grades.csv."""

from collections.abc import Mapping

from tastelab.gradebook.rows import Row, outcome
from tastelab.gradebook.settling import describe
from tastelab.gradebook.spreadsheet import as_csv

Record = dict[str, str | float]


def grades_csv(rows: list[Row], feedback: Mapping[Row, str]) -> bytes:
    """A column such as q2 holds the question that has that number in the row's own plan."""
    plans = {id(row.plan): row.plan for row in rows}.values()
    numbers = {question.name for plan in plans for question in plan.questions}
    header = [
        *("review", "name", "id", "email", "section", "status", "total", "max_total"),
        *sorted(numbers, key=lambda name: (len(name), name)),
        *("participation", "max_participation", "flags", "submission", "file", "submitted"),
        *("late", "superseded", "roster_section", "canvas_id", "feedback", "plan", "held"),
        *("participation_points", "days_late", "late_penalty", "misconceptions", "decisions"),
    ]
    records = (_record(row) | {"feedback": feedback.get(row, "")} for row in rows)
    return as_csv([header, *([record.get(name, "") for name in header] for record in records)])


def _record(row: Row) -> Record:
    person = row.person
    decisions = (f"{describe(row, item, one)} ({one.reason})" for item, one in row.decisions)
    record: Record = {
        "review": "yes" if row.flags else "",
        "name": person.name,
        "id": person.id,
        "email": person.email,
        "section": row.section,
        "status": row.status,
        "max_total": row.max_total,
        "max_participation": len(row.required_prompts),
        "flags": " | ".join(row.flags),
        "superseded": " | ".join(map(outcome, row.superseded)),
        "roster_section": person.section,
        "canvas_id": person.canvas_id,
        "plan": row.plan.name,
        "held": "yes" if row.held else "",
        "decisions": " | ".join(decisions),
    }
    if submission := row.submission:
        record["submission"] = " | ".join(one.key for one in row.counted)
        record["file"], record["submitted"] = submission.result.file, submission.time
        record["late"], record["days_late"] = "yes" if row.days_late else "", row.days_late or ""
    if row.total is not None:
        record["total"] = row.total
    if row.total is not None and row.scores:
        scores = row.scores.values()
        record |= {score.question.name: score.points for score in scores}
        record["participation"], record["late_penalty"] = row.participation, row.late_penalty
        record["participation_points"] = row.participation_points
        record["misconceptions"] = " | ".join(
            f"{score.question.name}: {title}" for score in scores for title in score.result.mistakes
        )
    return record
