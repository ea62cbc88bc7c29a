"""Inputs for the newcomer and the cold-start curve. A text stands for the function it spells."""

import numpy as np
from numpy import array as a

from tastelab.activity.cases import Cases, Draw, Inputs, Rule, Sample, edge
from tastelab.activity.lab.trial import COUNTS, REG

TWO_FACTORS = a([[1.0, 0.0], [0.5, 1.0], [-1.0, 2.0]])
SUM_OF_HISTORY = "lambda history: np.full(len(history), 1 + history.sum() / 2)"


def _newcomer(d: Draw, n_rated: list[int]) -> Inputs:
    history = d.ratings(1)[0]
    order, factors = d.rng.permutation(d.columns), d.factors()
    history[order[n_rated[d.n] :]] = 0
    if d.awkward:  # Far enough out to be predicted beyond 1 to 5.
        factors[order[-1]] *= 9
    return history, factors if d.awkward else (factors / 3).round(3), d.mean, d.reg


def _curve(d: Draw, n_newcomers: int, counts: list[list[int]]) -> Inputs:
    d.rows, d.columns = n_newcomers, d.columns + 2
    base = (d.predictions(d.columns) * (1 + d.awkward * (d.n // 2))).round(3).tolist()
    weights = (d.normal(d.columns) / 3).round(3).tolist()
    predict = f"lambda history: np.array({base}) + np.dot({weights}, history)"
    order = a([d.rng.permutation(d.columns) for _ in range(d.rows)])
    return predict, d.ratings(1), order, counts[d.n % len(counts)]


def _five_newcomers(s: Sample) -> Inputs:
    predict = f"lambda history: np.array({s.guesses[0].tolist()}) + history.mean()"
    newcomers = s.data.newcomers[:5, s.items]
    return (
        predict,
        newcomers,
        np.array([s.rng.permutation(len(s.items)) for _ in newcomers]),
        COUNTS,
    )


predict_newcomer = Cases(
    public=[
        (a([5, 0, 2]), TWO_FACTORS, 3.0, 2.0),
        (a([0.0, 4.5, 1.0]), TWO_FACTORS, 3.5, 0.5),
        (a([5, 0, 3]), a([[1.0], [4.0], [2.0]]), 3.0, 0.5),
        edge(a([0, 0, 0]), TWO_FACTORS, 3.0, 2.0),
        edge(a([5, 0]), a([[1.0], [3.0]]), 3.0, 0.5),
    ],
    hidden=[
        Rule(
            "one ridge fit to the known ratings, with any number of factors and no clipping",
            lambda d: _newcomer(d, [3, 4, 5, 4, 7, 2]),
            awkward=True,
        ),
        Rule("histories of one rating, or none", lambda d: _newcomer(d, [0, 1, 1, 0, 1, 1])),
        Rule("your service's own data", section=True),
    ],
    section=lambda s: (s.ratings[s.busiest], s.factors, s.mean, REG),
)
cold_start_curve = Cases(
    public=[
        (SUM_OF_HISTORY, a([[4, 2, 5, 1], [1, 3, 3, 5]]), a([[2, 0, 1, 3], [1, 3, 0, 2]]), [0, 2]),
        (SUM_OF_HISTORY, a([[4, 2, 5]]), a([[0, 1, 2]]), [0, 1]),
        (
            "lambda history: np.arange(4) + history.sum() / 4",
            a([[4, 2, 4.5, 1.5], [2.5, 5, 3, 3]]),
            a([[3, 0, 1, 2], [1, 2, 3, 0]]),
            [2, 0, 1],
        ),
        # Here it matters where in the history each rating stands.
        (
            "lambda history: np.full(3, history @ [0.25, 0.5, 1])",
            a([[4, 2, 5], [1, 3, 4]]),
            a([[2, 0, 1], [1, 2, 0]]),
            [1, 2],
        ),
    ],
    hidden=[
        Rule(
            "n ratings are revealed, and the same later titles are tested for every n",
            lambda d: _curve(d, 1, [[0, 1, 3], [0, 2], [1, 4]]),
        ),
        Rule(
            "errors are pooled over newcomers, each in their own order",
            lambda d: _curve(d, 3, [[0, 1, 3], [1, 2]]),
        ),
        Rule(
            "any counts in any order, and your service's own data",
            lambda d: _curve(d, 2, [[3, 0, 1], [0], [1, 5, 2]]),
            section=True,
            awkward=True,
        ),
    ],
    section=_five_newcomers,
)
