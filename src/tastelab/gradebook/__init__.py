"""From a class's download to its grades, feedback pages and report."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from tastelab.autograder.outline import Outline, read_outline
from tastelab.autograder.results import Result
from tastelab.gradebook import output
from tastelab.gradebook.download import Download
from tastelab.gradebook.pages import render_pages
from tastelab.gradebook.roster import Roster, read_roster, sections_in
from tastelab.gradebook.rows import Row, make_rows
from tastelab.gradebook.tables import canvas_csv, grades_csv

Grade = Callable[[Mapping[str, Sequence[Path]]], Iterable[tuple[str, Result]]]


@dataclass(frozen=True)
class Summary:
    submissions: int
    statuses: dict[str, int]  # Rows of grades.csv, by status. Every status is a key.
    need_a_person: int  # Submissions, as listed in the report.
    written: list[Path]
    notes: list[str]

    def __str__(self) -> str:
        counts = ", ".join(f"{n} {status}" for status, n in self.statuses.items() if n)
        head = f"Submissions: {self.submissions} ({self.need_a_person} for a person to look at)"
        paths = (f"  {path}" for path in self.written)
        return "\n".join([head, f"Rows: {counts}", "Wrote:", *paths, *self.notes])


def grade_class(
    path: Path, course: Path, out: Path, grade: Grade, roster: Path | None = None
) -> Summary:
    """Grade everything in `path`, and write the results in `out`.

    `grade` takes the files and folders of each upload by a key that is the same on every run,
    and yields each key with its result, in any order. All input is checked before it is called.
    """
    outline = read_outline(course / "grader")
    output.check_places(path, course, out, roster)
    listed = read_roster(roster) if roster else Roster()

    with ExitStack() as cleanup:

        def scratch() -> Path:
            # Under `out`, where neither git nor a student's code sees it.
            folder = TemporaryDirectory(prefix=".unpacked-", dir=output.prepare(out).resolve())
            return Path(cleanup.enter_context(folder))

        ignored = [
            place.resolve() for place in (out, *out.resolve().parents, course, roster) if place
        ]
        download = Download(scratch, outline.limits.upload_mb, ignored)
        submissions = {submission.key: submission for submission in download.submissions(path)}
        output.prepare(out)
        for key, result in grade({key: s.paths for key, s in submissions.items() if s.paths}):
            submissions[key].result = result
    for key in listed.late.intersection(submissions):
        submissions[key].late = True

    rows = make_rows(list(submissions.values()), listed.people, outline)
    files = {output.GRADES: grades_csv(rows, outline)}
    if any(row.person.canvas_id for row in rows):
        files[output.CANVAS] = canvas_csv(rows, outline)
    written = [out / name for name in (*files, output.REPORT, output.FEEDBACK)]
    kept = output.publish(out, files | render_pages(rows, outline, download.simulated))

    statuses = Counter(row.status for row in rows)
    return Summary(
        len(submissions),
        {status: statuses[status] for status in ("graded", "unreadable", "missing", "error")},
        len({row.submission for row in rows if row.submission and row.flags}),
        written,
        download.notes + _notes(rows, outline, kept),
    )


def _notes(rows: list[Row], outline: Outline, kept: list[Path]) -> list[str]:
    notes = [f"A file that was changed by hand is kept as {path}." for path in kept]
    sections = {row.person.section for row in rows} - {""}
    if sections and not any(sections_in(text, outline.sections) for text in sections):
        notes.append(
            f"The roster names none of the sections {', '.join(outline.sections)}, "
            "so nobody's section was checked."
        )
    left_out = sum(1 for row in rows if row.graded and not row.for_canvas)
    if left_out and any(row.person.canvas_id for row in rows):
        notes.append(
            f"Graded rows left out of {output.CANVAS}: {left_out}. They are flagged, or have no "
            "Canvas id; for everyone's id, give Canvas's gradebook export as --roster."
        )
    return notes
