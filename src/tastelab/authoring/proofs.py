"""What a build proves before it releases anything."""

import base64
import contextlib
import io
import re
import zipfile
from functools import cache
from typing import Any

from tastelab.autograder.scoring import Scorer
from tastelab.checks.answers import Answers
from tastelab.config import Course
from tastelab.errors import UserError
from tastelab.grader.questions import FUNCTIONS, secret_lines

# Shorter lines, such as `return 0.0`, and shorter numbers turn up by chance.
MIN_LINE, MIN_SEED_DIGITS, MIN_CASE = 22, 7, 40


def prove_scores(section: str, tests: Scorer, env: dict[str, Any], state: str) -> None:
    """In a notebook that has been run, each question must be in `state` and score to match."""
    for result in tests.score(Answers(env, seconds=60), tests.outline.plan_of(section)):
        due = result.max_score if state == "right" else 0
        if result.state != state or abs(result.score - due) > 1e-3:
            raise UserError(
                f"section {section}: {result.name} should be {state} but is {result.state}, with "
                f"{result.score:g} points. This is a fault in tastelab; please report it, and try "
                f"another seed meanwhile.\n{result.feedback}"
            )


def prove_no_leak(name: str, content: bytes, course: Course, hidden: list[dict[str, Any]]) -> None:
    text = content.decode(errors="replace")
    for packed in re.findall(r"UEsDB[A-Za-z0-9+/=]{100,}", text):
        with contextlib.suppress(ValueError, zipfile.BadZipFile):  # It only looked like a zip.
            archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(packed)))
            text += b"".join(map(archive.read, archive.namelist())).decode(errors="replace")
    squeezed, seed = _squeeze(text), str(abs(course.seed))
    cases = (_squeeze(repr(example["args"])) for example in hidden)
    if any(line in squeezed for line in _solution_lines()):
        leak = "a line of the solution"
    elif len(seed) >= MIN_SEED_DIGITS and re.search(rf"(?<![\d.]){seed}(?!\d)", text):
        leak = "the course's seed"
    elif any(len(case) >= MIN_CASE and case in squeezed for case in cases):
        leak = "a hidden case"
    else:
        return
    raise UserError(f"{name} holds {leak}, and notebooks/ is for publishing; move it elsewhere")


@cache
def _solution_lines() -> list[str]:
    lines = (_squeeze(line) for function in FUNCTIONS for line in secret_lines(function))
    return [line for line in lines if len(line) >= MIN_LINE]


def _squeeze(text: str) -> str:
    """The same text whether it was written as Python, as JSON or with other spacing."""
    return text.translate(dict.fromkeys(map(ord, " \n\\'\"")))
