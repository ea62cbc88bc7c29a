"""Finds the other section's figures that a flag speaks of, for staff to read side by side."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tastelab.gradebook.exports import Submission

_FLAG = re.compile(r"Its (?P<name>\w+) are those of section (?P<section>[\w-]+)\.")


def others_figures(submissions: Iterable[Submission], course: Path) -> dict[str, str]:
    """Return the cell of that section's solution for each such flag, or "" if it has none."""
    flags = {flag for one in submissions for q in one.result.questions for flag in q.flags}
    found = filter(None, map(_FLAG.fullmatch, sorted(flags)))
    return {flag[0]: _solution(course, flag["section"], flag["name"]) for flag in found}


def _solution(course: Path, section: str, name: str) -> str:
    path = course / "solutions" / f"recommenders-{section}-solution.ipynb"
    with suppress(OSError, ValueError, LookupError, TypeError):
        for cell in json.loads(path.read_bytes())["cells"]:
            if re.search(rf"^{name} = ", text := "".join(cell["source"]), re.MULTILINE):
                return text
    return ""
