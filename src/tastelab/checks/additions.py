"""Edits that add what the code lacks: a step, a term, a filter or a condition.

There are too many of these to try blindly. The values from one run say which could make sense.
"""

import ast
import inspect
from collections.abc import Collection, Iterator
from itertools import combinations, product
from typing import Any

import numpy as np

from .edits import Edit
from .moves import put_after, put_before
from .slips import Slip, Swaps
from .source import COMPREHENSIONS, Source
from .tracing import Trace, numbers

_ANY = [
    (Slip.MISSING, "np.sqrt({})"),
    (Slip.MISSING, "{} ** 2"),
    (Slip.SIGN, "-{}"),
    (Slip.MISSING, "abs({})"),
    (Slip.SIGN, "1 - {}"),
]
_ARRAYS = [
    (Slip.MISSING, "np.sum({})"),
    (Slip.MISSING, "np.mean({})"),
    (Slip.SHAPE, "{}[0]"),
    (Slip.TYPE, "np.array({}, dtype=float)"),
    (Slip.SHARED, "{}.copy()"),
]
_BY_DIMENSIONS = {
    0: [(Slip.NUMBER, "{} + 1"), (Slip.NUMBER, "{} - 1")],
    1: [
        *_ARRAYS,
        (Slip.MISSING, "np.max({})"),
        (Slip.SORTING, "{}[::-1]"),
        (Slip.SHAPE, "np.array({})[:, None]"),
        (Slip.SHAPE, "np.array({})[None]"),
    ],
    2: [
        (Slip.TRANSPOSE, "{}.T"),
        *_ARRAYS,
        (Slip.SHAPE, "np.ravel({})"),
        (Slip.MISSING, "np.linalg.inv({})"),
    ],
}


class Additions:
    def __init__(self, source: Source, trace: Trace) -> None:
        self.source, self.trace = source, trace
        self.values = _numeric({node: series[-1] for node, series in trace.values.items()})
        self.names = _numeric({n: v for n, v in trace.variables.items() if n in source.variables})
        # The student's own short expressions. What is missing in one place is often in another.
        self.parts = {
            source.atom(node): value
            for node, value in self.values.items()
            if isinstance(node, ast.Subscript | ast.Call | ast.Compare | ast.Attribute)
            and len(source.code(node)) < 40
        }
        arrays = {name: value for name, value in self.names.items() if value.ndim}
        self.whole = [n for n, v in self.names.items() if not v.ndim and v.dtype.kind == "i"]
        self.counts = [f"{f}({name})" for name in arrays for f in ("len", "max", "np.size")]
        self.counts += [f"np.{f}({name})" for name in arrays for f in ("count_nonzero", "sum")]
        self.counts += [f"len({name}[0])" for name, value in arrays.items() if value.ndim == 2]
        self.tables = [name for name, value in arrays.items() if value.ndim == 2]
        self.masks = {
            text if value.dtype == bool else f"(np.array({text}) != 0)": value
            for text, value in {**arrays, **self.parts}.items()
            if value.ndim and (value.dtype == bool or not value.all())
        }

    def edits(self, rank: int, statements: Collection[Any]) -> Iterator[Edit]:
        """Yield the additions of one rank, from 2 to 4, in these statements."""
        source, make = self.source, [self._steps, self._terms, self._others][rank - 2]
        for node in source.nodes:
            if source.statement_of(node) not in statements:
                continue
            if node in self.values and not isinstance(source.parent[node], ast.Expr):
                for _, slip, text in make(node, source.atom(node), self.values[node]):
                    yield Edit(rank, slip, node, ((node, text),))
            if rank == 2:
                yield from self._statements(node)
                yield from self._switches(node)
            elif rank == 3:
                yield from self._conditions(node)

    def _steps(self, node: Any, code: str, value: np.ndarray) -> Swaps:
        """Yield one more operation on the value itself."""
        if isinstance(node, ast.Constant):
            yield from ((2, Slip.FIXED, name) for name in self.names)
            return
        if value.ndim == 2 and isinstance(self.source.parent[node], ast.Subscript):
            yield from ((2, Slip.INDEX, f"{code}[{row}]") for row in self.whole)
        if isinstance(self.trace.values[node][-1], list):
            yield 2, Slip.TYPE, f"np.array({code})"
        if value.dtype == bool:
            yield 2, Slip.SIGN, f"np.logical_not({code})"
        elif self._is_index(node) and value.dtype.kind == "f":
            yield 2, Slip.TYPE, f"np.array({code}).astype(int)"
        elif self._is_index(node) and not value.ndim:
            yield from ((2, Slip.INDEX, f"{code} {sign} 1") for sign in "+-")
        else:
            for slip, template in _ANY + _BY_DIMENSIONS.get(value.ndim, []):
                yield 2, slip, template.format(code)
            if value.ndim:
                yield 2, Slip.COMPARISON, f"np.array({code}) > 0"
        if value.dtype.kind == "i":
            for name, other in self.names.items():
                if other.ndim == 1 and value.ndim < 2:
                    yield 2, Slip.POSITION, f"np.array({name})[{code}]"
            if not value.ndim and not isinstance(node, ast.Name):
                yield from ((2, Slip.SIZE, count) for count in self.counts)

    def _terms(self, node: Any, code: str, value: np.ndarray) -> Swaps:
        """Yield the value combined with a variable, or filtered by a mask."""
        if isinstance(node, ast.Constant):
            yield from ((3, Slip.FIXED, text) for text in self._like(value))
            return
        if not value.ndim and isinstance(self.source.parent[node], ast.Compare | ast.Return):
            yield from ((3, Slip.VALUE, number) for number in "01")
        if not isinstance(node, ast.Name):
            yield from ((3, Slip.VALUE, n) for n, v in self.names.items() if v.ndim == value.ndim)
        for mask, kept in self.masks.items():
            if value.shape[: kept.ndim] == kept.shape:
                yield 3, Slip.FILTER, f"np.array({code})[{mask}]"
            if value.ndim and value.shape[-kept.ndim :] == kept.shape:
                yield 3, Slip.FILTER, f"{code} * {mask}"
            if value.ndim == 2 and value.shape[1:] == kept.shape:
                yield 3, Slip.FILTER, f"{code}[:, {mask}]"
        if value.ndim == 1:
            for name in self.whole:
                yield 3, Slip.FILTER, f"{code}[:{name}]"
                if value.dtype.kind in "ib":
                    own = code if value.dtype.kind == "i" else f"np.arange(len({code}))"
                    test = f"(np.array({own}) != {name})"
                    joined = f"{code} & {test}" if own != code else f"np.array({code})[{test}]"
                    yield 3, Slip.CONDITION, joined
        if value.dtype == bool or self._is_index(node):
            return
        yield from _combined(code, value, self.names)
        if not value.ndim and value.dtype.kind == "f":
            for name in self.tables:
                yield 3, Slip.SHAPE, f"{code} * np.eye(len({name}[0]))"
        if value.ndim == 2:
            yield 3, Slip.MISSING, f"{code} / np.linalg.norm({code}, axis=1, keepdims=True)"

    def _others(self, node: Any, code: str, value: np.ndarray) -> Swaps:
        """Yield another expression in the value's place, or combined with it."""
        if isinstance(node, ast.Constant):
            return
        yield from ((4, Slip.VALUE, text) for text in self._like(value))
        is_whole = isinstance(self.source.parent[node], ast.stmt | ast.Call)
        if is_whole and value.dtype != bool:
            yield from _combined(code, value, self.parts)
            yield from ((4, Slip.TERM, f"{code} / {count}") for count in self.counts)

    def _like(self, value: np.ndarray) -> list[str]:
        """Return expressions with as many dimensions as this value."""
        known = {**self.names, **self.parts}
        found = [text for text, other in known.items() if other.ndim == value.ndim]
        if value.ndim == 0:
            return found + self.counts + self._entries()
        if value.ndim == 1:
            for table in self.tables:
                found += [f"np.count_nonzero({table}, axis={axis})" for axis in (0, 1)]
                found += [f"{table}[{start}{n}]" for n in self.whole for start in ("", ":, ")]
        return found

    def _entries(self) -> list[str]:
        pairs = [(i, j) for i, j in product(self.whole, repeat=2) if i != j]
        rows = [name for name, value in self.names.items() if value.ndim == 1]
        return [f"{row}[{i}]" for row in rows for i in self.whole] + [
            f"{table}[{i}][{j}]" for table in self.tables for i, j in pairs
        ]

    def _conditions(self, node: Any) -> Iterator[Edit]:
        """Yield one more condition in a test, a mask, or a loop."""
        source, parent = self.source, self.source.parent[node]
        value = self.values.get(node)
        tested = getattr(parent, "test", None) is node or node in getattr(parent, "ifs", [])
        if value is not None and value.ndim and value.dtype == bool:
            for text, other in {**self.names, **self.parts}.items():
                if other.shape == value.shape:
                    joined = f"{source.atom(node)} & ({text} > 0)"
                    yield Edit(3, Slip.CONDITION, node, ((node, joined),))
        if not tested and not isinstance(node, (ast.For, *COMPREHENSIONS)):
            return
        single = [text for text, own in {**self.names, **self.parts}.items() if not own.ndim]
        tests = [f"{a} != {b}" for a, b in combinations(self.whole, 2)]
        for test in tests + [f"{text} > 0" for text in single + self._entries()]:
            if tested:
                for text in (
                    f"{source.atom(node)} and {test}",
                    f"{source.atom(node)} or not {test}",
                ):
                    yield Edit(3, Slip.CONDITION, node, ((node, text),))
            elif not any(
                isinstance(name, ast.Name)
                and name.id in test.replace("[", " ").replace("]", " ").split()
                for name in ast.walk(getattr(node, "generators", [node])[-1].target)
            ):
                continue
            elif isinstance(node, ast.For):
                skip = put_before(source, node.body[0], f"if not {test}:\n    continue")
                yield Edit(3, Slip.CONDITION, node, (skip,))
            elif not node.generators[-1].ifs:
                code = source.code(node)
                yield Edit(3, Slip.CONDITION, node, ((node, f"{code[:-1]} if {test}{code[-1]}"),))

    def _statements(self, node: Any) -> Iterator[Edit]:
        """Yield one more line."""
        source = self.source
        if isinstance(node, ast.FunctionDef):
            for name in (arg.arg for arg in node.args.args):
                if isinstance(self.trace.variables.get(name), list):
                    change = put_before(source, node.body[0], f"{name} = np.array({name})")
                    uses = (n for n in source.nodes if getattr(n, "id", "") == name)
                    yield Edit(2, Slip.TYPE, next(uses, node), (change,))
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            name, value = node.targets[0].id, self.values.get(node.value)
            lines = []
            if value is not None and value.ndim == 2 and value.shape[0] == value.shape[1]:
                lines = [f"np.fill_diagonal({name}, -np.inf)"]
            elif value is not None and value.ndim == 1:
                lines = [f"{name}[{n}] = {low}" for n in self.whole for low in ("0", "-np.inf")]
            for line in lines:
                yield Edit(2, Slip.FILTER, node, (put_after(source, node, line),))

    def _switches(self, node: Any) -> Iterator[Edit]:
        """Yield a call with one of its True or False options changed from the default."""
        called = self.trace.values.get(node.func) if isinstance(node, ast.Call) else None
        try:
            options = inspect.signature(called[-1]).parameters if called else {}
        except (TypeError, ValueError):
            return
        for name, option in options.items():
            if isinstance(option.default, bool) and all(k.arg != name for k in node.keywords):
                code, comma = self.source.code(node), ", " * bool(node.args or node.keywords)
                text = f"{code[:-1]}{comma}{name}={not option.default})"
                yield Edit(2, Slip.OPTION, node, ((node, text),))

    def _is_index(self, node: ast.AST) -> bool:
        parent = self.source.parent[node]
        if isinstance(parent, ast.Tuple):
            node, parent = parent, self.source.parent[parent]
        return isinstance(parent, ast.Slice) or getattr(parent, "slice", None) is node


def _combined(code: str, value: np.ndarray, others: dict[str, np.ndarray]) -> Swaps:
    for text, other in others.items():
        if other.dtype != bool and other.shape in ((), value.shape, value.shape[-1:]):
            yield from ((3, Slip.TERM, f"{code} {sign} {text}") for sign in "-+*/")


def _numeric(values: dict[Any, Any]) -> dict[Any, np.ndarray]:
    return {key: array for key, value in values.items() if (array := numbers(value)) is not None}
