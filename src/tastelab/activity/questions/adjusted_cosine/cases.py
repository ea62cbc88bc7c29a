"""Inputs for the adjusted cosine."""

import numpy as np

from tastelab.activity.cases import Cases, Draw, Inputs, Rule, Sample, edge


def _pair(d: Draw, density: float = 0.7, special: str = "") -> Inputs:
    ratings = d.ratings(density)
    i = d.index(d.columns)
    j = (i + d.rng.randint(1, d.columns)) % d.columns
    other = min({0, 1, 2} - {i, j})
    # Three co-raters who are off their means on both titles keep the cosine defined.
    for user, trio in zip(d.rng.permutation(d.rows), [(5, 1, 4), (1, 5, 2), (5, 5, 1)]):
        ratings[user, [i, j, other]] = trio
    if special == "no co-raters" and d.n < 3:
        ratings[:, other] = 2
        ratings[::2, i] = ratings[1::2, j] = 0
    if special == "no co-raters" and d.n == 3:  # One is enough.
        ratings[1:, i] = 0
        ratings[0] = 2
        ratings[0, i] = 5
    if special == "no variance" and d.n < 3:
        ratings[:] = 3
        ratings[:, j], ratings[:, other] = 4 + d.n % 2, 2 - d.n % 2
        i, j = [(i, j), (j, i), (i, i)][d.n]
    if special == "no variance" and d.n == 3:  # Nearly zero is not zero.
        ratings[:] = 3
        ratings[0, other] = 3.5
    if special == "empty user":
        ratings = np.insert(ratings, d.index(d.rows + 1), 0, axis=0)
    return ratings.tolist(), i, i if special == "empty user" and d.n == 5 else int(j)


def _popular_pair(s: Sample) -> Inputs:
    """The time limit needs nearly the whole matrix."""
    popular = np.argsort(-np.count_nonzero(s.data.train, axis=0), kind="stable")[:10]
    i, j = s.rng.permutation(popular)[:2].tolist()
    return s.data.train[s.users[len(s.users) // 20 :]].tolist(), i, j


adjusted_cosine_similarity = Cases(
    public=[
        ([[5, 4, 3], [1, 0, 4], [4, 2, 0], [5, 1, 3]], 0, 2),
        ([[5, 3, 4], [4, 2, 0], [1, 2, 5], [3, 0, 1]], 0, 1),
        ([[5, 4], [3, 1]], 0, 1),
        ([[5, 3], [3, 1], [4, 2]], 0, 1),
        ([[5, 4, 0], [2, 1, 3], [4, 5, 3]], 0, 1),
        ([[0, 5, 2, 3], [4, 1, 5, 1], [2, 0, 4, 1], [1, 4, 0, 3], [5, 2.5, 1.5, 4]], 1, 2),
        ([[5, 4, 1], [1, 2, 5], [4, 5, 2]], 0, 1),
        edge([[5, 0, 1], [0, 4, 2]], 0, 1),
        edge([[3, 5, 1], [2, 1, 3]], 0, 1),
        edge([[5, 4, 1], [0, 0, 0], [2, 3, 5]], 0, 1),
        edge([[5, 3], [1, 2]], 1, 1),
        edge([[3, 3], [2, 2]], 1, 1),
        edge([[4, 3.5, 3], [2, 0, 1]], 0, 2),
        edge([[4, 4, 3.5], [2, 0, 1]], 0, 1),
    ],
    hidden=[
        Rule("ratings are centred on each user's mean", lambda d: _pair(d, density=1)),
        Rule("means use all of a user's ratings, and sums use only co-raters", _pair),
        Rule("0.0 when nobody rated both titles", lambda d: _pair(d, special="no co-raters")),
        Rule("0.0 when either norm is zero", lambda d: _pair(d, special="no variance")),
        Rule("users with no ratings; a title with itself", lambda d: _pair(d, 0.6, "empty user")),
        Rule("your service's own data, within 300 ms a call", section=True),
    ],
    section=_popular_pair,
    cpu=0.3,
    helpers=["global_mean"],
)
