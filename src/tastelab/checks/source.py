"""The code of an answer, in a form that is easy to read, edit and trace."""

import ast
import re
import zlib
from collections.abc import Collection, Iterable, Iterator
from itertools import accumulate
from typing import Any

Span = tuple[int, int]
LOOPS = ast.For, ast.While
COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
_ATOMS = ast.Name, ast.Call, ast.Subscript, ast.Attribute, ast.List, ast.ListComp


class Source:
    """Functions rewritten with one statement on each line, and no comments or annotations.

    `tree` and `text` are the rewritten code. `line_of` and `quote` lead back to what was typed.
    """

    def __init__(self, typed: str) -> None:
        self.typed, original = typed, _bare(ast.parse(typed))
        self.text = ast.unparse(original) + "\n"
        self.tree = ast.parse(self.text)
        self._data = self.text.encode()  # Python counts columns in bytes.
        self._starts = [0, *accumulate(map(len, self._data.splitlines(keepends=True)))]
        self._typed: dict[ast.AST, Any] = {}
        self.parent: dict[ast.AST, Any] = {}
        self.nodes: list[Any] = []  # Every statement and expression, in reading order.
        self._visit(self.tree, original)
        self.statements = [node for node in self.nodes if isinstance(node, ast.stmt)]
        # The expressions that any other expression could stand in for.
        self.sites = {n: i for i, n in enumerate(self.nodes) if self._is_site(n)}
        self.variables = list(dict.fromkeys(_bound(self.nodes)))
        self._jumps = [s for s in self.statements if isinstance(s, ast.Break | ast.Continue)]
        self._setters: dict[ast.Name, list[Any]] = {}
        self._writes = {statement: self._written(statement) for statement in self.statements}

    def _visit(self, node: Any, original: Any) -> None:
        if isinstance(node, ast.stmt | ast.expr):
            self.nodes.append(node)
            self._typed[node] = original
        if not isinstance(node, ast.JoinedStr | ast.Name | ast.Constant | ast.pattern):
            for child, twin in zip(ast.iter_child_nodes(node), ast.iter_child_nodes(original)):
                self.parent[child] = node
                self._visit(child, twin)

    def _is_site(self, node: Any) -> bool:
        parent = self.parent[node]
        parts = node.elts if isinstance(node, ast.Tuple) else [node]
        return (
            isinstance(node, ast.expr)
            and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            and not isinstance(node, ast.Starred | ast.JoinedStr | ast.Lambda)
            and not any(isinstance(part, ast.Slice) for part in parts)
            and not (isinstance(parent, ast.Subscript) and isinstance(node, ast.Tuple))
        )

    def _written(self, statement: Any) -> list[str]:
        targets = getattr(statement, "targets", [getattr(statement, "target", None)])
        if isinstance(statement, ast.Expr) and isinstance(call := statement.value, ast.Call):
            # As in `losses.append(x)` and `np.fill_diagonal(table, 0)`.
            options = [call.func, *call.args[:1]] if isinstance(call.func, ast.Attribute) else []
            targets = [o for o in options if set(_roots(o)) & set(self.variables)][:1]
        return [name for target in targets for name in _roots(target)]

    def writes(self, statement: ast.AST) -> list[str]:
        """Return the variables that a statement sets or changes."""
        return self._writes[statement]  # type: ignore[index]

    def span(self, node: Any) -> Span:
        return (
            self._starts[node.lineno - 1] + node.col_offset,
            self._starts[node.end_lineno - 1] + node.end_col_offset,
        )

    def cut(self, start: int, end: int) -> str:
        return self._data[start:end].decode()

    def code(self, node: ast.AST) -> str:
        return self.cut(*self.span(node))

    def atom(self, node: ast.AST) -> str:
        """Return the node's code, in brackets unless it is safe beside any operator."""
        return self.code(node) if isinstance(node, _ATOMS) else f"({self.code(node)})"

    def swap(self, node: ast.AST, part: ast.AST, text: str) -> str:
        """Return the node's code with other text in place of one part of it."""
        (start, end), (first, last) = self.span(node), self.span(part)
        return self.cut(start, first) + text + self.cut(last, end)

    def spliced(self, changes: Iterable[tuple[Span, str]]) -> str:
        """Return all the code, with text in place of each span. Spans may be empty."""
        pieces, done = [], 0
        for (start, end), text in sorted(changes, key=lambda change: change[0]):
            pieces += [self.cut(done, start), text]
            done = end
        return "".join(pieces) + self.cut(done, len(self._data))

    def ancestors(self, node: ast.AST) -> Iterator[Any]:
        while node in self.parent:
            node = self.parent[node]
            yield node

    def statement_of(self, node: ast.AST) -> Any:
        while not isinstance(node, ast.stmt):
            node = self.parent[node]
        return node

    def line_of(self, node: ast.AST) -> int:
        """Return the number of the node's line in the student's cell."""
        return self._typed[node].lineno

    def quote(self, node: ast.AST) -> str:
        """Return the node's code as it was typed, on one line."""
        return " ".join((ast.get_source_segment(self.typed, self._typed[node]) or "").split())

    def typed_line(self, number: int) -> str:
        return self.typed.split("\n")[number - 1].strip()

    def checksum(self, statement: ast.AST) -> int:
        """Return a number by which a statement's first line is known without giving it away."""
        # Versions of Python differ in where they write brackets.
        return zlib.crc32(re.sub("[()]", "", self.code(statement).partition("\n")[0]).encode())

    def setters(self, name: ast.Name) -> list[Any]:
        """Return the statements that may have given this use of a variable its value."""
        if name not in self._setters:
            self._setters[name] = self._find_setters(name)
        return self._setters[name]

    def _find_setters(self, name: ast.Name) -> list[Any]:
        own, around = self.statement_of(name), list(self.ancestors(name))
        found: list[Any] = []
        fresh_from = 0  # The line of the last statement that always replaces the whole value.
        for statement in self.statements:
            if name.id not in self.writes(statement):
                continue
            outer = list(self.ancestors(statement))
            if outer[-2] not in around:  # It is in another function.
                continue
            if statement.lineno < own.lineno:
                always = statement in around or (
                    outer[0] in around and not hasattr(statement, "body")
                )
                if always and _overwrites(statement, name.id):
                    found, fresh_from = [], statement.lineno
                found.append(statement)
            elif any(isinstance(a, LOOPS) and a in around and a.lineno > fresh_from for a in outer):
                found.append(statement)  # It ran on an earlier turn of a loop.
        return found

    def feeding(self, node: ast.AST, trusted: Collection[ast.AST] = ()) -> list[Any]:
        """Return the statements that the node's value depends on, up to any trusted values."""
        own = self.statement_of(node)
        guards = [s for s in self._controls(own) if isinstance(s, ast.If)]
        found, queue = dict.fromkeys([own, *guards]), [node, *guards]
        for part in queue:
            if part in trusted:
                continue
            queue += [c for c in ast.iter_child_nodes(part) if not isinstance(c, ast.stmt)]
            for setter in self._makers(part) if isinstance(part, ast.Name) else []:
                for statement in (setter, *self._controls(setter)):
                    if statement not in queue:
                        found[statement] = None
                        queue.append(statement)
        return list(found)

    def _makers(self, name: ast.Name) -> list[Any]:
        """Return a name's setters, and what lies behind it if it is a helper or its parameter."""
        found = list(self.setters(name))
        for helper in self.statements:
            if isinstance(helper, ast.FunctionDef):
                if helper.name == name.id:
                    found += [s for s in self.statements if helper in self.ancestors(s)]
                elif name.id in _bound([helper]) and helper in self.ancestors(name):
                    calls = (n for n in self.nodes if getattr(n, "id", "") == helper.name)
                    found += map(self.statement_of, calls)
        return found

    def _controls(self, statement: ast.AST) -> list[Any]:
        """Return the loops and tests that decide whether a statement runs."""
        around = [a for a in self.ancestors(statement) if isinstance(a, (ast.If, *LOOPS))]
        for jump in self._jumps:
            outer = list(self.ancestors(jump))
            if (
                isinstance(outer[0], ast.If)
                and next(a for a in outer if isinstance(a, LOOPS)) in around
            ):
                around.append(outer[0])
        return around


def _bare(tree: ast.Module) -> ast.Module:
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.returns, node.decorator_list = None, []
            if len(node.body) > 1 and ast.get_docstring(node) is not None:
                del node.body[0]
        elif isinstance(node, ast.arg):
            node.annotation = None
    return tree


def _bound(nodes: list[Any]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            yield from (arg.arg for arg in node.args.args)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _roots(target: Any) -> list[str]:
    if isinstance(target, ast.Tuple | ast.List):
        return [name for part in target.elts for name in _roots(part)]
    if isinstance(target, ast.Subscript | ast.Attribute | ast.Starred):
        return _roots(target.value)
    return [target.id] if isinstance(target, ast.Name) else []


def _overwrites(statement: Any, name: str) -> bool:
    targets = [statement.target] if isinstance(statement, ast.For) else []
    return any(
        isinstance(part, ast.Name) and part.id == name
        for target in getattr(statement, "targets", targets)
        for part in getattr(target, "elts", [target])
    )
