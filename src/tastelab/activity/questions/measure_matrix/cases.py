"""Inputs for the three measures."""

import numpy as np
from numpy import array as a

from tastelab.activity.cases import Cases, Draw, Inputs, Rule, edge

HALF_STARS = a([[5.0, 0.0, 3.5], [2.0, 4.0, 0.0]])


def _errors(d: Draw) -> Inputs:
    actual = d.ratings(1)[0]
    return (actual + d.normal(d.columns) * 3.0 ** (d.n - 2)).round(3), actual


missing_fraction = Cases(
    public=[
        (a([[5, 0, 0], [0, 3, 0]]),),
        (HALF_STARS,),
        (a([[1, 0, 2, 0, 4], [0, 3, 3, 1, 0]]),),
        edge(a([[5, 1]])),
    ],
    hidden=[
        Rule("the share of zeros, in matrices of any shape", lambda d: (d.ratings(0.4),)),
        Rule(
            "empty rows, complete matrices, and your service's own data",
            lambda d: (d.ratings(1, empty=d.n > 0),),
            section=True,
        ),
    ],
    section=lambda s: (s.ratings,),
)
global_mean = Cases(
    public=[(a([[5, 0, 4], [0, 3, 0]]),), (HALF_STARS,), (a([[1, 2, 2], [0, 0, 5], [0, 0, 0]]),)],
    hidden=[
        Rule("only known ratings count, each of them once", lambda d: (d.ratings(0.5),)),
        Rule(
            "empty rows, and your service's own data",
            lambda d: (d.ratings(empty=True),),
            section=True,
        ),
    ],
    section=lambda s: (s.ratings,),
)
rmse = Cases(
    public=[
        (a([3.5, 2.0, 4.0]), a([4, 4, 1])),
        (a([4.0, 2.0]), a([2, 5])),
        (a([5.5, 0.0, 3.0, -0.5]), a([5, 1, 3.5, 1])),
    ],
    hidden=[
        Rule("the root of the mean of the squared errors", _errors),
        Rule(
            "any length, predictions of 0, and your service's own data",
            lambda d: (np.arange(d.n + 1) * 2.0, d.rng.randint(2, 11, d.n + 1) / 2),
            section=True,
        ),
    ],
    section=lambda s: (s.guesses[0], s.data.newcomers[0, s.items]),
)
