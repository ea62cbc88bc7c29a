"""Recovers the class from an output folder of release 0.1.0, which kept no copy of the uploads."""

import csv
import io
import re
from contextlib import suppress
from pathlib import Path

import msgspec

from tastelab.autograder.outline import Outline
from tastelab.autograder.results import Result
from tastelab.gradebook.exports import Submission, sort_out
from tastelab.gradebook.output import GRADES, LEDGER, REPORT, RESULTS
from tastelab.gradebook.pages import page_named
from tastelab.gradebook.people import Person
from tastelab.gradebook.records import Kept, Records
from tastelab.gradebook.roster import Roster
from tastelab.gradebook.spreadsheet import without_guard

PLAN = "full"  # The only one there was.
_OFF_ROSTER = re.compile("Not on the roster|matched to nobody")
Line = dict[str, str]


class _OldResult(msgspec.Struct):
    submission: str  # Its key, with escapes for all that is not ASCII.
    result: Result


def recover(out: Path, outline: Outline) -> Records | None:
    """Return the class that the folder's results and grades.csv describe, if it has one."""
    if not (out / LEDGER).is_file() or not (out / REPORT).is_file():
        return None
    lines, results = _lines(out / GRADES), {}
    counted: dict[str, list[Line]] = {}
    for line in lines:
        counted.setdefault(line["submission"], []).append(line)
    for path in sorted((out / RESULTS).glob("*.json")):
        with suppress(msgspec.DecodeError):
            old = msgspec.json.decode(path.read_bytes(), type=_OldResult)
            key = old.submission.encode().decode("unicode_escape")
            # Results were never removed, but the pages of those that had left the class were.
            if key in counted or (out / page_named(key)).exists():
                results[key] = old.result
                old.result.plan = old.result.plan or PLAN
    for key, [line, *_] in counted.items():
        if key and line["status"] == "error":
            results[key] = Result("error", "The grader failed on it. Grade its file again.")
        elif key and key not in results:
            results[key] = Result("unreadable", "It gave no result. Grade its file again.")

    submissions = sort_out([Path(key) for key in sorted(results)])
    sorted_out = {submission.paths[0].name for submission in submissions}
    submissions += [Submission(key, [Path(key)]) for key in sorted(results.keys() - sorted_out)]
    for submission in submissions:
        submission.paths, submission.result = [], results[submission.paths[0].name]
        _add_platform_facts(submission, counted.get(submission.key, []), lines)
    simulated = b"This class is simulated" in (out / REPORT).read_bytes()
    kept = [Kept(submission, submission.key, simulated=simulated) for submission in submissions]
    return Records(outline, roster=_roster(lines, results), kept=kept)


def _lines(path: Path) -> list[Line]:
    """Return the rows of grades.csv, which a spreadsheet may have saved since."""
    text = path.read_text("utf-8-sig", "replace") if path.is_file() else ""
    separator = ";" if "name;id;" in text else ","
    wanted = "name id email status flags submission submitted late superseded roster_section"
    return [
        {name: without_guard(line.get(name) or "") for name in (*wanted.split(), "canvas_id")}
        for line in csv.DictReader(io.StringIO(text), delimiter=separator)
    ]


def _person(line: Line) -> Person:
    name, id, email, section = (line[part] for part in ("name", "id", "email", "roster_section"))
    return Person(name, id, email, section, canvas_id=line["canvas_id"])


def _add_platform_facts(submission: Submission, own: list[Line], lines: list[Line]) -> None:
    """Only grades.csv remembers what Gradescope's export said."""
    if own:
        submission.time = re.sub(r" ?Z$", "+00:00", own[0]["submitted"]).replace(" -", "-")
        submission.time = submission.time.replace(" +", "+")
        submission.late = own[0]["late"] == "yes"
    if re.fullmatch(r"submission_\d+", submission.key) and (submission.time or not own):
        listed = own or [line for line in lines if f"{submission.key} (" in line["superseded"]]
        added = [line for line in listed if "not on the Gradescope" not in line["flags"]]
        submission.platform = "Gradescope"
        submission.submitters = [person for person in map(_person, added) if str(person)]


def _roster(lines: list[Line], results: dict[str, Result]) -> Roster:
    """Return the students who were on the roster, if the rows show that there was one."""

    def shows_a_roster(line: Line) -> bool:
        if line["status"] == "missing" or line["roster_section"]:
            return True
        members = results[line["submission"]].members if line["submission"] in results else []
        typed = {"", *(text for member in members for text in (member.id, member.email))}
        learned = not line["submitted"] and not {line["id"], line["email"]} <= typed
        return learned or bool(re.search("on the roster|was taken to be", line["flags"]))

    if not any(map(shows_a_roster, lines)):
        return Roster()
    people = (_person(line) for line in lines if not _OFF_ROSTER.search(line["flags"]))
    return Roster([person for person in people if str(person)])
