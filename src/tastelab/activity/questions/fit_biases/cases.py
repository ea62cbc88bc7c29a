"""Inputs for the biases."""

from numpy import array as a

from tastelab.activity.cases import Cases, Draw, Inputs, Rule, edge
from tastelab.activity.lab.trial import REG


def _sparse(d: Draw) -> Inputs:
    return d.ratings(empty=True) if d.n else d.ratings()[:1], d.reg, 2


fit_biases = Cases(
    public=[
        (a([[5, 0, 4], [2, 1, 0]]), 0.5, 2),
        (a([[5.0, 0.0, 3.5], [2.0, 4.0, 0.0]]), 1.5, 1),
        (a([[5, 0, 2], [4, 3, 0], [0, 1, 4]]), 2.0, 3),
        edge(a([[5, 0, 2], [0, 0, 0]]), 2.0, 1),
    ],
    hidden=[
        Rule("users, then titles, for n_iter rounds", lambda d: (d.ratings(), d.reg, 1 + d.n % 3)),
        Rule(
            "users and titles with no ratings, a single user, and your service's own data",
            _sparse,
            section=True,
        ),
    ],
    section=lambda s: (s.ratings, REG, 3),
    parts=["mean", "user_biases", "item_biases"],
    helpers=["global_mean"],
)
