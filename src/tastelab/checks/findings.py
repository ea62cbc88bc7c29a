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

MAX_SUSPECTS = 4  # Or two more where the needed value has a name, or half of a long function.
DEPARTURE = "A step that differs from the working"


def repaired_by(source: Source, edit: Edit, effect: str) -> Cause:
    """Return the place and kind of an edit, but not the edit itself. `effect` is what it does."""
    node = edit.node
    places = [node, *(place for place, _ in edit.changes if place in source.sites)]
    lines = list(dict.fromkeys(map(source.line_of, places)))
    branch = [source.line_of(node.body[0])] if edit.slip is Slip.SPECIAL else []
    if edit.slip is Slip.NAME and node.id not in source.variables:
        text = f"{GENERAL[NOTEBOOK_DATA]} Look at `{node.id}` on line {lines[0]}."
        return Cause(NOTEBOOK_DATA, text, lines, source.typed_line(lines[0]))
    where = f"line {lines[0]}" if len(lines) == 1 else f"each of lines {listed(lines)}"
    text, hint = f"One small change on {where} {effect}.", edit.slip.hint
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
    limit = min(len(whole) - 1, max(MAX_SUSPECTS + 2 * bool(is_named), len(whole) // 2))
    if not simple or len(simple) > max(limit, bool(given)):
        return None
    main = source.line_of(own if own in suspects else max(simple, key=source.line_of))
    others = sorted(set(map(source.line_of, suspects)) - {main})
    step = f"the value that the working calls `{departure.label}`"
    if is_named and departure.is_missing:
        text = f"Your code never makes {step}. With it on line {main}, the rest is right."
    else:
        if is_named:
            text = f"Line {main} does not have {step}."
            text += " With that value, the rest of your code is right." * departure.enough
        else:
            text = f"By the end of line {main}, your values differ from the working."
        if others:
            text += f" The bug is there, or in what it takes from {lines_named(others)}."
        else:
            text += " The bug is on that line, or a step is missing next to it."
    names = {n.id for s in simple for n in ast.walk(s) if isinstance(n, ast.Name)}
    for name in sorted(names.intersection(search.bench.helpers) - {*search.bench.function.helpers}):
        text += f" It may also be inside `{name}`."
    title = f"A wrong value for `{departure.label}`" if is_named else DEPARTURE
    return Cause(title, text, [main, *others], source.typed_line(main))


def _computes(statement: Any) -> bool:
    """Return whether a statement does more than open a block or start a total or a list."""
    parts = ast.walk(getattr(statement, "value", None) or ast.Pass())
    return not hasattr(statement, "body") and any(isinstance(part, ast.Name) for part in parts)
