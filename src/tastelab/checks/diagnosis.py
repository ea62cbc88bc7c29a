"""Names the mistake behind a wrong answer, but only if the results bear it out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import calls
from .calls import Outcome
from .cases import Example, Function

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
    NOTEBOOK_DATA: "The function reads a variable of the notebook, and is right once that variable "
    "holds the argument. Use the argument, so that it works on any data.",
}
Trial = tuple[Example, Outcome]


Call = Callable[[list[Any], dict[str, Any]], Outcome]


@dataclass
class Cause:
    """Something that a check established: a named mistake, or a located line."""

    title: str  # The class report counts causes by this.
    text: str


@dataclass
class Diagnosis:
    causes: list[Cause] = field(default_factory=list)


def diagnose(
    env: dict[str, Any],
    name: str,
    function: Function,
    examples: list[Example],
    helpers: dict[str, Callable],
    seconds: float,
) -> Diagnosis:
    """Find out why the answer fails public examples. `helpers` stand in for earlier answers."""

    def call(args: list[Any], overrides: dict[str, Any]) -> Outcome:
        return calls.call(env, name, args, {**helpers, **overrides}, seconds / len(examples))

    def found(title: str, more: str = "") -> Diagnosis:
        return Diagnosis([Cause(title, {**GENERAL, **function.mistakes}[title] + more)])

    trials = [(example, call(example.args, {})) for example in examples]
    failures = [(e, outcome) for e, outcome in trials if not function.agrees(outcome, e.expected)]
    if not failures:
        return Diagnosis()
    outcome = failures[0][1]
    if outcome.equals_anything:
        return found(EQUALS)
    if outcome.kind == "NoneType" and outcome.printed.strip():
        return found(PRINTS)
    if misused := _misused_variables(call, calls.survey(env, name).reads, function, examples):
        swaps = ", ".join(f"`{param}` for `{name}`" for name, param in misused.items())
        return found(NOTEBOOK_DATA, f" Write {swaps}.")
    if title := _known_mistake(function, trials, failures[0]):
        return found(title)
    for param, title in function.ignoring.items():
        if _is_ignored(call, function, param, failures[0]):
            return found(title)
    return found(TYPED_IN) if _typed_in(function, trials) else Diagnosis()


def _known_mistake(function: Function, trials: list[Trial], failure: Trial) -> str:
    """A mistake must account for the failure and for every ordinary example.

    The other edge cases only break ties: a second slip there should not hide the first.
    """
    shown = [trial for trial in trials if trial[0].shown]
    fits = {}
    for title in failure[0].mistakes:
        misfits = [
            example
            for example, outcome in shown
            if not function.agrees(outcome, example.mistakes.get(title, example.expected))
        ]
        if all(example.edge and example is not failure[0] for example in misfits):
            fits[title] = len(misfits)
    return min(fits, key=fits.__getitem__, default="")


def _misused_variables(
    call: Call, reads: list[str], function: Function, examples: list[Example]
) -> dict[str, str]:
    misused = {name: param for name, param in function.variables.items() if name in reads}
    for example in examples:
        if misused and example.shown and not example.edge:
            args = dict(zip(function.params, example.args))
            overrides = {name: np.array(args[param])[()] for name, param in misused.items()}
            if not function.agrees(call(example.args, overrides), example.expected):
                return {}
    return misused


def _is_ignored(call: Call, function: Function, param: str, failure: Trial) -> bool:
    """Whether another value leaves the result as it is, or the same value changes it."""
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
    """Right on what a failed check showed, and repeating that, or lost, on everything else."""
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
