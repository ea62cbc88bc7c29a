"""Reads the class list, as a learning platform or a spreadsheet saves it."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from tastelab.errors import UserError
from tastelab.gradebook.exports import Submission, read_time
from tastelab.gradebook.headings import bare, count_headings, find_columns, not_understood
from tastelab.gradebook.people import Directory, Person
from tastelab.gradebook.roster_lines import is_staff, is_summary, person_in, tidy
from tastelab.gradebook.sheets import SAVE_AS, Sheet, read_sheets

MAX_NAMED = 12
_CANVAS_ASSIGNMENT = re.compile(r"(?s).*\s\(\d+\)")


@dataclass(frozen=True)
class Assignment:
    """A column of Canvas's gradebook export."""

    heading: str  # Its title and id, such as "Lab 9 (12345)".
    points: float = 0  # The points possible, or 0 if they are not known.
    has_grades: bool = False


@dataclass
class Worksheet:
    """What Moodle's grading worksheet says, as it says it in the site's language."""

    headings: dict[str, str]  # By their kinds in HEADINGS.
    maximum: str = ""
    identifiers: dict[str, str] = field(default_factory=dict)  # "Participant 17", by "17".
    modified: dict[str, str] = field(default_factory=dict)  # When each grade last changed.
    teams: dict[str, list[Person]] = field(default_factory=dict)


@dataclass
class Roster:
    people: list[Person] = field(default_factory=list)
    # Both go by a Gradescope submission's key, or by a Moodle participant's number.
    late: set[str] = field(default_factory=set)
    times: dict[str, str] = field(default_factory=dict)
    assignments: list[Assignment] = field(default_factory=list)
    worksheet: Worksheet | None = None
    notes: list[str] = field(default_factory=list)  # What was in the file, and was not used.

    def annotate(self, submissions: Iterable[Submission]) -> None:
        """Add what the list says of each submission: its time, its lateness and its team.

        The list describes a student's last hand-in, so earlier ones keep the times that they have.
        """
        latest: dict[tuple[str, ...], Submission] = {}
        teams = self.worksheet.teams if self.worksheet else {}
        listed = {person.moodle_id: person for person in self.people}
        for submission in submissions:
            keys = [submission.key]
            if submission.platform == "Moodle":
                name = submission.team or "".join(one.name for one in submission.submitters)
                # Teams and participants are numbered separately, so the name must agree too.
                if not name or listed.get(submission.account, Person()).same_name(Person(name)):
                    keys = [submission.account]
                elif bare(name) in teams:
                    submission.team, submission.submitters = name, list(teams[bare(name)])
                    keys = [one.moodle_id for one in submission.submitters]
            latest[tuple(keys)] = submission
        for own, submission in latest.items():
            submission.late |= not self.late.isdisjoint(own)
            submission.time = max([submission.time, *(self.times.get(key, "") for key in own)])

    def updated_by(self, newer: "Roster") -> "Roster":
        """Return the class after another list is given.

        A list of the same kind and sections that has most of these students replaces this one.
        Any other list adds its students, and what it knows of them.
        """
        directory = Directory(newer.people)
        kept = []
        for person in self.people:
            found = directory.by_key(person)
            found = found or [s for s in directory.by_name(person) if not s.person.differs(person)]
            if len(found) == 1:
                directory.learn(found[0], person)
            else:
                kept.append(person)
        people = [student.person for student in directory.students]
        sections = {person.section for person in newer.people}
        covered = [person for person in self.people if person.section in sections]
        dropped = [person for person in kept if person.section in sections]
        if _kinds(newer.people) >= _kinds(dropped) and 2 * len(dropped) <= len(covered):
            kept = [person for person in kept if person not in dropped]
        return Roster(
            people + kept,
            self.late | newer.late,
            self.times | newer.times,
            newer.assignments or self.assignments,
            newer.worksheet or self.worksheet,
            newer.notes,
        )


def read_roster(path: Path) -> Roster:
    if path.suffix.lower() == ".zip":
        raise UserError(f"{path} is a zip; --roster takes the class list, as a CSV or .xlsx file")
    sheets = read_sheets(path, count_headings)
    first = max(sheets, key=lambda sheet: count_headings(sheet.header), default=None)
    if not first or not first.header:
        rows = (row for sheet in sheets for _, row in sheet.lines if any(row))
        start = ", ".join(filter(str.isprintable, next(rows, [])))[:100]
        raise UserError(
            f"the roster {path} has no column headed Name, SID or Email (it starts “{start}”); "
            f"add a row with such headings and {SAVE_AS}"
        )
    roster, seen = Roster(), dict[tuple[str, str], int]()
    for sheet in sheets:
        if list(map(bare, sheet.header)) == list(map(bare, first.header)):
            _read_sheet(sheet, f"{path}, sheet {sheet.name}" if sheet.name else path, roster, seen)
        elif sheet.header or sheet.lines:
            roster.notes.append(
                f"The roster's sheet {sheet.name} was skipped: its headings differ."
            )
    if not roster.people and not roster.worksheet:
        raise UserError(f"{path} lists no students; put one on each line below the headings")
    roster.notes = list(dict.fromkeys(roster.notes))
    return roster


def sections_in(text: str, sections: Iterable[str]) -> list[str]:
    """Return the course's sections that a roster's text, such as "CS 189 Section A1", names."""
    pattern = r"(?i)(?<![^\W_]){}(?![^\W_])"
    return [name for name in sections if re.search(pattern.format(re.escape(name)), text)]


def read_number(text: str) -> float:
    """Return a number that has a decimal point or a decimal comma, or 0 if it is not one."""
    try:
        number = float(re.sub(r"[.,](?=.*[.,])", "", text).replace(",", "."))
    except ValueError:
        return 0
    return number if 0 < number < math.inf else 0


def _read_sheet(
    sheet: Sheet, source: Path | str, roster: Roster, seen: dict[tuple[str, str], int]
) -> None:
    header = list(map(bare, sheet.header))
    lines = {n: row + [""] * (len(header) - len(row)) for n, row in sheet.lines}
    points = [row for row in lines.values() if "pointspossible" in map(bare, row)]
    lines = {n: row for n, row in lines.items() if row not in points}
    lines = {n: row for n, row in lines.items() if list(map(bare, row)) != header}
    # Anywhere but in Canvas's own file, "ID" is the school's id, and must not go into an import.
    is_canvas = "id" in header and bool(points or {"sisuserid", "sisloginid"} & set(header))
    visible = ["" if is_canvas and bare(text) == "id" else text for text in sheet.header]
    columns = find_columns(visible, list(lines.values()))
    if is_canvas:
        columns["canvas_id"] = header.index("id")
    if {"participant", "grade", "modified"} <= columns.keys():
        maxima = (row[columns["maximum"]] for row in lines.values() if "maximum" in columns)
        headings = {kind: sheet.header[n] for kind, n in columns.items()}
        roster.worksheet = Worksheet(headings, next(filter(read_number, maxima), ""))

    students = []
    for number, row in lines.items():
        where = f"{source}, line {number}"
        cells = {kind: tidy(row[n]) for kind, n in columns.items()}
        person = person_in(cells, where)
        _note_hand_in(cells, person, roster)
        if is_staff(cells) or is_summary(person, row):
            continue
        if roster.worksheet and not person.moodle_id:
            continue
        if is_canvas and person.words == ["test", "student"] and not person.id:
            continue
        if not person.keys and re.search(r"\d{3}|:|(?i:^section\b|^lab \w*\d)", person.name):
            roster.notes.append(f"{where} was skipped, as “{person.name}” is not a student.")
        elif re.search(r"\w", str(person)):
            _enrol(person, roster.people, seen, where)
            students.append(row)

    used = set(columns.values())
    for n, heading in enumerate(sheet.header if is_canvas else []):
        possible = points[0][n] if points else ""
        heading = re.sub(r"\s*[(（](\d+)[)）]$", r" (\1)", heading.strip())
        if _CANVAS_ASSIGNMENT.fullmatch(heading) and "read only" not in possible:
            has_grades = any(row[n].strip() for row in students)
            roster.assignments.append(Assignment(heading, read_number(possible), has_grades))
            used.add(n)
    if unknown := not_understood(sheet.header, used):
        more = f" and {len(unknown) - MAX_NAMED} more" * (len(unknown) > MAX_NAMED)
        roster.notes.append(
            f"Roster columns that were not used: {', '.join(unknown[:MAX_NAMED])}{more}. If one "
            "says who a student is, head it First Name, Last Name, SID, Email or Section."
        )


def _note_hand_in(cells: dict[str, str], person: Person, roster: Roster) -> None:
    """Keep what a row of Gradescope's grades or of Moodle's worksheet says of a submission."""
    if re.search("[1-9]", cells.get("lateness", "")):
        roster.late.add(f"submission_{cells.get('submission')}")
    if (worksheet := roster.worksheet) and (number := person.moodle_id):
        worksheet.identifiers[number] = cells["participant"]
        if re.search(r"\d", cells["modified"]):
            worksheet.modified[number] = cells["modified"]
        if cells.get("team") and str(person):
            worksheet.teams.setdefault(bare(cells["team"]), []).append(person)
        if re.search(r"\blate\b", cells.get("status", "")):
            roster.late.add(number)
        if time := read_time(cells.get("submitted", ""), ("%A, %d %B %Y, %I:%M %p",)):
            roster.times[number] = time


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


def _kinds(people: list[Person]) -> set[str]:
    return {kind for person in people for kind in person.keys}
