"""Runs code once, and keeps the value of each expression and variable along the way."""

import ast
import traceback
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .calls import Outcome
from .cases import Example
from .source import Source
from .trials import FILE, Bench, as_outcome, wrapping

MAX_KEPT = 100  # Of a longer series of values, only the start and the last one are kept.


@dataclass
class Trace:
    # The values that each site had, in order.
    values: dict[Any, list[Any]] = field(default_factory=lambda: defaultdict(list))
    # The values that a variable had after each run of a statement that writes it.
    stored: dict[tuple[Any, str], list[Any]] = field(default_factory=lambda: defaultdict(list))
    variables: dict[str, Any] = field(default_factory=dict)  # The last value of each.
    outcome: Outcome = field(default_factory=Outcome)
    error: BaseException | None = None
    failed: Any = None  # The expression or statement that raised the error.


class Tracer:
    def __init__(self, bench: Bench, source: Source) -> None:
        self.bench, self.source = bench, source
        self._traces: dict[Example, Trace] = {}
        own: Any = next(s for s in source.tree.body if getattr(s, "name", "") == bench.name)
        self.params = [arg.arg for arg in own.args.args]
        self._open: list[int] = []
        changes = wrapping(source, lambda n: (f"_saw_(_enter_({n}), ", ")"))
        for number, node in enumerate(source.nodes):
            if isinstance(node, ast.stmt) and source.writes(node) and not hasattr(node, "body"):
                _, end = source.span(node)
                changes.append(((end, end), f"; _stored_({number}, _locals_())"))
        hooks = {"_saw_": self._saw, "_enter_": self._enter, "_stored_": self._stored}
        self._program = bench.load(source.spliced(changes), **hooks)

    def trace(self, example: Example) -> Trace:
        if example not in self._traces:
            self._trace = trace = Trace()
            trace.variables.update(zip(self.params, example.args))
            self._open.clear()
            try:
                trace.outcome = as_outcome(self.bench.execute(self._program, example))
            except (Exception, SystemExit) as error:
                trace.error, trace.failed = error, self._failed(error)
                trace.outcome.error = type(error).__name__
            trace.values, trace.stored = dict(trace.values), dict(trace.stored)
            self._traces[example] = trace
        return self._traces[example]

    def _failed(self, error: BaseException) -> Any:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == FILE]
        if not lines:
            return None
        if self._open and (node := self.source.nodes[self._open[-1]]).lineno == lines[-1]:
            return node
        return next((s for s in self.source.statements if s.lineno == lines[-1]), None)

    def _enter(self, number: int) -> int:
        self._open.append(number)
        return number

    def _saw(self, number: int, value: Any) -> Any:
        while self._open and self._open.pop() != number:
            pass  # The student's own `except` caught an error there.
        node = self.source.nodes[number]
        kept = _keep(self._trace.values[node], value)
        if type(node) is ast.Name:
            self._trace.variables[node.id] = kept
        return value

    def _stored(self, number: int, variables: dict[str, Any]) -> None:
        node = self.source.nodes[number]
        for name in self.source.writes(node):
            if name in variables:
                kept = _keep(self._trace.stored[node, name], variables[name])
                self._trace.variables[name] = kept


def _keep(series: list[Any], value: Any) -> Any:
    if len(series) < MAX_KEPT:
        value = value.copy() if isinstance(value, np.ndarray | list) else value
        series.append(value)
    else:
        series[-1] = value
    return value


def numbers(value: Any) -> np.ndarray | None:
    """Return the value as an array of its own type, or None unless it is a block of numbers."""
    if not isinstance(value, int | float | list | tuple | range) and not hasattr(value, "ndim"):
        return None
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):
        return None
    return array if array.dtype.kind in "biuf" else None
