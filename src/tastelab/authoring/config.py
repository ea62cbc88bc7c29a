"""Reads course.toml. Every mistake in it gets one line that names the key and the fix."""

import difflib
import hashlib
import json
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomli

from tastelab.activity.service import BOUNDS, Settings
from tastelab.authoring.sources import NAME, Sources, read_text
from tastelab.autograder.outline import Limits
from tastelab.errors import UserError

MAX_SECTIONS = 100
SECTION_NAME = r"[A-Za-z0-9][A-Za-z0-9_-]{0,31}"
DEVICE_NAMES = r"(?i)con|prn|aux|nul|com\d|lpt\d"  # Windows allows no folder of these names.
VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")

# The least and the most that each number may be. Whole bounds mean a whole number.
LIMITS = {"seconds": (1.0, 60.0), "memory_mb": (100, 16000), "upload_mb": (1, 500)}
POINTS, PACE = (0.0, 1000.0), {"pace": (0.25, 4.0)}
# What each text must look like, and an example.
TEXTS = {
    "name": (r"[^\x00-\x1f]{1,100}", "Machine Learning"),
    "repository": (r"([\w.-]+/[\w.-]+)?", "owner/name"),
    "branch": (r"[\w./-]+", "main"),
    "folder": (r"[\w./-]*", "notebooks"),
    "visibility": ("|".join(VISIBILITIES), '", "'.join(VISIBILITIES)),
}
TABLES = ("service", "points", "limits", "plans", "policy", "sections")
CHOICES = ("plan", "pace", "hand_in")  # These may stand at the top, or under a section.
TOP_KEYS = ("seed", "colab_ai", *CHOICES, *TEXTS)


@dataclass(frozen=True)
class Choices:
    """How one section takes the activity."""

    plan: str = "full"
    pace: float = 1  # The estimated minutes are multiplied by this.
    hand_in: str = ""  # Markdown that replaces our words about where to upload the notebook.
    points: dict[str, float] = field(default_factory=dict)
    plan_key: str = field(default="plan", compare=False)  # Where the plan was chosen.


@dataclass(frozen=True)
class Course:
    seed: int
    sections: dict[str, Settings]
    choices: dict[str, Choices]
    points: dict[str, float]
    limits: Limits
    home: Path  # The course's folder.
    plans: dict[str, Any] = field(default_factory=dict)
    colab_ai: bool = True
    name: str = "Machine Learning"
    repository: str = ""
    branch: str = "main"
    folder: str = "notebooks"
    visibility: str = "visible"
    digest: str = ""  # Of the settings, without comments, and of the course's own questions.

    @property
    def path(self) -> Path:
        return self.home / "course.toml"

    def __hash__(self) -> int:
        return hash((self.home.resolve(), self.digest))


def read_course(folder: Path) -> Course:
    path = folder / "course.toml"
    if not path.is_file():
        above = [place for place in folder.resolve().parents if (place / path.name).is_file()]
        guess = f" (is it {above[0]}?)" if above else ""
        raise UserError(
            f"there is no {path}; name your course's folder{guess}, "
            "or start one with `tastelab init`"
        )
    text = read_text(path)
    try:
        return parse_course(tomli.loads(text), folder)
    except tomli.TOMLDecodeError as error:
        line = "".join(error.doc.splitlines()[error.lineno - 1 :][:1]).strip()
        fix = 'write each setting once, as key = 0.5 or key = "text", with plain quotes and spaces'
        if line.startswith("["):
            fix = "write each heading once, with no spaces, such as [sections.Tue-10am]"
        if "array" in error.msg or "inline table" in error.msg or not line:
            fix = "put a comma after each entry before this place, and close each { and ["
        line = line or "the last line"
        raise UserError(f"{path}: {error}, in `{line[:60]}`; {fix}") from None
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def parse_course(table: dict[str, Any], home: Path) -> Course:
    _check_keys(table, [*TOP_KEYS, *TABLES], "")
    if type(table.get("seed")) is not int:
        raise UserError("seed must be a whole number, without quotes, above the first [table]")
    if type(colab_ai := table.get("colab_ai", True)) is not bool:
        raise UserError(f"colab_ai is {colab_ai!r}; use true or false, without quotes")
    plans = table.get("plans", {})
    if not isinstance(plans, dict) or not all(re.fullmatch(NAME, name) for name in plans):
        raise UserError("plans must be tables with names of letters and digits, like [plans.mine]")
    sections = _sections(
        table.get("sections"), _numbers(table.get("service", {}), BOUNDS, "service")
    )
    shared = _choices(table, "")
    choices = {}
    for name, own in table["sections"].items():
        points = _points(own.get("points", {}), f"sections.{name}.points")
        choices[name] = Choices(**shared | _choices(own, f"sections.{name}."), points=points)
    return Course(
        seed=table["seed"],
        sections=sections,
        choices=choices,
        points=_points(table.get("points", {}), "points"),
        limits=Limits(**_numbers(table.get("limits", {}), LIMITS, "limits")),
        home=home,
        plans=plans,
        colab_ai=colab_ai,
        **{key: _text(key, table[key]) for key in TEXTS if key in table},
        digest=_digest(table, home),
    )


def _digest(table: dict[str, Any], home: Path) -> str:
    """The policy is left out, since it is read at grading time and needs no build."""
    built = {key: value for key, value in table.items() if key != "policy"}
    digest = hashlib.sha256(json.dumps(built, sort_keys=True, default=str).encode())
    for path in Sources(home).own_files():
        content = path.read_bytes().replace(b"\r\n", b"\n")
        digest.update(ascii(path.relative_to(home).as_posix()).encode() + content)
    return digest.hexdigest()[:16]


def _choices(table: dict[str, Any], where: str) -> dict[str, Any]:
    chosen = {key: table[key] for key in CHOICES if key in table}
    if "pace" in chosen:
        _numbers({"pace": chosen["pace"]}, PACE, where.rstrip("."))
    for key in chosen.keys() - PACE.keys():
        if isinstance(chosen[key], dict) and key == "plan":
            raise UserError(f'{where}plan is a table; write [plans.NAME], and plan = "NAME"')
        if not isinstance(chosen[key], str):
            raise UserError(f"{where}{key} is {chosen[key]!r}; use text in quotes")
    return chosen | ({"plan_key": f"{where}plan"} if "plan" in chosen else {})


def _points(table: Any, where: str) -> dict[str, float]:
    """Which questions there are depends on the plans, so the names are checked with those."""
    names = table if isinstance(table, dict) else {}
    return _numbers(table, {key: POINTS for key in names if key not in TOP_KEYS}, where)


def _sections(tables: Any, shared: dict[str, Any]) -> dict[str, Settings]:
    if not isinstance(tables, dict) or not 1 <= len(tables) <= MAX_SECTIONS:
        raise UserError(f"sections must be 1 to {MAX_SECTIONS} tables, each like [sections.A1]")
    sections: dict[str, Settings] = {}
    for name, table in tables.items():
        if not re.fullmatch(SECTION_NAME, name) or re.fullmatch(DEVICE_NAMES, name):
            raise UserError(
                f"sections.{name!r} is no safe file name; use up to 32 letters, digits, - and _, "
                "such as [sections.A1]"
            )
        if name.lower() in map(str.lower, sections):
            raise UserError(f"sections.{name} differs from another only in case; rename one")
        where = f"sections.{name}"
        if isinstance(table, dict):
            _check_keys(table, [*BOUNDS, *CHOICES, "points"], f"{where}.")
            table = {key: value for key, value in table.items() if key in BOUNDS}
        sections[name] = settings = Settings(**shared | _numbers(table, BOUNDS, where))
        if problem := settings.problem():
            raise UserError(f"{where}: {problem}")
    return sections


def _check_keys(table: dict[str, Any], known: Collection[str], where: str) -> None:
    homes = {"service": BOUNDS, "limits": LIMITS}
    for key in table:
        if key in known:
            continue
        if key in TOP_KEYS:
            fix = "move it above the first [table]"
        elif key == "minutes":
            fix = 'choose the length with a plan, such as plan = "short" for 50 minutes'
        elif re.fullmatch(r"q\d+", key):
            fix = "move it under [points]"
        elif where.startswith("sections.") and isinstance(table[key], dict):
            fix = "a section's name cannot hold a dot, so use - instead"
        elif home := next((name for name, keys in homes.items() if key in keys), None):
            fix = f"move it under [{home}]"
        elif close := difflib.get_close_matches(key.lower(), known, n=1):
            fix = f"did you mean {close[0]}?"
        else:
            fix = f"use one of {', '.join(known)}"
        raise UserError(f"unknown key {where}{key if key.isprintable() else ascii(key)}; {fix}")


def _numbers(table: Any, bounds: dict[str, Any], where: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise UserError(f"{where} must be a table; write [{where}] on a line of its own")
    _check_keys(table, bounds, f"{where}.")
    for key, value in table.items():
        low, high = bounds[key]
        if type(value) not in (int, type(low)) or not low <= value <= high:
            kind = "a whole number" if isinstance(low, int) else "a number"
            kind = "a fraction such as 0.7," if high < 1 else kind
            quotes = ", without quotes" if isinstance(value, str) else ""
            raise UserError(
                f"{where}.{key} is {value!r}; use {kind} from {low:g} to {high:g}{quotes}".lstrip(
                    "."
                )
            )
    return table


def _text(key: str, value: Any) -> str:
    if key == "repository" and isinstance(value, str):
        value = value.removeprefix("https://github.com/").rstrip("/").removesuffix(".git")
    pattern, example = TEXTS[key]
    if not isinstance(value, str) or not re.fullmatch(pattern, value):
        raise UserError(f'{key} is {value!r}; use one line of text in quotes, such as "{example}"')
    return value
