"""Inputs for alternating least squares."""

from numpy import array as a

from tastelab.activity.cases import Cases, Draw, Inputs, Rule, edge
from tastelab.activity.lab.trial import REG

TWO_FACTORS = a([[1.0, 0.0], [0.5, 1.0], [-1.0, 2.0]])


def _rounds(d: Draw, n_iter: int, empty: bool = False) -> Inputs:
    return d.ratings(empty=empty), d.factors(), d.mean, d.reg, n_iter


als = Cases(
    public=[
        (a([[5, 0, 2], [4, 1, 0], [0, 2, 4], [1, 5, 0]]), TWO_FACTORS, 3.0, 0.5, 2),
        (a([[5.0, 0.0, 3.5], [2.0, 4.0, 0.0]]), TWO_FACTORS, 3.5, 0.5, 3),
        (a([[5, 0, 2], [4, 3, 0], [0, 1, 4]]), a([[1.0], [0.5], [-1.0]]), 3.0, 2.0, 2),
        (a([[5, 0], [4, 1]]), a([[1.0], [-1.0]]), 3.0, 1.5, 1),
        edge(a([[5, 0, 1], [0, 0, 0]]), TWO_FACTORS, 3.0, 2.0, 1),
    ],
    hidden=[
        Rule("a round solves for users, then titles", lambda d: _rounds(d, 1), only=[0, 1]),
        Rule("each round starts from the last", lambda d: _rounds(d, 2 + d.n % 3), only=[0, 1]),
        Rule(
            "one loss per round: known errors plus the penalty",
            lambda d: _rounds(d, 1 + d.n % 3),
            only=[2],
        ),
        Rule(
            "users and titles with no ratings, any number of factors, and your service's own data",
            lambda d: _rounds(d, 2, empty=True),
            section=True,
            awkward=True,
        ),
    ],
    section=lambda s: (s.ratings, s.factors, s.mean, REG, 2),
    parts=["user_factors", "item_factors", "losses"],
    helpers=["rmse"],
)
