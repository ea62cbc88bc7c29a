"""Tells which of the student's values are steps of the working, which holds the reference's."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from .cases import Example
from .tracing import Trace, numbers
from .values import same

Series = list[np.ndarray]  # One value for each time that a line ran.
FAR = 1e9  # Infinities are compared as this.


def flat(series: list[Any]) -> np.ndarray | None:
    """Join a series into one row, so that a loop's values can equal those of one array."""
    rows = [array.ravel() for value in series if (array := numbers(value)) is not None]
    if not rows or len(rows) < len(series):
        return None
    return np.maximum(np.minimum(np.concatenate(rows), FAR), -FAR)


def forms(series: Series) -> Iterator[Series]:
    """Yield the ways in which code in another style would hold the same values."""
    yield series
    yield [np.flatnonzero(value) if value.dtype == bool else value for value in series]
    yield [value.reshape(-1) if 1 in value.shape else value for value in series]
    yield [row for value in series for row in (value if value.ndim else [value])]
    yield [row for value in series for row in value.reshape(-1)]
    yield [np.stack(series)] if len({value.shape for value in series}) == 1 else series


class Steps:
    """The working of one example, arranged so that a value is quickly looked up in it."""

    def __init__(self, example: Example) -> None:
        self.series = example.steps()
        self._forms: dict[str, list[Series]] = {}
        self._rows: dict[Any, list[tuple[str, float, np.ndarray]]] = defaultdict(list)
        for key, series in self.series.items():
            for form in (series, [np.flatnonzero(value) for value in series]):
                if (row := flat(form)) is not None:
                    self._rows[len(row), _is_mask(form)].append((key, float(row.sum()), row))
                if series[0].dtype != bool:
                    break

    def forms(self, key: str) -> list[Series]:
        if key not in self._forms:
            self._forms[key] = list(forms(self.series[key]))
        return self._forms[key]

    def holding(self, series: list[Any]) -> set[str]:
        """Return the keys of the steps that have these values."""
        found = set()
        # A loop may read one value many times.
        changes = [v for n, v in enumerate(series) if not n or not _repeats(v, series[n - 1])]
        for own in map(flat, [series, changes] if len(changes) < len(series) else [series]):
            if own is not None:
                total = float(own.sum())
                for key, theirs, row in self._rows.get((len(own), _is_mask(series)), []):
                    if abs(total - theirs) < 0.05 + abs(theirs) / 1e4 and same(own, row):
                        found.add(key)
        return found

    def reached(self, trace: Trace, line: int | None) -> set[str]:
        """Return the keys of the steps whose values the code has on one line, or on any."""
        places = [*trace.values.items(), *((s, own) for (s, _), own in trace.stored.items())]
        return set().union(*(self.holding(own) for n, own in places if line in (None, n.lineno)))


def _is_mask(series: list[Any]) -> bool:
    """As an index, True and False pick other entries than 1 and 0 do."""
    return np.asarray(series[-1]).dtype == bool


def _repeats(value: Any, before: Any) -> bool:
    if isinstance(value, np.ndarray) and isinstance(before, np.ndarray):
        return value.tobytes() == before.tobytes()
    return value is before or (type(value) is list and repr(value) == repr(before))
