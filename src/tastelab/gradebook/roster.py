"""Reads the class list, as Canvas, Gradescope, Moodle or a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from itertools import islice
from pathlib import Path

from tastelab.errors import UserError
from tastelab.gradebook.people import Person

# In lower case, without spaces or punctuation. Where a file has several, the earliest here wins.
HEADINGS = {
    "name": "fullname studentname name student",
    "first": "firstname givenname givennames forename first",
    "last": "lastname surname familyname last",
    "id": "sisuserid sid studentid studentidnumber studentnumber studentno idnumber uid id",
    "email": "email emailaddress studentemail mail",
    "login": "sisloginid login loginid username netid",
    "section": "section sections sectionname labsection discussionsection",
    "role": "role",
    "submission": "submissionid",
    "lateness": "latenesshms",
}
IDENTIFYING = {"name", "first", "last", "id", "email"}
STAFF = {"instructor", "teacher", "ta", "teachingassistant", "reader", "grader", "observer"}
MAX_TITLE_ROWS = 20
SAVE_AS = 'save it from your spreadsheet as "CSV UTF-8"'


@dataclass
class Roster:
    people: list[Person] = field(default_factory=list)
    late: set[str] = field(default_factory=set)  # Gradescope's grades file says which were late.


def read_roster(path: Path) -> Roster:
    if path.suffix.lower() == ".zip":
        raise UserError(f"{path} is a zip; --roster takes the class list, as a CSV file")
    header, lines = _table(path)
    columns = _columns(header)
    points = [row for _, row in lines if "pointspossible" in map(_bare, row)]
    # Anywhere but in Canvas's own file, "ID" is the school's id, and must not go into an import.
    is_canvas = "id" in header and bool(points or {"sisuserid", "sisloginid"} & set(header))
    if is_canvas:
        columns = _columns([name if name != "id" else "" for name in header])
        columns["canvas_id"] = header.index("id")

    roster, seen = Roster(), dict[tuple[str, str], int]()
    for number, row in lines:
        if row in points or list(map(_bare, row)) == header:
            continue
        where = f"{path}, line {number}"
        if any(cell.strip() for cell in row[len(header) :]):
            raise UserError(
                f"{where} has more cells than there are headings; "
                "put quotes around a name that holds a comma"
            )
        cells = {kind: _tidy(row[n]) for kind, n in columns.items() if n < len(row)}
        person = _person(cells, where)
        if _bare(cells.get("role", "")) in STAFF:
            continue
        if not person.keys and _bare(person.name) in ("", "total", "sum", "average", "mean"):
            continue
        if is_canvas and person.words == ["test", "student"] and not person.id:
            continue
        if re.search("[1-9]", cells.get("lateness", "")):
            roster.late.add(f"submission_{cells.get('submission')}")
        _enrol(person, roster.people, seen, where)
    if not roster.people:
        raise UserError(f"{path} lists no students; put one on each line below the headings")
    return roster


def sections_in(text: str, sections: Iterable[str]) -> list[str]:
    """The course's sections that a roster's "CS 189 Section A1" names."""
    pattern = r"(?i)(?<![^\W_]){}(?![^\W_])"
    return [name for name in sections if re.search(pattern.format(re.escape(name)), text)]


def _table(path: Path) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The headings, and the rows below them with their line numbers."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UserError(
            f"cannot read the roster {path} ({error.strerror}); check --roster"
        ) from None
    except UnicodeDecodeError:
        raise UserError(f"the roster {path} is not UTF-8 text; {SAVE_AS}") from None

    try:
        # The row and separator that give the most headings win, so a title above does no harm.
        starts = [
            (len(IDENTIFYING.intersection(_columns(list(map(_bare, row))))), -n, separator)
            for separator in ",;\t|"
            for n, row in enumerate(islice(_reader(text, separator), MAX_TITLE_ROWS))
        ]
        found, above, separator = max(starts, key=lambda start: start[:2], default=(0, 0, ""))
        if not found:
            raise UserError(
                f"the roster {path} has no column headed Name, SID or Email; "
                f"add a row of headings and {SAVE_AS}"
            )
        (_, header), *lines = list(enumerate(_reader(text, separator), 1))[-above:]
    except csv.Error as error:
        raise UserError(f"the roster {path} is not a CSV file ({error}); {SAVE_AS}") from None
    for number, row in lines:
        # A cell may have several lines, but not one that is a row in itself.
        inner = (line for cell in row for line in cell.splitlines()[1:])
        if any(line.count(separator) >= len(header) - 1 for line in inner):
            raise UserError(f"{path}, line {number} leaves a quote open; close it or remove it")
    return list(map(_bare, header)), lines


def _reader(text: str, separator: str) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _columns(header: list[str]) -> dict[str, int]:
    return {
        kind: header.index(name)
        for kind, names in HEADINGS.items()
        for name in reversed(names.split())
        if name in header
    }


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def _tidy(cell: str) -> str:
    """Without stray spaces, or what spreadsheets put around an id: ="007", '007 and 7.0."""
    text = " ".join(re.sub("[\0\u200b\ufeff]", "", cell).split())
    return re.sub(r"""^(?:="(.*)"|'(\d+)|(\d+)[.,]0+)$""", r"\1\2\3", text)


def _person(cells: dict[str, str], where: str) -> Person:
    person = Person(**{part.name: cells.get(part.name, "") for part in fields(Person)})
    if re.fullmatch(r"(?i)\d([.,]\d+)?e\+\d+", person.id):
        raise UserError(
            f"{where}: a spreadsheet has rounded the id to {person.id}; "
            "download the roster again, or format that column as text"
        )
    if person.id.casefold() in ("-", "n/a", "na", "none", "null", "nan", "#n/a"):
        person = replace(person, id="")
    name = person.name
    if "last" in cells and ("first" in cells or " " not in name):
        name = f"{cells.get('first', name)} {cells['last']}".strip() or name
    return replace(
        person,
        name=name or cells.get("first", ""),
        email=person.email or (person.login if "@" in person.login else ""),
    )


def _enrol(
    person: Person, people: list[Person], seen: dict[tuple[str, str], int], where: str
) -> None:
    """Add a student. One who is listed again, as for a second section, stays one student."""
    kind = next(iter(person.keys), "")
    key = (kind, getattr(person, kind).casefold()) if kind else ("line", where)
    if (n := seen.setdefault(key, len(people))) == len(people):
        people.append(person)
    elif people[n].spellings == person.spellings:
        sections = dict.fromkeys(filter(None, (people[n].section, person.section)))
        people[n] = replace(people[n].filled_from(person), section=", ".join(sections))
    else:
        raise UserError(
            f"{where}: {person.name} has the same {kind} as {people[n].name}, {key[1]}; "
            "correct one of them"
        )
