"""The feedback pages and the class report."""

import hashlib
import operator
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from tastelab.checks.markup import as_html
from tastelab.gradebook import figures
from tastelab.gradebook.book import Gradebook
from tastelab.gradebook.decisions import stamp
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.output import FEEDBACK
from tastelab.gradebook.prose import NameHider, markdown
from tastelab.gradebook.rows import Registrant, Row
from tastelab.gradebook.settling import describe

STATES = {
    "right": "✓ Right",
    "partly done": "◐ Partly done",
    "wrong": "✗ Not right yet",
    "crashed": "! Crashed",
    "not started": "– Not started",
}


@lru_cache(maxsize=8192)
def page_named(key: str, student: str = "") -> str:
    """Return the path of a submission's page, or of one student's own version of it."""
    plain = unicodedata.normalize("NFKD", key).encode("ascii", "ignore").decode()
    stem = re.sub(r"[^A-Za-z0-9]+", "-", plain.removesuffix(".ipynb"))[:60].strip("-")
    unique = hashlib.sha256(ascii(key + student).encode()).hexdigest()[:8]
    return f"{FEEDBACK}/{stem or 'upload'}-{unique}.html"


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        points=lambda value: f"{round(value, 2):g}",
        markdown=markdown,
        feedback=lru_cache(maxsize=4096)(lambda text: Markup(as_html(text))),
    )
    environment.globals.update(STATES=STATES, describe=describe, figures=figures, stamp=stamp)
    environment.tests["contains"] = operator.contains
    return environment


def render(template: str, book: Gradebook, **values: object) -> bytes:
    values |= {"book": book, "outline": book.outline, "simulated": book.simulated}
    return templates().get_template(template).render(values).encode("utf-8", "backslashreplace")


def feedback_pages(book: Gradebook) -> tuple[dict[str, bytes], dict[Row, str]]:
    """Return every page by its path, and the path of the page that counts for each student.

    A group shares one page, unless its members' results differ. Then each has their own, so that
    nobody reads what staff decided about a partner.
    """
    pages, paths = {}, {}

    def add(path: str, row: Row, named: list[Row], counts_for: list[Row]) -> None:
        names = {one: name for one in named if (name := _name(one, row.submission))}
        paths.update(dict.fromkeys(counts_for, path))
        values = {"row": row, "names": names, "named": named, "counts_for": counts_for}
        pages[path] = render("feedback.html", book, **values)

    rows = {row.registrant: row for row in book.rows}
    for submission, registrants in book.register.groups.items():
        named = [rows[registrant] for registrant in registrants]
        counted = [row for row in named if row.counted == [submission]]
        plain = book.settling.counting.row(Registrant(named[0].person, [submission]))
        book.settling.counting.add_up(plain)
        shown = counted[0] if len(counted) == len(named) else plain
        if counted and all(_as_shown(row) == _as_shown(shown) for row in counted):
            add(page_named(submission.key), counted[0], named, counted)
        else:
            add(page_named(submission.key), plain, named, [])
    for row in book.rows:
        if row not in paths and (row.counted or row.decisions):
            key = row.submission.key if row.submission else "no submission"
            add(page_named(key, row.registrant.ref), row, [row], [row])
    return pages, paths


def _name(row: Row, submission: Submission | None) -> str:
    """A doubtful match may be to someone outside the group, so it keeps the name as typed."""
    claims = (claim for claim in row.registrant.claims if claim.submission is submission)
    return next((claim.person.name for claim in claims if claim.doubt), row.person.name)


def _as_shown(row: Row) -> tuple[object, ...]:
    scores = [(score.points, score.decided) for score in row.scores.values()]
    marks = [answer.mark for answer in row.answers.values()]
    return row.status, row.total, row.total_decided, row.days_late, row.comments, scores, marks


def report(book: Gradebook) -> bytes:
    cohorts = figures.cohorts(book.rows, book.outline)
    hider = NameHider(book.register)
    return render("report.html", book, cohorts=cohorts, page_named=page_named, hider=hider)
