"""Every small change to a reference answer that alters its behaviour must lose marks."""

import copy
from functools import cache

import numpy as np
import pytest

from tastelab.checks.calls import call
from tastelab.checks.edits import mutants
from tastelab.checks.values import decode
from tastelab.grader.questions import FUNCTIONS, OWNER, QUESTIONS, bare
from tastelab.grader.testfiles import define, describe, recipes
from tests.random_inputs import draw, flat

# No hidden case has title 0 as the only neighbour, or a single user.
GAPS = ["np.sum(candidates) == 0", "np.zeros(ratings.shape)[1]"]


@cache
def trials(function):
    inputs = [draw(function, seed) for seed in range(400)]
    return [(args, flat(define("")[function](*args))) for args in inputs]


def changes_behaviour(function, mutant):
    for args, expected in trials(function):
        try:
            got = flat(mutant(*copy.deepcopy(args)))
        except Exception:
            return True
        if got.shape != expected.shape or not np.allclose(got, expected, rtol=1e-4, atol=1e-3):
            return True
    return False


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", [1, 2])
def test_every_mutant_that_changes_behaviour_loses_marks(seed):
    caught, harmless, escaped = 0, 0, []
    for function in FUNCTIONS:
        cases = [recipe.case for recipe in recipes(QUESTIONS[OWNER[function]], seed)]
        hidden = [
            (decode(example["args"]), example["expected"], case["only"])
            for case in cases
            if case["hidden"] and case["function"] == function
            for example in case["examples"]
        ]
        agrees = describe(function).agrees
        for source in mutants(bare(function)):
            env = define(source)
            if not all(agrees(call(env, function, args, {}, 1), *rest) for args, *rest in hidden):
                caught += 1
            elif changes_behaviour(function, env[function]):
                escaped.append(source)
            else:
                harmless += 1
    print(f"\nseed {seed}: {caught} mutants caught, {len(escaped)} escaped, {harmless} equivalent")
    assert caught > 1000
    escaped = [source for source in escaped if not any(gap in source for gap in GAPS)]
    assert not escaped, "\n\n".join(escaped)
