"""Derives the steps behind an expected result from the reference answer, as values only."""

import ast
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from tastelab.checks.cases import Example, Function
from tastelab.checks.source import Source
from tastelab.checks.tracing import MAX_KEPT, Tracer, numbers
from tastelab.checks.trials import Bench
from tastelab.checks.values import encode

MAX_STEP_NUMBERS = 200  # A larger step could not be followed on paper.


def working(reference: Callable, code: str, args: list[Any]) -> dict[str, list[Any]]:
    """Return each step's values, one for each time that its line ran, in the order of the code.

    A local variable's name is the key of its last step. The values in between get keys that start
    with #. They are never shown, and let a check compare code that is split into other steps.
    """
    tracer = _tracer(reference, code)
    source, trace = tracer.source, tracer.trace(Example(args, None, shown=True))
    last = {name: s for s in source.statements for name in source.writes(s)}
    steps = {}
    for number, node in enumerate(source.nodes):
        if isinstance(node, ast.stmt):
            for name in source.writes(node):
                key = name if last[name] is node else f"#{number} {name}"
                steps[key] = trace.stored.get((node, name), [])
        elif isinstance(node, ast.BinOp | ast.Call | ast.Subscript | ast.Compare):
            parent = source.parent[node]
            if not (isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Name)):
                series = trace.values.get(node, [])
                # A count is too often equal to some other count by chance.
                steps[f"#{number}"] = [
                    v for v in series if not isinstance(v, int | np.integer | range)
                ]
    return {key: values for key, series in steps.items() if (values := _plain(series))}


def given_lines(stub: str) -> list[int]:
    """Return checksums of the lines of a stub that a student does not have to finish."""
    source = Source(stub)
    lines = (s for s in source.statements[1:] if "..." not in source.code(s).partition("\n")[0])
    return list(map(source.checksum, lines))


@cache
def _tracer(reference: Callable, code: str) -> Tracer:
    source, home = Source(code), reference.__globals__
    used = {n.id: home[n.id] for n in source.nodes if isinstance(n, ast.Name) and n.id in home}
    return Tracer(Bench(reference.__name__, Function([], [], {}), {}, used), source)


def _plain(series: list[Any]) -> list[Any]:
    """Return the values as JSON can hold them, or none of them if one is unfit to show."""
    arrays = [array for value in series if (array := numbers(value)) is not None]
    if not len(arrays) == len(series) < MAX_KEPT or sum(map(np.size, arrays)) > MAX_STEP_NUMBERS:
        return []
    values = [np.reshape(encode(array.ravel())["array"], array.shape) for array in arrays]
    # JSON has no infinity, so such an array is written as text.
    return [(value if np.isfinite(value).all() else value.astype(str)).tolist() for value in values]
