"""Reads one line of a class list: whom it describes, or why it is not a student."""

import re
from dataclasses import fields, replace

from tastelab.errors import UserError
from tastelab.gradebook.headings import bare
from tastelab.gradebook.people import KEYS, Person

_NO_VALUE = ("", "na", "none", "null", "nan")
_STAFF = re.compile(
    r"(course)?(instructor|teacher|staff|ta|teachingassistant|reader|grader|observer|designer)"
)
_SUMMARY = re.compile(
    r"(?i)(class |grand |sub)?(totals?|sum|summe|gesamt|average|mean|median|count"
    r"|dates?|due date|points|points possible)( students)?[\s:=\d]*"
)


def is_staff(cells: dict[str, str]) -> bool:
    return bool(_STAFF.fullmatch(bare(cells.get("role", ""))))


def is_summary(person: Person, row: list[str]) -> bool:
    """Return whether a row holds totals, dates or points, under a word that says so."""
    label = next(filter(None, map(tidy, row)), "")
    is_only_name = person.name in ("", label) and not person.email
    return is_only_name and bool(_SUMMARY.fullmatch(label))


def tidy(cell: str) -> str:
    """Remove stray spaces, and what programs put around an id: ="007", '007, #007 and 7.0."""
    text = " ".join(re.sub("[\u200b\ufeff]", "", cell).split())
    return re.sub(r"""^(?:="(.*)"|'(\d+)|#(\S*)|(\d+)[.,]0+)$""", r"\1\2\3\4", text)


def person_in(cells: dict[str, str], where: str) -> Person:
    """Return the person in a line's cells, which are given by the kinds of their columns."""
    cells = cells | {kind: "" for kind in KEYS if bare(cells.get(kind, "")) in _NO_VALUE}
    person = Person(**{part.name: cells.get(part.name, "") for part in fields(Person)})
    if re.fullmatch(r"(?i)\d([.,]\d+)?e\+\d+", person.id):
        raise UserError(
            f"{where}: a spreadsheet has rounded the id to {person.id}; "
            "download the roster again, or format that column as text"
        )
    # Beside a column for one part of the name, "Name" holds either the other part or the whole.
    name, first, last = person.name, cells.get("first", ""), cells.get("last", "")
    if (first and last) or not name:
        name = f"{first} {last}".strip()
    elif not set(Person(first or last).words) <= set(person.words) and "," not in name:
        name = f"{first} {name} {last}".strip()
    return replace(
        person,
        name=name,
        email=person.email or (person.login if "@" in person.login else ""),
        moodle_id="".join(re.findall(r"\d+$", cells.get("participant", ""))),
    )
