"""Writes out a failing example: its input, the two results, and the working."""

import textwrap
from typing import Any

import numpy as np

from .calls import Outcome
from .cases import Example, Function
from .causes import Diagnosis
from .display import labelled, one_line, show, show_series
from .markup import code, fold
from .values import as_array, same

MAX_OWN = 12  # The most of the student's variables that are listed.


def call_of(name: str, function: Function, example: Example) -> str:
    """Return a call that can be pasted into a cell."""
    args = (f"{param}={_literal(arg)}," for param, arg in zip(function.params, example.args))
    return f"{name}(\n{textwrap.indent(chr(10).join(args), '  ')}\n)"


def _literal(arg: Any) -> str:
    if isinstance(arg, np.ndarray):
        return f"np.array({_literal(arg.tolist())})"
    if isinstance(arg, list) and arg and isinstance(arg[0], list):
        return "[\n" + "".join(f"  {row},\n" for row in arg) + "]"
    return str(arg)


def difference(function: Function, outcome: Outcome, expected: Any) -> str:
    """Return the first thing that differs: the type, then the shape, then the values."""
    got, label = outcome.value, ""
    if got is None:
        what = "None. Is a `return` missing?" if outcome.kind == "NoneType" else f"a {outcome.kind}"
        extra = " that holds more than numbers" if outcome.kind in ("list", "tuple") else ""
        wanted = f"({', '.join(function.parts)})" if function.parts else show(expected)
        return _pair(what + extra, wanted)
    if function.parts:
        if not isinstance(got, list) or len(got) != len(expected):
            count = len(got) if outcome.kind in ("list", "tuple") else 1
            wanted = f"{len(expected)} results: {', '.join(function.parts)}"
            return _pair(f"{count} of them", wanted)
        part = next(n for n in range(len(expected)) if not same(got[n], expected[n]))
        got, expected, label = got[part], expected[part], f"In {function.parts[part]}:\n"
    array = as_array(got)
    if array is None:
        return label + _pair("lists of unequal length", show(expected))
    if array.shape != np.shape(expected):
        return label + _pair(*(f"{_shape(value)}\n{show(value)}" for value in (array, expected)))
    return label + _pair(show(array), show(expected))


def _shape(value: Any) -> str:
    return f"shape {np.shape(value)}" if np.ndim(value) else "one number"


def _pair(got: str, expected: str) -> str:
    return f"{labelled('returned  ', got)}\n{labelled('expected  ', expected)}"


def working(example: Example, diagnosis: Diagnosis) -> str:
    """Return a fold with the steps behind the expected result, beside the student's variables."""
    steps, own = [], dict(diagnosis.variables)
    for label, series in example.steps().items():
        if not label.startswith("#"):
            lines = [labelled("expected  ", show_series(series))]
            if label in diagnosis.agreeing:
                name = diagnosis.agreeing[label]
                lines.append("yours     the same" + f", in {name}" * (name != label))
                own.pop(name, None)
            elif label in own:
                lines.append(labelled("yours     ", own.pop(label)))
            steps.append(label + "\n" + textwrap.indent("\n".join(lines), "  "))
    others = [labelled(f"{one_line(name)}  ", text) for name, text in own.items()][:MAX_OWN]
    if not steps:
        return fold("Your variables", code("\n".join(others))) if others else ""
    blocks = ["These are the steps of one right way, for that input.", code("\n".join(steps))]
    if others:
        blocks += ["Your other variables:", code("\n".join(others))]
    return fold("The working, step by step", *blocks)
