"""Sorts a download's files into submissions, with what its platform says of each."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from tastelab.autograder.results import Result
from tastelab.errors import UserError
from tastelab.gradebook.people import Person

METADATA = "submission_metadata.yml"
_CANVAS = re.compile(
    r"(?:(?:LATE_)?anon_(?P<anonymous>[^\W_]+)|(?P<name>[^\sA-Z.]*?)(?:_LATE)?_(?P<user>[1-9]\d*))"
    r"_(?:(?:\d+_)?(?P<typed>text|link)\.html|(?P<file>[1-9]\d{2,})_.+)"
)
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<user>\d+)_assignsubmission_(?P<kind>[a-z]+).*")
_NO_PERSON = re.compile(r"(?i)participant$|(default )?(group|team)\b")
# Nearly all of Gradescope's file is under these two keys, and none of that is needed.
_BULK = re.compile(rb"\n  :(?:results|history):.*(?:\n(?!  :|\w|[\"']\w).*)*")
_ANCHOR = re.compile(rb" &\w+\s")


@dataclass(eq=False)
class Submission:
    key: str  # Its top-level name in the download.
    paths: list[Path]
    platform: str = ""
    submitters: list[Person] = field(default_factory=list)
    time: str = ""
    late: bool = False
    flags: list[str] = field(default_factory=list)
    result: Result = field(default_factory=lambda: Result("error", "The grader gave no result."))


def is_export(names: list[str]) -> bool:
    return METADATA in names or _is_canvas(names) or any(map(_MOODLE.fullmatch, names))


def sort_out(entries: list[Path]) -> list[Submission]:
    """Each entry goes into one submission. A student's resubmissions come earliest first."""
    left = {entry.name: entry for entry in entries}
    found = []
    if METADATA in left:
        found += _gradescope(left)
    elif _is_canvas(list(left)):
        found += _canvas(left)
    found += _moodle(left)
    return found + [Submission(name, [path]) for name, path in left.items()]


def _gradescope(left: dict[str, Path]) -> list[Submission]:
    path = left.pop(METADATA)
    try:
        if path.is_symlink():
            raise OSError
        # A part stays if it has an anchor, since another part may refer to that.
        text = _BULK.sub(lambda m: m[0] if _ANCHOR.search(m[0]) else b"", path.read_bytes())
        # The base loader leaves every value as text, so an id keeps its zeros.
        listed = yaml.load(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        found = [
            Submission(
                key,
                [left.pop(key)] if key in left else [],
                "Gradescope",
                [
                    Person(*(_value(who, part) for part in ("name", "sid", "email")))
                    for who in about.get(":submitters", about.get("submitters")) or []
                ],
                re.sub(r"\.\d+", "", _value(about, "created_at")),
            )
            for key, about in listed.items()
        ]
    except (OSError, yaml.YAMLError, AttributeError):
        raise UserError(
            f"{METADATA} is damaged or is not Gradescope's; export the submissions again, "
            "or remove that file to go by the notebooks' group cells"
        ) from None
    return sorted(found, key=lambda submission: submission.time)


def _value(mapping: Any, key: str) -> str:
    text = mapping.get(f":{key}", mapping.get(key, "")).strip()
    return "" if text in ("null", "~") else text


def _is_canvas(names: list[str]) -> bool:
    """Names such as lab_10_2026_x.ipynb fit the pattern too, but their numbers repeat."""
    matches = list(filter(None, map(_CANVAS.fullmatch, names)))
    files = [match for match in matches if match["user"] and match["file"]]
    return (
        2 * len(matches) >= len(names) > 0
        and len({match.group("user", "file") for match in files}) == len(files)
        and len({m.group("user", "name") for m in files}) == len({m["user"] for m in files})
    )


def _canvas(left: dict[str, Path]) -> list[Submission]:
    users = defaultdict(list)
    for match in filter(None, map(_CANVAS.fullmatch, left)):
        users[match.group("user", "anonymous")].append(match)
    found = []
    for matches in users.values():
        matches.sort(key=lambda match: int(match["file"] or 0))
        paths = {match: left.pop(match[0]) for match in matches}
        files = [match for match in matches if not match["typed"]] or matches
        # Each notebook is an attempt. Other files go with the last of them.
        attempts = [match for match in files if _is_notebook(match[0])] or files[-1:]
        for match in attempts:
            person = Person(match["name"] or "", canvas_id=match["user"] or "")
            label = match[0][: match.start("user" if match["user"] else "anonymous")]
            submitters = [person] if match["user"] else []
            found.append(
                Submission(match[0], [paths[match]], "Canvas", submitters, late="LATE_" in label)
            )
        found[-1].paths += [paths[match] for match in files if match not in attempts]
    return found


def _moodle(left: dict[str, Path]) -> list[Submission]:
    users = defaultdict(list)
    for match in filter(None, map(_MOODLE.fullmatch, left)):
        users[match.group("name", "user")].append(match)
    found = []
    for (name, user), matches in users.items():
        matches.sort(key=lambda match: (match["kind"] != "file", not _is_notebook(match[0])))
        submitters = [] if _NO_PERSON.match(name) else [Person(name, moodle_id=user)]
        paths = [left.pop(match[0]) for match in matches]
        found.append(Submission(matches[0][0], paths, "Moodle", submitters))
    return found


def _is_notebook(name: str) -> bool:
    return ".ipynb" in name.lower()
