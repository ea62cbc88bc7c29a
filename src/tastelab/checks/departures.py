"""Locates a bug by giving the student's code one value from the working, to see if that helps."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .calls import Outcome
from .cases import Example
from .edits import Edit
from .repairs import Search
from .source import Source
from .steps import Series, Steps, flat
from .tracing import Tracer, numbers
from .trials import Supply
from .values import as_array, same

MAX_EXAMPLES = 8


@dataclass
class Departure:
    """A place where the student's value is shown not to be the one that is needed."""

    node: Any
    label: str  # The name of the needed value in the working, if it has one.
    statements: list[Any]  # Those that make the student's value out of values known to be right.
    enough: bool = True  # With the needed value, the rest of the code is right.


class Comparison:
    def __init__(self, search: Search) -> None:
        self.search, self.source, self.probe = search, search.source, search.probe
        others = [e for e in search.examples if e.working and not e.edge and e is not self.probe]
        others.sort(key=lambda example: example not in search.failing)
        self.examples = [self.probe, *others][:MAX_EXAMPLES] if self.probe.working else []
        self._steps: dict[Example, Steps] = {}
        self._holding: dict[tuple[Any, Example], set[str]] = {}

    def steps(self, example: Example) -> Steps:
        if example not in self._steps:
            self._steps[example] = Steps(example)
        return self._steps[example]

    def trusted(self, examples: list[Example]) -> set[Any]:
        """Return the uses of variables that hold one step's values on all these examples."""
        return {n for n in self._places if isinstance(n, ast.Name) and self._holds(n, examples)}

    def _holds(self, place: Any, examples: list[Example]) -> set[str]:
        """Return the steps that a site, or a stored variable, equals whenever it is reached."""
        keys = None
        for example in examples:
            trace = self.search.tracer.trace(example)
            if series := trace.values.get(place) or trace.stored.get(place):
                if (place, example) not in self._holding:
                    self._holding[place, example] = self.steps(example).holding(series)
                own = self._holding[place, example]
                if not (keys := own if keys is None else keys & own):
                    break
        return keys or set()

    @cached_property
    def _places(self) -> list[Any]:
        """The sites worth giving a value to, in the order of the code."""
        source, found = self.source, []
        params = source.variables[: len(self.probe.args)]
        for node, values in self.search.trace.values.items():
            parent = source.parent[node]
            if isinstance(node, ast.Name):
                wanted = node.id not in params or bool(source.setters(node))
            elif isinstance(parent, ast.stmt):
                wanted = not isinstance(parent, ast.Expr | ast.If | ast.While)
            else:  # As in `losses.append(x)`, `return x, y` and `return float(x / y)`.
                wanted = isinstance(source.statement_of(node), ast.Expr | ast.Return)
            is_typed = isinstance(node, ast.Constant | ast.List)
            if wanted and not is_typed and numbers(values[0]) is not None:
                found.append(node)
        return sorted(found, key=lambda node: (node.lineno, node.end_col_offset, -node.col_offset))

    def departure(self) -> Departure | None:
        """Return the earliest place at which one value from the working puts everything right."""
        source, found = self.source, []
        keys = self.steps(self.probe).series if self.examples else {}
        with self.search.bench.allowing(700, 0.3):
            for key in sorted(keys, key=lambda key: key.startswith("#")):
                # Code that is given a finished value can hide its own bug, so take the last place.
                node = next((n for n in reversed(self._places) if self._fixes(n, key)), None)
                while (earlier := self._origin(node)) and self._fixes(earlier, key):
                    node = earlier
                if node is not None:
                    order = len(source.feeding(node)), node.lineno, key.startswith("#")
                    found.append((order, key, node))
        if not found:
            return None
        _, key, node = min(found, key=lambda option: option[0])
        return Departure(node, key * (key[0] != "#"), self._suspects(node, self.examples))

    def narrowed(self, departure: Departure) -> Departure:
        """Return the departure as it is on those failing examples where least has gone wrong.

        Of two bugs, the earlier may not show on every example.
        """
        groups = defaultdict(list)
        for example in self.examples:
            if example in self.search.failing:
                groups[frozenset(self._suspects(departure.node, [example]))].append(example)
        shared = [self._suspects(departure.node, own) for own in groups.values() if len(own) > 1]
        statements = min([departure.statements, *shared], key=len)
        return Departure(departure.node, "", statements, enough=False)

    def _suspects(self, node: Any, examples: list[Example]) -> list[Any]:
        return self.source.feeding(node, self.trusted(examples))

    def first_blank(self) -> Departure | None:
        """In a filled-in stub, return the first variable that is not what its name stands for."""
        source, right, wrong = self.source, [], []
        keys = list(self.steps(self.probe).series) if self.examples else []
        for statement, name in self.search.trace.stored:
            # Each statement that writes a variable is paired with the working's next step for it.
            key = next((key for key in keys if key.rpartition(" ")[2] == name), None)
            if key and isinstance(statement, ast.Assign):
                keys.remove(key)
                if key in self._holds((statement, name), self.examples):
                    right.append(statement)
                elif statement not in self.search.given:
                    wrong.append((self._first_wrong_turn(statement, name, key), statement, key))
        # A loop spreads a fault to the lines above it, but only on a later turn.
        harmless = set()
        for _, statement, key in sorted(wrong, key=lambda option: option[0]):
            # A value may differ and do just as well, as an error of the other sign does.
            later = (s.value for s in right if s.lineno > statement.lineno)
            outcomes = list(self._given(statement.value, key, strict=False))
            if any(statement in source.feeding(value) for value in later) or (
                outcomes and all(self._is_unchanged(*pair) for pair in outcomes)
            ):
                harmless.add(statement)
            elif any(not outcome.error for _, outcome in outcomes):
                feeding = self._suspects(statement.value, self.examples)
                own = [s for s in feeding if s.lineno <= statement.lineno and s not in harmless]
                return Departure(statement.value, key.rpartition(" ")[2], own, enough=False)
        return None

    def _first_wrong_turn(self, statement: Any, name: str, key: str) -> float:
        turns = [float("inf")]
        for example in self.examples:
            own = self.search.tracer.trace(example).stored.get((statement, name), [])
            pairs = zip(own, self.steps(example).series.get(key, []))
            turns += [n for n, (a, b) in enumerate(pairs) if not same(flat([a]), flat([b]))]
        return min(turns)

    def _is_unchanged(self, example: Example, outcome: Outcome) -> bool:
        before = self.search.tracer.trace(example).outcome
        if outcome.value is None or self.search.agrees(outcome, None):
            return False
        if self.search.bench.function.parts:
            return outcome.value == before.value or same(
                flat(outcome.value), flat(before.value or [])
            )
        return as_array(outcome.value) is not None and same(before.value, outcome.value)

    def effect(self, edit: Edit) -> tuple[bool, bool]:
        """Return whether an edit gives the code a step that it lacked, and whether it loses one."""
        tracer = Tracer(self.search.bench, Source(edit.apply(self.source)))
        before, after = (
            set.intersection(*(self.steps(e).reached(own.trace(e)) for e in self.examples))
            if self.examples
            else set()
            for own in (self.search.tracer, tracer)
        )
        return bool(after - before), bool(before - after)

    def _origin(self, node: Any) -> Any:
        """Return the expression that a variable was set to, unless it holds a right step."""
        if isinstance(node, ast.Name) and not self._holds(node, self.examples):
            setters = self.source.setters(node)
            if len(setters) == 1 and isinstance(setters[0], ast.Assign):
                return setters[0].value if setters[0].value in self._places else None
        return None

    def _fixes(self, node: Any, key: str) -> bool:
        """Return whether every example passes when this site takes the values of this step."""
        passed = False
        for example, outcome in self._given(node, key, strict=key.startswith("#")):
            if not (passed := self.search.agrees(outcome, example.expected)):
                break
        return passed

    def _given(self, node: Any, key: str, strict: bool) -> Iterator[tuple[Example, Outcome]]:
        """Yield each example's outcome with a step's values at a site, if they could fit there."""
        search = self.search
        own = search.trace.values.get(node)
        first = numbers(own[0]) if own else None
        if not own or first is None:
            return
        fitting = [
            number
            for number, form in enumerate(self.steps(self.probe).forms(key))
            if form
            and (len(form) in (1, len(own)) or search.trace.error)
            and (form[0].shape == first.shape if strict else form[0].ndim == first.ndim)
            and (form[0].dtype == bool) == (first.dtype == bool)
        ]
        # The lines of a stub expect its variables in the very form that the working has.
        parent = self.source.parent[node]
        if search.is_filled and isinstance(parent, ast.Assign):
            fitting = [0] if key.rpartition(" ")[2] in self.source.writes(parent) else fitting
        if not fitting:
            return
        for example in self.examples:
            steps, supplies = self.steps(example), {}
            if key in steps.series:
                supplies[node] = _supply(steps.forms(key)[fitting[0]], own[0])
            yield example, search.bench.run(search.variants.supplying(supplies), example)


def _supply(series: Series, like: Any) -> Supply:
    values = iter(series)

    def supply(variables: dict[str, Any]) -> Any:
        value = np.array(series[0] if len(series) == 1 else next(values))
        value = value if value.size else value.astype(np.asarray(like).dtype)
        return value.tolist() if isinstance(like, list) else value[()]

    return supply
