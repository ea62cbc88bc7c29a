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
from .slips import MOVES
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
    enough: bool = True  # With the needed value, the examples that have a working pass.
    is_missing: bool = False  # The place holds an earlier step, and no line makes the needed one.


class Comparison:
    def __init__(self, search: Search) -> None:
        self.search, self.source, self.probe = search, search.source, search.probe
        others = [e for e in search.examples if e.working and not e.edge and e is not self.probe]
        others.sort(key=lambda example: example not in search.failing)
        self.examples = [self.probe, *others][:MAX_EXAMPLES] if self.probe.working else []
        self._harmless: dict[Any, str] = {}  # Values that differ from a step, but do as well.
        self._steps: dict[Example, Steps] = {}
        self._holding: dict[tuple[Any, Example], set[str]] = {}

    def steps(self, example: Example) -> Steps:
        if example not in self._steps:
            self._steps[example] = Steps(example)
        return self._steps[example]

    def trusted(self, examples: list[Example]) -> set[Any]:
        """Return the uses of variables that hold one step's values on all these examples."""
        ran = {s for e in self.examples for s, _ in self.search.tracer.trace(e).stored}
        return {
            node
            for node in self._places
            if isinstance(node, ast.Name) and self._holds(node, examples)
            # If a line that should change it never ran, it is only still at an earlier step.
            if all(s in ran or isinstance(s, ast.For) for s in self.source.setters(node))
        }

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
        params = self.search.params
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
                for node in self._last_places(key):
                    order = len(source.feeding(node)), node.lineno, key.startswith("#")
                    found.append((order, key, node))
        if not found:
            return None
        _, key, node = min(found, key=lambda option: option[0])
        is_made = key in self.steps(self.probe).reached(self.search.trace, None)
        is_missing = not is_made and bool(self._holds(node, self.examples))
        suspects = self._suspects(node, self.examples)
        return Departure(node, key * (key[0] != "#"), suspects, is_missing=is_missing)

    def _last_places(self, key: str) -> Iterator[Any]:
        """Yield the last place at which each form of a step puts everything right.

        An earlier place would mislead, since code that is given a finished value can hide its bug.
        """
        done: set[int | None] = {None}
        for node in reversed(self._places):
            if (form := self._form(node, key)) not in done and self._fixes(node, key):
                done.add(form)
                while (earlier := self._origin(node, key)) and self._fixes(earlier, key):
                    node = earlier
                yield node

    def narrowed(self, departure: Departure) -> Departure:
        """Return the departure as it is on those failing examples where least has gone wrong.

        Of two bugs, the earlier may not show on every example.
        """
        groups = defaultdict(list)
        for example in self.examples:
            if example in self.search.failing:
                groups[frozenset(self._suspects(departure.node, [example]))].append(example)
        shared = [self._suspects(departure.node, own) for own in groups.values() if len(own) > 1]
        statements = min([self._suspects(departure.node, self.examples), *shared], key=len)
        return Departure(departure.node, "", statements, enough=False)

    def _suspects(self, node: Any, examples: list[Example]) -> list[Any]:
        feeding = self.source.feeding(node, self.trusted(examples))
        return [s for s in feeding if getattr(s, "value", None) not in self._harmless]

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
        for _, statement, key in sorted(wrong, key=lambda option: option[0]):
            # A value may differ and do just as well, as an error of the other sign does.
            later = (s.value for s in right if s.lineno > statement.lineno)
            outcomes = list(self._given(statement.value, key))
            if outcomes and all(self._is_unchanged(*pair) for pair in outcomes):
                self._harmless[statement.value] = key
            elif any(statement in source.feeding(value) for value in later):
                return None  # The later lines have their own way of using it.
            elif any(not outcome.error for _, outcome in outcomes):
                feeding = self._suspects(statement.value, self.examples)
                own = [s for s in feeding if s.lineno <= statement.lineno]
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
        """Return whether an edit makes its line reach a new step, and whether it loses a step."""
        source = Source(edit.apply(self.source))
        tracer, line = Tracer(self.search.bench, source), self.source.statement_of(edit.node).lineno

        def reached(tracer: Tracer, only: int | None = None) -> set[str]:
            found = [self.steps(e).reached(tracer.trace(e), only) for e in self.examples]
            return set.intersection(*found) if found else set()

        before, after = reached(self.search.tracer), reached(tracer)
        gained = after if edit.slip in MOVES else reached(tracer, line)
        return bool(gained - before), bool(before - after)

    def _origin(self, node: Any, key: str) -> Any:
        """Return the expression that a variable was set to, unless that is another step."""
        if isinstance(node, ast.Name) and key in (self._holds(node, self.examples) or [key]):
            setters = self.source.setters(node)
            if len(setters) == 1 and isinstance(setters[0], ast.Assign):
                return setters[0].value if setters[0].value in self._places else None
        return None

    def _fixes(self, node: Any, key: str) -> bool:
        """Return whether every example passes when this site takes the values of this step."""
        passed = (self.search.agrees(got, e.expected) for e, got in self._given(node, key))
        return self._form(node, key) is not None and all(passed)

    def _form(self, node: Any, key: str) -> int | None:
        """Return the number of the step's form that could stand at this site, if one could."""
        search, parent = self.search, self.source.parent[node]
        own = search.trace.values.get(node, [None])
        if (first := numbers(own[0])) is None:
            return None
        # The lines of a stub expect its variables in the very form that the working has.
        stored = self.source.writes(parent) if isinstance(parent, ast.Assign) else []
        if search.is_filled and key.rpartition(" ")[2] in stored:
            return 0
        for number, form in enumerate(self.steps(self.probe).forms(key)):
            if (
                form
                and (len(form) in (1, len(own)) or search.trace.error)
                and (form[0].shape == first.shape if key[0] == "#" else form[0].ndim == first.ndim)
                and (form[0].dtype == bool) == (first.dtype == bool)
            ):
                return number
        return None

    def _given(self, node: Any, key: str) -> Iterator[tuple[Example, Outcome]]:
        """Yield each example's outcome when this site takes the values of this step."""
        search, wanted = self.search, {**self._harmless, node: key}
        forms = {site: self._form(site, step) for site, step in wanted.items()}
        for example in self.examples if forms[node] is not None else []:
            steps, values = self.steps(example), search.trace.values
            supplies = {
                site: _supply(steps.forms(step)[forms[site] or 0], values[site][0])
                for site, step in wanted.items()
                if step in steps.series
            }
            yield example, search.bench.run(search.variants.supplying(supplies), example)


def _supply(series: Series, like: Any) -> Supply:
    values = iter(series)

    def supply(variables: dict[str, Any]) -> Any:
        value = np.array(series[0] if len(series) == 1 else next(values))
        value = value if value.size else value.astype(np.asarray(like).dtype)
        return value.tolist() if isinstance(like, list) else value[()]

    return supply
