"""Edits to whole statements: moving one, dropping one, or changing what it stores."""

import ast
from collections.abc import Iterator
from typing import Any

from .brackets import SYMBOLS
from .slips import Slip
from .source import LOOPS, Source
from .swaps import other_operators

Moves = Iterator[tuple[int, Slip, tuple[tuple[Any, str], ...]]]


def statement_edits(source: Source, node: Any) -> Moves:
    """Yield a rank, a kind of slip and the changes for each edit to this statement."""
    if isinstance(node, ast.FunctionDef | ast.Pass) or source.code(node).startswith("elif"):
        return
    if isinstance(node, ast.If):
        yield 1, Slip.SPECIAL, ((node.test, "False"),)
    for rank, slip, text in _rewritten(source, node):
        yield rank, slip, ((node, text),)
    yield from _moved(source, node)


def put_before(source: Source, node: Any, text: str) -> tuple[Any, str]:
    """Return the change that adds code above a statement, at its indentation."""
    start, _ = source.span(node)
    return (start, start), (text + "\n").replace("\n", "\n" + " " * node.col_offset)


def put_after(source: Source, node: Any, text: str) -> tuple[Any, str]:
    _, end = source.span(node)
    return (end, end), ("\n" + text).replace("\n", "\n" + " " * node.col_offset)


def _rewritten(source: Source, node: Any) -> Iterator[tuple[int, Slip, str]]:
    match node:
        case ast.AugAssign(target=target, op=op, value=value):
            left, right = source.code(target), source.code(value)
            symbol = SYMBOLS.get(type(op), "")
            yield 1, Slip.UPDATE, f"{left} = {right}"
            yield 1, Slip.SHARED, f"{left} = {left} {symbol} ({right})"
            for rank, slip, other in other_operators(symbol):
                yield max(rank, 1 if other in "+-" else 2), slip, f"{left} {other}= {right}"
        case ast.Assign(targets=[target], value=value):
            left, right = source.code(target), source.code(value)
            used = {name.id for name in ast.walk(value) if isinstance(name, ast.Name)}
            if not isinstance(target, ast.Tuple) and left not in used and _in_loop(source, node):
                yield 1, Slip.UPDATE, f"{left} += {right}"
                owner = source.code(getattr(target, "value", target))
                yield 2, Slip.UPDATE, f"{owner}.append({right})"
            if right.startswith(f"{left}."):
                yield 1, Slip.CALL, right
            if isinstance(target, ast.Name) and _in_loop(source, node):
                for name in source.variables:
                    if name != left and name in used | _read_before(source, node):
                        yield 2, Slip.UNSTORED, f"{name} = {left} = {right}"
        case ast.Expr(value=value):
            printed = isinstance(value, ast.Call) and source.code(value.func) == "print"
            if not printed:
                names = [n.id for n in ast.walk(value) if isinstance(n, ast.Name)]
                for name in [name for name in source.variables if name in names]:
                    yield 1, Slip.UNSTORED, f"{name} = {source.code(value)}"
                yield 1, Slip.RETURN, f"return {source.code(value)}"
        case ast.Break() | ast.Return() if _in_loop(source, node):
            yield 1, Slip.EXIT, "continue"
    yield 2, Slip.EXTRA, "pass"


def _moved(source: Source, node: Any) -> Moves:
    parent, gone = source.parent[node], (node, "pass")
    text = source.code(node).replace("\n" + " " * node.col_offset, "\n")
    blocks = (getattr(parent, part, []) for part in ("body", "orelse", "finalbody"))
    block = next(block for block in blocks if node in block)
    place = block.index(node)
    for outer in source.ancestors(node):
        if not isinstance(outer, (ast.If, *LOOPS)) or source.code(outer).startswith("elif"):
            break
        rank = 1 if outer is parent else 2
        if node is block[-1]:
            yield rank, Slip.INSIDE, (gone, put_after(source, outer, text))
        if isinstance(node, ast.Assign) and isinstance(outer, LOOPS):
            yield rank, Slip.INSIDE, (gone, put_before(source, outer, text))
    if place + 1 < len(block) and not isinstance(node, ast.Return):
        for later in block[place + 1 : place + 4]:
            yield 2, Slip.EARLY, (gone, put_after(source, later, text))
    for earlier in block[max(place - 3, 0) : max(place - 1, 0)]:
        yield 2, Slip.EARLY, (put_before(source, earlier, text), gone)
    if isinstance(node, ast.Assign):
        for loop in (n for later in block[place + 1 :] for n in ast.walk(later)):
            if isinstance(loop, LOOPS):
                yield 1, Slip.OUTSIDE, (gone, put_before(source, loop.body[0], text))
    if place and isinstance(block[place - 1], LOOPS) and not isinstance(node, ast.Return):
        # The statements after this one may have lost their indentation with it.
        run = [n for n in block[place:] if not isinstance(n, ast.Return)]
        for count in range(1, len(run) + 1):
            moved = source.cut(source.span(node)[0], source.span(run[count - 1])[1])
            span = source.span(node)[0], source.span(run[count - 1])[1]
            yield 1, Slip.OUTSIDE, ((span, "    " + moved.replace("\n", "\n    ")),)


def _in_loop(source: Source, node: ast.AST) -> bool:
    return any(isinstance(outer, LOOPS) for outer in source.ancestors(node))


def _read_before(source: Source, node: Any) -> set[str]:
    """Return the names on the earlier lines of the block that holds this statement."""
    earlier = [line for line in source.parent[node].body if line.lineno < node.lineno]
    return {name.id for line in earlier for name in ast.walk(line) if isinstance(name, ast.Name)}
