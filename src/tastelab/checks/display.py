"""Writes values and names for a narrow screen."""

import textwrap
from collections.abc import Iterable
from typing import Any

import numpy as np

MAX_SHOWN = 40  # A larger array is shown by its corners.
MAX_TURNS, MAX_SENTENCE = 4, 1000


def show(value: Any) -> str:
    """Return numbers to four decimals, with each row of a matrix on a line of its own."""
    array = np.asarray(value)
    return np.array2string(
        array if array.dtype == bool else array.astype(float),
        separator=", ",
        threshold=MAX_SHOWN,
        max_line_width=10_000,
        formatter={"float_kind": lambda n: f"{round(float(n), 4) + 0:.10g}", "bool": str},
    )


def show_series(series: list[Any]) -> str:
    """Return the values that a variable had in turn."""
    texts = [show(value) for value in series[:MAX_TURNS]] + ["..."] * (len(series) > MAX_TURNS)
    joined = ", then ".join(texts)
    return joined if len(joined) < 32 and "\n" not in joined else "\nthen\n".join(texts)


def labelled(label: str, text: str) -> str:
    """Return the text beside its label if that fits a phone, and below it if not."""
    if "\n" in text or len(label + text) > 36:
        return f"{label.rstrip()}\n{textwrap.indent(text, '  ')}"
    return label + text


def listed(items: Iterable[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def lines_named(numbers: list[int]) -> str:
    return f"line{'s' * (len(numbers) > 1)} {listed(numbers)}"


def one_line(text: str) -> str:
    """Return text that a student may have written, made fit to stand inside a sentence."""
    return " ".join(text[:MAX_SENTENCE].split())


def quoted(code: str, limit: int = 60) -> str:
    """Return a piece of a student's code as inline code."""
    code = one_line(code.replace("`", "'"))
    return f"`{code if len(code) <= limit else code[: limit - 4] + ' ...'}`"
