"""Recognises the mistakes that have names, from what the answer returns."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .calls import Outcome
from .cases import Example, Function
from .causes import Cause, Diagnosis

PRINTS = "Printing instead of returning"
EQUALS = "An object that claims to equal everything"
TYPED_IN = "The examples' answers typed in"
NOTEBOOK_DATA = "Notebook data used instead of the arguments"
GENERAL = {
    PRINTS: "The function printed something and returned None. Its caller sees only what "
    "`return` hands back.",
    EQUALS: "What came back says that it equals anything. The checks compare numbers, so compute "
    "them.",
    TYPED_IN: "The results are answers to the small examples, whatever else goes in. Marks come "
    "from inputs that you have not seen, so compute from the arguments.",
    NOTEBOOK_DATA: "The function reads a variable of the notebook. Use its arguments instead, so "
    "that it works on any data.",
}
Trial = tuple[Example, Outcome]
Call = Callable[[list[Any], dict[str, Any]], Outcome]


def recognise(
    call: Call, reads: list[str], function: Function, trials: list[Trial], failure: Trial
) -> Diagnosis:
    """Name the mistake behind the first failure, but only if the results bear it out."""

    def found(title: str, advice: str = "", more: bool = False) -> Diagnosis:
        return Diagnosis([Cause(title, {**GENERAL, **function.mistakes}[title] + advice)], more)

    outcome = failure[1]
    if outcome.equals_anything:
        return found(EQUALS)
    if outcome.kind == "NoneType" and outcome.printed.strip():
        return found(PRINTS)
    if misused := _misused_variables(call, reads, function, trials):
        swaps = ", ".join(f"`{param}` for `{name}`" for name, param in misused.items())
        return found(NOTEBOOK_DATA, f" Write {swaps}.")
    if fits := _fitting_mistakes(function, trials, failure):
        title = min(fits, key=fits.__getitem__)
        # An edge case may be wrong in a way that this mistake does not explain.
        more = any(
            not function.agrees(own, e.expected)
            and not function.agrees(own, e.mistakes.get(title, e.expected))
            for e, own in trials
            if e.shown
        )
        return found(title, more=more)
    for param, title in function.ignoring.items():
        if _is_ignored(call, function, param, failure):
            return found(title)
    return found(TYPED_IN) if _typed_in(function, trials) else Diagnosis()


def _fitting_mistakes(function: Function, trials: list[Trial], failure: Trial) -> dict[str, int]:
    """Return the mistakes that account for the failure and for every ordinary example.

    Each comes with the number of edge cases that fail in some other way. A second slip there
    should not hide the first.
    """
    shown = [trial for trial in trials if trial[0].shown]
    fits = {}
    for title in failure[0].mistakes:
        misfits = [
            (example, outcome)
            for example, outcome in shown
            if not function.agrees(outcome, example.mistakes.get(title, example.expected))
        ]
        # All sorts of slips crash on ordinary input, so a crash there identifies none of them.
        telling = failure[0].edge or any(
            example.mistakes.get(title) is not None for example, _ in shown if not example.edge
        )
        if telling and all(e.edge and e is not failure[0] for e, _ in misfits):
            fits[title] = len(misfits)
    return fits


def _misused_variables(
    call: Call, reads: list[str], function: Function, trials: list[Trial]
) -> dict[str, str]:
    """Return the notebook's variables that make the answer right once they hold its arguments."""
    misused = {name: param for name, param in function.variables.items() if name in reads}
    ordinary = [trial for trial in trials if trial[0].shown and not trial[0].edge]
    if all(function.agrees(outcome, example.expected) for example, outcome in ordinary):
        return {}
    for example, _ in ordinary if misused else []:
        args = dict(zip(function.params, example.args))
        overrides = {name: np.array(args[param])[()] for name, param in misused.items()}
        if not function.agrees(call(example.args, overrides), example.expected):
            return {}
    return misused


def _is_ignored(call: Call, function: Function, param: str, failure: Trial) -> bool:
    """Return whether another value leaves the result as it is, or the same value changes it."""
    args, first = failure[0].args, failure[1]
    if first.value is None or function.agrees(first, None):
        return False
    if not np.any(
        first.value[0] if function.parts and isinstance(first.value, list) else first.value
    ):
        return False
    other = [2 * arg + 1 if name == param else arg for name, arg in zip(function.params, args)]
    again, moved = call(args, {}), call(other, {})
    return not again.error and (
        function.agrees(moved, first.value) or not function.agrees(again, first.value)
    )


def _typed_in(function: Function, trials: list[Trial]) -> bool:
    """Return whether the answer is right on the first example, and has no result of its own.

    On every other example it repeats a shown answer, or finds no entry in its table.
    """
    ordinary = [(example, outcome) for example, outcome in trials if not example.edge]
    copied = [
        e.expected for e, outcome in trials if e.shown and function.agrees(outcome, e.expected)
    ]
    if not function.agrees(ordinary[0][1], ordinary[0][0].expected):
        return False
    return not function.agrees(ordinary[-1][1], ordinary[-1][0].expected) and all(
        outcome.kind == "NoneType"
        or outcome.error == "KeyError"
        or any(function.agrees(outcome, answer) for answer in copied)
        for _, outcome in ordinary
    )
