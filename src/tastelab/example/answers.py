"""Right answers in several styles, all model-written."""

import re
from functools import cache
from pathlib import Path

from tastelab.grader.questions import solution

STYLES = ("reference", "loops", "arrays", "frames")


@cache
def right_answer(function: str, style: str) -> str:
    if style == "reference":
        return solution(function)
    text = (Path(__file__).parent / f"{style}.txt").read_text(encoding="utf-8")
    return next(
        part for part in re.split(r"\n\n(?=def )", text) if part.startswith(f"def {function}(")
    )
