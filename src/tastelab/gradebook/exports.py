"""Sorts a download's files into submissions, with what its platform says of each."""

import contextlib
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import yaml

from tastelab.autograder.results import Result
from tastelab.errors import UserError
from tastelab.gradebook.people import Person
from tastelab.gradebook.platforms import PLATFORMS, Parts, Platform

METADATA = "submission_metadata.yml"
# Nearly all of Gradescope's file is under these two keys, and none of that is needed.
_BULK = re.compile(rb"\n  :(?:results|history):.*(?:\n(?!  :|\w|[\"']\w).*)*")
_ANCHOR = re.compile(rb" &\w+\s")
_DOCUMENT_MARK = re.compile(rb"^(?:\.\.\.|---)[ \r]*$", re.MULTILINE)
_RECEIPT = re.compile(r"\W*\w+: (?P<name>.+) \((?P<login>\S+)\)\s*$")
_FORMS_NAME = re.compile(r".* - (?P<name>[^\d.]+?)\s*(?:\(\d+\))?(?:\.\w+)+")


@dataclass(eq=False)
class Submission:
    key: str  # Its top-level name in the download.
    paths: list[Path]
    platform: str = ""
    submitters: list[Person] = field(default_factory=list)  # A name here may be a team's.
    time: str = ""  # In ISO 8601. Only Gradescope's has an offset from UTC.
    late: bool = False
    flags: list[str] = field(default_factory=list)
    result: Result = field(default_factory=lambda: Result("error", "The grader gave no result."))
    account: str = ""  # The number that the platform gives to the student or the team.
    file_id: str = ""  # Canvas's number for the uploaded file.
    team: str = ""  # The platform's name for the group, where that is plainly not a person's.
    hint: str = ""  # A person's name in the file's name, as Google Forms adds it.


def is_export(names: list[str]) -> bool:
    """Return whether these top-level names come from a platform's download."""
    return METADATA in names or any(platform.read(names) for platform in PLATFORMS)


def sort_out(entries: list[Path]) -> list[Submission]:
    """Put each entry into one submission. A student's resubmissions come earliest first."""
    # A file's name may hold bytes that are not text.
    left = {os.fsencode(entry.name).decode(errors="backslashreplace"): entry for entry in entries}
    found = _gradescope(left) if METADATA in left else []
    for platform in PLATFORMS:
        found += _take(platform, left)
    for name, path in left.items():
        hint = _FORMS_NAME.fullmatch(name)
        found.append(Submission(name, [path], hint=hint["name"] if hint else ""))
    return found


def read_time(text: str, formats: tuple[str, ...]) -> str:
    """Return a platform's time in ISO 8601, or "" if it is in none of these formats."""
    text = re.sub(r"(?<= )\d{3}\b", r"0\g<0>", text)  # Brightspace writes 2:14 as 214.
    for form in formats:
        with contextlib.suppress(ValueError):
            return str(datetime.strptime(text, form).replace(microsecond=0))
    return ""


def _take(platform: Platform, left: dict[str, Path]) -> list[Submission]:
    """Remove this platform's entries from `left`, and return them as submissions."""
    uploads: defaultdict[tuple[str, ...], dict[str, Parts]] = defaultdict(dict)
    for name, parts in platform.read(left).items():
        owner = (parts.get(part, "") for part in ("name", "account", "anonymous", "login", "time"))
        uploads[tuple(owner)][name] = parts
    for name in platform.own_files if uploads else ():
        left.pop(name, None)
    found: list[Submission] = []
    for upload in uploads.values():
        found += _attempts(platform, upload, {name: left.pop(name) for name in upload})
    return sorted(found, key=lambda submission: submission.time)


def _attempts(
    platform: Platform, upload: dict[str, Parts], paths: dict[str, Path]
) -> Iterator[Submission]:
    """Yield one submission for what one account uploaded, or one for each numbered notebook."""
    names = sorted(upload, key=lambda name: int(upload[name].get("file") or 0))
    asides = [name for name in names if upload[name].get("aside")]
    work = [name for name in names if name not in asides] or asides
    notebooks = [name for name in work if ".ipynb" in name.lower()]
    is_numbered = upload[work[0]].get("file")
    attempts = (notebooks or work[-1:]) if is_numbered else (notebooks or work)[:1]
    for name in attempts:
        parts = defaultdict(str, upload[name])
        if parts["login"] and asides:
            parts |= _read_receipt(paths[asides[0]])
        submission = _describe(platform, parts, Submission(name, [paths[name]], platform.name))
        if name == attempts[-1]:
            submission.paths += [paths[other] for other in work if other not in attempts]
        yield submission


def _describe(platform: Platform, parts: Parts, submission: Submission) -> Submission:
    """Fill in what the parts of its name say about a submission."""
    submission.account, submission.file_id = parts["account"], parts["file"]
    submission.time = read_time(parts["time"], platform.time_formats)
    submission.late = bool(parts["late"])
    person = Person(parts["name"], login=parts["login"])
    if platform.account:
        person = replace(person, **{platform.account: parts["account"]})
    if " " in person.login or re.match(r"(?i)(group|team)[\d_]", person.login):
        submission.team = person.login
    elif re.search(r"(?i)^(default )?(group|team)\b|^[^ ]*\d[^ ]*$| \d\d?$", person.name):
        submission.team = person.name
    elif not (person.keys or parts["anonymous"]):
        submission.team = person.name  # Moodle's default group has no number, in any language.
    if submission.team:
        # Canvas files a group's work under the id of one member. The others number the team.
        person = Person(canvas_id=person.canvas_id)
    if person.keys and person.name != "Participant":
        submission.submitters = [person]
    return submission


def _read_receipt(path: Path) -> Parts:
    """Return the name and login from a Blackboard receipt, which starts "Name: A B (login)"."""
    if os.path.isfile(path) and not os.path.islink(path):
        with contextlib.suppress(OSError), path.open(encoding="utf-8", errors="replace") as file:
            match = _RECEIPT.match(file.readline(300))
            if match and f"_{match['login']}_attempt_" in path.name:
                return match.groupdict()
    return {}


def _gradescope(left: dict[str, Path]) -> list[Submission]:
    """Remove the entries that Gradescope's metadata lists from `left`, and return them."""
    path = left.pop(METADATA)
    try:
        if path.is_symlink() or not path.is_file():
            raise OSError
        text = _DOCUMENT_MARK.sub(b"", path.read_bytes())
        # A part stays if it has an anchor, since another part may refer to that.
        text = _BULK.sub(lambda match: match[0] if _ANCHOR.search(match[0]) else b"", text)
        # This loader leaves every value as text, so an id keeps its zeros. The faster loader
        # that is written in C would crash on a file that is nested very deep.
        listed = yaml.load(text, Loader=yaml.BaseLoader)
        found = [
            Submission(
                key,
                [left.pop(key)] if key in left else [],
                "Gradescope",
                [
                    Person(*(_value(who, part) for part in ("name", "sid", "email")))
                    for who in about.get(":submitters", about.get("submitters")) or []
                ],
                read_time(
                    re.sub(r"\.\d+| (?=[Z+-])", "", _value(about, "created_at")).replace("T", " "),
                    ("%Y-%m-%d %H:%M:%S%z", "%Y-%m-%d %H:%M:%S"),
                ),
            )
            for key, about in listed.items()
        ]
    except (OSError, yaml.YAMLError, AttributeError, RecursionError):
        raise UserError(
            f"{METADATA} is damaged or is not Gradescope's; export the submissions again, "
            "or remove that file to go by the notebooks' group cells"
        ) from None
    return sorted(found, key=lambda submission: submission.time)


def _value(mapping: Any, key: str) -> str:
    text = mapping.get(f":{key}", mapping.get(key, "")).strip()
    return "" if text in ("null", "~") else text
