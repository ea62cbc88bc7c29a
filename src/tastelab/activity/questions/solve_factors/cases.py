"""Inputs for one half-step."""

from numpy import array as a

from tastelab.activity.cases import Cases, Draw, Inputs, Rule, edge
from tastelab.activity.lab.trial import REG

TWO_FACTORS = a([[1.0, 0.0], [0.5, 1.0], [-1.0, 2.0]])


def _ridge(d: Draw, density: float = 0.7, empty: bool = False) -> Inputs:
    return d.ratings(density, empty), d.factors(), d.mean, d.reg


solve_factors = Cases(
    public=[
        (a([[5, 0, 2, 4]]), a([[1.0, 0.0], [3.0, 3.0], [0.0, 1.0], [1.0, 1.0]]), 3.0, 2.0),
        (a([[5.0, 0.0, 3.5], [2.0, 4.0, 0.0]]), TWO_FACTORS, 2.5, 0.5),
        (a([[5, 3, 1]]), TWO_FACTORS, 3.0, 4.0),
        (a([[5, 0, 2]]), a([[1.0], [3.0], [-1.0]]), 3.0, 2.0),
        edge(a([[4, 1, 0], [0, 0, 0]]), TWO_FACTORS, 3.0, 2.0),
    ],
    hidden=[
        Rule("the ridge solution, for any penalty and mean", lambda d: _ridge(d, density=1)),
        Rule(
            "only known ratings are fitted, even those equal to the mean; any number of factors",
            _ridge,
            awkward=True,
        ),
        Rule("a row with no ratings gets zeros", lambda d: _ridge(d, empty=True)),
        Rule("your service's own data", section=True),
    ],
    # A user whom the corner leaves empty would turn this into an edge case.
    section=lambda s: (s.ratings[s.ratings.any(axis=1)], s.factors, s.mean, REG),
)
