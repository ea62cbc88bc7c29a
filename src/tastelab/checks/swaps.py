"""What else could have been meant where an expression stands."""

import ast
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from .brackets import PACKAGES, SYMBOLS, applied_to, regrouped
from .slips import Slip, Swaps
from .source import Source

NEVER = 9
OPERATORS = [
    ["+", "-", "*", "/", "//", "**", "@"],
    ["&", "|", "^"],
    ["==", "!=", ">", ">=", "<", "<="],
    ["in", "not in"],
]
FUNCTIONS = [
    ["sum", "mean", "max", "min", "median"],
    ["argmax", "argmin"],
    ["maximum", "minimum"],
    ["zeros", "ones"],
    ["sqrt", "abs", "square"],
    ["argsort", "sort"],
]
_REDUCING = "sum", "mean", "max", "min", "argmax", "argmin", "norm", "count_nonzero", "any", "all"
# Pairs in which the first is often written for the second.
CONFUSED = """max:argmax min:argmin argmax:max max:maximum min:minimum any:all all:any mean:nanmean
sum:nansum argmax:nanargmax append:extend extend:append ones:eye ones_like:zeros_like empty:zeros
empty_like:zeros_like dot:outer outer:dot multiply:dot sum:count_nonzero count_nonzero:sum
len:sum sum:len nonzero:flatnonzero where:flatnonzero argwhere:flatnonzero array:concatenate
nlargest:nsmallest nsmallest:nlargest idxmax:idxmin idxmin:idxmax isna:notna notna:isna diag:eye
std:mean norm:sum zip:enumerate sorted:argsort int:float"""
_CONFUSED = [pair.split(":") for pair in CONFUSED.split()]


def expression_edits(source: Source, node: Any) -> Swaps:
    match node:
        case ast.Constant(value=bool(value)):
            turned = getattr(source.parent[node], "arg", "") in ("reverse", "ascending")
            yield 1, Slip.SORTING if turned else Slip.SIGN, str(not value)
        case ast.Constant(value=int() | float()):
            yield from _numbers(source, node)
        case ast.Name(ctx=ast.Load()):
            yield from _names(source, node)
        case ast.Attribute(ctx=ast.Load()):
            yield from _attributes(source, node)
        case ast.BinOp() | ast.Compare(ops=[_]):
            yield from _operators(source, node)
        case ast.BoolOp():
            yield from _conditions(source, node)
        case ast.UnaryOp():
            yield 1, Slip.SIGN, source.code(node.operand)
        case ast.Call():
            yield from _calls(source, node)
        case ast.Subscript() if applied_to(node):  # NumPy would index `np.r_` alone for ever.
            yield from _indices(source, node)
        case ast.IfExp():
            test, body, other = map(source.atom, (node.test, node.body, node.orelse))
            yield 1, Slip.ORDER, f"{other} if {test} else {body}"
            yield from ((1, Slip.EXTRA, branch) for branch in (body, other))
        case ast.Tuple() | ast.List():
            for first, second in combinations(node.elts[:4], 2):
                yield 1, Slip.ORDER, _exchanged(source, node, first, second)
    if node in source.sites:
        yield from regrouped(source, node)


def other_operators(symbol: str) -> Iterator[tuple[int, Slip, str]]:
    for family in OPERATORS:
        for other in family if symbol in family else []:
            if {symbol, other} == {"*", "@"}:
                yield 1, Slip.PRODUCT, other
            elif other != symbol:
                slip = {"&": Slip.LOGIC, "+": Slip.OPERATOR}.get(family[0], Slip.COMPARISON)
                # A power of two arbitrary values could fill the memory.
                yield NEVER if other in ("**", "//", "^") else 2 if other == "@" else 1, slip, other


def _numbers(source: Source, node: Any) -> Swaps:
    value, parent = node.value, source.parent[node]
    slip = Slip.INDEX if isinstance(parent, ast.Subscript | ast.Slice) else Slip.NUMBER
    if getattr(parent, "arg", "") == "axis":
        slip = Slip.AXIS
    elif slip is Slip.INDEX and getattr(getattr(parent, "value", 0), "attr", "") == "shape":
        slip = Slip.SIZE
    flipped = [1 / value] if value in (2, 0.5) else []
    for other in dict.fromkeys([value + 1, value - 1, 0, 1, *flipped]):
        if other != value:
            undoes = other == 1 and isinstance(getattr(parent, "op", 0), ast.Pow)
            yield 1 if other >= 0 else 2, Slip.EXTRA if undoes else slip, str(other)
    yield from ((NEVER, slip, str(value + step)) for step in (0.01, 0.1))
    if slip is Slip.NUMBER:
        yield 2, slip, "-np.inf"


def _names(source: Source, node: ast.Name) -> Swaps:
    parent = source.parent[node]
    if node.id in source.variables:
        yield from ((NEVER, Slip.MISSING, f"{f}({node.id})") for f in ("abs", "np.round"))
    elif getattr(parent, "func", None) is node:
        yield 1, Slip.FUNCTION, f"np.{node.id}"
        for other in _related(node.id):
            yield 1, Slip.FUNCTION, other if other in ("len", "float") else f"np.{other}"
        return
    elif isinstance(parent, ast.Attribute) and node.id in PACKAGES:
        if node.id != "np":
            yield 1, Slip.FUNCTION, "np"
        return
    yield from ((1, Slip.NAME, name) for name in source.variables if name != node.id)


def _related(name: str) -> list[str]:
    others = [other for family in FUNCTIONS if name in family for other in family if other != name]
    return others + [meant for written, meant in _CONFUSED if written == name]


def _attributes(source: Source, node: ast.Attribute) -> Swaps:
    owner, called = source.atom(node.value), getattr(source.parent[node], "func", None) is node
    if node.attr == "T":
        yield 1, Slip.TRANSPOSE, owner
        return
    yield NEVER if called or owner == "np" else 2, Slip.EXTRA, owner
    yield from ((1, Slip.FUNCTION, f"{owner}.{other}") for other in _related(node.attr))
    if not called and not isinstance(source.parent[node], ast.Attribute):
        yield 1, Slip.CALL, f"{owner}.{node.attr}()"


def _operators(source: Source, node: Any) -> Swaps:
    is_sum = isinstance(node, ast.BinOp)
    symbol = SYMBOLS.get(type(node.op if is_sum else node.ops[0]), "")
    second = node.right if is_sum else node.comparators[0]
    left, right = source.atom(node.left), source.atom(second)
    for rank, slip, other in other_operators(symbol):
        # Multiplying by 1 would remove the 1, and the wrong number is the better name for that.
        yield NEVER if right == "(1)" and other in "*/" else rank, slip, f"{left} {other} {right}"
    if symbol in ("^", "*") and right == "(2)":
        yield 1, Slip.OPERATOR, f"{left} ** 2"
    if symbol in ("is", "is not"):
        yield 1, Slip.COMPARISON, f"{left} {'==' if symbol == 'is' else '!='} {right}"
    if is_sum:
        yield 1 if symbol in ("-", "/", "@") else NEVER, Slip.ORDER, f"{right} {symbol} {left}"
        yield from ((2, Slip.EXTRA, side) for side in (left, right))
    if symbol in ("*", "@"):
        yield 2, Slip.PRODUCT, f"np.outer({left}, {right})"


def _conditions(source: Source, node: ast.BoolOp) -> Swaps:
    parts = [source.atom(value) for value in node.values]
    both = isinstance(node.op, ast.And)
    yield 1, Slip.LOGIC, (" or " if both else " and ").join(parts)
    yield 1, Slip.OPERATOR, (" & " if both else " | ").join(parts)
    for n in range(len(parts)):
        yield 2, Slip.EXTRA, (" and " if both else " or ").join(parts[:n] + parts[n + 1 :])


def _calls(source: Source, node: ast.Call) -> Swaps:
    function, args = source.code(node.func), [source.code(arg) for arg in node.args]
    options = {keyword.arg: source.code(keyword) for keyword in node.keywords}
    name = function.rpartition(".")[2]

    def call(*args: str, without: str | None = "") -> str:
        kept = [text for key, text in options.items() if key != without]
        return f"{function}({', '.join([*args, *kept])})"

    inner = applied_to(node)
    if inner:
        yield 2, Slip.EXTRA, source.code(inner)
        if isinstance(inner, ast.Call) and applied_to(inner):
            yield 2, Slip.EXTRA, source.code(applied_to(inner))
    if args and inner is not node.args[0]:
        yield NEVER, Slip.EXTRA, args[0]
    if not args:
        yield 1, Slip.CALL, function
    for first, second in combinations(node.args[:5], 2):
        yield 1, Slip.ORDER, _exchanged(source, node, first, second)
    if len(args) >= 2:
        yield 1, Slip.CALL, call(f"({args[0]}, {args[1]})", *args[2:])
        yield 2, Slip.EXTRA, call(*args[1:])
        yield 2, Slip.EXTRA, call(*args[:-1])
    for key in options:
        slip = {"axis": Slip.AXIS, "dtype": Slip.TYPE, "reverse": Slip.SORTING}.get(key or "")
        yield 1, slip or Slip.CALL, call(*args, without=key)
    if name.removeprefix("nan") in _REDUCING:
        for axis in [] if "axis" in options else [0, 1]:
            yield 1, Slip.AXIS, call(*args, f"axis={axis}")
        yield 1, Slip.SHAPE, call(*args, "keepdims=True", without="keepdims")
    if name in ("sort", "sorted"):
        yield 1, Slip.SORTING, call(*args, "reverse=True", without="reverse")
        for key in ("pair[0]", "pair[1]", "-pair[0]", "-pair[1]"):
            yield 2, Slip.SORTING, call(*args, f"key=lambda pair: {key}", without="key")
    if name.removesuffix("_like") in ("array", "asarray", "zeros", "full", "empty"):
        yield 1, Slip.TYPE, call(*args, "dtype=float", without="dtype")
    if name in ("isnan", "isna", "isnull", "notna", "notnull") and inner:
        yield 1, Slip.COMPARISON, f"{source.atom(inner)} {'==' if name[0] == 'i' else '!='} 0"
    if name in ("dot", "matmul") and inner and args:
        yield 1, Slip.PRODUCT, f"{source.atom(inner)} * ({args[-1]})"


def _indices(source: Source, node: ast.Subscript) -> Swaps:
    owner, index = source.atom(node.value), node.slice
    parts = index.elts if isinstance(index, ast.Tuple) else [index]
    codes = [source.code(part) for part in parts]
    yield 2, Slip.EXTRA, owner
    if len(codes) == 2:
        yield 1, Slip.INDEX, f"{owner}[{codes[1]}, {codes[0]}]"
        yield 2, Slip.INDEX, f"{owner}[{codes[0]}][{codes[1]}]"
        yield from ((2, Slip.INDEX, f"{owner}[{code}]") for code in codes)
        yield 2, Slip.INDEX, f"{owner}[:, {codes[1]}]"
    elif len(codes) == 1:
        yield 1, Slip.INDEX, f"{owner}[:, {codes[0]}]"
        if isinstance(node.value, ast.Subscript):
            base, first = source.atom(node.value.value), source.code(node.value.slice)
            yield 1, Slip.INDEX, f"{base}[{codes[0]}][{first}]"
            yield 1, Slip.INDEX, f"{base}[{first}, {codes[0]}]"
    for part in parts:
        if isinstance(part, ast.Slice):
            low, high = (source.atom(end) if end else "" for end in (part.lower, part.upper))
            others = [f"{high}:{low}", f"{low}:", f":{high}"] if low or high else []
            for end in filter(None, (low, high)):
                others += [f"-{end}:", f":-{end}", f":{end}", f"1:{end} + 1", f":{end} - 1", end]
            for other in dict.fromkeys(others):
                yield 1, Slip.SLICE, source.swap(node, part, other)


def _exchanged(source: Source, node: ast.AST, first: ast.AST, second: ast.AST) -> str:
    (start, end), (a, b), (c, d) = map(source.span, (node, first, second))
    return "".join(source.cut(*span) for span in ((start, a), (c, d), (b, c), (a, b), (d, end)))
