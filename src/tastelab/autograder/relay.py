"""Lets an answer in the child call a right helper, which stays with the supervisor."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from tastelab.checks.stopping import TimeUp, time_limit

MAX_SIDE = 5000  # The most users that a section may have.


def pack(value: Any) -> list[Any]:
    """Turn a helper's argument into plain data that remembers its type."""
    if value is None or type(value) in (bool, int, float, str):
        return ["plain", value]
    if isinstance(value, dict):
        return ["dict", [pack(item) for item in value.items()]]
    for kind in (list, tuple, set, range):
        if isinstance(value, kind):
            return ["list" if kind is range else kind.__name__, [pack(item) for item in value]]
    array = np.asarray(value)
    if array.dtype.kind not in "biufU":
        array = array.astype(float)
    return ["array", [array.dtype.str, array.shape, array.tobytes()]]


def unpack(packed: list[Any]) -> Any:
    kind, content = packed
    if kind == "plain":
        return content
    if kind != "array":
        return {"dict": dict, "list": list, "tuple": tuple, "set": set}[kind](map(unpack, content))
    dtype, shape, data = content
    if np.dtype(dtype).kind not in "biufU":
        raise TypeError("it is not an array of numbers")
    return np.frombuffer(data, dtype).reshape(shape).copy()[()]


def serve(helper: Callable, args: list[Any], kwargs: dict[str, Any], seconds: float) -> Any:
    """Return the helper's result for packed arguments, or an error for the child to raise."""
    try:
        with np.errstate(all="ignore"), time_limit(seconds, {}):
            params = list(getattr(helper, "__code__").co_varnames)  # noqa: B009
            wanted = inspect.get_annotations(helper)
            named = dict(zip(params, args, strict=False)) | kwargs
            if len(named) != len(args) + len(kwargs):
                raise TypeError("there are too many of them")
            return helper(**{k: _as_wanted(unpack(v), wanted.get(k)) for k, v in named.items()})
    except (Exception, TimeUp) as error:
        return ValueError(f"{helper.__name__} cannot take these arguments: {error}")


def _as_wanted(value: Any, annotation: Any) -> Any:
    """The student's own helper may take a list where ours takes an array."""
    value = np.asarray(value) if "ndarray" in str(annotation) else value
    if isinstance(value, np.ndarray) and value.ndim > 1 and max(value.shape) > MAX_SIDE:
        raise ValueError("this array is larger than any in the test")
    return value
