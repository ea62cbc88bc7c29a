"""Names the mistake behind a wrong answer, but only if the results bear it out."""

import numpy as np

from .answers import Answers
from .calls import Outcome
from .cases import Case, Example, Function
from .values import as_array

PRINTS = "Printing instead of returning"
EQUALS = "An object that claims to equal everything"
TYPED_IN = "The examples' answers typed in"
NOTEBOOK_DATA = "Notebook data used instead of the arguments"
START_IGNORED = "The given start ignored"
GENERAL = {
    START_IGNORED: "The results do not follow from the `item_factors` that are passed in. ALS "
    "finds a local solution that depends on its start, so begin from the given one.",
    PRINTS: "The function printed something and returned None. Its caller sees only what "
    "`return` hands back.",
    EQUALS: "What came back says that it equals anything. The checks compare numbers, so compute "
    "them.",
    TYPED_IN: "The results are answers to the small examples, whatever else goes in. Marks come "
    "from inputs that you have not seen, so compute from the arguments.",
    NOTEBOOK_DATA: "The function reads a variable of the notebook, and is right once that variable "
    "holds the argument. Use the argument, so that it works on any data.",
}
# The notebook's variables, and the parameters that each is passed as.
VARIABLES = {
    "train": ["ratings", "ratings_matrix"],
    "train_mean": ["mean"],
    "title_genres": ["genres"],
    "title_similarity": ["similarity"],
    "user_baseline": ["baseline"],
    "start_factors": ["item_factors"],
    "learned_factors": ["item_factors", "fixed"],
}

Trial = tuple[Example, Outcome]


def diagnose(
    student: Answers, function: Function, case: Case, trials: list[Trial], failure: Trial
) -> tuple[str, str]:
    """The mistake's title and explanation, or two empty strings."""
    outcome = failure[1]
    if outcome.equals_anything:
        return EQUALS, GENERAL[EQUALS]
    if outcome.kind == "NoneType" and outcome.printed.strip():
        return PRINTS, GENERAL[PRINTS]
    if misused := _misused_variables(student, function, case):
        swaps = ", ".join(f"`{param}` for `{name}`" for name, param in misused.items())
        return NOTEBOOK_DATA, f"{GENERAL[NOTEBOOK_DATA]} Write {swaps}."
    if title := _known_mistake(function, trials, failure):
        return title, function.mistakes[title]
    if case.function == "als" and _start_ignored(student, function, failure):
        return START_IGNORED, GENERAL[START_IGNORED]
    if _typed_in(function, trials):
        return TYPED_IN, GENERAL[TYPED_IN]
    return "", ""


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


def _misused_variables(student: Answers, function: Function, case: Case) -> dict[str, str]:
    misused = {
        name: param
        for name in student.survey(case.function).reads
        for param in VARIABLES.get(name, [])
        if param in function.params
    }
    if not misused or student.out_of_time(case.function):
        return {}
    for example in case.examples:
        if example.shown and not example.edge:
            args = dict(zip(function.params, example.args))
            overrides = {name: np.array(args[param])[()] for name, param in misused.items()}
            outcome = student.call(case.function, example.args, overrides)
            if not function.agrees(outcome, example.expected):
                return {}
    return misused


def _start_ignored(student: Answers, function: Function, failure: Trial) -> bool:
    """Fitted factors that another start leaves as they are, or that vary from the same start."""
    (ratings, start, *rest), first = failure[0].args, failure[1]
    parts = first.value if isinstance(first.value, list) else []
    if len(parts) != 3 or any(as_array(part) is None for part in parts):
        return False
    again, moved = (student.call("als", [ratings, s, *rest], {}) for s in (start, 2 * start + 1))
    if not np.any(parts[0]) or again.error or function.agrees(first, None):
        return False
    return function.agrees(moved, parts) or not function.agrees(again, parts)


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
