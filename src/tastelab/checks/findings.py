"""q7, where the answer is three figures rather than a function."""

from dataclasses import replace

import numpy as np

from .answers import Answers
from .cases import Case
from .feedback import Verdict
from .values import as_array

TOLERANCE = 0.006  # The table prints three decimals, and a group may round those to two.
SWAPPED = "The CF and ALS figures swapped"
WHY_SWAPPED = "Each of the two is the other's figure. Lower is better: which method won?"


def judge_findings(student: Answers, candidates: list[Case], verdict: Verdict) -> Verdict:
    """`candidates` holds the case of the student's section or, if that is unknown, of each."""
    case = candidates[0]
    [keys] = case.examples[0].args
    outcome = student.call(case.function, [keys], {})
    got = as_array(outcome.value)
    if got is None or got.shape != (len(keys),):
        problem = f"findings must hold one number per key ({outcome.error}: {outcome.message})."
        return replace(verdict, state="crashed", message="" if case.hidden else problem)

    figures = [
        np.array(student.figures or candidate.examples[0].expected) for candidate in candidates
    ]
    expected = min(figures, key=lambda figure: np.nansum(np.abs(figure - got)))
    # One number written three times is a guess, even where it lands.
    right = (np.abs(got - expected) <= TOLERANCE) & (len(set(got.tolist())) > 1)
    wrong = [f'"{keys[n]}"' for n in case.only or range(len(keys)) if not right[n]]
    if not wrong:
        return verdict
    if case.hidden:
        return replace(verdict, state="wrong", message=case.rule)
    message = (
        f"findings does not match your service's held-out RMSE for {' and '.join(wrong)}. "
        "Copy each from the comparison above it, to at least two decimals. "
        "Other sections have other figures."
    )
    if np.allclose(got[[2, 1]], expected[1:], rtol=0, atol=TOLERANCE):
        verdict.mistake = SWAPPED
        message += f"\n\nYour results match a known mistake.\n{SWAPPED}. {WHY_SWAPPED}"
    return replace(verdict, state="wrong", message=message)
