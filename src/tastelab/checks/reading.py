"""Finds the text of a student's function, where the kernel or the autograder keeps its cell."""

import inspect
import linecache
import textwrap
from collections.abc import Collection
from types import FunctionType
from typing import Any

from .source import Source


def read_source(function: Any, leave_out: Collection[str] = ()) -> Source | None:
    """Return a function's code, and that of the helpers in its cell, if it can be found."""
    function = inspect.unwrap(function)
    if not isinstance(function, FunctionType) or function.__closure__:
        return None
    file = function.__code__.co_filename
    cell = linecache.getlines(file)
    kept, queue = ["\n"] * len(cell), [function]
    for member in queue:
        first = member.__code__.co_firstlineno - 1
        block = inspect.getblock(cell[first:]) if cell[first:] else []
        text = textwrap.dedent("".join(block)).rstrip("\n") + "\n"
        if not text.startswith(("def ", "@")):
            return None
        kept[first : first + len(block)] = [text] + [""] * (len(block) - 1)
        for name in member.__code__.co_names + tuple(
            name for code in member.__code__.co_consts for name in getattr(code, "co_names", ())
        ):
            helper = function.__globals__.get(name)
            if (
                isinstance(helper, FunctionType)
                and (helper.__code__.co_filename, helper.__name__) == (file, name)
                and helper not in queue
                and name not in leave_out
            ):
                queue.append(helper)
    try:
        return Source("".join(kept))
    except (SyntaxError, ValueError, RecursionError):
        return None
