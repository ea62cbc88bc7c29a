"""Puts a located line into words."""

import ast
from typing import Any

from .causes import Cause
from .departures import Departure
from .display import lines_named, listed, quoted
from .edits import Edit
from .known import GENERAL, NOTEBOOK_DATA
from .repairs import Search
from .slips import Slip
from .source import Source

MAX_LINES, MAX_SHARE = 5, 0.75  # To list more lines, or more of the code, would locate nothing.
DEPARTURE = "A step that differs from the working"
# Each says only what a trial showed. A pair of edits that works does not prove two bugs.
ALONE = "One small change on {} makes every public example pass."
TWICE = "Changing {} makes every public example pass."
PAIRED = "Changing {} and something elsewhere makes every public example pass."
PARTLY = "One small change on {} puts many more results right, but not all."
LEAVING = "With one small change on {}, the examples that were tried show only the mistake below."


def repaired_by(source: Source, edit: Edit, finding: str) -> Cause:
    """Return the place and kind of an edit, but not the edit. `finding` has {} for the place."""
    node = edit.node
    lines = list(dict.fromkeys(map(source.line_of, edit.places(source))))
    branch = [source.line_of(node.body[0])] if edit.slip is Slip.SPECIAL else []
    if edit.slip is Slip.NAME and node.id not in source.variables:
        text = f"{GENERAL[NOTEBOOK_DATA]} Look at `{node.id}` on line {lines[0]}."
        return Cause(NOTEBOOK_DATA, text, lines, source.typed_line(lines[0]))
    where = f"line {lines[0]}" if len(lines) == 1 else f"each of lines {listed(lines)}"
    text, hint = finding.format(where), edit.slip.hint
    if isinstance(node, ast.expr):
        small = isinstance(node, ast.Constant | ast.Name) and source.parent[node]
        around = f" in {quoted(source.quote(small))}" if isinstance(small, ast.expr) else ""
        hint = f"Look at {quoted(source.quote(node))}{around}. {hint}"
    return Cause(edit.slip.title, text, lines + branch, source.typed_line(lines[0]), hint)


def departed_at(search: Search, departure: Departure, ran: set[Any]) -> Cause | None:
    """Word a departure from the working, unless it leaves most of the code in doubt."""
    source, given = search.source, search.given
    own = source.statement_of(departure.node)
    suspects = [s for s in departure.statements if s not in given]
    simple, whole = (list(filter(_computes, group)) for group in (suspects, ran - given))
    is_named = departure.label and not isinstance(own, ast.Return) and own not in given
    if is_named and len(suspects) > MAX_LINES:
        suspects = [s for s in suspects if not isinstance(s, ast.For)]
    is_most = len(simple) > max(MAX_SHARE * len(whole), bool(given))
    if not simple or is_most or len(suspects) > MAX_LINES:
        return None
    main = source.line_of(own if own in suspects else max(simple, key=source.line_of))
    others = sorted(set(map(source.line_of, suspects)) - {main})
    step = f"the value that the working calls `{departure.label}`"
    # Only the small examples have a working, so a later bug may still show on the others.
    passes = "your code passes the small examples that were tried."
    if is_named and departure.is_missing:
        text = f"Your code never makes {step}. With it on line {main}, {passes}"
    else:
        if is_named:
            text = f"Line {main} does not have {step}."
            text += f" With that value, {passes}" * departure.enough
        else:
            text = f"By the end of line {main}, your values differ from the working."
        if others:
            text += f" Look there, and at what it takes from {lines_named(others)}."
        else:
            text += " Look at that line, and for a missing step next to it."
    names = {n.id for s in simple for n in ast.walk(s) if isinstance(n, ast.Name)}
    for name in sorted(names.intersection(search.bench.helpers) - {*search.bench.function.helpers}):
        text += f" Look also inside `{name}`."
    title = f"A wrong value for `{departure.label}`" if is_named else DEPARTURE
    return Cause(title, text, [main, *others], source.typed_line(main))


def _computes(statement: Any) -> bool:
    """Return whether a statement does more than open a block or start a total or a list."""
    parts = ast.walk(getattr(statement, "value", None) or ast.Pass())
    return not hasattr(statement, "body") and any(isinstance(part, ast.Name) for part in parts)
