"""Inputs for the prediction from neighbours. None has a tie at the cut."""

import numpy as np
from numpy import array as a
from numpy import full

from tastelab.activity.cases import Cases, Draw, Inputs, Rule, Sample, edge
from tastelab.activity.lab.trial import N_NEIGHBORS

HALF_STARS = a([[5.0, 0.0, 3.5], [2.0, 4.0, 0.0]])
BASELINES = a([[4.5, 4.0, 3.0], [1.0, 2.5, 5.0]])


def _similar(*others: float, item: int = 0) -> np.ndarray:
    """Return a symmetric table in which `item` has these similarities to the other titles."""
    table = full((len(others) + 1,) * 2, 0.1)
    table[item] = table[:, item] = np.insert(others, item, 1)
    np.fill_diagonal(table, 1)
    return table


def _neighbours(d: Draw, *features: str) -> Inputs:
    size = d.columns = d.columns + 3
    ratings = d.ratings(1 if "complete" in features else 0.65)
    user, item = d.index(d.rows), [0, size - 1, 2][d.n % 3]
    # Distinct magnitudes leave no ties. Where all count, some are too weak for any cut-off but 0.
    weakest = 0.002 if "negative" in features else 0.1
    weights = d.rng.permutation(np.geomspace(weakest, 0.95, size) + d.rng.rand(size) / 1000).round(
        5
    )
    others = d.rng.permutation(np.delete(np.arange(size), item))
    ratings[user, others[:4]] = [1.5, 5, 3.5, 2.5] if d.half_stars else [1, 5, 3, 2]
    ratings[user, item] = 4 * ("self" in features)
    if "negative" in features:
        weights[others[2::2]] *= -1
        weights[others[-1]] = 0
    if "none" in features and d.n < 4:
        weights[ratings[user] > 0] *= -(d.n % 2)
        ratings[user] *= d.n > 0
    elif "none" in features:  # Only the first or the last title qualifies.
        only = others.min() if d.n == 4 else others.max()
        weights[others[others != only]] *= -1
        ratings[user, only] = 5
    similarity = np.triu(d.rng.uniform(-1, 1, (size, size)).round(3), 1)
    similarity += similarity.T
    similarity[item] = similarity[:, item] = weights + 0.0
    np.fill_diagonal(similarity, 1)
    baseline = (3 + d.normal(d.rows, size) / 2).round(3)
    if d.awkward and d.n % 3 < 2:  # Predictions are not clipped.
        baseline[user, item] = [7.6, -1.4][d.n % 3]
    if "flat" in features:
        baseline = full(ratings.shape, d.mean)
    n_neighbors = 50 if "all" in features else [1 if d.awkward else 3, 2, 3, 2, 4, 3][d.n]
    return ratings, similarity, baseline, user, item, n_neighbors


def _busy_user(s: Sample) -> Inputs:
    index = np.arange(len(s.items))
    similarity = s.data.rounded_similarity[np.ix_(s.items, s.items)]
    untied = similarity * (1 - 1e-5 * np.add.outer(index, index) / np.abs(similarity).clip(1e-3))
    ratings = s.ratings[[s.busiest, s.busiest - 1]]
    return ratings, untied.round(5), s.guesses, 0, int(ratings[0].argmin()), N_NEIGHBORS


predict_cf = Cases(
    public=[
        (a([[2, 5, 4, 0]]), _similar(0.2, 0.1, 0.6, item=3), a([[3.0, 3.5, 2.0, 2.5]]), 0, 3, 2),
        (a([[0, 2, 3]]), _similar(0.2, 0.3), full((1, 3), 3.0), 0, 0, 2),
        (a([[0, 2, 5]]), _similar(0.2, 0.6), a([[3.5, 3.0, 4.0]]), 0, 0, 1),
        (a([[0, 0, 4, 1]]), _similar(0.9, 0.6, 0.2), full((1, 4), 3.0), 0, 0, 2),
        (a([[0, 5, 4, 1]]), _similar(-0.9, 0.6, 0.2), full((1, 4), 3.0), 0, 0, 2),
        (a([[0, 5, 2]]), _similar(-0.2, 0.6), full((1, 3), 3.0), 0, 0, 5),
        (a([[5, 2, 3]]), _similar(0.2, 0.3), full((1, 3), 3.0), 0, 0, 2),
        (HALF_STARS, _similar(0.6, 0.3), BASELINES, 0, 1, 2),
        (HALF_STARS, _similar(0.6, 0.3), BASELINES, 1, 2, 1),
        (HALF_STARS, _similar(-0.6, 0.3), BASELINES, 0, 1, 2),
        (a([[0, 1, 5], [0, 5, 1]]), _similar(0.2, 0.4), BASELINES, 1, 0, 1),
        (a([[0, 5, 1], [0, 1, 5]]), _similar(0.2, 0.4), BASELINES[:, ::-1], 1, 0, 1),
        edge(a([[0, 5]]), _similar(0.005), a([[2.5, 3.0]]), 0, 0, 1),
        edge(a([[0, 5]]), _similar(0.5), a([[4.5, 3.0]]), 0, 0, 1),
        edge(a([[5, 0]]), _similar(0.5), a([[4.5, 3.0]]), 0, 1, 2),
        edge(a([[0, 0, 2]]), _similar(0.5, -0.4), a([[3.5, 3.0, 2.5]]), 0, 0, 2),
        edge(a([[0, 4]]), _similar(0.0), a([[3.5, 3.0]]), 0, 0, 2),
        edge(a([[1, 4], [0, 0]]), _similar(0.5), a([[3.5, 3.0], [5.5, 2.0]]), 1, 0, 2),
    ],
    hidden=[
        Rule(
            "a weighted average of the most similar titles",
            lambda d: _neighbours(d, "complete", "flat"),
        ),
        Rule("neighbours are titles the user rated, relative to the baseline", _neighbours),
        Rule(
            "every positive similarity can count, and no other",
            lambda d: _neighbours(d, "negative", "all" if d.n % 2 else ""),
        ),
        Rule(
            "the baseline when no title qualifies, and no clipping",
            lambda d: _neighbours(d, "none"),
            awkward=True,
        ),
        Rule(
            "a title is not its own neighbour; your service's own data",
            lambda d: _neighbours(d, "self"),
            section=True,
            awkward=True,
        ),
    ],
    section=_busy_user,
)
