"""The words that a student reads."""

import builtins
import textwrap
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from .calls import Frame, Outcome
from .cases import Case, Example, Function
from .diagnosis import Cause, Diagnosis
from .values import as_array, same

State = Literal["right", "wrong", "crashed", "partly done", "not started"]
ENDINGS = {
    "timeout": "ran too long, and was stopped",
    "died": "ended the Python process, or used up its memory",
}
# What some of Python's messages mean, for those who meet them here first.
TIPS = {
    "list indices must be integers or slices, not tuple": "Two indices in one pair of brackets "
    "need a NumPy array. `np.array` makes one from a list of lists.",
    "bitwise_xor": "In Python a power is written **, not ^.",
    "'ellipsis'": "One of the ... has not been replaced yet.",
}


@dataclass
class Verdict:
    function: str
    rule: str
    hidden: bool
    state: State
    message: str = ""
    causes: list[Cause] = field(default_factory=list)
    flag: str = ""  # Something for staff to look at. The student is not shown it.
    changed: str = ""  # The names of arguments that the function altered.


def summarise(verdicts: list[Verdict]) -> tuple[State, str]:
    """The state of one question, and its feedback."""
    blocks = []
    for name in dict.fromkeys(verdict.function for verdict in verdicts):
        own = [verdict for verdict in verdicts if verdict.function == name]
        lines = [verdict.message for verdict in own if verdict.message and not verdict.hidden]
        hidden = [verdict for verdict in own if verdict.hidden]
        failed = [verdict for verdict in hidden if verdict.state != "right"]
        if not lines:
            lines = [f"{name} passes the public examples." if failed else f"{name} is right."]
        if any(verdict.message for verdict in failed):
            lines += ["", f"It fails {len(failed)} of {len(hidden)} hidden cases:"]
            lines += [f"  - {verdict.message}" for verdict in failed]
        if changed := next((verdict.changed for verdict in own if verdict.changed), ""):
            lines.append(
                f"It changes its argument {changed}, which spoils the caller's data. "
                "That costs no marks, but work on a copy."
            )
        blocks.append("\n".join(lines))
    states = [verdict.state for verdict in verdicts]
    faults = [state for state in states if state in ("wrong", "crashed")]
    state = faults[0] if faults else states[0] if len(set(states)) == 1 else "partly done"
    gap = "\n\n" if any("\n" in block for block in blocks) else "\n"
    return state, gap.join(blocks)


def not_started(name: str, defined: bool) -> str:
    if defined:
        return f"{name} is not started. Replace each ... in its cell, then run that cell again."
    return f"{name} is not started: nothing has that name yet. Run the cell that defines it."


def unfilled(name: str, lines: list[int], untouched: bool) -> str:
    if untouched:
        return not_started(name, defined=True)
    where = " and ".join(map(str, dict.fromkeys(lines)))
    return f"{name} still has a ... on line {where}. Replace it, then run that cell again."


def public_failure(
    function: Function, case: Case, example: Example, outcome: Outcome, diagnosis: Diagnosis
) -> str:
    name = case.function
    if example.shown:
        on = f"on this input:\n\n{_call(name, function, example)}"
    else:
        on = "on data from your service, though it is right on the small examples."
    if outcome.error:
        text = f"{name} {crash(outcome)}\n\nThat happened {on}"
    elif function.agrees(outcome, example.expected):
        return (
            f"{name} is right but too slow: one call on your service's matrix took over "
            f"{example.cpu * 1000:.0f} ms of CPU time. Does it repeat work inside a loop?"
        )
    elif example.shown:
        text = f"{name} is wrong {on}\n\n{_difference(function, outcome, example.expected)}"
    else:
        text = f"{name} is wrong {on} Read its docstring again: every rule there is tested."
    if outcome.printed.strip():
        text += f"\n\nIt printed:\n{_indent(outcome.printed.rstrip())}"
    for cause in diagnosis.causes:
        text += f"\n\nYour results match a known mistake.\n{cause.title}. {cause.text}"
    return text


def hidden_failure(case: Case, outcome: Outcome) -> str:
    """Nothing here may carry text of the student's choosing, which could spell out the inputs."""
    if not outcome.error:
        return case.rule
    known = hasattr(builtins, outcome.error) or outcome.error == "LinAlgError"
    what = ENDINGS.get(outcome.error, outcome.error if known else "an error")
    return f"{case.rule} ({what}{''.join(map(_place, outcome.frames[:1]))})"


def crash(outcome: Outcome) -> str:
    """The student's own lines and error, to follow the name of their function."""
    blocks = [ENDINGS.get(outcome.error, "crashed")]
    for depth, frame in enumerate(frame for frame in outcome.frames if frame.code):
        if depth:
            blocks.append(
                f"That line called {frame.function}. If that passes its own check, look at what "
                "you gave it. It stopped"
            )
        blocks[-1] += f"{_place(frame)}:"
        blocks.append(_indent(frame.code))
    if outcome.error == "timeout":
        blocks.append("Does a loop never end?")
    elif outcome.error != "died":
        blocks.append(f"{outcome.error}: {outcome.message}".rstrip(": "))
        blocks += [tip for words, tip in TIPS.items() if words in outcome.message]
    return "\n\n".join(blocks)


def _place(frame: Frame) -> str:
    cell = frame.file if frame.file.startswith("cell ") else "its cell"
    return f" at line {frame.line} of {cell}" if frame.code else ""


def _call(name: str, function: Function, example: Example) -> str:
    """A call that can be pasted into a cell."""
    args = (_hang(f"{param}=", _source(arg)) for param, arg in zip(function.params, example.args))
    return _indent(f"{name}(\n" + _indent(",\n".join(args)) + ",\n)")


def _source(arg: Any) -> str:
    if isinstance(arg, np.ndarray):
        return _hang("np.array(", _source(arg.tolist())) + ")"
    if isinstance(arg, list) and isinstance(arg[0], list):
        return _hang("[", ",\n".join(map(str, arg))) + "]"
    return str(arg)


def _difference(function: Function, outcome: Outcome, expected: Any) -> str:
    got, label = outcome.value, ""
    if got is None:
        what = "None. Is a `return` missing?" if outcome.kind == "NoneType" else f"a {outcome.kind}"
        extra = " that holds more than numbers" if outcome.kind in ("list", "tuple") else ""
        wanted = f"({', '.join(function.parts)})" if function.parts else _numbers(expected)
        return _pair(what + extra, wanted)
    if function.parts:
        if not isinstance(got, list) or len(got) != len(expected):
            count = len(got) if outcome.kind in ("list", "tuple") else 1
            return _pair(
                f"{count} of them", f"{len(expected)} results: {', '.join(function.parts)}"
            )
        part = next(n for n in range(len(expected)) if not same(got[n], expected[n]))
        got, expected, label = got[part], expected[part], f"In {function.parts[part]}:\n"
    array = as_array(got)
    if array is None:
        return label + _pair("lists of unequal length", _numbers(expected))
    if array.shape != np.shape(expected):
        return label + _pair(
            *(f"{_shape(value)}\n{_numbers(value)}" for value in (array, expected))
        )
    return label + _pair(_numbers(array), _numbers(expected))


def _shape(value: Any) -> str:
    return f"shape {np.shape(value)}" if np.ndim(value) else "one number"


def _numbers(value: Any) -> str:
    return np.array2string(
        np.asarray(value, dtype=float),
        separator=", ",
        threshold=40,
        formatter={"float_kind": lambda number: f"{round(float(number), 4) + 0:.10g}"},
    )


def _pair(got: str, expected: str) -> str:
    return _indent(_hang("returned  ", got) + "\n" + _hang("expected  ", expected))


def _hang(label: str, text: str) -> str:
    return label + text.replace("\n", "\n" + " " * len(label))


def _indent(text: str) -> str:
    return textwrap.indent(text, "    ")
