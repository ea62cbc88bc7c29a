"""The feedback pages and the class report."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from functools import lru_cache
from pathlib import Path

import jinja2

from tastelab.autograder.outline import Outline
from tastelab.gradebook import figures
from tastelab.gradebook.exports import Submission
from tastelab.gradebook.output import FEEDBACK, REPORT
from tastelab.gradebook.rows import Row


def page_of(submission: Submission) -> str:
    """The path of its feedback page, which depends on no other submission."""
    return _page(submission.key)


@lru_cache(maxsize=8192)
def _page(key: str) -> str:
    plain = unicodedata.normalize("NFKD", key).encode("ascii", "ignore").decode()
    stem = re.sub(r"[^A-Za-z0-9]+", "-", plain.removesuffix(".ipynb"))[:60].strip("-")
    return (
        f"{FEEDBACK}/{stem or 'upload'}-{hashlib.sha256(ascii(key).encode()).hexdigest()[:8]}.html"
    )


def render_pages(rows: list[Row], outline: Outline, simulated: bool) -> dict[str, bytes]:
    """Every page, by its path in the output folder."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(points=lambda value: f"{round(value, 2):g}", page=page_of)

    def render(template: str, **values: object) -> bytes:
        text = templates.get_template(template).render(values, outline=outline, simulated=simulated)
        return text.encode("utf-8", "backslashreplace")

    names = defaultdict(list)
    for row in rows:
        for submission in filter(None, (row.submission, *row.superseded)):
            names[submission].append(row.person.name)
    superseded = Counter(submission for row in rows for submission in row.superseded)
    questions = {question.name: question for question in outline.questions}
    pages = {
        page_of(s): render(
            "feedback.html", submission=s, names=own, superseded=superseded[s], questions=questions
        )
        for s, own in names.items()
    }
    groups = figures.groups_of(rows)
    pages[REPORT] = render(
        "report.html",
        n_submissions=len(names),
        statuses=Counter(row.status for row in rows),
        cohorts=figures.cohorts(groups, outline),
        misconceptions=figures.misconceptions(groups),
        answers={number: figures.answers(groups, number) for number in outline.prompts},
        flagged=[(s, own, why) for s, own in groups.items() if (why := figures.reasons(own))],
        missing=[row for row in rows if not row.submission],
    )
    return pages
