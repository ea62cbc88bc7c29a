"""Arrays as JSON, and students' return values as plain numbers."""

from typing import Any

import numpy as np

DECIMALS = 6
MAX_NUMBERS = 100_000
# Wide enough for float32, for results rounded to four decimals, and for an epsilon in a
# denominator. Every known mistake is off by far more.
ABSOLUTE, RELATIVE = 1e-4, 1e-5


def encode(value: Any) -> Any:
    """Return nested arrays, lists, dicts and numbers in a form that JSON can hold."""
    if isinstance(value, dict):
        return {key: encode(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | list) and _is_ratings(value):
        rows = ["".join(map(str, row)) for row in np.asarray(value).tolist()]
        return {"digits": rows, "list": isinstance(value, list)}
    if isinstance(value, np.ndarray):
        return {"array": _rounded(value)}
    if isinstance(value, list | tuple):
        return [encode(item) for item in value]
    return value if isinstance(value, str) else _rounded(np.asarray(value))


def decode(value: Any) -> Any:
    if isinstance(value, list):
        return [decode(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "digits" in value:
        digits = np.frombuffer("".join(value["digits"]).encode(), np.uint8) - ord("0")
        ratings = digits.reshape(len(value["digits"]), -1).astype(np.int64)
        return ratings.tolist() if value["list"] else ratings
    if "array" in value:
        return np.array(value["array"])
    return {key: decode(item) for key, item in value.items()}


def _is_ratings(value: Any) -> bool:
    """Whether this is a large matrix of single digits, which is stored as rows of text."""
    block = as_array(value)
    if block is None or block.ndim != 2 or len(block) <= 20 or not block.size:
        return False
    array = np.asarray(value)
    return array.dtype.kind == "i" and 0 <= array.min() <= array.max() <= 9


def _rounded(array: np.ndarray) -> Any:
    if array.dtype.kind == "f":
        # The first rounding settles exact halves, which otherwise differ between machines.
        array = array.round(DECIMALS + 4).round(DECIMALS) + 0.0
    return array.tolist()


def plain(value: Any) -> Any:
    """Return a float or nested lists of floats. Anything else raises TypeError or ValueError."""
    if isinstance(value, float):
        return float(value)
    if isinstance(value, list | tuple) and len(value) <= MAX_NUMBERS:
        return [plain(item) for item in value]
    if isinstance(value, np.ma.MaskedArray):
        value = np.ma.filled(value.astype(float), np.nan)
    array = np.asarray(value)
    if value is None or array.dtype.kind not in "biufO" or array.size > MAX_NUMBERS:
        raise TypeError
    return array.astype(float).tolist()


def as_array(value: Any) -> np.ndarray | None:
    """Return `value` as floats, or None if it is not a rectangular block of numbers."""
    try:
        return None if value is None else np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        return None


def same(got: Any, expected: Any) -> bool:
    """Whether the numbers agree within the tolerance, and are nested in the same way."""
    if isinstance(got, float) and isinstance(expected, float | int):
        return abs(got - expected) <= ABSOLUTE + RELATIVE * abs(expected)
    ours, theirs = as_array(expected), as_array(got)
    if ours is None:  # Its lists are of unequal length.
        return isinstance(got, list) and len(got) == len(expected) and all(map(same, got, expected))
    if theirs is None or theirs.shape != ours.shape:
        return False
    return bool((np.abs(theirs - ours) <= ABSOLUTE + RELATIVE * np.abs(ours)).all())
