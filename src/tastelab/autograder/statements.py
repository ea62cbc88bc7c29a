"""Splits a code cell into top-level statements, so that one bad line spoils only its own."""

import __future__

import ast
import hashlib
import marshal
import re
import symtable
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from IPython.core import inputtransformer2

from tastelab.autograder.fstrings import for_old_python

MAX_JOINED, MAX_BROKEN = 100, 30
_CELL_MAGIC = re.compile(r"\A(?:[ \t]*(?:#.*)?\n)*[ \t]*(%%(\w+)(.*))")
_NOT_PYTHON = {"bash", "sh", "script", "html", "HTML", "javascript", "js", "latex", "markdown"}
_STARTS = re.compile(r"(?!(?:else|elif|except|finally)\b|\.\.\.)[^\s#)\]}]")
_DEFINES = re.compile(r"^(?:def\s+(\w+)|(\w+)\s*=)", re.MULTILINE)
_UNPARSABLE = (SyntaxError, ValueError, RuntimeError, MemoryError)
_ipython = inputtransformer2.TransformerManager().transform_cell
inputtransformer2.TRANSFORM_LOOP_LIMIT = 21  # IPython rereads a statement for each magic in it.


@dataclass(frozen=True, eq=False)
class Statement:
    cell: int
    line: int
    text: str
    kind: Literal["import", "def", "draft", "stub", "other", "broken"]
    code: bytes = b""  # Compiled and marshalled.
    error: str = ""
    writes: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    alters: set[str] = field(default_factory=set)  # As in `x[0] = 1`, `x.sort()` or `global x`.
    calls: set[str] = field(default_factory=set)

    @property
    def place(self) -> str:
        first = self.text.strip().partition("\n")[0]
        return f"Cell {self.cell}, line {self.line} (`{first[:70]}`)"

    @property
    def digest(self) -> str:
        return hashlib.sha256("".join(self.text.split()).encode()).hexdigest()[:10]


@lru_cache(maxsize=512)  # Most cells of a class are as they were handed out.
def split(cell: int, source: str) -> list[Statement]:
    if magic := _CELL_MAGIC.match(source):
        if magic[2] in _NOT_PYTHON:
            return [Statement(cell, 1, magic[1], "other")]
        if magic[2] == "writefile":
            name, body = magic[3].strip(), source[magic.end() + 1 :]
            code = compile(f"open({name!r}, 'w').write({body!r})", f"cell {cell}", "exec")
            return [Statement(cell, 1, magic[1], "import", marshal.dumps(code), writes={"*"})]
        source = source[: magic.start(1)] + source[magic.end(1) :]
    source = re.sub(r"(?m)^([ \t]*)%time ", r"\1", source)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return list(_statements(cell, source.split("\n")))


def _statements(cell: int, lines: list[str]) -> Iterator[Statement]:
    try:
        yield from _compile(cell, lines, 0, len(lines), ipython=False)
        return
    except _UNPARSABLE:
        pass
    starts = [n for n, line in enumerate(lines) if n and _STARTS.match(line)]
    bounds = [0, *(n for n in starts if not lines[n - 1].startswith("@")), len(lines)]
    at = n_broken = 0
    while at < len(bounds) - 1 and n_broken < MAX_BROKEN:
        errors = []
        # A bracket or a string may run on over lines that look like new statements.
        for end in range(at + 1, min(at + MAX_JOINED, len(bounds))):
            try:
                yield from _compile(cell, lines, bounds[at], bounds[end], ipython=True)
                at = end
                break
            except _UNPARSABLE as error:
                errors.append(error)
                if not re.search("never closed|unterminated triple|unexpected EOF", str(error)):
                    break
        if end != at:
            yield _broken(cell, lines, bounds[at], bounds[at + 1], errors[0])
            at, n_broken = at + 1, n_broken + 1


def _compile(cell: int, lines: list[str], start: int, end: int, ipython: bool) -> list[Statement]:
    while start < end and not lines[start].strip():
        start += 1
    source = "\n".join(lines[start:end])
    if ipython:
        source = _ipython(for_old_python(source) if sys.version_info < (3, 12) else source)
    source = "\n" * start + source
    nodes = (part for node in ast.parse(source).body for part in _one_import_each(node))
    return [_describe(cell, node, lines) for node in nodes]


def _one_import_each(node: ast.stmt) -> list[ast.stmt]:
    """In `import seaborn, math`, a missing seaborn must not take math with it."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([name]), node) for name in node.names]
    return [node]


def _describe(cell: int, node: ast.stmt, lines: list[str]) -> Statement:
    # Annotations are never evaluated, so a missing import for one does no harm.
    flags = __future__.annotations.compiler_flag
    code = compile(ast.Module([node], []), f"cell {cell}", "exec", flags, dont_inherit=True)
    text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
    statement = Statement(cell, node.lineno, text, _kind(node), marshal.dumps(code))

    tables = [symtable.symtable(ast.unparse(node), "", "exec")]
    for table in tables:
        tables += table.get_children()
        top = table is tables[0]
        for symbol in table.get_symbols():
            if top or symbol.is_global():
                if symbol.is_referenced():
                    statement.reads.add(symbol.get_name())
                if symbol.is_assigned() or symbol.is_imported():
                    (statement.writes if top else statement.alters).add(symbol.get_name())
    for part in ast.walk(node):
        match part:
            case ast.Call(func=ast.Name(id=name)):
                statement.calls.add(name)
            case ast.alias(name="*"):
                statement.writes.add("*")
            case (
                ast.Expr(value=ast.Call(func=ast.Attribute(value=owner)))
                | ast.Subscript(value=owner, ctx=ast.Store())
                | ast.Attribute(value=owner, ctx=ast.Store())
            ):
                while isinstance(owner, ast.Subscript | ast.Attribute):
                    owner = owner.value
                if isinstance(owner, ast.Name) and owner.id in statement.reads:
                    statement.alters.add(owner.id)
    if isinstance(node, ast.Delete):
        statement.writes.clear()
    if statement.kind == "other" and statement.calls & {"exec", "globals"}:
        statement.writes.update(re.findall(r"\w+", text))
    return statement


def _kind(node: ast.stmt) -> Literal["import", "def", "draft", "stub", "other"]:
    match node:
        case ast.Import() | ast.ImportFrom():
            return "import"
        case ast.FunctionDef(body=body) if all(map(_is_filler, body)):
            return "stub"
        case ast.FunctionDef() if _is_abandoned(node):
            return "draft"
        case ast.FunctionDef() | ast.ClassDef():
            return "def"
        case ast.Assign(value=ast.Dict(values=[_, *_] as values)) if all(
            isinstance(value, ast.Constant) and value.value is ... for value in values
        ):
            return "stub"
    return "other"


def _is_abandoned(function: ast.stmt) -> bool:
    """Begun, but with a ... still in it and nothing returned."""
    parts = list(ast.walk(function))
    blank = any(isinstance(part, ast.Constant) and part.value is ... for part in parts)
    return blank and not any(isinstance(part, ast.Return) for part in parts)


def _is_filler(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name == "NotImplementedError"
    return False


def _broken(cell: int, lines: list[str], start: int, end: int, error: Exception) -> Statement:
    line = min(max(getattr(error, "lineno", None) or 0, start + 1), end)
    names = {a or b for a, b in _DEFINES.findall("\n".join(lines[start:end]))}
    message = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
    return Statement(cell, line, lines[line - 1], "broken", error=message, writes=names)
