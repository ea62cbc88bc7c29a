"""Edits that move brackets, or do two steps in the other order."""

import ast
from itertools import combinations, pairwise
from typing import Any

from .slips import Slip, Swaps
from .source import Source

PACKAGES = "np", "numpy", "linalg", "math", "pd"
SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//"},
    **{ast.Pow: "**", ast.MatMult: "@", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Gt: ">", ast.GtE: ">=", ast.Lt: "<", ast.LtE: "<="},
    **{ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not", ast.Mod: "%"},
}


def applied_to(node: Any) -> Any:
    """Return what a call or an index is applied to: the x of f(x), x.f() or x[i]."""
    if isinstance(node, ast.Subscript):
        return None if _is_package(getattr(node.value, "value", None)) else node.value
    if not isinstance(node, ast.Call):
        return None
    owner = getattr(node.func, "value", None)
    if owner and not _is_package(owner):
        return owner
    return node.args[0] if node.args else None


def regrouped(source: Source, node: Any) -> Swaps:
    """Yield the expression with its operations grouped in each other way."""
    if (inner := applied_to(node)) and applied_to(inner):
        outer = source.swap(node, inner, source.atom(applied_to(inner)))
        yield 1, Slip.SEQUENCE, source.swap(inner, applied_to(inner), outer)
    if isinstance(inner, ast.BinOp):
        left, right = source.atom(inner.left), source.atom(inner.right)
        first, second = (source.swap(node, inner, side) for side in (left, right))
        for a, b in ((first, right), (left, second), (first, second)):
            yield 1, Slip.BRACKETS, f"{a} {SYMBOLS.get(type(inner.op))} {b}"
    if isinstance(node, ast.Compare):
        for symbol in (" & ", " | "):
            if symbol in source.code(node):
                sides = source.code(node).split(symbol)
                yield 1, Slip.BRACKETS, symbol.join(f"({side})" for side in sides)
    if not isinstance(node, ast.BinOp):
        return
    for side in (node.left, node.right):
        if inner := applied_to(side):
            joined = source.swap(node, side, source.atom(inner))
            yield 1, Slip.BRACKETS, source.swap(side, inner, f"({joined})")
    if _is_open(source, node):
        return
    terms = _terms(source, node)
    spans = [_with_brackets(source, term) for term in terms]
    words = [source.cut(*span) for span in spans]
    signs = [source.cut(a[1], b[0]) for a, b in pairwise(spans)] + [""]

    def run(start: int, stop: int) -> str:
        return "".join(map(str.__add__, words[start:stop], [*signs[start : stop - 1], ""]))

    count = len(terms)
    for start, last in combinations(range(count), 2):
        before = run(0, start) + signs[start - 1] if start else ""
        after = signs[last] + run(last + 1, count) if last + 1 < count else ""
        if before or after:
            yield 1, Slip.BRACKETS, f"{before}({run(start, last + 1)}){after}"
    for n in range(2, count - 1):
        yield 1, Slip.BRACKETS, f"({run(0, n)}){signs[n - 1]}({run(n, count)})"
    for n, term in enumerate(terms):
        if isinstance(term, ast.BinOp):
            kept, words[n] = words[n], source.code(term)
            yield 1, Slip.BRACKETS, run(0, count)
            words[n] = kept


def _with_brackets(source: Source, node: ast.AST) -> tuple[int, int]:
    start, end = source.span(node)
    first, last = source.span(source.parent[node])
    inside = first < start and end < last and source.cut(first, start).endswith("(")
    return (start - 1, end + 1) if inside else (start, end)


def _is_open(source: Source, node: ast.AST) -> bool:
    """Return whether the node is part of a longer run of operators, with no brackets around it."""
    joined = isinstance(node, ast.BinOp) and isinstance(source.parent[node], ast.BinOp)
    return joined and _with_brackets(source, node) == source.span(node)


def _terms(source: Source, node: Any) -> list[Any]:
    sides = node.left, node.right
    return [t for s in sides for t in (_terms(source, s) if _is_open(source, s) else [s])]


def _is_package(node: Any) -> bool:
    return getattr(node, "id", getattr(node, "attr", "")) in PACKAGES
