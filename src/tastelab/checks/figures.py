"""Judges an answer that is not a function but a dict of figures read off the section's results."""

import contextlib
from dataclasses import replace
from functools import reduce
from itertools import combinations
from operator import getitem

import numpy as np

from .answers import Answers
from .cases import Case, Function
from .diagnosis import Cause
from .feedback import Verdict
from .values import as_array

TOLERANCE = 0.006  # The notebook prints three decimals, and a group may round those to two.
SWAPPED = Cause("Two figures swapped", "Each of the two is the other's figure. Check the labels.")


def judge_figures(
    answers: Answers, function: Function, cases: dict[str, Case], verdict: Verdict
) -> Verdict:
    """Judge one case, given as each section has it. With no known section, the closest counts."""
    case, keys = next(iter(cases.values())), list(function.figures)
    name = case.function
    outcome = answers.call(name, [keys], {})
    got = as_array(outcome.value)
    if got is None or got.shape != (len(keys),):
        problem = f"{name} must hold one number per key ({outcome.error}: {outcome.message})."
        return replace(verdict, state="crashed", message="" if case.hidden else problem)

    tables = {section: np.array(own.examples[0].expected) for section, own in cases.items()}
    closest = min(tables, key=lambda section: np.nansum(np.abs(tables[section] - got)))
    expected = tables.get(str(answers.section), tables[closest])
    # The notebook's own results may be of any form, and then this build's figures stand.
    with contextlib.suppress(LookupError, TypeError, ValueError, OverflowError):
        expected = np.array(read_figures(function.figures, answers.stored or {}))
    # One number written for every key is a guess, even where it lands.
    right = (np.abs(got - expected) <= TOLERANCE) & (len(set(got.tolist())) > 1 or len(keys) == 1)
    wrong = [n for n in case.only or range(len(keys)) if not right[n]]
    if not wrong:
        return verdict
    blank = all(np.isnan(got[wrong]))
    verdict = replace(verdict, state="partly done" if blank else "wrong")
    if case.hidden:
        return replace(verdict, message=case.rule)

    labels = " and ".join(f'"{keys[n]}"' for n in wrong)
    verdict.message = (
        f"{name} has no number yet for {labels}. Fill it in, then run its cell again."
        if blank
        else f"{name} does not match your service's figure for {labels}. Copy each from the "
        "output above it, to at least two decimals. Other sections have other figures."
    )
    if _close(got, tables[closest]):
        verdict.flag = f"Its {name} are those of section {closest}."
    if any(_close(got[[a, b]], expected[[b, a]]) for a, b in combinations(wrong, 2)):
        verdict.causes = [SWAPPED]
        verdict.message += f"\n\n{SWAPPED.title}. {SWAPPED.text}"
    return verdict


def read_figures(paths: dict[str, list], results: dict) -> list[float]:
    """Follow each path of keys and indices into the experiments' results."""
    return [float(reduce(getitem, path, results)) for path in paths.values()]  # type: ignore[arg-type]


def _close(got: np.ndarray, expected: np.ndarray) -> bool:
    return np.allclose(got, expected, rtol=0, atol=TOLERANCE)
