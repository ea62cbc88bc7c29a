"""Small generic edits to code. They repair students' answers, and mutate the reference in tests."""

import ast
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from .moves import statement_edits
from .slips import Slip
from .source import Source, Span
from .swaps import NEVER, expression_edits


class Edit(NamedTuple):
    rank: int  # 1 for the likeliest slips. Edits of rank NEVER are only for mutation tests.
    slip: Slip
    node: Any  # Where to point the student.
    changes: tuple[tuple[Any, str], ...]  # New text for a node, or for a span of the source.

    def places(self, source: Source) -> list[Any]:
        """Return the nodes that this edit changes, the main one first."""
        return [self.node, *(place for place, _ in self.changes if place in source.sites)]

    def apply(self, source: Source) -> str:
        """Return the whole source with this edit made."""
        changes: list[tuple[Span, str]] = []
        for place, text in self.changes:
            span = source.span(place) if isinstance(place, ast.AST) else place
            changes.append((span, f"({text})" if place in source.sites else text))
        return source.spliced(changes)


def edits(source: Source, statements: Collection[Any]) -> Iterator[Edit]:
    """Yield each small change to what these statements already have."""
    for node in source.nodes:
        if source.statement_of(node) not in statements:
            continue
        if isinstance(node, ast.stmt):
            for rank, slip, changes in statement_edits(source, node):
                yield Edit(rank, slip, node, changes)
        else:
            for rank, slip, text in expression_edits(source, node):
                yield Edit(rank, slip, node, ((node, text),))
        if isinstance(node, ast.Return) and node.value:
            clipped = f"np.clip({source.atom(node.value)}, 1, 5)"
            yield Edit(NEVER, Slip.MISSING, node, ((node.value, clipped),))


def mutants(code: str) -> list[str]:
    """Return every program that is one small edit away from this code."""
    source, found = Source(code), set()
    for edit in edits(source, source.statements):
        try:
            text = ast.unparse(ast.parse(edit.apply(source)))
            compile(text, "mutant", "exec")
        except SyntaxError:
            continue
        found.add(text)
    return sorted(found - {source.text.strip()})
