"""Inputs for one gradient step."""

import numpy as np
from numpy import array as a

from tastelab.activity.cases import Cases, Draw, Inputs, Rule


def _step(d: Draw, reg: float) -> Inputs:
    biases, vectors = np.abs(d.normal(2)) * (-1) ** d.n, d.normal(2, d.n_factors)
    rating = [1.0, 2.5, 3.0, 4.5, 5.0, 2.0][d.n]
    return rating, d.mean, *biases.tolist(), *vectors, 0.03 * (1 + d.n), reg


sgd_step = Cases(
    public=[
        (5.0, 3.0, 0.4, -0.2, a([1.5, 0.0]), a([0.6, 2.0]), 0.1, 0.5),
        (1.5, 3.5, -0.2, 0.4, a([1.5, -0.3]), a([-0.5, 1.0]), 0.2, 2.0),
    ],
    hidden=[
        Rule("all four updates use the old values", lambda d: _step(d, 0.0)),
        Rule(
            "the penalty shrinks each parameter; your service's own data",
            lambda d: _step(d, d.reg),
            section=True,
            awkward=True,
        ),
    ],
    section=lambda s: (float(s.ratings.max()), s.mean, 0.3, -0.2, *s.factors[:2], 0.05, 0.1),
    parts=["user_bias", "item_bias", "user_vector", "item_vector"],
)
