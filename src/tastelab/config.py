"""Reads course.toml. Every mistake in it gets one line that names the key and the mend."""

import difflib
import hashlib
import json
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomli

from tastelab.autograder.outline import Limits
from tastelab.errors import UserError
from tastelab.grader.questions import QUESTIONS
from tastelab.synthetic import Settings

MAX_SECTIONS = 100
MAX_CELLS = 500_000
SECTION_NAME = r"[A-Za-z0-9][A-Za-z0-9_-]{0,31}"
DEVICE_NAMES = r"(?i)con|prn|aux|nul|com\d|lpt\d"  # Windows allows no folder of these names.
VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")

# The least and the most that each number may be. Whole bounds mean a whole number.
SERVICE = {
    "n_users": (30, 5000),
    "n_titles": (20, 600),
    "n_genres": (2, 8),
    "missing_fraction": (0.1, 0.98),
    "noise": (0.0, 2.0),
    "n_holdout": (20, 2000),
    "n_newcomers": (5, 200),
    "n_new_titles": (1, 20),
}
LIMITS = {"seconds": (1.0, 60.0), "memory_mb": (100, 16000), "upload_mb": (1, 500)}
POINTS = dict.fromkeys(QUESTIONS, (0.0, 1000.0))
# What each text must look like, and an example.
TEXTS = {
    "name": (r"[^\x00-\x1f]{1,100}", "Machine Learning"),
    "repository": (r"([\w.-]+/[\w.-]+)?", "owner/name"),
    "branch": (r"[\w./-]+", "main"),
    "folder": (r"[\w./-]*", "notebooks"),
    "visibility": ("|".join(VISIBILITIES), '", "'.join(VISIBILITIES)),
}
TABLES = ("service", "points", "limits", "sections")


@dataclass(frozen=True)
class Course:
    seed: int
    sections: dict[str, Settings]
    points: dict[str, float]
    limits: Limits
    name: str = "Machine Learning"
    repository: str = ""
    branch: str = "main"
    folder: str = "notebooks"
    visibility: str = "visible"
    digest: str = field(default="", compare=False)  # Of the settings as written, without comments.


def read_course(folder: Path) -> Course:
    path = folder / "course.toml"
    try:
        return parse_course(tomli.loads(path.read_text(encoding="utf-8-sig")))
    except (FileNotFoundError, NotADirectoryError):
        above = [place for place in folder.resolve().parents if (place / path.name).is_file()]
        guess = f" (is it {above[0]}?)" if above else ""
        raise UserError(
            f"there is no {path}; name your course's folder{guess}, "
            "or start one with `tastelab init`"
        ) from None
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text; save it again as UTF-8") from None
    except tomli.TOMLDecodeError as error:
        line = "".join(error.doc.splitlines()[error.lineno - 1 :][:1]).strip()
        mend = 'write each setting once, as key = 0.5 or key = "text", with plain quotes and spaces'
        if line.startswith("["):
            mend = "write each heading once, with no spaces, such as [sections.Tue-10am]"
        raise UserError(f"{path}: {error}, in `{line[:60]}`; {mend}") from None
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def parse_course(table: dict[str, Any]) -> Course:
    _check_keys(table, ["seed", *TEXTS, *TABLES], "")
    if type(table.get("seed")) is not int:
        raise UserError("seed must be a whole number, without quotes, above the first [table]")
    shared = _numbers(table.get("service", {}), SERVICE, "service")
    points = _numbers(table.get("points", {}), POINTS, "points")
    course = Course(
        seed=table["seed"],
        sections=_sections(table.get("sections"), shared),
        points={name: points.get(name, question.points) for name, question in QUESTIONS.items()},
        limits=Limits(**_numbers(table.get("limits", {}), LIMITS, "limits")),
        **{key: _text(key, table[key]) for key in TEXTS if key in table},
        digest=hashlib.sha256(json.dumps(table, sort_keys=True).encode()).hexdigest()[:16],
    )
    if not any(course.points.values()):
        raise UserError("points are all 0; give at least one question some")
    return course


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
        sections[name] = settings = Settings(**shared | _numbers(table, SERVICE, where))
        if settings.n_users * settings.n_titles > MAX_CELLS:
            raise UserError(f"{where}: n_users × n_titles is past {MAX_CELLS:,}; lower either")
        if settings.n_titles < 3 * settings.n_genres:
            raise UserError(f"{where}: n_genres leaves under 3 titles to a genre; raise n_titles")
        if settings.n_holdout > settings.n_spare // 2:
            raise UserError(
                f"{where}: {settings.n_known} known ratings are too few to hold out "
                f"{settings.n_holdout}; lower missing_fraction or n_holdout"
            )
    return sections


def _check_keys(table: dict[str, Any], known: Collection[str], where: str) -> None:
    homes = {"service": SERVICE, "limits": LIMITS, "points": POINTS}
    for key in table:
        if key in known:
            continue
        if key in ("seed", *TEXTS):
            mend = "move it above the first [table]"
        elif where.startswith("sections.") and isinstance(table[key], dict):
            mend = "a section's name cannot hold a dot, so use - instead"
        elif home := next((name for name, keys in homes.items() if key in keys), None):
            mend = f"move it under [{home}]"
        elif close := difflib.get_close_matches(key.lower(), known, n=1):
            mend = f"did you mean {close[0]}?"
        else:
            mend = f"use one of {', '.join(known)}"
        raise UserError(f"unknown key {where}{key if key.isprintable() else ascii(key)}; {mend}")


def _numbers(table: Any, bounds: dict[str, Any], where: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise UserError(f"{where} must be a table; write [{where}] on a line of its own")
    _check_keys(table, bounds, f"{where}.")
    for key, value in table.items():
        low, high = bounds[key]
        if type(value) not in (int, type(low)) or not low <= value <= high:
            kind = "a whole number" if isinstance(low, int) else "a number"
            kind = "a fraction such as 0.7," if key == "missing_fraction" else kind
            quotes = ", without quotes" if isinstance(value, str) else ""
            raise UserError(
                f"{where}.{key} is {value!r}; use {kind} from {low:g} to {high:g}{quotes}"
            )
    return table


def _text(key: str, value: Any) -> str:
    if key == "repository" and isinstance(value, str):
        value = value.removeprefix("https://github.com/").rstrip("/").removesuffix(".git")
    pattern, example = TEXTS[key]
    if not isinstance(value, str) or not re.fullmatch(pattern, value):
        raise UserError(f'{key} is {value!r}; use one line of text in quotes, such as "{example}"')
    return value
