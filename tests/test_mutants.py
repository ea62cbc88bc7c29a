"""Small changes to right answers, judged by the public cases and by the hidden ones."""

import copy
from functools import cache

import numpy as np
import pytest

from tastelab.checks.calls import call
from tastelab.checks.edits import mutants
from tastelab.checks.values import decode
from tests.random_inputs import draw, flat
from tests.support import FUNCTIONS, LIBRARY, STYLES, recipe, right_answer

pytestmark = [pytest.mark.long, pytest.mark.filterwarnings("ignore")]
SEEDS = (1, 2)
# This is right. It differs only where rounding leaves a norm at 1e-16 in place of 0.
ONLY_ROUNDS = "(co_raters / n_rated).sum"


@cache
def trials(function):
    inputs = [draw(function, seed) for seed in range(400)]
    return [(args, flat(getattr(LIBRARY.functions, function)(*args))) for args in inputs]


def changes_behaviour(function, mutant):
    for args, expected in trials(function):
        try:
            got = flat(mutant(*copy.deepcopy(args)))
        except Exception:
            return True
        if got.shape != expected.shape or not np.allclose(got, expected, rtol=1e-4, atol=1e-3):
            return True
    return False


@cache
def examples(function, seed, hidden):
    return [
        (decode(example["args"]), example["expected"], case["only"])
        for case in recipe(function, seed).cases
        if case["hidden"] == hidden
        for example in case["examples"]
    ]


def passes(function, env, seed, hidden):
    agrees = recipe(function, seed).function.agrees
    own = examples(function, seed, hidden)
    return all(agrees(call(env, function, args, {}, 0.3), *rest) for args, *rest in own)


def each_mutant(function, style):
    env = LIBRARY.define(LIBRARY.answers[function], "import pandas as pd")
    exec(source := right_answer(function, style), env)
    call(env, function, examples(function, SEEDS[0], False)[0][0], {}, 60)  # Imports are slow.
    for mutant in mutants(source):
        exec(mutant, own := dict(env))
        yield mutant, own


@pytest.mark.parametrize("function", FUNCTIONS)
def test_every_mutant_of_a_reference_that_changes_behaviour_loses_marks(function):
    caught, escaped = 0, []
    for source, env in each_mutant(function, "reference"):
        if not any(passes(function, env, seed, hidden=True) for seed in SEEDS):
            caught += 1
        elif changes_behaviour(function, env[function]) and ONLY_ROUNDS not in source:
            escaped.append(source)
    print(f"\n{function}: {caught} mutants caught, {len(escaped)} escaped")
    assert caught > 10
    assert not escaped, "\n\n".join(escaped)


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize("style", STYLES)
def test_a_mutant_that_passes_in_the_notebook_earns_full_marks(function, style):
    tried = list(each_mutant(function, style))
    green = [(source, env) for source, env in tried if passes(function, env, SEEDS[0], False)]
    surprised = [s for s, env in green if not all(passes(function, env, n, True) for n in SEEDS)]
    print(f"\n{function}, {style}: {len(tried)} tried, {len(green)} pass, {len(surprised)} lose")
    assert len(green) < len(tried)
    assert not surprised, "\n\n".join(surprised)
