"""Explains a crash by the values that the failing operation was given."""

import ast
import builtins
import difflib
import re
from typing import Any

import numpy as np

from .causes import LEFTOVER, Cause
from .display import lines_named, quoted, show
from .source import Source
from .tracing import Trace

_SHAPE_WORDS = "broadcast", "mismatch", "not aligned", "dimension", "shape", "with a sequence"


class Crash:
    def __init__(self, source: Source, trace: Trace) -> None:
        self.source, self.trace, self.node = source, trace, trace.failed
        self.error, self.message = trace.error, str(trace.error)
        self.statement = source.statement_of(self.node)
        # The values that the operation was given, by the expression that made each.
        self.operands = {
            node: trace.values[node][-1]
            for node in self._parts(self.node)
            if node in trace.values and not _is_library(trace.values[node][-1])
        }

    def _parts(self, node: Any) -> list[Any]:
        found = []
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.stmt):
                continue
            is_method = isinstance(child, ast.Attribute) and getattr(node, "func", None) is child
            if child in self.source.sites and not (is_method and self._is_callable(child)):
                found.append(child)
            else:
                found += self._parts(child)
        return found

    def _is_callable(self, node: ast.AST) -> bool:
        return callable(self.trace.values.get(node, [len])[-1])

    def describe_operands(self) -> list[str]:
        return [
            f"{self._name(node)} is {describe(value)}{self._origin(node)}."
            for node, value in list(self.operands.items())[:6]
            if not isinstance(node, ast.Constant)
        ]

    def _name(self, node: ast.AST) -> str:
        return quoted(self.source.quote(node))

    def _setters(self, node: Any) -> list[int]:
        setters = self.source.setters(node) if isinstance(node, ast.Name) else []
        ran = [s for s in setters if isinstance(s, ast.For) or (s, node.id) in self.trace.stored]
        return [self.source.line_of(s) for s in ran if not isinstance(s, ast.Expr)][-1:]

    def _origin(self, node: Any) -> str:
        return "".join(f", from line {line}" for line in self._setters(node))

    def _cause(self, title: str, text: str, *culprits: Any, earlier: bool = False) -> Cause:
        """`earlier` points at the line that set the first culprit, if there is one."""
        own, origins = (
            self.source.line_of(self.node),
            [n for c in culprits for n in self._setters(c)],
        )
        lines = list(dict.fromkeys([*origins[: int(earlier)], own, *origins]))
        return Cause(title, text, lines, self.source.typed_line(lines[0]))

    def _holding(self, test: Any) -> Any:
        return next((node for node, value in self.operands.items() if test(value)), None)

    def plain_cause(self) -> Cause | None:
        """Return the cause if the error leaves no doubt about it."""
        line, node = self.source.line_of(self.node), self.node
        if isinstance(self.error, NameError):
            return self._unknown_name()
        if culprit := self._holding(lambda value: value is ...):
            text = f"{self._name(culprit)} is still `...`{self._origin(culprit)}. Replace it."
            return self._cause(LEFTOVER, text, culprit, earlier=True)
        culprit = self._holding(lambda value: value is None)
        if culprit and "NoneType" in self.message:
            text = (
                f"{self._name(culprit)} is None{self._origin(culprit)}. A call that changes "
                "something in place, such as `sort`, `append` or `np.fill_diagonal`, returns None. "
                "So does a function with no `return`."
            )
            return self._cause("None used as a value", text, culprit, earlier=True)
        if "truth value of" in self.message:
            return self._truth_value()
        if re.search("float (NaN|infinity) to integer|Cannot cast ufunc", self.message):
            text = f"Line {line} puts a decimal or NaN where only whole numbers can go."
            return self._cause("An array of whole numbers where decimals are needed", text)
        if "is not callable" in self.message and isinstance(node, ast.Call):
            name, value = self._name(node.func), describe(self.operands.get(node.func))
            text = f"On line {line}, {name} is {value}{self._origin(node.func)}, not a function. "
            if isinstance(node.func, ast.Name) and hasattr(builtins, node.func.id):
                text += "Your variable hides Python's function of that name, so rename it."
            else:
                text += "Round brackets after it try to call it."
            return self._cause("Calling something that is not a function", text, node.func)
        if isinstance(self.error, TypeError | AttributeError):
            return self._wrong_type()
        return None

    def _unknown_name(self) -> Cause | None:
        if not isinstance(self.node, ast.Name | ast.AugAssign):
            return None
        node = getattr(self.node, "target", self.node)
        name, line = getattr(node, "id", ""), self.source.line_of(node)
        if name in self.source.variables:
            text = f"Line {line} uses `{name}` before anything has given it a value."
            return self._cause("A variable used before it is set", text)
        text = f"Line {line} uses `{name}`, and nothing has that name."
        near = difflib.get_close_matches(name, self.source.variables, 1, 0.7)
        if isinstance(self.source.parent[node], ast.Call) and hasattr(np, name):
            text += f" NumPy's is `np.{name}`."
        elif isinstance(self.source.parent[node], ast.Attribute) and not near:
            text += " If it is a package, it has not been imported under that name."
        elif near:
            text += f" Did you mean `{near[0]}`?"
        return self._cause("A name that is not defined", text)

    def _truth_value(self) -> Cause | None:
        line, node = self.source.line_of(self.node), self.node
        if isinstance(node, ast.BoolOp | ast.UnaryOp):
            return self._cause(
                "`and`, `or` or `not` used on arrays",
                f"These words work on one True or False, and line {line} gives them a whole array. "
                "Entry by entry they are `&`, `|` and `~`, with each comparison in brackets.",
            )
        if isinstance(node, ast.Compare) and len(node.ops) > 1:
            return self._cause(
                "Comparisons of arrays without brackets",
                f"Line {line} chains two comparisons. Python does `&` and `|` before it compares, "
                "so each comparison of arrays needs brackets of its own.",
            )
        if isinstance(node, ast.If | ast.While | ast.IfExp):
            return self._cause(
                "An array where one True or False is needed",
                f"On line {line}, {self._name(node.test)} is not one True or False but an array. "
                "Did you mean to test one entry, to test its length, or to choose entry by entry?",
                *(part for part in ast.walk(node.test) if isinstance(part, ast.Name)),
            )
        return None

    def _wrong_type(self) -> Cause | None:
        line, node, message = self.source.line_of(self.node), self.node, self.message
        if isinstance(getattr(node, "op", None), ast.BitXor):
            text = f"Line {line} uses `^`, which in Python is not a power. A power is written `**`."
            return self._cause("`^` used for a power", text)
        culprit = self._holding(lambda value: type(value).__name__ in _METHODS)
        if isinstance(culprit, ast.Attribute):
            text = f"On line {line}, {self._name(culprit)} is a function. Call it with `()`."
            return self._cause("A function that is not called", text)
        culprit = self._holding(lambda value: type(value) is list)
        if culprit and self._needs_array(culprit):
            text = (
                f"{self._name(culprit)} is a Python list{self._origin(culprit)}, and line {line} "
                "uses it as a NumPy array. `np.array` makes an array from a list."
            )
            return self._cause("A list used as an array", text, culprit)
        if isinstance(self.error, AttributeError) and isinstance(node, ast.Attribute):
            owner = self.trace.values.get(node.value, [None])[-1]
            near = difflib.get_close_matches(node.attr, dir(owner), 1, 0.75)
            what = (
                "" if _is_library(owner) else f" It is {describe(owner)}{self._origin(node.value)}."
            )
            text = f"On line {line}, {self._name(node.value)} has no `{node.attr}`.{what}"
            text += "".join(f" Did you mean `{name}`?" for name in near)
            return self._cause("A method or function that does not exist", text, node.value)
        if "is not iterable" in message and isinstance(node, ast.For):
            what = describe(self.operands.get(node.iter))
            text = f"Line {line} loops over {what}. Counting up to a number needs `range`."
            return self._cause("A loop over a single number", text)
        if isinstance(node, ast.Call) and re.search(r"\(\) (missing|takes|got) ", message):
            text = f"The call on line {line} does not fit the function: {message}."
            text += " Check the arguments, and that this is the function that you meant."
            return self._cause("A call that does not fit its function", text)
        if "as a data type" in message:
            text = f"On line {line}, a shape has to be one argument, in brackets of its own."
            return self._cause("A shape given as two arguments", text)
        return None

    def _needs_array(self, culprit: Any) -> bool:
        node = self.node
        if isinstance(node, ast.Attribute):
            return hasattr(np.ndarray, node.attr)
        if getattr(self.source.parent[culprit], "value", None) is culprit:  # It is being indexed.
            return any(word in self.message for word in ("not tuple", "not list", "scalar arrays"))
        kinds = ast.BinOp | ast.UnaryOp | ast.Compare
        return isinstance(node, kinds) and ("'list'" in self.message or "sequence" in self.message)

    def symptom(self) -> Cause:
        """Say what went wrong on the failing line, though the slip may be in what it was given."""
        node, message = self.node, self.message
        title, text = f"A crash with {type(self.error).__name__}", "cannot work with these values."
        if isinstance(self.error, ZeroDivisionError):
            title, text = "Dividing by zero", "divides by zero. What should happen in that case?"
        elif isinstance(node, ast.Call) and re.search("empty|zero-size|0 sample", message):
            title, text = "Nothing to work on", "has no entries here. What should happen then?"
        elif "Singular" in message:
            title, text = "A singular matrix", "solves equations that have no single solution."
        elif "must be of integer" in message or "only integers" in message:
            title, text = "An index that is not a whole number", "needs whole numbers as an index."
        elif "boolean index" in message:
            title, text = "A mask of the wrong length", "needs one True or False for each entry."
        elif "too many indices" in message or "index to scalar" in message:
            title, text = "Too many indices", "uses more indices than the value has dimensions."
        elif isinstance(self.error, IndexError | KeyError):
            title, text = "An index that is out of range", "asks for an entry that is not there."
        elif "to unpack" in message or "cannot unpack" in message:
            title, text = "The wrong number of values", "has more or fewer names than values."
        elif any(word in message for word in _SHAPE_WORDS):
            title, text = "Shapes that do not fit", "joins values whose shapes do not fit."
            if isinstance(getattr(node, "op", None), ast.Mult):
                text += " `*` multiplies entry by entry, and `@` is the matrix product."
            elif "matmul" in message or "not aligned" in message:
                text += " A matrix product needs as many columns on the left as rows on the right."
        if isinstance(node, ast.Call) and self._is_own_call(node):
            title = "Arguments that another function cannot take"
            text = f"gives {self._name(node.func)} arguments that it cannot work with."
        names = [n for part in self.operands for n in ast.walk(part) if isinstance(n, ast.Name)]
        names = [name for name in names if name in self.operands] or names
        words = [f"Line {self.source.line_of(node)} {text}", *self.describe_operands()]
        cause = self._cause(title, " ".join(words), *names)
        if len(cause.lines) > 1:
            cause.text += (
                f" If this line is as you meant it, look at {lines_named(cause.lines[1:])}."
            )
        return cause

    def _is_own_call(self, node: ast.Call) -> bool:
        return isinstance(node.func, ast.Name) and not hasattr(builtins, node.func.id)


_METHODS = "builtin_function_or_method", "method"


def describe(value: Any) -> str:
    """Return a value's type and shape in words."""
    if isinstance(value, bool | int | float | np.number):
        return f"the number {float(value):.4g}" if not isinstance(value, bool) else show(value)
    if isinstance(value, np.ndarray):
        kind = {"b": "True/False", "f": "decimals", "i": "whole numbers"}.get(value.dtype.kind)
        return f"an array of {kind or 'objects'} with shape {value.shape}"
    kind = type(value).__name__
    if isinstance(value, list | tuple | dict | set):
        return f"a {kind} of length {len(value)}"
    if isinstance(shape := getattr(value, "shape", None), tuple):
        return f"a {kind} with shape {shape}"
    return "None" if value is None else f"of type {kind}"


def _is_library(value: Any) -> bool:
    """Return whether this is a module or a function, which is no operand unless it is a method."""
    owner = getattr(value, "__self__", None)
    is_method = owner is not None and type(owner).__name__ != "module"
    return type(value).__name__ == "module" or (callable(value) and not is_method)
