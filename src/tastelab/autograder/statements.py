"""Splits a code cell into top-level statements, and says which names each one uses."""

import __future__

import ast
import hashlib
import marshal
import re
import symtable
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

MAX_STATEMENTS, MAX_PARSES, MAX_PARSED = 500, 60, 400_000  # For one cell; the last in characters.
_STARTS = re.compile(r"(?!(?:else|elif|except|finally)\b|\.\.\.)[^\s#)\]}]")
_DEFINES = re.compile(r"^(?:[ \t]*def[ \t]+(\w+)|(?:%\w+ )?(\w+)[ \t]*=)", re.MULTILINE)
_IPYTHON = re.compile(r"\A[ \t]|^[ \t]*(?:[%!?]|>>>|In \[)|= *[%!]|\?$|\bawait\b", re.MULTILINE)
_PROGRAM = re.compile(r"\s*(!|%?(pip|conda) |%%(bash|sh|script)\b)")
_UNPARSABLE = (SyntaxError, ValueError, RuntimeError, MemoryError)
_LITERAL = (ast.Constant, ast.Dict, ast.List, ast.Tuple, ast.UnaryOp, ast.unaryop, ast.Load)


@dataclass(eq=False)
class Statement:
    """A "constant" assigns a literal. An "unread" statement is IPython's syntax, or an error."""

    cell: int
    lines: range  # Counted from 1.
    text: str
    kind: Literal["import", "def", "constant", "other", "unread"]
    code: bytes = b""  # Compiled and marshalled.
    error: str = ""  # Why it is unread.
    error_line: int = 0
    writes: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    # The names under which its functions may keep something from one call to the next.
    keeps: set[str] = field(default_factory=set)
    n_blanks: int = 0  # How many ... are still to be replaced.
    is_empty: bool = False  # A definition that holds nothing but ... or the like.
    params: list[str] | None = None  # Those of a function.

    @property
    def place(self) -> str:
        line = self.error_line or self.lines.start
        shown = self.text.split("\n")[line - self.lines.start].strip()
        return f"Cell {self.cell}, line {line} (`{shown[:70]}`)"

    @property
    def is_broken(self) -> bool:
        """Whether it is unread, and has none of the signs of IPython's own syntax."""
        return bool(self.error) and not _IPYTHON.search(self.text)

    @property
    def runs_a_program(self) -> bool:
        return self.kind == "unread" and bool(_PROGRAM.match(self.text))

    @cached_property
    def digest(self) -> str:
        """Layout, comments and strings make no difference to it, so it outlasts a rewording."""
        code = re.sub(r'#.*|"""(?s:.*?)"""|"[^"\n]*"', "", self.text)
        return hashlib.sha256("".join(code.split()).encode(errors="replace")).hexdigest()[:10]


@lru_cache(maxsize=512)  # Most cells of a class are as they were handed out.
def split(cell: int, source: str) -> list[Statement]:
    """Return the cell's statements. Lines that cannot be read spoil only their own statement."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return list(_statements(cell, source.split("\n"), MAX_PARSED // (len(source) + 1)))


def parsing_cost(source: str, statements: list[Statement]) -> int:
    """Return the most characters that `split` can have parsed to find these statements."""
    retries = min(MAX_PARSED, MAX_PARSES * len(source))
    return len(source) + (0 if all(s.code for s in statements) else retries)


def unread(cell: int, first: int, text: str, error: str = "", error_line: int = 0) -> Statement:
    """Describe text that was not parsed. Any word in it may be a name that it uses."""
    lines = range(first, first + text.count("\n") + 1)
    line = min(max(error_line, first), lines[-1])
    names = {a or b for a, b in _DEFINES.findall(text)}
    words = set(re.findall(r"\w+", text))
    return Statement(cell, lines, text, "unread", b"", error, line, names, words)


def _statements(cell: int, lines: list[str], n_parses: int) -> Iterator[Statement]:
    """Parse all that is left. After an error, try again with only the lines above it."""
    starts = [n for n, line in enumerate(lines) if n and _STARTS.match(line)]
    bounds = [0, *(n for n in starts if not lines[n - 1].startswith("@")), len(lines)]
    start, end, n_failures = 0, len(lines), 0
    for _ in range(min(n_parses + 1, MAX_PARSES)):
        try:
            nodes = ast.parse("\n" * start + "\n".join(lines[start:end])).body
            if len(nodes) > MAX_STATEMENTS:
                break
            yield from [_describe(cell, part, lines) for node in nodes for part in _parts(node)]
            start, end, n_failures = end, len(lines), 0
        except _UNPARSABLE as error:
            line = min(max(getattr(error, "lineno", None) or end, start + 1), end)
            n_failures += 1
            at = bisect_left(bounds, line) - 1
            if n_failures > 4:  # With many brackets left open, each error moves up only one line.
                at = (bisect_left(bounds, start) + at + 1) // 2
            end = bounds[at]
            if end == start:
                end = bounds[bisect_right(bounds, start)]
                message = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
                yield unread(cell, start + 1, "\n".join(lines[start:end]), message, line)
                start, end, n_failures = end, len(lines), 0
        if start == len(lines):
            return
    yield unread(cell, start + 1, "\n".join(lines[start:]))


def _parts(node: ast.stmt) -> list[ast.stmt]:
    """In `import seaborn, math`, a missing seaborn must not take math with it."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([name]), node) for name in node.names]
    return [node]


def _describe(cell: int, node: ast.stmt, lines: list[str]) -> Statement:
    # Annotations are never evaluated, so a missing import for one does no harm.
    flags = __future__.annotations.compiler_flag
    code = compile(ast.Module([node], []), f"cell {cell}", "exec", flags, dont_inherit=True)
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    span = range(first, (node.end_lineno or first) + 1)
    text = "\n".join(lines[first - 1 : span[-1]])
    statement = Statement(cell, span, text, _kind(node), marshal.dumps(code))
    # Other statements may share their line, with a semicolon between them.
    _find_names(statement, text if isinstance(node, ast.FunctionDef) else ast.unparse(node))
    match node:
        case ast.Delete():
            statement.writes.clear()
        case ast.ImportFrom(names=[ast.alias(name="*")]):
            statement.writes.add("*")
        case ast.ClassDef():
            statement.keeps.add(node.name)
        case ast.FunctionDef(body=body, args=args):
            defaults = filter(None, [*args.defaults, *args.kw_defaults])
            computed = not all(isinstance(value, ast.Constant) for value in defaults)
            if computed or node.decorator_list or re.search(rf"\b{node.name}\.\w", text):
                statement.keeps.add(node.name)
            statement.params = [param.arg for param in args.posonlyargs + args.args]
            statement.is_empty = all(map(_is_filler, body))
            statement.n_blanks = _count_blanks(node) if "..." in text else 0
        case ast.Assign(value=ast.Dict(values=values)):
            statement.n_blanks = sum(map(_is_blank, values))
            statement.is_empty = 0 < statement.n_blanks == len(values)
    return statement


def _find_names(statement: Statement, source: str) -> None:
    top = symtable.symtable(source, "", "exec")
    for symbol in top.get_symbols():
        if symbol.is_assigned() or symbol.is_imported():
            statement.writes.add(symbol.get_name())
        if symbol.is_referenced():
            statement.reads.add(symbol.get_name())
    tables = top.get_children()
    for table in tables:
        tables += table.get_children()
        for symbol in table.get_symbols():
            if symbol.is_global():
                statement.reads.add(symbol.get_name())
            if symbol.is_declared_global():
                statement.keeps.add(symbol.get_name())


def _kind(node: ast.stmt) -> Literal["import", "def", "constant", "other"]:
    match node:
        case ast.Import() | ast.ImportFrom():
            return "import"
        case ast.FunctionDef() | ast.ClassDef():
            return "def"
        case ast.Expr(value=ast.Constant()) | ast.Pass():
            return "constant"
        case ast.Assign(targets=[ast.Name()], value=value):
            if all(isinstance(part, _LITERAL) for part in ast.walk(value)):
                return "constant"
    return "other"


def _count_blanks(function: ast.FunctionDef) -> int:
    """A ... in an index is no blank. Nor is one left on its own line, if something is returned."""
    parts = [part for step in function.body for part in ast.walk(step)]
    meant = [p for part in parts if isinstance(part, ast.Subscript) for p in ast.walk(part.slice)]
    if any(isinstance(part, ast.Return) for part in parts):
        meant += [part.value for part in parts if isinstance(part, ast.Expr)]
    return len(set(filter(_is_blank, parts)) - set(meant))


def _is_blank(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and node.value is ...


def _is_filler(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name == "NotImplementedError"
    return False
