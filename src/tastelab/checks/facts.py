"""Faults that can be read off the code and one run of it, however many other bugs it has."""

import ast
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from .causes import Cause
from .display import listed, quoted
from .edits import Edit
from .known import GENERAL, NOTEBOOK_DATA
from .repairs import Search
from .slips import Slip
from .source import LOOPS, Source
from .steps import flat

UNUSED = "An argument that is never used"
NO_RETURN = "Nothing is returned"
WRONG_KIND = "A result of the wrong kind"
ONE_TURN = "A loop that returns on its first turn"
NOT_A_NUMBER = "A division by zero, or a mean of nothing"


def plain_facts(search: Search, ran: Collection[Any]) -> Iterator[Cause]:
    """Yield each such fault. `ran` holds the statements that ran on the failing example."""
    source, function = search.source, search.bench.function
    returns = [s for s in source.statements if isinstance(s, ast.Return) and s.value and s in ran]
    if search.trace.outcome.kind == "NoneType":
        if returns:
            yield _at(source, returns[0], NO_RETURN, "What line {} returns is None.")
        else:
            yield Cause(NO_RETURN, "The function ends without a `return` of its result.")
    outcome, parts = search.trace.outcome, function.parts
    if returns and outcome.kind in ("dict", "set", "str", "generator"):
        text = f"Line {{}} returns a {outcome.kind}. Read in the docstring what is wanted."
        yield _at(source, returns[0], WRONG_KIND, text)
    count = len(getattr(returns[0].value, "elts", parts)) if returns and parts else len(parts)
    if count != len(parts):
        text = f"Line {{}} returns {count} results. It has to return {listed(parts)}."
        yield _at(source, returns[0], WRONG_KIND, text)
    for statement in returns:
        loop = source.parent[statement]
        jumps = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
        if isinstance(loop, LOOPS) and statement in loop.body and not jumps:
            text = "The `return` on line {} is inside the loop, so the loop never goes round again."
            yield _at(source, statement, ONE_TURN, text)
    read = {node.id for node in source.sites if isinstance(node, ast.Name)}
    for name in sorted(read.intersection(function.variables).difference(source.variables)):
        yield Cause(NOTEBOOK_DATA, f"{GENERAL[NOTEBOOK_DATA]} Look at `{name}`.")
    if unused := [f"`{name}`" for name in search.params if name not in read]:
        yield Cause(UNUSED, f"Your code never reads {listed(unused)}, which the result depends on.")


def not_a_number(search: Search) -> Cause | None:
    """Return the operation that makes a NaN, if that NaN is what spoils the result."""
    source, values = search.source, search.trace.values
    if not search.agrees(search.trace.outcome, None):
        return None
    broken = [n for n in values if (own := flat(values[n])) is not None and np.isnan(own).any()]
    for node in broken:
        inside = [part for part in ast.walk(node) if part in broken]
        if isinstance(node, ast.BinOp | ast.Call) and inside == [node]:
            change = node, f"np.nan_to_num({source.code(node)})"
            program = search.variants.edited(Edit(0, Slip.MISSING, node, (change,)))
            if program and not search.agrees(search.bench.run(program, search.probe), None):
                text = (
                    f"On line {{}}, {quoted(source.quote(node))} gives NaN, as 0 / 0 does, and "
                    "that reaches your result. Should this case arise, and what should it give?"
                )
                return _at(source, node, NOT_A_NUMBER, text)
    return None


def _at(source: Source, node: ast.AST, title: str, text: str) -> Cause:
    """Return a cause whose text has the node's line number in place of its first {}."""
    line = source.line_of(node)
    return Cause(title, text.replace("{}", str(line), 1), [line], source.typed_line(line))
