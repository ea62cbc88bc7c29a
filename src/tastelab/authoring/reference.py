"""One reference function's text, and the stubs that are made from it."""

import ast
import re
from dataclasses import dataclass
from functools import cached_property

_BEGIN, _END = (rf"[ \t]*#+ *(?i:{word} +SOLUTION)\b.*\n" for word in ("BEGIN", "END"))
_BLOCK = re.compile(rf"^{_BEGIN}((?:(?!{_BEGIN}).*\n)*?)^{_END}", re.MULTILINE)
_FILL = re.compile(r"(?<=\S) *#+ *(?i:FILL(?:[ -]IN)?)[.!]? *$", re.MULTILINE)


@dataclass(frozen=True)
class Reference:
    """A function as solution.py has it, with `# BEGIN SOLUTION` blocks and `# FILL` lines."""

    marked: str

    @cached_property
    def _function(self) -> ast.FunctionDef:
        [function] = ast.parse(self.marked).body
        assert isinstance(function, ast.FunctionDef)
        return function

    @cached_property
    def _body(self) -> list[ast.stmt]:
        return self._function.body[ast.get_docstring(self._function) is not None :]

    @cached_property
    def fills(self) -> list[ast.stmt]:
        """The statements that hold the idea."""
        lines = self.marked.splitlines()
        return [
            node
            for node in ast.walk(self._function)
            if isinstance(node, ast.stmt) and not hasattr(node, "body")
            if any(map(_FILL.search, lines[node.lineno - 1 : node.end_lineno]))
        ]

    def problem(self) -> str:
        """Say what is wrong with the markers, if anything is."""
        if re.search(f"(?m)^(?:{_BEGIN}|{_END})", self.solution):
            return "each # BEGIN SOLUTION needs one # END SOLUTION after it"
        if len(self.fills) != len(_FILL.findall(self.marked)):
            return "# FILL goes at the end of an assignment, a call or a return"
        return ""

    @property
    def params(self) -> list[str]:
        return [arg.arg for arg in self._function.args.posonlyargs + self._function.args.args]

    @cached_property
    def solution(self) -> str:
        return _FILL.sub("", _BLOCK.sub(r"\1", self.marked))

    @cached_property
    def bare(self) -> str:
        """The solution without its docstring and comments."""
        header = {**vars(self._function), "body": self._body}
        return ast.unparse(ast.FunctionDef(**header))

    @cached_property
    def names(self) -> set[str]:
        """The names that the function uses, apart from its parameters."""
        used = {node.id for node in ast.walk(self._function) if isinstance(node, ast.Name)}
        return used - set(self.params)

    def stub(self, fill: bool = False) -> str:
        """Return the function with blanks: for its `# FILL` lines, or for all of its solution."""
        lines = self.marked.splitlines(keepends=True)
        if fill and self.fills:
            for node in sorted(self.fills, key=lambda node: -node.lineno):
                lines[node.lineno - 1 : node.end_lineno] = [_blanked(node)]
            return _BLOCK.sub(r"\1", "".join(lines))
        all_hidden = self._hidden == self._statements(self._body)
        for start, end in reversed(self._spans):
            if own := [node for node in self._hidden if start < node.lineno <= end]:
                last = [node for node in own if node.col_offset == own[0].col_offset][-1]
                lines[start:end] = ["    ...\n" if all_hidden else _blanked(last)]
            else:
                del lines[start:end]
        return "".join(lines)

    def typed_lines(self, fill: bool) -> list[str]:
        """Return the lines of code that the stub leaves for the student to write."""
        nodes = self.fills if fill and self.fills else self._hidden
        lines = _FILL.sub("", self.marked).splitlines()
        ends = (node.lineno if hasattr(node, "body") else node.end_lineno for node in nodes)
        return [" ".join(lines[n.lineno - 1 : end]).strip() for n, end in zip(nodes, ends)]

    def secrets(self) -> list[str]:
        """Return the expressions that hold the idea, each of which gives a line away by itself."""
        values = (getattr(node, "value", None) for node in self.fills or self._hidden)
        texts = (ast.get_source_segment(self.marked, value) or "" for value in values if value)
        return [re.sub(r"(?s)^float\((.*)\)$", r"\1", text) for text in texts]

    def could_be_filled_as(self, source: str) -> bool:
        """Return whether this edit of `bare` leaves alone all that the fill stub gives."""
        changed = {line.strip() for line in {*self.bare.splitlines()} - {*source.splitlines()}}
        return not self.fills or (bool(changed) and changed <= set(map(ast.unparse, self.fills)))

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        """The ranges of lines that are solution. With no blocks marked, all of the body is."""
        spans = [
            (self.marked.count("\n", 0, block.start()), self.marked.count("\n", 0, block.end()))
            for block in _BLOCK.finditer(self.marked)
        ]
        if spans:
            return spans
        lines, first = self.marked.splitlines(), self._body[0].lineno - 1
        while first and lines[first - 1].strip()[:1] in ("#", ""):
            first -= 1  # A comment above the first statement may give the answer away.
        return [(first, len(lines))]

    @cached_property
    def _hidden(self) -> list[ast.stmt]:
        nodes = self._statements(self._body)
        return [n for n in nodes if any(start < n.lineno <= end for start, end in self._spans)]

    @staticmethod
    def _statements(body: list[ast.stmt]) -> list[ast.stmt]:
        nodes = (node for top in body for node in ast.walk(top) if isinstance(node, ast.stmt))
        return sorted(nodes, key=lambda node: (node.lineno, node.col_offset))


def _blanked(node: ast.stmt) -> str:
    """Return the statement's line with ... in place of its value."""
    match node:
        case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
            line = f"{ast.unparse(target).strip('()')} = ..."
        case ast.AugAssign():
            line = ast.unparse(ast.AugAssign(node.target, node.op, ast.Constant(...)))
        case ast.Return():
            line = "return ..."
        case ast.Expr(value=ast.Call(func=function)):
            line = f"{ast.unparse(function)}(...)"
        case _:
            line = "raise NotImplementedError  # Replace this line."
    return f"{' ' * node.col_offset}{line}\n"


def count_blanks(stub: str) -> int:
    """Count the ... that a stub uses as values."""
    nodes = list(ast.walk(ast.parse(stub)))
    alone = [node.value for node in nodes if isinstance(node, ast.Expr)]
    indices = [part for n in nodes if isinstance(n, ast.Subscript) for part in ast.walk(n.slice)]
    blanks = (node for node in nodes if isinstance(node, ast.Constant) and node.value is ...)
    return sum(node not in alone + indices for node in blanks)
