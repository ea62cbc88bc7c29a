"""Inputs for the purity."""

import numpy as np
from numpy import array as a

from tastelab.activity.cases import Cases, Draw, Inputs, Rule, Sample, edge


def _clear_winners(factors: np.ndarray) -> bool:
    """Return whether each title's nearest neighbour is clear of the next, even in float32."""
    lengths = np.sqrt((factors**2).sum(axis=1))
    ranked = np.sort(factors @ factors.T / np.outer(lengths, lengths), axis=1)
    return bool(lengths.min() > 0.01 and np.diff(ranked[:, -3:-1]).min() > 1e-5)


def _titles(d: Draw, spread: float, n_titles: int) -> Inputs:
    """Draw vectors of very unequal length, in groups that lie `spread` apart."""
    while True:
        genres = d.rng.randint(0, 3, n_titles).astype(np.int64) * (1 + d.awkward * (d.n % 2))
        factors = d.normal(n_titles, 2 + d.n) + spread * d.normal(5, 2 + d.n)[genres]
        factors = (factors * d.rng.lognormal(0, 1, (n_titles, 1))).round(3)
        if _clear_winners(factors):
            return factors, genres


def _opposed(d: Draw) -> Inputs:
    """Draw three or four titles that all point away from each other."""
    n_titles = 3 + d.n % 2
    corners = np.eye(n_titles) - 1 / n_titles + d.normal(n_titles, n_titles) / 20
    return corners.round(4), a([0, 0, d.n % 3, 1][:n_titles])


def _noisy(s: Sample) -> Inputs:
    while True:
        factors = (s.factors + s.rng.normal(0, 0.5, s.factors.shape)).round(3)
        if _clear_winners(factors):
            return factors, s.genres


genre_purity = Cases(
    public=[
        (a([[1.0, 0.0], [2.0, 1.0], [0.0, 1.0]]), a([0, 0, 1])),
        (a([[1.0, 0.0], [5.0, 1.0], [1.0, 1.0], [4.0, 5.0]]), a([0, 0, 1, 1])),
        (a([[1.0, 0], [1, 1], [3, 9], [-1, 4], [-5, 1]]), a([0, 0, 1, 1, 2])),
        (a([[4.0, 1], [1, 0], [1, 2], [0, 6], [7, 6], [-2, -1]]), a([2, 0, 0, 0, 2, 2])),
        (
            a([[3.0, 1], [9, 5], [0, 2], [-4, 7], [1, 2], [-1, 0], [6, -1]]),
            a([0, 0, 1, 2, 1, 2, 0]),
        ),
        edge(a([[1.0, 0.0], [-1.0, 2.0], [-1.0, -3.0]]), a([0, 1, 0])),
    ],
    hidden=[
        Rule("nearest means by cosine, whatever the lengths", lambda d: _titles(d, 1, 15 + d.n)),
        Rule("the nearest other title may have a negative cosine", _opposed),
        Rule(
            "scattered genres, and your service's own data",
            lambda d: _titles(d, 0, 9 + d.n),
            section=True,
            awkward=True,
        ),
    ],
    section=_noisy,
)
