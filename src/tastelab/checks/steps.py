"""Compares the student's values with the working, which holds the reference's values."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .repairs import Search
from .tracing import numbers
from .trials import Supply
from .values import same

Series = list[np.ndarray]  # One value for each time that a line ran.


@dataclass
class Departure:
    """A place where a value from the working, in place of the student's, puts the result right."""

    node: Any
    label: str  # The value's name in the working, if it has one.
    statements: list[Any]  # Those that make the student's value out of values known to be right.


def flat(series: list[Any]) -> np.ndarray | None:
    """Join a series into one row, so that a loop's values can equal those of one array."""
    rows = [array.ravel() for value in series if (array := numbers(value)) is not None]
    if not rows or len(rows) < len(series):
        return None
    return np.concatenate(rows).astype(float).clip(-1e9, 1e9)


def forms(series: Series) -> Iterator[Series]:
    """Yield the ways in which code in another style would hold the same values."""
    yield series
    yield [np.flatnonzero(value) if value.dtype == bool else value for value in series]
    yield [row for value in series for row in (value if value.ndim else [value])]
    yield [np.stack(series)] if len({value.shape for value in series}) == 1 else series


def equal(own: np.ndarray | None, series: Series) -> bool:
    rows = (flat(form) for form, _ in zip(forms(series), range(2)))
    return own is not None and any(same(own, row) for row in rows)


class Comparison:
    def __init__(self, search: Search) -> None:
        self.search, self.source = search, search.source
        examples = [e for e in search.examples if e.working and not e.edge]
        if search.probe.working:
            examples = [search.probe, *(e for e in examples if e is not search.probe)]
        self.examples = examples if search.probe.working else []
        self.workings = [example.steps() for example in self.examples]
        self.traces = [search.tracer.trace(example) for example in self.examples]
        params = self.source.variables[: len(search.probe.args)]
        self.sites = [
            node
            for node, values in search.trace.values.items()
            if numbers(values[0]) is not None
            and not isinstance(node, ast.Constant)
            and not (isinstance(node, ast.Name) and node.id in params and not self._is_set(node))
        ]
        self.sites.sort(key=lambda node: (node.lineno, node.end_col_offset))

    def _is_set(self, name: ast.Name) -> bool:
        return bool(self.source.setters(name))

    @cached_property
    def trusted(self) -> dict[Any, str]:
        """The uses of variables that hold, on every example, the values of one step."""
        rows = [
            {
                (key, n): flat(form)
                for key, series in working.items()
                for n, form in zip(range(2), forms(series))
            }
            for working in self.workings
        ]
        found = {}
        for node in self.sites:
            keys = list(rows[0]) if rows and isinstance(node, ast.Name) else []
            for steps, trace in zip(rows, self.traces):
                values = trace.values.get(node)
                if keys and values:
                    # A loop may read one value many times.
                    own = [v for n, v in enumerate(values) if not n or not _same(v, values[n - 1])]
                    ours = [row for row in (flat(values), flat(own)) if row is not None]
                    keys = [k for k in keys if any(_close(row, steps.get(k)) for row in ours)]
            if keys:
                found[node] = min(key for key, _ in keys if key) if keys else ""
        return found

    def departure(self) -> Departure | None:
        """Return the earliest place at which one value from the working puts everything right."""
        source, found = self.source, []
        for key in self.workings[0] if self.workings else []:
            # Later code can hide its own bug when it is given a finished value, so take the last.
            node = next((n for n in reversed(self._places) if self._fixes({n: key})), None)
            while node is not None and (earlier := self._origin(node)):
                if not self._fixes({earlier: key}):
                    break
                node = earlier
            if node is not None:
                found.append(
                    (len(source.feeding(node)), node.lineno, key.startswith("#"), key, node)
                )
        if not found:
            return None
        *_, unnamed, key, node = min(found, key=lambda option: option[:3])
        own = [source.statement_of(node)]
        statements = own if node in self.trusted else source.feeding(node, self.trusted)
        return Departure(node, "" if unnamed else key, statements)

    @cached_property
    def _places(self) -> list[Any]:
        parent = self.source.parent
        return [
            node
            for node in self.sites
            if isinstance(node, ast.Name)
            or (isinstance(parent[node], ast.stmt) and not isinstance(parent[node], ast.Expr))
            or isinstance(parent[parent[node]], ast.Expr | ast.Return)
        ]

    def _origin(self, node: Any) -> Any:
        """Return the expression that a variable was set to, if nothing else changes it."""
        if isinstance(node, ast.Name) and node not in self.trusted:
            setters = self.source.setters(node)
            if len(setters) == 1 and isinstance(setters[0], ast.Assign):
                return setters[0].value if setters[0].value in self.sites else None
        return None

    def _fixes(self, steps: dict[Any, str]) -> bool:
        """Return whether every example passes when these sites take the values of these steps."""
        search, chosen = self.search, {}
        for node, key in steps.items():
            own = search.trace.values[node]
            form = _fitting(own, self.workings[0][key])
            if form is None:
                return False
            chosen[node] = key, form, own[0]
        for example, working in zip(self.examples, self.workings):
            supplies = {
                node: _supply(list(forms(working[key]))[form], like)
                for node, (key, form, like) in chosen.items()
                if key in working
            }
            outcome = search.bench.run(search.variants.supplying(supplies), example)
            if not search.agrees(outcome, example.expected):
                return False
        return True


def _fitting(own: list[Any], series: Series) -> int | None:
    """Return the number of the step's form that could stand in for the student's values."""
    first = np.asarray(own[0])
    for number, form in enumerate(forms(series)):
        if len(form) not in (1, len(own)) or form[0].ndim != first.ndim:
            continue
        if (form[0].dtype == bool) == (first.dtype == bool):
            return number
    return None


def _supply(series: Series, like: Any) -> Supply:
    values = iter(series)

    def supply(variables: dict[str, Any]) -> Any:
        value = np.array(series[0] if len(series) == 1 else next(values))
        value = value if value.size else value.astype(np.asarray(like).dtype)
        return value.tolist() if isinstance(like, list) else value[()]

    return supply


def _same(first: Any, second: Any) -> bool:
    return first is second or _close(flat([first]), flat([second]))


def _close(own: np.ndarray | None, step: np.ndarray | None) -> bool:
    return own is not None and step is not None and len(own) == len(step) and same(own, step)
