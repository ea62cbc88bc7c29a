"""Applies a known mistake's edits to a reference, whatever its local variables are called."""

import ast
from collections.abc import Collection
from typing import Any


class Misfit(Exception):
    """An edit does not fit the reference in exactly one place."""


def apply_edits(source: str, edits: dict[str, str], fixed: Collection[str]) -> str:
    """Return the edited function. The names in `fixed` stand only for themselves."""
    tree = ast.parse(source)
    bound: dict[str, str] = {}
    changes: dict[ast.AST, Any] = {}
    for old, new in edits.items():
        pattern, replacement = _parse(old, new)
        fits = []
        for node in ast.walk(tree):
            if _matches(pattern, node, trial := dict(bound), fixed):
                fits.append((node, trial))
        if len(fits) != 1:
            raise Misfit(f"`{old}` fits the reference in {len(fits)} places, and must fit in one")
        [(node, bound)] = fits
        if old != new:  # An edit that changes nothing only says what its names stand for.
            changes[node] = replacement

    class Rename(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.Name:
            return ast.Name(bound.get(node.id, node.id), node.ctx)

    class Replace(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            if node not in changes:
                return self.generic_visit(node)
            new = Rename().visit(changes[node])
            return new.body if isinstance(new, ast.Module) else new

    return ast.unparse(Replace().visit(tree)) + "\n"


def _parse(old: str, new: str) -> tuple[ast.AST, ast.AST]:
    """Read an edit as one of expressions if both sides are, and otherwise as one of statements."""
    try:
        return ast.parse(old, mode="eval").body, ast.parse(new, mode="eval").body
    except SyntaxError:
        return ast.parse(old).body[0], ast.parse(new)


def _matches(pattern: Any, node: Any, bound: dict[str, str], fixed: Collection[str]) -> bool:
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, list):
        pairs = zip(pattern, node)
        return len(pattern) == len(node) and all(_matches(*pair, bound, fixed) for pair in pairs)
    if isinstance(pattern, ast.Name) and pattern.id not in fixed:
        if pattern.id not in bound and node.id not in fixed and node.id not in bound.values():
            bound[pattern.id] = node.id
        return bound.get(pattern.id) == node.id
    if isinstance(pattern, ast.AST):
        fields = (field for field in pattern._fields if field != "ctx")
        return all(_matches(getattr(pattern, f), getattr(node, f), bound, fixed) for f in fields)
    return bool(pattern == node)
